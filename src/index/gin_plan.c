/*
 * gin_plan.c
 *		From a program over search keys to a formula over GIN entries.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "nodes/bitmapset.h"

#include "index/gin_entries.h"
#include "index/gin_plan.h"

/* Past these, rechecking costs less than the further entries would. */
#define MAX_PAIRED_ATTRS 4
#define MAX_PAIR_ENTRIES 256

/* GIN takes quadratic time to start a scan, and visits every entry for each row. */
#define MAX_SEARCH_ENTRIES 2048

#define ALL_STATUSES ((1 << STATUS_COUNT) - 1)

/* What must hold on one and the same SKU. */
typedef struct SkuDemands
{
	List *attrs; /* of TermNode * */
	int statuses;
	PriceRange prices;
	List *others; /* of KeyNode * */
} SkuDemands;

static Formula *for_node(GinPlan *plan, const KeyNode *node);

static Formula *
new_formula(Formula fields)
{
	CHECK_FOR_INTERRUPTS();
	return memcpy(palloc(sizeof(Formula)), &fields, sizeof(Formula));
}

static void
add_alternative(Formula *any, Datum entry)
{
	any->children = lappend(
		any->children, new_formula((Formula){.op = FORMULA_ENTRY, .entry = entry}));
}

/* Price buckets are slow to read, so they serve only where nothing else does. */
static Formula *
all_of(const List *parts)
{
	List *terms = NIL;
	List *prices = NIL;
	ListCell *cell;

	foreach(cell, parts)
	{
		Formula *part = lfirst(cell);

		if (part != NULL && part->only_prices)
			prices = lappend(prices, part);
		else if (part != NULL)
			terms = lappend(terms, part);
	}
	if (terms == NIL && prices == NIL)
		return NULL;
	return new_formula((Formula){.op = FORMULA_AND,
								 .children = terms != NIL ? terms : prices,
								 .only_prices = terms == NIL});
}

static Formula *
for_prices(GinPlan *plan, PriceRange range)
{
	if (range.low > range.high)
		return new_formula((Formula){.op = FORMULA_OR});
	if (range.low <= 0 && range.high >= MAX_PRICE)
		return NULL;
	plan->exact = false;
	return new_formula((Formula){.op = FORMULA_ENTRY,
								 .only_prices = true,
								 .entry = entry_of_price(range.low),
								 .last_entry = entry_of_price(range.high)});
}

static Formula *
for_terms(const TermNode *term)
{
	Formula *any = new_formula((Formula){.op = FORMULA_OR});

	for (int i = 0; i < term->nvalues; i++)
		add_alternative(any, entry_of_term(term->kind, term_node_name(term),
										   term_node_value(term, i)));
	return any;
}

/* A SKU with one of the statuses and a value of each attribute; either may be NULL. */
static Formula *
for_attrs(int statuses, const TermNode *first, const TermNode *second)
{
	Formula *any = new_formula((Formula){.op = FORMULA_OR});

	for (int i = 0; i < (first ? first->nvalues : 1); i++)
	{
		for (int j = 0; j < (second ? second->nvalues : 1); j++)
		{
			const AttrTerm *a =
				first ? &(AttrTerm){term_node_name(first), term_node_value(first, i)} :
						NULL;
			const AttrTerm *b = second ? &(AttrTerm){term_node_name(second),
													 term_node_value(second, j)} :
										 NULL;

			for (int status = 0; status < STATUS_COUNT; status++)
			{
				if (statuses & (1 << status))
					add_alternative(any, entry_of_sku((SkuStatus) status, a, b));
			}
		}
	}
	return any;
}

static bool
is_term(const KeyNode *node, TermKind kind)
{
	return node->op == KEY_IN && ((const TermNode *) node)->kind == kind;
}

static int
statuses_in(const KeyNode *node)
{
	const TermNode *term = (const TermNode *) node;
	int statuses = 0;
	SkuStatus status;

	for (int i = 0; i < term->nvalues; i++)
	{
		if (term_status(term_node_value(term, i), &status))
			statuses |= 1 << status;
	}
	return statuses;
}

static void
collect_demands(SkuDemands *demands, const KeyNode *node)
{
	if (node->op == KEY_AND)
	{
		foreach_child(child, node)
			collect_demands(demands, child);
	}
	else if (node->op == KEY_PRICE)
		demands->prices =
			price_range_intersect(demands->prices, ((const PriceNode *) node)->range);
	else if (is_term(node, TERM_STATUS))
		demands->statuses &= statuses_in(node);
	else if (node->op == KEY_NOT && is_term(node + 1, TERM_STATUS))
		demands->statuses &= ~statuses_in(node + 1);
	else if (is_term(node, TERM_ATTR))
		demands->attrs = lappend(demands->attrs, unconstify(KeyNode *, node));
	else
		demands->others = lappend(demands->others, unconstify(KeyNode *, node));
}

static bool
can_pair(const TermNode *a, const TermNode *b)
{
	return bytes_compare(term_node_name(a), term_node_name(b)) != 0 &&
		   (int64) a->nvalues * b->nvalues * STATUS_COUNT <= MAX_PAIR_ENTRIES;
}

/* Each attribute appears in its pairs or, if it has none, alone. */
static List *
for_attr_demands(const SkuDemands *demands)
{
	int nattrs = list_length(demands->attrs);
	int npaired = Min(nattrs, MAX_PAIRED_ATTRS);
	Bitmapset *paired = NULL;
	List *parts = NIL;

	for (int i = 0; i < nattrs; i++)
	{
		const TermNode *attr = list_nth(demands->attrs, i);

		for (int j = i + 1; j < npaired; j++)
		{
			if (!can_pair(attr, list_nth(demands->attrs, j)))
				continue;
			parts = lappend(
				parts, for_attrs(demands->statuses, attr, list_nth(demands->attrs, j)));
			paired = bms_add_member(bms_add_member(paired, i), j);
		}
		if (!bms_is_member(i, paired))
			parts = lappend(parts, for_attrs(demands->statuses, attr, NULL));
	}
	if (nattrs == 0 && demands->statuses != ALL_STATUSES)
		parts = lappend(parts, for_attrs(demands->statuses, NULL, NULL));
	return parts;
}

static Formula *
any_of(GinPlan *plan, const KeyNode *node,
	   Formula *(*for_child)(GinPlan *, const KeyNode *) )
{
	Formula *any = new_formula((Formula){.op = FORMULA_OR});

	foreach_child(child, node)
	{
		Formula *alternative = for_child(plan, child);

		if (alternative == NULL)
			return NULL;
		any->children = lappend(any->children, alternative);
		any->only_prices |= alternative->only_prices;
	}
	return any;
}

static Formula *
for_some_sku(GinPlan *plan, const KeyNode *node)
{
	SkuDemands demands = {.statuses = ALL_STATUSES, .prices = ALL_PRICES};
	List *parts;
	ListCell *cell;

	check_stack_depth();
	collect_demands(&demands, node);
	parts = for_attr_demands(&demands);
	foreach(cell, demands.others)
	{
		const KeyNode *other = lfirst(cell);

		parts = lappend(parts, other->op == KEY_OR ? any_of(plan, other, for_some_sku) :
													 for_node(plan, other));
	}

	/* Separate entries may come from different SKUs. */
	if (list_length(parts) > 1)
		plan->exact = false;
	return all_of(lappend(parts, for_prices(plan, demands.prices)));
}

static Formula *
for_node(GinPlan *plan, const KeyNode *node)
{
	List *parts = NIL;

	check_stack_depth();
	switch (node->op)
	{
		case KEY_AND:
			foreach_child(child, node)
				parts = lappend(parts, for_node(plan, child));
			return all_of(parts);
		case KEY_OR:
			return any_of(plan, node, for_node);
		case KEY_SOME_SKU:
			return for_some_sku(plan, node + 1);
		case KEY_IN:
			return for_terms((const TermNode *) node);
		default:
			plan->exact = false;
			return NULL;
	}
}

static int
count_entries(const Formula *formula)
{
	int count = formula->op == FORMULA_ENTRY;
	ListCell *cell;

	check_stack_depth();
	foreach(cell, formula->children)
		count += count_entries(lfirst(cell));
	return count;
}

/* Keeps those parts of an AND for which there are entries left. */
static Formula *
within_budget(GinPlan *plan, Formula *formula, int *entries_left)
{
	int count = count_entries(formula);
	List *parts = NIL;
	ListCell *cell;

	if (count <= *entries_left)
	{
		*entries_left -= count;
		return formula;
	}
	plan->exact = false;
	if (formula->op != FORMULA_AND)
		return NULL;
	foreach(cell, formula->children)
		parts = lappend(parts, within_budget(plan, lfirst(cell), entries_left));
	return all_of(parts);
}

GinPlan *
gin_plan(const KeyFilter *filter)
{
	GinPlan *plan = palloc(sizeof(GinPlan));
	int entries_left = MAX_SEARCH_ENTRIES;

	plan->exact = !key_filter_has_rank_limits(filter) && !filter->scope.listed_only;
	plan->formula = filter->scope.summaries_only ?
						new_formula((Formula){.op = FORMULA_OR}) :
						for_node(plan, filter->program);
	if (plan->formula != NULL)
		plan->formula = within_budget(plan, plan->formula, &entries_left);
	return plan;
}
