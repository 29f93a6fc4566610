/*
 * import.h
 *		The stages of an import.
 *
 * A reader turns the file into drafts, one product at a time.  Each draft is
 * tidied by the rules for real data, may teach the vocabulary, and is queued.
 * When the whole file is read, the queue is taken in id order: each draft is set
 * against the stored product, checked and written.
 * So the vocabulary's lock comes before any product's, and products are locked
 * in the order that checkouts use.
 */
#ifndef SKU_STORE_IMPORT_H
#define SKU_STORE_IMPORT_H

#include "import/draft/draft.h"
#include "table/table.h"

typedef struct Import
{
	Reading file;
	Catalog *catalog;
	int max_skus;
	StringMap *id_lines; /* where each product began */
	struct Queue *queue;
	struct Queue *coded_rows; /* that wait for their products' ids; or NULL */
	Stocktake *stocktake;
	ArrayBuildState *learned; /* "attr code" for each new value; or NULL */
} Import;

/* readers.c */
extern const Reader readers[]; /* ends with a NULL name */
extern void readers_read(Reading *reading);

/* options.c */
extern ImportOptions options_parse(Jsonb *source);

/* check.c: the document to store, or NULL after telling the report why */
extern Jsonb *draft_check(Import *import, Draft *draft, const JsonbValue *stored);

/* tidy.c */
extern void draft_tidy(Draft *draft);

/* learn.c */
extern void draft_learn(Import *import, Draft *draft);
extern void learn_finish(Import *import);

/* queue.c */
extern struct Queue *queue_create(int file_bytes);
extern void queue_add(struct Queue *queue, const Draft *draft);
extern void queue_sort(struct Queue *queue);
extern const char *queue_peek(struct Queue *queue); /* the next id, or NULL */
extern void queue_next(struct Queue *queue, Reading *reading, Draft *draft);
extern void queue_end(struct Queue *queue);

/* by_code.c: postponing tells whether the draft was one that has only a SKU code */
extern bool by_code_postpone(Import *import, const Draft *draft);
extern void by_code_hand_over(Import *import);
extern void by_code_refuse_duplicates(Import *import, List *new_drafts);

/* load.c */
extern void load_queue(Import *import);

/*
 * first_load.c: if the catalog is empty and the caller can have it alone, suspends
 * its indexes and returns their OIDs; otherwise NIL.
 */
extern List *first_load_begin(const Catalog *catalog);
extern void first_load_finish(List *suspended);

#endif /* SKU_STORE_IMPORT_H */
