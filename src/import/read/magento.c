/*
 * magento.c
 *		Magento 2's product CSV.
 *
 * Each thing that is sold is a row.  A configurable product is one more row, which
 * lists its children with their options: "sku=A-S,size=S|sku=A-M,size=M".  A row with
 * a store view holds what differs in that view.
 */
#include "postgres.h"

#include "import/read/read.h"

/* The next child's code and its options; NULL at the end. */
static const char *
next_child(const char **text, JsonbValue *options)
{
	JsonbValue code;

	*options = cell_pairs(text);
	code = value_take(options, "sku");
	jv_remove(options, "default");
	return attr_value_spelling(&code);
}

/* A child of several products goes to the first, since its units can be in only one. */
static void
magento_survey(Aliases *aliases, const Record *row)
{
	const char *children = record_text(row, ROLE_CHILDREN);
	JsonbValue options;
	const char *code;

	while ((code = next_child(&children, &options)) != NULL)
		if (aliases_get(aliases, code) == NULL)
			aliases_add(aliases, code, record_code(row, ROLE_CODE));
}

static const char *
magento_key(const Aliases *aliases, const Record *row)
{
	const char *parent = aliases_get(aliases, record_code(row, ROLE_CODE));

	return parent != NULL ? parent : record_code(row, ROLE_CODE);
}

/* Maps each code to its row's index + 1: the row for all store views, if it has one. */
static StringMap *
find_main_rows(const Record *rows, int nrows)
{
	StringMap *places = string_map_create();

	for (int i = 0; i < nrows; i++)
	{
		int *place = string_map_enter(places, record_code(&rows[i], ROLE_CODE));
		const char *view = record_text(&rows[i], ROLE_STORE_VIEW);

		if (*place == 0)
			*place = i + 1;
		else if (strcmp(view, record_text(&rows[*place - 1], ROLE_STORE_VIEW)) == 0)
			record_fault(&rows[i], NULL, "the product on line %d has the same id",
						 rows[*place - 1].line);
		else
		{
			record_once(
				&rows[i],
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
	JsonbValue pairs = cell_pairs(&text);

	foreach_field(pair, pairs)
		if (attrs != NULL && naming_synonyms(jv_cstring(&pair.name)) != NULL &&
			jv_edit_field_len(attrs, JV_BYTES(&pair.name)) == NULL)
			jv_set_len(attrs, JV_BYTES(&pair.name), pair.value);
	if (jv_length(&pairs) > 0)
		jv_set(described, "additional_attributes", pairs);
	fields_read(row, described, sold);
	if (jv_edit_field(sold, "custom_options") != NULL)
		record_once(row, "custom options are kept as a field, and make no SKUs");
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
			record_warn(
				parent,
				"child \"%s\" was left out, because it is not in the file or belongs to an earlier product",
				clipped(code));
			continue;
		}
		rows[place - 1].parent = parent;
		jv_set(&sku, "attrs", options);
		add_fields(&rows[place - 1], &sku, &sku);
		sku_add(&rows[place - 1], &sku, &sku);
	}
	if (draft_count(draft) == 0)
		record_fault(parent, NULL,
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
	if (jv_field(&sku, "visibility", &visibility) &&
		cell_says(attr_value_spelling(&visibility), "not visible individually|1"))
	{
		row->said = (Said){.is_said = true, .status = STATUS_OFF_SHELF};
		record_warn(
			row,
			"the product is off_shelf, because it is not visible individually and has no parent in the file");
	}
	sku_add(row, &sku, &sku);
}

static bool
magento_build(Draft *draft, Record *rows, int nrows)
{
	StringMap *places = find_main_rows(rows, nrows);
	int place = string_map_get(places, draft->id != NULL ? draft->id : "");
	Record *row = &rows[Max(place, 1) - 1];
	const char *type = record_text(row, ROLE_TYPE);

	draft->line = row->line;
	if (place == 0)
		record_fault(row, NULL, "the product's parent is itself a child");
	else if (cell_says(type, "bundle|grouped"))
		return draft_leave_out(draft, type);
	else if (cell_says(type, "configurable") ||
			 *record_text(row, ROLE_CHILDREN) != '\0')
		add_children(row, rows, places);
	else
		add_only_sku(row);
	draft_hoist_shared_fields(draft);
	return true;
}

const RowLayout magento_layout = {magento_build, magento_key, magento_survey};
