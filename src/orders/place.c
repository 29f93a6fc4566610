/*
 * place.c
 *		place_order(), for the first time and again.
 */
#include "postgres.h"

#include "orders/order.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_place_order);

/* Answers each line as it stands, and changes nothing. */
static Basket *
lock_and_judge(const Catalog *catalog, List *lines)
{
	Basket *basket = basket_lock(catalog, lines, NULL);
	ListCell *cell;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);

		order_judge(basket, line, line->quantity, NULL);
	}
	return basket;
}

static OrderAnswer
place_new(const Companion *orders, const Order *order)
{
	Basket *basket = lock_and_judge(orders->catalog, order->lines);
	OrderAnswer answer = {lines_outcome(order->lines), order->lines, false};
	ListCell *cell;

	if (answer.outcome != OUTCOME_OK)
	{
		order_delete(orders, order);
		return answer;
	}
	foreach(cell, order->lines)
	{
		Line *line = lfirst(cell);

		order_take(basket, line, line, line->quantity);
	}
	order_set_cause(orders->catalog, order, REASON_ORDER);
	basket_write(basket);
	order_update(orders, order);
	return answer;
}

/* The first answer, whatever has been amended since. */
static List *
lines_as_placed(const Order *order)
{
	List *lines = NIL;
	ListCell *cell;

	foreach(cell, order->lines)
	{
		Line *line = line_as_placed(lfirst(cell));

		if (line->quantity > 0)
			lines = lappend(lines, line);
	}
	return lines;
}

/* An expected price is not recorded: the first call's was the price that it got. */
static bool
same_lines(List *asked, List *placed)
{
	ListCell *cell;

	foreach(cell, asked)
	{
		Line line = *(Line *) lfirst(cell);
		const Line *first = lines_find(placed, &line);

		if (first == NULL || first->quantity != line.quantity)
			return false;
		line.price = first->price;
		if (line_price_differs(&line))
			return false;
	}
	return list_length(asked) == list_length(placed);
}

static bool
same_hold(const Interval *a, const Interval *b)
{
	return a && b ? order_compare_intervals(a, b) == 0 : a == b;
}

static OrderAnswer
place_again(const Companion *orders, const Order *order, const Order *first)
{
	List *placed = lines_as_placed(first);

	/* Lines with a hidden product get the refusal that a new key would get. */
	if (!request_permits_lines(orders, order->lines))
	{
		Outcome outcome;

		lock_and_judge(orders->catalog, order->lines);
		outcome = lines_outcome(order->lines);
		if (outcome != OUTCOME_OK)
			return (OrderAnswer){outcome, order->lines, false};
	}
	if (!same_lines(order->lines, placed) || !same_hold(order->hold, first->hold))
		request_key_reused("order_id", order->id);
	return order_answer(first, placed, true);
}

static OrderAnswer
place(const Companion *orders, Order *order)
{
	/* Goes round again only if the order is purged in between. */
	for (int attempts = 1;; attempts++)
	{
		Order *first;

		if (order_insert(orders, order))
			return place_new(orders, order);
		first = order_read(orders, order->id, ORDER_NO_LOCK);
		if (first)
			return place_again(orders, order, first);
		companion_limit_attempts(orders, order->id, attempts);
	}
}

Datum
sku_place_order(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_WRITE, &id);
	Order order = {.id = id};

	call_require_arg(fcinfo, 2, "lines");
	order.lines = lines_from_caller(PG_GETARG_JSONB_P(2), LINES_TO_BUY);
	order.hold = order_interval_arg(fcinfo, 3, "hold");
	order.state = order.hold ? ORDER_HELD : ORDER_PLACED;
	return order_call_end(fcinfo, place(orders, &order), LINE_ANSWER);
}
