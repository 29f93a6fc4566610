/*
 * write.c
 *		Every statement that writes a product.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/acl.h"

#include "document/state.h"
#include "support/citus.h"
#include "support/own_objects.h"
#include "table/direct.h"
#include "table/format.h"

/* The write that we are making, so that its trigger can learn why. */
typedef struct Write
{
	const Catalog *catalog; /* NULL once the cause is taken */
	const char *id;			/* NULL for several new products */
} Write;

static Write under_way;

/* Users' triggers may call us again, so each write puts back the one that it found. */
#define WRITING(catalog, id, statement)                                                \
	do                                                                                 \
	{                                                                                  \
		Write outer = under_way;                                                       \
                                                                                       \
		under_way = (Write){catalog, id};                                              \
		PG_TRY();                                                                      \
		{                                                                              \
			statement;                                                                 \
		}                                                                              \
		PG_FINALLY();                                                                  \
		{                                                                              \
			under_way = outer;                                                         \
		}                                                                              \
		PG_END_TRY();                                                                  \
	} while (0)

bool
catalog_is_writing(const char *id)
{
	return under_way.catalog != NULL &&
		   (under_way.id == NULL || strcmp(under_way.id, id) == 0);
}

/* Any other row, or this one again, was written by plain SQL in a user's trigger. */
Cause
catalog_take_cause(Oid catalog, const char *id)
{
	Write write = under_way;

	if (write.catalog == NULL || write.catalog->relid != catalog ||
		(write.id != NULL && strcmp(write.id, id) != 0))
		return (Cause){REASON_EDIT};
	if (write.id != NULL)
		under_way.catalog = NULL;
	return write.catalog->cause;
}

static uint64
run_write(const Catalog *catalog, const char *id, const char *sql, const Args *args)
{
	WRITING(catalog, id, statement_run(sql, args));
	return SPI_processed;
}

/*
 * ON CONFLICT DO UPDATE locks the stored row even if it changes nothing, so a batch
 * locks old and new products together, in id order.  A role without UPDATE can lock no
 * row, now or later, and gets DO NOTHING.
 */
static const char *
conflict_clause(const Catalog *catalog, OnConflict on_conflict)
{
	if (on_conflict == CONFLICT_FAILS)
		return "";
	return pg_class_aclcheck(catalog->relid, GetUserId(), ACL_UPDATE) == ACLCHECK_OK ?
			   " ON CONFLICT (id) DO UPDATE SET doc = excluded.doc WHERE false" :
			   " ON CONFLICT (id) DO NOTHING";
}

/* For a Citus worker, which cannot ask catalog_is_writing().  No row has version 0. */
static const Jsonb *
sealed_as_new(const Jsonb *doc)
{
	JsonbValue product = jv_root(unconstify(Jsonb *, doc));

	if (!product_has_state(&product))
		jv_set(product_edit_sku(&product, 0), STATE_FIELD, jv_object());
	return product_seal(jv_to_jsonb(&product), 0);
}

bool
catalog_insert_product(const Catalog *catalog, const char *id, const Jsonb *doc,
					   OnConflict on_conflict, int64 *version)
{
	Args args = {0};
	bool inserted;

	args_add_text(&args, id);
	args_add_product(&args, citus_manages(catalog->relid) ? sealed_as_new(doc) : doc);
	inserted =
		run_write(
			catalog, id,
			psprintf("INSERT INTO %s (id, doc) VALUES ($1, $2)%s RETURNING version",
					 catalog->name, conflict_clause(catalog, on_conflict)),
			&args) > 0;
	if (inserted)
		*version = DatumGetInt64(result_datum(0, 1));
	SPI_freetuptable(SPI_tuptable);
	return inserted;
}

uint64
catalog_insert_products(const Catalog *catalog, Datum *ids, Datum *docs, int count,
						OnConflict on_conflict)
{
	Args args = {0};

	if (citus_manages(catalog->relid))
		for (int i = 0; i < count; i++)
			docs[i] = JsonbPGetDatum(sealed_as_new(DatumGetJsonbP(docs[i])));
	args_add_array(&args, TEXTOID, ids, count);
	args_add_array(&args, own_type(OWN_PRODUCT), docs, count);
	return run_write(
		catalog, NULL,
		psprintf("INSERT INTO %s (id, doc) "
				 "SELECT pg_catalog.unnest($1), pg_catalog.unnest($2)%s RETURNING id",
				 catalog->name, conflict_clause(catalog, on_conflict)),
		&args);
}

/*
 * After a lock wait, READ COMMITTED reads only the target row again.  So the test of
 * the stock and the new document are both computed from that row, with no subquery.
 */
bool
catalog_move_stock(const Catalog *catalog, const char *id, const char *sku_id,
				   int64 units, StoredProduct *result)
{
	volatile DirectResult direct = DIRECT_DECLINED;
	Args args = {0};

	WRITING(catalog, id,
			direct = direct_move_stock(catalog, id, sku_id, units, result));
	if (direct == DIRECT_DONE)
		format_require_data(catalog, result->doc);
	if (direct != DIRECT_DECLINED)
		return direct == DIRECT_DONE;

	args_add_text(&args, id);
	args_add_text(&args, sku_id);
	args_add_int64(&args, units);
	if (run_write(catalog, id,
				  psprintf("UPDATE %s SET doc = sku_store.move_stock(doc, $2, $3) "
						   "WHERE id OPERATOR(pg_catalog.=) $1 "
						   "AND sku_store.can_move_stock(doc, $2, $3) "
						   "RETURNING doc, version",
						   catalog->name),
				  &args) == 0)
		return false;
	result->doc = DatumGetJsonbP(result_datum(0, 1));
	result->version = DatumGetInt64(result_datum(0, 2));
	format_require_data(catalog, result->doc);
	return true;
}

/*
 * The caller has locked the row, so the UPDATE can miss only through a trigger: one
 * that skips it, or one that an earlier write fired and that changed this product.  We
 * must not overwrite that change.
 */
int64
catalog_write_product(const Catalog *catalog, const char *id,
					  const StoredProduct *locked, const Jsonb *doc)
{
	Args args = {0};
	volatile bool is_written = false;
	int64 version;

	format_require_data(catalog, locked->doc);
	WRITING(catalog, id, is_written = direct_write(catalog, id, locked, doc, &version));
	if (is_written)
		return version;

	args_add_text(&args, id);
	args_add_product(&args, product_seal(doc, locked->version));
	args_add_int64(&args, locked->version);
	if (run_write(catalog, id,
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
