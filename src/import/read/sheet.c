/*
 * sheet.c
 *		Reading a CSV file: one pass for its keys and values, and one for its products.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "import/read/read.h"

#define MAX_GATHERED_ROWS 10000
#define MAX_GATHERED_CELLS 500000

static const RowLayout *const layouts[] = {[LAYOUT_ROWS] = &rows_layout,
										   [LAYOUT_FEED] = &feed_layout,
										   [LAYOUT_SHOPIFY] = &shopify_layout,
										   [LAYOUT_WOOCOMMERCE] = &woocommerce_layout,
										   [LAYOUT_MAGENTO] = &magento_layout};

static void
check_count(int line, int count, int limit, const char *things)
{
	if (count > limit)
		refuse_size("Check that the column of product ids is the right one.",
					"the product on line %d of the file has more than %d %s", line,
					limit, things);
}

static Record *
gather_rows(const Sheet *sheet, const FilePlace *place, Record blank, int *nrows)
{
	int64 bytes = 0;
	int cells = 0;
	Record *rows;

	*nrows = 1;
	for (const FilePlace *next = place; (next = places_next(&sheet->places, next));)
		check_count(place->line, ++*nrows, MAX_GATHERED_ROWS, "rows");
	rows = palloc(*nrows * sizeof(Record));
	for (Record *row = rows; place != NULL;
		 row++, place = places_next(&sheet->places, place))
	{
		*row = blank;
		row->line = place->line;
		bytes += sheet_row_at(sheet, place, &row->row);

		/* In a document, each cell that is filled repeats the name of its column. */
		foreach_ptr(Column, column, row->level->columns)
			if (*row_cell(&row->row, column->index) != '\0')
				bytes += (int64) strlen(column->name);
		check_count(rows->line, cells += list_length(row->row.cells),
					MAX_GATHERED_CELLS, "cells");
		text_check_size(rows->line, bytes);
	}
	return rows;
}

/* Has it values, and only of up to that many digits? */
static bool
has_only_digits(const Column *column, size_t most)
{
	foreach_ptr(char, sample, column->samples)
		if (sample[strspn(sample, DIGITS)] != '\0' || strlen(sample) > most)
			return false;
	return column->samples != NIL;
}

/* Blank cells past the header pass if every row has them, unless 9,50 may be why. */
static bool
is_shifted(const Sheet *sheet, const Record *row, const Use *price)
{
	List *columns = row->level->columns;
	const Column *last = llast(columns);
	int count = list_length(row->row.cells);

	for (int i = last->index + 1; i < count; i++)
		if (*row_cell(&row->row, i) != '\0' || count > sheet->fewest_cells)
			return true;
	return (count > list_length(columns) ||
			(*last->name == '\0' && *row_cell(&row->row, last->index) != '\0')) &&
		   sheet->body.separator == ',' && price != NULL && price->column != last &&
		   has_only_digits(price->column, SIZE_MAX) &&
		   has_only_digits(list_nth(columns, price->column->index + 1), 2);
}

/* A row that is cut short would seem to have no stock. */
static void
check_width(const Sheet *sheet, const Record *row)
{
	const Use *price = level_use(row->level, ROLE_PRICE);
	const Use *stock = level_use(row->level, ROLE_STOCK);
	int count = list_length(row->row.cells);
	int width = list_length(row->level->columns); /* with a last one that has no name */
	bool shifted = is_shifted(sheet, row, price);

	if (shifted || (price != NULL && count <= price->column->index) ||
		(stock != NULL && count <= stock->column->index))
		record_fault(
			row, shifted ? "A cell that contains the separator needs quotes." : NULL,
			"the row has %d cells, and the header has %d", count,
			width - (count == width));
	else if (count < width)
		record_once(
			row,
			"some rows are shorter than the header; their missing cells count as blank");
}

static void
read_product(Reading *reading, const Sheet *sheet, const FilePlace *first)
{
	Draft draft = {reading->mapping.report, first->line, NULL, jv_object()};
	int nrows;
	Record *rows =
		gather_rows(sheet, first, (Record){reading->mapping.top, &draft}, &nrows);
	const char *key = sheet_key(sheet, rows);

	draft.id = *key != '\0' ? key : NULL;
	jv_set(&draft.doc, "_id", jv_string(key));
	jv_set(&draft.doc, "skus", jv_array());
	for (int i = 0; i < nrows; i++)
		check_width(sheet, &rows[i]);
	if (draft.faulty || sheet->layout->build(&draft, rows, nrows))
		reading->take(reading->taker, &draft);
}

void
sheet_read(Reading *reading)
{
	Mapping *mapping = &reading->mapping;
	CsvReader body = detect_header(reading->text, mapping->wishes);
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext memory =
		AllocSetContextCreate(caller, "rows", ALLOCSET_DEFAULT_SIZES);
	CsvRow header;
	Sheet sheet;

	if (body.next > reading->text.data)
		report_once(mapping->report, 1, "the lines above the header were left out");
	csv_read_row(&body, &header);
	mapping->line = header.line;
	mapping_by_names(mapping, column_of_header(header.cells, QUALIFIERS));

	/* Where commas part the cells, spreadsheets write decimal points. */
	if (body.separator == ',')
		mapping->amounts.usual_mark = '.';
	MemoryContextSwitchTo(memory);
	sheet = sheet_index(reading, body, layouts[mapping->format->layout]);
	if (mapping_doubt_key(mapping))
		sheet = sheet_index(reading, body, sheet.layout);
	MemoryContextSwitchTo(caller);
	mapping_confirm(mapping);

	MemoryContextSwitchTo(reading->scratch);
	for (int i = 0; i < sheet.places.count; i++, MemoryContextReset(reading->scratch))
		if (sheet.places.all[i].is_first)
			read_product(reading, &sheet, &sheet.places.all[i]);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}
