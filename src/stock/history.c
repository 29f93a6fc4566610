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

#include "document/state.h"
#include "stock/history.h"
#include "support/call.h"
#include "support/receiver.h"
#include "table/ledger.h"

PG_FUNCTION_INFO_V1(sku_stock_history);
PG_FUNCTION_INFO_V1(sku_latest_balances);

/*
 * Binds $3 to the product's identity, and $4 to the lineage of the SKU with that code.
 * Returns whether there is such a product.
 */
static bool
add_kinship(const Catalog *catalog, const char *id, const char *sku_id, Args *args)
{
	StoredProduct stored;
	JsonbValue product;
	JsonbValue lineage = jv_null();
	Sku sku;
	bool found = catalog_read_product(catalog, id, &stored);

	if (found)
		product = jv_root(stored.doc);
	if (found && sku_id &&
		product_find_sku(&product, sku_id, strlen(sku_id), &sku) >= 0)
		lineage = sku_lineage(&sku);
	args_add_text(args, found ? product_identity(&product) : NULL);
	args_add_text(args, lineage.type == jbvString ? jv_cstring(&lineage) : NULL);
	return found;
}

#define EQUALS " OPERATOR(pg_catalog.=) "

/* A product's history begins where the last other one with its id was deleted. */
static char *
history_query(const Companion *ledger)
{
	return psprintf(
		"SELECT at, sku_id, change, stock, reason, key, role, location FROM %1$s "
		"WHERE product_id" EQUALS "$1 AND change IS NOT NULL AND ($2 IS NULL OR "
		"COALESCE(COALESCE(lineage, sku_id)" EQUALS "$4, sku_id" EQUALS "$2)) "
		"AND at OPERATOR(pg_catalog.>) ALL (SELECT at FROM %1$s WHERE $5 AND "
		"product_id" EQUALS "$1 AND reason" EQUALS "'deletion' AND "
		"(key" EQUALS "$3) IS NOT TRUE) ORDER BY 1, 2",
		ledger->name);
}

Datum
sku_stock_history(PG_FUNCTION_ARGS)
{
	DestReceiver *result;
	Companion *ledger;
	Args args = {0};
	char *id;
	char *sku_id = call_optional_text(fcinfo, 2);
	bool exists;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "product_id");
	result = receiver_returning(fcinfo);

	SPI_connect();
	ledger = ledger_require(catalog_open(PG_GETARG_OID(0)), "stock_history");
	id = call_optional_text(fcinfo, 1);
	args_add_text(&args, id);
	args_add_text(&args, sku_id);
	exists = add_kinship(ledger->catalog, id, sku_id, &args);
	args_add(&args, BOOLOID, BoolGetDatum(exists));
	if (access_permits_products(ledger, list_make1(&(ProductRef){id})))
		companion_search(ledger, history_query(ledger), &args, result);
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
