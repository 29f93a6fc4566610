/*
 * order_table.c
 *		Reading and writing one row of the table of orders.
 *
 * The owner can alter the table, so columns are cast to the types that C reads.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "orders/order.h"
#include "support/alarm.h"
#include "table/format.h"

#define THIS_ORDER "WHERE order_id OPERATOR(pg_catalog.=) $1"

static const char *const state_names[] = {
	[ORDER_PLACED] = "placed",		 [ORDER_HELD] = "held",
	[ORDER_CONFIRMED] = "confirmed", [ORDER_CANCELLED] = "cancelled",
	[ORDER_EXPIRED] = "expired",
};

static OrderState
parse_state(const char *id, const char *name)
{
	for (OrderState state = ORDER_PLACED; state <= ORDER_EXPIRED; state++)
		if (strcmp(name, state_names[state]) == 0)
			return state;
	ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("order \"%s\" is in the unknown state \"%s\"", id, name));
}

void
order_start_hold(Order *order, TimestampTz now, const Interval *hold)
{
	order->expires_at = DatumGetTimestampTz(DirectFunctionCall2(
		timestamptz_pl_interval, TimestampTzGetDatum(now), PointerGetDatum(hold)));
}

/*
 * Binds $1 to the id, $2 to the state, $3 to the time and $4 to the expiry.  Only
 * open holds have one, which keeps its index small.
 */
static Args
args_for_write(const Order *order, TimestampTz now)
{
	Args args = {0};

	args_add_text(&args, order->id);
	args_add_text(&args, state_names[order->state]);
	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(now));
	if (order->state == ORDER_HELD)
	{
		args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(order->expires_at));
		alarm_set(order->expires_at);
	}
	else
		args_add_null(&args, TIMESTAMPTZOID);
	return args;
}

static Jsonb *
record_of(const Order *order)
{
	return lines_to_jsonb(order->lines, LINE_ANSWER | LINE_IDENTITY | LINE_MEMORY);
}

/* Takes the key, and starts any hold. */
bool
order_insert(const Companion *orders, Order *order)
{
	TimestampTz now = GetCurrentTimestamp();
	Args args;
	bool inserted;

	if (order->hold)
		order_start_hold(order, now, order->hold);
	args = args_for_write(order, now);
	if (order->hold)
		args_add(&args, INTERVALOID, IntervalPGetDatum(order->hold));
	else
		args_add_null(&args, INTERVALOID);
	args_add_jsonb(&args, order->lines != NIL ? record_of(order) : NULL);
	inserted =
		companion_run(
			orders,
			psprintf(
				"INSERT INTO %s (order_id, state, placed_at, changed_at, "
				"expires_at, hold, lines) VALUES ($1, $2, $3, $3, $4, $5, $6) "
				"ON CONFLICT (order_id) DO NOTHING RETURNING order_id::pg_catalog.text",
				orders->name),
			&args) > 0;
	if (inserted && strcmp(TextDatumGetCString(result_datum(0, 1)), order->id) != 0)
		companion_report_skipped_write(orders, order->id);
	return inserted;
}

static bool
select_order(const Companion *orders, const char *id, OrderLock lock)
{
	static const char *const lock_clauses[] = {
		[ORDER_NO_LOCK] = "",
		[ORDER_LOCK] = " FOR NO KEY UPDATE",
		[ORDER_LOCK_IF_FREE] = " FOR NO KEY UPDATE SKIP LOCKED",
	};
	Args args = {0};

	args_add_text(&args, id);
	return companion_run(
			   orders,
			   psprintf("SELECT state::pg_catalog.text, lines::pg_catalog.jsonb, "
						"hold::pg_catalog.interval, cancellation::pg_catalog.jsonb, "
						"expires_at::pg_catalog.timestamptz FROM %s " THIS_ORDER "%s",
						orders->name, lock_clauses[lock]),
			   &args) > 0;
}

static bool
has_old_format(const Order *order)
{
	ListCell *cell;

	foreach(cell, order->lines)
		if (((const Line *) lfirst(cell))->identity != NULL)
			return false;
	return order->lines != NIL;
}

Order *
order_read(const Companion *orders, const char *id, OrderLock lock)
{
	Order *order;

	/* A lock that waits for a DELETE finds no row, even if it was stored again. */
	while (!select_order(orders, id, lock))
	{
		if (lock != ORDER_LOCK || !select_order(orders, id, ORDER_NO_LOCK))
			return NULL;
	}

	order = palloc0(sizeof(Order));
	order->id = id;
	order->state = parse_state(id, TextDatumGetCString(result_datum(0, 1)));
	order->lines = lines_from_record(DatumGetJsonbP(result_datum(0, 2)));
	if (orders->access == ACCESS_WRITE && has_old_format(order))
		format_report_old_orders(orders->catalog);
	if (!result_is_null(0, 3))
		order->hold = DatumGetIntervalP(result_datum(0, 3));
	if (!result_is_null(0, 4))
		order->cancellation = lines_from_record(DatumGetJsonbP(result_datum(0, 4)));
	order->expires_at =
		result_is_null(0, 5) ? DT_NOEND : DatumGetTimestampTz(result_datum(0, 5));
	return order;
}

void
order_update(const Companion *orders, const Order *order)
{
	Args args = args_for_write(order, GetCurrentTimestamp());

	args_add_jsonb(&args, record_of(order));
	args_add_jsonb(&args, order->cancellation != NIL ?
							  lines_to_jsonb(order->cancellation, LINE_ANSWER) :
							  NULL);
	companion_write(
		orders, order->id,
		psprintf("UPDATE %s SET state = $2, changed_at = $3, expires_at = $4, "
				 "lines = $5, cancellation = $6 " THIS_ORDER,
				 orders->name),
		&args);
}

void
order_delete(const Companion *orders, const Order *order)
{
	Args args = {0};

	args_add_text(&args, order->id);
	companion_write(orders, order->id,
					psprintf("DELETE FROM %s " THIS_ORDER, orders->name), &args);
}

/* To a trigger, an order that is being refused does not exist. */
Jsonb *
order_describe(const Companion *orders, const char *id)
{
	Args args = {0};

	args_add_text(&args, id);
	if (companion_run(
			orders,
			psprintf("SELECT pg_catalog.jsonb_build_object('order_id', order_id, "
					 "'state', state, 'lines', lines, 'placed_at', placed_at, "
					 "'changed_at', changed_at, 'expires_at', expires_at) "
					 "FROM %s " THIS_ORDER " AND lines IS NOT NULL",
					 orders->name),
			&args) == 0)
		return NULL;
	return DatumGetJsonbP(result_datum(0, 1));
}
