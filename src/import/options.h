/*
 * options.h
 *		Reading the options of an import.
 */
#ifndef SKU_STORE_IMPORT_OPTIONS_H
#define SKU_STORE_IMPORT_OPTIONS_H

#include "import/reconcile/reconcile.h"

/* Sets *wishes to what the mapping needs to know of them. */
extern ImportOptions options_parse(Jsonb *source, Wishes *wishes);

#endif /* SKU_STORE_IMPORT_OPTIONS_H */
