/*
 * problem.h
 *		Describing what is wrong with a document, and where.
 */
#ifndef SKU_STORE_PROBLEM_H
#define SKU_STORE_PROBLEM_H

#include "document/product.h"

/* The part of a document that is being looked at. */
typedef struct Location
{
	Problem *problem;
	const JsonbValue *product; /* or NULL */
	const JsonbValue *sku;	   /* or NULL */
	int sku_index;
} Location;

/* These fill in location->problem and return false, for the caller to return. */
extern bool problem_at(const Location *location, const char *hint, const char *format,
					   ...) pg_attribute_printf(3, 4);
extern bool problem_unknown_attr(const Location *location, const JsonbValue *name);
extern bool problem_invalid_value(const Location *location, const char *attr,
								  const JsonbValue *value);
extern bool problem_attrs_not_object(const Location *location, const JsonbValue *attrs);

#endif /* SKU_STORE_PROBLEM_H */
