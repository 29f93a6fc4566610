/*
 * read.c
 *		Reading and locking one product.
 */
#include "postgres.h"

#include "table/direct.h"
#include "table/snapshot.h"

static bool
select_row(const Catalog *catalog, const char *id, const char *columns,
		   const char *locking)
{
	Args args = {0};

	args_add_text(&args, id);
	return statement_run(
			   psprintf("SELECT %s FROM %s WHERE id OPERATOR(pg_catalog.=) $1%s",
						columns, catalog->name, locking),
			   &args) > 0;
}

/*
 * SELECT ... FOR UPDATE can miss a product that exists.  If another transaction deletes
 * it and inserts it again, we wait for the old row, and then find that one gone.  So
 * after a miss we look without locking, and try again if the product is there.  Two
 * misses of the same row version mean that a policy lets us read it but not lock it.
 */
static bool
lock_row(const Catalog *catalog, const char *id, const char *columns,
		 const char *locking)
{
	TransactionId writer = InvalidTransactionId;

	while (!select_row(catalog, id, columns, locking))
	{
		TransactionId previous = writer;

		SPI_freetuptable(SPI_tuptable);
		if (!select_row(catalog, id, "xmin", ""))
		{
			snapshot_require_rows(
				catalog->relid); /* we may have waited for a partition */
			return false;
		}
		writer = DatumGetTransactionId(result_datum(0, 1));
		if (writer == previous)
			return false;
	}
	return true;
}

static bool
take_product(bool found, StoredProduct *stored)
{
	if (found)
	{
		stored->doc = DatumGetJsonbPCopy(result_datum(0, 1));
		stored->version = DatumGetInt64(result_datum(0, 2));
		ItemPointerSetInvalid(&stored->row);
	}
	SPI_freetuptable(SPI_tuptable);
	return found;
}

bool
catalog_read_product(const Catalog *catalog, const char *id, StoredProduct *stored)
{
	return take_product(select_row(catalog, id, "doc, version", ""), stored);
}

bool
catalog_lock_product(const Catalog *catalog, const char *id, StoredProduct *stored)
{
	return direct_lock(catalog, id, stored) ||
		   take_product(lock_row(catalog, id, "doc, version", " FOR NO KEY UPDATE"),
						stored);
}

bool
catalog_pin_product(const Catalog *catalog, const char *id)
{
	return lock_row(catalog, id, "1", " FOR KEY SHARE");
}
