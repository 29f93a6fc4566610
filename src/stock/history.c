/*
 * history.c
 *		Reading the ledger, opening it, and folding its old entries.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/snapmgr.h"

#include "stock/ledger.h"
#include "support/call.h"
#include "support/receiver.h"

PG_FUNCTION_INFO_V1(sku_stock_history);
PG_FUNCTION_INFO_V1(sku_latest_balances);

Datum
sku_stock_history(PG_FUNCTION_ARGS)
{
	DestReceiver *result;
	Companion *ledger;
	Args args = {0};
	char *id;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "product_id");
	result = receiver_returning(fcinfo);

	SPI_connect();
	ledger = ledger_require(catalog_open(PG_GETARG_OID(0)), "stock_history");
	id = call_optional_text(fcinfo, 1);
	args_add_text(&args, id);
	args_add_text(&args, call_optional_text(fcinfo, 2));
	if (access_permits_products(ledger, list_make1(id)))
		companion_search(
			ledger,
			psprintf(
				"SELECT at, sku_id, change, stock, reason, key, role FROM %s "
				"WHERE product_id OPERATOR(pg_catalog.=) $1 AND change IS NOT NULL "
				"AND ($2 IS NULL OR sku_id OPERATOR(pg_catalog.=) $2) ORDER BY 1, 2",
				ledger->name),
			&args, result);
	SPI_finish();
	return (Datum) 0;
}

/* An opening must see every product, whatever the snapshot and policies show. */
Datum
sku_latest_balances(PG_FUNCTION_ARGS)
{
	DestReceiver *result = receiver_returning(fcinfo);
	Catalog *catalog;
	Companion *ledger;
	Args args = {0};

	SPI_connect();
	catalog = catalog_open(PG_GETARG_OID(0));
	ledger = companion_open(catalog, "ledger", ACCESS_READ);
	if (!has_privs_of_role(GetUserId(), ledger->owner))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, get_rel_name(catalog->relid));

	args_add(&args, REGCLASSOID, ObjectIdGetDatum(catalog->relid));
	PushActiveSnapshot(GetLatestSnapshot());
	companion_search(ledger, "SELECT * FROM sku_store.ledger_balances($1)", &args,
					 result);
	PopActiveSnapshot();
	SPI_finish();
	return (Datum) 0;
}

/* Those that the UPDATE policies pass. */
static void
add_permitted_products(const Catalog *catalog, Args *args)
{
	Datum *ids;
	uint64 count;

	if (!access_has_policies(catalog))
	{
		args_add_null(args, TEXTARRAYOID);
		return;
	}
	count = statement_run_unlocked(
		psprintf("SELECT id FROM %s FOR KEY SHARE", catalog->name), &(Args){0});
	ids = palloc(count * sizeof(Datum));
	for (uint64 row = 0; row < count; row++)
		ids[row] = result_datum(row, 1);
	args_add_array(args, TEXTOID, ids, (int) count);
}

void
history_fold(const Catalog *catalog, const Args *cutoff)
{
	Companion *ledger = ledger_open(catalog);
	Args args = *cutoff;

	if (ledger == NULL)
		return;
	add_permitted_products(catalog, &args);
	args_add(&args, REGCLASSOID, ObjectIdGetDatum(catalog->relid));
	args_add_text(&args, GetUserNameFromId(GetUserId(), false));
	companion_run(ledger, "SELECT sku_store.fold_ledger($1, $2, $3, $4)", &args);
}
