/*
 * csv.c
 *		Splitting CSV text into rows and cells.
 *
 * COPY's reader does not serve here.  It cannot go back to a row, which is how we
 * gather a product without holding the file twice, and it raises an error for
 * mixed line ends, or a quote within a cell as in 26".
 */
#include "postgres.h"

#include "miscadmin.h"

#include "formats/csv.h"
#include "formats/text.h"

static bool
at_cell_end(const CsvReader *reader)
{
	return reader->next == reader->end || *reader->next == reader->separator ||
		   *reader->next == '\n' || *reader->next == '\r';
}

static void
skip_spaces(CsvReader *reader)
{
	while (!at_cell_end(reader) && (*reader->next == ' ' || *reader->next == '\t'))
		reader->next++;
}

/* Steps over a character, and counts the line if it ends one. */
static void
step(CsvReader *reader)
{
	char c = *reader->next++;

	if (c == '\n' ||
		(c == '\r' && (reader->next == reader->end || *reader->next != '\n')))
		reader->line++;
}

/* Leaves the reader after the closing quote; false if there is none. */
static bool
pass_quoted(CsvReader *reader)
{
	for (reader->next++; reader->next < reader->end; step(reader))
		if (*reader->next == '"' &&
			(++reader->next == reader->end || *reader->next != '"'))
			return true;
	return false;
}

/*
 * Trims the text and turns each line end into a newline, unless a leading apostrophe
 * marks it as exact.
 */
static char *
unquote(const char *start, const char *end)
{
	bool exact = *start == '\'';
	FileText quoted =
		exact ? (FileText){start, (int) (end - start)} : text_trim(start, end);
	char *text = palloc(quoted.len + 1);
	int len = 0;

	for (const char *c = quoted.data; c < quoted.data + quoted.len; c++)
	{
		c += *c == '"' || (!exact && c[0] == '\r' && c[1] == '\n');
		text[len++] = *c;
	}
	text[len] = '\0';
	return text;
}

static char *
read_cell(CsvReader *reader, CsvRow *row)
{
	CsvReader start;
	FileText text;

	skip_spaces(reader);
	if (at_cell_end(reader))
		return "";

	start = *reader;
	if (*reader->next == '"')
	{
		bool closed = pass_quoted(reader);
		const char *end = reader->next - 1;

		skip_spaces(reader);
		if (closed && at_cell_end(reader))
			return unquote(start.next + 1, end);
		row->bad_quote |= !closed || reader->line != start.line;
		*reader = start;
	}
	while (!at_cell_end(reader))
		reader->next++;
	text = text_trim(start.next, reader->next);
	return pnstrdup(text.data, text.len);
}

/* Returns whether any cell has text. */
static bool
read_cells(CsvReader *reader, CsvRow *row)
{
	bool has_text = false;

	*row = (CsvRow){.start = reader->next, .line = reader->line};
	for (;;)
	{
		char *cell = read_cell(reader, row);

		CHECK_FOR_INTERRUPTS();
		text_check_size(row->line, reader->next - row->start);
		if (list_length(row->cells) == MAX_COLUMNS)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("line %d of the file has more than %d columns", row->line,
						   MAX_COLUMNS));
		row->cells = lappend(row->cells, cell);
		has_text |= *cell != '\0';
		if (reader->next == reader->end || *reader->next != reader->separator)
			break;
		reader->next++;
	}
	while (reader->next < reader->end &&
		   (*reader->next == '\r' || *reader->next == '\n'))
		step(reader);
	return has_text;
}

bool
csv_read_row(CsvReader *reader, CsvRow *row)
{
	while (reader->next < reader->end)
	{
		if (read_cells(reader, row))
			return true;
		list_free(row->cells);
	}
	return false;
}
