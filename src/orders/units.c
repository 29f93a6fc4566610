/*
 * units.c
 *		Moving units between the stock and an order.
 *
 * These change a basket and an order's lines in memory; the caller writes both.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "orders/order.h"

void
order_set_cause(Basket *basket, const Order *order, Reason reason)
{
	basket_catalog(basket)->cause = (Cause){reason, order->id};
}

/* Where the units of a placed or confirmed order go. */
static Stage
stage_of_sold(Basket *basket)
{
	static const Stage stages[] = {[SHIPPING_UNDECIDED] = STAGE_UNDECIDED,
								   [SHIPPING_REPORTED] = STAGE_UNSHIPPED,
								   [SHIPPING_AT_SALE] = STAGE_GONE};

	return stages[basket_catalog(basket)->settings->shipping];
}

static Stage
stage_of_bought(Basket *basket, const Order *order)
{
	return order->state == ORDER_HELD ? STAGE_HELD : stage_of_sold(basket);
}

static Stage
stage_of_promised(const Order *order)
{
	return order->state == ORDER_HELD ? STAGE_HELD : STAGE_UNSHIPPED;
}

List *
order_remainder(const Order *order)
{
	List *remainder = NIL;
	ListCell *cell;

	foreach(cell, order->lines)
		if (line_kept(lfirst(cell)) > 0)
			remainder =
				lappend(remainder, line_part(lfirst(cell), line_kept(lfirst(cell))));
	return remainder;
}

List *
order_remainder_as_sold(const Order *order)
{
	List *lines = order_remainder(order);
	ListCell *cell;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);
		const Line *sold = order_line(order, line);

		line->price = sold->price;
		line->stock = sold->stock;
		line->backordered = sold->backordered;
	}
	return lines;
}

Line *
order_line(const Order *order, const Line *sought)
{
	Line *sold = lines_find(order->lines, sought);

	if (sold == NULL)
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("the stored lines of order \"%s\" are not sorted", order->id));
	return sold;
}

static const Line *
line_with_identity(const Order *order, const char *identity)
{
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach(cell, order->lines)
	{
		const Line *sold = lfirst(cell);

		if (sold->identity != NULL && strcmp(sold->identity, identity) == 0)
			return sold;
	}
	return NULL;
}

/* A code that the order has units of means those.  Any other means what it does now. */
List *
order_resolve(const Order *order, Basket *basket, List *lines)
{
	ListCell *cell;
	Pick pick;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);
		const Line *sold = lines_find(order->lines, line);
		Line probe = *line;

		if ((sold == NULL || line_kept(sold) == 0) &&
			basket_pick(basket, &probe, &pick))
			sold = probe.identity ? line_with_identity(order, probe.identity) : NULL;
		if (sold != NULL)
		{
			line->sku_id = sold->sku_id;
			line->identity = sold->identity;
		}
	}
	return lines_combine(list_copy(lines));
}

void
order_judge(const Order *order, Basket *basket, Line *line, int64 units)
{
	Pick pick;

	if (basket_pick(basket, line, &pick) && units > 0)
		line_judge_sale(line, &pick.sku, &pick.units, stage_of_bought(basket, order),
						units);
}

/* Moves units, and books on the order's own line those that leave the shelf. */
static void
hand_over(Basket *basket, Line *sold, Line *line, Pick *pick, Stage from, Stage to,
		  int64 units)
{
	JsonbValue location;
	JsonbValue count;
	int64 number;

	basket_move(basket, line, pick, from, to, units);
	if (stage_is_on_shelf(to))
		return;
	if (pick->units.tracked)
		sold->taken += units;
	if (sold == line || line->from.type == jbvNull)
		return;
	for (JvScan scan = jv_scan(&line->from); jv_next(&scan, &location, &count);)
		if (number_to_integer(count.val.numeric, &number))
			line_add_from(sold, jv_cstring(&location), number);
}

void
order_take(const Order *order, Basket *basket, Line *sold, Line *line, int64 units)
{
	Stage to = stage_of_bought(basket, order);
	Numeric price = line->price; /* as it was judged */
	Pick pick;

	if (!basket_pick(basket, line, &pick))
		return;
	line->price = price;
	sold->backordered += units_backordered(&pick.units, units);
	if (stage_is_on_shelf(to))
		sold->promised += units;
	hand_over(basket, sold, line, &pick, STAGE_FREE, to, units);

	/* An untracked SKU may not have been written yet. */
	if (line->identity == NULL)
		basket_store(line, &pick);
	sold->identity = line->identity;
	line->backordered = sold->backordered;
}

void
order_confirm_line(Basket *basket, Line *sold)
{
	Line *line = line_part(sold, sold->promised);
	Stage to = stage_of_sold(basket);
	Pick pick;

	if (!stage_is_on_shelf(to))
		sold->promised = 0;
	if (basket_pick(basket, line, &pick))
		hand_over(basket, sold, line, &pick, STAGE_HELD, to, line->quantity);
}

void
order_ship_line(Basket *basket, Line *sold, Line *line)
{
	Pick pick;

	sold->promised -= line->quantity;
	if (basket_pick(basket, line, &pick))
		hand_over(basket, sold, line, &pick, STAGE_UNSHIPPED, STAGE_GONE,
				  line->quantity);
	line->price = sold->price;
	line->shipped = line_shipped(sold);
}

/*
 * A late count works out from orders and returns how many undecided units there were
 * when it was taken.  So units that are thrown away are a return and an adjustment.
 */
static void
note_discard(Basket *basket, const Line *line, const Pick *pick, int64 units)
{
	LedgerEntry entry = {line->location, .is_note = true, .shelved = units};

	basket_note(basket, line, pick, entry);
	entry.shelved = -units;
	entry.is_discard = true;
	basket_note(basket, line, pick, entry);
}

/*
 * Promised units go first, and shipped ones are the first to be written off.  Those
 * that left an untracked shelf do not come back, even if it is tracked now.
 */
void
order_release(const Order *order, Basket *basket, Line *sold, Line *line, int64 units)
{
	Stage gone =
		stage_of_sold(basket) == STAGE_UNDECIDED ? STAGE_UNDECIDED : STAGE_GONE;
	int64 promised = line->was_shipped ? 0 : Min(units, sold->promised);
	int64 shipped = units - promised;
	int64 damaged = Min(line->written_off, shipped);
	int64 scrapped = line->written_off - damaged;
	int64 restocked = Min(shipped - damaged, sold->taken);
	int64 discarded = scrapped + shipped - restocked;
	Stage stage = stage_of_promised(order);
	Pick pick;

	if (basket_pick(basket, line, &pick))
	{
		basket_move(basket, line, &pick, stage, STAGE_FREE, promised - scrapped);
		basket_move(basket, line, &pick, stage, STAGE_GONE, scrapped);
		basket_move(basket, line, &pick, gone, STAGE_FREE, restocked);
		basket_move(basket, line, &pick, gone, STAGE_GONE, shipped - restocked);
		if (gone == STAGE_UNDECIDED && discarded > 0)
			note_discard(basket, line, &pick, discarded);

		/* Damaged returns change no stock, but belong in the history. */
		if (damaged > 0 && restocked + promised == 0 && pick.units.tracked)
			basket_note(basket, line, &pick, (LedgerEntry){line->location});
	}
	else
		sold->outcome = line->outcome;
	sold->promised -= promised;
	sold->taken -= Min(shipped, sold->taken);
	sold->backordered -= Min(promised, sold->backordered);
	line->backordered = sold->backordered;
	line->price = sold->price;
}

/* A line whose SKU is gone counts as returned, with an outcome that says so. */
void
order_give_back(Order *order, List *lines, Basket *basket)
{
	ListCell *cell;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);
		Line *sold = order_line(order, line);

		order_release(order, basket, sold, line, line->quantity);
		sold->returned += line->quantity;
	}
}
