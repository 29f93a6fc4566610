/*
 * sku_conditions.c
 *		Which of a product's SKUs a filter is about.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/product.h"
#include "filter/sku_conditions.h"

bool
path_is_sku_field(const FieldPath *path)
{
	return path->nsteps > 1 && strcmp(path->steps[0], "skus") == 0 &&
		   !path_step_is_index(path->steps[1]);
}

bool
is_sku_condition(const Filter *filter)
{
	if (filter->kind == FILTER_ONE_SKU)
		return true;
	if (filter->kind == FILTER_NEGATED)
		filter = linitial(filter->children);
	if ((filter->kind == FILTER_ELEM_OBJECT || filter->kind == FILTER_ELEM_VALUE) &&
		filter->path.nsteps == 1)
		return strcmp(filter->path.steps[0], "skus") == 0;
	return path_is_sku_field(&filter->path);
}

List *
sku_conditions(const Filter *filter)
{
	List *conditions = NIL;
	ListCell *cell;

	check_stack_depth();
	if (is_sku_condition(filter))
		return list_make1(unconstify(Filter *, filter));
	if (filter->kind == FILTER_AND || filter->kind == FILTER_OR)
	{
		foreach(cell, filter->children)
			conditions = list_concat(conditions, sku_conditions(lfirst(cell)));
	}
	return conditions;
}

void
lone_sku_init(LoneSku *lone)
{
	lone->skus.key = jv_string("skus");
	lone->skus.value =
		(JsonbValue){.type = jbvArray, .val.array = {.nElems = 1, .elems = &lone->sku}};
	lone->product = (JsonbValue){.type = jbvObject,
								 .val.object = {.nPairs = 1, .pairs = &lone->skus}};
}

static Bitmapset *
all_skus(const JsonbValue *product)
{
	JsonbValue skus = product_skus(product);

	return bms_add_range(NULL, 0, jv_length(&skus) - 1);
}

static Bitmapset *
judge_each_sku(const Filter *condition, const JsonbValue *product)
{
	JsonbValue skus = product_skus(product);
	JvScan scan = jv_scan(&skus);
	Bitmapset *satisfying = NULL;
	LoneSku lone;

	if (condition->kind == FILTER_ONE_SKU)
		return skus_satisfying(linitial(condition->children), product);
	lone_sku_init(&lone);
	for (int i = 0; jv_next(&scan, NULL, &lone.sku); i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (filter_matches(condition, &lone.product))
			satisfying = bms_add_member(satisfying, i);
	}
	return satisfying;
}

Bitmapset *
matching_skus(const List *conditions, const JsonbValue *product)
{
	Bitmapset *all = all_skus(product);
	Bitmapset *any = NULL;
	ListCell *cell;

	foreach(cell, conditions)
	{
		Bitmapset *satisfying = judge_each_sku(lfirst(cell), product);

		all = bms_int_members(all, satisfying);
		any = bms_join(any, satisfying);
	}
	if (!bms_is_empty(all))
		return all;
	return !bms_is_empty(any) ? any : all_skus(product);
}

Bitmapset *
skus_satisfying(const Filter *filter, const JsonbValue *product)
{
	Bitmapset *result;
	ListCell *cell;

	check_stack_depth();
	if (is_sku_condition(filter))
		return judge_each_sku(filter, product);
	if (filter->kind != FILTER_AND && filter->kind != FILTER_OR)
		return filter_matches(filter, product) ? all_skus(product) : NULL;

	result = filter->kind == FILTER_AND ? all_skus(product) : NULL;
	foreach(cell, filter->children)
	{
		Bitmapset *child = skus_satisfying(lfirst(cell), product);

		result = filter->kind == FILTER_AND ? bms_int_members(result, child) :
											  bms_join(result, child);
	}
	return result;
}

static Filter *
make_node(FilterKind kind, List *children)
{
	Filter *node = palloc(sizeof(Filter));

	*node = (Filter){.kind = kind, .children = children};
	return node;
}

/* A copy in which each $not and $nor says that no one SKU satisfies its operand. */
static Filter *
with_negations_on_one_sku(Filter *filter)
{
	List *children = NIL;
	ListCell *cell;

	check_stack_depth();
	if (filter->kind == FILTER_NOT)
		return make_node(FILTER_NOT,
						 list_make1(filter_on_one_sku(linitial(filter->children))));
	if (filter->kind != FILTER_AND && filter->kind != FILTER_OR)
		return filter;
	foreach(cell, filter->children)
	{
		Filter *child = with_negations_on_one_sku(lfirst(cell));

		children = filter->kind == FILTER_AND && child->kind == FILTER_AND ?
					   list_concat(children, child->children) :
					   lappend(children, child);
	}
	return make_node(filter->kind, children);
}

/* The product's own conditions stay outside, so that prices do not depend on them. */
Filter *
filter_on_one_sku(Filter *filter)
{
	Filter *whole = with_negations_on_one_sku(filter);
	List *parts = whole->kind == FILTER_AND ? whole->children : list_make1(whole);
	List *of_product = NIL;
	List *of_sku = NIL;
	ListCell *cell;

	foreach(cell, parts)
	{
		if (sku_conditions(lfirst(cell)) != NIL)
			of_sku = lappend(of_sku, lfirst(cell));
		else
			of_product = lappend(of_product, lfirst(cell));
	}
	if (of_sku == NIL)
		return whole;
	return make_node(
		FILTER_AND,
		lappend(of_product,
				make_node(FILTER_ONE_SKU, list_make1(make_node(FILTER_AND, of_sku)))));
}

Filter *
filter_cached_on_one_sku(FunctionCallInfo fcinfo, int argno)
{
	CachedFilter *cached = filter_cached(fcinfo, argno, true);

	if (cached->derived == NULL)
	{
		MemoryContext caller = MemoryContextSwitchTo(cached->context);

		cached->derived = filter_on_one_sku(cached->filter);
		MemoryContextSwitchTo(caller);
	}
	return cached->derived;
}
