/*
 * merge.c
 *		merge_value().
 */
#include "postgres.h"

#include "miscadmin.h"
#include "tcop/utility.h"

#include "editing/merge.h"
#include "support/call.h"
#include "vocabulary/vocabulary.h"

PG_FUNCTION_INFO_V1(sku_merge_value);

/* Writes as the vocabulary's owner.  EXECUTE on merge_value() is the permission. */
static void
record_merge(const Merge *merge)
{
	Args args = {0};

	args_add_text(&args, merge->attr);
	args_add_text(&args, merge->source);
	args_add_text(&args, merge->target);
	SPI_connect();
	access_run_as(vocabulary_owner(), "SELECT sku_store.record_merge($1, $2, $3)",
				  &args);
	SPI_finish();
}

/* Returns whether a SKU had a code that now means the target. */
static bool
replace_codes(const Merge *merge, JsonbValue *product)
{
	JsonbValue *skus = jv_edit_field(product, "skus");
	bool changed = false;

	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *attrs = jv_edit_field(jv_edit_element(skus, i), "attrs");
		JsonbValue *code = jv_edit_field(attrs, merge->attr);
		char *meant;

		if (code == NULL || jv_is_string(code, merge->target))
			continue;
		meant = vocabulary_resolve_value(merge->attr, JV_BYTES(code), NULL);
		if (meant != NULL && strcmp(meant, merge->target) == 0)
		{
			*code = jv_string(merge->target);
			changed = true;
		}
	}
	return changed;
}

static Jsonb *
checked_result(const Catalog *catalog, const char *id, const JsonbValue *edited)
{
	Jsonb *doc = jv_to_jsonb(edited);
	JsonbValue product = jv_root(doc);
	Problem problem;

	if (!product_check(&product, &problem))
		ereport(
			ERROR, errcode(problem.sqlstate),
			errmsg("after the merge, %s", problem.message),
			errdetail("In product \"%s\" of catalog %s.", id, catalog->name),
			errhint("Remove one of them, or give it another value, and merge again."));
	return doc;
}

/* Has an SPI connection of its own, to free its memory after each product. */
static bool
rewrite_product(const Merge *merge, const Catalog *catalog, const char *id)
{
	StoredProduct stored;
	bool changed = false;

	CHECK_FOR_INTERRUPTS();
	SPI_connect();
	if (catalog_lock_product(catalog, id, &stored))
	{
		JsonbValue product = jv_root(stored.doc);

		changed = replace_codes(merge, &product);
		if (changed)
			catalog_write_product(catalog, id, &stored,
								  checked_result(catalog, id, &product));
	}
	SPI_finish();
	return changed;
}

Datum
sku_merge_value(PG_FUNCTION_ARGS)
{
	static const char *const arg_names[] = {"attr", "code", "into_code"};
	Merge merge = {0};
	int64 changed = 0;
	ListCell *cell;
	ListCell *id;

	for (int i = 0; i < (int) lengthof(arg_names); i++)
	{
		call_require_arg(fcinfo, i, arg_names[i]);
		args_add_text(&merge.given, call_optional_text(fcinfo, i));
	}
	PreventCommandIfReadOnly("merge_value()");

	merge_lock(&merge);
	if (merge.source != NULL)
		record_merge(&merge);
	foreach(cell, merge.bearers)
	{
		const Bearers *bearers = lfirst(cell);
		FormerRole former = merge_become_writer(bearers->catalog);

		foreach(id, bearers->ids)
			changed += rewrite_product(&merge, bearers->catalog, lfirst(id));
		access_resume(former);
	}
	PG_RETURN_INT64(changed);
}
