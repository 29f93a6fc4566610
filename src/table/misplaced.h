/*
 * misplaced.h
 *		Paths that miss the field they mean, such as "status" for "skus.status".
 */
#ifndef SKU_STORE_MISPLACED_H
#define SKU_STORE_MISPLACED_H

#include "support/compat.h"
#include "table/table.h"

/* Among its filter_fields, sort_fields, text_fields or listing_fields */
extern bool catalog_lists_field(const Catalog *catalog, const char *path);

/* The path that is meant, or NULL.  "path" starts at the product. */
extern char *misplaced_meaning(const Catalog *catalog, const FieldPath *path);

pg_noreturn extern void misplaced_report(const FieldPath *path, const char *meaning);
extern void misplaced_refuse(const Catalog *catalog, const FieldPath *path);

/* "id" for "_id".  An update may still create such a field. */
extern void misplaced_refuse_id(const Catalog *catalog, const FieldPath *path);

/* A path into the extension's own field. */
extern void misplaced_refuse_internal(const FieldPath *path);

/* A field such as "safety_stock", unless "stored", which may be NULL, has one too. */
extern void misplaced_refuse_units(const Catalog *catalog, const JsonbValue *product,
								   const JsonbValue *stored);

#endif /* SKU_STORE_MISPLACED_H */
