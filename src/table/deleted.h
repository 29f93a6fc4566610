/*
 * deleted.h
 *		Finding a product that our own transaction has deleted.
 */
#ifndef SKU_STORE_DELETED_H
#define SKU_STORE_DELETED_H

#include "table/row.h"

/* Its last document; NULL if we have deleted none, or the id is in use again. */
extern Jsonb *deleted_doc(Relation table, const Layout *layout, const char *id);

#endif /* SKU_STORE_DELETED_H */
