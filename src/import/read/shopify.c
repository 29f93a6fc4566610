/*
 * shopify.c
 *		Shopify's product CSV, with its old headers or its new ones.
 *
 * A product's first row describes it and names its options.  Any row may add a
 * variant, an image, or both.
 */
#include "postgres.h"

#include "import/read/read.h"

static bool
is_variant(const Record *row)
{
	JsonbValue value;

	return record_find(row, ROLE_ATTR, &value) ||
		   record_find(row, ROLE_PRICE, &value) ||
		   record_find(row, ROLE_CODE, &value) || record_find(row, ROLE_STOCK, &value);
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

		if (*record_cell(row, image) != '\0')
		{
			jv_append(&alts, jv_string(alt));
			has_alts |= *alt != '\0';
		}
		else if (*alt != '\0')
			record_once(row, "alt texts without an image were left out");
	}
	if (has_alts)
		jv_set(&draft->doc, "image_alts", alts);
}

/* A column that we do not know is the product's if only its main row fills it. */
static void
move_product_columns(Draft *draft, const Record *rows, int nrows, const Record *head)
{
	foreach_ptr(Use, use, rows->level->uses[ROLE_FIELD])
	{
		int filled = 0;

		if (!use->is_unread || *record_cell(head, use) == '\0' ||
			strncmp(use->field, "variant_", strlen("variant_")) == 0)
			continue;
		for (int i = 0; i < nrows; i++)
			filled += *record_cell(&rows[i], use) != '\0';
		for (int i = 0; filled == 1 && i < draft_count(draft); i++)
			if (jv_has_field(draft_sku(draft, i), use->field))
				jv_set(&draft->doc, use->field,
					   value_take(draft_sku(draft, i), use->field));
	}
}

static bool
shopify_build(Draft *draft, Record *rows, int nrows)
{
	const Use *title = level_field(rows->level, "name");
	Record *head = &rows[nrows - 1];
	JsonbValue category;

	/* The row with the title is the first, unless the file has been sorted. */
	for (int i = nrows - 1; i >= 0; i--)
		if (*record_cell(&rows[i], title) != '\0' || *record_cell(head, title) == '\0')
			head = &rows[i];
	for (Record *row = rows; row < rows + nrows; row++)
	{
		row->first = head;
		row->parent = row != head ? head : NULL;
		if (is_variant(row))
			sku_add_row(row, &draft->doc);
		else
			fields_read(row, &draft->doc, &draft->doc);
	}
	add_image_alts(draft, rows, nrows);
	move_product_columns(draft, rows, nrows, head);
	draft_hoist_shared_fields(draft);
	if (!jv_field(&draft->doc, "category", &category) &&
		jv_field(&draft->doc, "product_category", &category))
		jv_set(&draft->doc, "category", category);
	return true;
}

const RowLayout shopify_layout = {shopify_build};
