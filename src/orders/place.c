/*
 * place.c
 *		place_order(), for the first time and again.
 */
#include "postgres.h"

#include "orders/expiry.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_place_order);

/* Answers each line as it stands, and changes nothing. */
static Outcome
judge(const Order *order, Basket *basket)
{
	ListCell *cell;

	foreach(cell, order->lines)
	{
		Line *line = lfirst(cell);

		order_judge(order, basket, line, line->quantity);
		if (line->outcome != OUTCOME_NOT_FOR_SALE &&
			prices_differ(line->price, line->expected_price))
			line->outcome = OUTCOME_PRICE_CHANGED;
	}
	return lines_outcome(order->lines);
}

static void
take_all(const Order *order, Basket *basket)
{
	ListCell *cell;

	foreach(cell, order->lines)
	{
		Line *line = lfirst(cell);

		order_take(order, basket, line, line, line->quantity);
	}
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
		const Line *line = lfirst(cell);
		const Line *first = lines_find(placed, line);

		if (first == NULL || first->quantity != line->quantity ||
			prices_differ(first->price, line->expected_price))
			return false;
	}
	return list_length(asked) == list_length(placed);
}

static bool
same_hold(const Interval *a, const Interval *b)
{
	return a && b ? order_compare_intervals(a, b) == 0 : a == b;
}

static LinesAnswer
place_again(const Companion *orders, const Order *order, const Order *first)
{
	List *placed = lines_as_placed(first);
	Outcome outcome = lines_outcome(order->lines);

	/* Lines with a hidden product get the refusal that a new key would get. */
	if (outcome != OUTCOME_OK && !request_permits_lines(orders, order->lines))
		return (LinesAnswer){outcome, order->lines, false};
	if (!same_lines(order->lines, placed) || !same_hold(order->hold, first->hold) ||
		!request_permits_lines(orders, placed))
		request_key_reused("order_id", order->id);
	return order_answer(first, placed, true);
}

/* The order that has the key already, or NULL once we have it. */
static Order *
claim(const Companion *orders, Order *order)
{
	Order *first = NULL;

	/* Goes round again only if the order is purged in between. */
	for (int attempts = 1; !order_insert(orders, order) &&
						   !(first = order_read(orders, order->id, ORDER_NO_LOCK));
		 attempts++)
		companion_limit_attempts(orders, order->id, attempts);
	return first;
}

/*
 * The key is taken last, when the lines are known, so the order's row is written once.
 * A refusal takes it for a moment too: the lacking units may be those of its own twin.
 */
static LinesAnswer
place(const Companion *orders, Order *order)
{
	Basket *basket = basket_lock(orders->catalog, order->lines, NULL);
	Outcome outcome = judge(order, basket);
	Order record = *order;
	const Order *first;

	order_set_cause(basket, order, REASON_ORDER);
	if (outcome == OUTCOME_OK)
		take_all(order, basket);
	else
		record.lines = NIL;

	first = claim(orders, &record);
	if (first != NULL)
		return place_again(orders, order, first);
	if (outcome == OUTCOME_OK)
		basket_write(basket);
	else
		order_delete(orders, order);
	return (LinesAnswer){outcome, order->lines, false};
}

Datum
sku_place_order(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_WRITE, &id);
	Order order = {.id = id};
	LinesAnswer answer;

	call_require_arg(fcinfo, 2, "lines");
	order.lines =
		lines_from_caller(orders->catalog, PG_GETARG_JSONB_P(2), LINES_TO_BUY);
	order.hold = order_interval_arg(fcinfo, 3, "hold");
	order.state = order.hold ? ORDER_HELD : ORDER_PLACED;
	do
		answer = place(orders, &order);
	while (holds_reclaim(orders->catalog, answer.lines, id));
	return lines_call_end(fcinfo, answer, LINE_SOLD);
}
