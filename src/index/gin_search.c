/*
 * gin_search.c
 *		Searching the GIN index: from a program to a formula over entries.
 *
 * A formula has only ANDs and ORs.  What it cannot express it takes as true (a
 * NULL formula), and then the products that it finds are rechecked.
 */
#include "postgres.h"

#include "access/gin.h"
#include "miscadmin.h"

#include "index/count_scan.h"
#include "index/gin_entries.h"

/* Past these, rechecking costs less than the further entries would. */
#define MAX_PAIRED_ATTRS 4
#define MAX_PAIR_ENTRIES 256

/* GIN takes quadratic time to start a scan, and then visits every entry for each row.
 */
#define MAX_SEARCH_ENTRIES 2048

#define ALL_STATUSES ((1 << STATUS_COUNT) - 1)

typedef struct Formula
{
	enum
	{
		FORMULA_AND,
		FORMULA_OR,
		FORMULA_ENTRY
	} op;
	List *children;
	bool only_prices;
	Datum entry;
	Datum last_entry; /* if this is a range of price buckets */
	int number;		  /* among the search's entries */
} Formula;

typedef struct Search
{
	Formula *formula;
	bool exact;
} Search;

/* What must hold on one and the same SKU. */
typedef struct SkuDemands
{
	List *attrs; /* of TermNode * */
	int statuses;
	PriceRange prices;
	List *others; /* of KeyNode * */
} SkuDemands;

PG_FUNCTION_INFO_V1(sku_gin_extract_query);
PG_FUNCTION_INFO_V1(sku_gin_compare_partial);
PG_FUNCTION_INFO_V1(sku_gin_triconsistent);

static Formula *for_node(Search *search, const KeyNode *node);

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
for_prices(Search *search, PriceRange range)
{
	if (range.low > range.high)
		return new_formula((Formula){.op = FORMULA_OR});
	if (range.low <= 0 && range.high >= MAX_PRICE)
		return NULL;
	search->exact = false;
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
any_of(Search *search, const KeyNode *node,
	   Formula *(*for_child)(Search *, const KeyNode *) )
{
	Formula *any = new_formula((Formula){.op = FORMULA_OR});

	foreach_child(child, node)
	{
		Formula *alternative = for_child(search, child);

		if (alternative == NULL)
			return NULL;
		any->children = lappend(any->children, alternative);
		any->only_prices |= alternative->only_prices;
	}
	return any;
}

static Formula *
for_some_sku(Search *search, const KeyNode *node)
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

		parts =
			lappend(parts, other->op == KEY_OR ? any_of(search, other, for_some_sku) :
												 for_node(search, other));
	}

	/* Separate entries may come from different SKUs. */
	if (list_length(parts) > 1)
		search->exact = false;
	return all_of(lappend(parts, for_prices(search, demands.prices)));
}

static Formula *
for_node(Search *search, const KeyNode *node)
{
	List *parts = NIL;

	check_stack_depth();
	switch (node->op)
	{
		case KEY_AND:
			foreach_child(child, node)
				parts = lappend(parts, for_node(search, child));
			return all_of(parts);
		case KEY_OR:
			return any_of(search, node, for_node);
		case KEY_SOME_SKU:
			return for_some_sku(search, node + 1);
		case KEY_IN:
			return for_terms((const TermNode *) node);
		default:
			search->exact = false;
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
within_budget(Search *search, Formula *formula, int *entries_left)
{
	int count = count_entries(formula);
	List *parts = NIL;
	ListCell *cell;

	if (count <= *entries_left)
	{
		*entries_left -= count;
		return formula;
	}
	search->exact = false;
	if (formula->op != FORMULA_AND)
		return NULL;
	foreach(cell, formula->children)
		parts = lappend(parts, within_budget(search, lfirst(cell), entries_left));
	return all_of(parts);
}

static Search *
plan_search(const KeyFilter *filter)
{
	Search *search = palloc(sizeof(Search));
	int entries_left = MAX_SEARCH_ENTRIES;

	search->exact = !key_filter_has_rank_limits(filter);
	search->formula = filter->scope.summaries_only ?
						  new_formula((Formula){.op = FORMULA_OR}) :
						  for_node(search, filter->program);
	if (search->formula != NULL)
		search->formula = within_budget(search, search->formula, &entries_left);
	return search;
}

bool
gin_search_is_exact(const KeyFilter *filter)
{
	const Search *search = plan_search(filter);

	return search->exact && search->formula != NULL;
}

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
 * Entry 0 is that of the unlisted products, and its extra data is the Search.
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
	Search *search = plan_search(filter);
	List *leaves;
	Datum *entries;

	if (search->formula == NULL)
	{
		*nentries = 0;
		*search_mode = GIN_SEARCH_MODE_ALL;
		PG_RETURN_POINTER(NULL);
	}

	leaves = number_entries(
		search->formula, list_make1(new_formula((Formula){.entry = entry_unlisted()})));
	*nentries = list_length(leaves);
	entries = palloc(*nentries * sizeof(Datum));
	*is_range = palloc(*nentries * sizeof(bool));
	*extra_data = palloc(*nentries * sizeof(Pointer));
	for (int i = 0; i < *nentries; i++)
	{
		const Formula *leaf = list_nth(leaves, i);

		entries[i] = leaf->entry;
		(*is_range)[i] = leaf->only_prices;
		(*extra_data)[i] =
			i == 0 ? (Pointer) search : DatumGetPointer(leaf->last_entry);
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
	const Search *search;
	GinTernaryValue result;

	if (nentries == 0 || present[0] != GIN_FALSE)
		PG_RETURN_GIN_TERNARY_VALUE(GIN_MAYBE);

	search = (const Search *) extra_data[0];
	result = evaluate(search->formula, present);
	PG_RETURN_GIN_TERNARY_VALUE(result == GIN_TRUE && !search->exact ? GIN_MAYBE :
																	   result);
}
