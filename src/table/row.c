/*
 * row.c
 *		The constraint and the triggers that keep a catalog's row consistent.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/partition.h"
#include "executor/spi.h"
#include "utils/builtins.h"
#include "utils/datum.h"
#include "utils/rel.h"

#include "document/settle.h"
#include "document/window.h"
#include "support/call.h"
#include "table/deleted.h"
#include "table/format.h"
#include "table/row.h"
#include "table/table.h"

PG_FUNCTION_INFO_V1(sku_check_row);
PG_FUNCTION_INFO_V1(sku_fill_id);
PG_FUNCTION_INFO_V1(sku_raise_version);

Datum
sku_check_row(PG_FUNCTION_ARGS)
{
	text *id = PG_GETARG_TEXT_PP(0);
	JsonbValue column = jv_string_len(VARDATA_ANY(id), (int) VARSIZE_ANY_EXHDR(id));
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(1));
	JsonbValue field = product_id(&product);
	JsonbValue skus = product_skus(&product);
	int max_skus = PG_GETARG_INT32(2);

	if (!jv_equal(&column, &field))
		ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
				errmsg("id %s differs from the document's _id %s", jv_describe(&column),
					   jv_describe(&field)),
				errhint("A product's id never changes. An INSERT may leave it out."));
	if (jv_length(&skus) > max_skus)
		ereport(
			ERROR, errcode(ERRCODE_CHECK_VIOLATION),
			errmsg(
				"product \"%.*s\" has %d SKUs, more than the catalog's max_skus of %d",
				JV_FORMAT(&field), jv_length(&skus), max_skus),
			errhint(
				"Split the product, or set a higher max_skus with sku_store.configure_catalog()."));
	PG_RETURN_BOOL(true);
}

void
report_misplaced_trigger(const char *events)
{
	ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
			errmsg("function must be called as a trigger %s", events));
}

static TriggerData *
require_before_row(FunctionCallInfo fcinfo, TriggerEvent operation, const char *events)
{
	TriggerData *trigger = (TriggerData *) fcinfo->context;

	if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_BEFORE(trigger->tg_event) ||
		!TRIGGER_FIRED_FOR_ROW(trigger->tg_event) ||
		(trigger->tg_event & TRIGGER_EVENT_OPMASK) != operation)
		report_misplaced_trigger(events);
	return trigger;
}

static HeapTuple
with_column(HeapTuple row, TupleDesc columns, int column, Datum value)
{
	return heap_modify_tuple_by_cols(row, columns, 1, &column, &value, (bool[]){false});
}

Jsonb *
row_doc(HeapTuple row, TupleDesc columns, const Layout *layout)
{
	bool isnull = true;
	Datum doc = row ? heap_getattr(row, layout->doc, columns, &isnull) : (Datum) 0;

	return isnull ? NULL : DatumGetJsonbP(doc);
}

static HeapTuple
with_product(HeapTuple row, TupleDesc columns, const Layout *layout,
			 const JsonbValue *product)
{
	if (product->type == jbvBinary)
		return row;
	return with_column(row, columns, layout->doc, JsonbPGetDatum(jv_to_jsonb(product)));
}

/* What product_normalize() does for our own calls, but forgiving nothing. */
static void
settle_plain_write(JsonbValue *product, const JsonbValue *stored)
{
	Problem problem;

	if (!product_settle_windows(product, stored, &problem))
		problem_raise(&problem);
	product_settle(product, stored, EDIT_STOCK);
}

/*
 * A plain INSERT that follows a DELETE in one transaction is a save, as an UPDATE is.
 * If it drops a promise, the guard of promises refuses it.  Our calls make a new
 * product.
 */
static void
settle_insert(Relation table, const Layout *layout, JsonbValue *product, const char *id)
{
	bool is_ours = product_unseal(product, 0) || catalog_is_writing(id);
	Jsonb *deleted = is_ours ? NULL : deleted_doc(table, layout, id);
	JsonbValue stored = deleted ? jv_root(deleted) : jv_null();
	bool is_save = deleted != NULL && product_drops_promise(&stored, product) == NULL;

	settle_plain_write(product, is_save ? &stored : NULL);
}

Datum
sku_fill_id(PG_FUNCTION_ARGS)
{
	TriggerData *trigger =
		require_before_row(fcinfo, TRIGGER_EVENT_INSERT, "BEFORE INSERT FOR EACH ROW");
	TupleDesc columns = RelationGetDescr(trigger->tg_relation);
	Layout layout = layout_require(trigger->tg_relation);
	HeapTuple row = trigger->tg_trigtuple;
	Jsonb *doc = row_doc(row, columns, &layout);
	JsonbValue product;
	JsonbValue id;

	(void) format_require(trigger->tg_relation);
	if (doc == NULL)
		return PointerGetDatum(row);

	product = jv_root(doc);
	id = product_id(&product);
	if (heap_attisnull(row, layout.id, columns))
		row = with_column(row, columns, layout.id,
						  PointerGetDatum(cstring_to_text_with_len(JV_BYTES(&id))));
	if (!call_is_restoring())
		settle_insert(trigger->tg_relation, &layout, &product, jv_cstring(&id));
	return PointerGetDatum(with_product(row, columns, &layout, &product));
}

/* The new row, settled against the old unless one of our calls has done that. */
static HeapTuple
settled_row(const TriggerData *trigger, const Layout *layout)
{
	TupleDesc columns = RelationGetDescr(trigger->tg_relation);
	Jsonb *old_doc = row_doc(trigger->tg_trigtuple, columns, layout);
	Jsonb *new_doc = row_doc(trigger->tg_newtuple, columns, layout);
	JsonbValue stored;
	JsonbValue product;

	if (old_doc == NULL || new_doc == NULL)
		return trigger->tg_newtuple;
	stored = jv_root(old_doc);
	product = jv_root(new_doc);
	if (!product_unseal(&product, DatumGetInt64(row_version(trigger->tg_trigtuple,
															columns, layout))))
		settle_plain_write(&product, &stored);
	return with_product(trigger->tg_newtuple, columns, layout, &product);
}

static bool
column_changed(const TriggerData *trigger, HeapTuple new_row, int attnum)
{
	TupleDesc columns = RelationGetDescr(trigger->tg_relation);
	Form_pg_attribute column = TupleDescAttr(columns, attnum - 1);
	bool was_null;
	bool is_null;
	Datum before = heap_getattr(trigger->tg_trigtuple, attnum, columns, &was_null);
	Datum after = heap_getattr(new_row, attnum, columns, &is_null);

	if (column->attisdropped || column->attgenerated)
		return false;
	if (was_null || is_null)
		return was_null != is_null;
	return !datum_image_eq(before, after, column->attbyval, column->attlen);
}

Datum
sku_raise_version(PG_FUNCTION_ARGS)
{
	TriggerData *trigger =
		require_before_row(fcinfo, TRIGGER_EVENT_UPDATE, "BEFORE UPDATE FOR EACH ROW");
	TupleDesc columns = RelationGetDescr(trigger->tg_relation);
	Layout layout = layout_require(trigger->tg_relation);
	HeapTuple old_row = trigger->tg_trigtuple;
	HeapTuple new_row = trigger->tg_newtuple;

	(void) format_require(trigger->tg_relation);
	if (column_changed(trigger, new_row, layout.id))
		ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
				errmsg("cannot change the id of product \"%s\"",
					   SPI_getvalue(old_row, columns, layout.id)),
				errhint("Store the product under the new id, and delete this one."));

	new_row = settled_row(trigger, &layout);
	for (int attnum = 1; attnum <= columns->natts; attnum++)
	{
		if (column_changed(trigger, new_row, attnum))
			return PointerGetDatum(with_column(
				new_row, columns, layout.version,
				DirectFunctionCall2(int8pl, row_version(old_row, columns, &layout),
									Int64GetDatum(1))));
	}
	return PointerGetDatum(new_row);
}

Datum
row_version(HeapTuple row, TupleDesc columns, const Layout *layout)
{
	bool isnull;
	Datum version = heap_getattr(row, layout->version, columns, &isnull);

	return isnull ? Int64GetDatum(0) : version;
}

/* A trigger fires on the partition that has the row. */
Oid
row_catalog(Relation table)
{
	List *ancestors = table->rd_rel->relispartition ?
						  get_partition_ancestors(RelationGetRelid(table)) :
						  NIL;

	return ancestors != NIL ? llast_oid(ancestors) : RelationGetRelid(table);
}
