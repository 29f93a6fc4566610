/*
 * queue.c
 *		The products that have been read, to be handed back in id order.
 *
 * A tuplesort holds them, so most of a large file waits on disk.
 */
#include "postgres.h"

#include "catalog/pg_collation.h"
#include "catalog/pg_operator.h"
#include "executor/tuptable.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/tuplesort.h"

#include "import/reconcile/reconcile.h"

/* The share of the file's size that may stay in memory, if above work_mem. */
#define FILE_SHARE 8

enum
{
	QUEUED_ID,
	QUEUED_DOC,
	QUEUED_NOTES, /* the rest of the draft */
	QUEUED_COLUMNS
};

typedef struct Queue
{
	Tuplesortstate *sort;
	TupleTableSlot *in;
	TupleTableSlot *out; /* the next draft, once it has been peeked at */
} Queue;

Queue *
queue_create(int file_bytes)
{
	Queue *queue = palloc(sizeof(Queue));
	TupleDesc desc = CreateTemplateTupleDesc(QUEUED_COLUMNS);

	TupleDescInitEntry(desc, QUEUED_ID + 1, "id", TEXTOID, -1, 0);
	TupleDescInitEntry(desc, QUEUED_DOC + 1, "doc", JSONBOID, -1, 0);
	TupleDescInitEntry(desc, QUEUED_NOTES + 1, "notes", BYTEAOID, -1, 0);
	queue->in = MakeSingleTupleTableSlot(desc, &TTSOpsVirtual);
	queue->out = MakeSingleTupleTableSlot(desc, &TTSOpsMinimalTuple);
	queue->sort = tuplesort_begin_heap(
		desc, 1, &(AttrNumber){QUEUED_ID + 1}, &(Oid){TextLessOperator},
		&(Oid){C_COLLATION_OID}, &(bool){false},
		Max(work_mem, file_bytes / 1024 / FILE_SHARE), NULL, TUPLESORT_NONE);
	return queue;
}

/* The notes and then the hoisted names follow it. */
typedef struct Packed
{
	int32 varlena_header;
	int line;
	bool faulty;
	bool is_of_codes;
	int notes;
} Packed;

static Datum
pack_notes(const Draft *draft)
{
	Packed head = {0, draft->origin.line, draft->faulty, draft->is_of_codes,
				   list_length(draft->notes)};
	StringInfoData packed;
	ListCell *cell;

	initStringInfo(&packed);
	appendBinaryStringInfo(&packed, (char *) &head, sizeof(head));
	foreach(cell, draft->notes)
		appendBinaryStringInfo(&packed, lfirst(cell), sizeof(SkuNote));
	foreach(cell, draft->hoisted)
		appendBinaryStringInfo(&packed, lfirst(cell), (int) strlen(lfirst(cell)) + 1);
	SET_VARSIZE(packed.data, packed.len);
	return PointerGetDatum(packed.data);
}

static void
unpack_notes(Datum datum, Draft *draft)
{
	Packed *head = (Packed *) DatumGetByteaPCopy(datum);
	SkuNote *note = (SkuNote *) (head + 1);

	draft->origin.line = head->line;
	draft->faulty = head->faulty;
	draft->is_of_codes = head->is_of_codes;
	for (int i = 0; i < head->notes; i++)
		draft->notes = lappend(draft->notes, note++);
	for (char *name = (char *) note; name < (char *) head + VARSIZE(head);
		 name += strlen(name) + 1)
		draft->hoisted = lappend(draft->hoisted, name);
}

void
queue_add(Queue *queue, const Draft *draft)
{
	TupleTableSlot *slot = ExecClearTuple(queue->in);

	slot->tts_values[QUEUED_ID] = CStringGetTextDatum(draft->origin.product);
	slot->tts_values[QUEUED_DOC] = PointerGetDatum(jv_to_jsonb(&draft->doc));
	slot->tts_values[QUEUED_NOTES] = pack_notes(draft);
	memset(slot->tts_isnull, false, QUEUED_COLUMNS * sizeof(bool));
	tuplesort_puttupleslot(queue->sort, ExecStoreVirtualTuple(slot));
}

void
queue_sort(Queue *queue)
{
	tuplesort_performsort(queue->sort);
}

const char *
queue_peek(Queue *queue)
{
	if (TupIsNull(queue->out) &&
		!tuplesort_gettupleslot(queue->sort, true, false, queue->out, NULL))
		return NULL;
	slot_getallattrs(queue->out);
	return TextDatumGetCString(queue->out->tts_values[QUEUED_ID]);
}

/* There must be one.  It is made in the current memory context. */
void
queue_next(Queue *queue, Report *report, Draft *draft)
{
	Datum *values = queue->out->tts_values;

	*draft = (Draft){.report = report, .origin.product = queue_peek(queue)};
	draft->doc = jv_root(DatumGetJsonbPCopy(values[QUEUED_DOC]));
	unpack_notes(values[QUEUED_NOTES], draft);
	ExecClearTuple(queue->out);
}

void
queue_end(Queue *queue)
{
	tuplesort_end(queue->sort);
}
