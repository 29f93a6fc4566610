/*
 * deleted.c
 *		Finding a product that our own transaction has deleted.
 *
 * Its row stays in the table and in the primary key until we end.  So nothing needs to
 * be remembered, or forgotten when a savepoint is rolled back.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/heapam.h"
#include "access/xact.h"
#include "storage/bufmgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"

#include "table/deleted.h"

/* Whether one of our commands has deleted or replaced this row version, and which. */
static bool
was_ended_by_us(TupleTableSlot *slot, CommandId *command)
{
	const BufferHeapTupleTableSlot *row = (BufferHeapTupleTableSlot *) slot;
	HeapTupleHeader header = row->base.tuple->t_data;
	bool ours;

	LockBuffer(row->buffer, BUFFER_LOCK_SHARE);
	ours = !HeapTupleHeaderIsOnlyLocked(header) &&
		   TransactionIdIsCurrentTransactionId(HeapTupleHeaderGetUpdateXid(header));
	if (ours)
		*command = HeapTupleHeaderGetCmax(header);
	LockBuffer(row->buffer, BUFFER_LOCK_UNLOCK);
	return ours;
}

static Jsonb *
last_doc(IndexScanDesc scan, TupleTableSlot *slot, const Layout *layout)
{
	CommandId last = FirstCommandId;
	Jsonb *doc = NULL;

	while (index_getnext_slot(scan, ForwardScanDirection, slot))
	{
		CommandId command;
		bool isnull;
		Datum value;

		if (table_tuple_satisfies_snapshot(scan->heapRelation, slot, SnapshotSelf))
			return NULL;
		if (!was_ended_by_us(slot, &command) || command < last)
			continue;
		last = command;
		value = slot_getattr(slot, layout->doc, &isnull);
		doc = isnull ? NULL : DatumGetJsonbPCopy(value);
	}
	return doc;
}

Jsonb *
deleted_doc(Relation table, const Layout *layout, const char *id)
{
	Oid primary_key = compat_primary_key_index(table);
	Relation index;
	Jsonb *doc = NULL;

	if (!TransactionIdIsValid(GetTopTransactionIdIfAny()) || !OidIsValid(primary_key) ||
		table->rd_tableam != GetHeapamTableAmRoutine())
		return NULL;

	index = index_open(primary_key, AccessShareLock);
	if (index->rd_index->indkey.values[0] == layout->id)
	{
		IndexScanDesc scan = compat_index_beginscan(table, index, SnapshotAny, 1);
		TupleTableSlot *slot = table_slot_create(table, NULL);
		ScanKeyData key;

		ScanKeyInit(&key, 1, BTEqualStrategyNumber, F_TEXTEQ, CStringGetTextDatum(id));
		key.sk_collation = index->rd_indcollation[0];
		index_rescan(scan, &key, 1, NULL, 0);
		doc = last_doc(scan, slot, layout);
		ExecDropSingleTupleTableSlot(slot);
		index_endscan(scan);
	}
	index_close(index, NoLock);
	return doc;
}
