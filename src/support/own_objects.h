/*
 * own_objects.h
 *		The OIDs of the extension's types and functions.
 *
 * Each is InvalidOid in a database that lacks the extension.
 */
#ifndef SKU_STORE_OWN_OBJECTS_H
#define SKU_STORE_OWN_OBJECTS_H

#include "support/compat.h"

typedef enum OwnType
{
	OWN_PRODUCT,
	OWN_SEARCH_KEYS,
	OWN_KEY_FILTER
} OwnType;

extern Oid own_type(OwnType type);
extern Oid own_function(const char *name, int nargs, const Oid *types);

#endif /* SKU_STORE_OWN_OBJECTS_H */
