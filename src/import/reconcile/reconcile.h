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

typedef struct ImportOptions
{
	char *encoding;	   /* or NULL */
	char decimal_mark; /* or 0 */
	ImportMode mode;
	bool learn;
	bool skip_errors;
	bool dry_run;
	bool untracked;
	int32 backorders; /* or NOT_GIVEN */
	StockRule stock_rule;
	bool counts; /* the quantities are counts, which are applied after stock_rule */
	StocktakeKind stocktake_kind;
	TimestampTz *counted_at; /* or NULL */
} ImportOptions;

typedef struct Import
{
	ImportOptions options;
	Reading file;
	Report report;
	Catalog *catalog;
	int max_skus;
	StringMap *id_lines; /* where each product began */
	struct Queue *queue;
	struct Queue *coded_rows; /* that wait for their products' ids; or NULL */
	struct SharedCodes *codes;
	Stocktake *stocktake;
	ArrayBuildState *learned; /* "attr code" for each new value; or NULL */
	bool kept_stock;		  /* "keep" has passed over a quantity */
	bool kept_other_stock;	  /* and over one that differs */
} Import;

/* check.c: the document to store, or NULL after telling the report why */
extern Jsonb *draft_check(Import *import, Draft *draft, const JsonbValue *stored);

/* tidy.c */
extern void draft_tidy(const Import *import, Draft *draft);

/* learn.c */
extern void draft_learn(Import *import, Draft *draft);
extern void learn_finish(Import *import);

/* queue.c */
extern struct Queue *queue_create(int file_bytes);
extern void queue_add(struct Queue *queue, const Draft *draft);
extern void queue_sort(struct Queue *queue);
extern const char *queue_peek(struct Queue *queue); /* the next id, or NULL */
extern void queue_next(struct Queue *queue, Report *report, Draft *draft);
extern void queue_end(struct Queue *queue);

/* by_code.c: postponing tells whether the draft was one that has only a SKU code */
typedef void (*DraftTaker)(Import *import, Draft *draft);
extern bool by_code_postpone(Import *import, const Draft *draft);
extern void by_code_hand_over(Import *import, DraftTaker take);

/* shared_codes.c: each draft is noted, and checked once all have been */
extern struct SharedCodes *shared_codes_create(int file_bytes);
extern void shared_codes_note(Import *import, Draft *draft);
extern void shared_codes_check_file(Import *import, Draft *draft);
extern void shared_codes_check_catalog(Import *import, List *drafts,
									   const JsonbValue *stored);

/* load.c */
extern void load_queue(Import *import);

/*
 * first_load.c: if the catalog is empty and the caller can have it alone, suspends
 * its indexes and returns their OIDs; otherwise NIL.
 */
extern List *first_load_begin(const Catalog *catalog);
extern void first_load_finish(List *suspended);

#endif /* SKU_STORE_RECONCILE_H */
