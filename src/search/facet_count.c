/*
 * facet_count.c
 *		Counting one product, from its search keys or from its document.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"

#include "filter/sku_conditions.h"
#include "search/facet.h"
#include "vocabulary/vocabulary.h"

#define SH_PREFIX counted
#define SH_ELEMENT_TYPE FacetValue
#define SH_KEY_TYPE Bytes
#define SH_KEY term
#define SH_HASH_KEY(table, key) hash_bytes((const uint8 *) (key).data, (key).len)
#define SH_EQUAL(table, a, b) (bytes_compare(a, b) == 0)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

typedef struct FacetWalk
{
	const Facet *facet;
	uint64 row;
} FacetWalk;

void
facet_begin(Facet *facet)
{
	List *merged =
		facet->kind == TERM_ATTR ? vocabulary_merged_values(facet->name.data) : NIL;
	ListCell *cell;

	facet->values = counted_create(CurrentMemoryContext, 32, NULL);
	foreach(cell, merged)
	{
		const MergedValue *old = lfirst(cell);
		FacetValue *value =
			counted_insert(facet->values, bytes_of(old->code), &(bool){false});

		value->products = 0;
		value->merged_into = old->into;
	}
}

static void
count_term(const Facet *facet, Bytes term, uint64 row)
{
	bool found;
	FacetValue *value = counted_insert(facet->values, term, &found);

	if (found && value->merged_into != NULL)
	{
		term = bytes_of(value->merged_into);
		value = counted_insert(facet->values, term, &found);
	}
	if (!found)
	{
		value->term.data = memcpy(MemoryContextAlloc(facet->values->ctx, term.len),
								  term.data, term.len);
		value->products = 0;
		value->label = NULL;
		value->merged_into = NULL;
	}
	else if (value->last_row == row)
		return;
	value->products++;
	value->last_row = row;
}

static void
count_price(PriceFacet *prices, Price price, uint64 row)
{
	int above = prices->nbuckets;
	PriceBucket *bucket;

	prices->range.low = Min(prices->range.low, price);
	prices->range.high = Max(prices->range.high, price);
	while (above > 0 && prices->buckets[above - 1].from > price)
		above--;
	if (above == 0)
		return;
	bucket = &prices->buckets[above - 1];
	bucket->products += bucket->last_row != row;
	bucket->last_row = row;
}

static void
count_stored_terms(const Facet *facet, const SearchKeys *keys, SkuSet chosen,
				   uint64 row)
{
	TermGroup group;
	Bytes term;
	SkuSet skus;

	if (!keys_find_group(keys, facet->kind, facet->name, &group))
		return;
	while (keys_next_term(keys, &group, &term, &skus))
	{
		if (facet->kind == TERM_FIELD || sku_set_overlaps(skus, chosen))
			count_term(facet, term, row);
	}
}

void
tally_keys(const FacetTally *tally, const SearchKeys *keys, SkuSet present, uint64 row)
{
	const Counts *counts = &tally->counts;
	ListCell *cell;

	if (counts->total != NULL)
		(*counts->total)++;
	if (counts->facets != NIL)
	{
		SkuSet chosen = program_run(tally->one_sku, keys, present);

		foreach(cell, counts->facets)
			count_stored_terms(lfirst(cell), keys, chosen, row);
	}
	if (counts->prices != NULL)
	{
		SkuSet matching = key_filter_matching_skus(tally->filter, keys, present);

		for (int i = 0; i < keys->nskus; i++)
		{
			if (sku_set_overlaps(matching, sku_set_of(i)))
				count_price(counts->prices, keys_price(keys, i), row);
		}
	}
}

static bool
count_walked_value(const JsonbValue *value, void *context)
{
	const FacetWalk *walk = context;
	Bytes term;

	if (value != NULL && term_encode(value, &term))
		count_term(walk->facet, term, walk->row);
	return false;
}

static void
count_document_values(const FacetTally *tally, const JsonbValue *product, uint64 row)
{
	JsonbValue skus = product_skus(product);
	Bitmapset *chosen = skus_satisfying(tally->search.filter, product);
	LoneSku lone;
	ListCell *cell;

	lone_sku_init(&lone);
	foreach(cell, tally->counts.facets)
	{
		FacetWalk walk = {lfirst(cell), row};
		const FieldPath *path = &walk.facet->path;

		CHECK_FOR_INTERRUPTS();
		if (!path_is_sku_field(path))
		{
			path_walk(path, product, count_walked_value, &walk);
			continue;
		}
		for (int i = -1; (i = bms_next_member(chosen, i)) >= 0;)
		{
			lone.sku = jv_element(&skus, i);
			path_walk(path, &lone.product, count_walked_value, &walk);
		}
	}
}

static void
count_document_prices(const FacetTally *tally, const JsonbValue *product, uint64 row)
{
	JsonbValue skus = product_skus(product);
	Bitmapset *matching = matching_skus(sku_conditions(tally->search.filter), product);

	for (int i = -1; (i = bms_next_member(matching, i)) >= 0;)
	{
		JsonbValue element = jv_element(&skus, i);
		Sku sku = sku_read(&element);

		count_price(tally->counts.prices, sku_price(&sku), row);
	}
}

void
tally_document(const FacetTally *tally, const JsonbValue *product, uint64 row)
{
	if (tally->counts.total != NULL)
		(*tally->counts.total)++;
	if (tally->counts.facets != NIL)
		count_document_values(tally, product, row);
	if (tally->counts.prices != NULL)
		count_document_prices(tally, product, row);
}

void
facet_uncount(const Facet *facet, Bytes term, int64 products)
{
	FacetValue *value = counted_lookup(facet->values, term);

	if (value != NULL && (value->products -= products) <= 0)
		counted_delete_item(facet->values, value);
}

FacetValue *
facet_value(const Facet *facet, Bytes term)
{
	return counted_lookup(facet->values, term);
}

List *
facet_values(const Facet *facet)
{
	List *values = NIL;
	counted_iterator iterator;
	FacetValue *value;

	counted_start_iterate(facet->values, &iterator);
	while ((value = counted_iterate(facet->values, &iterator)) != NULL)
		values = lappend(values, value);
	return values;
}
