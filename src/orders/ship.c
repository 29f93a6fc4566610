/*
 * ship.c
 *		ship_order(): an order's units leave the shelf.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "orders/order.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_ship_order);

static List *
unshipped_lines(const Order *order)
{
	List *lines = NIL;
	ListCell *cell;

	foreach(cell, order->lines)
	{
		const Line *sold = lfirst(cell);

		if (sold->promised > 0)
			lines = lappend(lines, line_part(sold, sold->promised));
	}
	return lines;
}

/* The answer once nothing remains to ship. */
static List *
shipped_lines(const Order *order)
{
	List *lines = order_remainder_as_sold(order);
	ListCell *cell;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);

		line->from = order_line(order, line)->from;
		line->shipped = line->quantity;
	}
	return lines;
}

/* Marks the lines that ask for more than remains.  Several may name one SKU. */
static Outcome
judge_shipment(const Order *order, List *lines)
{
	List *unshipped = unshipped_lines(order);
	ListCell *cell;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);
		Line *left = lines_find(unshipped, line);

		if (left == NULL || (left->quantity -= line->quantity) < 0)
			line->outcome = OUTCOME_CONFLICT;
	}
	return lines_outcome(lines);
}

static LinesAnswer
ship(const Companion *orders, const Call *call)
{
	Order *order = order_lock(orders, call->order_id, ORDER_LOCK);
	int location = call->location ? catalog_location(orders->catalog, call->location) :
									ANY_LOCATION;
	List *lines;
	Basket *basket;
	ListCell *cell;

	if (order == NULL)
		return (LinesAnswer){.outcome = OUTCOME_NO_SUCH_ORDER};
	if (order_outcome(order) != OUTCOME_OK)
		return (LinesAnswer){.outcome = order_outcome(order)};
	if (order->state == ORDER_HELD)
		return (LinesAnswer){.outcome = OUTCOME_CONFLICT};
	lines = call->lines != NIL ? call->lines : unshipped_lines(order);
	if (lines == NIL)
		return (LinesAnswer){OUTCOME_OK, shipped_lines(order), true};

	basket = basket_lock(orders->catalog, lines, NULL);
	lines = order_resolve(order, basket, lines);
	if (judge_shipment(order, lines) != OUTCOME_OK)
		return (LinesAnswer){OUTCOME_CONFLICT, lines, false};

	order_set_cause(basket, order, REASON_SHIP);
	foreach(cell, lines)
	{
		Line *line = lfirst(cell);

		if (line->location == ANY_LOCATION)
			line->location = location;
		order_ship_line(basket, order_line(order, line), line);
	}
	basket_write(basket);
	order_update(orders, order);
	return (LinesAnswer){OUTCOME_OK, lines, false};
}

Datum
sku_ship_order(PG_FUNCTION_ARGS)
{
	char *id;
	Companion *orders = order_call_begin(fcinfo, ACCESS_WRITE, &id);
	const Catalog *catalog = orders->catalog;
	Call call = {"ship_order", id, .location = call_optional_text(fcinfo, 3)};
	char *request_id = request_key_arg(fcinfo, 4, "request_id");
	LineFormat format = LINE_ANSWER | LINE_SHIPPED;

	if (catalog->settings->shipping != SHIPPING_REPORTED)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("catalog %s takes an order's units for shipped at once",
					   catalog->name),
				errhint("To report shipments, run sku_store.configure_catalog(%s, "
						"'{\"shipping\": \"reported\"}').",
						quote_literal_cstr(catalog->name)));
	call.lines = order_named_lines(fcinfo, catalog, LINES_TO_SHIP, request_id);
	return lines_call_end(
		fcinfo, order_run_once(orders, ship, &call, request_id, format), format);
}
