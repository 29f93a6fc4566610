/*
 * feed.h
 *		The rows of update_skus(), and their answers.
 */
#ifndef SKU_STORE_FEED_H
#define SKU_STORE_FEED_H

#include "counts/codes.h"
#include "counts/stocktake.h"

#define MAX_FEED_ROWS 500000

typedef enum FeedOutcome
{
	FEED_NO_SUCH_SKU, /* until it is found */
	FEED_NO_SUCH_PRODUCT,
	FEED_AMBIGUOUS,
	FEED_STALE,
	FEED_CONFLICT,
	FEED_UNCHANGED,
	FEED_OK
} FeedOutcome;

typedef struct FeedRow
{
	int item; /* from 1 */
	SkuAddress address;
	bool is_count;
	Count count;
	int32 backorder_limit; /* or -1 */
	int32 safety_stock;	   /* or -1 */
	JsonbContainer *edits; /* the row, if it has a price, a status or "set" */

	FeedOutcome outcome;
	int32 stock;
	int32 shortfall;
	int64 held;
	Numeric price; /* NULL if the SKU was not found */
} FeedRow;

/* feed_rows.c: a list of FeedRow *; an error names the first row that is malformed */
extern List *feed_rows_read(const Stocktake *stocktake, Jsonb *input);

/* feed_rows.c: by product, SKU and location; an error if two rows agree in those */
extern void feed_rows_sort(List *rows);

/* feed_rows.c: applies the row's edits to its SKU, and tells whether that changed */
extern bool feed_row_edit(const FeedRow *row, JsonbValue *sku);

#endif /* SKU_STORE_FEED_H */
