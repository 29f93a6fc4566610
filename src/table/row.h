/*
 * row.h
 *		What a catalog's triggers share.
 */
#ifndef SKU_STORE_ROW_H
#define SKU_STORE_ROW_H

#include "commands/trigger.h"
#include "utils/jsonb.h"

#include "keys/layout.h"
#include "support/compat.h"

pg_noreturn extern void report_misplaced_trigger(const char *events);
extern Datum row_version(HeapTuple row, TupleDesc columns, const Layout *layout);
extern Jsonb *row_doc(HeapTuple row, TupleDesc columns,
					  const Layout *layout); /* or NULL */
extern Oid row_catalog(Relation table);

#endif /* SKU_STORE_ROW_H */
