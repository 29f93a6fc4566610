/*
 * order.c
 *		What the calls on an order share; and get_order().
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "orders/order.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_get_order);

Companion *
order_call_begin(FunctionCallInfo fcinfo, Access access, char **id)
{
	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "order_id");
	*id = request_key_arg(fcinfo, 1, "order_id");
	SPI_connect();
	return companion_open(catalog_open(PG_GETARG_OID(0)), "orders", access);
}

List *
order_named_lines(FunctionCallInfo fcinfo, const Catalog *catalog, LinesPurpose purpose,
				  const char *request_id)
{
	List *lines = PG_ARGISNULL(2) ?
					  NIL :
					  lines_from_caller(catalog, PG_GETARG_JSONB_P(2), purpose);

	if (lines != NIL && request_id == NULL)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("a call with lines needs a request_id"),
				errdetail("Without one, a retry would be taken for a new call."),
				errhint("Make an id for this change, and send it with each attempt."));
	return lines;
}

int
order_compare_intervals(const Interval *a, const Interval *b)
{
	return DatumGetInt32(
		DirectFunctionCall2(interval_cmp, PointerGetDatum(a), PointerGetDatum(b)));
}

/* NULL stays NULL. */
Interval *
order_interval_arg(FunctionCallInfo fcinfo, int argno, const char *name)
{
	static const Interval zero = {0};

	if (PG_ARGISNULL(argno))
		return NULL;
	if (order_compare_intervals(PG_GETARG_INTERVAL_P(argno), &zero) < 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must not be negative", name));
	return PG_GETARG_INTERVAL_P(argno);
}

static Order *
read_if_permitted(const Companion *orders, const char *id, OrderLock lock)
{
	Order *order = order_read(orders, id, lock);

	return order && request_permits_lines(orders, order->lines) ? order : NULL;
}

/*
 * Policies come first, so that nobody can lock an order that is hidden, and again
 * with the lock, since an amendment may have added a product in between.
 */
Order *
order_lock(const Companion *orders, const char *id, OrderLock lock)
{
	if (!access_has_policies(orders->catalog))
		return order_read(orders, id, lock);
	if (read_if_permitted(orders, id, ORDER_NO_LOCK) == NULL)
		return NULL;
	return read_if_permitted(orders, id, lock);
}

Outcome
order_outcome(const Order *order)
{
	if (order->state == ORDER_CANCELLED)
		return OUTCOME_CANCELLED;
	return order->state == ORDER_EXPIRED ? OUTCOME_EXPIRED : OUTCOME_OK;
}

/* An order that was given back says so on each line, lest one be read as a sale. */
LinesAnswer
order_answer(const Order *order, List *lines, bool replayed)
{
	LinesAnswer answer = {order_outcome(order), lines, replayed};
	ListCell *cell;

	foreach(cell, lines)
		((Line *) lfirst(cell))->outcome = answer.outcome;
	return answer;
}

LinesAnswer
order_run_once(const Companion *orders, OrderAction action, const Call *call,
			   const char *request_id, LineFormat format)
{
	Request *request;

	if (request_id == NULL)
		return action(orders, call);

	request = request_claim(orders->catalog, request_id, call);
	if (request->first_call == NULL)
	{
		LinesAnswer answer = action(orders, call);

		request_settle(request, answer.outcome, answer.lines, format);
		return answer;
	}
	if (access_has_policies(orders->catalog) &&
		order_lock(orders, call->order_id, ORDER_LOCK) == NULL)
		return (LinesAnswer){.outcome = OUTCOME_NO_SUCH_ORDER};
	return (LinesAnswer){OUTCOME_OK, request_replay(request), true};
}

List *
order_bought_lines(List *record)
{
	List *lines = NIL;
	ListCell *cell;

	foreach(cell, record)
		if (((Line *) lfirst(cell))->quantity > 0)
			lines = lappend(lines, lfirst(cell));
	return lines;
}

/* NULL if the caller may not see the order. */
static Jsonb *
show_to_caller(const Companion *orders, Jsonb *description)
{
	JsonbValue order = jv_root(description);
	JsonbValue *lines = jv_edit_field(&order, "lines");
	List *record = lines_from_record(jv_to_jsonb(lines));

	if (!request_permits_lines(orders, record))
		return NULL;
	*lines =
		jv_root(lines_to_jsonb(order_bought_lines(record), LINE_SOLD | LINE_PROGRESS));
	return jv_to_jsonb(&order);
}

Datum
sku_get_order(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_READ, &id);
	Jsonb *description = order_describe(orders, id);
	Jsonb *shown = description ? show_to_caller(orders, description) : NULL;
	Datum result = (Datum) 0;

	if (shown)
		result = SPI_datumTransfer(JsonbPGetDatum(shown), false, -1);
	else
		fcinfo->isnull = true;
	SPI_finish();
	return result;
}
