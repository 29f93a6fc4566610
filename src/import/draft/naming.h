/*
 * naming.h
 *		The usual attributes' names, and SKU ids made from a file's spellings.
 */
#ifndef SKU_STORE_NAMING_H
#define SKU_STORE_NAMING_H

#include "formats/code.h"
#include "jsonb/jv.h"

/* The usual names for a product's name, as name_compact() spells them */
#define NAMES_OF_NAME "name|title|productname|producttitle|itemname|商品名称|名称"

extern char *naming_sku_id(const char *product_id, JsonbValue attrs);

/* If it means colour, size or capacity: all names for that, ours first; else NULL. */
extern const char *const *naming_synonyms(const char *spelling);

/* Is it such a name, or that of a defined attribute? */
extern bool naming_means_attr(const char *spelling);

#endif /* SKU_STORE_NAMING_H */
