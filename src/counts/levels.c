/*
 * levels.c
 *		stock_levels(): each matching SKU's stock beside its held units.
 */
#include "postgres.h"

#include "funcapi.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "counts/tally.h"
#include "filter/sku_conditions.h"
#include "support/call.h"
#include "support/receiver.h"

PG_FUNCTION_INFO_V1(sku_stock_levels);

typedef struct Levels
{
	List *sku_conditions;
	Tallies *holds;
	ReturnSetInfo *result;
} Levels;

/* Once a hold is confirmed in spite of a shortfall, more is promised than is held. */
static void
return_sku(const Levels *levels, const char *product_id, const Sku *sku)
{
	char *sku_id = jv_cstring(&sku->sku_id);
	int64 held = tallies_find(levels->holds, product_id, sku_id).held;
	bool untracked = sku->stock == STOCK_UNTRACKED;

	tuplestore_putvalues(
		levels->result->setResult, levels->result->setDesc,
		(Datum[]){CStringGetTextDatum(product_id), CStringGetTextDatum(sku_id),
				  JsonbPGetDatum(jv_to_jsonb(&sku->attrs)), NumericGetDatum(sku->price),
				  CStringGetTextDatum(status_name(sku->status)),
				  Int32GetDatum(sku->stock), Int64GetDatum(held),
				  Int64GetDatum(Max(sku_balance(sku) + held, 0)),
				  Int32GetDatum(sku->count.shortfall)},
		(bool[]){false, false, false, false, false, untracked, false, untracked,
				 false});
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

	catalog_push_snapshot(catalog);
	levels.holds = tallies_of_holds(catalog);
	statement_search(psprintf("SELECT id, doc FROM %s WHERE %s ORDER BY id",
							  catalog->name, catalog_condition(source, filter, &args)),
					 &args, receiver_visiting(visit_product, &levels));
	PopActiveSnapshot();
	SPI_finish();
	return (Datum) 0;
}
