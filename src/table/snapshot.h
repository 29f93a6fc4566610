/*
 * snapshot.h
 *		Tables that were renamed or rewritten after the calling query began.
 */
#ifndef SKU_STORE_SNAPSHOT_H
#define SKU_STORE_SNAPSHOT_H

#include "utils/relcache.h"

/*
 * Opens and locks a table that the caller has named; NULL if it is gone.  Raises
 * 40001 if the name may have come to mean another table.
 */
extern Relation snapshot_open_table(Oid relid, bool *waited);

/* Above READ COMMITTED, raises 40001 if a rewrite has hidden the table's rows. */
extern void snapshot_require_rows(Oid relid);

#endif /* SKU_STORE_SNAPSHOT_H */
