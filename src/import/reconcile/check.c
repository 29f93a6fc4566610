/*
 * check.c
 *		Whether a draft can be stored, and if not, all the reasons.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "import/reconcile/reconcile.h"

static void
explain_sku(Import *import, Draft *draft, int index, const JsonbValue *stored)
{
	JsonbValue sku = jv_element(draft_skus(draft), index);
	JsonbValue alone = jv_object();
	JsonbValue sku_id;
	Problem problem;

	jv_set(&alone, "_id", jv_string(draft->origin.product));
	jv_append(jv_set(&alone, "skus", jv_array()), sku);
	alone = jv_root(jv_to_jsonb(&alone)); /* which shares nothing with the draft */
	if (product_normalize(&alone, stored, import->options.stock_rule, &problem))
		return;
	if (!jv_field(&sku, "sku_id", &sku_id))
		sku_id = jv_integer(index + 1);
	draft_fault(draft, draft_sku_origin(draft, index).line, problem.hint, "SKU %s: %s",
				jv_describe(&sku_id), problem.message);
}

/*
 * Checking stops at a product's first problem.  To find those of every SKU, each
 * with its own line, check the SKUs one by one.  Returns whether any was bad.
 */
static bool
explain_skus(Import *import, Draft *draft, const JsonbValue *stored)
{
	JsonbValue *skus = draft_skus(draft);
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext scratch;

	if (strlen(draft->origin.product) > MAX_ID_BYTES || skus == NULL ||
		jv_length(skus) > import->max_skus)
		return false;

	scratch = AllocSetContextCreate(caller, "import SKU", ALLOCSET_DEFAULT_SIZES);
	MemoryContextSwitchTo(scratch);
	for (int i = 0; i < jv_length(skus); i++)
	{
		CHECK_FOR_INTERRUPTS();
		explain_sku(import, draft, i, stored);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
	return draft->faulty;
}

Jsonb *
draft_check(Import *import, Draft *draft, const JsonbValue *stored)
{
	Problem problem;
	JsonbValue skus;
	Jsonb *doc =
		product_normalize(&draft->doc, stored, import->options.stock_rule, &problem);

	if (doc == NULL)
	{
		if (!explain_skus(import, draft, stored))
			draft_fault(draft, draft->origin.line, problem.hint, "%s", problem.message);
		return NULL;
	}

	skus = product_skus(&draft->doc);
	if (jv_length(&skus) <= import->max_skus)
		return doc;
	draft_fault(draft, draft->origin.line,
				"sku_store.configure_catalog() raises max_skus.",
				"the product has %d SKUs, and the catalog's max_skus is %d",
				jv_length(&skus), import->max_skus);
	return NULL;
}
