/*
 * hints.c
 *		What to tell someone whose name or value means nothing.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "support/choices.h"
#include "vocabulary/storage.h"
#include "vocabulary/vocabulary.h"

#define MAX_LISTED 12

/* The choice that "spelling" is a misspelling of, or NULL. */
static const char *
nearest_choice(List *choices, const char *spelling, int len)
{
	return len > MAX_SPELLING_BYTES ?
			   NULL :
			   choices_nearest(choices, spelling_fold(spelling, len));
}

/* "meant" is what the spelling resolves to: the domains take only exact codes. */
static char *
suggest(const char *noun, List *choices, const char *meant, const char *spelling,
		int len)
{
	const char *nearest = meant ? meant : nearest_choice(choices, spelling, len);
	int count = list_length(choices);
	StringInfoData hint;

	if (nearest != NULL)
		return psprintf("Perhaps you meant \"%s\".", nearest);

	initStringInfo(&hint);
	appendStringInfo(&hint, "The allowed %s are", noun);
	for (int i = 0; i < Min(count, MAX_LISTED); i++)
		appendStringInfo(&hint, "%s \"%s\"", i > 0 ? "," : "",
						 (char *) list_nth(choices, i));
	if (count > MAX_LISTED)
		appendStringInfo(&hint, " and %d more in sku_store.attr_options",
						 count - MAX_LISTED);
	appendStringInfoChar(&hint, '.');
	return hint.data;
}

/* An import may ask for thousands of hints, so these copy no codes. */
char *
vocabulary_attr_hint(const char *spelling, int len)
{
	char *meant = vocabulary_resolve_attr(spelling, len);
	List *names = cache_current_codes(ATTR_SCOPE);

	if (names == NIL)
		return pstrdup("No attribute is defined yet. Use sku_store.define_attr().");
	return suggest("attributes", names, meant, spelling, len);
}

char *
vocabulary_value_hint(const char *attr, const char *spelling, int len)
{
	bool retired;
	char *meant = vocabulary_resolve_value(attr, spelling, len, &retired);
	List *codes = cache_current_codes(attr);

	if (codes == NIL)
		return pstrdup(
			"The attribute has no values to choose from. Use sku_store.define_value().");
	return suggest("values", codes, retired ? NULL : meant, spelling, len);
}
