/*
 * proposal.h
 *		From a draft and the stored product to the document that is to be stored.
 *
 * A proposal works on a copy of its draft, so that it can be made again once the
 * product is locked.  Its faults go to the report at once, and its warnings only
 * with proposal_report().
 */
#ifndef SKU_STORE_PROPOSAL_H
#define SKU_STORE_PROPOSAL_H

#include "import/reconcile/reconcile.h"

typedef struct Proposal
{
	Import *import;
	Draft draft;
	JsonbValue before;	 /* unless the product is new */
	SkuList stored;		 /* none if it is */
	const Sku **matches; /* for each SKU of the draft, the stored one or NULL */
	List *counts;		 /* that are yet to be applied, */
	List *limits;		 /* and the indexes of the SKUs that get limits */
	List *warnings;		 /* of Warning * */
	int removed_skus;
	bool lacks_stock; /* it has a new SKU, and the file says nothing of stock */
	Jsonb *doc;		  /* NULL if the draft is faulty */
} Proposal;

typedef struct Warning
{
	int line;
	char *message;
} Warning;

static inline void
proposal_warn(Proposal *proposal, int line, char *message)
{
	Warning *warning = palloc(sizeof(Warning));

	*warning = (Warning){line, message};
	proposal->warnings = lappend(proposal->warnings, warning);
}

/* proposal.c: "stored" may be NULL */
extern Proposal *proposal_make(Import *import, const Draft *draft, Jsonb *stored);
extern PutOutcome proposal_outcome(const Proposal *proposal);
extern void proposal_report(const Proposal *proposal);

/* match.c */
extern void proposal_match_skus(Proposal *proposal);
extern JsonbValue attrs_under_our_names(const JsonbValue *attrs);

/* overlay.c */
extern void proposal_overlay(Proposal *proposal);

/* quantities.c: counts need the product's lock, and tallies that were read under it */
extern bool proposal_is_stale(const Proposal *proposal, const Sku *stored,
							  const JsonbValue *given);
extern void proposal_settle_quantities(Proposal *proposal);
extern void proposal_apply_counts(Proposal *proposal);

/* differences.c */
extern void proposal_find_losses(Proposal *proposal);
extern void proposal_list_changes(const Proposal *proposal);

#endif /* SKU_STORE_PROPOSAL_H */
