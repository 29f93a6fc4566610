/*
 * listing_filter.c
 *		What the names in a listing's request mean.
 *
 * "price" and "in_stock" are members of the answer, and no fields of a document.  So
 * conditions on them are rewritten as conditions on SKUs.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/extended.h"
#include "filter/sku_conditions.h"
#include "search/listing.h"
#include "table/misplaced.h"

typedef struct Names
{
	const Catalog *catalog;
	bool from_answer; /* "price" or "in_stock" is among them */
} Names;

bool
listing_answers_with(const FieldPath *path)
{
	return path->nsteps == 1 && (strcmp(path->steps[0], "price") == 0 ||
								 strcmp(path->steps[0], "in_stock") == 0);
}

void
listing_check_path(const Catalog *catalog, const FieldPath *path)
{
	misplaced_refuse_id(catalog, path);
	misplaced_refuse_internal(path);
	misplaced_refuse(catalog, path);
}

static bool
takes_numbers(const FieldPath *path)
{
	const char *name = path->steps[path->nsteps - 1];

	return path->nsteps == 1 + path_is_sku_field(path) &&
		   (strcmp(name, "price") == 0 ||
			(path->nsteps == 2 && strcmp(name, "stock") == 0));
}

/* A query string gives "25" for 25, and ["red", "blue"] for a choice of two. */
static void
check_operands(const Filter *leaf, const FieldPath *path)
{
	bool of_number = takes_numbers(path);

	for (int i = 0; i < leaf->noperands; i++)
	{
		const JsonbValue *operand = &leaf->operands[i];
		JsonbValue plain = *operand;

		if (of_number ? operand->type == jbvString || (!IsAJsonbScalar(operand) &&
													   !extended_is_ordered(operand) &&
													   !extended_unwrap_all(&plain)) :
						leaf->attr != NULL && jv_is_array(operand))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("cannot compare \"%s\" with %s", path_to_cstring(path),
						   jv_describe(operand)),
					of_number ?
						errhint("Give a number, or a range with $gte and $lte.") :
						errhint("Put a choice of values under $in."));
	}
}

static void
check_leaf(const Filter *leaf, const FieldPath *path, bool negated, void *context)
{
	Names *names = context;

	check_operands(leaf, path);
	if (listing_answers_with(path))
		names->from_answer = true;
	else
		listing_check_path(names->catalog, path);
}

static JsonbValue
object_of(const char *name, JsonbValue value)
{
	JsonbValue object = jv_object();

	jv_set(&object, name, value);
	return object;
}

static JsonbValue
both(JsonbValue first, JsonbValue second)
{
	JsonbValue parts = jv_array();

	jv_append(&parts, first);
	jv_append(&parts, second);
	return object_of("$and", parts);
}

static JsonbValue
with_status(JsonbValue filter, SkuStatus status)
{
	return both(filter, object_of("skus.status", jv_string(status_name(status))));
}

static bool
admits(const JsonbValue *condition, bool in_stock)
{
	JsonbValue filter = object_of("in_stock", *condition);
	JsonbValue answer = object_of("in_stock", jv_bool(in_stock));

	return filter_matches(filter_compile_at(&filter, PLACE_OTHER), &answer);
}

/* Sets *sold_out for "in_stock": false.  It is NULL within an $or or a $nor. */
static JsonbValue
with_stock_condition(JsonbValue filter, const JsonbValue *condition, bool *sold_out)
{
	bool admits_true = admits(condition, true);
	bool admits_false = admits(condition, false);

	query_expect(admits_true || admits_false, "condition on in_stock", "true or false",
				 condition);
	if (!admits_false)
		return with_status(filter, STATUS_IN_STOCK);
	if (!admits_true && sold_out == NULL)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("in_stock cannot be false within $or or $nor"),
			errhint(
				"For a SKU that is sold out, use {\"skus.status\": \"out_of_stock\"}."));
	if (!admits_true)
		*sold_out = true;
	return filter;
}

/* The filter has been compiled, so it is well formed. */
static JsonbValue
rewrite(const JsonbValue *filter, bool *sold_out)
{
	JsonbValue result = jv_copy_level(filter);
	JsonbValue key;
	JsonbValue value;

	check_stack_depth();
	for (JvScan scan = jv_scan(filter); jv_next(&scan, &key, &value);)
	{
		if (!query_is_operator(&key))
			continue;
		for (int i = 0; i < jv_length(&value); i++)
		{
			JsonbValue *part = jv_edit_element(&value, i);

			*part = rewrite(part, jv_is_string(&key, "$and") ? sold_out : NULL);
		}
		jv_set_len(&result, JV_BYTES(&key), value);
	}

	jv_remove(&result, "price");
	jv_remove(&result, "in_stock");
	if (jv_field(filter, "price", &value))
		result = both(result, object_of("skus.price", value));
	if (jv_field(filter, "in_stock", &value))
		result = with_stock_condition(result, &value, sold_out);
	return result;
}

static Search
search_with_value(const Search *search, JsonbValue filter)
{
	return search_with_filter(search, jv_to_jsonb(&filter));
}

Search
listing_search(Oid relid, const JsonbValue *filter, bool *sold_out)
{
	Search search = search_open(relid, jv_to_jsonb(filter));
	Names names = {search.catalog};

	filter_visit_leaves(search.filter, (FieldPath){0}, check_leaf, &names);
	search.listed_only = true;
	if (names.from_answer)
		return search_with_value(&search, rewrite(filter, sold_out));
	search.filter = filter_on_one_sku(search.filter);
	return search;
}

Search
search_with_status(const Search *search, SkuStatus status)
{
	return search_with_value(search, with_status(jv_root(search->source), status));
}

Search
search_sold_out(const Search *search)
{
	JsonbValue filter = jv_root(search->source);
	JsonbValue none = jv_array();

	jv_append(&none, with_status(filter, STATUS_IN_STOCK));
	return search_with_value(search, both(filter, object_of("$nor", none)));
}
