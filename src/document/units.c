/*
 * units.c
 *		The arithmetic of a SKU's units.  Nothing here knows a document or a table.
 */
#include "postgres.h"

#include "document/units.h"

bool
units_same_shelf(const Units *a, const Units *b)
{
	return a->tracked == b->tracked && memcmp(a->at, b->at, sizeof(a->at)) == 0;
}

bool
units_equal(const Units *a, const Units *b)
{
	return units_same_shelf(a, b) && a->held == b->held &&
		   a->unshipped == b->unshipped && a->undecided == b->undecided &&
		   a->backorder_limit == b->backorder_limit &&
		   a->safety_stock == b->safety_stock;
}

int64
units_on_hand(const Units *units)
{
	int64 sum = 0;

	for (int i = 0; i < units->locations; i++)
		sum += units->at[i];
	return sum;
}

int64
units_balance(const Units *units)
{
	return units_on_hand(units) + units->backorder_limit - units->safety_stock -
		   units_promised(units);
}

int64
units_backordered(const Units *units, int64 count)
{
	int64 there = Max(units_balance(units) - units->backorder_limit, 0);

	return units->tracked ? Max(count - there, 0) : 0;
}

bool
units_can_sell(const Units *units, Stage to, int64 count)
{
	if (units->tracked && stage_is_on_shelf(to))
		return count <= units_balance(units);
	return units_backordered(units, count) == 0;
}

/* Other holds do not count: the first to pay gets what there is. */
bool
units_can_confirm(const Units *units, int64 held)
{
	return !units->tracked ||
		   held <= units_on_hand(units) + units->backorder_limit - units->unshipped;
}

static void
add(Units *units, int location, int64 count)
{
	int64 owed = Min(count, Max(-units->at[0], 0));

	location = Max(location, 0);
	units->locations = Max(units->locations, location + 1);
	units->at[0] += owed;
	units->at[location] += count - owed;
}

/* Returns how many were not there. */
static int64
take(Units *units, int location, int64 count)
{
	for (int i = 0; i < units->locations; i++)
	{
		int64 taken = Min(count, Max(units->at[i], 0));

		if (location != ANY_LOCATION && location != i)
			continue;
		units->at[i] -= taken;
		count -= taken;
	}
	return count;
}

int64
units_move(Units *units, Stage from, Stage to, int location, int64 count)
{
	int64 uncounted = 0;
	int64 *in[] = {[STAGE_FREE] = &uncounted,
				   [STAGE_HELD] = &units->held,
				   [STAGE_UNSHIPPED] = &units->unshipped,
				   [STAGE_UNDECIDED] = &units->undecided,
				   [STAGE_GONE] = &uncounted};

	*in[from] = Max(*in[from] - count, 0);
	*in[to] += count;
	if (!units->tracked || stage_is_on_shelf(from) == stage_is_on_shelf(to))
		return 0;
	if (stage_is_on_shelf(from))
		return take(units, location, count);
	add(units, location, count);
	return 0;
}

/* What a location lacks must have come from the others, or else is owed. */
static void
change(Units *units, int location, int64 by)
{
	int64 owed = by < 0 ? take(units, ANY_LOCATION, -by) : 0;

	if (by > 0)
		add(units, location, by);
	units->at[0] -= owed;
	units->tracked = true;
}

void
units_count(Units *units, int location, int64 on_hand)
{
	units->at[location] = 0;
	change(units, location, on_hand);
}

/* That nothing is for sale does not say that nothing is short. */
bool
units_state(Units *units, int64 stock)
{
	int64 balance = units_balance(units);
	int64 by = stock == 0 && balance < 0 && units->tracked ? 0 : stock - balance;

	if (units->backorder_limit > 0 && units_on_hand(units) + by < 0)
		return false;
	change(units, ANY_LOCATION, by);
	return true;
}
