/*
 * facet_filter.c
 *		Taking a field's own conditions out of a filter.
 *
 * With red chosen, the colours are counted as if it were not, so that the shopper
 * sees what choosing blue would give.  A field's own condition is one that must
 * hold in any case, and that names no other field.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "search/facet.h"

static JsonbValue without_field(const JsonbValue *filter, bool in_sku,
								const FieldPath *field);

/* Counts the leaves, and those among them that are on the field. */
static void
count_leaves(const Filter *filter, bool in_sku, const FieldPath *field, int *leaves,
			 int *on_field)
{
	const FieldPath *path = &filter->path;
	bool enters_sku = filter->kind == FILTER_ELEM_OBJECT && !in_sku &&
					  path->nsteps == 1 && strcmp(path->steps[0], "skus") == 0;
	bool same;
	ListCell *cell;

	check_stack_depth();
	if (filter->kind < FILTER_IN || enters_sku)
	{
		foreach(cell, filter->children)
			count_leaves(lfirst(cell), in_sku || enters_sku, field, leaves, on_field);
		return;
	}

	same = in_sku + path->nsteps == field->nsteps &&
		   (!in_sku || strcmp(field->steps[0], "skus") == 0);
	for (int i = 0; same && i < path->nsteps; i++)
		same = strcmp(path->steps[i], field->steps[in_sku + i]) == 0;
	(*leaves)++;
	*on_field += same;
}

static bool
is_own_condition(const JsonbValue *key, const JsonbValue *value, bool in_sku,
				 const FieldPath *field)
{
	JsonbValue condition = jv_object();
	int leaves = 0;
	int on_field = 0;

	jv_set_len(&condition, JV_BYTES(key), *value);
	condition = jv_root(jv_to_jsonb(&condition));
	count_leaves(filter_compile_at(&condition, in_sku ? PLACE_SKU : PLACE_PRODUCT),
				 in_sku, field, &leaves, &on_field);
	return on_field > 0 && on_field == leaves;
}

/* Returns false if no condition is left: the $elemMatch must then be dropped whole. */
static bool
strip_element_match(JsonbValue *match, const FieldPath *field)
{
	JsonbValue skus = jv_string("skus");
	JsonbValue alone = jv_object();

	jv_set(&alone, "$elemMatch", *match);
	if (is_own_condition(&skus, &alone, false, field))
		return false;
	if (!filter_tests_value(match))
		*match = without_field(match, true, field);
	return true;
}

/* Edits the operators on "skus": an $elemMatch, or an $all of them. */
static void
strip_sku_operators(JsonbValue *operators, const FieldPath *field)
{
	JsonbValue *match = jv_edit_field(operators, "$elemMatch");
	JsonbValue kept = jv_array();
	JsonbValue all;

	if (match != NULL && !strip_element_match(match, field))
		jv_remove(operators, "$elemMatch");
	if (!jv_field(operators, "$all", &all) || jv_length(&all) == 0)
		return;

	for (int i = 0; i < jv_length(&all); i++)
	{
		JsonbValue element = jv_element(&all, i);

		match = jv_is_object(&element) && jv_length(&element) == 1 ?
					jv_edit_field(&element, "$elemMatch") :
					NULL;
		if (match == NULL || strip_element_match(match, field))
			jv_append(&kept, element);
	}
	if (jv_length(&kept) > 0)
		jv_set(operators, "$all", kept);
	else
		jv_remove(operators, "$all");
}

/* The filter has been compiled, so it is well formed. */
static JsonbValue
without_field(const JsonbValue *filter, bool in_sku, const FieldPath *field)
{
	JsonbValue result = jv_object();
	JvScan scan = jv_scan(filter);
	JsonbValue key;
	JsonbValue value;

	check_stack_depth();
	while (jv_next(&scan, &key, &value))
	{
		CHECK_FOR_INTERRUPTS();
		if (jv_is_string(&key, "$and"))
		{
			for (int i = 0; i < jv_length(&value); i++)
			{
				JsonbValue *part = jv_edit_element(&value, i);

				*part = without_field(part, in_sku, field);
			}
		}
		else if (is_own_condition(&key, &value, in_sku, field))
			continue;
		else if (!in_sku && jv_is_string(&key, "skus") && filter_tests_value(&value))
			strip_sku_operators(&value, field);
		jv_set_len(&result, JV_BYTES(&key), value);
	}
	return result;
}

Jsonb *
filter_without_field(const Search *search, const FieldPath *field)
{
	JsonbValue filter = jv_root(search->source);
	int leaves = 0;
	int on_field = 0;

	count_leaves(search->filter, false, field, &leaves, &on_field);
	if (on_field == 0)
		return search->source;
	filter = without_field(&filter, false, field);
	return jv_to_jsonb(&filter);
}
