/*
 * listing_request.c
 *		Reading the request of listing().
 */
#include "postgres.h"

#include "keys/words.h"
#include "search/listing.h"
#include "support/choices.h"

#define MAX_SKIP 10000
#define MAX_TEXT_BYTES 1000
#define MAX_LIST_LENGTH 100

static const char *const member_names[] = {
	"filter", "text",	"sort",	 "page_size",	  "after", "skip",
	"fields", "facets", "total", "price_buckets", "locale"};

static void
check_members(const JsonbValue *request)
{
	List *known = NIL;
	JvScan scan;
	JsonbValue name;
	JsonbValue value;

	query_expect(jv_is_object(request), "request", "an object", request);
	scan = jv_scan(request);
	while (jv_next(&scan, &name, &value))
	{
		size_t i = 0;

		while (i < lengthof(member_names) && !jv_is_string(&name, member_names[i]))
			i++;
		if (i < lengthof(member_names))
			continue;
		for (i = 0; i < lengthof(member_names); i++)
			known = lappend(known, unconstify(char *, member_names[i]));
		choices_refuse("request member", known, jv_cstring(&name));
	}
}

static void
expect(bool holds, const char *name, const JsonbValue *value, const char *allowed)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid value %s for \"%s\"", jv_describe(value), name),
				errhint("It takes %s.", allowed));
}

static char *
read_string(const JsonbValue *request, const char *name)
{
	JsonbValue value;

	if (!jv_given_field(request, name, &value))
		return NULL;
	expect(value.type == jbvString, name, &value, "a string");
	return jv_cstring(&value);
}

static int64
read_count(const JsonbValue *request, const char *name, int64 count)
{
	JsonbValue value;

	if (jv_given_field(request, name, &value))
		expect(value.type == jbvNumeric &&
				   number_to_integer(value.val.numeric, &count) && count >= 0,
			   name, &value, "a whole number that is not negative");
	return count;
}

static bool
read_list(const JsonbValue *request, const char *name, const char *allowed,
		  JvScan *scan)
{
	JsonbValue list;

	if (!jv_given_field(request, name, &list))
		return false;
	expect(jv_is_array(&list), name, &list, allowed);
	*scan = jv_scan(&list);
	if (scan->length > MAX_LIST_LENGTH)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("\"%s\" can have at most %d elements", name, MAX_LIST_LENGTH));
	return true;
}

static bool
read_paths(const JsonbValue *request, const char *name, List **paths)
{
	const char *allowed =
		"an array of dotted paths, such as [\"brand\", \"skus.price\"]";
	JvScan scan;
	JsonbValue path;

	*paths = NIL;
	if (!read_list(request, name, allowed, &scan))
		return false;
	while (jv_next(&scan, NULL, &path))
	{
		expect(path.type == jbvString && path.val.string.len > 0 &&
				   !query_is_operator(&path),
			   name, &path, allowed);
		*paths = lappend(*paths, jv_cstring(&path));
	}
	return true;
}

static void
read_fields(const JsonbValue *request, ListingRequest *listing)
{
	ListCell *cell;

	listing->whole_docs = !read_paths(request, "fields", &listing->fields);
	foreach(cell, listing->fields)
	{
		FieldPath *path = palloc(sizeof(FieldPath));

		*path = path_parse(lfirst(cell), (int) strlen(lfirst(cell)));
		lfirst(cell) = path;
	}
}

static PriceFacet *
read_buckets(const JsonbValue *request)
{
	const char *allowed = "an array of prices in rising order, such as [0, 50, 100]";
	PriceFacet *prices;
	JvScan scan;
	JsonbValue bound;

	if (!read_list(request, "price_buckets", allowed, &scan))
		return NULL;
	prices = palloc0(offsetof(PriceFacet, buckets) + scan.length * sizeof(PriceBucket));
	prices->range = (PriceRange){MAX_PRICE, -1};
	prices->nbuckets = scan.length;
	for (PriceBucket *bucket = prices->buckets; jv_next(&scan, NULL, &bound); bucket++)
		expect(bound.type == jbvNumeric &&
				   number_to_price(bound.val.numeric, &bucket->from) &&
				   (bucket == prices->buckets || bucket->from > bucket[-1].from),
			   "price_buckets", &bound, allowed);
	return prices;
}

static TSQuery
read_words(const JsonbValue *request, const Search *search)
{
	const char *typed = read_string(request, "text");
	TSQuery words;

	if (typed == NULL)
		return NULL;
	if (strlen(typed) > MAX_TEXT_BYTES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("\"text\" is longer than %d bytes", MAX_TEXT_BYTES),
				errhint("Limit the length of the search box."));
	words = words_query(typed, (int) strlen(typed));
	if (words != NULL && fields_parse(search->fields, FOR_TEXT) == NIL)
		ereport(
			ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			errmsg("catalog %s has no text_fields", search->catalog->name),
			errhint(
				"Name the fields to search with sku_store.configure_catalog(), as in {\"text_fields\": [\"name\", \"brand\"]}."));
	return words;
}

static PageRequest
read_page(const JsonbValue *request, Oid relid)
{
	const char *after = read_string(request, "after");
	JsonbValue value;
	PageRequest page = {0};

	if (!jv_given_field(request, "filter", &value))
		value = jv_object();
	page.search = search_open(relid, jv_to_jsonb(&value));
	page.search.listed_only = true;
	page.search.words = read_words(request, &page.search);
	page.sort =
		sort_parse(jv_given_field(request, "sort", &value) ? &value : NULL, true);
	page.size = page_size_check(read_count(request, "page_size", DEFAULT_PAGE_SIZE));
	if (after != NULL)
		page.after = cursor_decode(&page.sort, after);
	return page;
}

static int
read_skip(const JsonbValue *request)
{
	int64 skip = read_count(request, "skip", 0);

	if (skip > MAX_SKIP)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("\"skip\" can be at most %d", MAX_SKIP),
				errhint("To go further, pass a page's \"next\" as \"after\"."));
	return (int) skip;
}

ListingRequest
listing_parse(Oid relid, Jsonb *source)
{
	JsonbValue request = jv_root(source);
	JsonbValue total;
	ListingRequest listing = {.wants_total = true};
	List *facet_paths;

	check_members(&request);
	listing.page = read_page(&request, relid);
	listing.skip = read_skip(&request);
	read_fields(&request, &listing);
	listing.wants_facets = read_paths(&request, "facets", &facet_paths);
	listing.facets = facets_make(&listing.page.search, facet_paths);
	listing.prices = read_buckets(&request);
	listing.locale = read_string(&request, "locale");
	if (jv_given_field(&request, "total", &total))
	{
		expect(total.type == jbvBool, "total", &total, "true or false");
		listing.wants_total = total.val.boolean;
	}
	return listing;
}
