/*
 * json.c
 *		Reading JSON: one pass for its names, and one for its products.
 *
 * Whole documents need no mapping, so the pass for names waits for a product that does.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "formats/json_parse.h"
#include "import/read/json.h"

/* Deeper names have no meaning for us, and objects with more are keyed by data. */
#define MAX_DEPTH 5
#define MAX_NESTED_NAMES 20000
#define MAX_NAMES 250000

typedef struct Survey
{
	Column *root;
	int names;
	bool has_whole;
	bool is_done;
} Survey;

/* A document as we store it means nothing but itself, unless "fields" says otherwise.
 */
static bool
is_whole(const Reading *reading, const JsonbValue *product)
{
	JsonbValue skus;
	JsonbValue sku;

	if (reading->mapping.wishes.fields != NIL || !jv_has_field(product, "_id") ||
		!jv_field(product, "skus", &skus) || !jv_is_array(&skus) ||
		jv_length(&skus) == 0)
		return false;
	for (JvScan scan = jv_scan(&skus); jv_next(&scan, NULL, &sku);)
	{
		JsonbValue value;
		SkuStatus status;
		Price price;

		if (!jv_field(&sku, "status", &value) || !status_parse(&value, &status) ||
			!jv_field(&sku, "stock", &value) ||
			number_to_stock(&value) == STOCK_INVALID ||
			!jv_field(&sku, "attrs", &value) || !jv_is_object(&value) ||
			!jv_field(&sku, "price", &value) || value.type != jbvNumeric ||
			!number_to_price(value.val.numeric, &price) ||
			!jv_has_field(&sku, "sku_id") ||
			(reading->mapping.wishes.counts && jv_has_field(&sku, "on_hand")))
			return false;
	}
	return true;
}

static void
survey_object(Survey *survey, Column *column, const JsonbValue *object, int depth)
{
	int known = list_length(column->members);
	JsonbValue name;
	JsonbValue value;

	column->objects++;
	if (depth == MAX_DEPTH ||
		(depth > 0 && column->lists == 0 && survey->names > MAX_NESTED_NAMES))
		return;
	for (JvScan scan = jv_scan(object); jv_next(&scan, &name, &value);)
	{
		Column *member = column_member(column, &name, scan.next - 1);
		JvScan elements;

		CHECK_FOR_INTERRUPTS();
		if (IsAJsonbScalar(&value))
			column_sample(member, &value);
		else if (jv_is_object(&value))
			survey_object(survey, member, &value, depth + 1);
		else
			for (elements = jv_scan(&value);
				 jv_next(&elements, NULL, &value) && jv_is_object(&value);)
			{
				member->lists += elements.next == 1;
				survey_object(survey, member, &value, depth + 1);
			}
	}
	survey->names += list_length(column->members) - known;
	if (survey->names > MAX_NAMES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the file has more than %d different names", MAX_NAMES),
				errhint("Leave out the fields that the shop does not need."));
}

static void
survey_product(JsonWalk *walk, JsonbValue *product, int line, const char *start)
{
	Survey *survey = walk->state;

	if (is_whole(walk->reading, product))
		survey->has_whole = true;
	else if (jv_is_object(product))
	{
		shopify_simplify(product);
		survey_object(survey, survey->root, product, 0);
	}
}

static void
walk_file(JsonWalk *walk)
{
	(shopify_is_bulk(walk->reading->text) ? shopify_bulk_walk : json_file_walk)(walk);
}

static void
decide(Reading *reading, Survey *survey)
{
	Mapping *mapping = &reading->mapping;
	JsonbValue whole;

	if (survey->has_whole &&
		json_parse_text("{\"_id\": \"\", \"skus\": [{\"sku_id\": \"\", \"attrs\": {}, "
						"\"price\": null, \"stock\": 0, \"status\": null}]}",
						&whole))
		survey_object(survey, survey->root, &whole, 0);
	*mapping =
		(Mapping){mapping->wishes, mapping->report, 1, .amounts = mapping->amounts};
	mapping->amounts.usual_mark = '.';
	mapping_by_names(mapping, survey->root, true);
	mapping_confirm(mapping);
}

/* With memory of its own, since a product may be waiting in that of the reading. */
static void
survey_file(Reading *reading, Survey *survey)
{
	MemoryContext caller = MemoryContextSwitchTo(reading->mapping.report->context);
	MemoryContext scratch = reading->scratch;

	*survey = (Survey){column_add(NULL, ""), .is_done = true};
	reading->scratch =
		AllocSetContextCreate(CurrentMemoryContext, "survey", ALLOCSET_DEFAULT_SIZES);
	walk_file(&(JsonWalk){reading, NULL, survey_product, survey});
	MemoryContextDelete(reading->scratch);
	reading->scratch = scratch;
	decide(reading, survey);
	MemoryContextSwitchTo(caller);
}

static void
read_product(JsonWalk *walk, JsonbValue *product, int line, const char *start)
{
	Reading *reading = walk->reading;
	Draft draft = {walk->report, {line}, *product};

	if (!jv_is_object(product))
		draft_fault(&draft, line, NULL, "%s is not a product", jv_describe(product));
	else if (!is_whole(reading, product))
	{
		if (!((Survey *) walk->state)->is_done)
			survey_file(reading, walk->state);
		reading->line = line;
		shopify_simplify(&draft.doc);
		json_product_shape(&reading->mapping, &draft);
	}
	reading->take(&draft, reading->taker);
}

void
json_read(Reading *reading)
{
	Survey survey = {column_add(NULL, ""), .has_whole = true};

	if (reading->mapping.wishes.fields != NIL)
		survey_file(reading, &survey);
	else
		decide(reading, &survey);
	walk_file(&(JsonWalk){reading, reading->mapping.report, read_product, &survey});
}
