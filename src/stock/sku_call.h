/*
 * sku_call.h
 *		The arguments and the result of a call that moves the stock of one SKU.
 */
#ifndef SKU_STORE_SKU_CALL_H
#define SKU_STORE_SKU_CALL_H

#include "fmgr.h"

#include "stock/basket.h"

#define STOCK_RESULT_COLUMNS 6

/* A row of type stock_result. */
typedef struct StockResult
{
	Datum values[STOCK_RESULT_COLUMNS];
	bool nulls[STOCK_RESULT_COLUMNS];
} StockResult;

extern int64 sale_units_arg(FunctionCallInfo fcinfo, int argno, const char *name,
							int64 least, int64 most);
extern Line *sale_line_from_args(FunctionCallInfo fcinfo, int64 quantity);
extern StockResult sale_result(const Line *line, bool replayed);

#endif /* SKU_STORE_SKU_CALL_H */
