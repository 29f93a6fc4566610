/*
 * detect.c
 *		Recognising a file's format, and a sheet's header, by their names.
 *
 * The header, which also shows the separator, is the first row that is surely one.
 * Failing that, it is the row with the most known names, or else the most cells.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "import/mapping/mapping.h"

#define MAX_ROWS_ABOVE_HEADER 30
#define SURE_HEADER PG_INT32_MAX
#define MAKE_A_SHEET                                                                   \
	"Make a plain sheet of it, with a row for each SKU and the columns product_id, sku_id, price, stock and status, or export a Google Merchant feed."

static bool
has_marks(const Format *format, const Column *root)
{
	for (int i = 0; i < MAX_MARKS && format->marks[i] != NULL; i++)
		if (!column_has_member(root, format->marks[i]))
			return false;
	return format->unless == NULL || !column_has_member(root, format->unless);
}

/* A format that was named needs no marks, but they still choose among its layouts. */
const Format *
detect_format(const Wishes *wishes, Column *root, bool is_json)
{
	const char *named = is_json ? NULL : wishes->format;
	const Format *last = NULL;

	for (const Format *format = formats; format->name != NULL; format++)
	{
		if ((format->layout == LAYOUT_JSON) != is_json ||
			(named != NULL && strcmp(named, format->name) != 0))
			continue;
		last = format;
		if (has_marks(format, root))
			break;
	}
	Assert(last != NULL);
	if (last->trap != NULL)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the file is in the format of %s, which import does not read",
					   last->name),
				errdetail_internal("%s", last->trap),
				errhint("%s", last->advice != NULL ? last->advice : MAKE_A_SHEET));
	return last;
}

/* How many of a row's names mean something.  A key and one more make it the header. */
static int
known_names(const CsvRow *row, const Wishes *wishes)
{
	Column *root = column_of_header(row->cells, QUALIFIERS);
	const Format *format = detect_format(wishes, root, false);
	bool has_key = false;
	int known = 0;

	foreach_ptr(Column, column, root->members)
	{
		const Spec *spec = spec_find(format->specs, ROLE_NONE, column, NULL, 0);

		if (spec == NULL && format_borrows(format, ROLE_ID))
			spec = spec_find(usual_specs, ROLE_NONE, column, NULL,
							 IN_PRODUCT | IN_VARIANT);
		if (spec == NULL)
			continue;
		known++;
		has_key |= spec->role == ROLE_ID || spec->role == ROLE_CODE ||
				   (spec->role == ROLE_FIELD && strcmp(spec->field, "name") == 0);
	}
	foreach_ptr(Given, given, wishes->fields)
	{
		bool is_there = columns_named(root->members, given->from) != NULL;

		known += is_there;
		has_key |= is_there && name_is_among("_id|sku_id|name", given->ours);
	}
	return has_key && known >= 2 ? SURE_HEADER : known;
}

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

/* Returns a reader that is about to read it.  A platform's file needs a sure one. */
CsvReader
detect_header(FileText text, const Wishes *wishes)
{
	static const char separators[] = {',', ';', '\t', '|'};
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "header", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	bool may_guess = wishes->format == NULL || strcmp(wishes->format, "csv") == 0;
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
			known = known_names(&row, wishes);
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
		refuse_headless(text, wishes->format);
	return best;
}
