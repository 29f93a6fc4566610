/*
 * key_filter.h
 *		The SQL type key_filter: what the index operators look for.
 *
 * A product's rank is what a sort by price compares: the lowest price of its matching
 * SKUs or, when descending, the highest one negated.
 */
#ifndef SKU_STORE_KEY_FILTER_H
#define SKU_STORE_KEY_FILTER_H

#include "keys/program.h"
#include "keys/text/query.h"

#define MIN_RANK (-MAX_PRICE)
#define MAX_RANK MAX_PRICE

/* How our own searches narrow a filter further. */
typedef struct KeyScope
{
	bool summaries_only;
	bool listed_only; /* SKUs that are off_shelf do not exist */
	bool descending;
	Price from_rank;
	Price to_rank;
} KeyScope;

#define WHOLE_SCOPE ((KeyScope){.from_rank = MIN_RANK, .to_rank = MAX_RANK})

typedef struct KeyFilter
{
	int32 vl_len_;
	bool exact;		  /* complete keys decide whether a product matches */
	bool ranks_exact; /* complete keys give a product's rank */
	bool has_terms;	  /* it asks for more than prices, so GIN can help */
	KeyScope scope;

	/*
	 * A match has some price of at least reach.low, and some price of at most
	 * reach.high.
	 */
	PriceRange reach;

	int32 conditions_offset; /* of the program for the SKU conditions */
	int32 source_offset;	 /* of the filter */
	int32 fields_offset;
	int32 text_offset; /* of the search box's query, or 0; other SKUs do not exist */
	KeyNode program[FLEXIBLE_ARRAY_MEMBER];
} KeyFilter;

StaticAssertDecl(offsetof(KeyFilter, program) % MAXIMUM_ALIGNOF == 0,
				 "a program must start aligned, as its nodes end");

#define DatumGetKeyFilter(datum) ((KeyFilter *) varlena_aligned(datum))
#define PG_GETARG_KEY_FILTER(n) DatumGetKeyFilter(PG_GETARG_DATUM(n))

static inline bool
key_filter_has_prices(const KeyFilter *filter)
{
	return !filter->scope.summaries_only &&
		   (filter->reach.low > 0 || filter->reach.high < MAX_PRICE);
}

static inline bool
key_filter_has_rank_limits(const KeyFilter *filter)
{
	return filter->scope.from_rank > MIN_RANK || filter->scope.to_rank < MAX_RANK;
}

static inline bool
key_filter_reaches(const KeyFilter *filter, const SearchKeys *keys)
{
	return keys->max_price >= filter->reach.low &&
		   keys->min_price <= filter->reach.high;
}

static inline const TextQuery *
key_filter_text(const KeyFilter *filter)
{
	return filter->text_offset > 0 ?
			   (const TextQuery *) ((const char *) filter + filter->text_offset) :
			   NULL;
}

/* key_filter.c: "filter" is "source" compiled; "text" is a listing's, or NULL */
extern KeyFilter *key_filter_make(const Jsonb *source, const Filter *filter,
								  ArrayType *fields, KeyScope scope,
								  const TextQuery *text);
extern List *key_filter_text_fields(const KeyFilter *filter);

/* operators.c */
extern SkuSet keys_listed_skus(const SearchKeys *keys);
extern SkuSet key_filter_present_skus(const KeyFilter *filter, const SearchKeys *keys);
extern SkuSet key_filter_matching_skus(const KeyFilter *filter, const SearchKeys *keys,
									   SkuSet present);
extern bool key_filter_admits(const KeyFilter *filter, const SearchKeys *keys);
extern Price key_filter_rank_bound(const KeyFilter *filter, const SearchKeys *keys);

#endif /* SKU_STORE_KEY_FILTER_H */
