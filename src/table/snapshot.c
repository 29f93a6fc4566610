/*
 * snapshot.c
 *		Tables that were renamed or rewritten after the calling query began.
 *
 * Plain SQL looks up a name, locks the table, and only then takes its snapshot.  Our
 * functions are called with an OID and a snapshot, and lock last.  Suppose that:
 *
 *	A: BEGIN; ALTER TABLE products ...;  -- a change that rewrites the table
 *	B: SELECT * FROM find('products');   -- takes a snapshot, waits for the lock
 *	A: COMMIT;
 *
 * A has stored every row anew under its own XID, which B's snapshot counts as still
 * running, so B would find the catalog empty.  Under READ COMMITTED, we search with a
 * new snapshot instead: the one that plain SQL would have had.  At a higher level, or
 * in parallel mode, the snapshot cannot change, so we raise 40001.
 *
 * If A had swapped the table for another by renaming both, B's OID would be that of the
 * retired table.  We never saw the name that B wrote, so that raises 40001 too.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/relation.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "storage/bufmgr.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "table/snapshot.h"
#include "table/table.h"

/*
 * The new snapshot is kept, so that all searches of one query see the same rows.
 *
 * We are not told when that query ends.  So we note xmax, xcnt and subxcnt of the
 * query's own snapshot, and use the substitute whenever a caller's has the same three.
 * A transaction that ends either raises xmax or leaves the list of running ones.  If a
 * later query has the same three, none has ended meanwhile, and the substitute shows
 * just what that query would see anyway.
 *
 * The substitute need not be registered: the query's own snapshot is older, and keeps
 * VACUUM from removing any row that it shows.
 */
typedef struct Substitute
{
	Oid relid;
	TransactionId xmax;
	uint32 xcnt;
	int32 subxcnt;
	char *serialized;
} Substitute;

static Substitute substitute;

pg_noreturn static void
report_concurrent(const char *name, const char *change)
{
	ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg("table \"%s\" was %s concurrently", name, change),
			errhint("Retry the transaction."));
}

/* Whether another transaction has changed the table's definition since the snapshot. */
static bool
is_redefined(Oid relid, Snapshot snapshot)
{
	HeapTuple row = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));
	TransactionId writer;

	if (row == NULL)
		return true;
	writer = HeapTupleHeaderGetXmin(row->t_data);
	ReleaseSysCache(row);
	return XidInMVCCSnapshot(writer, snapshot) &&
		   !TransactionIdIsCurrentTransactionId(writer);
}

/*
 * Raises 40001 if the table has lost the name that it has in "known", an earlier
 * version of its pg_class row (or NULL).  "table" is NULL if it was dropped.
 */
static void
require_same_name(Relation table, HeapTuple known)
{
	Form_pg_class former = known ? (Form_pg_class) GETSTRUCT(known) : NULL;

	if (former == NULL)
		return;
	if (table == NULL)
	{
		if (OidIsValid(
				get_relname_relid(NameStr(former->relname), former->relnamespace)))
			report_concurrent(NameStr(former->relname), "replaced");
	}
	else if (former->relnamespace != RelationGetNamespace(table) ||
			 namestrcmp(&former->relname, RelationGetRelationName(table)) != 0)
		report_concurrent(NameStr(former->relname), "renamed");
}

static void
require_name_in_snapshot(Relation table, Oid relid, Snapshot snapshot)
{
	Relation classes = table_open(RelationRelationId, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;

	ScanKeyInit(&key, Anum_pg_class_oid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(relid));
	scan = systable_beginscan(classes, ClassOidIndexId, true, snapshot, 1, &key);
	require_same_name(table, systable_getnext(scan));
	systable_endscan(scan);
	table_close(classes, AccessShareLock);
}

static bool
lock_after_wait(Oid relid)
{
	if (ConditionalLockRelationOid(relid, AccessShareLock))
		return false;
	LockRelationOid(relid, AccessShareLock);
	return true;
}

/*
 * We look for the table's former name in two places.  The system cache, in which the
 * caller's regclass was resolved, has it until taking a lock refreshes the cache.  If
 * something has refreshed it already, pg_class as the snapshot sees it still has it.
 */
Relation
snapshot_open_table(Oid relid, bool *waited)
{
	HeapTuple cached = SearchSysCache1(RELOID, ObjectIdGetDatum(relid));
	Relation table;

	*waited = lock_after_wait(relid);
	table = try_relation_open(relid, NoLock);
	if (cached != NULL)
	{
		require_same_name(table, cached);
		ReleaseSysCache(cached);
	}
	if (ActiveSnapshotSet() && is_redefined(relid, GetActiveSnapshot()))
		require_name_in_snapshot(table, relid, GetActiveSnapshot());
	return table;
}

/*
 * Whether the table was redefined, and has pages but no row that the snapshot sees.
 * The first test is not enough: GRANT and VACUUM FULL pass it, and hide nothing.
 */
static bool
hides_rows(Oid relid, Snapshot snapshot)
{
	Relation table = is_redefined(relid, snapshot) ?
						 try_relation_open(relid, AccessShareLock) :
						 NULL;
	bool hidden = false;

	if (table == NULL)
		return false;
	if (table->rd_rel->relkind == RELKIND_RELATION &&
		RelationGetNumberOfBlocks(table) > 0)
	{
		TableScanDesc scan = table_beginscan(table, snapshot, 0, NULL);
		TupleTableSlot *slot = table_slot_create(table, NULL);

		hidden = !table_scan_getnextslot(scan, ForwardScanDirection, slot);
		ExecDropSingleTupleTableSlot(slot);
		table_endscan(scan);
	}
	relation_close(table, NoLock);
	return hidden;
}

static List *
table_and_partitions(Oid relid)
{
	return has_subclass(relid) ? find_all_inheritors(relid, NoLock, NULL) :
								 list_make1_oid(relid);
}

void
snapshot_require_rows(Oid relid)
{
	ListCell *cell;

	if (!IsolationUsesXactSnapshot() || !ActiveSnapshotSet())
		return;
	foreach(cell, table_and_partitions(relid))
	{
		if (hides_rows(lfirst_oid(cell), GetActiveSnapshot()))
			report_concurrent(get_rel_name(relid), "rewritten");
	}
}

/*
 * Locks every partition, and tells whether a rewrite or a wait for a lock has outdated
 * the active snapshot.  Where it cannot be replaced, a rewrite raises 40001.
 */
static bool
needs_new_snapshot(Catalog *catalog)
{
	bool waited = catalog->waited;
	bool hidden = false;
	ListCell *cell;

	catalog->waited = false;
	foreach(cell, table_and_partitions(catalog->relid))
	{
		waited |= lock_after_wait(lfirst_oid(cell));
		hidden |= hides_rows(lfirst_oid(cell), GetActiveSnapshot());
	}
	if (!IsolationUsesXactSnapshot() && !IsInParallelMode())
		return waited || hidden;
	if (hidden)
		report_concurrent(get_rel_name(catalog->relid), "rewritten");
	return false;
}

static void
take_substitute(Oid relid, const SnapshotData *caller)
{
	Snapshot latest = GetTransactionSnapshot();
	char *serialized =
		MemoryContextAlloc(TopMemoryContext, EstimateSnapshotSpace(latest));

	SerializeSnapshot(latest, serialized);
	if (substitute.serialized != NULL)
		pfree(substitute.serialized);
	substitute =
		(Substitute){relid, caller->xmax, caller->xcnt, caller->subxcnt, serialized};
}

static Snapshot
snapshot_for(Oid relid, Snapshot caller)
{
	Snapshot snapshot;

	if (substitute.relid != relid || substitute.xmax != caller->xmax ||
		substitute.xcnt != caller->xcnt || substitute.subxcnt != caller->subxcnt)
		return caller;
	snapshot = RestoreSnapshot(substitute.serialized);
	snapshot->curcid = caller->curcid;
	return snapshot;
}

void
catalog_push_snapshot(Catalog *catalog)
{
	Snapshot caller = GetActiveSnapshot();

	PushActiveSnapshot(snapshot_for(catalog->relid, caller));
	if (needs_new_snapshot(catalog))
	{
		PopActiveSnapshot();
		take_substitute(catalog->relid, caller);
		PushActiveSnapshot(snapshot_for(catalog->relid, caller));
	}
}

uint64
catalog_search(Catalog *catalog, const char *sql, const Args *args, DestReceiver *dest)
{
	uint64 rows;

	catalog_push_snapshot(catalog);
	rows = statement_search(sql, args, dest);
	PopActiveSnapshot();
	return rows;
}

void
catalog_search_by_index(Catalog *catalog, const char *sql, const Args *args,
						DestReceiver *dest)
{
	catalog_push_snapshot(catalog);
	statement_search_by_index(sql, args, dest);
	PopActiveSnapshot();
}

uint64
catalog_search_in_order(Catalog *catalog, const char *sql, const Args *args)
{
	uint64 rows;

	catalog_push_snapshot(catalog);
	rows = statement_search_in_order(sql, args);
	PopActiveSnapshot();
	return rows;
}
