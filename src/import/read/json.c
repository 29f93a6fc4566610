/*
 * json.c
 *		Reading JSON: one pass for its names, and one for its products.
 *
 * Whole documents need no mapping, so the pass for names waits for a product that does.
 */
#include "postgres.h"

#include "formats/json_parse.h"
#include "import/read/read.h"

typedef struct Survey
{
	Column *root;
	int names;
	bool has_whole;
	bool is_done;
} Survey;

/* A document as we store it means nothing but itself, unless "fields" is given. */
static bool
is_whole(const Reading *reading, const JsonbValue *product)
{
	JsonbValue skus = value_of(product, "skus");
	JsonbValue value;
	SkuStatus status;
	Price price;

	if (reading->mapping.wishes->fields != NIL || !jv_has_field(product, "_id") ||
		value_count(&skus) == 0)
		return false;
	foreach_element(sku, skus)
		if (!jv_field(&sku.value, "status", &value) || !status_parse(&value, &status) ||
			!jv_field(&sku.value, "stock", &value) ||
			number_to_stock(&value) == STOCK_INVALID ||
			!jv_field(&sku.value, "attrs", &value) || !jv_is_object(&value) ||
			!jv_field(&sku.value, "price", &value) || value.type != jbvNumeric ||
			!number_to_price(value.val.numeric, &price) ||
			!jv_has_field(&sku.value, "sku_id") ||
			(reading->mapping.wishes->counts && jv_has_field(&sku.value, "on_hand")))
			return false;
	return true;
}

static void
survey_product(JsonWalk *walk, JsonbValue *product)
{
	Survey *survey = walk->state;

	if (is_whole(walk->reading, product))
		survey->has_whole = true;
	else if (jv_is_object(product))
	{
		shopify_simplify(product);
		column_survey(survey->root, product, &survey->names, 0);
	}
}

static void
decide(Mapping *mapping, Survey *survey)
{
	JsonbValue whole;

	if (survey->has_whole &&
		json_parse_text("{\"_id\": \"\", \"skus\": [{\"sku_id\": \"\", \"attrs\": {}, "
						"\"price\": null, \"stock\": 0, \"status\": null}]}",
						&whole))
		column_survey(survey->root, &whole, &survey->names, 0);
	column_name_members(survey->root, "");
	*mapping = (Mapping){mapping->wishes, mapping->report, mapping->amounts, .line = 1,
						 .is_json = true};
	mapping->amounts.usual_mark = '.';
	mapping_by_names(mapping, survey->root);
	mapping_confirm(mapping);
}

static void
survey_file(Reading *reading, Survey *survey)
{
	MemoryContext caller = MemoryContextSwitchTo(reading->mapping.report->context);

	*survey = (Survey){column_add(NULL, ""), .is_done = true};
	shopify_walk((JsonWalk){reading, survey_product, survey});
	decide(&reading->mapping, survey);
	MemoryContextSwitchTo(caller);
}

static void
read_product(JsonWalk *walk, JsonbValue *product)
{
	Survey *survey = walk->state;
	Reading *reading = walk->reading;
	Draft draft = {reading->mapping.report, reading->line, NULL, *product};

	if (!jv_is_object(product))
		draft_fault(&draft, draft.line, NULL, "%s is not a product",
					jv_describe(product));
	else if (!is_whole(reading, product))
	{
		if (!survey->is_done)
			survey_file(reading, survey);
		reading->line = draft.line;
		shopify_simplify(&draft.doc);
		json_product_shape(&reading->mapping, &draft);
	}
	reading->take(reading->taker, &draft);
}

void
json_read(Reading *reading)
{
	Survey survey = {column_add(NULL, ""), .has_whole = true};

	if (reading->mapping.wishes->fields != NIL)
		survey_file(reading, &survey);
	else
		decide(&reading->mapping, &survey);
	shopify_walk((JsonWalk){reading, read_product, &survey, reading->mapping.report});
}
