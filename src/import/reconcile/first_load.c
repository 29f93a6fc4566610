/*
 * first_load.c
 *		Building the indexes of an empty catalog once, after a large import.
 *
 * That takes a fraction of the time of inserting into them.  The indexes are marked
 * as DROP INDEX CONCURRENTLY would, and REINDEX brings them back, so they keep
 * their names and options.  No other transaction sees them in between.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/index.h"
#include "catalog/pg_am.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/guc.h"
#include "utils/inval.h"
#include "utils/rel.h"

#include "import/reconcile/reconcile.h"
#include "support/citus.h"

/* With more, GIN's tree of pending entries outgrows the CPU cache and builds slower. */
#define GIN_MEMORY "2MB"

/* More would start parallel workers, which gain nothing on so few rows. */
#define SORT_MEMORY "16MB"

static bool
lock_if_empty(Relation table)
{
	/* Under Citus the rows may be elsewhere.  A second reference is our caller's. */
	if (table->rd_rel->relkind != RELKIND_RELATION || table->rd_refcnt > 1 ||
		!has_privs_of_role(GetUserId(), table->rd_rel->relowner) ||
		citus_is_installed() || RelationGetNumberOfBlocks(table) > 0 ||
		!ConditionalLockRelation(table, AccessExclusiveLock))
		return false;
	if (RelationGetNumberOfBlocks(table) == 0)
		return true;
	UnlockRelation(table, AccessExclusiveLock);
	return false;
}

/* An index that enforces something has to see each row as it comes. */
static bool
can_wait(Oid index_oid)
{
	Relation index = index_open(index_oid, AccessExclusiveLock);
	Form_pg_index form = index->rd_index;
	bool result = form->indisvalid && !form->indisunique && !form->indisexclusion &&
				  !form->indisclustered;

	index_close(index, NoLock);
	return result;
}

List *
first_load_begin(const Catalog *catalog)
{
	Relation table = table_open(catalog->relid, AccessShareLock);
	List *indexes = lock_if_empty(table) ? RelationGetIndexList(table) : NIL;
	List *suspended = NIL;
	ListCell *cell;

	foreach(cell, indexes)
	{
		if (!can_wait(lfirst_oid(cell)))
			continue;
		index_set_state_flags(lfirst_oid(cell), INDEX_DROP_CLEAR_VALID);
		CommandCounterIncrement();
		index_set_state_flags(lfirst_oid(cell), INDEX_DROP_SET_DEAD);
		CacheInvalidateRelcache(table);
		CommandCounterIncrement();
		suspended = lappend_oid(suspended, lfirst_oid(cell));
	}
	table_close(table, NoLock);
	return suspended;
}

void
first_load_finish(List *suspended)
{
	ListCell *cell;

	foreach(cell, suspended)
	{
		Relation index = index_open(lfirst_oid(cell), NoLock);
		char persistence = index->rd_rel->relpersistence;
		int nest_level = NewGUCNestLevel();

		set_config_option("maintenance_work_mem",
						  index->rd_rel->relam == GIN_AM_OID ? GIN_MEMORY : SORT_MEMORY,
						  PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
		index_close(index, NoLock);
		compat_reindex_index(lfirst_oid(cell), false, persistence, &(ReindexParams){0});
		CommandCounterIncrement();
		AtEOXact_GUC(true, nest_level);
	}
}
