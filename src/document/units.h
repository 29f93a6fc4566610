/*
 * units.h
 *		The arithmetic of a SKU's units.  docs/internals.md works through an example.
 *
 *		stock = max(0, on_hand + backorder_limit - safety_stock - held - unshipped)
 */
#ifndef SKU_STORE_UNITS_H
#define SKU_STORE_UNITS_H

#define MAX_LOCATIONS 100

/* Units are then added to the first location, and taken in the order of the list. */
#define ANY_LOCATION (-1)

/* What a unit is to the shop.  The first three are on the shelf. */
typedef enum Stage
{
	STAGE_FREE,
	STAGE_HELD,
	STAGE_UNSHIPPED,
	STAGE_UNDECIDED, /* ordered while "shipping" is not chosen, and taken for gone */
	STAGE_GONE
} Stage;

typedef struct Units
{
	bool tracked; /* if not, the shelf is unknown, but promises are still counted */
	int64 held;
	int64 unshipped;
	int64 undecided;
	int64 backorder_limit;
	int64 safety_stock;

	/*
	 * By their place in the catalog's list; without a list there is one.  The first is
	 * below 0 if more has left than a count found, and the others are then empty.
	 */
	int locations;
	int64 at[MAX_LOCATIONS];
} Units;

static inline bool
stage_is_on_shelf(Stage stage)
{
	return stage <= STAGE_UNSHIPPED;
}

static inline int64
units_promised(const Units *units)
{
	return units->held + units->unshipped;
}

extern bool units_same_shelf(const Units *a, const Units *b);
extern bool units_equal(const Units *a, const Units *b);
extern int64 units_on_hand(const Units *units);
extern int64 units_balance(const Units *units); /* the stock, or minus the shortfall */

static inline int64
units_stock(const Units *units)
{
	return Max(units_balance(units), 0);
}

static inline int64
units_shortfall(const Units *units)
{
	return Max(-units_balance(units), 0);
}

/* What no order has of the shelf: the stock that a file gives beside limits. */
static inline int64
units_unpromised(const Units *units)
{
	return Max(units_on_hand(units) - units_promised(units), 0);
}

/* How many of so many further units would be sold without being there. */
extern int64 units_backordered(const Units *units, int64 count);

/* Whether so many free units can go to that stage. */
extern bool units_can_sell(const Units *units, Stage to, int64 count);
extern bool units_can_confirm(const Units *units, int64 held);

/* Returns how many of the units that leave the shelf it did not have. */
extern int64 units_move(Units *units, Stage from, Stage to, int location, int64 count);

/* These two start the tracking.  The second fails if no shelf gives that stock. */
extern void units_count(Units *units, int location, int64 on_hand);
extern bool units_state(Units *units, int64 stock);

#endif /* SKU_STORE_UNITS_H */
