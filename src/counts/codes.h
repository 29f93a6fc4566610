/*
 * codes.h
 *		Finding the products that have some SKU codes.
 */
#ifndef SKU_STORE_CODES_H
#define SKU_STORE_CODES_H

#include "support/receiver.h"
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

/* Codes as one bit each, so a set may seem to have others too. */
typedef struct CodeSet CodeSet;

extern CodeSet *code_set_create(int64 bits);
extern bool code_set_add(CodeSet *set, const JsonbValue *code); /* was its bit clear? */
extern bool code_set_may_have(const CodeSet *set, const JsonbValue *code);

/* Visits the id and doc of each product that may have one of them, in one pass. */
extern void code_set_visit(const CodeSet *set, Catalog *catalog, RowVisitor visit,
						   void *context);

#endif /* SKU_STORE_CODES_H */
