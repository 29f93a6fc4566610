/*
 * facet.h
 *		One field's counts beside a listing.
 */
#ifndef SKU_STORE_FACET_H
#define SKU_STORE_FACET_H

#include "search/search.h"

typedef struct FacetValue
{
	Bytes term;
	int64 products;
	uint64 last_row; /* so that a product counts once */
	char status;	 /* for simplehash */
} FacetValue;

typedef struct Facet
{
	FieldPath path; /* normalised */
	Jsonb *source;	/* the filter without this field's own conditions */
	bool in_keys;
	TermKind kind; /* if in_keys, the terms that hold its values */
	Bytes name;
	struct tally_hash *values;
} Facet;

/* facet_filter.c: "search->source" itself if there is nothing to take out */
extern Jsonb *filter_without_field(const Search *search, const FieldPath *field);

/* facet_count.c: counts facets that have the same source; needs an SPI connection */
extern void facets_count(const Search *search, const List *facets);
extern int64 facet_products(const Facet *facet, Bytes term);
extern List *facet_values(const Facet *facet); /* of FacetValue *, in no order */

#endif /* SKU_STORE_FACET_H */
