/*
 * facet.h
 *		The counts beside a page: of each field's values, of prices, and in all.
 */
#ifndef SKU_STORE_FACET_H
#define SKU_STORE_FACET_H

#include "search/search.h"

typedef struct FacetValue
{
	Bytes term;
	int64 products;
	uint64 last_row;		 /* so that a product counts once */
	const char *label;		 /* from facet_sorted_values(); NULL if it has none */
	const char *merged_into; /* the code that counts in its place, or NULL */
	char status;			 /* for simplehash */
} FacetValue;

typedef struct Facet
{
	const char *asked; /* the path as it was given */
	FieldPath path;	   /* normalised */
	bool in_keys;
	TermKind kind; /* if in_keys, the terms that hold its values */
	Bytes name;
	struct counted_hash *values;
} Facet;

typedef struct PriceBucket
{
	Price from;
	int64 products;
	uint64 last_row;
} PriceBucket;

typedef struct PriceFacet
{
	PriceRange range; /* empty if nothing matches */
	int nbuckets;
	PriceBucket buckets[FLEXIBLE_ARRAY_MEMBER]; /* in rising order */
} PriceFacet;

/* What to count, and then the result. */
typedef struct Counts
{
	List *facets;
	PriceFacet *prices; /* or NULL */
	int64 *total;		/* or NULL */
} Counts;

/* facets.c: "paths" is of char * */
extern List *facets_make(const Search *search, const List *paths);
extern List *facet_sorted_values(const Facet *facet, const char *locale);

/* facet_filter.c: "search->source" itself if there is nothing to take out */
extern Jsonb *filter_without_field(const Search *search, const FieldPath *field);

/* facet_passes.c: needs an SPI connection */
extern void facets_count(const Search *search, const Counts *counts);

/* Everything that is counted under one filter. */
typedef struct FacetTally
{
	Search search;
	Counts counts;
	const KeyFilter *filter;
	const KeyNode *one_sku; /* yields the SKUs whose values count */
} FacetTally;

/* facet_count.c: "row" numbers the products from 1 */
extern void facet_begin(Facet *facet);
extern void tally_keys(const FacetTally *tally, const SearchKeys *keys, SkuSet present,
					   uint64 row);
extern void tally_document(const FacetTally *tally, const JsonbValue *product,
						   uint64 row);
extern void facet_uncount(const Facet *facet, Bytes term, int64 products);
extern FacetValue *facet_value(const Facet *facet, Bytes term); /* or NULL */
extern List *facet_values(const Facet *facet); /* of FacetValue *, in no order */

#endif /* SKU_STORE_FACET_H */
