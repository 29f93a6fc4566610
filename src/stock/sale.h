/*
 * sale.h
 *		The calls that move the stock of one SKU.
 */
#ifndef SKU_STORE_SALE_H
#define SKU_STORE_SALE_H

#include "fmgr.h"

#include "stock/movement.h"

#define STOCK_RESULT_COLUMNS 6

/* A row of type stock_result. */
typedef struct StockResult
{
	Datum values[STOCK_RESULT_COLUMNS];
	bool nulls[STOCK_RESULT_COLUMNS];
} StockResult;

/*
 * sale.c: does the call (catalog, product_id, sku_id, quantity, request_id).  It
 * needs an SPI connection, which the result outlives.
 */
extern StockResult sale_run(FunctionCallInfo fcinfo, MovementKind kind);

#endif /* SKU_STORE_SALE_H */
