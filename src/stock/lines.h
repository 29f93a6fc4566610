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
	OUTCOME_NO_SUCH_ORDER,
	OUTCOME_EXPIRED,
	OUTCOME_CANCELLED
} Outcome;

typedef struct Line
{
	char *product_id;
	char *sku_id;
	int64 quantity;
	int64 returned; /* units that an order has given back */

	Outcome outcome;
	int64 version; /* 0 if the product was not found */
	Numeric price; /* NULL if the SKU was not found */
	int32 stock;
	SkuStatus status;
} Line;

/* Which of a line's fields go into its JSON. */
typedef enum LineFormat
{
	LINE_QUESTION,		 /* product_id, sku_id, quantity */
	LINE_ANSWER,		 /* those, and outcome, price, stock */
	LINE_ANSWER_RETURNS, /* an answer, and returned */
	LINE_ANSWER_STATUS	 /* an answer, and status, version */
} LineFormat;

/* Lists of lines are sorted bytewise by product and SKU, and name a SKU once. */

/* lines.c */
extern const char *outcome_name(Outcome outcome);
extern Line *line_new(char *product_id, char *sku_id, int64 quantity);
extern void line_describe_sku(Line *line, const Sku *sku);
extern Line *lines_find(List *lines, const Line *sought); /* or NULL */
extern List *lines_merge(List *unsorted);
extern Outcome lines_outcome(List *lines); /* the first refusal, or ok */

/* lines_json.c */
extern List *lines_from_caller(Jsonb *input);
extern List *lines_from_record(Jsonb *record);
extern Jsonb *lines_to_jsonb(List *lines, LineFormat format);

#endif /* SKU_STORE_LINES_H */
