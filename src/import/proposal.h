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

#include "import/import.h"

typedef struct StoredSkus
{
	int count;
	JsonbValue *values;
	StringMap *places; /* by id: the index + 1 */
} StoredSkus;

typedef struct Proposal
{
	Draft draft;
	JsonbValue before; /* unless the product is new */
	StoredSkus stored; /* none if it is */
	List *counts;	   /* of the shelf, that are yet to be applied */
	List *warnings;
	Jsonb *doc; /* NULL if the draft is faulty */
} Proposal;

/* proposal.c: "stored" may be NULL */
extern Proposal *proposal_make(Import *import, const Draft *draft, Jsonb *stored);
extern void proposal_warn(Proposal *proposal, int line, char *message);
extern PutOutcome proposal_outcome(const Proposal *proposal);
extern void proposal_report(const Proposal *proposal);

/* match.c */
extern void proposal_match_skus(Proposal *proposal);
extern StoredSkus stored_skus_read(const JsonbValue *product);
extern JsonbValue *stored_skus_find(const StoredSkus *stored,
									const char *id);			 /* or NULL */
extern char *sku_text(const JsonbValue *sku, const char *field); /* or NULL */

/* overlay.c */
extern void proposal_overlay(Proposal *proposal);

/* quantities.c: counts need the product's lock, and tallies that were read under it */
extern bool import_takes_counts(const Import *import);
extern void proposal_settle_quantities(Proposal *proposal, const Import *import);
extern void proposal_apply_counts(Proposal *proposal, const Import *import);

/* differences.c */
extern void proposal_report_differences(const Proposal *proposal);

#endif /* SKU_STORE_PROPOSAL_H */
