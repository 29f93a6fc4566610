/*
 * feed.c
 *		Product feeds, as Google Merchant, Meta and Awin take them.
 *
 * A row is a SKU, and the variants of a product share a group id.
 */
#include "postgres.h"

#include "import/read/read.h"

static const char *
feed_key(const Aliases *aliases, const Record *row)
{
	const char *group = record_code(row, ROLE_ID);

	return *group != '\0' && strcmp(group, "0") != 0 ? group :
													   record_code(row, ROLE_CODE);
}

/* How many different SKUs the attributes make, with the field as one more. */
static int
count_combinations(Draft *draft, const char *field)
{
	StringMap *seen = string_map_create();
	int count = 0;

	foreach_element(sku, *draft_skus(draft))
	{
		JsonbValue attrs = jv_copy_level(jv_edit_field(&sku.value, "attrs"));

		if (field != NULL)
			jv_set(&attrs, field, value_of(&sku.value, field));
		count += (*string_map_enter(seen, naming_sku_id("", attrs)))++ == 0;
	}
	return count;
}

/* Feeds have columns for few attributes, and variants often differ in another. */
static void
tell_variants_apart(Draft *draft)
{
	static const char *const fields[] = {"material",  "pattern",   "gender",
										 "age_group", "size_type", "condition",
										 "name",	  "sku_id"};
	int count = count_combinations(draft, NULL);
	JsonbValue value;

	for (size_t i = 0; i < lengthof(fields) && count < draft_count(draft); i++)
	{
		bool is_last_resort = name_is_among("name|sku_id", fields[i]);
		const char *attr = is_last_resort ? "variant" : fields[i];
		int more = count_combinations(draft, fields[i]);

		if (more == count || (more < draft_count(draft) && is_last_resort))
			continue;
		count = more;
		for (int j = 0; j < draft_count(draft); j++)
			if (jv_field(draft_sku(draft, j), fields[i], &value))
				jv_set(jv_edit_field(draft_sku(draft, j), "attrs"), attr, value);
		report_once(
			draft->report, draft->line,
			"where colour and size do not tell variants apart, their %s is the attribute \"%s\"",
			fields[i], attr);
	}
}

static bool
feed_build(Draft *draft, Record *rows, int nrows)
{
	StringMap *lines = string_map_create();
	JsonbValue value;

	for (Record *row = rows; row < rows + nrows; row++)
	{
		int *line = string_map_enter(lines, record_code(row, ROLE_CODE));

		if (*line != 0)
			record_fault(row, NULL, "the item on line %d has the same id", *line);
		*line = row->line;
		sku_add_row(row, NULL);
	}
	if (!draft->faulty)
		tell_variants_apart(draft);

	/* Each row has a title of its own, and the first one stands for the product. */
	foreach_ptr(Use, use, rows->level->uses[ROLE_FIELD])
		if ((use->spec->flags & OF_PRODUCT) &&
			jv_field(draft_sku(draft, 0), use->field, &value))
			jv_set(&draft->doc, use->field, value);
	draft_hoist_shared_fields(draft);
	return true;
}

const RowLayout feed_layout = {feed_build, feed_key};
