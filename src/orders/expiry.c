/*
 * expiry.c
 *		Giving back the holds that are past their time.
 *
 * None of the three ways waits for an order: whoever has that may be confirming it.
 *
 * A run of expire_holds() locks all of its orders, and then their products in id order,
 * as one large order would.  It waits for a product, lest a busy one never get its
 * units back, but not while another run is under way, since that may be the holder.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "orders/expiry.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_expire_holds);

/* SQL's advisory lock functions use classes 1 and 2, so they cannot collide. */
#define EXPIRY_LOCK_CLASS 0x534B

#define CANDIDATES_PER_PAGE "200"

/* A sale gives back this many at once, and outwaits the clock for their products. */
#define RECLAIMED_AT_ONCE 100
#define RECLAIM_PATIENCE_MS 300
#define RECLAIM_PAUSE_US 2000

/* A position in the overdue holds, oldest first. */
typedef struct OverdueScan
{
	const Companion *orders;
	List *products;		/* of a Line each; NIL for the holds on any */
	const char *own_id; /* to pass over, or NULL */
	TimestampTz now;
	TimestampTz last_expiry;
	char *last_id;
} OverdueScan;

static LOCKTAG
run_lock(const Catalog *catalog)
{
	LOCKTAG tag;

	SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, catalog->relid, 0, EXPIRY_LOCK_CLASS);
	return tag;
}

/* Lasts to the end of the transaction, as the run's row locks do. */
static void
announce_run(const Catalog *catalog)
{
	LOCKTAG tag = run_lock(catalog);

	LockAcquire(&tag, ShareLock, false, false);
}

static bool
is_only_run(const Catalog *catalog)
{
	LOCKTAG tag = run_lock(catalog);

	if (LockAcquire(&tag, ExclusiveLock, false, true) == LOCKACQUIRE_NOT_AVAIL)
		return false;
	LockRelease(&tag, ExclusiveLock, false);
	return true;
}

static bool
never_wait(const Catalog *catalog)
{
	return false;
}

bool
hold_is_overdue(const Order *order)
{
	return order != NULL && order->state == ORDER_HELD &&
		   order->expires_at <= GetCurrentTimestamp();
}

static OverdueScan
begin_scan(const Companion *orders, List *products, const char *own_id)
{
	return (OverdueScan){orders,	 products,	 own_id, GetCurrentTimestamp(),
						 DT_NOBEGIN, pstrdup("")};
}

static const char *
condition_on_products(List *lines, Args *args)
{
	Datum *patterns = palloc(list_length(lines) * sizeof(Datum));
	ListCell *cell;

	if (lines == NIL)
		return "";
	foreach(cell, lines)
	{
		JsonbValue pattern = jv_array();

		jv_set(jv_append(&pattern, jv_object()), "product_id",
			   jv_string(((Line *) lfirst(cell))->product_id));
		patterns[foreach_current_index(cell)] = JsonbPGetDatum(jv_to_jsonb(&pattern));
	}
	args_add_array(args, JSONBOID, patterns, list_length(lines));
	return "AND lines OPERATOR(pg_catalog.@>) ANY ($4) ";
}

static List *
next_overdue_ids(OverdueScan *scan)
{
	Args args = {0};
	List *ids = NIL;
	const char *condition;
	uint64 rows;

	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(scan->now));
	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(scan->last_expiry));
	args_add_text(&args, scan->last_id);
	condition = condition_on_products(scan->products, &args);
	rows = companion_run(
		scan->orders,
		psprintf("SELECT expires_at::pg_catalog.timestamptz, order_id::pg_catalog.text "
				 "FROM %s WHERE expires_at OPERATOR(pg_catalog.<=) $1 "
				 "AND (expires_at, order_id) OPERATOR(pg_catalog.>) ($2, $3) "
				 "%sORDER BY 1, 2 LIMIT " CANDIDATES_PER_PAGE,
				 scan->orders->name, condition),
		&args);
	for (uint64 row = 0; row < rows; row++)
	{
		scan->last_expiry = DatumGetTimestampTz(result_datum(row, 1));
		scan->last_id = TextDatumGetCString(result_datum(row, 2));
		ids = lappend(ids, scan->last_id);
	}
	return ids;
}

static List *
lock_overdue_orders(OverdueScan scan, int max_orders)
{
	List *locked = NIL;
	List *ids;

	while ((ids = next_overdue_ids(&scan)) != NIL)
	{
		ListCell *cell;

		foreach(cell, ids)
		{
			Order *order;

			if (scan.own_id != NULL && strcmp(scan.own_id, lfirst(cell)) == 0)
				continue;
			order = order_lock(scan.orders, lfirst(cell), ORDER_LOCK_IF_FREE);

			/* It may have been confirmed, extended or given back since the scan. */
			if (hold_is_overdue(order))
				locked = lappend(locked, order);
			if (list_length(locked) == max_orders)
				return locked;
		}
	}
	return locked;
}

static bool
has_returns(const Order *order)
{
	ListCell *cell;

	foreach(cell, order->lines)
		if (((Line *) lfirst(cell))->returned > 0)
			return true;
	return false;
}

static int64
expire(const Companion *orders, List *overdue, ShouldWait should_wait)
{
	List *lines = NIL;
	Basket *basket;
	ListCell *cell;
	bool has_ledger;
	int64 expired = 0;

	foreach(cell, overdue)
		lines = list_concat(lines, order_remainder(lfirst(cell)));
	basket = basket_lock(orders->catalog, lines, should_wait);
	has_ledger = ledger_open(orders->catalog) != NULL;

	foreach(cell, overdue)
	{
		Order *order = lfirst(cell);
		List *remainder = order_remainder(order);

		if (basket_skipped_any(basket, remainder))
			continue;
		if (has_returns(order))
			order->cancellation = remainder;
		order_give_back(order, remainder, basket);

		/* The ledger names each order, so then each has its own write. */
		if (has_ledger)
		{
			order_set_cause(basket, order, REASON_EXPIRY);
			basket_write(basket);
		}
		order->state = ORDER_EXPIRED;
		order_update(orders, order);
		expired++;
	}
	basket_write(basket);
	return expired;
}

/* Products come first, or a sale could find the order taken while we wait for it. */
bool
hold_lapse(const Catalog *catalog, const char *order_id)
{
	Companion *orders = companion_open(catalog, "orders", ACCESS_WRITE);
	Order *order = order_read(orders, order_id, ORDER_NO_LOCK);

	if (!hold_is_overdue(order))
		return true;
	(void) basket_lock(catalog, order_remainder(order), NULL);
	order = order_read(orders, order_id, ORDER_LOCK_IF_FREE);
	if (!hold_is_overdue(order))
		return order != NULL;
	return expire(orders, list_make1(order), never_wait) > 0;
}

/* Mostly none at all is overdue, which is much quicker to ask. */
bool
holds_may_be_reclaimed(const Catalog *catalog, Line *line)
{
	OverdueScan scan = begin_scan(companion_open(catalog, "orders", ACCESS_WRITE),
								  list_make1(line), NULL);
	Args args = {0};

	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(scan.now));
	return companion_run(
			   scan.orders,
			   psprintf(
				   "SELECT FROM %s WHERE expires_at OPERATOR(pg_catalog.<=) $1 LIMIT 1",
				   scan.orders->name),
			   &args) > 0 &&
		   next_overdue_ids(&scan) != NIL;
}

/*
 * A hold may have other products too.  They come out of id order, where a wait could be
 * a deadlock, so we only try their locks, for a while.
 */
bool
holds_reclaim(const Catalog *catalog, List *lines, const char *own_id)
{
	List *lacking = NIL;
	Companion *orders;
	List *overdue;
	TimestampTz start;
	ListCell *cell;

	foreach(cell, lines)
		if (line_lacks_held_units(lfirst(cell)))
			lacking = lappend(lacking, lfirst(cell));
	if (lacking == NIL)
		return false;

	orders = companion_open(catalog, "orders", ACCESS_WRITE);
	overdue =
		lock_overdue_orders(begin_scan(orders, lacking, own_id), RECLAIMED_AT_ONCE);
	if (overdue == NIL)
		return false;
	start = GetCurrentTimestamp();
	while (expire(orders, overdue, never_wait) == 0)
	{
		if (TimestampDifferenceExceeds(start, GetCurrentTimestamp(),
									   RECLAIM_PATIENCE_MS))
			return false;
		pg_usleep(RECLAIM_PAUSE_US);
		CHECK_FOR_INTERRUPTS();
	}
	foreach(cell, lines)
		((Line *) lfirst(cell))->outcome = OUTCOME_OK;
	return true;
}

Datum
sku_expire_holds(PG_FUNCTION_ARGS)
{
	Companion *orders;
	int64 expired;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "max_orders");
	if (PG_GETARG_INT32(1) < 1)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("max_orders must be at least 1"));

	SPI_connect();
	orders = companion_open(catalog_open(PG_GETARG_OID(0)), "orders", ACCESS_WRITE);
	announce_run(orders->catalog);
	expired = expire(
		orders, lock_overdue_orders(begin_scan(orders, NIL, NULL), PG_GETARG_INT32(1)),
		is_only_run);
	SPI_finish();
	PG_RETURN_INT64(expired);
}
