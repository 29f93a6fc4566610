/*
 * format.c
 *		Keeping calls and writes off a catalog that has not been upgraded.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "document/state.h"
#include "support/alarm.h"
#include "support/call.h"
#include "support/citus.h"
#include "support/version.h"
#include "table/companion.h"
#include "table/format.h"
#include "table/row.h"

PG_FUNCTION_INFO_V1(sku_current_format);
PG_FUNCTION_INFO_V1(sku_catalog_format);
PG_FUNCTION_INFO_V1(sku_catalog_settings);
PG_FUNCTION_INFO_V1(sku_upgrade_catalog);

const Settings *
format_require(Relation table)
{
	const Settings *settings;
	char *name;

	version_require();
	settings = settings_of(table);
	if (settings->format == CATALOG_FORMAT)
		return settings;

	name = table_sql_name(relation_open(row_catalog(table), AccessShareLock));
	ereport(
		ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
		errmsg("catalog %s has format %d, but this version needs format %d", name,
			   settings->format, CATALOG_FORMAT),
		settings->format < CATALOG_FORMAT ?
			errhint("SELECT sku_store.upgrade_catalog(%s);", quote_literal_cstr(name)) :
			errhint("Install the later version of sku_store that stored it."));
}

void
format_report_old_orders(const Catalog *catalog)
{
	ereport(
		ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
		errmsg("catalog %s has orders that an earlier version stored", catalog->name),
		errhint("SELECT sku_store.upgrade_catalog(%s);",
				quote_literal_cstr(catalog->name)));
}

/*
 * No order can join those of the dump, so one speaks for all.  But place_order() stores
 * its own before it writes a product.
 */
static bool
first_order_is_old(const Catalog *catalog)
{
	const Companion *orders = companion_open(catalog, "orders", ACCESS_RECORD);

	companion_run(
		orders,
		psprintf("SELECT lines OPERATOR(pg_catalog.@?) '$[*].identity' FROM %s"
				 " WHERE lines OPERATOR(pg_catalog.<>) '[]'"
				 " AND placed_at OPERATOR(pg_catalog.<) pg_catalog.now()"
				 " ORDER BY order_id LIMIT 1",
				 orders->name),
		&(Args){0});
	return SPI_processed > 0 && !DatumGetBool(result_datum(0, 1));
}

/* Earlier versions counted no moves.  This spares most new sessions the query. */
static bool
has_moved_twice(Jsonb *doc)
{
	JsonbValue product = jv_root(doc);
	SkuList list = product_read_skus(&product);

	for (int i = 0; i < list.count; i++)
		if (sku_moves(&list.skus[i]) > 1)
			return true;
	return false;
}

/* On Citus the query would make a sale need every worker. */
void
format_require_data(const Catalog *catalog, Jsonb *doc)
{
	if (likely(catalog->settings->is_data_checked))
		return;
	if (!has_moved_twice(doc) && companion_exists(catalog, "orders") &&
		!citus_manages(catalog->relid) && first_order_is_old(catalog))
		format_report_old_orders(catalog);
	unconstify(Settings *, catalog->settings)->is_data_checked = true;
}

Datum
sku_current_format(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(CATALOG_FORMAT);
}

Datum
sku_catalog_format(PG_FUNCTION_ARGS)
{
	call_require_arg(fcinfo, 0, "catalog");
	PG_RETURN_INT32(catalog_open_any_format(PG_GETARG_OID(0))->settings->format);
}

Datum
sku_catalog_settings(PG_FUNCTION_ARGS)
{
	const Catalog *catalog = catalog_open_any_format(PG_GETARG_OID(0));

	PG_RETURN_JSONB_P(DatumGetJsonbPCopy(PointerGetDatum(catalog->settings->stored)));
}

/*
 * A superuser steps down to the owner, as for VACUUM, and so lends nothing to the
 * catalog's constraints and index expressions.
 */
Datum
sku_upgrade_catalog(PG_FUNCTION_ARGS)
{
	const Catalog *catalog;
	Args args = {0};
	FormerRole former;

	call_require_arg(fcinfo, 0, "catalog");

	/* A second upgrade waits here, with no lock on the table to deadlock the first. */
	LockDatabaseObject(RelationRelationId, PG_GETARG_OID(0), 0, ExclusiveLock);
	catalog = catalog_open_any_format(PG_GETARG_OID(0));
	if (!has_privs_of_role(GetUserId(), catalog->owner))
		aclcheck_error(ACLCHECK_NOT_OWNER, OBJECT_TABLE, get_rel_name(catalog->relid));

	SPI_connect();
	args_add(&args, REGCLASSOID, ObjectIdGetDatum(catalog->relid));

	/*
	 * Under 1.0, partitions did not follow their catalog to a new owner.  On Citus, two
	 * roles that altered one table would deadlock.
	 */
	if (catalog->settings->format < CATALOG_FORMAT)
		statement_run("SELECT sku_store.align_companions($1)"
					  " WHERE NOT sku_store.is_distributed($1)",
					  &args);
	former = access_become(catalog->owner, get_rel_namespace(catalog->relid),
						   SECURITY_RESTRICTED_OPERATION);
	statement_run("SELECT sku_store.run_upgrade($1)", &args);
	access_resume(former);
	alarm_set(GetCurrentTimestamp());
	SPI_finish();
	PG_RETURN_VOID();
}
