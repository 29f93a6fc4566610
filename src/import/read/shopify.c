/*
 * shopify.c
 *		Shopify's product CSV, with its old headers or its new ones.
 *
 * A product's first row describes it and names its options.  Any row may add a
 * variant, an image, or both.
 */
#include "postgres.h"

#include "import/read/sheet.h"

static const char *
cell_of(const Record *row, const Use *use)
{
	return use != NULL ? row_cell(&row->row, use->column->index) : "";
}

static bool
is_variant(const Record *row)
{
	static const Role roles[] = {ROLE_ATTR, ROLE_PRICE, ROLE_CODE, ROLE_STOCK};
	JsonbValue value;

	for (size_t i = 0; i < lengthof(roles); i++)
		if (record_find(row, roles[i], &value) != NULL)
			return true;
	return false;
}

/* The row with the title, which is the first unless the file has been sorted. */
static Record *
main_row(Record *rows, int nrows)
{
	const Use *title = level_field(rows->level, "name");

	for (int i = 0; i < nrows; i++)
		if (*cell_of(&rows[i], title) != '\0')
			return &rows[i];
	return rows;
}

static void
add_image_alts(Draft *draft, const Record *rows, int nrows)
{
	const Use *image = level_field(rows->level, "images");
	JsonbValue alts = jv_array();
	bool has_alts = false;

	for (const Record *row = rows; row < rows + nrows; row++)
	{
		const char *alt = record_text(row, ROLE_IMAGE_ALT);

		if (*cell_of(row, image) != '\0')
		{
			jv_append(&alts, jv_string(alt));
			has_alts |= *alt != '\0';
		}
		else if (*alt != '\0')
			report_once(draft->report, row->line,
						"alt texts without an image were left out");
	}
	if (has_alts)
		jv_set(&draft->doc, "image_alts", alts);
}

/* A column that we do not know is the product's if only its main row fills it. */
static void
move_product_columns(Draft *draft, const Record *rows, int nrows, const Record *head)
{
	ListCell *cell;

	foreach(cell, rows->level->uses[ROLE_FIELD])
	{
		const Use *use = lfirst(cell);
		JsonbValue value;
		int filled = 0;

		if (!use->is_unread || *cell_of(head, use) == '\0' ||
			strncmp(use->field, "variant_", strlen("variant_")) == 0)
			continue;
		for (int i = 0; i < nrows; i++)
			filled += *cell_of(&rows[i], use) != '\0';
		for (int i = 0; filled == 1 && i < jv_length(draft_skus(draft)); i++)
			if (jv_field(jv_edit_element(draft_skus(draft), i), use->field, &value))
			{
				jv_remove(jv_edit_element(draft_skus(draft), i), use->field);
				jv_set(&draft->doc, use->field, value);
			}
	}
}

static bool
shopify_build(const Sheet *sheet, Draft *draft, Record *rows, int nrows)
{
	Record *head = main_row(rows, nrows);
	JsonbValue category;

	for (Record *row = rows; row < rows + nrows; row++)
	{
		JsonbValue sku = jv_object();

		row->first = head;
		row->parent = row != head ? head : NULL;
		fields_read(row, &draft->doc, is_variant(row) ? &sku : &draft->doc);
		if (!is_variant(row))
			continue;
		attrs_read(row, &sku);
		sku_read_into(row, &sku);
	}
	add_image_alts(draft, rows, nrows);
	move_product_columns(draft, rows, nrows, head);
	draft_hoist_shared_fields(draft);
	if (!jv_field(&draft->doc, "category", &category) &&
		jv_field(&draft->doc, "product_category", &category))
		jv_set(&draft->doc, "category", category);
	return true;
}

const RowLayout shopify_layout = {shopify_build, rows_key};
