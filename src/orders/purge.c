/*
 * purge.c
 *		purge_history(): forgetting old orders, request keys and changes of stock.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "orders/order.h"
#include "stock/history.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_purge_history);

#define IS_OLD "changed_at OPERATOR(pg_catalog.<=) $1"

typedef struct History
{
	const char *kind;
	const char *key;
	const char *condition; /* $1 is the cutoff */
} History;

/* In the order of locking. */
static const History histories[] = {
	{"requests", "request_id", IS_OLD},
	{"orders", "order_id",
	 IS_OLD
	 " AND expires_at IS NULL AND NOT lines OPERATOR(pg_catalog.@?) '$[*].promised'"},
};

static uint64
purge_if_permitted(const Companion *table, const History *history, Args args,
				   const char *key)
{
	char *row = psprintf("FROM %s WHERE %s AND %s OPERATOR(pg_catalog.=) $2",
						 table->name, history->condition, history->key);

	args_add_text(&args, key);
	if (companion_run(table, psprintf("SELECT lines::pg_catalog.jsonb %s", row),
					  &args) == 0 ||
		!request_permits_lines(table,
							   lines_from_record(DatumGetJsonbP(result_datum(0, 1)))))
		return 0;
	return companion_run(table, psprintf("DELETE %s", row), &args);
}

/* Each page has its own SPI connection, which frees its memory. */
static uint64
purge_row_by_row(const Companion *table, const History *history, const Args *cutoff)
{
	char *sql = psprintf("SELECT %s::pg_catalog.text FROM %s WHERE %s "
						 "AND %s OPERATOR(pg_catalog.>) $2 ORDER BY 1 LIMIT 200",
						 history->key, table->name, history->condition, history->key);
	char *last_key = pstrdup("");
	uint64 purged = 0;
	uint64 rows;

	do
	{
		Args args = *cutoff;
		List *keys = NIL;
		ListCell *cell;

		args_add_text(&args, last_key);
		rows = companion_run(table, sql, &args);
		for (uint64 row = 0; row < rows; row++)
			keys = lappend(keys, last_key = TextDatumGetCString(result_datum(row, 1)));

		SPI_connect();
		foreach(cell, keys)
			purged += purge_if_permitted(table, history, *cutoff, lfirst(cell));
		SPI_finish();
	} while (rows > 0);
	return purged;
}

static uint64
purge(const Catalog *catalog, const History *history, const Args *cutoff)
{
	Companion *table = companion_open(catalog, history->kind, ACCESS_PURGE);

	if (access_has_policies(catalog))
		return purge_row_by_row(table, history, cutoff);
	return companion_run(
		table, psprintf("DELETE FROM %s WHERE %s", table->name, history->condition),
		cutoff);
}

Datum
sku_purge_history(PG_FUNCTION_ARGS)
{
	Args cutoff = {0};
	Catalog *catalog;
	int64 purged = 0;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "older_than");
	args_add(&cutoff, TIMESTAMPTZOID,
			 DirectFunctionCall2(
				 timestamptz_mi_interval, TimestampTzGetDatum(GetCurrentTimestamp()),
				 IntervalPGetDatum(order_interval_arg(fcinfo, 1, "older_than"))));

	SPI_connect();
	catalog = catalog_open(PG_GETARG_OID(0));
	for (size_t i = 0; i < lengthof(histories); i++)
		purged += purge(catalog, &histories[i], &cutoff);
	history_fold(catalog, &cutoff);
	SPI_finish();
	PG_RETURN_INT64(purged);
}
