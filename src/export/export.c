/*
 * export.c
 *		export(): the matching products, in id order, as lines of text.
 *
 * Products pass through one at a time, into a tuplestore that spills to disk.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "document/state.h"
#include "export/export.h"
#include "support/call.h"
#include "support/receiver.h"
#include "table/table.h"

PG_FUNCTION_INFO_V1(sku_export);

typedef struct Export
{
	void (*visit)(struct Export *export, Jsonb *doc);
	ReturnSetInfo *result;
	CsvLayout *layout;
} Export;

static void
put_line(Export *export, const char *line)
{
	tuplestore_putvalues(export->result->setResult, export->result->setDesc,
						 &(Datum){CStringGetTextDatum(line)}, &(bool){false});
}

static void
write_json_line(Export *export, Jsonb *doc)
{
	put_line(export, export_json(doc));
}

static void
observe_csv_columns(Export *export, Jsonb *doc)
{
	JsonbValue product = jv_root(doc);

	csv_layout_observe(export->layout, &product);
}

static void
write_csv_rows(Export *export, Jsonb *doc)
{
	JsonbValue product = jv_root(doc);
	ListCell *cell;

	foreach(cell, csv_layout_rows(export->layout, &product))
		put_line(export, lfirst(cell));
}

/* Whoever reads the file must not take a backorder limit for units on the shelf. */
static void
part_limits(JsonbValue *product, int index, const Units *units)
{
	JsonbValue *sku = product_edit_sku(product, index);

	sku_write_stock(sku, (int32) Min(units_unpromised(units), MAX_STOCK));
	if (units->backorder_limit > 0)
		jv_set(sku, "backorder_limit", jv_integer(units->backorder_limit));
	if (units->safety_stock > 0)
		jv_set(sku, "safety_stock", jv_integer(units->safety_stock));
}

static Jsonb *
exported(Jsonb *doc)
{
	JsonbValue product = jv_root(doc);
	SkuList list;

	if (!product_has_state(&product))
		return doc;
	list = product_read_skus(&product);
	for (int i = 0; i < list.count; i++)
	{
		Units units;

		sku_units(&list.skus[i], &units);
		if (units.tracked && (units.backorder_limit > 0 || units.safety_stock > 0))
			part_limits(&product, i, &units);
	}
	return product_without_state(product.type == jbvBinary ? doc :
															 jv_to_jsonb(&product));
}

static void
receive_product(Datum *columns, void *context)
{
	Export *export = context;

	export->visit(export, exported(DatumGetJsonbP(columns[0])));
}

static bool
format_is_csv(const char *format)
{
	if (strcmp(format, "jsonl") != 0 && strcmp(format, "csv") != 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("unknown export format \"%s\"", format),
				errhint("The formats are \"jsonl\" and \"csv\"."));
	return strcmp(format, "csv") == 0;
}

Datum
sku_export(PG_FUNCTION_ARGS)
{
	Export export = {.visit = write_json_line,
					 .result = (ReturnSetInfo *) fcinfo->resultinfo};
	Args args = {0};
	DestReceiver *receiver;
	Catalog *catalog;
	Jsonb *filter;
	char *select;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "format");
	call_require_arg(fcinfo, 2, "filter");
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);

	SPI_connect();
	receiver = receiver_visiting(receive_product, &export);
	catalog = catalog_open(PG_GETARG_OID(0));
	filter = PG_GETARG_JSONB_P(2);
	select = psprintf("SELECT doc FROM %s WHERE %s", catalog->name,
					  catalog_condition(filter, filter_compile(filter), &args));

	/* Both passes use one snapshot, so they see the same products. */
	if (format_is_csv(text_to_cstring(PG_GETARG_TEXT_PP(1))))
	{
		export.layout = csv_layout_create();
		export.visit = observe_csv_columns;
		catalog_search(catalog, select, &args, receiver);
		put_line(&export, csv_layout_header(export.layout));
		export.visit = write_csv_rows;
	}
	catalog_search(catalog, psprintf("%s ORDER BY id", select), &args, receiver);
	SPI_finish();
	return (Datum) 0;
}
