/*
 * stocktake.c
 *		Turning counts into stock.
 *
 * A product's lock keeps its holds from being placed, amended or given back.  They can
 * still be confirmed, which changes the orders and the ledger together, so both are
 * read in one snapshot.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"

#include "counts/stocktake.h"
#include "stock/movement.h"
#include "support/citus.h"

/* By how much the clock of a count's sender may be ahead of ours. */
#define CLOCK_SKEW (5 * USECS_PER_SEC)

static TimestampTz
checked_time(TimestampTz counted_at)
{
	TimestampTz now = GetCurrentTimestamp();

	if (TIMESTAMP_NOT_FINITE(counted_at) || counted_at > now + CLOCK_SKEW)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("counted_at must be a time in the past"),
				errdetail("It is %s.", timestamptz_to_str(counted_at)),
				errhint("Check the time zone of the count."));
	return Min(counted_at, now);
}

Stocktake *
stocktake_begin(const Catalog *catalog, Reason reason, const TimestampTz *counted_at)
{
	Stocktake *stocktake = palloc0(sizeof(Stocktake));

	stocktake->catalog = catalog;
	stocktake->ledger =
		counted_at ? ledger_require(catalog, "counted_at") : ledger_open(catalog);
	stocktake->counted_at = counted_at ? checked_time(*counted_at) : COUNTED_NOW;
	ledger_set_cause(catalog, (Cause){reason, .is_count = true,
									  .counted_at = stocktake->counted_at});
	return stocktake;
}

void
stocktake_require_on_hand(const Stocktake *stocktake)
{
	Args args = {0};

	args_add(&args, REGCLASSOID, ObjectIdGetDatum(stocktake->catalog->relid));
	if (citus_is_installed() &&
		statement_run("SELECT WHERE sku_store.is_distributed($1)", &args) > 0)
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg("distributed catalog %s cannot take a count of the shelf",
				   stocktake->catalog->name),
			errdetail("A hold may show on its product's worker before its order's."),
			errhint("Send the sellable stock instead."));
}

/*
 * Above READ COMMITTED, the locks have shown that the products are as our transaction
 * sees them.  A confirmation or an unchanged count may be newer, and must be seen.
 */
void
stocktake_read(Stocktake *stocktake, List *locked_product_ids)
{
	CommandCounterIncrement();
	PushActiveSnapshot(GetLatestSnapshot());
	stocktake->tallies = tallies_of_holds(stocktake->catalog);
	if (stocktake->counted_at != COUNTED_NOW)
		tallies_add_past(stocktake->tallies, stocktake->ledger, locked_product_ids,
						 stocktake->counted_at);
	PopActiveSnapshot();
}

bool
stocktake_is_stale(const Stocktake *stocktake, const char *product_id,
				   const char *sku_id)
{
	return tallies_find(stocktake->tallies, product_id, sku_id).counted_at >
		   stocktake->counted_at;
}

bool
stocktake_apply(const Stocktake *stocktake, const char *product_id, JsonbValue *sku,
				StocktakeKind kind, int32 units)
{
	Sku before = sku_read(sku);
	char *sku_id = jv_cstring(&before.sku_id);
	Tally tally = tallies_find(stocktake->tallies, product_id, sku_id);
	bool untracked_holds = before.count.untracked_holds;
	int64 balance;

	if (kind == STOCKTAKE_ON_HAND)
	{
		balance = units + tally.shelved - tally.held;
		untracked_holds = tally.untracked_holds;
	}
	else
		balance = movement_set_balance(&before, units + tally.moved);
	balance = Max(-MAX_STOCK, Min(balance, MAX_STOCK));

	if (before.stock != STOCK_UNTRACKED && balance == sku_balance(&before))
	{
		if (!stocktake->dry_run && tally.counted_at != stocktake->counted_at)
			ledger_note_count(stocktake->ledger, product_id, sku_id);
		if (untracked_holds == before.count.untracked_holds)
			return false;
	}
	sku_set_balance(sku, balance, untracked_holds);
	return true;
}
