/*
 * put.c
 *		Inserting or replacing a whole product.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "document/offer.h"
#include "support/call.h"
#include "table/misplaced.h"
#include "table/table.h"

PG_FUNCTION_INFO_V1(sku_put_product);

static const char *const outcome_names[] = {
	[PUT_CREATED] = "created",
	[PUT_UPDATED] = "updated",
	[PUT_UNCHANGED] = "unchanged",
	[PUT_CONFLICT] = "conflict",
};

static bool
says_off_shelf(const JsonbValue *product)
{
	JsonbValue status;

	return product != NULL && jv_field(product, "status", &status) &&
		   jv_is_string(&status, status_name(STATUS_OFF_SHELF));
}

/* Only a SKU's status takes it off sale. */
static void
refuse_delisting(const Catalog *catalog, Jsonb *doc, const JsonbValue *stored)
{
	JsonbValue product = jv_root(doc);

	if (says_off_shelf(&product) && !says_off_shelf(stored) &&
		product_keep_listed(&product) && !catalog_lists_field(catalog, "status"))
		misplaced_report(&(FieldPath){1, (char *[]){"status"}}, "skus.status");
}

static Jsonb *
normalize_or_raise(const Catalog *catalog, const JsonbValue *input,
				   const JsonbValue *stored)
{
	Problem problem;
	Jsonb *doc = product_normalize(input, stored, KEEP_LIVE_STOCK, &problem);

	if (doc == NULL)
		problem_raise(&problem);
	misplaced_refuse_units(catalog, input, stored);
	refuse_delisting(catalog, doc, stored);
	return doc;
}

/* The product's id; without one, raises the error that the domain would. */
static char *
require_id(const JsonbValue *input)
{
	JsonbValue id;
	Problem problem;

	if ((!jv_field(input, "_id", &id) || id.type != jbvString) &&
		!product_check(input, &problem))
		problem_raise(&problem);
	return jv_cstring(&id);
}

static PutOutcome
replace_product(const Catalog *catalog, const char *id, const JsonbValue *input,
				const StoredProduct *stored, const char *if_revision, int64 *version)
{
	JsonbValue before = jv_root(stored->doc);
	Jsonb *doc = normalize_or_raise(catalog, input, &before);
	JsonbValue after = jv_root(doc);

	*version = stored->version;
	if (if_revision != NULL && strcmp(if_revision, product_revision(&before)) != 0)
		return PUT_CONFLICT;
	if (jv_equal(&before, &after))
		return PUT_UNCHANGED;
	*version = catalog_write_product(catalog, id, stored, doc);
	return PUT_UPDATED;
}

/* *version is 0 if there is no row. */
static PutOutcome
put_product(const Catalog *catalog, const JsonbValue *input, const char *if_revision,
			int64 *version)
{
	char *id = require_id(input);
	StoredProduct stored;

	*version = 0;
	if (!catalog_lock_product(catalog, id, &stored))
	{
		Jsonb *doc;

		if (if_revision != NULL && if_revision[0] != '\0')
			return PUT_CONFLICT;
		doc = normalize_or_raise(catalog, input, NULL);
		if (catalog_insert_product(catalog, id, doc, CONFLICT_SKIPS, version))
			return PUT_CREATED;

		/*
		 * Another insert came first.  If we still see no row, a policy hides it or a
		 * trigger skipped ours, and a plain INSERT tells which.
		 */
		if (!catalog_lock_product(catalog, id, &stored))
		{
			if (!catalog_insert_product(catalog, id, doc, CONFLICT_FAILS, version))
				catalog_report_skipped_write(catalog, id);
			return PUT_CREATED;
		}
	}
	return replace_product(catalog, id, input, &stored, if_revision, version);
}

Datum
sku_put_product(PG_FUNCTION_ARGS)
{
	JsonbValue input;
	PutOutcome outcome;
	int64 version;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "doc");
	input = jv_root(PG_GETARG_JSONB_P(1));

	SPI_connect();
	outcome = put_product(catalog_open(PG_GETARG_OID(0)), &input,
						  call_optional_text(fcinfo, 2), &version);
	SPI_finish();

	return call_return_row(fcinfo,
						   (Datum[]){CStringGetTextDatum(outcome_names[outcome]),
									 CStringGetTextDatum(require_id(&input)),
									 Int64GetDatum(version)},
						   (bool[]){false, false, version == 0});
}
