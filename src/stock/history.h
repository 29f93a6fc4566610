/*
 * history.h
 *		Shortening the ledger.
 */
#ifndef SKU_STORE_HISTORY_H
#define SKU_STORE_HISTORY_H

#include "table/table.h"

/* Folds each SKU's old entries into one; $1 of "cutoff" is the time. */
extern void history_fold(const Catalog *catalog, const Args *cutoff);

#endif /* SKU_STORE_HISTORY_H */
