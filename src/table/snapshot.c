/*
 * snapshot.c
 *		Tables that were renamed or rewritten after the calling query began.
 *
 * Plain SQL looks up a name, locks the table, and only then takes its snapshot.
 * We are called with an OID and a snapshot, and lock last.  By then the name may
 * be another table's, and ALTER TABLE or TRUNCATE may have stored every row anew,
 * where older snapshots see none.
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
 * The snapshot that plain SQL would have taken, kept so that all of a query's searches
 * agree.  The query's own is known by the transactions that it sees, and being older,
 * guards this one's rows.  No later query has such a snapshot, unless the two are
 * equal.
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

/* "known" is an earlier version of the table's row in pg_class, or NULL. */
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
 * The caller's name was looked up in our caches, which taking a lock refreshes.
 * If something else has refreshed them since, the snapshot still has the name.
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

/* A GRANT or VACUUM FULL also redefines a table, but leaves its rows in sight. */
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

/* Locks every partition.  If the active snapshot must last, it can only be refused. */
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
