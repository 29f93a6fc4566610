/*
 * rows.c
 *		Sheets with a row for each SKU, as export() writes them and people keep them.
 */
#include "postgres.h"

#include "import/read/read.h"

/* A row for the product itself would put its variants' units on sale twice. */
static void
refuse_row_of_sum(Draft *draft, const Record *rows)
{
	const Record *own = NULL;
	int64 balance = 0;

	foreach_element(sku, *draft_skus(draft))
	{
		const char *code = value_text(&sku.value, "sku_id");
		int64 units = value_sum(value_of(&sku.value, "stock"));

		if (own == NULL && units > 0 && !draft_has_attrs(&sku.value) &&
			!rows[sku.index].said.is_ours &&
			(*code == '\0' || strcmp(code, draft->id) == 0))
			own = &rows[sku.index];
		balance += own == &rows[sku.index] ? -units : units;
	}
	if (own != NULL && balance == 0)
		record_fault(own,
					 "Delete the row, or give it a code or an attribute of its own.",
					 "the row's quantity is the sum of the product's other rows");
}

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
	if (nrows > 1 && !rows->said.is_ours &&
		cell_says(draft->id, "n/a|#n/a|na|null|none|nan|-|?"))
		record_fault(rows, "Give each product an id of its own.",
					 "several rows have a word for \"none\" as their id");
	if (nrows > 2 && !draft->faulty && rows->level->uses[ROLE_LOCATION] == NIL)
		refuse_row_of_sum(draft, rows);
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
					   cell_read(cell, AS_JSON, 0, &rows->level->mapping->amounts));
	}
	return true;
}

const RowLayout rows_layout = {rows_build};
