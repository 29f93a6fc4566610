/*
 * stocktake.c
 *		Turning counts into stock.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "counts/stocktake.h"
#include "document/sell.h"
#include "document/settle.h"

/* By how much the clock of a count's sender may be ahead of ours. */
#define CLOCK_SKEW (5 * USECS_PER_SEC)

static const TimestampTz *
checked_time(TimestampTz counted_at)
{
	TimestampTz now = GetCurrentTimestamp();
	TimestampTz *checked = palloc(sizeof(TimestampTz));

	if (TIMESTAMP_NOT_FINITE(counted_at) || counted_at > now + CLOCK_SKEW)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("counted_at must be a time in the past"),
				errdetail("It is %s.", timestamptz_to_str(counted_at)),
				errhint("Check the time zone of the count."));
	*checked = Min(counted_at, now);
	return checked;
}

Stocktake *
stocktake_begin(Catalog *catalog, Reason reason, const TimestampTz *counted_at)
{
	Stocktake *stocktake = palloc0(sizeof(Stocktake));

	stocktake->catalog = catalog;
	stocktake->ledger =
		counted_at ? ledger_require(catalog, "counted_at") : ledger_open(catalog);
	catalog->cause =
		(Cause){reason, .counted_at = counted_at ? checked_time(*counted_at) : NULL};
	return stocktake;
}

int
stocktake_location(const Stocktake *stocktake, const char *code)
{
	const Catalog *catalog = stocktake->catalog;

	if (code != NULL)
		return catalog_location(catalog, code);
	if (list_length(catalog->settings->locations) > 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a count of the shelf must name its location"),
				errdetail("Catalog %s has %d locations.", catalog->name,
						  list_length(catalog->settings->locations)),
				errhint("Give each row a \"location\", such as \"%s\".",
						catalog_location_code(catalog, 0)));
	return 0;
}

/*
 * Above READ COMMITTED, the locks have shown that the products are as our transaction
 * sees them.  A note in the ledger may be newer, and must be seen.
 */
void
stocktake_read(Stocktake *stocktake, List *locked_product_ids)
{
	const TimestampTz *counted_at = stocktake->catalog->cause.counted_at;

	if (counted_at == NULL)
		return;
	CommandCounterIncrement();
	PushActiveSnapshot(GetLatestSnapshot());
	stocktake->tallies =
		tallies_read(stocktake->ledger, locked_product_ids, *counted_at);
	PopActiveSnapshot();
}

static int
location_of(const Count *count)
{
	return count->kind == STOCKTAKE_ON_HAND ? count->location : ANY_LOCATION;
}

static char *
id_of(const JsonbValue *product)
{
	JsonbValue id = product_id(product);

	return jv_cstring(&id);
}

static Tally
tally_since(const Stocktake *stocktake, const JsonbValue *product, const Sku *sku,
			const Count *count)
{
	if (stocktake->tallies == NULL || count->is_new)
		return (Tally){.counted_at = DT_NOBEGIN};
	return tallies_find(stocktake->tallies, id_of(product), sku, location_of(count));
}

bool
stocktake_is_stale(const Stocktake *stocktake, const JsonbValue *product, int index,
				   const Count *count)
{
	const TimestampTz *counted_at = stocktake->catalog->cause.counted_at;
	Sku sku = product_sku(product, index);

	return counted_at != NULL &&
		   tally_since(stocktake, product, &sku, count).counted_at > *counted_at;
}

/* What was promised when the count was taken matters, not what is now. */
bool
stocktake_may_resell(const Stocktake *stocktake, const JsonbValue *product, int index,
					 const Count *count)
{
	Sku sku;
	Tally since;
	Units units;

	if (count->kind != STOCKTAKE_SELLABLE)
		return false;
	sku = product_sku(product, index);
	since = tally_since(stocktake, product, &sku, count);
	sku_units(&sku, &units);
	return units.tracked && count->units + since.moved > sku.stock &&
		   units_promised(&units) + since.moved - since.shelved > 0;
}

pg_noreturn static void
refuse_undecided(const Catalog *catalog, const JsonbValue *product, const Sku *sku)
{
	ereport(
		ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
		errmsg("catalog %s must choose its option \"shipping\" before this count",
			   catalog->name),
		errdetail(
			"SKU \"%.*s\" of product \"%s\" has been ordered, and the count may or "
			"may not include those units.",
			JV_FORMAT(&sku->sku_id), id_of(product)),
		errhint(
			"If counts include them until you call sku_store.ship_order(), run "
			"sku_store.configure_catalog(%s, '{\"shipping\": \"reported\"}'). If they "
			"never do, choose \"at_sale\".",
			quote_literal_cstr(catalog->name)));
}

/* More may have left since than the count found.  Only a sale leaves that owing. */
static void
count_shelf(const Settings *settings, Units *units, const Count *count, Tally since)
{
	int64 on_hand = count->units + since.shelved;

	units_count(units, count->location,
				settings->shipping == SHIPPING_REPORTED ? Max(on_hand, 0) : on_hand);
}

/* A new SKU that has only a stock needs no state. */
static void
store_units(JsonbValue *product, int index, const Units *units, bool is_new)
{
	Sku sku = product_sku(product, index);

	if (is_new && sku.state.type == jbvNull && units_on_hand(units) == units->at[0])
		sku_write_stock(product_edit_sku(product, index), (int32) units_stock(units));
	else
		product_set_units(product, index, units);
}

bool
stocktake_apply(const Stocktake *stocktake, JsonbValue *product, int index,
				const Count *count)
{
	const Catalog *catalog = stocktake->catalog;
	const TimestampTz *counted_at = catalog->cause.counted_at;
	Sku sku = product_sku(product, index);
	Tally since = tally_since(stocktake, product, &sku, count);
	Units before;
	Units units;
	bool changed;

	sku_units(&sku, &before);
	units = before;
	if (count->kind == STOCKTAKE_SELLABLE)
		sku_state_stock(&sku, &units, count->units + since.moved);
	else if (catalog->settings->shipping == SHIPPING_UNDECIDED &&
			 units.undecided > since.ordered)
		refuse_undecided(catalog, product, &sku);
	else
		count_shelf(catalog->settings, &units, count, since);
	if (units.locations > 1 || units.backorder_limit > 0)
		sku_require_room(&sku, &before, units_balance(&units) - units_balance(&before));
	changed = !units_equal(&before, &units);

	/* Without locations, the entry for a change is note enough. */
	if ((!changed || catalog->settings->locations != NIL) && !count->is_new &&
		!stocktake->dry_run && (counted_at == NULL || since.counted_at != *counted_at))
		ledger_note_count(stocktake->ledger, id_of(product), &sku, location_of(count));
	if (changed)
		store_units(product, index, &units, count->is_new);
	return changed;
}

bool
stocktake_set_limits(const Stocktake *stocktake, JsonbValue *product, int index,
					 int32 backorder_limit, int32 safety_stock)
{
	const Catalog *catalog = stocktake->catalog;
	Sku sku = product_sku(product, index);
	Units before;
	Units units;

	if (backorder_limit > 0 && catalog->settings->shipping != SHIPPING_REPORTED)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("a backorder_limit needs \"reported\" shipping"),
			errdetail(
				"Otherwise an order's units leave a shelf that does not have them."),
			errhint(
				"Run sku_store.configure_catalog(%s, '{\"shipping\": \"reported\"}').",
				quote_literal_cstr(catalog->name)));
	sku_units(&sku, &before);
	units = before;
	if (backorder_limit >= 0)
		units.backorder_limit = backorder_limit;
	if (safety_stock >= 0)
		units.safety_stock = safety_stock;
	if (units_equal(&before, &units))
		return false;
	sku_require_room(&sku, &before, units_balance(&units) - units_balance(&before));
	product_set_units(product, index, &units);
	return true;
}
