/*
 * access.c
 *		Extending a catalog's grants and policies to its orders and request keys.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/relation.h"
#include "access/xact.h"
#include "catalog/pg_namespace.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/rls.h"
#include "utils/syscache.h"

#include "document/state.h"
#include "support/citus.h"
#include "table/companion.h"

static bool
has_privilege(const Catalog *catalog, AclMode privilege)
{
	return pg_class_aclcheck(catalog->relid, GetUserId(), privilege) == ACLCHECK_OK ||
		   ((privilege & ACL_ALL_RIGHTS_COLUMN) != 0 &&
			pg_attribute_aclcheck(catalog->relid, get_attnum(catalog->relid, "doc"),
								  GetUserId(), privilege) == ACLCHECK_OK);
}

static void
require_privilege(const Catalog *catalog, AclMode privilege)
{
	if (!has_privilege(catalog, privilege))
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_TABLE, get_rel_name(catalog->relid));
}

bool
access_can_update(const Catalog *catalog)
{
	return compat_may_use_schema(get_rel_namespace(catalog->relid)) &&
		   has_privilege(catalog, ACL_SELECT) && has_privilege(catalog, ACL_UPDATE);
}

/* A role that only reads products, such as a storefront's, may not read orders. */
void
access_require_reading(const Catalog *catalog, const char *kind, Oid companion)
{
	if (pg_class_aclcheck(companion, GetUserId(), ACL_SELECT) == ACLCHECK_OK)
		return;
	require_privilege(catalog, ACL_SELECT);
	if (!has_privilege(catalog, ACL_UPDATE))
		ereport(
			ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
			errmsg("permission denied for the %s of catalog %s", kind, catalog->name),
			errhint("It takes SELECT on table %s, or UPDATE on the catalog.",
					quote_identifier(get_rel_name(companion))));
}

void
access_require(const Catalog *catalog, Access access)
{
	if (access == ACCESS_RECORD || access == ACCESS_READ)
		return;
	require_privilege(catalog, ACL_SELECT);
	require_privilege(catalog, ACL_UPDATE);
	if (access == ACCESS_PURGE)
		require_privilege(catalog, ACL_DELETE);
}

/*
 * Triggers that fire meanwhile must not find the caller's tables or functions,
 * least of all temporary ones.  A schema that is named after the role counts
 * only if it is the role's.
 */
static char *
safe_search_path(Oid role, Oid schema)
{
	HeapTuple home =
		SearchSysCache1(NAMESPACENAME, CStringGetDatum(GetUserNameFromId(role, false)));
	bool has_home = false;

	if (HeapTupleIsValid(home))
	{
		has_home = ((Form_pg_namespace) GETSTRUCT(home))->nspowner == role;
		ReleaseSysCache(home);
	}
	return psprintf("pg_catalog, %s, %ssku_store, pg_temp",
					OidIsValid(schema) ? quote_identifier(get_namespace_name(schema)) :
										 "sku_store",
					has_home ? "\"$user\", " : "");
}

/* After an error, the abort restores it all. */
FormerRole
access_become(Oid role, Oid schema, int security)
{
	FormerRole former = {.settings = NewGUCNestLevel()};

	GetUserIdAndSecContext(&former.role, &former.security);
	if (role != former.role)
		(void) set_config_option("search_path", safe_search_path(role, schema),
								 PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
								 false);
	SetUserIdAndSecContext(role,
						   former.security | SECURITY_LOCAL_USERID_CHANGE | security);
	return former;
}

/* Also undoes any SET by code that ran in a security-restricted operation. */
void
access_resume(FormerRole former)
{
	AtEOXact_GUC(!InSecurityRestrictedOperation(), former.settings);
	SetUserIdAndSecContext(former.role, former.security);
}

/* Runs one statement as another role, the way that a foreign key runs its checks. */
uint64
access_run_in(Oid role, Oid schema, const char *sql, const Args *args,
			  DestReceiver *search_dest)
{
	FormerRole former = access_become(role, schema, SECURITY_NOFORCE_RLS);
	uint64 rows = search_dest ? statement_search(sql, args, search_dest) :
								statement_run(sql, args);

	access_resume(former);
	return rows;
}

uint64
access_run_as(Oid role, const char *sql, const Args *args)
{
	return access_run_in(role, InvalidOid, sql, args, NULL);
}

bool
access_has_policies(const Catalog *catalog)
{
	return check_enable_rls(catalog->relid, InvalidOid, false) == RLS_ENABLED;
}

/* A later product with the same id is another product. */
static bool
is_same_product(const ProductRef *product, Jsonb *doc)
{
	JsonbValue stored = jv_root(doc);

	return product->identity == NULL ||
		   identity_is_of(product->identity, product_identity(&stored));
}

/* Only a lock brings in the UPDATE policies on a Citus worker. */
static bool
may_update(const Catalog *catalog, const ProductRef *product, const Args *id)
{
	if (XactReadOnly && citus_manages(catalog->relid))
		ereport(
			ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			errmsg(
				"cannot apply the UPDATE policies of distributed catalog %s in a read-only transaction",
				catalog->name),
			errhint(
				"Use a transaction that may write, or a role that has SELECT on the orders or the ledger and no UPDATE on the catalog."));
	return statement_run_unlocked(
			   psprintf(
				   "SELECT doc FROM %s WHERE id OPERATOR(pg_catalog.=) $1 FOR KEY SHARE",
				   catalog->name),
			   id) > 0 &&
		   is_same_product(product, DatumGetJsonbP(result_datum(0, 1)));
}

/*
 * Any locking clause brings in the UPDATE policies, and this one neither waits
 * for a sale nor holds one up.  A purge may meet every product, and a read may be on a
 * standby, so these lock none.
 *
 * A role that can update is judged by those policies even if it may SELECT from the
 * companion: default privileges grant that, and all sellers may see all products.
 */
static bool
caller_reaches(const Companion *companion, const ProductRef *product, const Args *id)
{
	StoredProduct stored;

	if (companion->access == ACCESS_PURGE ||
		(companion->access == ACCESS_READ &&
		 has_privilege(companion->catalog, ACL_UPDATE)))
		return may_update(companion->catalog, product, id);
	return (companion->access == ACCESS_READ ||
			catalog_pin_product(companion->catalog, product->id)) &&
		   catalog_read_product(companion->catalog, product->id, &stored) &&
		   is_same_product(product, stored.doc);
}

/* Citus workers know nothing of SECURITY_NOFORCE_RLS. */
bool
access_owner_sees_all(const Catalog *catalog)
{
	Relation table = relation_open(catalog->relid, NoLock);
	bool forced = table->rd_rel->relforcerowsecurity;

	relation_close(table, NoLock);
	return !forced || !citus_is_installed();
}

/*
 * The plan cache does not know that we lift forced row-level security here.  So no
 * other statement has this text, or it might reuse a plan that lacks the policies.
 */
static bool
product_may_exist(const Catalog *catalog, const ProductRef *product, const Args *id)
{
	if (!access_owner_sees_all(catalog))
		return true;
	return access_run_as(catalog->owner,
						 psprintf("SELECT doc AS despite_policies FROM %s "
								  "WHERE id OPERATOR(pg_catalog.=) $1",
								  catalog->name),
						 id) > 0 &&
		   is_same_product(product, DatumGetJsonbP(result_datum(0, 1)));
}

/*
 * Under row-level security, a record is the caller's if the policies pass all
 * of its products that still exist, and there is at least one.
 */
bool
access_permits_products(const Companion *companion, List *products)
{
	bool reached_any = false;
	ListCell *cell;

	if (!access_has_policies(companion->catalog))
		return true;

	foreach(cell, products)
	{
		const ProductRef *product = lfirst(cell);
		Args id = {0};

		args_add_text(&id, product->id);
		if (caller_reaches(companion, product, &id))
			reached_any = true;
		else if (product_may_exist(companion->catalog, product, &id))
			return false;
	}
	return reached_any;
}
