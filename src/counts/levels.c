/*
 * levels.c
 *		stock_levels(): each matching SKU's stock beside the terms of its equation.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"

#include "document/state.h"
#include "filter/sku_conditions.h"
#include "support/call.h"
#include "support/receiver.h"
#include "table/table.h"

PG_FUNCTION_INFO_V1(sku_stock_levels);

typedef struct Levels
{
	List *sku_conditions;
	List *locations;
	ReturnSetInfo *result;
} Levels;

static Datum
units_by_location(const Levels *levels, const Units *units)
{
	JsonbValue object = jv_object();
	ListCell *cell;

	foreach(cell, levels->locations)
		jv_set(&object, lfirst(cell),
			   jv_integer(Max(units->at[foreach_current_index(cell)], 0)));
	return JsonbPGetDatum(jv_to_jsonb(&object));
}

static void
return_sku(const Levels *levels, const char *product_id, const Sku *sku)
{
	bool untracked = sku->stock == STOCK_UNTRACKED;
	Units units;

	sku_units(sku, &units);
	tuplestore_putvalues(
		levels->result->setResult, levels->result->setDesc,
		(Datum[]){
			CStringGetTextDatum(product_id),
			CStringGetTextDatum(jv_cstring(&sku->sku_id)),
			JsonbPGetDatum(jv_to_jsonb(&sku->attrs)), NumericGetDatum(sku->price),
			CStringGetTextDatum(status_name(sku->status)), Int32GetDatum(sku->stock),
			Int64GetDatum(units.held), Int64GetDatum(Max(units_on_hand(&units), 0)),
			Int32GetDatum(untracked ? 0 : Min(units_shortfall(&units), MAX_STOCK)),
			Int64GetDatum(units.unshipped), Int32GetDatum(units.backorder_limit),
			Int32GetDatum(units.safety_stock), units_by_location(levels, &units)},
		(bool[]){false, false, false, false, false, untracked, false, untracked, false,
				 false, false, false, untracked});
}

static void
visit_product(Datum *columns, void *context)
{
	const Levels *levels = context;
	char *id = TextDatumGetCString(columns[0]);
	JsonbValue product = jv_root(DatumGetJsonbP(columns[1]));
	JsonbValue skus = product_skus(&product);
	Bitmapset *matching = matching_skus(levels->sku_conditions, &product);

	for (int i = -1; (i = bms_next_member(matching, i)) >= 0;)
	{
		JsonbValue element = jv_element(&skus, i);
		Sku sku = sku_read(&element);

		return_sku(levels, id, &sku);
	}
}

Datum
sku_stock_levels(PG_FUNCTION_ARGS)
{
	Levels levels = {.result = (ReturnSetInfo *) fcinfo->resultinfo};
	Args args = {0};
	Catalog *catalog;
	Jsonb *source;
	Filter *filter;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "filter");
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);

	SPI_connect();
	catalog = catalog_open(PG_GETARG_OID(0));
	source = PG_GETARG_JSONB_P(1);
	filter = filter_compile(source);
	levels.sku_conditions = sku_conditions(filter);

	levels.locations = catalog->settings->locations;
	catalog_search(catalog,
				   psprintf("SELECT id, doc FROM %s WHERE %s ORDER BY id",
							catalog->name, catalog_condition(source, filter, &args)),
				   &args, receiver_visiting(visit_product, &levels));
	SPI_finish();
	return (Datum) 0;
}
