/*
 * expiry.c
 *		expire_holds(): giving back the holds that are past their time.
 *
 * A run locks all of its orders and then all of their products in id order, as
 * one large order would.  It passes over orders that are locked.  It waits for a
 * product, lest a busy one never get its units back, but not while another run
 * is under way, since that may be the holder.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "storage/lock.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "orders/order.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_expire_holds);

/* SQL's advisory lock functions use classes 1 and 2, so they cannot collide. */
#define EXPIRY_LOCK_CLASS 0x534B

#define CANDIDATES_PER_PAGE "200"

/* A position in the overdue holds, oldest first. */
typedef struct OverdueScan
{
	const Companion *orders;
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

static List *
next_overdue_ids(OverdueScan *scan)
{
	Args args = {0};
	List *ids = NIL;
	uint64 rows;

	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(scan->now));
	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(scan->last_expiry));
	args_add_text(&args, scan->last_id);
	rows = companion_run(
		scan->orders,
		psprintf("SELECT expires_at::pg_catalog.timestamptz, order_id::pg_catalog.text "
				 "FROM %s WHERE expires_at OPERATOR(pg_catalog.<=) $1 "
				 "AND (expires_at, order_id) OPERATOR(pg_catalog.>) ($2, $3) "
				 "ORDER BY 1, 2 LIMIT " CANDIDATES_PER_PAGE,
				 scan->orders->name),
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
lock_overdue_orders(const Companion *orders, int max_orders)
{
	OverdueScan scan = {orders, GetCurrentTimestamp(), DT_NOBEGIN, pstrdup("")};
	List *locked = NIL;
	List *ids;

	while ((ids = next_overdue_ids(&scan)) != NIL)
	{
		ListCell *cell;

		foreach(cell, ids)
		{
			Order *order = order_lock(orders, lfirst(cell), ORDER_LOCK_IF_FREE);

			/* It may have been confirmed, extended or given back since the scan. */
			if (order && order->state == ORDER_HELD && order->expires_at <= scan.now)
				locked = lappend(locked, order);
			if (list_length(locked) == max_orders)
				return locked;
		}
	}
	return locked;
}

static int64
expire(const Companion *orders, List *overdue)
{
	List *lines = NIL;
	Basket *basket;
	ListCell *cell;
	bool has_ledger;
	int64 expired = 0;

	foreach(cell, overdue)
		lines = list_concat(lines, order_remainder(lfirst(cell)));
	basket = basket_lock(orders->catalog, lines, is_only_run);
	has_ledger = ledger_open(orders->catalog) != NULL;

	foreach(cell, overdue)
	{
		Order *order = lfirst(cell);
		List *remainder = order_remainder(order);

		if (basket_skipped_any(basket, remainder))
			continue;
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
	expired = expire(orders, lock_overdue_orders(orders, PG_GETARG_INT32(1)));
	SPI_finish();
	PG_RETURN_INT64(expired);
}
