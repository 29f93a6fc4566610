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
#include "access/toast_internals.h"
#include "access/xact.h"
#include "executor/executor.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "table/direct.h"

#define SMALLEST_DOC_BYTES 128

/* heap_update() would do so too, but log a lock of the row first. */
static void
compress_if_large(Relation table, TupleTableSlot *next, AttrNumber doc)
{
	Form_pg_attribute column = TupleDescAttr(next->tts_tupleDescriptor, doc - 1);
	Size size = MAXALIGN(SizeofHeapTupleHeader) +
				heap_compute_data_size(next->tts_tupleDescriptor, next->tts_values,
									   next->tts_isnull);
	Datum compressed;

	if (column->attstorage != TYPSTORAGE_EXTENDED || size <= TOAST_TUPLE_THRESHOLD ||
		size <= (Size) RelationGetToastTupleTarget(table, TOAST_TUPLE_TARGET))
		return;
	compressed =
		toast_compress_datum(next->tts_values[doc - 1], column->attcompression);
	if (compressed != (Datum) 0)
		next->tts_values[doc - 1] = compressed;
}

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

/* The toaster moves the largest value first, and that must not be a user's own. */
static bool
has_other_long_value(const TupleTableSlot *next, AttrNumber doc)
{
	for (int i = 0; i < next->tts_nvalid; i++)
	{
		if (i != doc - 1 && !next->tts_isnull[i] &&
			TupleDescAttr(next->tts_tupleDescriptor, i)->attstorage !=
				TYPSTORAGE_PLAIN &&
			VARSIZE_ANY(DatumGetPointer(next->tts_values[i])) > SMALLEST_DOC_BYTES)
			return true;
	}
	return false;
}

/* The size to which the toaster must bring the row, or 0 if it is to do as usual. */
static int
size_to_fit(Relation table, const TupleTableSlot *stored, TupleTableSlot *next,
			AttrNumber doc)
{
	Size doc_bytes = VARSIZE(DatumGetPointer(next->tts_values[doc - 1]));
	HeapTuple row = ExecFetchSlotHeapTuple(next, true, NULL);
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
			 TupleTableSlot *next, AttrNumber doc, bool keeps_keys)
{
	int size;
	int usual = RelationGetToastTupleTarget(table, TOAST_TUPLE_TARGET);
	volatile bool is_stored = false;
	IndexesToUpdate indexes;
	ResultRelInfo *target;

	compress_if_large(table, next, doc);
	size = keeps_keys && !has_other_long_value(next, doc) ?
			   size_to_fit(table, stored, next, doc) :
			   0;
	if (size > 0)
	{
		/* Otherwise only a row of over 2 kB is shown to the toaster. */
		ExecFetchSlotHeapTuple(next, true, NULL)->t_data->t_infomask |=
			HEAP_HASEXTERNAL;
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
