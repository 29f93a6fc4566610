/*
 * configure.c
 *		The options that configure_catalog() takes.  It applies them in SQL.
 */
#include "postgres.h"

#include "document/product.h"
#include "document/options.h"
#include "support/call.h"

#define FIELD_NAMES "an array of field names"

static const Option catalog_options[] = {
	{"max_skus", OPTION_INT, .min = 1, .max = MAX_SKUS},
	{"filter_fields", OPTION_STRINGS, .takes = FIELD_NAMES},
	{"sort_fields", OPTION_STRINGS, .takes = FIELD_NAMES},
	{"text_fields", OPTION_STRINGS, .takes = FIELD_NAMES},
	{"notify", OPTION_BOOL},
	{"ledger", OPTION_BOOL},
	{NULL}};

static const OptionTable catalog_table = {catalog_options, "options", "option",
										  "{\"max_skus\": 20}"};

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
	options_read(&catalog_table, &options, 0, NULL);

	for (JvScan scan = jv_scan(&options); jv_next(&scan, &name, &value);)
		if (option_is_given(options_find(&catalog_table, &name), &value) &&
			!(jv_field_len(&present, JV_BYTES(&name), &old) && jv_equal(&old, &value)))
			jv_set_len(&changed, JV_BYTES(&name), value);
	PG_RETURN_JSONB_P(jv_to_jsonb(&changed));
}
