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

#include "document/product.h"
#include "table/format.h"
#include "table/row.h"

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
				"Split the product, or set a higher max_skus with sku_store.alter_catalog()."));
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

static Datum
with_column(HeapTuple row, TupleDesc columns, int column, Datum value)
{
	return PointerGetDatum(
		heap_modify_tuple_by_cols(row, columns, 1, &column, &value, (bool[]){false}));
}

Datum
sku_fill_id(PG_FUNCTION_ARGS)
{
	TriggerData *trigger =
		require_before_row(fcinfo, TRIGGER_EVENT_INSERT, "BEFORE INSERT FOR EACH ROW");
	TupleDesc columns = RelationGetDescr(trigger->tg_relation);
	Layout layout = layout_require(trigger->tg_relation);
	HeapTuple row = trigger->tg_trigtuple;
	bool no_doc;
	Datum doc = heap_getattr(row, layout.doc, columns, &no_doc);
	JsonbValue product;
	JsonbValue id;

	(void) format_require(trigger->tg_relation);
	if (no_doc || !heap_attisnull(row, layout.id, columns))
		return PointerGetDatum(row);

	product = jv_root(DatumGetJsonbP(doc));
	id = product_id(&product);
	return with_column(row, columns, layout.id,
					   PointerGetDatum(cstring_to_text_with_len(JV_BYTES(&id))));
}

static bool
column_changed(const TriggerData *trigger, int attnum)
{
	TupleDesc columns = RelationGetDescr(trigger->tg_relation);
	Form_pg_attribute column = TupleDescAttr(columns, attnum - 1);
	bool was_null;
	bool is_null;
	Datum before = heap_getattr(trigger->tg_trigtuple, attnum, columns, &was_null);
	Datum after = heap_getattr(trigger->tg_newtuple, attnum, columns, &is_null);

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

	(void) format_require(trigger->tg_relation);
	if (column_changed(trigger, layout.id))
		ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
				errmsg("cannot change the id of product \"%s\"",
					   SPI_getvalue(old_row, columns, layout.id)),
				errhint("Store the product under the new id, and delete this one."));

	for (int attnum = 1; attnum <= columns->natts; attnum++)
	{
		if (column_changed(trigger, attnum))
			return with_column(
				trigger->tg_newtuple, columns, layout.version,
				DirectFunctionCall2(int8pl, row_version(old_row, columns, &layout),
									Int64GetDatum(1)));
	}
	return PointerGetDatum(trigger->tg_newtuple);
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
