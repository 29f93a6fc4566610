/*
 * lines.c
 *		Lines, and sorted lists of them.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"

#include "document/sell.h"
#include "document/window.h"
#include "stock/lines.h"

const char *
outcome_name(Outcome outcome)
{
	static const char *const names[] = {
		[OUTCOME_OK] = "ok",
		[OUTCOME_INSUFFICIENT_STOCK] = "insufficient_stock",
		[OUTCOME_NOT_FOR_SALE] = "not_for_sale",
		[OUTCOME_NO_SUCH_PRODUCT] = "no_such_product",
		[OUTCOME_NO_SUCH_SKU] = "no_such_sku",
		[OUTCOME_CONFLICT] = "conflict",
		[OUTCOME_PRICE_CHANGED] = "price_changed",
		[OUTCOME_NO_SUCH_ORDER] = "no_such_order",
		[OUTCOME_EXPIRED] = "expired",
		[OUTCOME_CANCELLED] = "cancelled",
	};

	return names[outcome];
}

Line *
line_new(char *product_id, char *sku_id, int64 quantity)
{
	Line *line = palloc0(sizeof(Line));

	line->product_id = product_id;
	line->sku_id = sku_id;
	line->quantity = quantity;
	line->location = ANY_LOCATION;
	line->stock = STOCK_UNTRACKED;
	return line;
}

Line *
line_copy(const Line *line)
{
	Line *copy = memcpy(palloc(sizeof(Line)), line, sizeof(Line));

	if (line->from.type != jbvNull)
		copy->from = jv_copy_level(&line->from);
	return copy;
}

Line *
line_part(const Line *sold, int64 quantity)
{
	Line *line = line_new(sold->product_id, sold->sku_id, quantity);

	line->identity = sold->identity;
	return line;
}

bool
prices_differ(Numeric a, Numeric b)
{
	return a && b &&
		   DatumGetBool(
			   DirectFunctionCall2(numeric_ne, NumericGetDatum(a), NumericGetDatum(b)));
}

void
line_describe_sku(Line *line, const Sku *sku)
{
	line->identity = sku_identity(sku);
	line->price = sku_price_now(&sku->whole);
	line->stock = sku->stock;
	line->status = sku->status;
}

void
line_judge_sale(Line *line, const Sku *sku, const Units *units, Stage to, int64 count)
{
	line->held = units->held;
	if (sku->status == STATUS_OFF_SHELF)
		line->outcome = OUTCOME_NOT_FOR_SALE;
	else if (!sku_can_sell(sku, units, to, count))
		line->outcome = OUTCOME_INSUFFICIENT_STOCK;
}

void
line_add_from(Line *line, const char *location, int64 count)
{
	JsonbValue earlier;
	int64 number = 0;

	if (line->from.type == jbvNull)
		line->from = jv_object();
	if (jv_field(&line->from, location, &earlier) && earlier.type == jbvNumeric)
		number_to_integer(earlier.val.numeric, &number);
	jv_set(&line->from, location, jv_integer(number + count));
}

static int
compare_lines(const Line *a, const Line *b)
{
	int order = strcmp(a->product_id, b->product_id);

	return order != 0 ? order : strcmp(a->sku_id, b->sku_id);
}

bool
lines_name_one_sku(const Line *a, const Line *b)
{
	return compare_lines(a, b) == 0;
}

/* Of one SKU's lines, those that leave the least choice come first. */
static int
compare_conditions(const Line *a, const Line *b)
{
	int cmp = compare_lines(a, b);

	if (cmp == 0)
		cmp = b->was_shipped - a->was_shipped;
	if (cmp == 0)
		cmp = (a->location == ANY_LOCATION) - (b->location == ANY_LOCATION);
	return cmp != 0 ? cmp : a->location - b->location;
}

static int
compare_cells(const ListCell *a, const ListCell *b)
{
	return compare_conditions(lfirst(a), lfirst(b));
}

static int
compare_line_to_cell(const void *line, const void *cell)
{
	return compare_lines(line, lfirst((const ListCell *) cell));
}

Line *
lines_find(List *lines, const Line *sought)
{
	const ListCell *cell;

	if (lines == NIL)
		return NULL;
	cell = bsearch(sought, list_head(lines), list_length(lines), sizeof(ListCell),
				   compare_line_to_cell);
	return cell ? lfirst(cell) : NULL;
}

static void
add_line(Line *sum, const Line *line)
{
	sum->quantity += line->quantity;
	sum->written_off += line->written_off;

	/* No price can meet two expectations, and none is negative. */
	if (prices_differ(sum->expected_price, line->expected_price))
		sum->expected_price = int64_to_numeric(-1);
	else if (line->expected_price)
		sum->expected_price = line->expected_price;
}

/* Sorts the lines and sums those of one SKU, reusing the first of them. */
List *
lines_combine(List *unsorted)
{
	List *merged = NIL;
	ListCell *cell;

	list_sort(unsorted, compare_cells);
	foreach(cell, unsorted)
	{
		Line *line = lfirst(cell);

		if (merged != NIL && compare_conditions(llast(merged), line) == 0)
			add_line(llast(merged), line);
		else
			merged = lappend(merged, line);
	}
	return merged;
}

Outcome
lines_outcome(List *lines)
{
	ListCell *cell;

	foreach(cell, lines)
	{
		const Line *line = lfirst(cell);

		if (line->outcome != OUTCOME_OK)
			return line->outcome;
	}
	return OUTCOME_OK;
}
