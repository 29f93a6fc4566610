/*
 * confirm.c
 *		confirm_order(): a hold becomes a sale.
 */
#include "postgres.h"

#include "orders/order.h"

PG_FUNCTION_INFO_V1(sku_confirm_order);

/* Returns the first refusal.  A refused line shows the stock as it is now. */
static Outcome
judge_confirmation(const Order *order, Basket *basket, List *remainder)
{
	ListCell *cell;
	Pick pick;

	foreach(cell, remainder)
	{
		Line *line = lfirst(cell);
		Line *sold = order_line(order, line);

		if (basket_pick(basket, line, &pick) && order->state == ORDER_HELD &&
			!units_can_confirm(&pick.units, line->quantity))
			line->outcome = OUTCOME_INSUFFICIENT_STOCK;
		sold->outcome = line->outcome;
		if (line->outcome != OUTCOME_OK)
			sold->stock = line->stock;
	}
	return lines_outcome(remainder);
}

static Outcome
confirm(const Companion *orders, Order *order)
{
	List *remainder = order_remainder(order);
	Basket *basket = basket_lock(orders->catalog, remainder, NULL);
	Outcome outcome = judge_confirmation(order, basket, remainder);
	ListCell *cell;

	if (outcome != OUTCOME_OK)
		return outcome;
	order_set_cause(basket, order, REASON_ORDER);
	if (order->state == ORDER_HELD)
		foreach(cell, remainder)
			order_confirm_line(basket, order_line(order, lfirst(cell)));
	basket_write(basket);
	order->state = ORDER_CONFIRMED;
	order_update(orders, order);
	return OUTCOME_OK;
}

LinesAnswer
order_confirm(const Companion *orders, Order *order)
{
	if (order == NULL)
		return (LinesAnswer){.outcome = OUTCOME_NO_SUCH_ORDER};
	if (order->state == ORDER_PLACED || order->state == ORDER_HELD)
		return (LinesAnswer){confirm(orders, order), order_bought_lines(order->lines)};
	return order_answer(order, order_bought_lines(order->lines),
						order->state == ORDER_CONFIRMED);
}

Datum
sku_confirm_order(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_WRITE, &id);

	return lines_call_end(fcinfo,
						  order_confirm(orders, order_lock(orders, id, ORDER_LOCK)),
						  LINE_SOLD | LINE_PROGRESS);
}
