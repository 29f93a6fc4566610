/*
 * json.h
 *		Products in a JSON file.
 */
#ifndef SKU_STORE_JSON_H
#define SKU_STORE_JSON_H

#include "import/read/record.h"

/* A pass over the file's products. */
typedef struct JsonWalk
{
	Reading *reading;
	Report *report; /* NULL in a pass that is to say nothing */
	void (*visit)(struct JsonWalk *walk, JsonbValue *product, int line,
				  const char *start);
	void *state;
} JsonWalk;

/* json_file.c */
extern void json_file_walk(JsonWalk *walk);

/* json_product.c: turns the draft's document from the file's shape into ours */
extern void json_product_shape(Mapping *mapping, Draft *draft);

/* shopify_json.c */
extern void shopify_simplify(JsonbValue *product);
extern bool shopify_is_bulk(FileText text);
extern void shopify_bulk_walk(JsonWalk *walk);

#endif /* SKU_STORE_JSON_H */
