/*
 * window.h
 *		Sale windows: a price that a SKU has from one time until another.
 */
#ifndef SKU_STORE_WINDOW_H
#define SKU_STORE_WINDOW_H

#include "datatype/timestamp.h"

#include "document/problem.h"

#define SALE_WINDOW_FIELD "sale_window"
#define REGULAR_PRICE_FIELD "regular_price"

/*
 * For every write: checks and completes the SKUs' windows, and gives each SKU the price
 * that is in force.  "stored" is what the product replaces, or NULL.  It edits in
 * place, and opens nothing unless there is a change.  Doing it twice does no more.
 */
extern bool product_settle_windows(JsonbValue *product, const JsonbValue *stored,
								   Problem *problem);
extern bool sku_settle_window(const Location *location, JsonbValue *sku,
							  const JsonbValue *stored);

/* Gives a stored SKU the form in which a user would state it: at its regular price. */
extern bool sku_undo_sale(JsonbValue *sku); /* whether it has a window */

/* What a buyer pays at this moment, though the stored SKU may not show it yet. */
extern Numeric sku_price_now(const JsonbValue *sku);

/* When the product next needs a write to show the right prices, or DT_NOEND. */
extern TimestampTz product_next_turn(const JsonbValue *product);

#endif /* SKU_STORE_WINDOW_H */
