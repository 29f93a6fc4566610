/*
 * listing_sold_out.c
 *		The counts of a listing with "in_stock": false.
 *
 * Choosing red can find a product that the page does not show: one whose red is sold
 * out and whose blue is not.  So a value's count is that of the products which have
 * it, less that of those which have it in stock.
 */
#include "postgres.h"

#include "search/listing.h"

static PriceFacet *
copy_prices(const PriceFacet *prices)
{
	Size size = offsetof(PriceFacet, buckets) + prices->nbuckets * sizeof(PriceBucket);

	return memcpy(palloc(size), prices, size);
}

static void
subtract_values(const Facet *facet, const Facet *in_stock)
{
	List *values = facet_values(in_stock);
	ListCell *cell;

	foreach(cell, values)
	{
		const FacetValue *value = lfirst(cell);

		facet_uncount(facet, value->term, value->products);
	}
}

void
facets_count_sold_out(const Search *search, const Counts *counts)
{
	Search in_stock = search_with_status(search, STATUS_IN_STOCK);
	Search out_of_stock = search_with_status(search, STATUS_OUT_OF_STOCK);
	Counts less = {.prices = counts->prices ? copy_prices(counts->prices) : NULL};
	Counts ends = {.prices = counts->prices ? copy_prices(counts->prices) : NULL};
	ListCell *cell;
	ListCell *other;

	foreach(cell, counts->facets)
		less.facets = lappend(
			less.facets, memcpy(palloc(sizeof(Facet)), lfirst(cell), sizeof(Facet)));
	facets_count(search, counts);
	facets_count(&in_stock, &less);

	/* As any field's facet, that of the status passes over its own conditions. */
	forboth(cell, counts->facets, other, less.facets)
	{
		const Facet *facet = lfirst(cell);

		if (!facet->in_keys || facet->kind != TERM_STATUS)
			subtract_values(facet, lfirst(other));
	}
	if (counts->prices == NULL)
		return;
	for (int i = 0; i < counts->prices->nbuckets; i++)
		counts->prices->buckets[i].products -= less.prices->buckets[i].products;
	facets_count(&out_of_stock, &ends);
	counts->prices->range = ends.prices->range;
}
