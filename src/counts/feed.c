/*
 * feed.c
 *		update_skus(): counts, prices and other fields for many SKUs at once.
 *
 * Products are locked in id order, like an order's, and written once each.  They go in
 * batches, which bound the memory and share a reading of the ledger.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/timestamp.h"

#include "counts/feed.h"
#include "support/call.h"
#include "table/misplaced.h"

PG_FUNCTION_INFO_V1(sku_update_skus);

#define BATCH_BYTES (16 * 1024 * 1024)

static const char *const outcome_names[] = {
	[FEED_NO_SUCH_SKU] = "no_such_sku",
	[FEED_NO_SUCH_PRODUCT] = "no_such_product",
	[FEED_AMBIGUOUS] = "ambiguous",
	[FEED_STALE] = "stale",
	[FEED_CONFLICT] = "conflict",
	[FEED_UNCHANGED] = "unchanged",
	[FEED_OK] = "ok",
};

typedef struct Feed
{
	Catalog *catalog;
	Stocktake *stocktake;
	List *rows; /* those with a product, sorted */
	MemoryContext memory;
} Feed;

/* A locked product, and its run of the sorted rows. */
typedef struct FeedProduct
{
	const char *id;
	StoredProduct stored;
	const ListCell *rows;
	int nrows;
} FeedProduct;

static int
compare_code_to_row(const void *code, const void *cell)
{
	return strcmp(code, ((FeedRow *) lfirst((const ListCell *) cell))->address.sku_id);
}

/* A SKU has a row for each location.  Returns how many, and the first of them. */
static int
rows_for(const FeedProduct *product, const JsonbValue *sku, const ListCell **first)
{
	SkuFields fields = sku_fields(sku);
	char *code = jv_cstring(&fields.value[SKU_ID]);
	const ListCell *end = bsearch(code, product->rows, product->nrows, sizeof(ListCell),
								  compare_code_to_row);

	if (end == NULL)
		return 0;
	*first = end;
	while (*first > product->rows && compare_code_to_row(code, *first - 1) == 0)
		(*first)--;
	while (end < product->rows + product->nrows && compare_code_to_row(code, end) == 0)
		end++;
	return (int) (end - *first);
}

/* The limits come first, since a sellable stock is stated with them in force. */
static void
apply_units(const Feed *feed, FeedRow *row, JsonbValue *doc, int index)
{
	bool changed = false;

	if (row->is_count && stocktake_is_stale(feed->stocktake, doc, index, &row->count))
	{
		row->outcome = FEED_STALE;
		return;
	}
	if (row->is_count && stocktake_may_resell(feed->stocktake, doc, index, &row->count))
	{
		row->outcome = FEED_CONFLICT;
		return;
	}
	if (row->backorder_limit >= 0 || row->safety_stock >= 0)
		changed = stocktake_set_limits(feed->stocktake, doc, index,
									   row->backorder_limit, row->safety_stock);
	if (row->is_count)
		changed |= stocktake_apply(feed->stocktake, doc, index, &row->count);
	row->outcome = changed ? FEED_OK : FEED_UNCHANGED;
}

/* Returns whether the row changed a field. */
static bool
apply_edits(FeedRow *row, JsonbValue *doc, int index)
{
	JsonbValue sku;

	if (row->edits == NULL || row->outcome == FEED_STALE ||
		row->outcome == FEED_CONFLICT)
		return false;
	sku = product_sku(doc, index).whole;
	if (!feed_row_edit(row, &sku))
		return false;
	*product_edit_sku(doc, index) = sku;
	row->outcome = FEED_OK;
	return true;
}

static void
answer_row(const Feed *feed, FeedRow *row, const Sku *sku)
{
	Units units;

	sku_units(sku, &units);
	row->stock = sku->stock;
	row->shortfall =
		units.tracked ? (int32) Min(units_shortfall(&units), MAX_STOCK) : 0;
	row->held = units.held;
	row->price = memcpy(MemoryContextAlloc(feed->memory, VARSIZE_ANY(sku->price)),
						sku->price, VARSIZE_ANY(sku->price));
}

/* All of a SKU's rows show it as the last of them left it. */
static bool
apply_to_sku(const Feed *feed, const ListCell *rows, int count, JsonbValue *doc,
			 int index)
{
	bool edited = false;
	Sku sku;

	for (int i = 0; i < count; i++)
		apply_units(feed, lfirst(&rows[i]), doc, index);
	for (int i = 0; i < count; i++)
		edited |= apply_edits(lfirst(&rows[i]), doc, index);
	sku = product_sku(doc, index);
	for (int i = 0; i < count; i++)
		answer_row(feed, lfirst(&rows[i]), &sku);
	return edited;
}

static void
apply_rows(const Feed *feed, const FeedProduct *product)
{
	JsonbValue stored = jv_root(product->stored.doc);
	JsonbValue doc = stored;
	JsonbValue skus = product_skus(&doc);
	JvScan scan = jv_scan(&skus);
	JsonbValue element;
	bool edited = false;
	Problem problem;

	for (int i = 0; jv_next(&scan, NULL, &element); i++)
	{
		const ListCell *rows = NULL;
		int count = rows_for(product, &element, &rows);

		if (count > 0)
			edited |= apply_to_sku(feed, rows, count, &doc, i);
	}
	if (doc.type == jbvBinary)
		return;

	/* Each row is valid, but two SKUs may have come to have the same attrs. */
	if (edited && !product_check(&doc, &problem))
		problem_raise(&problem);
	if (edited)
		misplaced_refuse_units(feed->catalog, &doc, &stored);
	catalog_write_product(feed->catalog, product->id, &product->stored,
						  jv_to_jsonb(&doc));
}

static FeedProduct *
product_at(const Feed *feed, int first)
{
	FeedProduct *product = palloc0(sizeof(FeedProduct));

	product->rows = list_nth_cell(feed->rows, first);
	product->id = ((FeedRow *) lfirst(product->rows))->address.product_id;
	while (
		first + product->nrows < list_length(feed->rows) &&
		strcmp(((FeedRow *) lfirst(&product->rows[product->nrows]))->address.product_id,
			   product->id) == 0)
		product->nrows++;
	return product;
}

/* Does the products from row "next" on, and returns where to go on. */
static int
run_batch(const Feed *feed, int next)
{
	List *products = NIL;
	List *ids = NIL;
	ListCell *cell;

	while (next < list_length(feed->rows) &&
		   MemoryContextMemAllocated(CurrentMemoryContext, true) < BATCH_BYTES)
	{
		FeedProduct *product = product_at(feed, next);

		next += product->nrows;
		if (catalog_lock_product(feed->catalog, product->id, &product->stored))
		{
			products = lappend(products, product);
			ids = lappend(ids, unconstify(char *, product->id));
		}
		else
			for (int i = 0; i < product->nrows; i++)
				((FeedRow *) lfirst(&product->rows[i]))->outcome = FEED_NO_SUCH_PRODUCT;
	}

	stocktake_read(feed->stocktake, ids);
	foreach(cell, products)
	{
		SPI_connect(); /* frees all that one product needed */
		apply_rows(feed, lfirst(cell));
		SPI_finish();
	}
	return next;
}

static bool
has_last_code(List *addresses, const FeedRow *row)
{
	return addresses != NIL &&
		   strcmp(((SkuAddress *) llast(addresses))->sku_id, row->address.sku_id) == 0;
}

/* The rows that have a product, in the order of locking. */
static List *
locate_rows(Catalog *catalog, List *rows)
{
	List *sorted = list_copy(rows);
	List *bare_codes = NIL;
	List *located = NIL;
	const SkuAddress *previous = NULL;
	ListCell *cell;

	feed_rows_sort(sorted);
	foreach(cell, sorted)
	{
		FeedRow *row = lfirst(cell);

		if (row->address.product_id == NULL && !has_last_code(bare_codes, row))
			bare_codes = lappend(bare_codes, &row->address);
	}
	if (bare_codes == NIL)
		return sorted;

	codes_locate(catalog, bare_codes);
	foreach(cell, sorted)
	{
		FeedRow *row = lfirst(cell);

		/* A code's rows for further locations follow the one that was looked up. */
		if (row->address.product_id == NULL && previous != NULL &&
			strcmp(previous->sku_id, row->address.sku_id) == 0)
			row->address = *previous;
		previous = &row->address;
		if (row->address.ambiguous)
			row->outcome = FEED_AMBIGUOUS;
		else if (row->address.product_id)
			located = lappend(located, row);
	}
	feed_rows_sort(located);
	return located;
}

static void
return_row(ReturnSetInfo *result, const FeedRow *row)
{
	bool no_product = row->address.product_id == NULL || row->address.ambiguous;
	bool no_sku = row->price == NULL;
	text *product_id = cstring_to_text(no_product ? "" : row->address.product_id);
	text *sku_id = cstring_to_text(row->address.sku_id);
	text *outcome = cstring_to_text(outcome_names[row->outcome]);

	tuplestore_putvalues(
		result->setResult, result->setDesc,
		(Datum[]){Int32GetDatum(row->item), PointerGetDatum(product_id),
				  PointerGetDatum(sku_id), PointerGetDatum(outcome),
				  Int32GetDatum(row->stock), Int64GetDatum(row->held),
				  Int32GetDatum(row->shortfall), NumericGetDatum(row->price)},
		(bool[]){false, no_product, false, false,
				 no_sku || row->stock == STOCK_UNTRACKED, no_sku, no_sku, no_sku});
	pfree(product_id);
	pfree(sku_id);
	pfree(outcome);
}

Datum
sku_update_skus(PG_FUNCTION_ARGS)
{
	Feed feed;
	List *rows;
	ListCell *cell;
	int next = 0;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "rows");
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);

	SPI_connect();
	feed.memory = CurrentMemoryContext;
	feed.catalog = catalog_open(PG_GETARG_OID(0));
	access_require(feed.catalog, ACCESS_WRITE);
	feed.stocktake = stocktake_begin(
		feed.catalog, REASON_COUNT,
		PG_ARGISNULL(2) ? NULL : &(TimestampTz){PG_GETARG_TIMESTAMPTZ(2)});
	rows = feed_rows_read(feed.stocktake, PG_GETARG_JSONB_P(1));

	feed.rows = locate_rows(feed.catalog, rows);
	while (next < list_length(feed.rows))
	{
		SPI_connect();
		next = run_batch(&feed, next);
		SPI_finish();
	}
	foreach(cell, rows)
		return_row((ReturnSetInfo *) fcinfo->resultinfo, lfirst(cell));
	SPI_finish();
	return (Datum) 0;
}
