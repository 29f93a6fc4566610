/*
 * options.c
 *		Reading the options of an import.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "import/import.h"
#include "support/choices.h"

#define MAX_RENAMES 100

pg_noreturn static void
refuse_value(const JsonbValue *name, const JsonbValue *value, const char *allowed)
{
	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg("invalid value %s for option %s", jv_describe(value), jv_describe(name)),
		errhint("It takes %s.", allowed));
}

/* The value's place among the NULL-terminated choices. */
static int
read_choice(const JsonbValue *name, const JsonbValue *value, const char *const *choices)
{
	StringInfoData allowed;

	initStringInfo(&allowed);
	for (int i = 0; choices[i] != NULL; i++)
	{
		if (jv_is_string(value, choices[i]))
			return i;
		if (i > 0)
			appendStringInfoString(&allowed, choices[i + 1] != NULL ? ", " : " or ");
		appendStringInfo(&allowed, "\"%s\"", choices[i]);
	}
	refuse_value(name, value, allowed.data);
}

static const Reader *
read_format(const JsonbValue *name, const JsonbValue *value)
{
	int count = 0;
	const char **names;

	while (readers[count].name != NULL)
		count++;
	names = palloc0((count + 1) * sizeof(char *));
	for (int i = 0; i < count; i++)
		names[i] = readers[i].name;
	return &readers[read_choice(name, value, names)];
}

static bool
read_bool(const JsonbValue *name, const JsonbValue *value)
{
	if (value->type != jbvBool)
		refuse_value(name, value, "true or false");
	return value->val.boolean;
}

static List *
add_rename(List *renames, const JsonbValue *ours, const JsonbValue *theirs)
{
	Rename *rename = palloc0(sizeof(Rename));

	if (theirs->type != jbvString)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid name %s for field %s in option \"fields\"",
				   jv_describe(theirs), jv_describe(ours)),
			errhint(
				"Give the file's name as a string, or a list of names for \"attrs\"."));
	if (list_length(renames) == MAX_RENAMES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("option \"fields\" has more than %d names", MAX_RENAMES));

	rename->ours = jv_is_string(ours, "id") || jv_is_string(ours, "product_id") ?
					   pstrdup("_id") :
					   jv_cstring(ours);
	rename->theirs = jv_cstring(theirs);
	return lappend(renames, rename);
}

static List *
read_renames(const JsonbValue *name, const JsonbValue *fields)
{
	List *renames = NIL;
	JsonbValue ours;
	JsonbValue theirs;
	JvScan scan;

	if (!jv_is_object(fields))
		refuse_value(name, fields, "an object such as {\"skus\": \"variants\"}");

	scan = jv_scan(fields);
	while (jv_next(&scan, &ours, &theirs))
	{
		if (jv_is_string(&ours, "attrs") && jv_is_array(&theirs))
		{
			JvScan names = jv_scan(&theirs);

			while (jv_next(&names, NULL, &theirs))
				renames = add_rename(renames, &ours, &theirs);
		}
		else
			renames = add_rename(renames, &ours, &theirs);
	}
	return renames;
}

static void
read_stock_rule(ImportOptions *options, const JsonbValue *name, const JsonbValue *value)
{
	static const char *const rules[] = {"keep", "replace", "on_hand", NULL};
	int choice = read_choice(name, value, rules);

	options->stock_rule = choice == 1 ? REPLACE_STOCK : KEEP_LIVE_STOCK;
	options->counts = choice == 2;
	options->stocktake_kind = choice == 1 ? STOCKTAKE_SELLABLE : STOCKTAKE_ON_HAND;
}

static TimestampTz *
read_time(const JsonbValue *name, const JsonbValue *value)
{
	TimestampTz *time = palloc(sizeof(TimestampTz));

	if (value->type != jbvString || value->val.string.len == 0)
		refuse_value(name, value, "a time such as \"2026-03-01 02:00:00+01\"");
	*time = DatumGetTimestampTz(
		DirectFunctionCall3(timestamptz_in, CStringGetDatum(jv_cstring(value)),
							ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
	return time;
}

/* A quantity with a time is a count too, of the sellable units. */
static void
settle_counted_at(ImportOptions *options)
{
	if (!options->counts && options->stock_rule == KEEP_LIVE_STOCK)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("option \"counted_at\" has no use while \"stock\" is \"keep\""),
				errhint("For a count of the shelf, add \"stock\": \"on_hand\"."));
	options->counts = true;
	options->stock_rule = KEEP_LIVE_STOCK;
}

pg_noreturn static void
refuse_option(const JsonbValue *name)
{
	List *known =
		list_concat(list_make5("format", "encoding", "learn", "on_error", "mode"),
					list_make5("stock", "counted_at", "dry_run", "fields", "decimal"));

	choices_refuse("option", known, jv_cstring(name));
}

static void
read_option(ImportOptions *options, const JsonbValue *name, const JsonbValue *value)
{
	static const char *const error_rules[] = {"abort", "skip", NULL};
	static const char *const modes[] = {"replace", "merge", NULL};
	static const char *const marks[] = {".", ",", NULL};

	if (jv_is_string(name, "format"))
		options->format = read_format(name, value);
	else if (jv_is_string(name, "encoding"))
	{
		if (value->type != jbvString)
			refuse_value(name, value, "a name such as \"GB18030\" or \"WIN1252\"");
		options->encoding = jv_cstring(value);
	}
	else if (jv_is_string(name, "learn"))
		options->learn = read_bool(name, value);
	else if (jv_is_string(name, "on_error"))
		options->skip_errors = read_choice(name, value, error_rules) == 1;
	else if (jv_is_string(name, "stock"))
		read_stock_rule(options, name, value);
	else if (jv_is_string(name, "counted_at"))
		options->counted_at = read_time(name, value);
	else if (jv_is_string(name, "mode"))
		options->merge = read_choice(name, value, modes) == 1;
	else if (jv_is_string(name, "dry_run"))
		options->dry_run = read_bool(name, value);
	else if (jv_is_string(name, "fields"))
		options->renames = read_renames(name, value);
	else if (jv_is_string(name, "decimal"))
		options->decimal_mark = marks[read_choice(name, value, marks)][0];
	else
		refuse_option(name);
}

ImportOptions
options_parse(Jsonb *source)
{
	ImportOptions options = {.stock_rule = KEEP_LIVE_STOCK,
							 .stocktake_kind = STOCKTAKE_ON_HAND};
	JsonbValue root = jv_root(source);
	JsonbValue name;
	JsonbValue value;
	JvScan scan;

	if (!jv_is_object(&root))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("options must be a JSON object"));

	scan = jv_scan(&root);
	while (jv_next(&scan, &name, &value))
		if (value.type != jbvNull)
			read_option(&options, &name, &value);
	if (options.counted_at != NULL)
		settle_counted_at(&options);
	return options;
}
