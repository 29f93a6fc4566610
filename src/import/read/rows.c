/*
 * rows.c
 *		Sheets with a row for each SKU, as export() writes them and people keep them.
 */
#include "postgres.h"

#include "import/read/read.h"

static bool
rows_build(Draft *draft, Record *rows, int nrows)
{
	Record *above = NULL;

	for (Record *row = rows; row < rows + nrows; row++)
	{
		/* A hidden product's later rows do not repeat that it is hidden. */
		if (*record_text(row, ROLE_ID) != '\0')
			above = row;
		else
			row->parent = above;
		row->first = rows;
		sku_add_row(row, &draft->doc);
	}
	if (!rows->level->mapping->by_code)
		draft_hoist_shared_fields(draft);

	/* Columns such as "sku.weight", whose fields are never moved to the product */
	foreach_ptr(Use, use, rows->level->uses[ROLE_FIELD])
	{
		const char *cell;

		if (use->spec->type != AS_JSON || (use->spec->flags & OF_PRODUCT))
			continue;
		for (int i = 0; i < nrows; i++)
			if (*(cell = record_cell(&rows[i], use)) != '\0')
				jv_set(draft_sku(draft, i), use->field,
					   cell_typed_value(cell, &rows->level->mapping->amounts));
	}
	return true;
}

const RowLayout rows_layout = {rows_build};
