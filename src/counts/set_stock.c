/*
 * set_stock.c
 *		set_stock(): stating how many units of one SKU are for sale.
 */
#include "postgres.h"

#include "counts/stocktake.h"
#include "stock/sale.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_set_stock);

Datum
sku_set_stock(PG_FUNCTION_ARGS)
{
	Line *line =
		sale_line_from_args(fcinfo, sale_units_arg(fcinfo, 3, "stock", 0, MAX_STOCK));
	Movement movement = {.kind = MOVE_SET, .expected = EXPECT_ANY_STOCK};
	Catalog *catalog;
	const Companion *ledger;
	StockResult result;

	if (!PG_ARGISNULL(4))
		movement.expected = sale_units_arg(fcinfo, 4, "expected", 0, PG_INT64_MAX);

	SPI_connect();
	catalog = catalog_open(PG_GETARG_OID(0));
	ledger = stocktake_begin(catalog, REASON_COUNT, NULL)->ledger;
	sale_move_under_lock(catalog, movement, line);
	if (line->outcome == OUTCOME_OK && line->stock != STOCK_UNTRACKED)
		ledger_note_count(ledger, line->product_id, line->sku_id);
	result = sale_result(line, false);
	SPI_finish();
	return call_return_row(fcinfo, result.values, result.nulls);
}
