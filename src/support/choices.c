/*
 * choices.c
 *		Suggesting the name that was meant.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/varlena.h"

#include "support/choices.h"

#define MAX_MISTAKES 2
#define MAX_QUOTED_BYTES 80

PG_FUNCTION_INFO_V1(sku_refuse_option);

const char *
choices_nearest(List *choices, const char *given)
{
	/* Every very short word is a small edit away from every other. */
	int allowed = Min(MAX_MISTAKES, (pg_mbstrlen(given) - 1) / 2);
	const char *nearest = NULL;
	ListCell *cell;

	foreach(cell, choices)
	{
		const char *choice = lfirst(cell);
		int distance = varstr_levenshtein_less_equal(
			given, strlen(given), choice, strlen(choice), 1, 1, 1, allowed, true);

		if (distance > allowed)
			continue;
		nearest = choice;
		if (distance == 0)
			break;
		allowed = distance - 1;
	}
	return nearest;
}

void
choices_refuse(const char *noun, List *choices, const char *given)
{
	const char *nearest;
	StringInfoData all;
	ListCell *cell;

	given = pnstrdup(given, pg_mbcliplen(given, strlen(given), MAX_QUOTED_BYTES));
	nearest = choices_nearest(choices, given);
	initStringInfo(&all);
	foreach(cell, choices)
		appendStringInfo(&all, "%s\"%s\"", all.len > 0 ? ", " : "",
						 (char *) lfirst(cell));

	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown %s \"%s\"", noun, given),
			nearest != NULL ? errhint("Perhaps you meant \"%s\".", nearest) :
							  errhint("The known ones are %s.", all.data));
}

Datum
sku_refuse_option(PG_FUNCTION_ARGS)
{
	ArrayIterator iterator = array_create_iterator(PG_GETARG_ARRAYTYPE_P(1), 0, NULL);
	List *choices = NIL;
	Datum choice;
	bool isnull;

	while (array_iterate(iterator, &choice, &isnull))
		if (!isnull)
			choices = lappend(choices, TextDatumGetCString(choice));
	choices_refuse("option", choices, text_to_cstring(PG_GETARG_TEXT_PP(0)));
}
