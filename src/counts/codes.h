/*
 * codes.h
 *		Finding the products that have some SKU codes.
 */
#ifndef SKU_STORE_CODES_H
#define SKU_STORE_CODES_H

#include "table/table.h"

typedef struct SkuAddress
{
	const char *sku_id;
	const char *product_id; /* NULL while no product is known to have the code */
	bool ambiguous;			/* several have it */
} SkuAddress;

/*
 * Completes a list of SkuAddress * whose codes differ.  It needs an SPI connection,
 * and locks nothing, so a SKU may be gone by the time its product is locked.
 */
extern void codes_locate(Catalog *catalog, List *addresses);

/* If not, each such call reads all products.  It needs an SPI connection too. */
extern bool codes_are_indexed(const Catalog *catalog);

#endif /* SKU_STORE_CODES_H */
