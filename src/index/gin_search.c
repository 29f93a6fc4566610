/*
 * gin_search.c
 *		The support functions through which GIN runs a plan.
 */
#include "postgres.h"

#include "access/gin.h"
#include "miscadmin.h"

#include "index/gin_entries.h"
#include "index/gin_plan.h"

PG_FUNCTION_INFO_V1(sku_gin_extract_query);
PG_FUNCTION_INFO_V1(sku_gin_compare_partial);
PG_FUNCTION_INFO_V1(sku_gin_triconsistent);

static List *
number_entries(Formula *formula, List *entries)
{
	ListCell *cell;

	check_stack_depth();
	if (formula->op == FORMULA_ENTRY)
	{
		formula->number = list_length(entries);
		return lappend(entries, formula);
	}
	foreach(cell, formula->children)
		entries = number_entries(lfirst(cell), entries);
	return entries;
}

/*
 * Entry 0 is that of the unlisted products, and its extra data is the GinPlan.
 * That of a range of buckets is the last bucket.
 */
Datum
sku_gin_extract_query(PG_FUNCTION_ARGS)
{
	const KeyFilter *filter = PG_GETARG_KEY_FILTER(0);
	int32 *nentries = (int32 *) PG_GETARG_POINTER(1);
	bool **is_range = (bool **) PG_GETARG_POINTER(3);
	Pointer **extra_data = (Pointer **) PG_GETARG_POINTER(4);
	int32 *search_mode = (int32 *) PG_GETARG_POINTER(6);
	GinPlan *plan = gin_plan(filter);
	Formula unlisted = {.op = FORMULA_ENTRY, .entry = entry_unlisted()};
	List *leaves;
	Datum *entries;

	if (plan->formula == NULL)
	{
		*nentries = 0;
		*search_mode = GIN_SEARCH_MODE_ALL;
		PG_RETURN_POINTER(NULL);
	}

	leaves = number_entries(plan->formula, list_make1(&unlisted));
	*nentries = list_length(leaves);
	entries = palloc(*nentries * sizeof(Datum));
	*is_range = palloc(*nentries * sizeof(bool));
	*extra_data = palloc(*nentries * sizeof(Pointer));
	for (int i = 0; i < *nentries; i++)
	{
		const Formula *leaf = list_nth(leaves, i);

		entries[i] = leaf->entry;
		(*is_range)[i] = leaf->only_prices;
		(*extra_data)[i] = i == 0 ? (Pointer) plan : DatumGetPointer(leaf->last_entry);
	}
	PG_RETURN_POINTER(entries);
}

/* GIN starts at a range's first bucket; a positive result ends the range. */
Datum
sku_gin_compare_partial(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(entry_compare(PG_GETARG_DATUM(1), PG_GETARG_DATUM(3)) > 0);
}

static GinTernaryValue
evaluate(const Formula *formula, const GinTernaryValue *present)
{
	GinTernaryValue deciding = formula->op == FORMULA_OR ? GIN_TRUE : GIN_FALSE;
	GinTernaryValue result = formula->op == FORMULA_OR ? GIN_FALSE : GIN_TRUE;
	ListCell *cell;

	if (formula->op == FORMULA_ENTRY)
		return present[formula->number];
	foreach(cell, formula->children)
	{
		GinTernaryValue value = evaluate(lfirst(cell), present);

		if (value == deciding)
			return deciding;
		if (value == GIN_MAYBE)
			result = GIN_MAYBE;
	}
	return result;
}

Datum
sku_gin_triconsistent(PG_FUNCTION_ARGS)
{
	const GinTernaryValue *present = (GinTernaryValue *) PG_GETARG_POINTER(0);
	int32 nentries = PG_GETARG_INT32(3);
	const Pointer *extra_data = (Pointer *) PG_GETARG_POINTER(4);
	const GinPlan *plan;
	GinTernaryValue result;

	if (nentries == 0 || present[0] != GIN_FALSE)
		PG_RETURN_GIN_TERNARY_VALUE(GIN_MAYBE);

	plan = (const GinPlan *) extra_data[0];
	result = evaluate(plan->formula, present);
	PG_RETURN_GIN_TERNARY_VALUE(result == GIN_TRUE && !plan->exact ? GIN_MAYBE :
																	 result);
}
