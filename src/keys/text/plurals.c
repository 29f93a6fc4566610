/*
 * plurals.c
 *		The plurals and singulars of an English word.
 *
 * Stored words must not depend on a dictionary, so a search tries each form of what was
 * typed.  Endings propose the forms, and PostgreSQL's stemmer rejects those that are
 * another word: "planes" is no plural of "plan", nor "news" of "new".
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "nodes/value.h"
#include "tsearch/ts_cache.h"
#include "tsearch/ts_public.h"

#include "keys/text/plurals.h"

#define MIN_FORM_LETTERS 2

typedef struct Ending
{
	const char *singular;
	const char *plural;
	bool regular; /* or else unknown to the stemmer */
} Ending;

static const Ending endings[] = {
	{"", "s", true},	   {"", "es", true}, {"y", "ies", true}, {"ns", "nses"},
	{"us", "uses"},		   {"as", "ases"},	 {"u", "us"},		 {"ife", "ives"},
	{"lf", "lves"},		   {"af", "aves"},	 {"arf", "arves"},	 {"man", "men"},
	{"child", "children"}, {"foot", "feet"}, {"tooth", "teeth"}, {"mouse", "mice"},
};

/* A stop word has no stem.  "Cans" shall find "can", but "UPS" not "up". */
static const char *
stem_of(const char *word)
{
	TSDictionaryCacheEntry *stemmer = lookup_ts_dictionary_cache(get_ts_dict_oid(
		list_make2(makeString("pg_catalog"), makeString("english_stem")), false));
	const TSLexeme *stems = (TSLexeme *) DatumGetPointer(FunctionCall4(
		&stemmer->lexize, PointerGetDatum(stemmer->dictData), CStringGetDatum(word),
		Int32GetDatum((int32) strlen(word)), PointerGetDatum(NULL)));

	if (stems != NULL && stems->lexeme != NULL)
		return stems->lexeme;
	return strlen(word) > MIN_FORM_LETTERS ? word : "";
}

/* Such as "tvs" and "dvd", which the stemmer leaves as they are. */
static bool
is_abbreviation(const char *word)
{
	return strpbrk(word, "aeiouy") == NULL;
}

/* NULL if the word does not end in "from". */
static char *
with_ending(const char *word, const char *from, const char *to)
{
	int kept = (int) strlen(word) - (int) strlen(from);

	if (kept < 0 || kept + strlen(to) < MIN_FORM_LETTERS ||
		strcmp(word + kept, from) != 0)
		return NULL;
	return psprintf("%.*s%s", kept, word, to);
}

List *
plurals_and_singulars(const char *word)
{
	const char *stem;
	List *forms = NIL;

	if (strlen(word) < MIN_FORM_LETTERS ||
		word[strspn(word, "abcdefghijklmnopqrstuvwxyz")] != '\0')
		return NIL;
	stem = stem_of(word);
	for (const Ending *ending = endings; ending < endings + lengthof(endings); ending++)
	{
		char *form = with_ending(word, ending->plural, ending->singular);

		if (form == NULL)
			form = with_ending(word, ending->singular, ending->plural);
		if (form != NULL &&
			(!ending->regular || (is_abbreviation(word) && is_abbreviation(form)) ||
			 (stem[0] != '\0' && strcmp(stem_of(form), stem) == 0)))
			forms = lappend(forms, form);
	}
	return forms;
}
