/*
 * sheet_index.c
 *		The first pass over a sheet: where each product's rows are, and what they show.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "import/read/read.h"

#define TOTALS                                                                         \
	"total|totals|totales|totale|totaal|grand_total|subtotal|sub_total|sum|summe|"     \
	"zwischensumme|gesamt|итого|合计|总计|小计|合計|小計"

static bool
read_row(CsvReader *reader, CsvRow *row)
{
	if (!csv_read_row(reader, row))
		return false;
	if (row->bad_quote)
		refuse_file(
			"The file may be cut short. Within a quoted cell, a quote is written twice.",
			"a quote on line %d of the file is not closed", row->line);
	return true;
}

/* It has only numbers beside the word "Total", which is its key unless it is last. */
static bool
is_totals(CsvReader reader, const CsvRow *row, const char *key)
{
	const char *label = NULL;
	CsvRow following;

	foreach_ptr(char, cell, row->cells)
	{
		if (cell[strspn(cell, DIGITS ".,-+eE%$€£¥ " NO_BREAK_SPACE)] == '\0')
			continue;
		if (label != NULL)
			return false;
		label = cell;
	}
	if (label == NULL ||
		!name_is_among(TOTALS, name_snake(pnstrdup(label, strcspn(label, "(")))))
		return false;
	if (strcmp(label, key) == 0)
		return true;
	return reader.end - reader.next < MEGABYTE / 16 &&
		   !csv_read_row(&reader, &following);
}

/* Returns the row's length. */
int64
sheet_row_at(const Sheet *sheet, const FilePlace *place, CsvRow *row)
{
	CsvReader reader = sheet->body;

	reader.next += place->offset;
	reader.line = place->line;
	csv_read_row(&reader, row);
	return reader.next - row->start;
}

const char *
sheet_key(const Sheet *sheet, const Record *row)
{
	const char *id = record_text(row, ROLE_ID);

	if (sheet->layout->key != NULL)
		return sheet->layout->key(&sheet->aliases, row);
	return cell_is_nothing(id) &&
				   column_has_word(level_use(row->level, ROLE_ID)->column, "parent") ?
			   "" :
			   id;
}

/* A blank parent or code is no such sign: that row is a product by itself. */
static bool
continues_product(const Record *row)
{
	const Use *id = level_use(row->level, ROLE_ID);
	const Use *code = level_use(row->level, ROLE_CODE);

	return id != NULL && *record_text(row, ROLE_ID) == '\0' &&
		   (code == NULL || code->column != id->column) &&
		   !column_has_word(id->column, "parent") &&
		   *record_cell(row, level_field(row->level, "name")) == '\0' &&
		   (*record_text(row, ROLE_CODE) ||
			*record_text(row, row->level->uses[ROLE_ATTR] ? ROLE_ATTR : ROLE_PRICE) ||
			*record_text(row, ROLE_LOCATION));
}

/* A slip of the hand would part a product's rows. */
static void
warn_of_similar_key(Sheet *sheet, const Record *row, const char *key)
{
	char *folded = name_fold(key);
	size_t len = strlen(folded);
	int *line =
		string_map_enter(sheet->folded_keys,
						 pnstrdup(folded, len - (len > 0 && folded[len - 1] == '.')));

	if (*line == 0)
		*line = row->line;
	else
		report_warning(
			row->level->mapping->report, row->line, key,
			"the id differs from that on line %d only in letter case, width or a final point, but is another product",
			*line);
}

/* Notes which columns tell apart two rows with one product and the same attributes. */
static void
compare_twins(const Sheet *sheet, const FilePlace *earlier, const Record *row)
{
	CsvRow twin;

	sheet_row_at(sheet, earlier, &twin);
	row->level->mapping->twins++;
	foreach_ptr(Column, column, row->level->columns)
		column->twins_differ += strcmp(row_cell(&twin, column->index),
									   row_cell(&row->row, column->index)) != 0;
}

static void
add_row(Sheet *sheet, const Record *row)
{
	Mapping *mapping = row->level->mapping;
	StringInfo key = sheet->last_key;
	const FilePlace *previous;
	uint32 hash = 0; /* of what tells a product's rows apart */

	sheet->fewest_cells = Min(sheet->fewest_cells, list_length(row->row.cells));
	foreach_ptr(Column, column, row->level->columns)
		column_sample(column, jv_string(row_cell(&row->row, column->index)));
	for (Role role = ROLE_PRICE; role <= ROLE_FIELD; role++)
		foreach_ptr(Use, use, row->level->uses[role])
			if (role == ROLE_ATTR || role == ROLE_LOCATION)
				hash = hash_combine(hash, string_hash(record_cell(row, use), INT_MAX));
			else if (role <= ROLE_STOCK || role == ROLE_SALE_PRICE ||
					 use->spec->type == AS_MONEY)
				amount_observe(&mapping->amounts, cell_text(record_cell(row, use)));

	if (key->len > 0 && sheet->layout == &rows_layout && continues_product(row))
		record_once(row,
					"a row with neither id nor name belongs to the product above it");
	else
	{
		resetStringInfo(key);
		appendStringInfoString(key, sheet_key(sheet, row));
	}
	previous = places_add(&sheet->places, key->data,
						  (FilePlace){(int) (row->row.start - sheet->body.next),
									  row->line, .hash = hash >> 1});
	if (previous == NULL && key->len > 0 && key->len <= MAX_ID_BYTES)
		warn_of_similar_key(sheet, row, key->data);
	if (previous != NULL && sheet->layout == &rows_layout &&
		previous->hash == hash >> 1)
		compare_twins(sheet, previous, row);
}

Sheet
sheet_index(Reading *reading, CsvReader body, const RowLayout *layout)
{
	Record row = {reading->mapping.top};
	Sheet sheet = {body,
				   layout,
				   places_create(),
				   aliases_create(),
				   MAX_COLUMNS,
				   string_map_create(),
				   makeStringInfo()};
	MemoryContext caller = MemoryContextSwitchTo(reading->scratch);

	for (; layout->survey != NULL && read_row(&body, &row.row);
		 MemoryContextReset(reading->scratch))
		layout->survey(&sheet.aliases, &row);
	for (body = sheet.body; read_row(&body, &row.row);
		 MemoryContextReset(reading->scratch))
	{
		const char *key = sheet_key(&sheet, &row);

		row.line = row.row.line;
		if (sheet.places.count > 0 &&
			is_totals(body, &row.row, *key ? key : record_code(&row, ROLE_CODE)))
			report_warning(reading->mapping.report, row.line, NULL,
						   "the row of totals was left out");
		else
			add_row(&sheet, &row);
	}
	MemoryContextSwitchTo(caller);
	return sheet;
}
