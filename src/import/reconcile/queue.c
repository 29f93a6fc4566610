/*
 * queue.c
 *		The drafts that have been read, to be handed back by id, and then by line.
 *
 * A tuplesort holds them, so most of a large file waits on disk.
 */
#include "postgres.h"

#include "catalog/pg_operator.h"
#include "catalog/pg_type.h"
#include "libpq/pqformat.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"

#include "import/reconcile/reconcile.h"

/* The share of the file's size that may stay in memory, if above work_mem. */
#define FILE_SHARE 8

struct Queue
{
	Tuplesortstate *sort;
	bool is_sorted;
	bytea *next; /* once it has been peeked at */
};

Queue *
queue_create(int file_bytes)
{
	return copy_of(Queue,
				   tuplesort_begin_datum(BYTEAOID, ByteaLessOperator, InvalidOid, false,
										 Max(work_mem, file_bytes / 1024 / FILE_SHARE),
										 NULL, TUPLESORT_NONE));
}

/* The bytes begin with the id and the line, so they sort as the draft should. */
void
queue_add(Queue *queue, const Draft *draft)
{
	Jsonb *doc = jv_to_jsonb(&draft->doc);
	StringInfoData bytes;

	pq_begintypsend(&bytes);
	pq_sendbytes(&bytes, draft->id, (int) strlen(draft->id) + 1);
	pq_sendint32(&bytes, draft->line);
	pq_sendbyte(&bytes, draft->faulty);
	pq_sendbyte(&bytes, draft->is_of_codes);
	pq_sendint32(&bytes, VARSIZE(doc));
	pq_sendbytes(&bytes, (char *) doc, (int) VARSIZE(doc));
	pq_sendint32(&bytes, list_length(draft->notes));
	foreach_ptr(char, note, draft->notes)
		pq_sendbytes(&bytes, note, sizeof(SkuNote));
	foreach_ptr(char, name, draft->hoisted)
		pq_sendbytes(&bytes, name, (int) strlen(name) + 1);
	tuplesort_putdatum(queue->sort, PointerGetDatum(pq_endtypsend(&bytes)), false);
}

static void *
copy_next(StringInfo bytes, int len)
{
	return memcpy(palloc(len), pq_getmsgbytes(bytes, len), len);
}

const char *
queue_peek(Queue *queue)
{
	MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(queue));
	Datum datum;

	if (!queue->is_sorted)
		tuplesort_performsort(queue->sort);
	queue->is_sorted = true;
	if (queue->next == NULL && compat_tuplesort_copy_datum(queue->sort, &datum))
		queue->next = DatumGetByteaP(datum);
	MemoryContextSwitchTo(caller);
	return queue->next != NULL ? VARDATA(queue->next) : NULL;
}

/* There must be one that was peeked at.  It is made in the current memory context. */
Draft *
queue_next(Queue *queue, Report *report)
{
	StringInfoData bytes = {VARDATA(queue->next),
							(int) VARSIZE(queue->next) - VARHDRSZ};
	Draft *draft = copy_of(Draft, report, .id = pstrdup(pq_getmsgrawstring(&bytes)));

	draft->line = (int) pq_getmsgint(&bytes, sizeof(int32));
	draft->faulty = pq_getmsgbyte(&bytes);
	draft->is_of_codes = pq_getmsgbyte(&bytes);
	draft->doc = jv_root(copy_next(&bytes, (int) pq_getmsgint(&bytes, sizeof(int32))));
	for (uint32 count = pq_getmsgint(&bytes, sizeof(int32)); count > 0; count--)
		draft->notes = lappend(draft->notes, copy_next(&bytes, sizeof(SkuNote)));
	while (bytes.cursor < bytes.len)
		draft->hoisted = lappend(draft->hoisted, pstrdup(pq_getmsgrawstring(&bytes)));
	pfree(queue->next);
	queue->next = NULL;
	return draft;
}

void
queue_end(Queue *queue)
{
	tuplesort_end(queue->sort);
}
