/*
 * sale.h
 *		Selling or restocking one SKU, without an order.
 */
#ifndef SKU_STORE_SALE_H
#define SKU_STORE_SALE_H

#include "stock/sku_call.h"

/*
 * Does the call (catalog, product_id, sku_id, quantity, request_id), a sale or
 * a restock.  It needs an SPI connection, which the result outlives.
 */
extern StockResult sale_run(FunctionCallInfo fcinfo, Reason reason);

#endif /* SKU_STORE_SALE_H */
