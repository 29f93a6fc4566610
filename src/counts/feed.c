/*
 * feed.c
 *		update_skus(): counts, prices and other fields for many SKUs at once.
 *
 * Products are locked in id order, like an order's, and written once each.  They go in
 * batches, which bound the memory and share a reading of the open holds.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/timestamp.h"

#include "counts/feed.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_update_skus);

#define BATCH_BYTES (16 * 1024 * 1024)

static const char *const outcome_names[] = {
	[FEED_NO_SUCH_SKU] = "no_such_sku", [FEED_NO_SUCH_PRODUCT] = "no_such_product",
	[FEED_AMBIGUOUS] = "ambiguous",		[FEED_STALE] = "stale",
	[FEED_UNCHANGED] = "unchanged",		[FEED_OK] = "ok",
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

static FeedRow *
row_for(const FeedProduct *product, const Sku *sku)
{
	const ListCell *cell =
		bsearch(jv_cstring(&sku->sku_id), product->rows, product->nrows,
				sizeof(ListCell), compare_code_to_row);

	return cell ? lfirst(cell) : NULL;
}

static FeedOutcome
apply_row(const Feed *feed, const FeedRow *row, JsonbValue *sku)
{
	const SkuAddress *address = &row->address;
	bool changed = false;

	if (row->is_count)
	{
		if (stocktake_is_stale(feed->stocktake, address->product_id, address->sku_id))
			return FEED_STALE;
		changed = stocktake_apply(feed->stocktake, address->product_id, sku, row->kind,
								  row->units);
	}
	if (row->edits)
		changed |= feed_row_edit(row, sku);
	return changed ? FEED_OK : FEED_UNCHANGED;
}

static void
answer_row(const Feed *feed, FeedRow *row, const Sku *sku)
{
	const SkuAddress *address = &row->address;

	row->stock = sku->stock;
	row->shortfall = sku->count.shortfall;
	row->held =
		tallies_find(feed->stocktake->tallies, address->product_id, address->sku_id)
			.held;
	row->price = memcpy(MemoryContextAlloc(feed->memory, VARSIZE_ANY(sku->price)),
						sku->price, VARSIZE_ANY(sku->price));
}

static void
apply_rows(const Feed *feed, const FeedProduct *product)
{
	JsonbValue doc = jv_root(product->stored.doc);
	JsonbValue skus = product_skus(&doc);
	JvScan scan = jv_scan(&skus);
	JsonbValue element;
	bool changed = false;
	bool edited = false;
	Problem problem;

	for (int i = 0; jv_next(&scan, NULL, &element); i++)
	{
		Sku sku = sku_read(&element);
		FeedRow *row = row_for(product, &sku);

		if (row == NULL)
			continue;
		row->outcome = apply_row(feed, row, &element);
		if (row->outcome == FEED_OK)
		{
			*product_edit_sku(&doc, i) = element;
			sku = sku_read(&element);
			changed = true;
			edited |= row->edits != NULL;
		}
		answer_row(feed, row, &sku);
	}
	if (!changed)
		return;

	/* Each row is valid, but two SKUs may have come to have the same attrs. */
	if (edited && !product_check(&doc, &problem))
		problem_raise(&problem);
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

/* The rows that have a product, in the order of locking. */
static List *
locate_rows(Catalog *catalog, List *rows)
{
	List *sorted = list_copy(rows);
	List *bare_codes = NIL;
	List *located = NIL;
	ListCell *cell;

	feed_rows_sort(sorted);
	foreach(cell, sorted)
	{
		FeedRow *row = lfirst(cell);

		if (row->address.product_id == NULL)
			bare_codes = lappend(bare_codes, &row->address);
	}
	if (bare_codes == NIL)
		return sorted;

	codes_locate(catalog, bare_codes);
	foreach(cell, sorted)
	{
		FeedRow *row = lfirst(cell);

		if (row->address.ambiguous)
			row->outcome = FEED_AMBIGUOUS;
		else if (row->address.product_id)
			located = lappend(located, row);
	}
	feed_rows_sort(located);
	return located;
}

static bool
counts_the_shelf(List *rows)
{
	ListCell *cell;

	foreach(cell, rows)
		if (((FeedRow *) lfirst(cell))->kind == STOCKTAKE_ON_HAND)
			return true;
	return false;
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
	rows = feed_rows_read(PG_GETARG_JSONB_P(1));
	feed.stocktake = stocktake_begin(
		feed.catalog, REASON_COUNT,
		PG_ARGISNULL(2) ? NULL : &(TimestampTz){PG_GETARG_TIMESTAMPTZ(2)});
	if (counts_the_shelf(rows))
		stocktake_require_on_hand(feed.stocktake);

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
