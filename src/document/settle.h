/*
 * settle.h
 *		Comparing a product with the stored one that it replaces.
 */
#ifndef SKU_STORE_SETTLE_H
#define SKU_STORE_SETTLE_H

#include "document/state.h"

/* For each of "skus", which need not be valid, the stored SKU that it is, or NULL. */
extern const Sku **skus_match(const JsonbValue *skus, const SkuList *stored);

/*
 * Gives each SKU of a valid product the state of its stored SKU, and makes that follow
 * a new code or stock; or raises an error.  It leaves a product closed that needs no
 * change.  "stored" may be NULL.
 */
extern void product_settle(JsonbValue *product, const JsonbValue *stored,
						   StockRule rule);

/* Says how many units are for sale, or raises an error. */
extern void sku_state_stock(const Sku *sku, Units *units, int64 stock);

#endif /* SKU_STORE_SETTLE_H */
