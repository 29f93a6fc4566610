/*
 * sheet.c
 *		Gathering the rows of each product of a CSV file.
 *
 * A product's rows may be anywhere.  One pass notes where they are, and samples their
 * values for the mapping; then each product's rows are read again.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "import/read/sheet.h"

#define MAX_PRODUCT_ROWS 10000
#define MAX_PRODUCT_CELLS 500000

static const RowLayout *const layouts[] = {[LAYOUT_ROWS] = &rows_layout,
										   [LAYOUT_FEED] = &feed_layout,
										   [LAYOUT_SHOPIFY] = &shopify_layout,
										   [LAYOUT_WOOCOMMERCE] = &woocommerce_layout,
										   [LAYOUT_MAGENTO] = &magento_layout};

typedef struct RowIndex
{
	Places places;
	StringMap *folded_keys; /* to the line where each first appears */
	StringInfoData last_key;
	int fewest_cells; /* in any row */
} RowIndex;

static bool
next_row(const Sheet *sheet, CsvReader *reader, Record *row)
{
	*row = (Record){&sheet->reading->mapping, sheet->reading->mapping.top};
	if (!csv_read_row(reader, &row->row))
		return false;
	row->line = row->row.line;
	if (row->row.bad_quote)
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("a quote on line %d of the file is not closed", row->line),
			errhint(
				"The file may be cut short. Within a quoted cell, a quote is written twice."));
	return true;
}

/* Returns the row's length. */
static int64
row_at(const Sheet *sheet, const FilePlace *place, Record *row)
{
	CsvReader reader = sheet->body;

	reader.next += place->offset;
	reader.line = place->line;
	next_row(sheet, &reader, row);
	return reader.next - row->row.start;
}

static void
observe(const Sheet *sheet, const Record *row)
{
	static const Role amounts[] = {ROLE_PRICE, ROLE_SALE_PRICE, ROLE_STOCK, ROLE_FIELD};
	ListCell *cell;

	foreach(cell, sheet->columns)
	{
		JsonbValue text = jv_string(row_cell(&row->row, foreach_current_index(cell)));

		column_sample(lfirst(cell), &text);
	}
	for (size_t i = 0; i < lengthof(amounts); i++)
		foreach(cell, row->level->uses[amounts[i]])
		{
			const Use *use = lfirst(cell);

			if (use->role != ROLE_FIELD || use->spec->type == AS_MONEY)
				amount_observe(&row->mapping->amounts,
							   cell_text(row_cell(&row->row, use->column->index)));
		}
}

/* The word "Total", and otherwise only numbers. */
static bool
is_totals_row(const CsvRow *row)
{
	int words = 0;

	for (int i = 0; i < list_length(row->cells); i++)
	{
		const char *cell = row_cell(row, i);

		if (cell[strspn(cell, "0123456789.,-+eE$ ")] == '\0')
			continue;
		if (!naming_is_among("total|totals|totales|totale|totaal|grand_total|sum|summe|"
							 "gesamt|итого|合计|总计|合計",
							 naming_field(cell)))
			return false;
		words++;
	}
	return words == 1;
}

/* A slip of the hand would part a product's rows. */
static void
warn_of_similar_key(RowIndex *index, const Record *row, const char *key)
{
	char *folded = naming_fold(key);
	size_t len = strlen(folded);
	int *line =
		string_map_enter(index->folded_keys,
						 pnstrdup(folded, len - (len > 0 && folded[len - 1] == '.')));

	if (*line == 0)
		*line = row->line;
	else
		report_warning(
			row->mapping->report, (Origin){row->line, key},
			"the id differs from that on line %d only in letter case, width or a final point, but is another product",
			*line);
}

static const char *
row_key(RowIndex *index, const Sheet *sheet, const Record *row)
{
	if (index->last_key.len > 0 && sheet->layout->continues != NULL &&
		sheet->layout->continues(row))
		report_once(row->mapping->report, row->line,
					"a row with neither id nor name belongs to the product above it");
	else
	{
		resetStringInfo(&index->last_key);
		appendStringInfoString(&index->last_key, sheet->layout->key(sheet, row));
	}
	return index->last_key.data;
}

static uint32
hash_attrs(const Record *row)
{
	uint32 hash = 0;
	ListCell *cell;

	foreach(cell, list_concat_copy(row->level->uses[ROLE_ATTR],
								   row->level->uses[ROLE_LOCATION]))
	{
		const char *text = row_cell(&row->row, ((Use *) lfirst(cell))->column->index);

		hash = hash_combine(
			hash, hash_bytes((const unsigned char *) text, (int) strlen(text)));
	}
	return hash >> 1;
}

/* Notes which columns tell apart two rows that no attribute does. */
static void
compare_twins(const Sheet *sheet, const FilePlace *earlier, const Record *row)
{
	Record twin;
	ListCell *cell;

	row_at(sheet, earlier, &twin);
	row->mapping->twins++;
	foreach(cell, sheet->columns)
		((Column *) lfirst(cell))->twins_differ +=
			strcmp(row_cell(&twin.row, foreach_current_index(cell)),
				   row_cell(&row->row, foreach_current_index(cell))) != 0;
}

static void
add_place(RowIndex *index, const Sheet *sheet, const Record *row)
{
	const char *key = row_key(index, sheet, row);
	FilePlace place = {(int) (row->row.start - sheet->body.next), row->line,
					   .attrs_hash = hash_attrs(row)};
	int previous = places_add(&index->places, key, place);

	if (previous < 0 && *key != '\0' && strlen(key) <= MAX_ID_BYTES)
		warn_of_similar_key(index, row, key);
	if (previous >= 0 && sheet->layout == &rows_layout &&
		index->places.all[previous].attrs_hash == place.attrs_hash)
		compare_twins(sheet, &index->places.all[previous], row);
}

static RowIndex
index_rows(Sheet *sheet)
{
	Reading *reading = sheet->reading;
	RowIndex index = {places_create(), string_map_create(),
					  .fewest_cells = MAX_COLUMNS};
	CsvReader reader = sheet->body;
	MemoryContext caller;
	Record row;

	initStringInfo(&index.last_key);
	sheet->aliases = aliases_create();
	caller = MemoryContextSwitchTo(reading->scratch);
	while (sheet->layout->survey != NULL && next_row(sheet, &reader, &row))
	{
		sheet->layout->survey(sheet, &row);
		MemoryContextReset(reading->scratch);
	}
	for (reader = sheet->body; next_row(sheet, &reader, &row);)
	{
		CsvReader ahead = reader;
		CsvRow following;
		bool may_be_last = reader.end - reader.next < MEGABYTE / 16;

		index.fewest_cells = Min(index.fewest_cells, list_length(row.row.cells));
		if (index.places.count > 0 && may_be_last && is_totals_row(&row.row) &&
			!csv_read_row(&ahead, &following))
			report_once(row.mapping->report, row.line,
						"the row of totals was left out");
		else
		{
			observe(sheet, &row);
			add_place(&index, sheet, &row);
		}
		MemoryContextReset(reading->scratch);
	}
	MemoryContextSwitchTo(caller);
	return index;
}

static bool
lacks_cell(const Record *row, Role role)
{
	const Use *use = level_use(row->level, role);

	return use != NULL && list_length(row->row.cells) <= use->column->index;
}

/*
 * A stray separator shifts the cells after it, and a row that is cut short would
 * seem to have no stock.  Blank cells past the header pass if every row has them.
 */
static void
check_width(const Sheet *sheet, const RowIndex *index, const Record *row)
{
	int width = list_length(sheet->columns);
	int count = list_length(row->row.cells);
	bool fits = count <= width || count == index->fewest_cells;

	for (int i = width; i < count; i++)
		fits &= *row_cell(&row->row, i) == '\0';
	if (!fits || lacks_cell(row, ROLE_PRICE) || lacks_cell(row, ROLE_STOCK))
		draft_fault(row->draft, row->line,
					fits ? NULL : "A cell that contains the separator needs quotes.",
					"the row has %d cells, and the header has %d", count, width);
	else if (count < width)
		report_once(
			row->draft->report, row->line,
			"some rows are shorter than the header; their missing cells count as blank");
}

/* In a document, each cell that is filled repeats the name of its column. */
static int64
bytes_of_names(const Sheet *sheet, const CsvRow *row)
{
	int64 bytes = 0;

	for (int i = 0; i < Min(list_length(row->cells), list_length(sheet->columns)); i++)
		if (*row_cell(row, i) != '\0')
			bytes += (int64) strlen(((Column *) list_nth(sheet->columns, i))->name);
	return bytes;
}

static void
check_count(int line, int count, int limit, const char *things)
{
	if (count > limit)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the product on line %d of the file has more than %d %s", line,
					   limit, things),
				errhint("Check that the column of product ids is the right one."));
}

static Record *
read_rows(const Sheet *sheet, const Places *places, const FilePlace *first, int *nrows)
{
	int64 bytes = 0;
	int cells = 0;
	Record *rows;

	*nrows = 1;
	for (const FilePlace *place = first; place->next != 0; ++*nrows)
		place = &places->all[place->next];
	check_count(first->line, *nrows, MAX_PRODUCT_ROWS, "rows");

	rows = palloc(*nrows * sizeof(Record));
	for (int i = 0; i < *nrows; i++, first = &places->all[first->next])
	{
		bytes += row_at(sheet, first, &rows[i]);
		bytes += bytes_of_names(sheet, &rows[i].row);
		cells += list_length(rows[i].row.cells);
		check_count(rows[0].line, cells, MAX_PRODUCT_CELLS, "cells");
		text_check_size(rows[0].line, bytes);
	}
	return rows;
}

static void
read_product(const Sheet *sheet, const RowIndex *index, const FilePlace *first)
{
	Reading *reading = sheet->reading;
	int nrows;
	Record *rows = read_rows(sheet, &index->places, first, &nrows);
	const char *key = sheet->layout->key(sheet, &rows[0]);
	Draft draft = {
		reading->mapping.report, {first->line, *key ? key : NULL}, jv_object()};

	jv_set(&draft.doc, "_id", jv_string(key));
	jv_set(&draft.doc, "skus", jv_array());
	for (int i = 0; i < nrows; i++)
	{
		rows[i].draft = &draft;
		check_width(sheet, index, &rows[i]);
	}
	if (draft.faulty || sheet->layout->build(sheet, &draft, rows, nrows))
		reading->take(&draft, reading->taker);
}

void
sheet_read(Reading *reading)
{
	Sheet sheet = sheet_open(reading);
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext memory =
		AllocSetContextCreate(caller, "rows", ALLOCSET_DEFAULT_SIZES);
	RowIndex index;

	sheet.layout = layouts[reading->mapping.format->layout];
	MemoryContextSwitchTo(memory);
	index = index_rows(&sheet);
	if (doubts_find_key(&reading->mapping))
		index = index_rows(&sheet);
	MemoryContextSwitchTo(caller);
	mapping_confirm(&reading->mapping);

	MemoryContextSwitchTo(reading->scratch);
	for (int i = 0; i < index.places.count; i++)
		if (index.places.all[i].is_first)
		{
			read_product(&sheet, &index, &index.places.all[i]);
			MemoryContextReset(reading->scratch);
		}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}
