/*
 * chores.c
 *		What falls due: holds lapse, and sale windows start and end.
 */
#include "postgres.h"

#include "clock/clock.h"
#include "document/window.h"
#include "orders/expiry.h"

/* Each chore has a partial index on these two columns. */
static char *
list_statement(const char *table, const char *time, const char *id)
{
	return psprintf("SELECT %s::pg_catalog.timestamptz, %s::pg_catalog.text FROM %s "
					"WHERE %s IS NOT NULL AND (%s, %s) OPERATOR(pg_catalog.>) ($1, $2) "
					"ORDER BY 1, 2 LIMIT $3",
					time, id, table, time, time, id);
}

static uint64
list_holds(const Catalog *catalog, const Args *args)
{
	Companion *orders = companion_open(catalog, "orders", ACCESS_WRITE);

	return companion_run(orders, list_statement(orders->name, "expires_at", "order_id"),
						 args);
}

static uint64
list_windows(const Catalog *catalog, const Args *args)
{
	return statement_run(
		list_statement(catalog->name, "sku_store.keys_next_turn(search_keys)", "id"),
		args);
}

static bool
turn_window(const Catalog *catalog, const char *id)
{
	StoredProduct stored;
	JsonbValue before;
	JsonbValue product;
	Problem problem;

	if (!catalog_lock_product(catalog, id, &stored))
		return true;
	product = before = jv_root(stored.doc);
	if (!product_settle_windows(&product, &before, &problem))
		problem_raise(&problem);
	if (product.type != jbvBinary)
		catalog_write_product(catalog, id, &stored, jv_to_jsonb(&product));
	return true;
}

const Chore lapse_holds = {"hold of order", list_holds, hold_lapse};
const Chore turn_windows = {"sale window of product", list_windows, turn_window};
