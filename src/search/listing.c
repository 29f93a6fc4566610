/*
 * listing.c
 *		listing(): a page of products with its counts, as one JSON object.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "filter/sku_conditions.h"
#include "search/listing.h"
#include "search/projection.h"
#include "search/text/text.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_listing);

static JsonbValue
describe_product(const ListingRequest *listing, const List *conditions,
				 const List *text_fields, const PageRow *row)
{
	const Search *search = &listing->page.search;
	JsonbValue product = jv_root(DatumGetJsonbP(row->doc));
	JsonbValue found;
	JsonbValue result = jv_object();
	Offer offer;

	CHECK_FOR_INTERRUPTS();
	(void) product_keep_listed(&product);
	found = product;
	if (search->text != NULL)
		(void) product_keep_found(&found, search->text, text_fields);
	offer = product_offer(&found, matching_skus(conditions, &found),
						  listing->page.sort.highest);
	jv_set(&result, "id", jv_string(row->position.id));
	jv_set(&result, "doc", projection_apply(listing->fields, &product));
	jv_set(&result, "price", jv_numeric(offer.number));
	jv_set(&result, "in_stock", jv_bool(offer.in_stock));
	return result;
}

static Search
search_of_page(const ListingRequest *listing)
{
	const Search *search = &listing->page.search;

	return listing->sold_out ? search_sold_out(search) : *search;
}

/* One row more than the page shows tells whether there is a next one. */
static List *
fetch_rows(const ListingRequest *listing)
{
	PageRequest page = listing->page;

	page.search = search_of_page(listing);
	page.size += listing->skip + 1;
	return page_rows(&page);
}

/* Searches for "corrected" from here on, unless that is NULL. */
static List *
fetch_corrected(JsonbValue *result, ListingRequest *listing, const char *corrected)
{
	if (corrected == NULL)
		return NIL;
	jv_set(result, "corrected", jv_string(corrected));
	listing->page.search =
		search_with_text(&listing->page.search, corrected, TEXT_BEGUN);
	return fetch_rows(listing);
}

/*
 * Reads the page of the likely correction first.  Its rows then prove to text_mended()
 * that those words find something, which would take a statement for each.
 */
static List *
fetch_mended(JsonbValue *result, ListingRequest *listing)
{
	TextDraft *draft = text_draft(&listing->page.search);
	const char *guess = text_guessed(draft);
	ListingRequest guessed = *listing;
	JsonbValue answer = jv_copy_level(result);
	List *rows = fetch_corrected(&answer, &guessed, guess);
	const char *mended = text_mended(
		draft, rows != NIL ? DatumGetJsonbP(((PageRow *) linitial(rows))->doc) : NULL);

	if (guess == NULL || mended == NULL || strcmp(guess, mended) != 0)
		return fetch_corrected(result, listing, mended);
	*result = answer;
	*listing = guessed;
	return rows;
}

/* A row shows that the text needs no correction, so most searches never ask. */
static List *
fetch_forgiving(JsonbValue *result, ListingRequest *listing)
{
	const Search *search = &listing->page.search;
	List *rows = fetch_rows(listing);

	if (rows == NIL && search->text != NULL)
		rows = fetch_mended(result, listing);
	if (rows == NIL && search->text != NULL)
		rows = fetch_corrected(result, listing, text_shortened(search));
	return rows;
}

/* Returns the number of all matches if the page has shown it, and otherwise -1. */
static int64
add_products(JsonbValue *result, ListingRequest *listing)
{
	const PageRequest *page = &listing->page;
	List *rows = fetch_forgiving(result, listing);
	List *conditions = sku_conditions(page->search.filter);
	List *text_fields = fields_parse(page->search.fields, FOR_TEXT);
	int end = listing->skip + page->size;
	JsonbValue products = jv_array();
	const PageRow *last;

	for (int i = listing->skip; i < Min(end, list_length(rows)); i++)
		jv_append(&products, describe_product(listing, conditions, text_fields,
											  list_nth(rows, i)));
	jv_set(result, "products", products);

	if (list_length(rows) <= end)
	{
		jv_set(result, "next", jv_null());
		return page->after == NULL ? list_length(rows) : -1;
	}
	last = list_nth(rows, end - 1);
	jv_set(result, "next",
		   jv_string(text_to_cstring(cursor_encode(&page->sort, &last->position))));
	return -1;
}

/* A number or a boolean keeps its type, so that it can go back into a filter. */
static JsonbValue
value_of_term(Bytes term)
{
	Bytes spelling = term_text(term);

	if (spelling.len == term.len)
		return jv_string_len(term.data, term.len);
	return jv_root(DatumGetJsonbP(DirectFunctionCall1(
		jsonb_in, CStringGetDatum(pnstrdup(spelling.data, spelling.len)))));
}

static JsonbValue
describe_facet(const Facet *facet, const char *locale)
{
	List *values = facet_sorted_values(facet, locale);
	JsonbValue result = jv_array();
	ListCell *cell;

	foreach(cell, values)
	{
		const FacetValue *value = lfirst(cell);
		Bytes label = value->label ? bytes_of(value->label) : term_text(value->term);
		JsonbValue *entry = jv_append(&result, jv_object());

		CHECK_FOR_INTERRUPTS();
		jv_set(entry, "label", jv_string_len(label.data, label.len));
		jv_set(entry, "value", value_of_term(value->term));
		jv_set(entry, "products", jv_integer(value->products));
	}
	return result;
}

static JsonbValue
price_or_null(bool known, Price price)
{
	return known ? jv_numeric(price_to_number(price)) : jv_null();
}

static JsonbValue
describe_prices(const PriceFacet *prices)
{
	bool any = prices->range.low <= prices->range.high;
	JsonbValue result = jv_object();
	JsonbValue buckets = jv_array();
	JsonbValue to = jv_null();

	for (int i = 0; i < prices->nbuckets; i++)
		jv_append(&buckets, jv_object());
	for (int i = prices->nbuckets - 1; i >= 0; i--)
	{
		JsonbValue *bucket = jv_edit_element(&buckets, i);

		jv_set(bucket, "to", to);
		to = *jv_set(bucket, "from", price_or_null(true, prices->buckets[i].from));
		jv_set(bucket, "products", jv_integer(prices->buckets[i].products));
	}
	jv_set(&result, "min", price_or_null(any, prices->range.low));
	jv_set(&result, "max", price_or_null(any, prices->range.high));
	jv_set(&result, "buckets", buckets);
	return result;
}

static void
add_counts(JsonbValue *result, const ListingRequest *listing, int64 total)
{
	const Search *search = &listing->page.search;
	Counts counts = {.facets = listing->facets, .prices = listing->prices};
	JsonbValue facets = jv_object();
	ListCell *cell;

	if (listing->sold_out)
		facets_count_sold_out(search, &counts);
	else if (counts.facets != NIL || counts.prices != NULL)
	{
		if (listing->wants_total && total < 0)
		{
			total = 0;
			counts.total = &total;
		}
		facets_count(search, &counts);
	}
	if (listing->wants_total && total < 0)
	{
		Search of_page = search_of_page(listing);

		total = search_total(&of_page);
	}

	foreach(cell, listing->facets)
	{
		const Facet *facet = lfirst(cell);

		jv_set(&facets, facet->asked, describe_facet(facet, listing->locale));
	}
	if (listing->wants_total)
		jv_set(result, "total", jv_integer(total));
	if (listing->wants_facets)
		jv_set(result, "facets", facets);
	if (listing->prices != NULL)
		jv_set(result, "price", describe_prices(listing->prices));
}

Datum
sku_listing(PG_FUNCTION_ARGS)
{
	MemoryContext caller = CurrentMemoryContext;
	JsonbValue result = jv_object();
	ListingRequest listing;
	Jsonb *answer;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "request");
	SPI_connect();
	listing = listing_parse(PG_GETARG_OID(0), PG_GETARG_JSONB_P(1));
	add_counts(&result, &listing, add_products(&result, &listing));

	MemoryContextSwitchTo(caller);
	answer = jv_to_jsonb(&result);
	SPI_finish();
	PG_RETURN_JSONB_P(answer);
}
