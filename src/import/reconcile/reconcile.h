/*
 * reconcile.h
 *		Where a file's drafts meet the catalog.
 *
 * Each draft is tidied, may teach the vocabulary, and is queued.  When the whole file
 * is read, the queue is taken in id order: each draft is set against the stored
 * product, checked and written.  So the vocabulary's lock comes before any product's,
 * and products are locked in the order that checkouts use.
 */
#ifndef SKU_STORE_RECONCILE_H
#define SKU_STORE_RECONCILE_H

#include "counts/stocktake.h"
#include "import/read/read.h"

typedef enum ImportMode
{
	MODE_REPLACE,
	MODE_MERGE,
	MODE_LOSSLESS /* as MODE_REPLACE, but a loss is an error */
} ImportMode;

typedef struct Queue Queue;

typedef struct Import
{
	/* From the options */
	Wishes wishes;
	char *encoding; /* or NULL */
	ImportMode mode;
	bool dry_run;
	int32 backorders;	  /* or NOT_GIVEN */
	StockRule stock_rule; /* counts are applied after it */
	StocktakeKind stocktake_kind;
	TimestampTz *counted_at; /* or NULL */

	Reading file;
	Report report;
	Catalog *catalog;
	int max_skus;
	StringMap *id_lines; /* where each product began */
	Queue *queue;
	Queue *coded_rows; /* that wait for their products' ids; or NULL */
	struct SharedCodes *codes;
	Stocktake *stocktake;
	ArrayBuildState *learned; /* "attr code" for each new value; or NULL */
	bool kept_stock;		  /* "keep" has passed over a quantity */
	bool kept_other_stock;	  /* and over one that differs */
} Import;

/*
 * A proposal works on a copy of its draft, so that it can be made again if the
 * product changes before it is locked.  Its faults go to the report at once, and its
 * warnings only with proposal_report().
 */
typedef struct Proposal
{
	Import *import;
	Draft draft;
	JsonbValue before;	 /* unless the product is new */
	SkuList stored;		 /* none if it is */
	const Sku **matches; /* for each SKU of the draft, the stored one or NULL */
	List *deferred;		 /* the SKUs whose counts or limits are yet to be applied */
	bool has_counts;
	List *warnings; /* of Remark * */
	int removed_skus;
	bool lacks_stock; /* it has a new SKU, and the file says nothing of stock */
	Jsonb *doc;		  /* NULL if the draft is faulty */
} Proposal;

#define is_merge(import) ((import)->mode == MODE_MERGE)
#define proposal_warn(proposal, line, ...)                                             \
	((proposal)->warnings =                                                            \
		 lappend((proposal)->warnings,                                                 \
				 copy_of(Remark, line, (proposal)->draft.id, psprintf(__VA_ARGS__))))

/* options.c */
extern Import import_of_options(Jsonb *source);

/* tidy.c, learn.c */
extern void draft_tidy(const Import *import, Draft *draft);
extern void draft_learn(Import *import, Draft *draft);
extern void learn_finish(Import *import);

/* queue.c */
extern Queue *queue_create(int file_bytes);
extern void queue_add(Queue *queue, const Draft *draft);
extern const char *queue_peek(Queue *queue); /* the next id, or NULL */
extern Draft *queue_next(Queue *queue, Report *report);
extern void queue_end(Queue *queue);

/* by_code.c: postponing tells whether the draft was one that has only a SKU code */
extern bool by_code_postpone(Import *import, Draft *draft);
extern void by_code_hand_over(Import *import);

/* shared_codes.c: each draft is noted, and checked once all have been */
extern struct SharedCodes *shared_codes_create(int file_bytes);
extern void shared_codes_note(Import *import, Draft *draft);
extern void shared_codes_check_file(Import *import, Draft *draft);
extern void shared_codes_check_catalog(Import *import, List *drafts,
									   const SkuList *stored);

/* proposal.c: "stored" may be NULL */
extern Proposal *proposal_make(Import *import, const Draft *draft, Jsonb *stored);
extern PutOutcome proposal_outcome(const Proposal *proposal);
extern void proposal_report(Proposal *proposal);

/* match.c, overlay.c, differences.c */
extern void proposal_match_skus(Proposal *proposal);
extern void proposal_overlay(Proposal *proposal);
extern void proposal_find_losses(Proposal *proposal);
extern void proposal_list_changes(const Proposal *proposal);

/* quantities.c: counts need the product's lock, and tallies that were read under it */
extern bool proposal_is_stale(const Proposal *proposal, const Sku *stored,
							  const JsonbValue *given);
extern void proposal_settle_quantities(Proposal *proposal);
extern void proposal_apply_counts(Proposal *proposal);

/* load.c */
extern void load_queue(Import *import);

/*
 * first_load.c: if the catalog is empty and the caller can have it alone, suspends
 * its indexes and returns their OIDs; otherwise NIL.
 */
extern List *first_load_begin(const Catalog *catalog);
extern void first_load_finish(List *suspended);

#endif /* SKU_STORE_RECONCILE_H */
