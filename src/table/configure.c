/*
 * configure.c
 *		Checking the options of configure_catalog().  It applies them in SQL.
 */
#include "postgres.h"

#include "keys/settings.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_changed_options);

Datum
sku_changed_options(PG_FUNCTION_ARGS)
{
	JsonbValue changed = jv_object();
	JsonbValue present;
	JsonbValue options;
	JsonbValue name;
	JsonbValue value;
	JsonbValue old;

	call_require_arg(fcinfo, 0, "present");
	call_require_arg(fcinfo, 1, "options");
	present = jv_root(PG_GETARG_JSONB_P(0));
	options = jv_root(PG_GETARG_JSONB_P(1));
	options_read(&catalog_option_table, &options, 0, &(Settings){0});

	for (JvScan scan = jv_scan(&options); jv_next(&scan, &name, &value);)
		if (option_is_given(options_find(&catalog_option_table, &name), &value) &&
			!(jv_field_len(&present, JV_BYTES(&name), &old) && jv_equal(&old, &value)))
			jv_set_len(&changed, JV_BYTES(&name), value);
	PG_RETURN_JSONB_P(jv_to_jsonb(&changed));
}
