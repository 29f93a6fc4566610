/*
 * ledger_trigger.c
 *		The trigger that hands each changed row of a catalog to the ledger.
 */
#include "postgres.h"

#include "access/tableam.h"
#include "executor/tuptable.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "support/call.h"
#include "table/ledger.h"
#include "table/row.h"

PG_FUNCTION_INFO_V1(sku_record_stock);

static void
record_row(Catalog *catalog, const Companion *ledger, Relation table, HeapTuple before,
		   HeapTuple after)
{
	TupleDesc columns = RelationGetDescr(table);
	Layout layout = layout_require(table);
	Jsonb *old_doc = row_doc(before, columns, &layout);
	Jsonb *new_doc = row_doc(after, columns, &layout);
	JsonbValue old = old_doc ? jv_root(old_doc) : jv_null();
	JsonbValue new = new_doc ? jv_root(new_doc) : jv_null();
	char *id = SPI_getvalue(before ? before : after, columns, layout.id);

	if (id == NULL || (old_doc == NULL && new_doc == NULL))
		return;
	catalog->cause = catalog_take_cause(catalog->relid, id);
	ledger_record(ledger, id, old_doc ? &old : NULL, new_doc ? &new : NULL);
}

/* TRUNCATE takes every row, whatever the transaction's snapshot and policies show. */
static void
record_all_gone(Catalog *catalog, const Companion *ledger, Relation table)
{
	Snapshot snapshot = RegisterSnapshot(GetLatestSnapshot());
	TableScanDesc scan = table_beginscan(table, snapshot, 0, NULL);
	TupleTableSlot *row = table_slot_create(table, NULL);

	while (table_scan_getnextslot(scan, ForwardScanDirection, row))
	{
		CHECK_FOR_INTERRUPTS();
		SPI_connect();
		record_row(catalog, ledger, table, ExecCopySlotHeapTuple(row), NULL);
		SPI_finish();
	}
	ExecDropSingleTupleTableSlot(row);
	table_endscan(scan);
	UnregisterSnapshot(snapshot);
}

static bool
is_well_placed(const TriggerData *trigger)
{
	if (TRIGGER_FIRED_BY_TRUNCATE(trigger->tg_event))
		return TRIGGER_FIRED_BEFORE(trigger->tg_event) &&
			   trigger->tg_relation->rd_rel->relkind == RELKIND_RELATION;
	return TRIGGER_FIRED_AFTER(trigger->tg_event) &&
		   TRIGGER_FIRED_FOR_ROW(trigger->tg_event);
}

static void
record_event(Catalog *catalog, const Companion *ledger, const TriggerData *trigger)
{
	Relation table = trigger->tg_relation;

	if (TRIGGER_FIRED_BY_TRUNCATE(trigger->tg_event))
		record_all_gone(catalog, ledger, table);
	else if (TRIGGER_FIRED_BY_INSERT(trigger->tg_event))
		record_row(catalog, ledger, table, NULL, trigger->tg_trigtuple);
	else
		record_row(catalog, ledger, table, trigger->tg_trigtuple,
				   TRIGGER_FIRED_BY_UPDATE(trigger->tg_event) ? trigger->tg_newtuple :
																NULL);
}

Datum
sku_record_stock(PG_FUNCTION_ARGS)
{
	const TriggerData *trigger = (TriggerData *) fcinfo->context;
	Catalog *catalog;
	const Companion *ledger;

	if (!CALLED_AS_TRIGGER(fcinfo) || !is_well_placed(trigger))
		report_misplaced_trigger("AFTER a row's change, or BEFORE TRUNCATE");

	/* A dump brings its own ledger. */
	if (TRIGGER_FIRED_BY_INSERT(trigger->tg_event) && call_is_restoring())
		return PointerGetDatum(NULL);

	/* A partition that has been detached keeps its trigger on TRUNCATE. */
	SPI_connect();
	catalog = catalog_open(row_catalog(trigger->tg_relation));
	ledger = ledger_open(catalog);
	if (ledger)
		record_event(catalog, ledger, trigger);
	SPI_finish();
	return PointerGetDatum(NULL);
}
