/*
 * set_stock.c
 *		set_stock(): stating how many units of one SKU are for sale.
 */
#include "postgres.h"

#include "counts/stocktake.h"
#include "stock/sku_call.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_set_stock);

#define EXPECT_NOTHING (-2)

/*
 * Whoever states a stock without having read it may not know of the promised units, and
 * mean the shelf.
 */
static bool
is_as_expected(const Pick *pick, int64 expected)
{
	return expected == EXPECT_NOTHING ? units_promised(&pick->units) == 0 :
										pick->sku.stock == expected;
}

static void
set_stock(Catalog *catalog, Line *line, int64 expected)
{
	const Stocktake *stocktake = stocktake_begin(catalog, REASON_COUNT, NULL);
	Basket *basket = basket_lock(catalog, list_make1(line), NULL);
	Count count = {STOCKTAKE_SELLABLE, (int32) line->quantity};
	Pick pick;

	if (basket_pick(basket, line, &pick))
	{
		if (is_as_expected(&pick, expected))
			stocktake_apply(stocktake, pick.product, pick.index, &count);
		else
			line->outcome = OUTCOME_CONFLICT;
		basket_pick(basket, line, &pick);
	}
	basket_write(basket);
	line->version = basket_version(basket, line);
}

Datum
sku_set_stock(PG_FUNCTION_ARGS)
{
	Line *line =
		sale_line_from_args(fcinfo, sale_units_arg(fcinfo, 3, "stock", 0, MAX_STOCK));
	int64 expected = PG_ARGISNULL(4) ?
						 EXPECT_NOTHING :
						 sale_units_arg(fcinfo, 4, "expected", 0, PG_INT64_MAX);
	StockResult result;

	SPI_connect();
	set_stock(catalog_open(PG_GETARG_OID(0)), line, expected);
	result = sale_result(line, false);
	SPI_finish();
	return call_return_row(fcinfo, result.values, result.nulls);
}
