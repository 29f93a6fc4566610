/*
 * projection.h
 *		Only the named fields of a document.
 */
#ifndef SKU_STORE_PROJECTION_H
#define SKU_STORE_PROJECTION_H

#include "filter/filter.h"

/* "paths" is of FieldPath *.  The result points into the product. */
extern JsonbValue projection_apply(const List *paths, const JsonbValue *product);

#endif /* SKU_STORE_PROJECTION_H */
