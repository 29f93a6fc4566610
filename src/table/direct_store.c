/*
 * direct_store.c
 *		Storing a row's next version, on the same page if that can be done.
 *
 * A page has room for one more version of a product, or two.  A feed, a checkout's
 * three steps or an old snapshot can use that up before anything may be pruned.  The
 * next version would then go to another page, and get new entries in every index.
 * Moving its document to the TOAST table costs less, so we ask the toaster for a row
 * that fits.  The document comes back with the first write that finds room.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "access/heaptoast.h"
#include "access/tableam.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "table/direct.h"

#define SMALLEST_DOC_BYTES 128

/* The largest row that the page of "stored" has room for. */
static int
room_beside(const TupleTableSlot *stored)
{
	Buffer buffer = ((const BufferHeapTupleTableSlot *) stored)->buffer;
	Size room;

	LockBuffer(buffer, BUFFER_LOCK_SHARE);
	room = PageGetHeapFreeSpace(BufferGetPage(buffer));
	LockBuffer(buffer, BUFFER_LOCK_UNLOCK);
	return (int) MAXALIGN_DOWN(room);
}

/* The toaster moves the largest value first, and that must be the document. */
static bool
has_one_long_value(TupleTableSlot *row)
{
	int count = 0;

	slot_getallattrs(row);
	for (int i = 0; i < row->tts_nvalid; i++)
		count += !row->tts_isnull[i] &&
				 TupleDescAttr(row->tts_tupleDescriptor, i)->attstorage !=
					 TYPSTORAGE_PLAIN &&
				 VARSIZE_ANY(DatumGetPointer(row->tts_values[i])) > SMALLEST_DOC_BYTES;
	return count == 1;
}

/* The size to which the toaster must bring the row, or 0 if it is to do as usual. */
static int
size_to_fit(Relation table, const TupleTableSlot *stored, HeapTuple row, Size doc_bytes)
{
	int room;

	if (table->rd_options == NULL || !TTS_IS_BUFFERTUPLE(stored) ||
		!BufferIsValid(((const BufferHeapTupleTableSlot *) stored)->buffer))
		return 0;
	room = room_beside(stored);
	if (room >= Min((int) row->t_len,
					RelationGetToastTupleTarget(table, TOAST_TUPLE_TARGET)) ||
		room < (int) (row->t_len - doc_bytes + TOAST_POINTER_SIZE + MAXIMUM_ALIGNOF))
		return 0;
	return room;
}

/*
 * The toaster takes its target from our own relcache entry, and nowhere else.  If that
 * was rebuilt since we set it, it has the true one again.
 */
static void
replace_toast_target(Relation table, int from, int to)
{
	StdRdOptions *options = (StdRdOptions *) table->rd_options;

	if (options != NULL && options->toast_tuple_target == from)
		options->toast_tuple_target = to;
}

static bool
update_version(Relation table, TupleTableSlot *stored, TupleTableSlot *next,
			   IndexesToUpdate *indexes)
{
	TM_FailureData failure;
	LockTupleMode mode;

	return table_tuple_update(table, &stored->tts_tid, next, GetCurrentCommandId(true),
							  GetActiveSnapshot(), InvalidSnapshot, true, &failure,
							  &mode, indexes) == TM_Ok;
}

bool
direct_store(EState *estate, Relation table, TupleTableSlot *stored,
			 TupleTableSlot *next, Size doc_bytes)
{
	HeapTuple row = ExecFetchSlotHeapTuple(next, true, NULL);
	int size = doc_bytes > 0 ? size_to_fit(table, stored, row, doc_bytes) : 0;
	int usual = RelationGetToastTupleTarget(table, TOAST_TUPLE_TARGET);
	volatile bool is_stored = false;
	IndexesToUpdate indexes;
	ResultRelInfo *target;

	if (size > 0 && has_one_long_value(next))
	{
		/* Otherwise only a row of over 2 kB is shown to the toaster. */
		row->t_data->t_infomask |= HEAP_HASEXTERNAL;
		replace_toast_target(table, usual, size);
	}
	PG_TRY();
	{
		is_stored = update_version(table, stored, next, &indexes);
	}
	PG_FINALLY();
	{
		replace_toast_target(table, size, usual);
	}
	PG_END_TRY();
	if (!is_stored || indexes == NO_INDEXES_TO_UPDATE)
		return is_stored;

	target = makeNode(ResultRelInfo);
	InitResultRelInfo(target, table, 0, NULL, 0);
	ExecOpenIndices(target, false);
	compat_update_indexes(target, next, estate, indexes);
	ExecCloseIndices(target);
	return true;
}
