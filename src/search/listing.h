/*
 * listing.h
 *		A request for a whole listing page.
 */
#ifndef SKU_STORE_LISTING_H
#define SKU_STORE_LISTING_H

#include "search/facet.h"
#include "search/page.h"

typedef struct ListingRequest
{
	PageRequest page;
	int skip;
	bool sold_out; /* "in_stock": false, which is not yet in the page's filter */
	List *fields;  /* of FieldPath * */
	bool wants_total;
	bool wants_facets;
	List *facets;
	PriceFacet *prices; /* or NULL */
	const char *locale; /* or NULL */
} ListingRequest;

/* listing_request.c */
extern ListingRequest listing_parse(Oid relid, Jsonb *request);

/* listing_filter.c */
extern Search listing_search(Oid relid, const JsonbValue *filter, bool *sold_out);
extern bool listing_answers_with(const FieldPath *path); /* "price" or "in_stock" */
extern void listing_check_path(const Catalog *catalog, const FieldPath *path);

/* listing_filter.c: the matches that have a matching SKU of this status */
extern Search search_with_status(const Search *search, SkuStatus status);

/* listing_filter.c: the matches that have no matching SKU in stock */
extern Search search_sold_out(const Search *search);

/* listing_sold_out.c: facets_count() for those, without the total */
extern void facets_count_sold_out(const Search *search, const Counts *counts);

#endif /* SKU_STORE_LISTING_H */
