/*
 * sheet.c
 *		The table within a CSV file: finding it, and gathering the rows with one key.
 *
 * The header, which also shows the separator, is the first row that the caller is sure
 * of.  Failing that, it is the row with the most known names, or else the most cells.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "formats/name.h"
#include "formats/sheet.h"
#include "support/compat.h"

#define MAX_ROWS_ABOVE_HEADER 30
#define MAX_GATHERED_ROWS 10000
#define MAX_GATHERED_CELLS 500000

#define TOTALS                                                                         \
	"total|totals|totales|totale|totaal|grand_total|subtotal|sub_total|sum|summe|"     \
	"zwischensumme|gesamt|итого|合计|总计|小计|合計|小計"

static const char separators[] = {',', ';', '\t', '|'};

pg_noreturn static void
refuse_headless(FileText text, const char *format)
{
	CsvReader reader = {text.data, text.data + text.len, 1, '\0'};
	CsvRow first;

	if (!csv_read_row(&reader, &first))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the file is empty"));
	ereport(
		ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
		format == NULL ? errmsg("the file is neither JSON nor a sheet with a header") :
						 errmsg("the file has no header of format \"%s\"", format),
		errdetail("Line %d is \"%s\".", first.line, clipped(row_cell(&first, 0))),
		errhint(
			"JSON starts with \"[\" or \"{\". A sheet has a row of column names, between commas, semicolons or tabs."));
}

static void
refuse_markup(FileText text)
{
	text = text_trim(text.data, text.data + text.len);
	if (text.len > 0 && *text.data == '<')
		refuse_file(
			"Download the feed as CSV, or convert an RSS feed with Debian's yq: xq-python -r '[.rss.channel.item] | flatten | (map(keys) | add | unique) as $k | $k, (.[] | [.[$k[]] | scalars // \"\"]) | @csv' feed.xml > feed.csv",
			"the file is XML or HTML, which import does not read");
}

static int
filled_cells(const CsvRow *row)
{
	int count = 0;

	for (int i = 0; i < list_length(row->cells); i++)
		count += *row_cell(row, i) != '\0';
	return count;
}

CsvReader
sheet_find_header(FileText text, const char *format, HeaderScore score,
				  const void *argument)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "header", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	bool may_guess = format == NULL || strcmp(format, "csv") == 0;
	CsvReader splitters[lengthof(separators)];
	CsvReader best = {0};
	int64 best_score = 0;
	int known = 0;

	refuse_markup(text);
	for (size_t i = 0; i < lengthof(separators); i++)
		splitters[i] = (CsvReader){text.data, text.data + text.len, 1, separators[i]};
	for (int above = 0; above <= MAX_ROWS_ABOVE_HEADER; above++)
		for (size_t i = 0; i < lengthof(separators) && known != SURE_HEADER; i++)
		{
			CsvReader at_row = splitters[i];
			CsvRow row;
			int64 total;

			MemoryContextReset(scratch);
			if (!csv_read_row(&splitters[i], &row) || filled_cells(&row) < 2)
				continue;
			known = score(&row, argument);
			total = (int64) known * MAX_COLUMNS + filled_cells(&row);
			if (total > best_score && (may_guess || known == SURE_HEADER))
			{
				best = at_row;
				best_score = total;
			}
		}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);

	/* Such as JSON below a comment, whose commas part no cells. */
	if (best_score == 0 || (known != SURE_HEADER &&
							(*best.next == '{' || strncmp(best.next, "[{", 2) == 0)))
		refuse_headless(text, format);
	return best;
}

bool
sheet_read_row(CsvReader *reader, CsvRow *row)
{
	if (!csv_read_row(reader, row))
		return false;
	if (row->bad_quote)
		refuse_file(
			"The file may be cut short. Within a quoted cell, a quote is written twice.",
			"a quote on line %d of the file is not closed", row->line);
	return true;
}

/* It has the word "Total", and otherwise only numbers. */
bool
sheet_row_is_totals(CsvReader reader, const CsvRow *row, const char *key)
{
	const char *label = NULL;
	CsvRow following;

	foreach_ptr(char, cell, row->cells)
	{
		if (cell[strspn(cell, "0123456789.,-+eE%$€£¥ " NO_BREAK_SPACE)] == '\0')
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

FilePlace *
table_add_row(Table *table, const CsvRow *row, const char *key, uint32 hash)
{
	table->fewest_cells = Min(table->fewest_cells, list_length(row->cells));
	foreach_ptr(Column, column, table->columns)
		column_sample(column, jv_string(row_cell(row, column->index)));
	return places_add(
		&table->places, key,
		(FilePlace){(int) (row->start - table->body.next), row->line, .hash = hash});
}

/* Returns the row's length. */
static int64
row_at(const Table *table, const FilePlace *place, CsvRow *row)
{
	CsvReader reader = table->body;

	reader.next += place->offset;
	reader.line = place->line;
	csv_read_row(&reader, row);
	return reader.next - row->start;
}

void
table_compare(const Table *table, const FilePlace *earlier, const CsvRow *row)
{
	CsvRow twin;

	row_at(table, earlier, &twin);
	foreach_ptr(Column, column, table->columns)
		column->twins_differ +=
			strcmp(row_cell(&twin, column->index), row_cell(row, column->index)) != 0;
}

static void
check_count(int line, int count, int limit, const char *things)
{
	if (count > limit)
		refuse_size("Check that the column of product ids is the right one.",
					"the product on line %d of the file has more than %d %s", line,
					limit, things);
}

CsvRow *
table_gather(const Table *table, const FilePlace *first, int *nrows)
{
	int64 bytes = 0;
	int cells = 0;
	CsvRow *rows;

	*nrows = 1;
	for (const FilePlace *place = first; (place = places_next(&table->places, place));)
		check_count(first->line, ++*nrows, MAX_GATHERED_ROWS, "rows");
	rows = palloc(*nrows * sizeof(CsvRow));
	for (CsvRow *row = rows; first != NULL;
		 row++, first = places_next(&table->places, first))
	{
		bytes += row_at(table, first, row);

		/* In a document, each cell that is filled repeats the name of its column. */
		foreach_ptr(Column, column, table->columns)
			if (*row_cell(row, column->index) != '\0')
				bytes += (int64) strlen(column->name);
		check_count(rows->line, cells += list_length(row->cells), MAX_GATHERED_CELLS,
					"cells");
		text_check_size(rows->line, bytes);
	}
	return rows;
}

/* Has it values, and only of up to that many digits? */
static bool
has_only_digits(const Column *column, size_t most)
{
	foreach_ptr(char, sample, column->samples)
		if (sample[strspn(sample, "0123456789")] != '\0' || strlen(sample) > most)
			return false;
	return column->samples != NIL;
}

/* Blank cells past the header pass if every row has them, unless 9,50 may be why. */
bool
table_is_shifted(const Table *table, const CsvRow *row, const Column *money)
{
	const Column *last = llast(table->columns);
	int width = list_length(table->columns);

	for (int i = width; i < list_length(row->cells); i++)
		if (*row_cell(row, i) != '\0' || list_length(row->cells) > table->fewest_cells)
			return true;
	return (list_length(row->cells) > width ||
			(*last->name == '\0' && *row_cell(row, last->index) != '\0')) &&
		   table->body.separator == ',' && money != NULL && money != last &&
		   has_only_digits(money, SIZE_MAX) &&
		   has_only_digits(list_nth(table->columns, money->index + 1), 2);
}
