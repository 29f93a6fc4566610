/*
 * promises.c
 *		Keeping a SKU in the catalog while it has promised units.
 *
 * Like a deferred foreign key, this judges at the commit, so a transaction may take a
 * product out and put it back.  It needs no order, and so works on a Citus worker.
 */
#include "postgres.h"

#include "utils/rel.h"

#include "document/state.h"
#include "table/companion.h"
#include "table/row.h"

PG_FUNCTION_INFO_V1(sku_drops_promise);
PG_FUNCTION_INFO_V1(sku_guard_promises);

static const Sku *
dropped_sku(Jsonb *before, Jsonb *after)
{
	JsonbValue old = jv_root(before);
	JsonbValue new = after ? jv_root(after) : jv_null();

	return product_drops_promise(&old, after ? &new : NULL);
}

Datum
sku_drops_promise(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(!PG_ARGISNULL(0) &&
				   dropped_sku(PG_GETARG_JSONB_P(0),
							   PG_ARGISNULL(1) ? NULL : PG_GETARG_JSONB_P(1)) != NULL);
}

/* No other statement may have this text, since its plan lacks forced policies. */
static Jsonb *
present_doc(Relation table, const char *id)
{
	Args args = {0};

	args_add_text(&args, id);
	if (access_run_as(table->rd_rel->relowner,
					  psprintf("SELECT doc AS put_back FROM %s "
							   "WHERE id OPERATOR(pg_catalog.=) $1",
							   table_sql_name(table)),
					  &args) == 0)
		return NULL;
	return DatumGetJsonbP(result_datum(0, 1));
}

/* The SKUs that this change dropped; a later one may remove others whose promises
 * ended. */
static const Sku *
still_dropped(Jsonb *before, Jsonb *after, Jsonb *present)
{
	JsonbValue dropped = jv_root(before);
	JsonbValue new = after ? jv_root(after) : jv_null();
	SkuList skus = product_read_skus(&dropped);
	Sku kept;

	for (int i = 0; after != NULL && i < skus.count; i++)
		if (product_find_identity(&new, sku_identity(&skus.skus[i]),
								  jv_cstring(&skus.skus[i].sku_id), &kept) >= 0)
			jv_remove(product_edit_sku(&dropped, i), STATE_FIELD);
	return dropped_sku(jv_to_jsonb(&dropped), present);
}

Datum
sku_guard_promises(PG_FUNCTION_ARGS)
{
	const TriggerData *trigger = (TriggerData *) fcinfo->context;
	TupleDesc columns;
	Layout layout;
	const Sku *sku;
	char *id;
	Units units;

	if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_AFTER(trigger->tg_event) ||
		!TRIGGER_FIRED_FOR_ROW(trigger->tg_event) ||
		TRIGGER_FIRED_BY_INSERT(trigger->tg_event))
		report_misplaced_trigger("AFTER UPDATE OR DELETE FOR EACH ROW");
	columns = RelationGetDescr(trigger->tg_relation);
	layout = layout_require(trigger->tg_relation);

	SPI_connect();
	id = SPI_getvalue(trigger->tg_trigtuple, columns, layout.id);
	sku = still_dropped(row_doc(trigger->tg_trigtuple, columns, &layout),
						row_doc(trigger->tg_newtuple, columns, &layout),
						present_doc(trigger->tg_relation, id));
	if (sku != NULL)
	{
		sku_units(sku, &units);
		ereport(
			ERROR, errcode(ERRCODE_FOREIGN_KEY_VIOLATION),
			errmsg(
				"cannot remove SKU \"%.*s\" of product \"%s\" while it has promised units",
				JV_FORMAT(&sku->sku_id), id),
			errdetail("Orders have %lld held and %lld unshipped.",
					  (long long) units.held, (long long) units.unshipped),
			errhint("Set its status to \"off_shelf\", and remove it once they are "
					"shipped or given back."));
	}
	SPI_finish();
	return PointerGetDatum(NULL);
}
