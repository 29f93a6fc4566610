/*
 * store.c
 *		Reading, locking and rewriting one product.
 */
#include "postgres.h"

#include "catalog/table.h"

static bool
select_product(const Catalog *catalog, const char *id, const char *locking,
			   StoredProduct *stored)
{
	Args args = {0};
	bool found;

	args_add_text(&args, id);
	found =
		statement_run(
			psprintf("SELECT doc, version FROM %s WHERE id OPERATOR(pg_catalog.=) $1%s",
					 catalog->name, locking),
			&args) > 0;
	if (found)
	{
		stored->doc = DatumGetJsonbPCopy(result_datum(0, 1));
		stored->version = DatumGetInt64(result_datum(0, 2));
	}
	SPI_freetuptable(SPI_tuptable);
	return found;
}

bool
catalog_read_product(const Catalog *catalog, const char *id, StoredProduct *stored)
{
	return select_product(catalog, id, "", stored);
}

bool
catalog_lock_product(const Catalog *catalog, const char *id, StoredProduct *stored)
{
	return select_product(catalog, id, " FOR NO KEY UPDATE", stored);
}

/*
 * The caller has locked the row, so only a trigger can make us miss it.  One that
 * an earlier write fired may have changed it, which we must not undo.
 */
int64
catalog_write_product(const Catalog *catalog, const char *id, int64 locked_version,
					  const Jsonb *doc)
{
	Args args = {0};
	int64 version;

	args_add_text(&args, id);
	args_add_product(&args, doc);
	args_add_int64(&args, locked_version);
	if (statement_run(
			psprintf("UPDATE %s SET doc = $2 WHERE id OPERATOR(pg_catalog.=) $1 "
					 "AND version OPERATOR(pg_catalog.=) $3 RETURNING version",
					 catalog->name),
			&args) == 0)
		catalog_report_skipped_write(catalog, id);
	version = DatumGetInt64(result_datum(0, 1));
	SPI_freetuptable(SPI_tuptable);
	return version;
}

void
catalog_report_skipped_write(const Catalog *catalog, const char *id)
{
	ereport(ERROR, errcode(ERRCODE_TRIGGERED_ACTION_EXCEPTION),
			errmsg("product \"%s\" was not written", id),
			errdetail("A trigger on catalog %s skipped the row, or changed it first.",
					  catalog->name));
}
