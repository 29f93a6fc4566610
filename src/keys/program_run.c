/*
 * program_run.c
 *		Running a program on one product's search keys.
 *
 * Nothing here allocates or can fail because of what the keys hold.  That is what
 * lets the operators be LEAKPROOF, and so use the indexes under row-level
 * security.  A program is no deeper than its filter, which has a small limit.
 */
#include "postgres.h"

#include "keys/program.h"

static inline bool
has_value(const TermNode *term, Bytes value)
{
	int low = 0;
	int high = term->nvalues;

	while (low < high)
	{
		int middle = (low + high) / 2;
		int cmp = bytes_compare(term_node_value(term, middle), value);

		if (cmp == 0)
			return true;
		if (cmp < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return false;
}

static SkuSet
run_terms(const TermNode *term, const SearchKeys *keys)
{
	SkuSet result = NO_SKUS;
	TermGroup group;
	Bytes value;
	SkuSet skus;

	if (term->kind == TERM_PRODUCT_ID)
		return has_value(term, keys_id_hash(keys, 0)) ? sku_set_all(keys->nskus) :
														NO_SKUS;

	if (term->kind == TERM_SKU_ID)
	{
		for (int i = 0; i < keys->nskus; i++)
		{
			if (has_value(term, keys_id_hash(keys, 1 + i)))
				result = sku_set_or(result, sku_set_of(i));
		}
	}
	else if (keys_find_group(keys, term->kind, term_node_name(term), &group))
	{
		while (keys_next_term(keys, &group, &value, &skus))
		{
			if (term->node.op == KEY_EXISTS || has_value(term, value))
				result = sku_set_or(result, skus);
		}
	}
	return result;
}

static SkuSet
run_price(PriceRange range, const SearchKeys *keys)
{
	SkuSet result = NO_SKUS;

	if (range.low <= keys->min_price && keys->max_price <= range.high)
		return sku_set_all(keys->nskus);
	for (int i = 0; i < keys->nskus; i++)
	{
		Price price = keys_price(keys, i);

		if (range.low <= price && price <= range.high)
			result = sku_set_or(result, sku_set_of(i));
	}
	return result;
}

SkuSet
program_run(const KeyNode *node, const SearchKeys *keys, SkuSet present)
{
	SkuSet result = present;

	switch (node->op)
	{
		case KEY_AND:
			foreach_child(child, node)
			{
				result = sku_set_and(result, program_run(child, keys, present));
				if (sku_set_is_empty(result))
					break;
			}
			return result;
		case KEY_OR:
			result = NO_SKUS;
			foreach_child(child, node)
				result = sku_set_or(result, program_run(child, keys, present));
			return result;
		case KEY_NOT:
			return sku_set_minus(result, program_run(node + 1, keys, present));
		case KEY_SOME_SKU:
			return sku_set_is_empty(program_run(node + 1, keys, present)) ? NO_SKUS :
																			result;
		case KEY_PRICE:
			return sku_set_and(present,
							   run_price(((const PriceNode *) node)->range, keys));
		case KEY_IN:
		case KEY_EXISTS:
			return sku_set_and(present, run_terms((const TermNode *) node, keys));
	}
	pg_unreachable();
}

static bool
summary_may_hold_any(const SearchKeys *summary, const TermNode *term)
{
	for (int i = 0; i < term->nvalues; i++)
	{
		if (summary_may_hold(summary, term_hash(term->kind, term_node_name(term),
												term_node_value(term, i))))
			return true;
	}
	return false;
}

bool
program_may_match_summary(const KeyNode *node, const SearchKeys *summary)
{
	PriceRange overlap;

	switch (node->op)
	{
		case KEY_AND:
		case KEY_OR:
			foreach_child(child, node)
			{
				if (program_may_match_summary(child, summary) == (node->op == KEY_OR))
					return node->op == KEY_OR;
			}
			return node->op == KEY_AND;
		case KEY_SOME_SKU:
			return program_may_match_summary(node + 1, summary);
		case KEY_PRICE:
			overlap = price_range_intersect(
				((const PriceNode *) node)->range,
				(PriceRange){summary->min_price, summary->max_price});
			return overlap.low <= overlap.high;
		case KEY_IN:
			return summary_may_hold_any(summary, (const TermNode *) node);
		case KEY_NOT:
		case KEY_EXISTS:
			return true;
	}
	pg_unreachable();
}
