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

#include "import/read/sheet.h"

#define CODE_CHARACTERS                                                                \
	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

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
magento_survey(Sheet *sheet, const Record *row)
{
	const char *children = record_text(row, ROLE_CHILDREN);
	JsonbValue options;
	const char *code;

	while ((code = next_child(&children, &options)) != NULL)
		if (aliases_get(&sheet->aliases, code) == NULL)
			aliases_add(&sheet->aliases, code, record_code(row, ROLE_CODE));
}

static const char *
magento_key(const Sheet *sheet, const Record *row)
{
	const char *parent = aliases_get(&sheet->aliases, record_code(row, ROLE_CODE));

	return parent != NULL ? parent : record_code(row, ROLE_CODE);
}

/* Maps each code to its row's index + 1: the row for all store views, if it has one. */
static StringMap *
find_main_rows(Draft *draft, const Record *rows, int nrows)
{
	StringMap *places = string_map_create();

	for (int i = 0; i < nrows; i++)
	{
		int *place = string_map_enter(places, record_code(&rows[i], ROLE_CODE));
		const char *view = record_text(&rows[i], ROLE_STORE_VIEW);

		if (*place == 0)
			*place = i + 1;
		else if (strcmp(view, record_text(&rows[*place - 1], ROLE_STORE_VIEW)) == 0)
			draft_fault(draft, rows[i].line, NULL,
						"the product on line %d has the same id",
						rows[*place - 1].line);
		else
		{
			report_once(
				draft->report, rows[i].line,
				"rows for single store views were left out, with their names, prices and statuses");
			if (*view == '\0')
				*place = i + 1;
		}
	}
	return places;
}

/* A SKU's own colour and size count, since its parent does not always list both. */
static void
add_fields(const Record *row, JsonbValue *described, JsonbValue *sold)
{
	JsonbValue *attrs = jv_edit_field(sold, "attrs");
	const char *text = record_text(row, ROLE_PAIRS);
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
	fields_read(row, described, sold);
	fields_unwrap_only_element(described, "category");
	if (jv_edit_field(sold, "custom_options") != NULL)
		report_once(row->draft->report, row->line,
					"custom options are kept as a field, and make no SKUs");
}

static void
add_children(Record *parent, Record *rows, StringMap *places)
{
	Draft *draft = parent->draft;
	const char *children = record_text(parent, ROLE_CHILDREN);
	JsonbValue options;
	const char *code;

	add_fields(parent, &draft->doc, &draft->doc);
	while ((code = next_child(&children, &options)) != NULL)
	{
		int place = string_map_get(places, code);
		JsonbValue sku = jv_object();

		if (place == 0 || &rows[place - 1] == parent)
		{
			report_warning(
				draft->report, draft->origin,
				"child \"%s\" was left out, because it is not in the file or belongs to an earlier product",
				clipped(code));
			continue;
		}
		rows[place - 1].parent = parent;
		jv_set(&sku, "attrs", options);
		add_fields(&rows[place - 1], &sku, &sku);
		sku_read_into(&rows[place - 1], &sku);
	}
	if (jv_length(draft_skus(draft)) == 0)
		draft_fault(draft, parent->line, NULL,
					"the configurable product has no children in the file");
}

/* What is not visible individually is sold only as a part of something else. */
static void
add_only_sku(Record *row)
{
	JsonbValue sku = jv_object();
	JsonbValue visibility;

	jv_set(&sku, "attrs", jv_object());
	add_fields(row, &row->draft->doc, &sku);
	row->is_withdrawn =
		jv_field(&sku, "visibility", &visibility) &&
		naming_says(attr_value_spelling(&visibility), "not visible individually|1");
	if (row->is_withdrawn)
		report_warning(
			row->draft->report, row->draft->origin,
			"the product is off_shelf, because it is not visible individually and has no parent in the file");
	sku_read_into(row, &sku);
}

static bool
magento_build(const Sheet *sheet, Draft *draft, Record *rows, int nrows)
{
	StringMap *places = find_main_rows(draft, rows, nrows);
	int place = string_map_get(places, magento_key(sheet, rows));
	Record *row = &rows[Max(place, 1) - 1];
	const char *type = record_text(row, ROLE_TYPE);

	draft->origin.line = row->line;
	if (place == 0)
		draft_fault(draft, row->line, NULL, "the product's parent is itself a child");
	else if (naming_says(type, "bundle|grouped"))
		return sku_leave_out(draft, type);
	else if (naming_says(type, "configurable") ||
			 *record_text(row, ROLE_CHILDREN) != '\0')
		add_children(row, rows, places);
	else
		add_only_sku(row);
	draft_hoist_shared_fields(draft);
	return true;
}

const RowLayout magento_layout = {magento_build, magento_key, magento_survey};
