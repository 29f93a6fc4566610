/*
 * cancel.c
 *		cancel_order() and release_hold(): giving back an order, or some of it.
 */
#include "postgres.h"

#include "orders/order.h"

PG_FUNCTION_INFO_V1(sku_cancel_order);
PG_FUNCTION_INFO_V1(sku_release_hold);

/* Marks the lines that ask for more than the order still has.  Several may name one
 * SKU. */
static Outcome
judge_return(const Order *order, List *lines)
{
	List *remainder = order_remainder(order);
	ListCell *cell;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);
		Line *left = lines_find(remainder, line);

		if (left != NULL)
			left->returned += line->quantity;
		if (left == NULL ||
			left->returned > (line->was_shipped ?
								  line_shipped(order_line(order, line)) :
								  left->quantity))
			line->outcome = OUTCOME_CONFLICT;
	}
	return lines_outcome(lines);
}

/* No lines means all that remains. */
static LinesAnswer
give_back(const Companion *orders, Order *order, List *lines)
{
	Basket *basket;

	if (order == NULL)
		return (LinesAnswer){.outcome = OUTCOME_NO_SUCH_ORDER};
	if (lines == NIL && order->state == ORDER_CANCELLED && order->cancellation != NIL)
		return (LinesAnswer){OUTCOME_OK, order->cancellation, true};
	if (order_outcome(order) != OUTCOME_OK)
		return (LinesAnswer){.outcome = order_outcome(order)};

	if (lines == NIL)
		lines = order->cancellation = order_remainder(order);
	basket = basket_lock(orders->catalog, lines, NULL);
	lines = order_resolve(order, basket, lines);
	if (judge_return(order, lines) != OUTCOME_OK)
		return (LinesAnswer){OUTCOME_CONFLICT, lines, false};

	order_give_back(order, lines, basket);
	order_set_cause(basket, order, REASON_RETURN);
	basket_write(basket);
	if (order_remainder(order) == NIL)
		order->state = ORDER_CANCELLED;
	order_update(orders, order);
	return (LinesAnswer){OUTCOME_OK, lines, false};
}

static LinesAnswer
cancel(const Companion *orders, const Call *call)
{
	return give_back(orders, order_lock(orders, call->order_id, ORDER_LOCK),
					 call->lines);
}

Datum
sku_cancel_order(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_WRITE, &id);
	char *request_id = request_key_arg(fcinfo, 3, "request_id");
	Call call = {
		"cancel_order", id,
		order_named_lines(fcinfo, orders->catalog, LINES_TO_RETURN, request_id)};

	return lines_call_end(
		fcinfo, order_run_once(orders, cancel, &call, request_id, LINE_ANSWER),
		LINE_ANSWER);
}

Datum
sku_release_hold(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_WRITE, &id);
	Order *order = order_lock(orders, id, ORDER_LOCK);
	LinesAnswer answer = {.outcome = OUTCOME_CONFLICT};

	if (order == NULL || (order->hold != NULL && order->state != ORDER_CONFIRMED))
		answer = give_back(orders, order, NIL);
	return lines_call_end(fcinfo, answer, LINE_ANSWER);
}
