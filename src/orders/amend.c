/*
 * amend.c
 *		amend_order(): another basket for an order, or more time for its hold.
 *
 * The order's lines always say what it has now.  One that changes keeps what
 * place_order() said of it, for a late retry of that call, and so stays in the
 * record even when it has no units left.
 */
#include "postgres.h"

#include "utils/timestamp.h"

#include "orders/order.h"

PG_FUNCTION_INFO_V1(sku_amend_order);

/* "lines", and a line without units for each SKU that only "others" name. */
static List *
padded(List *lines, List *others)
{
	List *all = list_copy(lines);
	ListCell *cell;

	foreach(cell, others)
	{
		const Line *other = lfirst(cell);

		if (lines_find(lines, other) == NULL)
			all = lappend(all, line_new(other->product_id, other->sku_id, 0));
	}
	return lines_combine(all);
}

/* The first refusal.  That a SKU is gone is none, unless more of it is wanted. */
static Outcome
judge_basket(const Order *order, List *wanted, const Basket *basket)
{
	Outcome outcome = OUTCOME_OK;
	ListCell *cell;

	foreach(cell, wanted)
	{
		Line *line = lfirst(cell);
		const Line *sold = order_line(order, line);
		int64 more = line->quantity - line_kept(sold);

		order_judge(basket, line, more, line_kept(sold) > 0 ? sold->price : NULL);
		if (outcome == OUTCOME_OK &&
			(more > 0 || line->outcome == OUTCOME_PRICE_CHANGED))
			outcome = line->outcome;
	}
	return outcome;
}

static void
change_line(const Order *order, Line *line, Basket *basket)
{
	Line *sold = order_line(order, line);
	int64 more = line->quantity - line_kept(sold);
	Numeric price = line->price;

	if (more == 0)
		return;
	if (sold->placed == NULL)
		sold->placed = line_copy(sold);

	if (more > 0)
	{
		order_take(basket, sold, line, more);
		sold->stock = line->stock;
	}
	else
		order_release(order, basket, sold, line, -more);
	sold->quantity += more;
	sold->price = line->price = price;
}

/* Or an order would grow with each SKU that a buyer tried and dropped. */
static List *
without_passing_lines(List *lines)
{
	List *lasting = NIL;
	ListCell *cell;

	foreach(cell, lines)
	{
		Line *sold = lfirst(cell);

		if (sold->quantity > 0 || line_as_placed(sold)->quantity > 0)
			lasting = lappend(lasting, sold);
	}
	return lasting;
}

static Outcome
change_basket(const Catalog *catalog, Order *order, List *lines)
{
	List *wanted = padded(lines, order_remainder(order));
	Basket *basket = basket_lock(catalog, wanted, NULL);
	Outcome outcome;
	ListCell *cell;

	order->lines = padded(order->lines, lines);
	outcome = judge_basket(order, wanted, basket);
	if (outcome != OUTCOME_OK)
		return outcome;

	foreach(cell, wanted)
		change_line(order, lfirst(cell), basket);
	order_set_cause(catalog, order, REASON_ORDER);
	basket_write(basket);
	order->lines = without_passing_lines(order->lines);
	return OUTCOME_OK;
}

/* From the record, so that asking for more time waits for no product. */
static List *
present_basket(const Order *order)
{
	List *lines = order_remainder(order);
	ListCell *cell;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);
		const Line *sold = order_line(order, line);

		line->price = sold->price;
		line->stock = sold->stock;
	}
	return lines;
}

static OrderAnswer
amend(const Companion *orders, const Call *call)
{
	Order *order = order_lock(orders, call->order_id, ORDER_LOCK);
	List *lines = call->lines;

	if (order == NULL)
		return (OrderAnswer){.outcome = OUTCOME_NO_SUCH_ORDER};
	if (order_outcome(order) != OUTCOME_OK)
		return (OrderAnswer){.outcome = order_outcome(order)};
	if (order->state == ORDER_CONFIRMED || (call->hold && order->state != ORDER_HELD))
		return (OrderAnswer){.outcome = OUTCOME_CONFLICT};

	if (lines == NIL)
		lines = present_basket(order);
	else
	{
		Outcome outcome = change_basket(orders->catalog, order, lines);

		if (outcome != OUTCOME_OK)
			return (OrderAnswer){outcome, lines, false};
	}
	if (call->hold)
		order_start_hold(order, GetCurrentTimestamp(), call->hold);
	order_update(orders, order);
	return (OrderAnswer){OUTCOME_OK, lines, false};
}

Datum
sku_amend_order(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_WRITE, &id);
	Call call = {.function = "amend_order", .order_id = id};
	OrderAnswer answer;

	if (!PG_ARGISNULL(2))
		call.lines = lines_from_caller(PG_GETARG_JSONB_P(2), LINES_TO_BUY);
	call.hold = order_interval_arg(fcinfo, 3, "hold");
	answer =
		order_run_once(orders, amend, &call, request_key_arg(fcinfo, 4, "request_id"));

	/* As with place_order(), an order that has been given back is never ok again. */
	if (answer.replayed)
	{
		const Order *order = order_read(orders, id, ORDER_NO_LOCK);

		if (order && order_outcome(order) != OUTCOME_OK)
			answer = order_answer(order, answer.lines, true);
	}
	return order_call_end(fcinfo, answer, LINE_ANSWER);
}
