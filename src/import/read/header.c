/*
 * header.c
 *		Finding a sheet's header, and with it the separator.
 *
 * The header is the first row that names a key and something more.  Failing that, it is
 * the row with the most known names, or else with the most cells.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "import/read/sheet.h"

#define MAX_ROWS_ABOVE_HEADER 30

static const char separators[] = {',', ';', '\t', '|'};

static Column *
columns_of(const CsvRow *header)
{
	Column *root = column_add(NULL, "");

	for (int i = 0; i < list_length(header->cells); i++)
		column_rename(column_add(root, cell_text(row_cell(header, i))),
					  cell_text(row_cell(header, i)));
	return root;
}

pg_noreturn static void
refuse_headless(const Reading *reading)
{
	FileText text = reading->text;
	CsvReader reader = {text.data, text.data + text.len, 1, '\0'};
	const char *format = reading->mapping.wishes.format;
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
	int start = 0;

	while (start < text.len && strchr(" \t\r\n", text.data[start]) != NULL)
		start++;
	if (start < text.len && text.data[start] == '<')
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("the file is XML or HTML, which import does not read"),
			errhint(
				"Download the feed as CSV, or convert an RSS feed with Debian's yq: xq-python -r '[.rss.channel.item] | flatten | (map(keys) | add | unique) as $k | $k, (.[] | [.[$k[]] | scalars // \"\"]) | @csv' feed.xml > feed.csv"));
}

static int
filled_cells(const CsvRow *row)
{
	int count = 0;

	for (int i = 0; i < list_length(row->cells); i++)
		count += *row_cell(row, i) != '\0';
	return count;
}

/* Returns a reader that is about to read the header. */
static CsvReader
find_header(Reading *reading)
{
	const Wishes *wishes = &reading->mapping.wishes;
	FileText text = reading->text;
	CsvReader splitters[lengthof(separators)];
	CsvReader best = {0};
	int64 best_score = 0;

	for (size_t i = 0; i < lengthof(separators); i++)
		splitters[i] = (CsvReader){text.data, text.data + text.len, 1, separators[i]};
	for (int above = 0; above <= MAX_ROWS_ABOVE_HEADER; above++)
		for (size_t i = 0; i < lengthof(separators); i++)
		{
			CsvReader at_row = splitters[i];
			CsvRow row;
			bool has_key;
			int64 score;

			MemoryContextReset(reading->scratch);
			if (!csv_read_row(&splitters[i], &row) || filled_cells(&row) < 2)
				continue;
			score = mapping_score(wishes, columns_of(&row), &has_key);
			if (has_key && score >= 2)
				return at_row;
			score = score * MAX_COLUMNS + filled_cells(&row);
			if (score > best_score &&
				(wishes->format == NULL || strcmp(wishes->format, "csv") == 0))
			{
				best = at_row;
				best_score = score;
			}
		}
	/* Such as JSON below a comment, whose commas part no cells. */
	if (best_score == 0 || *best.next == '{' || strncmp(best.next, "[{", 2) == 0)
		refuse_headless(reading);
	return best;
}

Sheet
sheet_open(Reading *reading)
{
	MemoryContext caller = MemoryContextSwitchTo(reading->scratch);
	Mapping *mapping = &reading->mapping;
	Sheet sheet = {.reading = reading};
	CsvRow header;

	refuse_markup(reading->text);
	sheet.body = find_header(reading);
	MemoryContextSwitchTo(caller);

	if (sheet.body.next > reading->text.data)
		report_once(mapping->report, 1, "the lines above the header were left out");
	csv_read_row(&sheet.body, &header);
	mapping->line = header.line;
	mapping_by_names(mapping, columns_of(&header), false);
	sheet.columns = mapping->top->columns;

	/* Where commas part the cells, spreadsheets write decimal points. */
	if (sheet.body.separator == ',')
		mapping->amounts.usual_mark = '.';
	return sheet;
}
