/*
 * readers.c
 *		The formats that an import reads.
 */
#include "postgres.h"

#include "import/import.h"
#include "import/json/json.h"
#include "import/sheet/sheet.h"

/* A sheet goes to the first dialect that accepts its header. */
const Reader readers[] = {
	{"json", .takes_json = true},
	{"shopify_inventory", .dialect = &shopify_inventory_dialect},
	{"shopify", .takes_json = true, .dialect = &shopify_dialect},
	{"woocommerce", .dialect = &woocommerce_dialect},
	{"magento", .dialect = &magento_dialect},
	{"feed", .dialect = &merchant_dialect},
	{"csv", .dialect = &plain_dialect},
	{NULL},
};

static bool
is_json(const Reading *reading)
{
	const Reader *named = reading->options.format;

	if (named != NULL && named->dialect == NULL)
		return true;
	return (named == NULL || named->takes_json) && json_file_detect(reading->text);
}

void
readers_read(Reading *reading)
{
	ListCell *cell;

	reading->meanings = string_map_create();
	if (is_json(reading))
		json_file_read(reading);
	else
		sheet_read(reading, readers);

	foreach(cell, reading->options.renames)
	{
		const Rename *rename = lfirst(cell);

		if (!rename->is_used)
			report_once(
				&reading->report, 1,
				"the file has no \"%s\", which the option \"fields\" names for %s",
				clipped(rename->theirs), clipped(rename->ours));
	}
}
