/*
 * magento.c
 *		Magento 2's product CSV.
 *
 * Each thing that is sold is a row.  A configurable product is one more row, which
 * lists its children with their options: "sku=A-S,size=S|sku=A-M,size=M".  A row with
 * a store view holds what differs in that view.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/sheet/sheet.h"

#define CODE_CHARACTERS                                                                \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static const ColumnSpec magento_specs[] = {
	{ROLE_SKU_CODE, "sku_id", "sku"},
	{ROLE_TYPE, "type", "producttype"},
	{ROLE_PRICE, "price", "price"},
	{ROLE_STOCK, "stock", "qty"},
	{ROLE_STATUS, "status", "isinstock"},
	{ROLE_PUBLISHED, "published", "productonline|status"},
	{ROLE_TRACKER, NULL, "managestock"},
	{ROLE_TRACKER_IS_DEFAULT, NULL, "useconfigmanagestock"},
	{ROLE_STORE_VIEW, NULL, "storeviewcode"},
	{ROLE_CHILDREN, NULL, "configurablevariations"},
	{ROLE_PAIRS, NULL, "additionalattributes"},
	{ROLE_PRODUCT_TEXT, "name", "name"},
	{ROLE_PRODUCT_TEXT, "description", "description"},
	{ROLE_PRODUCT_TEXT, "short_description", "shortdescription"},
	{ROLE_PRODUCT_LIST, "category", "categories"},
	{ROLE_PRODUCT_LIST, "images", "additionalimages"},
	{ROLE_SKU_CODE_TEXT, "image", "baseimage"},
	{ROLE_SKU_MEASURE, "weight", "weight"},
	{0}};

static bool
magento_accepts(const Sheet *sheet, bool detecting)
{
	return sheet_has(sheet, ROLE_SKU_CODE) && sheet_has_prices(sheet) &&
		   (!detecting ||
			sheet_has_header(sheet, "attributesetcode|configurablevariations|"
									"productonline|productwebsites|storeviewcode"));
}

static bool
starts_pair(const char *text)
{
	size_t len = strspn(text, CODE_CHARACTERS);

	return len > 0 && text[len] == '=';
}

/*
 * Reads "a=1,b=2" up to the end, or to the "|" before the next child.  A value may
 * itself contain "," and "|", with or without quotes around it.
 */
static JsonbValue
read_pairs(const char **text)
{
	JsonbValue pairs = jv_object();
	const char *next = *text;

	while (starts_pair(next))
	{
		const char *name = next;
		const char *value = strchr(name, '=') + 1;
		bool in_quotes = false;
		int margin;

		CHECK_FOR_INTERRUPTS();
		for (next = value; *next != '\0'; next++)
		{
			in_quotes ^= *next == '"' && *value == '"';
			if (!in_quotes && (*next == ',' || *next == '|') &&
				starts_pair(next + 1 + (next[1] == ' ')))
				break;
		}
		margin = next - value > 1 && *value == '"' && next[-1] == '"';
		draft_add_listed(
			&pairs, jv_string_len(name, (int) (value - 1 - name)),
			jv_string_len(value + margin, (int) (next - value) - 2 * margin));
		if (*next == '\0')
			break;
		*text = next;
		next += 1 + (next[1] == ' ');
		if (**text == '|')
			break;
	}
	*text = next;
	return pairs;
}

/* The next child's code and its options; NULL at the end. */
static const char *
next_child(const char **text, JsonbValue *options)
{
	JsonbValue code;

	*options = read_pairs(text);
	if (!jv_field(options, "sku", &code))
		return NULL;
	jv_remove(options, "sku");
	jv_remove(options, "default");
	return jv_cstring(&code);
}

/* A child of several products goes to the first, since its units can be in only one. */
static void
magento_survey(Sheet *sheet, const CsvRow *row)
{
	const char *children = sheet_cell(sheet, row, ROLE_CHILDREN);
	JsonbValue options;
	const char *code;

	while ((code = next_child(&children, &options)) != NULL)
		if (sheet_alias(sheet, code) == NULL)
			sheet_add_alias(sheet, code, sheet_sku_code(sheet, row));
}

static const char *
magento_key(const Sheet *sheet, const CsvRow *row)
{
	const char *parent = sheet_alias(sheet, sheet_sku_code(sheet, row));

	return parent != NULL ? parent : sheet_sku_code(sheet, row);
}

/* Maps each code to its row's index + 1: the row for all store views, if it has one. */
static StringMap *
find_main_rows(const Sheet *sheet, Draft *draft, const CsvRow *rows, int nrows)
{
	StringMap *places = string_map_create();

	for (int i = 0; i < nrows; i++)
	{
		int *place = string_map_enter(places, sheet_sku_code(sheet, &rows[i]));
		const char *view = sheet_cell(sheet, &rows[i], ROLE_STORE_VIEW);

		if (*place == 0)
			*place = i + 1;
		else if (strcmp(view, sheet_cell(sheet, &rows[*place - 1], ROLE_STORE_VIEW)) ==
				 0)
			draft_fault(draft, rows[i].line, NULL,
						"the product on line %d has the same id",
						rows[*place - 1].line);
		else
		{
			report_once(
				&draft->reading->report, rows[i].line,
				"rows for single store views were left out, with their names, prices and statuses");
			if (*view == '\0')
				*place = i + 1;
		}
	}
	return places;
}

/* A SKU's own colour and size count, since its parent does not always list both. */
static void
add_fields(const Sheet *sheet, Draft *draft, const CsvRow *row, JsonbValue *described,
		   JsonbValue *sold)
{
	JsonbValue *attrs = jv_edit_field(sold, "attrs");
	const char *text = sheet_cell(sheet, row, ROLE_PAIRS);
	JsonbValue pairs = read_pairs(&text);
	JvScan scan = jv_scan(&pairs);
	JsonbValue name;
	JsonbValue value;

	while (jv_next(&scan, &name, &value))
		if (attrs != NULL && naming_synonyms(jv_cstring(&name)) != NULL &&
			jv_edit_field_len(attrs, JV_BYTES(&name)) == NULL)
			jv_set_len(attrs, JV_BYTES(&name), value);
	if (jv_length(&pairs) > 0)
		jv_set(described, "additional_attributes", pairs);
	sheet_add_fields(sheet, draft, row, described, sold);
	sheet_unwrap_only_element(jv_edit_field(described, "category"));
	if (jv_edit_field(sold, "custom_options") != NULL)
		report_once(&draft->reading->report, row->line,
					"custom options are kept as a field, and make no SKUs");
}

static void
finish_sku(const Sheet *sheet, Draft *draft, const CsvRow *row, JsonbValue sku,
		   bool is_offered)
{
	Sale sale = sale_read(draft, &sku);
	SkuStatus status = STATUS_IN_STOCK;

	if (sheet_says(sheet, row, ROLE_TRACKER, "0") &&
		!sheet_says(sheet, row, ROLE_TRACKER_IS_DEFAULT, "1"))
		draft_untrack(draft, row->line, &sku, jv_edit_field(&sku, "stock"));
	else if (sheet_is_sold_out(sheet, row))
		status = STATUS_OUT_OF_STOCK;
	else if (sheet_says(sheet, row, ROLE_TRACKER, "1") &&
			 sheet_has(sheet, ROLE_STOCK) && !draft_is_tracked(&sku))
		jv_set(&sku, "stock", jv_integer(0));

	if (!sheet_is_published(sheet, draft, row) || !is_offered)
		status = STATUS_OFF_SHELF;
	sheet_set_status(sheet, draft, row, &sku, status);
	sale_apply(draft, row->line, &sku, &sale);
	sheet_add_sku(draft, row, sku);
}

static void
add_children(const Sheet *sheet, Draft *draft, const CsvRow *parent, const CsvRow *rows,
			 StringMap *places)
{
	const char *children = sheet_cell(sheet, parent, ROLE_CHILDREN);
	bool is_offered = sheet_is_published(sheet, draft, parent);
	JsonbValue options;
	const char *code;

	add_fields(sheet, draft, parent, &draft->doc, &draft->doc);
	if (sheet_is_sold_out(sheet, parent))
		report_warning(
			&draft->reading->report, draft->origin,
			"the product is marked as out of stock, but its children decide");
	while ((code = next_child(&children, &options)) != NULL)
	{
		int place = string_map_get(places, code);
		JsonbValue sku;

		if (place == 0)
		{
			report_warning(
				&draft->reading->report, draft->origin,
				"child \"%s\" was left out, because it is not in the file or belongs to an earlier product",
				clipped(code));
			continue;
		}
		sku = sheet_start_sku(sheet, &rows[place - 1]);
		jv_set(&sku, "attrs", options);
		add_fields(sheet, draft, &rows[place - 1], &sku, &sku);
		finish_sku(sheet, draft, &rows[place - 1], sku, is_offered);
	}
	if (jv_length(draft_skus(draft)) == 0)
		draft_fault(draft, parent->line, NULL,
					"the configurable product has no children in the file");
}

/* What is not visible individually is sold only as a part of something else. */
static void
add_only_sku(const Sheet *sheet, Draft *draft, const CsvRow *row)
{
	JsonbValue sku = sheet_start_sku(sheet, row);
	bool is_part = naming_says(row_cell(row, sheet_find_field(sheet, "visibility")),
							   "not visible individually|1");

	if (is_part)
		report_warning(
			&draft->reading->report, draft->origin,
			"the product is off_shelf, because it is not visible individually and has no parent in the file");
	add_fields(sheet, draft, row, &draft->doc, &sku);
	finish_sku(sheet, draft, row, sku, !is_part);
}

static bool
magento_build(const Sheet *sheet, Draft *draft, const CsvRow *rows, int nrows)
{
	StringMap *places = find_main_rows(sheet, draft, rows, nrows);
	int place = string_map_get(places, magento_key(sheet, rows));
	const CsvRow *row = &rows[Max(place, 1) - 1];

	draft->origin.line = row->line;
	draft->obeys_sold_out = true;
	report_source(&draft->reading->report, SOURCE_ID, "sku_id");
	if (place == 0)
		draft_fault(draft, row->line, NULL, "the product's parent is itself a child");
	else if (sheet_says(sheet, row, ROLE_TYPE, "bundle|grouped"))
		return sheet_leave_out(draft, sheet_cell(sheet, row, ROLE_TYPE));
	else if (sheet_says(sheet, row, ROLE_TYPE, "configurable") ||
			 *sheet_cell(sheet, row, ROLE_CHILDREN) != '\0')
		add_children(sheet, draft, row, rows, places);
	else
		add_only_sku(sheet, draft, row);
	draft_hoist_shared_fields(draft);
	return true;
}

const Dialect magento_dialect = {.specs = magento_specs,
								 .accepts = magento_accepts,
								 .survey = magento_survey,
								 .key = magento_key,
								 .build = magento_build};
