/*
 * measures.c
 *		A numeric bound on an attribute, as the codes that lie within it.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "nodes/value.h"

#include "filter/filter.h"
#include "support/compat.h"
#include "vocabulary/vocabulary.h"

#define MAX_NAMED_UNITS 8

pg_noreturn static void
refuse_units(const char *attr, List *units)
{
	StringInfoData names;

	initStringInfo(&names);
	for (int i = 0; i < Min(list_length(units), MAX_NAMED_UNITS); i++)
		appendStringInfo(&names, "%s\"%s\"", i > 0 ? ", " : "",
						 strVal(list_nth(units, i)));
	ereport(
		ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		errmsg(
			"cannot compare a number with attribute \"%s\", which has the units %s%s",
			attr, names.data, list_length(units) > MAX_NAMED_UNITS ? " and more" : ""),
		errhint("List the values that you want in an $in."));
}

List *
measures_within(const char *attr, FilterKind comparison, const JsonbValue *bound)
{
	List *codes = NIL;
	List *units = NIL;
	ListCell *cell;

	foreach(cell, vocabulary_values(attr))
	{
		char *code = ((AttrValue *) lfirst(cell))->code;
		char *unit;
		Numeric number = spelling_leading_number(code, &unit);
		JsonbValue measure;

		CHECK_FOR_INTERRUPTS();
		if (number == NULL)
			continue;
		if (*unit != '\0' && list_length(units) <= MAX_NAMED_UNITS)
			units = list_append_unique(units, makeString(unit));
		measure = jv_numeric(number);
		if (filter_within_bound(&measure, comparison, bound))
			codes = lappend(codes, code);
	}
	if (list_length(units) > 1)
		refuse_units(attr, units);
	return codes;
}
