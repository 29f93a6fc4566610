/*
 * revive.c
 *		revive_order(): an expired order takes its units again.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "orders/expiry.h"

PG_FUNCTION_INFO_V1(sku_revive_order);

/* What the order had when it expired, which leaves out what was cancelled before. */
static List *
lapsed_lines(const Order *order)
{
	List *lines = NIL;
	ListCell *cell;

	foreach(cell, order->cancellation != NIL ? order->cancellation :
											   order_bought_lines(order->lines))
	{
		const Line *line = lfirst(cell);

		lines = lappend(lines, line_part(order_line(order, line), line->quantity));
	}
	return lines;
}

static Outcome
judge(const Order *order, Basket *basket, List *lines)
{
	ListCell *cell;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);

		order_judge(order, basket, line, line->quantity);
		line->price = order_line(order, line)->price;
	}
	return lines_outcome(lines);
}

static LinesAnswer
revive(const Companion *orders, Order *order, const Interval *hold)
{
	List *lines = lapsed_lines(order);
	Basket *basket;
	Outcome outcome;
	ListCell *cell;

	order->state = hold != NULL ? ORDER_HELD : ORDER_CONFIRMED;
	do
	{
		basket = basket_lock(orders->catalog, lines, NULL);
		outcome = judge(order, basket, lines);
	} while (holds_reclaim(orders->catalog, lines, order->id));
	if (outcome != OUTCOME_OK)
		return (LinesAnswer){outcome, lines, false};

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);
		Line *sold = order_line(order, line);

		order_take(order, basket, sold, line, line->quantity);
		sold->returned -= line->quantity;
		sold->stock = line->stock;
	}
	order_set_cause(basket, order, REASON_ORDER);
	basket_write(basket);
	if (hold != NULL)
		order_start_hold(order, GetCurrentTimestamp(), hold);
	order->cancellation = NIL;
	order_update(orders, order);
	return order_answer(order, order_bought_lines(order->lines), false);
}

/* For an order that has not expired.  A retry must not lengthen a hold that runs. */
static LinesAnswer
hold_on(const Companion *orders, Order *order, const Interval *hold)
{
	bool is_overdue = hold_is_overdue(order);

	if (order->state == ORDER_PLACED)
		return (LinesAnswer){.outcome = OUTCOME_CONFLICT};
	if (is_overdue)
	{
		order_start_hold(order, GetCurrentTimestamp(), hold);
		order_update(orders, order);
	}
	return order_answer(order, order_bought_lines(order->lines),
						!is_overdue && order->state != ORDER_CANCELLED);
}

Datum
sku_revive_order(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_WRITE, &id);
	Interval *hold = order_interval_arg(fcinfo, 2, "hold");
	Order *order = order_lock(orders, id, ORDER_LOCK);
	LinesAnswer answer;

	if (order != NULL && order->state == ORDER_EXPIRED)
		answer = revive(orders, order, hold);
	else if (order != NULL && hold != NULL)
		answer = hold_on(orders, order, hold);
	else
		answer = order_confirm(orders, order);
	return lines_call_end(fcinfo, answer, LINE_SOLD | LINE_PROGRESS);
}
