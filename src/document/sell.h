/*
 * sell.h
 *		Selling and restocking one SKU of a product.
 */
#ifndef SKU_STORE_SELL_H
#define SKU_STORE_SELL_H

#include "document/state.h"

extern bool sku_can_sell(const Sku *sku, const Units *units, Stage to, int64 count);

/* Raises an error if so many more would pass MAX_STOCK. */
extern void sku_require_room(const Sku *sku, const Units *units, int64 count);

/* Restocks a tracked SKU, or sells negative units; NULL if it cannot. */
extern Jsonb *product_move_stock(Jsonb *doc, const char *sku_id, int64 count,
								 bool *keeps_status);

#endif /* SKU_STORE_SELL_H */
