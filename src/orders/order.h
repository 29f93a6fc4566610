/*
 * order.h
 *		An order as the companion table keeps it, and what the calls on it share.
 */
#ifndef SKU_STORE_ORDER_H
#define SKU_STORE_ORDER_H

#include "datatype/timestamp.h"

#include "stock/basket.h"
#include "stock/request.h"
#include "table/ledger.h"

typedef enum OrderState
{
	ORDER_PLACED,
	ORDER_HELD,
	ORDER_CONFIRMED,
	ORDER_CANCELLED,
	ORDER_EXPIRED
} OrderState;

typedef struct Order
{
	const char *id;
	OrderState state;
	List *lines;			/* what it has bought, and what was returned of each */
	Interval *hold;			/* as place_order() was asked, or NULL */
	TimestampTz expires_at; /* while it is held */
	List *cancellation;		/* the rest, once cancelled; or expired after a return */
} Order;

typedef enum OrderLock
{
	ORDER_NO_LOCK,
	ORDER_LOCK,
	ORDER_LOCK_IF_FREE
} OrderLock;

typedef LinesAnswer (*OrderAction)(const Companion *orders, const Call *call);

/* order_table.c: these check no policies */
extern void order_start_hold(Order *order, TimestampTz now, const Interval *hold);
extern bool order_insert(const Companion *orders, Order *order); /* false: taken */
extern Order *order_read(const Companion *orders, const char *id, OrderLock lock);
extern void order_update(const Companion *orders, const Order *order);
extern void order_delete(const Companion *orders, const Order *order);
extern Jsonb *order_describe(const Companion *orders, const char *id); /* or NULL */

/* order.c: calls begin with (catalog, order_id), and this connects to SPI */
extern Companion *order_call_begin(FunctionCallInfo fcinfo, Access access, char **id);

/* order.c: the third argument, or NIL; lines that are named need a request id */
extern List *order_named_lines(FunctionCallInfo fcinfo, const Catalog *catalog,
							   LinesPurpose purpose, const char *request_id);

/* order.c: an order that policies hide is NULL, like one that is not there */
extern Order *order_lock(const Companion *orders, const char *id, OrderLock lock);
extern Outcome order_outcome(const Order *order); /* ok, unless it was given back */
extern LinesAnswer order_answer(const Order *order, List *lines, bool replayed);
extern int order_compare_intervals(const Interval *a, const Interval *b);
extern Interval *order_interval_arg(FunctionCallInfo fcinfo, int argno,
									const char *name);

extern List *order_bought_lines(List *record); /* but those that were dropped */

/* order.c: acts, or replays the answer to "request_id", which may be NULL */
extern LinesAnswer order_run_once(const Companion *orders, OrderAction action,
								  const Call *call, const char *request_id,
								  LineFormat format);

/* confirm.c: for a locked order in any state, or NULL */
extern LinesAnswer order_confirm(const Companion *orders, Order *order);

/* units.c */
extern void order_set_cause(Basket *basket, const Order *order, Reason reason);
extern List *order_remainder(const Order *order);
extern List *order_remainder_as_sold(const Order *order); /* with its answers */
extern Line *order_line(const Order *order, const Line *sought);
extern void order_give_back(Order *order, List *lines, Basket *basket);

/* units.c: the caller's lines, under the codes and identities that the order knows */
extern List *order_resolve(const Order *order, Basket *basket, List *lines);

/*
 * units.c: each fills in the answer of the caller's "line", for some "units" of it or
 * else for all.  "sold" is the order's own line.  Judging looks at no price.
 */
extern void order_judge(const Order *order, Basket *basket, Line *line, int64 units);
extern void order_take(const Order *order, Basket *basket, Line *sold, Line *line,
					   int64 units);
extern void order_release(const Order *order, Basket *basket, Line *sold, Line *line,
						  int64 units);
extern void order_confirm_line(Basket *basket, Line *sold);
extern void order_ship_line(Basket *basket, Line *sold, Line *line);

#endif /* SKU_STORE_ORDER_H */
