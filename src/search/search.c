/*
 * search.c
 *		A filter on a catalog, and the SQL that finds its matches by their keys.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "filter/sku_conditions.h"
#include "keys/marks.h"
#include "search/search.h"
#include "support/call.h"
#include "support/own_objects.h"

#define BY_TERMS "search_keys OPERATOR(sku_store.@@) $1"
#define BY_PRICES "search_keys OPERATOR(sku_store.&&) $1"

Search
search_open(Oid relid, Jsonb *source)
{
	Search search = {.catalog = catalog_open(relid)};

	search.fields = catalog_key_fields(search.catalog);
	return search_with_filter(&search, source);
}

Search
search_with_filter(const Search *search, Jsonb *source)
{
	Search result = *search;

	result.source = source;
	if (source == search->source)
		return result;
	result.filter = filter_compile(source);
	if (search->listed_only)
		result.filter = filter_on_one_sku(result.filter);
	return result;
}

Search
search_from_call(FunctionCallInfo fcinfo)
{
	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "filter");
	return search_open(PG_GETARG_OID(0), PG_GETARG_JSONB_P(1));
}

KeyFilter *
search_key_filter(const Search *search, KeyScope scope)
{
	scope.listed_only = search->listed_only;
	return key_filter_make(search->source, search->filter, search->fields, scope,
						   search->text);
}

static void
bind_key_filter(const KeyFilter *filter, Args *args)
{
	Assert(args->count == 0);
	args_add(args, own_type(OWN_KEY_FILTER), PointerGetDatum(filter));
}

static char *
test_of_filter(const KeyFilter *filter, bool sorted_by_price)
{
	/* In a sort by price, the GiST index should reject rows before they are fetched. */
	if (key_filter_has_prices(filter) || sorted_by_price)
		return filter->has_terms ? BY_TERMS " AND " BY_PRICES : BY_PRICES;
	if (filter->has_terms)
		return BY_TERMS;
	return filter->scope.listed_only ? BY_PRICES : "true";
}

static char *
with_test_of_words(const Search *search, char *test, Args *args)
{
	/* The statement still runs, to check the caller's rights. */
	if (search->absent_words != 0)
		return "false";
	if (search->entries == NULL)
		return test;
	return psprintf("%s AND search_keys OPERATOR(sku_store.@>) $%d", test,
					args_add(args, TSQUERYOID, PointerGetDatum(search->entries)));
}

static char *
test_of_keys(const Search *search, const KeyFilter *filter, bool sorted_by_price,
			 Args *args)
{
	return with_test_of_words(search, test_of_filter(filter, sorted_by_price), args);
}

/* The filter is $2. */
static char *
test_of_document(const Search *search)
{
	return search->listed_only ? "sku_store.listing_matches(doc, $1, $2)" :
								 "sku_store.doc_matches(doc, $2)";
}

static char *
with_document_if_needed(const char *of_keys, const char *of_document)
{
	return psprintf("%s AND (sku_store.keys_decide(search_keys, $1) OR %s)", of_keys,
					of_document);
}

char *
search_words_condition(const Search *search, const KeyFilter *filter, Args *args)
{
	bind_key_filter(filter, args);
	args_add_jsonb(args, search->source);
	return with_document_if_needed(with_test_of_words(search, "true", args),
								   test_of_document(search));
}

char *
search_keys_condition(const Search *search, const KeyFilter *filter, Args *args)
{
	bind_key_filter(filter, args);
	return test_of_keys(search, filter, false, args);
}

char *
search_covered_condition(const Search *search, const KeyFilter *filter, Args *args)
{
	char *condition = search_keys_condition(search, filter, args);
	const TermNode *marked = marked_condition(filter->program, search->fields);
	int mark;

	if (marked == NULL)
		return condition;
	mark = args_add(args, INT2OID, Int16GetDatum(marked_value(marked)));
	return psprintf("%s AND sku_store.sole_field_mark(search_keys, %s)"
					" OPERATOR(pg_catalog.=) ANY (ARRAY[$%d, $%d])",
					condition, quote_literal_cstr(marked_field(marked)), mark,
					args_add(args, INT2OID, Int16GetDatum(SEVERAL_MARKS)));
}

static void
make_tests(const Search *search, KeyScope scope, bool sorted_by_price, Args *args,
		   char **of_keys, char **of_document)
{
	const KeyFilter *filter = search_key_filter(search, scope);

	bind_key_filter(filter, args);
	args_add_jsonb(args, search->source);
	*of_keys = test_of_keys(search, filter, sorted_by_price, args);
	*of_document = test_of_document(search);
}

char *
search_ranked_condition(const Search *search, KeyScope scope, bool sorted_by_price,
						Args *args)
{
	char *of_keys;
	char *of_document;

	make_tests(search, scope, sorted_by_price, args, &of_keys, &of_document);
	return with_document_if_needed(of_keys, of_document);
}

char *
search_condition(const Search *search, Args *args)
{
	if (search->listed_only)
		return search_ranked_condition(search, WHOLE_SCOPE, false, args);
	return catalog_condition(search->source, search->filter, args);
}

char *
search_summaries_condition(const Search *search, bool matching, Args *args)
{
	KeyScope scope = WHOLE_SCOPE;
	char *of_keys;
	char *of_document;

	scope.summaries_only = true;
	make_tests(search, scope, false, args, &of_keys, &of_document);
	return psprintf("%s AND (%s)%s", of_keys, of_document,
					matching ? "" : " IS NOT TRUE");
}
