/*
 * total.c
 *		Counting the products that match.
 */
#include "postgres.h"

#include "search/search.h"

PG_FUNCTION_INFO_V1(sku_count_products);

static int64
count_where(const Search *search, const char *condition, const Args *args)
{
	catalog_search(search->catalog,
				   psprintf("SELECT pg_catalog.count(*) FROM %s WHERE %s",
							search->catalog->name, condition),
				   args, NULL);
	return DatumGetInt64(result_datum(0, 1));
}

/* The products that a summary let in, although they do not match. */
static int64
count_false_admissions(const Search *search)
{
	Args args = {0};

	return count_where(search, search_summaries_condition(search, false, &args), &args);
}

/*
 * Where keys decide, counts by them alone, since naming doc would rule out an
 * index-only scan.  Products with a summary may be counted wrongly, and are then taken
 * off.
 */
int64
search_total(const Search *search)
{
	const KeyFilter *filter = search_key_filter(search, WHOLE_SCOPE);
	Args args = {0};
	int64 count;

	if (!filter->exact)
		return count_where(search, search_condition(search, &args), &args);

	/* The count scan needs the keys' condition alone, and cannot serve a listing. */
	count = count_where(search,
						search->listed_only ?
							search_covered_condition(search, filter, &args) :
							search_keys_condition(search, filter, &args),
						&args);
	if (count > 0 &&
		(filter->has_terms || key_filter_has_prices(filter) || search->listed_only))
		count -= count_false_admissions(search);
	return count;
}

Datum
sku_count_products(PG_FUNCTION_ARGS)
{
	Search search = search_from_call(fcinfo);
	int64 count;

	SPI_connect();
	count = search_total(&search);
	SPI_finish();
	PG_RETURN_INT64(count);
}
