/*
 * extended.h
 *		MongoDB's Extended JSON, as plain JSON.
 */
#ifndef SKU_STORE_EXTENDED_H
#define SKU_STORE_EXTENDED_H

#include "datatype/timestamp.h"

#include "jsonb/jv.h"

/* Replaces an open object of one member, such as {"$oid": ...}, by what it holds. */
extern void extended_unwrap(JsonbValue *object);

/* The same at every depth, without touching what "value" shares; false if none. */
extern bool extended_unwrap_all(JsonbValue *value);

/* Whether it is a $date or a number's wrapper, which may hold nonsense. */
extern bool extended_is_ordered(const JsonbValue *value);

/* Reads a $date, or the string that one is stored as.  Without a zone, it is UTC. */
extern bool extended_time(const JsonbValue *value, TimestampTz *time);

/* What a value sorts as: without its wrapper, and a time in one spelling. */
extern JsonbValue extended_sortable(const JsonbValue *value);

#endif /* SKU_STORE_EXTENDED_H */
