/*
 * sku_call.c
 *		The arguments and the result of a call that moves the stock of one SKU.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "stock/sku_call.h"
#include "support/call.h"

int64
sale_units_arg(FunctionCallInfo fcinfo, int argno, const char *name, int64 least,
			   int64 most)
{
	int64 count;

	call_require_arg(fcinfo, argno, name);
	count = PG_GETARG_INT64(argno);
	if (count < least)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must be at least %lld", name, (long long) least),
				errdetail("It is %lld.", (long long) count));
	if (count > most)
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("%s must be at most %lld", name, (long long) most),
				errdetail("It is %lld.", (long long) count));
	return count;
}

Line *
sale_line_from_args(FunctionCallInfo fcinfo, int64 quantity)
{
	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "product_id");
	call_require_arg(fcinfo, 2, "sku_id");
	return line_new(call_optional_text(fcinfo, 1), call_optional_text(fcinfo, 2),
					quantity);
}

static Datum
lasting_text(const char *string)
{
	return SPI_datumTransfer(CStringGetTextDatum(string), false, -1);
}

StockResult
sale_result(const Line *line, bool replayed)
{
	bool no_sku = line->price == NULL;

	return (StockResult){
		.values = {lasting_text(outcome_name(line->outcome)),
				   Int32GetDatum(line->stock), lasting_text(status_name(line->status)),
				   no_sku ? (Datum) 0 :
							SPI_datumTransfer(NumericGetDatum(line->price), false, -1),
				   Int64GetDatum(line->version), BoolGetDatum(replayed)},
		.nulls = {false, line->stock == STOCK_UNTRACKED, no_sku, no_sku,
				  line->version == 0, false}};
}
