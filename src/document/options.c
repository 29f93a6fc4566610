/*
 * options.c
 *		Reading a JSON object of options into a struct, as a table describes them.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "document/product.h"
#include "document/options.h"
#include "support/choices.h"

static const char *const type_takes[] = {
	[OPTION_BOOL] = "true or false",
	[OPTION_STRING] = "a string",
	[OPTION_TIME] = "a time such as \"2026-03-01 02:00:00+01\"",
	[OPTION_PRICE] = "a number from 0 to below 10^14, with at most 4 decimals",
	[OPTION_STRINGS] = "an array of strings",
	[OPTION_ARRAY] = "an array",
	[OPTION_OBJECT] = "an object",
	[OPTION_ANY] = "any value"};

/* As in: "a", "b" or "c" */
static char *
spell_choices(const char *const *choices)
{
	StringInfoData text;

	initStringInfo(&text);
	for (int i = 0; choices[i] != NULL; i++)
	{
		if (i > 0)
			appendStringInfoString(&text, choices[i + 1] != NULL ? ", " : " or ");
		appendStringInfo(&text, "\"%s\"", choices[i]);
	}
	return text.data;
}

static int
hint_what_it_takes(const Option *option)
{
	if (option->type == OPTION_INT)
		return errhint("It takes a whole number from %lld to %lld.",
					   (long long) option->min, (long long) option->max);
	if (option->type == OPTION_CHOICE)
		return errhint("It takes %s.", spell_choices(option->choices));
	return errhint("It takes %s.",
				   option->takes ? option->takes : type_takes[option->type]);
}

/* As in: field "price" of row 2 */
static char *
spell_member(const OptionTable *table, const JsonbValue *name, int number)
{
	char *member = psprintf("%s %s", table->member, jv_describe(name));

	return number > 0 ? psprintf("%s of %s %d", member, table->object, number) : member;
}

pg_noreturn static void
refuse_unknown(const OptionTable *table, const JsonbValue *name, int number)
{
	const char *known[MAX_OPTIONS + 1] = {0};
	List *names = NIL;
	const char *nearest;

	for (int i = 0; (known[i] = table->options[i].name) != NULL; i++)
		names = lappend(names, unconstify(char *, known[i]));
	nearest =
		choices_nearest(names, pnstrdup(name->val.string.val,
										pg_mbcliplen(JV_BYTES(name), NAMEDATALEN)));
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown %s", spell_member(table, name, number)),
			nearest				? errhint("Perhaps you meant \"%s\".", nearest) :
			table->unknown_hint ? errhint("%s", table->unknown_hint) :
								  errhint("Use %s.", spell_choices(known)));
}

/* *amount becomes what "min" and "max" bound, or the index of a choice. */
static bool
has_type(const Option *option, const JsonbValue *value, int64 *amount)
{
	JsonbValue element;

	switch (option->type)
	{
		case OPTION_BOOL:
			*amount = value->type == jbvBool && value->val.boolean;
			return value->type == jbvBool;
		case OPTION_INT:
			return value->type == jbvNumeric &&
				   number_to_integer(value->val.numeric, amount);
		case OPTION_CHOICE:
			for (*amount = 0; option->choices[*amount] != NULL; (*amount)++)
				if (jv_is_string(value, option->choices[*amount]))
					return true;
			return false;
		case OPTION_STRING:
			*amount = value->type == jbvString ? value->val.string.len : 0;
			return value->type == jbvString;
		case OPTION_TIME:
			return value->type == jbvString && value->val.string.len > 0;
		case OPTION_PRICE:
			return value->type == jbvNumeric &&
				   number_to_price(value->val.numeric, amount);
		case OPTION_STRINGS:
		case OPTION_ARRAY:
			if (!jv_is_array(value))
				return false;
			*amount = jv_length(value);
			if (option->type == OPTION_STRINGS)
				for (JvScan scan = jv_scan(value); jv_next(&scan, NULL, &element);)
					if (element.type != jbvString)
						return false;
			return true;
		case OPTION_OBJECT:
			return jv_is_object(value);
		case OPTION_ANY:
			break;
	}
	return true;
}

static void
store(const Option *option, const JsonbValue *value, int64 amount, void *field)
{
	JsonbValue element;

	switch (option->type)
	{
		case OPTION_BOOL:
		case OPTION_INT:
		case OPTION_CHOICE:
			if (option->size == sizeof(bool))
				*(bool *) field = amount != 0;
			else if (option->size == sizeof(int32))
				*(int32 *) field = (int32) amount;
			else
				*(int64 *) field = amount;
			break;
		case OPTION_STRING:
			*(char **) field = jv_cstring(value);
			break;
		case OPTION_TIME:
			*(TimestampTz **) field = palloc(sizeof(TimestampTz));
			**(TimestampTz **) field = DatumGetTimestampTz(
				DirectFunctionCall3(timestamptz_in, CStringGetDatum(jv_cstring(value)),
									ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
			break;
		case OPTION_PRICE:
			*(Numeric *) field = value->val.numeric;
			break;
		case OPTION_STRINGS:
			*(List **) field = NIL;
			for (JvScan scan = jv_scan(value); jv_next(&scan, NULL, &element);)
				*(List **) field = lappend(*(List **) field, jv_cstring(&element));
			break;
		case OPTION_ARRAY:
		case OPTION_OBJECT:
		case OPTION_ANY:
			*(JsonbValue *) field = *value;
			break;
	}
}

static void
read_option(const OptionTable *table, const Option *option, const JsonbValue *name,
			const JsonbValue *value, int number, char *target)
{
	int64 amount = 0;
	bool valid = has_type(option, value, &amount) && amount >= option->min;

	if (valid && option->max > 0 && amount > option->max)
	{
		if (option->limit_hint != NULL)
			ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("%s exceeds the limit of %lld%s",
						   spell_member(table, name, number), (long long) option->max,
						   option->type == OPTION_INT	 ? "" :
						   option->type == OPTION_STRING ? " bytes" :
														   " elements"),
					errhint("%s", option->limit_hint));
		valid = false;
	}
	if (valid && option->parse != NULL)
		valid = option->parse(value, option->size > 0 ? target + option->offset : NULL);
	else if (valid && option->size > 0)
		store(option, value, amount, target + option->offset);

	if (!valid)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid value %s for %s", jv_describe(value),
					   spell_member(table, name, number)),
				hint_what_it_takes(option));
}

const Option *
options_find(const OptionTable *table, const JsonbValue *name)
{
	for (const Option *option = table->options; option->name != NULL; option++)
		if (jv_is_string(name, option->name))
			return option;
	return NULL;
}

void
options_read(const OptionTable *table, const JsonbValue *object, int number,
			 void *target)
{
	uint64 given = 0;
	JsonbValue name;
	JsonbValue value;

	if (!jv_is_object(object))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must be a JSON object",
					   number > 0 ? psprintf("%s %d", table->object, number) :
									table->object),
				errdetail("It is %s.", jv_describe(object)),
				errhint("An example is %s.", table->example));

	for (JvScan scan = jv_scan(object); jv_next(&scan, &name, &value);)
	{
		const Option *option = options_find(table, &name);

		CHECK_FOR_INTERRUPTS();
		if (option == NULL && !table->ignores_unknown)
			refuse_unknown(table, &name, number);
		if (option == NULL || !option_is_given(option, &value))
			continue;
		given |= UINT64CONST(1) << (option - table->options);
		if (value.type != jbvNull || option->null == NULL_IS_REFUSED)
			read_option(table, option, &name, &value, number, target);
	}

	for (int i = 0; table->options[i].name != NULL; i++)
	{
		if (!table->options[i].required || (given & (UINT64CONST(1) << i)))
			continue;
		name = jv_string(table->options[i].name);
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s is missing", spell_member(table, &name, number)),
				errhint("An example is %s.", table->example));
	}
}
