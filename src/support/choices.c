/*
 * choices.c
 *		Suggesting the name that was meant.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/varlena.h"

#include "support/choices.h"

#define MAX_MISTAKES 2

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
