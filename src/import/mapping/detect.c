/*
 * detect.c
 *		Recognising a file's format, and a sheet's header, by their names.
 */
#include "postgres.h"

#include "import/mapping/mapping.h"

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

/* A key and one more name that means something make a row the header. */
int
detect_header(const CsvRow *row, const void *wishes)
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
	foreach_ptr(Given, given, ((const Wishes *) wishes)->fields)
	{
		bool is_there = columns_named(root->members, given->from) != NULL;

		known += is_there;
		has_key |= is_there && name_is_among("_id|sku_id|name", given->ours);
	}
	return has_key && known >= 2 ? SURE_HEADER : known;
}
