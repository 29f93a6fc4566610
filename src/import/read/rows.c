/*
 * rows.c
 *		Sheets with a row for each SKU, as export() writes them and people keep them.
 */
#include "postgres.h"

#include "import/read/sheet.h"

const char *
rows_key(const Sheet *sheet, const Record *row)
{
	return record_text(row, ROLE_ID);
}

/* A blank parent or code is no such sign: that row is a product by itself. */
static bool
rows_continue(const Record *row)
{
	const Use *id = level_use(row->level, ROLE_ID);
	const Use *code = level_use(row->level, ROLE_CODE);
	const Use *name;

	if (id == NULL || *record_text(row, ROLE_ID) != '\0' ||
		(code != NULL && code->column == id->column) ||
		column_has_word(id->column, "parent"))
		return false;
	name = level_field(row->level, "name");
	return (name == NULL || *row_cell(&row->row, name->column->index) == '\0') &&
		   (*record_text(row, ROLE_CODE) != '\0' ||
			*record_text(row, ROLE_PRICE) != '\0');
}

static bool
rows_build(const Sheet *sheet, Draft *draft, Record *rows, int nrows)
{
	Record *above = NULL;

	for (Record *row = rows; row < rows + nrows; row++)
	{
		JsonbValue sku = jv_object();

		/* A hidden product's later rows do not repeat that it is hidden. */
		if (*rows_key(sheet, row) != '\0')
			above = row;
		else
			row->parent = above;
		row->first = rows;
		fields_read(row, &draft->doc, &sku);
		attrs_read(row, &sku);
		sku_read_into(row, &sku);
	}
	if (!rows->mapping->by_code)
		draft_hoist_shared_fields(draft);
	for (int i = 0; i < nrows; i++)
		fields_read_typed(&rows[i], jv_edit_element(draft_skus(draft), i));
	return true;
}

const RowLayout rows_layout = {rows_build, rows_key, .continues = rows_continue};
