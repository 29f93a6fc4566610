/*
 * listing_request.c
 *		Reading the request of listing().
 */
#include "postgres.h"

#include "document/options.h"
#include "search/listing.h"
#include "search/text/text.h"

#define MAX_SKIP 10000
#define MAX_TEXT_BYTES 1000
#define MAX_LIST_LENGTH 100

#define PATHS "an array of dotted paths, such as [\"brand\", \"skus.price\"]"
#define LIST_LIMIT                                                                     \
	.max = MAX_LIST_LENGTH, .limit_hint = "Ask only for what the page shows."

typedef struct Paths
{
	bool given;
	List *list; /* of char * */
} Paths;

/* The request, and beside it the members that have yet to be compiled. */
typedef struct Given
{
	ListingRequest listing;
	JsonbValue filter;
	JsonbValue sort;
	char *text;
	char *after;
	Paths fields;
	Paths facets;
} Given;

#define FIELD(name) OPTION_FIELD(Given, name)

static bool
parse_paths(const JsonbValue *array, void *field)
{
	Paths *paths = field;
	JsonbValue path;

	paths->given = true;
	for (JvScan scan = jv_scan(array); jv_next(&scan, NULL, &path);)
	{
		if (path.val.string.len == 0 || query_is_operator(&path))
			return false;
		paths->list = lappend(paths->list, jv_cstring(&path));
	}
	return true;
}

static bool
parse_buckets(const JsonbValue *array, void *field)
{
	JvScan scan = jv_scan(array);
	PriceFacet *prices =
		palloc0(offsetof(PriceFacet, buckets) + scan.length * sizeof(PriceBucket));
	JsonbValue bound;

	prices->range = (PriceRange){MAX_PRICE, -1};
	prices->nbuckets = scan.length;
	*(PriceFacet **) field = prices;
	for (PriceBucket *bucket = prices->buckets; jv_next(&scan, NULL, &bound); bucket++)
		if (bound.type != jbvNumeric ||
			!number_to_price(bound.val.numeric, &bucket->from) ||
			(bucket > prices->buckets && bucket->from <= bucket[-1].from))
			return false;
	return true;
}

static const Option members[] = {
	{"filter", OPTION_OBJECT, FIELD(filter)},
	{"text", OPTION_STRING, FIELD(text), .max = MAX_TEXT_BYTES,
	 .limit_hint = "Limit the length of the search box."},
	{"sort", OPTION_ANY, FIELD(sort)},
	{"page_size", OPTION_INT, FIELD(listing.page.size), .min = 1, .max = MAX_PAGE_SIZE},
	{"after", OPTION_STRING, FIELD(after)},
	{"skip", OPTION_INT, FIELD(listing.skip), .max = MAX_SKIP,
	 .limit_hint = "To go further, pass a page's \"next\" as \"after\"."},
	{"fields", OPTION_STRINGS, FIELD(fields), LIST_LIMIT, .parse = parse_paths,
	 .takes = PATHS},
	{"facets", OPTION_STRINGS, FIELD(facets), LIST_LIMIT, .parse = parse_paths,
	 .takes = PATHS},
	{"total", OPTION_BOOL, FIELD(listing.wants_total)},
	{"price_buckets", OPTION_ARRAY, FIELD(listing.prices), LIST_LIMIT,
	 .parse = parse_buckets,
	 .takes = "an array of prices in rising order, such as [0, 50, 100]"},
	{"locale", OPTION_STRING, FIELD(listing.locale)},
	{NULL}};

static const OptionTable request_table = {members, "request", "request member",
										  "{\"filter\": {\"brand\": \"Acme\"}}"};

static void
add_text(Search *search, const char *typed)
{
	*search = search_with_text(search, typed, TEXT_BEGUN);
	if (search->text != NULL && fields_parse(search->fields, FOR_TEXT) == NIL)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("catalog %s has no text_fields", search->catalog->name),
			errhint(
				"Name the fields to search with sku_store.configure_catalog(), as in {\"text_fields\": [\"name\", \"brand\"]}."));
}

/* The answer has "id", "price" and "in_stock" in any case. */
static List *
compile_fields(const Catalog *catalog, const Paths *given)
{
	const List *names = given->given ? given->list : catalog->settings->listing_fields;
	List *paths = NIL;
	ListCell *cell;

	foreach(cell, names)
	{
		FieldPath *path = palloc(sizeof(FieldPath));

		*path = path_parse(lfirst(cell), (int) strlen(lfirst(cell)));
		place_follow((Place){.kind = PLACE_PRODUCT}, path);
		if (given->given && !listing_answers_with(path) &&
			strcmp(lfirst(cell), "id") != 0)
			listing_check_path(catalog, path);
		paths = lappend(paths, path);
	}
	return paths;
}

ListingRequest
listing_parse(Oid relid, Jsonb *source)
{
	JsonbValue request = jv_root(source);
	Given given = {.listing = {.page.size = DEFAULT_PAGE_SIZE, .wants_total = true},
				   .filter = jv_object(),
				   .sort = jv_null()};
	ListingRequest *listing = &given.listing;
	PageRequest *page = &listing->page;
	const Catalog *catalog;
	ListCell *cell;

	options_read(&request_table, &request, 0, &given);
	page->search = listing_search(relid, &given.filter, &listing->sold_out);
	catalog = page->search.catalog;
	if (given.text != NULL)
		add_text(&page->search, given.text);
	page->sort =
		sort_parse(given.sort.type != jbvNull ? &given.sort : NULL, &page->search);
	if (given.after != NULL)
		page->after = cursor_decode(&page->sort, given.after);

	listing->fields = compile_fields(catalog, &given.fields);
	listing->wants_facets = given.facets.given;
	listing->facets = facets_make(&page->search, given.facets.list);
	foreach(cell, listing->facets)
		listing_check_path(catalog, &((Facet *) lfirst(cell))->path);
	return *listing;
}
