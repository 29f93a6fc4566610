/*
 * expiry.h
 *		Giving back the holds that are past their time.
 */
#ifndef SKU_STORE_EXPIRY_H
#define SKU_STORE_EXPIRY_H

#include "orders/order.h"

static inline bool
line_lacks_held_units(const Line *line)
{
	return line->outcome == OUTCOME_INSUFFICIENT_STOCK && line->held > 0;
}

extern bool hold_is_overdue(const Order *order); /* false for NULL */

/* For the clock.  False if it is overdue still, since another call has it. */
extern bool hold_lapse(const Catalog *catalog, const char *order_id);

/*
 * For lines that have been judged, under their products' locks: gives back overdue
 * holds on the products that lack units, but not the order "own_id".  If true, lock and
 * judge the lines again.
 */
extern bool holds_reclaim(const Catalog *catalog, List *lines, const char *own_id);

/* Whether that is worth trying for this line.  It takes no lock. */
extern bool holds_may_be_reclaimed(const Catalog *catalog, Line *line);

#endif /* SKU_STORE_EXPIRY_H */
