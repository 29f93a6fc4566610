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

#include "orders/expiry.h"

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
			all = lappend(all, line_part(other, 0));
	}
	return lines_combine(all);
}

/*
 * A SKU that the order has keeps its price.  But more of it is sold at an old price
 * only to a caller who names that.
 */
static void
judge_price(const Line *sold, Line *line, int64 more)
{
	bool is_repriced = false;

	if (line_kept(sold) > 0)
	{
		is_repriced = more > 0 && line->expected_price == NULL &&
					  prices_differ(line->price, sold->price);
		if (!is_repriced)
			line->price = sold->price;
	}
	if (line->outcome != OUTCOME_NOT_FOR_SALE &&
		(is_repriced || prices_differ(line->price, line->expected_price)))
		line->outcome = OUTCOME_PRICE_CHANGED;
}

/* The first refusal.  That a SKU is gone is none, unless more of it is wanted. */
static Outcome
judge_basket(const Order *order, List *wanted, Basket *basket)
{
	bool ships = basket_catalog(basket)->settings->shipping == SHIPPING_REPORTED;
	Outcome outcome = OUTCOME_OK;
	ListCell *cell;

	foreach(cell, wanted)
	{
		Line *line = lfirst(cell);
		const Line *sold = order_line(order, line);
		int64 more = line->quantity - line_kept(sold);

		order_judge(order, basket, line, more);
		judge_price(sold, line, more);
		line->backordered = sold->backordered;
		if (ships && line->quantity < line_shipped(sold))
			line->outcome = OUTCOME_CONFLICT;
		if (outcome == OUTCOME_OK &&
			(more > 0 || line->outcome == OUTCOME_PRICE_CHANGED ||
			 line->outcome == OUTCOME_CONFLICT))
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
		order_take(order, basket, sold, line, more);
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
change_basket(const Catalog *catalog, Order *order, List **lines)
{
	List *remainder = order_remainder(order);
	Basket *basket = basket_lock(catalog, list_concat_copy(*lines, remainder), NULL);
	List *wanted;
	Outcome outcome;
	ListCell *cell;

	*lines = order_resolve(order, basket, *lines);
	wanted = padded(*lines, remainder);
	order->lines = padded(order->lines, *lines);
	outcome = judge_basket(order, wanted, basket);
	while (holds_reclaim(catalog, wanted, order->id))
	{
		basket = basket_lock(catalog, wanted, NULL);
		outcome = judge_basket(order, wanted, basket);
	}
	if (outcome != OUTCOME_OK)
		return outcome;

	foreach(cell, wanted)
		change_line(order, lfirst(cell), basket);
	order_set_cause(basket, order, REASON_ORDER);
	basket_write(basket);
	order->lines = without_passing_lines(order->lines);
	return OUTCOME_OK;
}

static LinesAnswer
amend(const Companion *orders, const Call *call)
{
	Order *order = order_lock(orders, call->order_id, ORDER_LOCK);
	List *lines = call->lines;

	if (order == NULL)
		return (LinesAnswer){.outcome = OUTCOME_NO_SUCH_ORDER};
	if (order_outcome(order) != OUTCOME_OK)
		return (LinesAnswer){.outcome = order_outcome(order)};
	if (order->state == ORDER_CONFIRMED || (call->hold && order->state != ORDER_HELD))
		return (LinesAnswer){.outcome = OUTCOME_CONFLICT};

	/* From the record, so that asking for more time waits for no product. */
	if (lines == NIL)
		lines = order_remainder_as_sold(order);
	else
	{
		Outcome outcome = change_basket(orders->catalog, order, &lines);

		if (outcome != OUTCOME_OK)
			return (LinesAnswer){outcome, lines, false};
	}
	if (call->hold)
		order_start_hold(order, GetCurrentTimestamp(), call->hold);
	order_update(orders, order);
	return (LinesAnswer){OUTCOME_OK, lines, false};
}

Datum
sku_amend_order(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_WRITE, &id);
	Call call = {.function = "amend_order", .order_id = id};
	char *request_id = request_key_arg(fcinfo, 4, "request_id");
	LinesAnswer answer;

	call.lines = order_named_lines(fcinfo, orders->catalog, LINES_TO_BUY, request_id);
	call.hold = order_interval_arg(fcinfo, 3, "hold");
	answer = order_run_once(orders, amend, &call, request_id, LINE_SOLD);

	/* As with place_order(), an order that has been given back is never ok again. */
	if (answer.replayed)
	{
		const Order *order = order_read(orders, id, ORDER_NO_LOCK);

		if (order && order_outcome(order) != OUTCOME_OK)
			answer = order_answer(order, answer.lines, true);
	}
	return lines_call_end(fcinfo, answer, LINE_SOLD);
}
