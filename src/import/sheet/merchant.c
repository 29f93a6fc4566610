/*
 * merchant.c
 *		Product feeds, as Google Merchant, Meta and Awin take them.
 *
 * A row is a SKU, and the variants of a product share a group id.  A feed without
 * such ids needs none of this: it is a plain sheet.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/sheet/sheet.h"

static const ColumnSpec merchant_specs[] = {
	{ROLE_ID, "_id", "itemgroupid|gitemgroupid|parentproductid"},
	{ROLE_SKU_CODE, "sku_id",
	 "id|gid|merchantproductid|productid|awproductid|offerid|itemid|skuid|sku"},
	{ROLE_PRICE, "price", "price|gprice|searchprice|storeprice"},
	{ROLE_STOCK, "stock",
	 "stockquantity|quantity|quantitytosellonfacebook|inventory|inventoryquantity|"
	 "stock|qty"},
	{ROLE_STATUS, "status", "status"},
	{ROLE_ATTR, "color", "color|colour|gcolor"},
	{ROLE_ATTR, "size", "size|fashionsize|gsize"},
	{ROLE_PRODUCT_TEXT, "name", "title|gtitle|productname|name"},
	{ROLE_PRODUCT_TEXT, "description", "description|gdescription"},
	{ROLE_PRODUCT_TEXT, "brand", "brand|gbrand|brandname"},
	{ROLE_PRODUCT_TEXT, "category", "merchantcategory|producttype|gproducttype"},
	{ROLE_SKU_CODE_TEXT, "barcode", "gtin|ggtin|productgtin|ean|upc"},
	{ROLE_SKU_CODE_TEXT, "image", "imagelink|gimagelink|merchantimageurl|imageurl"},
	{0}};

static bool
merchant_accepts(const Sheet *sheet, bool detecting)
{
	return sheet_has(sheet, ROLE_SKU_CODE) && sheet_has_prices(sheet) &&
		   (!detecting ||
			sheet_has_header(sheet,
							 "itemgroupid|gitemgroupid|parentproductid|gid|"
							 "awproductid|searchprice|quantitytosellonfacebook"));
}

static bool
is_in_group(const Sheet *sheet, const CsvRow *row)
{
	const char *group = sheet_cell(sheet, row, ROLE_ID);

	return *group != '\0' && strcmp(group, "0") != 0;
}

static const char *
merchant_key(const Sheet *sheet, const CsvRow *row)
{
	return sheet_code(
		sheet_cell(sheet, row, is_in_group(sheet, row) ? ROLE_ID : ROLE_SKU_CODE));
}

/* How many different SKUs the attributes make, with the field as one more. */
static int
count_combinations(JsonbValue *skus, const char *field)
{
	StringMap *seen = string_map_create();
	int count = 0;

	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);
		JsonbValue attrs = jv_copy_level(jv_edit_field(sku, "attrs"));
		JsonbValue value;

		CHECK_FOR_INTERRUPTS();
		if (field != NULL && jv_field(sku, field, &value))
			jv_set(&attrs, field, value);
		count += (*string_map_enter(seen, naming_sku_id("", &attrs)))++ == 0;
	}
	return count;
}

/* Feeds have columns for few attributes, and variants often differ in another. */
static void
tell_variants_apart(Draft *draft)
{
	static const Rename candidates[] = {
		{"material", "material"},	{"pattern", "pattern"},
		{"gender", "gender"},		{"age_group", "age_group"},
		{"size_type", "size_type"}, {"condition", "condition"},
		{"variant", "name"},		{"variant", "sku_id"}};
	JsonbValue *skus = draft_skus(draft);
	int count = count_combinations(skus, NULL);

	for (size_t i = 0; i < lengthof(candidates) && count < jv_length(skus); i++)
	{
		const Rename *candidate = &candidates[i];
		int more = count_combinations(skus, candidate->theirs);

		if (more == count ||
			(more < jv_length(skus) && strcmp(candidate->ours, "variant") == 0))
			continue;
		count = more;
		for (int j = 0; j < jv_length(skus); j++)
		{
			JsonbValue *sku = jv_edit_element(skus, j);
			JsonbValue value;

			if (jv_field(sku, candidate->theirs, &value))
				jv_set(jv_edit_field(sku, "attrs"), candidate->ours, value);
		}
		report_once(
			&draft->reading->report, draft->origin.line,
			"where colour and size do not tell variants apart, their %s is the attribute \"%s\"",
			candidate->theirs, candidate->ours);
	}
}

/* Each row has a title of its own, and the first one stands for the product. */
static void
describe_by_first_sku(Draft *draft)
{
	for (const ColumnSpec *spec = merchant_specs; spec->headers != NULL; spec++)
	{
		JsonbValue value;

		if (spec->role == ROLE_PRODUCT_TEXT &&
			jv_field(jv_edit_element(draft_skus(draft), 0), spec->field, &value))
			jv_set(&draft->doc, spec->field, value);
	}
}

static bool
merchant_build(const Sheet *sheet, Draft *draft, const CsvRow *rows, int nrows)
{
	StringMap *lines = string_map_create();

	draft->obeys_sold_out = true;
	report_source(&draft->reading->report, SOURCE_ID,
				  is_in_group(sheet, rows) ? "_id" : "sku_id");
	for (const CsvRow *row = rows; row < rows + nrows; row++)
	{
		JsonbValue sku = sheet_start_sku(sheet, row);
		int *line = string_map_enter(lines, sheet_cell(sheet, row, ROLE_SKU_CODE));

		CHECK_FOR_INTERRUPTS();
		if (*line != 0)
			draft_fault(draft, row->line, NULL, "the item on line %d has the same id",
						*line);
		*line = row->line;
		jv_set(&sku, "status", jv_string(sheet_cell(sheet, row, ROLE_STATUS)));
		sheet_add_options(sheet, draft, row, row, &sku);
		sheet_add_fields(sheet, draft, row, &sku, &sku);
		sheet_interpret(draft, row, &sku, (SaidStatus){0});
		sheet_add_sku(draft, row, sku);
	}
	if (!draft->faulty)
		tell_variants_apart(draft);
	describe_by_first_sku(draft);
	draft_hoist_shared_fields(draft);
	return true;
}

const Dialect merchant_dialect = {.specs = merchant_specs,
								  .accepts = merchant_accepts,
								  .key = merchant_key,
								  .build = merchant_build};
