/*
 * lines.c
 *		Lines, and sorted lists of them.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"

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
	line->stock = STOCK_UNTRACKED;
	return line;
}

Line *
line_copy(const Line *line)
{
	return memcpy(palloc(sizeof(Line)), line, sizeof(Line));
}

static bool
prices_differ(Numeric a, Numeric b)
{
	return a && b &&
		   DatumGetBool(
			   DirectFunctionCall2(numeric_ne, NumericGetDatum(a), NumericGetDatum(b)));
}

bool
line_price_differs(const Line *line)
{
	return prices_differ(line->price, line->expected_price);
}

void
line_describe_sku(Line *line, const Sku *sku)
{
	line->price = sku->price;
	line->stock = sku->stock;
	line->status = sku->status;
}

static int
compare_lines(const Line *a, const Line *b)
{
	int order = strcmp(a->product_id, b->product_id);

	return order != 0 ? order : strcmp(a->sku_id, b->sku_id);
}

static int
compare_cells(const ListCell *a, const ListCell *b)
{
	return compare_lines(lfirst(a), lfirst(b));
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

		if (merged != NIL && compare_lines(llast(merged), line) == 0)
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
