/*
 * merge_search.c
 *		Finding what a merge has to change.
 *
 * Nothing may be missed, so this reads past the transaction's snapshot, as the check
 * of a foreign key does.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "editing/merge.h"
#include "keys/layout.h"

static char *
result_text(uint64 row, int column)
{
	return result_is_null(row, column) ? NULL :
										 TextDatumGetCString(result_datum(row, column));
}

/* Keeps our memory context current, since the results must outlive SPI's. */
static uint64
peek(const char *sql, const Args *args)
{
	MemoryContext caller = CurrentMemoryContext;
	uint64 rows;

	CommandCounterIncrement();
	PushActiveSnapshot(GetLatestSnapshot());
	rows = statement_search(sql, args, NULL);
	PopActiveSnapshot();
	MemoryContextSwitchTo(caller);
	return rows;
}

void
merge_plan(Merge *merge)
{
	peek("SELECT * FROM sku_store.plan_merge($1, $2, $3)", &merge->given);
	merge->attr = result_text(0, 1);
	merge->source = result_text(0, 2);
	merge->target = result_text(0, 3);
	merge->earlier = DatumGetArrayTypePCopy(result_datum(0, 4));
}

List *
merge_list_catalogs(void)
{
	uint64 rows = peek("SELECT * FROM sku_store.all_catalogs()", &(Args){0});
	List *relids = NIL;

	for (uint64 row = 0; row < rows; row++)
		relids = lappend_oid(relids, DatumGetObjectId(result_datum(row, 1)));
	return relids;
}

/*
 * Leaves the ids in SPI_tuptable; "only_id" may be NULL.  A filter cannot tell a merged
 * code from what it has become, so looking for those reads the whole catalog.
 */
static uint64
search_bearers(const Merge *merge, const Catalog *catalog, const char *only_id)
{
	Args args = {0};
	StringInfoData sql;
	FormerRole former;
	uint64 rows;

	args_add_text(&args, merge->attr);
	args_add_text(&args, merge->source);
	args_add(&args, TEXTARRAYOID, PointerGetDatum(merge->earlier));
	initStringInfo(&sql);
	appendStringInfo(&sql, "SELECT id FROM %s WHERE ", catalog->name);
	if (only_id != NULL)
		appendStringInfo(&sql, "id OPERATOR(pg_catalog.=) $%d AND ",
						 args_add_text(&args, only_id));

	if (ARR_NDIM(merge->earlier) > 0)
		appendStringInfoString(&sql,
							   "sku_store.attr_values(doc, $1) OPERATOR(pg_catalog.&&) "
							   "pg_catalog.array_append($3, $2)");
	else
	{
		JsonbValue filter = jv_object();

		Assert(merge->source != NULL);
		jv_set(&filter, psprintf("skus.attrs.%s", merge->attr),
			   jv_string(merge->source));
		appendStringInfo(&sql, "sku_store.matches(doc, $%d)",
						 args_add_jsonb(&args, jv_to_jsonb(&filter)));
	}
	appendStringInfoString(&sql, " ORDER BY id");

	former = merge_become_seeker(merge, catalog);
	rows = peek(sql.data, &args);
	access_resume(former);
	return rows;
}

/* It may have been dropped since it was listed, or only resemble a catalog. */
static bool
is_catalog(Oid relid)
{
	Relation relation = try_relation_open(relid, AccessShareLock);
	bool result = relation != NULL && layout_read(relation, &(Layout){0});

	if (relation != NULL)
		relation_close(relation, NoLock);
	return result;
}

Bearers *
merge_find_bearers(const Merge *merge, Oid relid)
{
	Bearers *bearers = palloc0(sizeof(Bearers));
	uint64 rows;

	if ((merge->source == NULL && ARR_NDIM(merge->earlier) == 0) || !is_catalog(relid))
		return NULL;
	bearers->catalog = catalog_open(relid);
	rows = search_bearers(merge, bearers->catalog, NULL);
	for (uint64 row = 0; row < rows; row++)
		bearers->ids = lappend(bearers->ids, result_text(row, 1));
	SPI_freetuptable(SPI_tuptable);

	if (rows > 0 && !access_can_update(bearers->catalog))
		merge_refuse(
			merge, bearers->catalog,
			"Some of its products have the value, and the role cannot update them.");
	return bearers;
}

/* The caller could not lock this product.  That is an error unless it was deleted. */
void
merge_check_missed(const Merge *merge, const Catalog *catalog, const char *id)
{
	if (search_bearers(merge, catalog, id) == 0)
		return;
	if (access_has_policies(catalog))
		merge_refuse(
			merge, catalog,
			"Row-level security keeps the role from a product that has the value.");
	ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			errmsg("could not serialize access due to concurrent insert"),
			errdetail("Product \"%s\" has been given the value meanwhile.", id),
			errhint("Retry the transaction."));
}
