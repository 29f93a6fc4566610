/*
 * notify.c
 *		Announcing changed products on the channel sku_store.
 */
#include "postgres.h"

#include "commands/async.h"
#include "executor/spi.h"
#include "utils/builtins.h"
#include "utils/json.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "table/row.h"

PG_FUNCTION_INFO_V1(sku_notify_change);

/* Always qualified, since listeners cannot know the writer's search_path. */
static char *
catalog_name(Relation relation)
{
	Oid relid = row_catalog(relation);

	return quote_qualified_identifier(get_namespace_name(get_rel_namespace(relid)),
									  get_rel_name(relid));
}

static void
announce(Relation relation, const char *id, const char *version)
{
	StringInfoData payload;

	initStringInfo(&payload);
	appendStringInfoString(&payload, "{\"catalog\": ");
	escape_json(&payload, catalog_name(relation));
	appendStringInfoString(&payload, ", \"id\": ");
	if (id != NULL)
		escape_json(&payload, id);
	else
		appendStringInfoString(&payload, "null");
	appendStringInfo(&payload, ", \"version\": %s}",
					 version != NULL ? version : "null");
	Async_Notify("sku_store", payload.data);
}

static void
announce_row(const TriggerData *trigger)
{
	TupleDesc columns = RelationGetDescr(trigger->tg_relation);
	Layout layout = layout_require(trigger->tg_relation);
	HeapTuple row = trigger->tg_trigtuple;

	if (TRIGGER_FIRED_BY_UPDATE(trigger->tg_event))
	{
		if (DatumGetInt64(row_version(row, columns, &layout)) ==
			DatumGetInt64(row_version(trigger->tg_newtuple, columns, &layout)))
			return;
		row = trigger->tg_newtuple;
	}
	announce(trigger->tg_relation, SPI_getvalue(row, columns, layout.id),
			 TRIGGER_FIRED_BY_DELETE(trigger->tg_event) ?
				 NULL :
				 SPI_getvalue(row, columns, layout.version));
}

Datum
sku_notify_change(PG_FUNCTION_ARGS)
{
	const TriggerData *trigger = (TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_AFTER(trigger->tg_event))
		report_misplaced_trigger("AFTER a change");

	/* TRUNCATE has no rows to name, so its message stands for all of them. */
	if (TRIGGER_FIRED_FOR_ROW(trigger->tg_event))
		announce_row(trigger);
	else
		announce(trigger->tg_relation, NULL, NULL);
	return PointerGetDatum(NULL);
}
