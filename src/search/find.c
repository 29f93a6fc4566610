/*
 * find.c
 *		A page of products, its plan, and the range of their prices.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "filter/sku_conditions.h"
#include "search/page.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_find);
PG_FUNCTION_INFO_V1(sku_explain_find);
PG_FUNCTION_INFO_V1(sku_price_range);

static PageRequest
page_from_call(FunctionCallInfo fcinfo)
{
	PageRequest page = {.search = search_from_call(fcinfo)};
	JsonbValue given_sort;

	if (!PG_ARGISNULL(2))
		given_sort = jv_root(PG_GETARG_JSONB_P(2));
	page.sort = sort_parse(PG_ARGISNULL(2) ? NULL : &given_sort, &page.search);
	call_require_arg(fcinfo, 3, "page_size");
	page.size = page_size_check(PG_GETARG_INT32(3));
	if (!PG_ARGISNULL(4))
		page.after = cursor_decode(&page.sort, call_optional_text(fcinfo, 4));
	return page;
}

static Jsonb *
chosen_skus(const JsonbValue *product, const Bitmapset *chosen)
{
	JsonbValue skus = product_skus(product);
	JsonbValue array = jv_array();

	for (int i = -1; (i = bms_next_member(chosen, i)) >= 0;)
		jv_append(&array, jv_element(&skus, i));
	return jv_to_jsonb(&array);
}

static void
return_row(const ReturnSetInfo *result, const PageSort *sort, const List *conditions,
		   const PageRow *row)
{
	Jsonb *doc = DatumGetJsonbP(row->doc);
	JsonbValue product = jv_root(doc);
	Bitmapset *matching = matching_skus(conditions, &product);
	Datum values[] = {
		CStringGetTextDatum(row->position.id),
		JsonbPGetDatum(doc),
		JsonbPGetDatum(chosen_skus(&product, matching)),
		NumericGetDatum(product_offer(&product, matching, sort->highest).number),
		Int64GetDatum(row->version),
		PointerGetDatum(cursor_encode(sort, &row->position))};

	tuplestore_putvalues(result->setResult, result->setDesc, values,
						 (bool[lengthof(values)]){0});
}

Datum
sku_find(PG_FUNCTION_ARGS)
{
	PageRequest page = page_from_call(fcinfo);
	List *conditions = sku_conditions(page.search.filter);
	MemoryContext row_context;
	List *rows;
	ListCell *cell;

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	SPI_connect();
	rows = page_rows(&page);

	/* SPI_finish() deletes this context, and restores the caller's. */
	row_context = AllocSetContextCreate(CurrentMemoryContext, "sku_store row",
										ALLOCSET_DEFAULT_SIZES);
	MemoryContextSwitchTo(row_context);
	foreach(cell, rows)
	{
		CHECK_FOR_INTERRUPTS();
		return_row((ReturnSetInfo *) fcinfo->resultinfo, &page.sort, conditions,
				   lfirst(cell));
		MemoryContextReset(row_context);
	}
	SPI_finish();
	return (Datum) 0;
}

Datum
sku_explain_find(PG_FUNCTION_ARGS)
{
	const ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	PageRequest page = page_from_call(fcinfo);
	Select select = page_first_select(&page);
	uint64 nlines;

	call_require_arg(fcinfo, 5, "run");
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	SPI_connect();
	statement_run(psprintf("EXPLAIN %s%s",
						   PG_GETARG_BOOL(5) ? "(ANALYZE, BUFFERS) " : "", select.sql),
				  &select.args);
	nlines = SPI_tuptable->numvals;
	for (uint64 i = 0; i < nlines; i++)
		tuplestore_putvalues(result->setResult, result->setDesc,
							 (Datum[]){result_datum(i, 1)}, (bool[]){false});
	SPI_finish();
	return (Datum) 0;
}

/* The range's ends are the first products of a sort by price, rising and falling. */
Datum
sku_price_range(PG_FUNCTION_ARGS)
{
	PageRequest page = {.search = search_from_call(fcinfo),
						.sort = {.head = &(SortTerm){SORT_BY_PRICE}, .ranked = true},
						.size = 1};
	Price ends[2] = {0};
	bool missing[2];

	SPI_connect();
	for (int i = 0; i < 2; i++)
	{
		List *rows;

		page.sort.highest = i == 1;
		rows = price_sort_rows(&page);
		missing[i] = rows == NIL;
		if (rows != NIL)
			ends[i] = ((const PageRow *) linitial(rows))->position.rank;
	}
	SPI_finish();

	return call_return_row(fcinfo,
						   (Datum[]){NumericGetDatum(price_to_number(ends[0])),
									 NumericGetDatum(price_to_number(-ends[1]))},
						   missing);
}
