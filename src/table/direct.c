/*
 * direct.c
 *		Locking and writing a product through the table access method.
 *
 * Only the usual course of events is here.  A row that is missing or deleted, a
 * conflict above READ COMMITTED, and a caller who may be refused are all declined
 * before anything is written, so that their answers and errors are PostgreSQL's.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/table.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "catalog/pg_namespace.h"
#include "catalog/pg_proc.h"
#include "commands/trigger.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "partitioning/partbounds.h"
#include "partitioning/partdesc.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/fmgroids.h"
#include "utils/guc.h"
#include "utils/partcache.h"
#include "utils/rls.h"
#include "utils/snapmgr.h"

#include "document/sell.h"
#include "table/direct.h"

/* One statement's worth of state. */
typedef struct DirectRow
{
	MemoryContext caller;
	EState *estate; /* its memory is ours too */
	Datum id;
	Relation table; /* the partition, if the catalog has them */
	DirectPlan *plan;
	TupleTableSlot *slot;
	StoredProduct stored;
} DirectRow;

static bool direct_writes = true;

void
direct_define_setting(void)
{
	DefineCustomBoolVariable(
		"sku_store.direct_writes",
		"Locks and writes products without an inner SQL statement where that is the same.",
		NULL, &direct_writes, true, PGC_USERSET, 0, NULL, NULL, NULL);
}

/* Under SERIALIZABLE, reading a row before we decline could itself be a conflict. */
static bool
session_allows(void)
{
	return direct_writes && !XactReadOnly && !IsInParallelMode() &&
		   !IsolationIsSerializable() &&
		   SessionReplicationRole != SESSION_REPLICATION_ROLE_REPLICA;
}

/* Grants and policies are those of the table that the statement would name. */
static bool
may_update_all(Relation catalog)
{
	Oid relid = RelationGetRelid(catalog);
	AclMode needed = ACL_SELECT | ACL_UPDATE;

	return pg_class_aclmask(relid, GetUserId(), needed, ACLMASK_ALL) == needed &&
		   compat_may_use_schema(RelationGetNamespace(catalog)) &&
		   check_enable_rls(relid, InvalidOid, true) != RLS_ENABLED;
}

static bool
may_call_functions(const DirectPlan *plan)
{
	return compat_may_execute(plan->can_move_stock) &&
		   compat_may_execute(plan->move_stock) &&
		   compat_may_execute(plan->check_row.fn_oid) &&
		   compat_may_execute(plan->make_search_keys.fn_oid);
}

/* InvalidOid if the id's partition is missing, or is being detached. */
static Oid
partition_of(Relation table, Datum id)
{
	PartitionKey key = RelationGetPartitionKey(table);
	uint64 hash = compute_partition_hash_value(1, key->partsupfunc, key->partcollation,
											   &id, (bool[]){false});
	PartitionDesc partitions = RelationGetPartitionDesc(table, false);
	PartitionBoundInfo bounds = partitions->boundinfo;
	int index;

	if (partitions->nparts == 0 || partitions->detached_exist)
		return InvalidOid;
	index = bounds->indexes[hash % bounds->nindexes];
	return index < 0 ? InvalidOid : partitions->oids[index];
}

/* Leaves row->table open, or NULL, whatever it answers. */
static bool
open_table(DirectRow *row, Oid catalog, LOCKMODE mode)
{
	row->table = table_open(catalog, mode);
	if (row->table->rd_rel->relispartition || !may_update_all(row->table))
		return false;

	while (row->table != NULL)
	{
		Oid partition;

		row->plan = direct_plan(row->table);
		if (row->plan->obstacle != NULL)
			return false;
		if (row->table->rd_rel->relkind == RELKIND_RELATION)
			return may_call_functions(row->plan);
		partition = partition_of(row->table, row->id);
		table_close(row->table, NoLock);
		row->table = OidIsValid(partition) ? try_table_open(partition, mode) : NULL;
	}
	return false;
}

/* A column may be null despite its constraint, if that is NOT VALID. */
static bool
read_slot(DirectRow *row)
{
	const Layout *layout = &row->plan->layout;
	TupleTableSlot *slot = row->slot;

	slot_getallattrs(slot);
	for (int i = 0; i < slot->tts_nvalid; i++)
	{
		if (slot->tts_isnull[i] &&
			(TupleDescAttr(slot->tts_tupleDescriptor, i)->attnotnull ||
			 i + 1 == layout->doc || i + 1 == layout->version ||
			 i + 1 == layout->search_keys))
			return false;
	}
	row->stored.version = DatumGetInt64(slot->tts_values[layout->version - 1]);
	row->stored.row = slot->tts_tid;
	return datum_image_eq(slot->tts_values[layout->id - 1], row->id, false, -1);
}

static void
read_doc(DirectRow *row)
{
	row->stored.doc = DatumGetJsonbP(row->slot->tts_values[row->plan->layout.doc - 1]);
}

static bool
find_by_id(DirectRow *row, LOCKMODE mode)
{
	Relation index = index_open(row->plan->primary_key, mode);
	IndexScanDesc scan =
		compat_index_beginscan(row->table, index, GetActiveSnapshot(), 1);
	ScanKeyData key;
	bool found;

	ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_TEXTEQ, row->id);
	key.sk_collation = index->rd_indcollation[0];
	index_rescan(scan, &key, 1, NULL, 0);
	found = index_getnext_slot(scan, ForwardScanDirection, row->slot);
	index_endscan(scan);
	index_close(index, NoLock);
	return found && read_slot(row);
}

/* False if our own transaction has changed the row since it locked it. */
static bool
find_locked(DirectRow *row, const StoredProduct *locked)
{
	row->stored = *locked;
	return table_tuple_fetch_row_version(row->table, &row->stored.row,
										 GetActiveSnapshot(), row->slot) &&
		   read_slot(row);
}

/* As for any statement of a volatile function, the snapshot comes after the lock. */
static bool
begin_statement(DirectRow *row, const Catalog *catalog, const char *id, LOCKMODE mode)
{
	*row = (DirectRow){.caller = CurrentMemoryContext, .estate = CreateExecutorState()};
	MemoryContextSwitchTo(row->estate->es_query_cxt);
	row->id = CStringGetTextDatum(id);
	if (!session_allows() || !open_table(row, catalog->relid, mode))
		return false;

	CommandCounterIncrement();
	PushActiveSnapshot(GetTransactionSnapshot());
	row->slot = table_slot_create(row->table, &row->estate->es_tupleTable);
	return true;
}

/* Must follow each begin_statement().  Copies the product to "result", unless NULL. */
static void
end_statement(DirectRow *row, StoredProduct *result)
{
	MemoryContextSwitchTo(row->caller);
	if (result != NULL)
	{
		*result = row->stored;
		result->doc = DatumGetJsonbPCopy(JsonbPGetDatum(result->doc));
	}
	if (row->slot != NULL)
	{
		ExecResetTupleTable(row->estate->es_tupleTable, false);
		PopActiveSnapshot();
		CommandCounterIncrement();
	}
	if (row->table != NULL)
		table_close(row->table, NoLock);
	FreeExecutorState(row->estate);
}

/* Under READ COMMITTED, this follows the row to its latest version. */
static bool
lock_latest(DirectRow *row)
{
	ItemPointerData tid = row->slot->tts_tid;
	int flags = IsolationUsesXactSnapshot() ? 0 : TUPLE_LOCK_FLAG_FIND_LAST_VERSION;
	TM_FailureData failure;

	return table_tuple_lock(
			   row->table, &tid, GetActiveSnapshot(), row->slot,
			   GetCurrentCommandId(true), LockTupleNoKeyExclusive, LockWaitBlock,
			   flags | TUPLE_LOCK_FLAG_LOCK_UPDATE_IN_PROGRESS, &failure) == TM_Ok &&
		   read_slot(row);
}

bool
direct_lock(const Catalog *catalog, const char *id, StoredProduct *stored)
{
	DirectRow row;
	bool locked = begin_statement(&row, catalog, id, RowShareLock) &&
				  find_by_id(&row, RowShareLock) && lock_latest(&row);

	if (locked)
		read_doc(&row);
	end_statement(&row, locked ? stored : NULL);
	return locked;
}

/* Does the work of the version trigger, the generated keys and the constraint. */
static TupleTableSlot *
make_new_row(DirectRow *row, const Jsonb *doc, bool keeps_keys)
{
	DirectPlan *plan = row->plan;
	TupleDesc columns = RelationGetDescr(row->table);
	TupleTableSlot *slot =
		ExecInitExtraTupleSlot(row->estate, columns, &TTSOpsHeapTuple);
	Datum *version = &slot->tts_values[plan->layout.version - 1];

	for (int i = 0; i < columns->natts; i++)
	{
		slot->tts_values[i] = row->slot->tts_values[i];
		slot->tts_isnull[i] =
			row->slot->tts_isnull[i] || TupleDescAttr(columns, i)->attisdropped;
	}
	slot->tts_values[plan->layout.doc - 1] = JsonbPGetDatum(doc);
	if (!datum_image_eq(JsonbPGetDatum(doc), JsonbPGetDatum(row->stored.doc), false,
						-1))
		*version = DirectFunctionCall2(int8pl, *version, Int64GetDatum(1));
	if (!keeps_keys)
		slot->tts_values[plan->layout.search_keys - 1] =
			FunctionCall2(&plan->make_search_keys, JsonbPGetDatum(doc),
						  PointerGetDatum(plan->fields));
	FunctionCall3(&plan->check_row, row->id, JsonbPGetDatum(doc),
				  Int32GetDatum(plan->max_skus));
	return ExecStoreVirtualTuple(slot);
}

/* Our own triggers get the documents as we have them, with nothing to decompress. */
static void
fire_triggers(DirectRow *row, TupleTableSlot *slot)
{
	TupleDesc columns = RelationGetDescr(row->table);
	TriggerDesc *triggers = CopyTriggerDesc(row->table->trigdesc);
	Datum *before = palloc(columns->natts * sizeof(Datum));
	TriggerData event = {.type = T_TriggerData,
						 .tg_event = TRIGGER_EVENT_UPDATE | TRIGGER_EVENT_ROW,
						 .tg_relation = row->table,
						 .tg_trigslot = row->slot,
						 .tg_newslot = slot};

	memcpy(before, row->slot->tts_values, columns->natts * sizeof(Datum));
	before[row->plan->layout.doc - 1] = JsonbPGetDatum(row->stored.doc);
	event.tg_trigtuple = heap_form_tuple(columns, before, row->slot->tts_isnull);
	event.tg_newtuple = ExecCopySlotHeapTuple(slot);

	for (int i = 0; i < triggers->numtriggers; i++)
	{
		LOCAL_FCINFO(call, 0);
		FmgrInfo function;

		event.tg_trigger = &triggers->triggers[i];
		if (!direct_trigger_fires(event.tg_trigger))
			continue;
		fmgr_info(event.tg_trigger->tgfoid, &function);
		InitFunctionCallInfoData(*call, &function, 0, InvalidOid, (Node *) &event,
								 NULL);
		FunctionCallInvoke(call);
	}
}

static bool
drops_promise(Jsonb *before, const Jsonb *after)
{
	JsonbValue products[] = {jv_root(before), jv_root(unconstify(Jsonb *, after))};

	return product_drops_promise(&products[0], &products[1]) != NULL;
}

/* False if another write has come first, or a promise is dropped. */
static bool
update_row(DirectRow *row, const Jsonb *doc, bool only_units)
{
	TupleTableSlot *slot;

	if (!only_units && drops_promise(row->stored.doc, doc))
		return false;
	slot = make_new_row(row, doc, only_units);
	if (!direct_store(row->estate, row->table, row->slot, slot,
					  only_units ? VARSIZE(doc) : 0))
		return false;
	if (row->plan->fires_triggers)
		fire_triggers(row, slot);
	row->stored.doc = unconstify(Jsonb *, doc);
	row->stored.version =
		DatumGetInt64(slot_getattr(slot, row->plan->layout.version, &(bool){false}));
	return true;
}

bool
direct_write(const Catalog *catalog, const char *id, const StoredProduct *locked,
			 const Jsonb *doc, int64 *version)
{
	DirectRow row;
	bool written;

	if (!ItemPointerIsValid(&locked->row))
		return false;
	written = begin_statement(&row, catalog, id, RowExclusiveLock) &&
			  find_locked(&row, locked) &&
			  update_row(&row, doc, product_differs_only_in_units(locked->doc, doc));
	*version = row.stored.version;
	end_statement(&row, NULL);
	return written;
}

/*
 * Tries without a row lock first.  If another write wins, locks the row and decides
 * anew.
 */
static DirectResult
move_stock(DirectRow *row, const char *sku_id, int64 units)
{
	do
	{
		const Jsonb *doc;
		bool keeps_status;

		read_doc(row);
		doc = product_move_stock(row->stored.doc, sku_id, units, &keeps_status);
		if (doc == NULL)
			return DIRECT_NO_ROW;
		if (update_row(row, doc, keeps_status))
			return DIRECT_DONE;
	} while (lock_latest(row));
	return DIRECT_DECLINED;
}

DirectResult
direct_move_stock(const Catalog *catalog, const char *id, const char *sku_id,
				  int64 units, StoredProduct *result)
{
	DirectRow row;
	DirectResult outcome = DIRECT_DECLINED;

	if (begin_statement(&row, catalog, id, RowExclusiveLock) &&
		find_by_id(&row, RowExclusiveLock))
		outcome = move_stock(&row, sku_id, units);
	end_statement(&row, outcome != DIRECT_DECLINED ? result : NULL);
	return outcome;
}
