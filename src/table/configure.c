/*
 * configure.c
 *		Checking the options of configure_catalog().  It applies them in SQL.
 */
#include "postgres.h"

#include "filter/filter.h"
#include "keys/settings.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_changed_options);

/* What a listing would refuse is refused now, before a shopper meets it. */
static void
check_listing_fields(const List *names)
{
	ListCell *cell;

	foreach(cell, names)
	{
		JsonbValue name = jv_string(lfirst(cell));
		FieldPath path = path_parse(JV_BYTES(&name));

		query_expect(name.val.string.len > 0 && !query_is_operator(&name),
					 "listing field", "a dotted path", &name);
		place_follow((Place){.kind = PLACE_PRODUCT}, &path);
	}
}

Datum
sku_changed_options(PG_FUNCTION_ARGS)
{
	JsonbValue changed = jv_object();
	Settings settings = {0};
	JsonbValue present;
	JsonbValue options;
	JsonbValue name;
	JsonbValue value;
	JsonbValue old;

	call_require_arg(fcinfo, 0, "present");
	call_require_arg(fcinfo, 1, "options");
	present = jv_root(PG_GETARG_JSONB_P(0));
	options = jv_root(PG_GETARG_JSONB_P(1));
	options_read(&catalog_option_table, &options, 0, &settings);
	check_listing_fields(settings.listing_fields);

	for (JvScan scan = jv_scan(&options); jv_next(&scan, &name, &value);)
		if (option_is_given(options_find(&catalog_option_table, &name), &value) &&
			!(jv_field_len(&present, JV_BYTES(&name), &old) && jv_equal(&old, &value)))
			jv_set_len(&changed, JV_BYTES(&name), value);
	PG_RETURN_JSONB_P(jv_to_jsonb(&changed));
}
