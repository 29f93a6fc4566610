/*
 * feed.c
 *		Product feeds, as Google Merchant, Meta and Awin take them.
 *
 * A row is a SKU, and the variants of a product share a group id.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/read/sheet.h"

static const char *
feed_key(const Sheet *sheet, const Record *row)
{
	const char *group = record_code(row, ROLE_ID);

	return *group != '\0' && strcmp(group, "0") != 0 ? group :
													   record_code(row, ROLE_CODE);
}

/* How many different SKUs the attributes make, with the field as one more. */
static int
count_combinations(JsonbValue *skus, const char *field)
{
	StringMap *seen = string_map_create();
	int count = 0;

	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);
		JsonbValue attrs = jv_copy_level(jv_edit_field(sku, "attrs"));
		JsonbValue value;

		CHECK_FOR_INTERRUPTS();
		if (field != NULL && jv_field(sku, field, &value))
			jv_set(&attrs, field, value);
		count += (*string_map_enter(seen, naming_sku_id("", &attrs)))++ == 0;
	}
	return count;
}

/* Feeds have columns for few attributes, and variants often differ in another. */
static void
tell_variants_apart(Draft *draft)
{
	static const struct
	{
		const char *ours;
		const char *theirs;
	} candidates[] = {{"material", "material"},	  {"pattern", "pattern"},
					  {"gender", "gender"},		  {"age_group", "age_group"},
					  {"size_type", "size_type"}, {"condition", "condition"},
					  {"variant", "name"},		  {"variant", "sku_id"}};
	JsonbValue *skus = draft_skus(draft);
	int count = count_combinations(skus, NULL);

	for (size_t i = 0; i < lengthof(candidates) && count < jv_length(skus); i++)
	{
		int more = count_combinations(skus, candidates[i].theirs);

		if (more == count ||
			(more < jv_length(skus) && strcmp(candidates[i].ours, "variant") == 0))
			continue;
		count = more;
		for (int j = 0; j < jv_length(skus); j++)
		{
			JsonbValue *sku = jv_edit_element(skus, j);
			JsonbValue value;

			if (jv_field(sku, candidates[i].theirs, &value))
				jv_set(jv_edit_field(sku, "attrs"), candidates[i].ours, value);
		}
		report_once(
			draft->report, draft->origin.line,
			"where colour and size do not tell variants apart, their %s is the attribute \"%s\"",
			candidates[i].theirs, candidates[i].ours);
	}
}

/* Each row has a title of its own, and the first one stands for the product. */
static void
describe_by_first_sku(const Level *level, Draft *draft)
{
	ListCell *cell;

	foreach(cell, level->uses[ROLE_FIELD])
	{
		const Use *use = lfirst(cell);
		JsonbValue value;

		if ((use->spec->flags & OF_PRODUCT) &&
			jv_field(jv_edit_element(draft_skus(draft), 0), use->field, &value))
			jv_set(&draft->doc, use->field, value);
	}
}

static bool
feed_build(const Sheet *sheet, Draft *draft, Record *rows, int nrows)
{
	StringMap *lines = string_map_create();

	for (Record *row = rows; row < rows + nrows; row++)
	{
		JsonbValue sku = jv_object();
		int *line = string_map_enter(lines, record_code(row, ROLE_CODE));

		CHECK_FOR_INTERRUPTS();
		if (*line != 0)
			draft_fault(draft, row->line, NULL, "the item on line %d has the same id",
						*line);
		*line = row->line;
		fields_read(row, &sku, &sku);
		attrs_read(row, &sku);
		sku_read_into(row, &sku);
	}
	if (!draft->faulty)
		tell_variants_apart(draft);
	describe_by_first_sku(rows->level, draft);
	draft_hoist_shared_fields(draft);
	return true;
}

const RowLayout feed_layout = {feed_build, feed_key};
