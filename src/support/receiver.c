/*
 * receiver.c
 *		Destinations for the rows of a statement.
 */
#include "postgres.h"

#include "executor/tstoreReceiver.h"
#include "funcapi.h"
#include "utils/memutils.h"

#include "support/receiver.h"

typedef struct Visiting
{
	DestReceiver receiver; /* must be first */
	RowVisitor visit;
	void *context;
	MemoryContext row_memory;
} Visiting;

static bool
visit_row(TupleTableSlot *slot, DestReceiver *receiver)
{
	Visiting *visiting = (Visiting *) receiver;
	MemoryContext caller;

	slot_getallattrs(slot);
	if (memchr(slot->tts_isnull, true, slot->tts_nvalid) != NULL)
		return true;

	caller = MemoryContextSwitchTo(visiting->row_memory);
	visiting->visit(slot->tts_values, visiting->context);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(visiting->row_memory);
	return true;
}

DestReceiver *
receiver_visiting(RowVisitor visit, void *context)
{
	Visiting *visiting = palloc(sizeof(Visiting));

	*visiting = (Visiting){*None_Receiver, visit, context};
	visiting->row_memory = AllocSetContextCreate(CurrentMemoryContext, "sku_store row",
												 ALLOCSET_DEFAULT_SIZES);
	visiting->receiver.receiveSlot = visit_row;

	/* SPI would take DestNone to mean that we want no rows. */
	visiting->receiver.mydest = DestTuplestore;
	return &visiting->receiver;
}

DestReceiver *
receiver_returning(FunctionCallInfo fcinfo)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	DestReceiver *receiver = CreateDestReceiver(DestTuplestore);

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	SetTuplestoreDestReceiverParams(receiver, result->setResult,
									result->econtext->ecxt_per_query_memory, false,
									result->setDesc, "a table has been altered");
	return receiver;
}
