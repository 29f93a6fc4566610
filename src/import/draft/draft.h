/*
 * draft.h
 *		What the readers of files work with, and the drafts that they make.
 */
#ifndef SKU_STORE_DRAFT_H
#define SKU_STORE_DRAFT_H

#include "counts/stocktake.h"
#include "formats/amount.h"
#include "import/draft/report.h"

/* A value of the option "format". */
typedef struct Reader
{
	const char *name;
	bool takes_json;
	const struct Dialect *dialect; /* of its sheets, or NULL */
} Reader;

/* An entry of the option "fields". */
typedef struct Rename
{
	char *ours;
	char *theirs;
	bool is_used; /* the file has such a name */
} Rename;

typedef struct ImportOptions
{
	const Reader *format; /* or NULL, to go by the file */
	char *encoding;		  /* or NULL */
	bool merge;
	bool learn;
	bool skip_errors;
	StockRule stock_rule;
	bool counts; /* the quantities are counts, which are applied after stock_rule */
	StocktakeKind stocktake_kind;
	TimestampTz *counted_at; /* or NULL */
	bool dry_run;
	List *renames;	   /* of Rename * */
	char decimal_mark; /* or 0 */
} ImportOptions;

struct Draft;

/* One file on its way through a reader. */
typedef struct Reading
{
	ImportOptions options;
	FileText text;
	AmountStyle amounts;
	Report report;
	bool has_no_ids;	  /* names or SKU codes stand in for them */
	bool has_only_counts; /* its attributes only say which SKU is meant */
	StringMap *meanings;  /* of names met so far, + 1 */
	int nmeanings;
	MemoryContext scratch; /* for one product */
	int line;			   /* being worked on, or 0; for the context of errors */

	/* Where each finished draft goes. */
	void (*take)(struct Draft *draft, void *taker);
	void *taker;
} Reading;

/* A product as the file has it, under our field names. */
typedef struct Draft
{
	Reading *reading;
	Origin origin;
	JsonbValue doc;
	List *sku_lines; /* of int; NIL if the product's line stands for all */
	List *made_ids;	 /* of int: the SKUs whose ids were made for want of a code */
	List *hoisted;	 /* of String *: the fields that came from all of its SKUs */
	bool faulty;
	bool is_of_codes;	 /* its rows named SKUs, and no product */
	bool obeys_sold_out; /* a SKU so marked is not for sale, whatever its units */
} Draft;

static inline void
draft_hand_over(Draft *draft)
{
	draft->reading->take(draft, draft->reading->taker);
}

/* draft.c */
extern bool draft_is_blank(const JsonbValue *value); /* which may be NULL */
extern bool draft_is_tracked(const JsonbValue *sku);
extern bool draft_has_attrs(const JsonbValue *sku);
extern Origin draft_sku_origin(const Draft *draft, int sku_index);
extern JsonbValue *draft_skus(Draft *draft); /* an open array, or NULL */
extern void draft_fault(Draft *draft, int line, const char *hint, const char *format,
						...) pg_attribute_printf(4, 5);
extern bool draft_read_amount(Draft *draft, int line, const char *name,
							  JsonbValue *value, AmountKind kind);
extern void draft_untrack(Draft *draft, int line, JsonbValue *sku,
						  const JsonbValue *quantity);
extern bool draft_hoist_shared_fields(Draft *draft);
extern void draft_lower_fields(Draft *draft, const List *names);
extern void draft_add_listed(JsonbValue *pairs, JsonbValue name, JsonbValue value);

#endif /* SKU_STORE_DRAFT_H */
