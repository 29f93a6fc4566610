/*
 * lines.h
 *		A line: some units of one SKU, and the answer that was given for them.
 */
#ifndef SKU_STORE_LINES_H
#define SKU_STORE_LINES_H

#include "nodes/pg_list.h"

#include "document/product.h"

#define MAX_ORDER_LINES 10000

typedef enum Outcome
{
	OUTCOME_OK,
	OUTCOME_INSUFFICIENT_STOCK,
	OUTCOME_NOT_FOR_SALE,
	OUTCOME_NO_SUCH_PRODUCT,
	OUTCOME_NO_SUCH_SKU,
	OUTCOME_CONFLICT,
	OUTCOME_PRICE_CHANGED,
	OUTCOME_NO_SUCH_ORDER,
	OUTCOME_EXPIRED,
	OUTCOME_CANCELLED
} Outcome;

typedef struct Line
{
	char *product_id;
	char *sku_id;
	int64 quantity;
	Numeric expected_price; /* or NULL */
	int64 written_off;		/* units of a return that do not go back on sale */

	/* What an order remembers */
	int64 returned;		 /* units that it has given back */
	int64 taken;		 /* of the others, those that came out of a tracked stock */
	struct Line *placed; /* the line before its first amendment, or NULL */

	Outcome outcome;
	int64 version; /* 0 if the product was not found */
	Numeric price; /* NULL if the SKU was not found */
	int32 stock;
	SkuStatus status;
} Line;

/* Which of a line's fields go into its JSON. */
typedef enum LineFormat
{
	LINE_QUESTION,		 /* product_id, sku_id, quantity, and any conditions */
	LINE_ANSWER,		 /* the first three, and outcome, price, stock */
	LINE_ANSWER_RETURNS, /* an answer, and returned */
	LINE_ORDER_RECORD,	 /* those, and where needed taken, placed */
	LINE_ANSWER_STATUS	 /* an answer, and status, version */
} LineFormat;

/* Which optional field a caller's lines may have. */
typedef enum LinesPurpose
{
	LINES_TO_BUY,	/* expected_price */
	LINES_TO_RETURN /* restock */
} LinesPurpose;

static inline int64
line_kept(const Line *sold)
{
	return sold->quantity - sold->returned;
}

static inline Line *
line_as_placed(Line *sold)
{
	return sold->placed ? sold->placed : sold;
}

/* Lists of lines are sorted bytewise by product and SKU, and name a SKU once. */

/* lines.c */
extern const char *outcome_name(Outcome outcome);
extern Line *line_new(char *product_id, char *sku_id, int64 quantity);
extern Line *line_copy(const Line *line);
extern bool line_price_differs(const Line *line); /* from the one expected */
extern void line_describe_sku(Line *line, const Sku *sku);
extern Line *lines_find(List *lines, const Line *sought); /* or NULL */
extern List *lines_combine(List *unsorted);
extern Outcome lines_outcome(List *lines); /* the first refusal, or ok */

/* lines_json.c */
extern List *lines_from_caller(Jsonb *input, LinesPurpose purpose);
extern List *lines_from_record(Jsonb *record);
extern Jsonb *lines_to_jsonb(List *lines, LineFormat format);

#endif /* SKU_STORE_LINES_H */
