/*
 * lookups.c
 *		The index entries that a product must have, to match what was typed.
 *
 * "Smart wat" needs (smart | +smart | smarts | smartwat:* | ...) & (wat:* | ...).
 * GIN is slow with a prefix, since it collects and sorts the rows of all its
 * completions.  So we read from the index which entries exist, and ask for just those:
 * (smart | smartwatch) & (watch | water | smartwatch).
 */
#include "postgres.h"

#include "nodes/value.h"
#include "port/pg_bitutils.h"
#include "utils/fmgrprotos.h"
#include "utils/snapmgr.h"

#include "index/gin_words.h"
#include "search/text/text.h"

/* These bound what GIN has to do.  It then finds too much, and the keys reject that. */
#define MAX_FORM_TOKENS 8
#define MAX_WORD_VALUES 32

#define MAX_COMPLETIONS 16

/* Beside other words, a shorter prefix costs more than it rules out. */
#define MIN_PREFIX_BYTES 3

/* A formula is part of a tsquery, or one of these. */
#define ALWAYS ""
#define NEVER NULL

/* What the index has of an entry. */
typedef struct Lookup
{
	Bytes entry;
	bool as_prefix;
	bool exists;
	List *completions; /* of String; one too many if there are more */
} Lookup;

typedef struct Lookups
{
	const TextQuery *query;
	List *all;
	bool known; /* the index has been read */
	WordSet absent_words;
} Lookups;

static const char *
either(const char *a, const char *b)
{
	if (a == NEVER || b == NEVER)
		return a == NEVER ? b : a;
	if (a[0] == '\0' || b[0] == '\0')
		return ALWAYS;

	/* A plural is often a completion too, and GIN would read its rows twice. */
	if (strchr(a, '&') == NULL && strstr(a, b) != NULL)
		return a;
	return psprintf("%s|%s", a, b);
}

static const char *
both(const char *a, const char *b)
{
	if (a == NEVER || b == NEVER)
		return NEVER;
	if (a[0] == '\0' || b[0] == '\0')
		return a[0] == '\0' ? b : a;
	return psprintf("(%s)&(%s)", a, b);
}

static Lookup *
lookup_of(Lookups *lookups, Bytes entry)
{
	Lookup *lookup;
	ListCell *cell;

	foreach(cell, lookups->all)
	{
		if (bytes_compare(((Lookup *) lfirst(cell))->entry, entry) == 0)
			return lfirst(cell);
	}
	lookup = palloc0(sizeof(Lookup));
	lookup->entry = entry;
	lookups->all = lappend(lookups->all, lookup);
	return lookup;
}

/* Entries have no quotes or backslashes, so nothing that was typed becomes syntax. */
static const char *
for_entry(Lookups *lookups, const char *mark, Bytes spelling, bool as_prefix)
{
	Bytes kept = entry_clip(spelling);
	Lookup *lookup =
		lookup_of(lookups, bytes_of(psprintf("%s%.*s", mark, kept.len, kept.data)));
	const char *formula = NEVER;
	ListCell *cell;

	lookup->as_prefix |= as_prefix;
	if (!lookups->known ||
		(as_prefix && list_length(lookup->completions) > MAX_COMPLETIONS))
		return psprintf("'%s'%s", lookup->entry.data, as_prefix ? ":*" : "");
	if (!as_prefix)
		return lookup->exists ? psprintf("'%s'", lookup->entry.data) : NEVER;
	foreach(cell, lookup->completions)
		formula = either(formula, psprintf("'%s'", strVal(lfirst(cell))));
	return formula;
}

static const char *
for_form(Lookups *lookups, const TextForm *form)
{
	Bytes rest = form_spelling(lookups->query, form);
	const char *formula = ALWAYS;
	Bytes token;

	if (form->unspaced)
		return for_entry(lookups, "", rest, pg_popcount32(form->covers) == 1);

	for (int i = 0; i < MAX_FORM_TOKENS && words_next_token(&rest, &token); i++)
	{
		bool as_prefix = form->begun && rest.len == 0;

		if (as_prefix && token.len < MIN_PREFIX_BYTES &&
			(i > 0 || (form->covers & 1) == 0))
			break;
		formula = both(formula, either(for_entry(lookups, "", token, as_prefix),
									   for_entry(lookups, JOIN_MARK, token, false)));
	}
	return formula;
}

static const char *
for_values(Lookups *lookups, WordSet word)
{
	const NamedValue *values = text_query_values(lookups->query);
	const char *formula = NEVER;
	int count = 0;

	for (int i = 0; i < lookups->query->nvalues; i++)
	{
		if ((values[i].covers & word) == 0)
			continue;
		if (++count > MAX_WORD_VALUES)
			return ALWAYS;
		formula = either(
			formula, for_entry(lookups, ATTR_MARK, bytes_of(values[i].code), false));
	}
	return formula;
}

static const char *
for_query(Lookups *lookups)
{
	const TextQuery *query = lookups->query;
	const char *of_word[MAX_TYPED_WORDS] = {NEVER};
	const char *summaries = for_entry(lookups, "", bytes_of(UNKNOWN_WORDS), false);
	const char *formula = ALWAYS;

	for (int word = 0; word < query->nwords; word++)
		of_word[word] = for_values(lookups, word_set_range(word, 1));
	for (int i = 0; i < query->nforms; i++)
	{
		const char *of_form = for_form(lookups, &query->forms[i]);

		for (int word = 0; word < query->nwords; word++)
		{
			if ((query->forms[i].covers & word_set_range(word, 1)) != 0)
				of_word[word] = either(of_word[word], of_form);
		}
	}
	for (int word = 0; word < query->nwords; word++)
	{
		formula = both(formula, of_word[word]);
		if (lookups->known && of_word[word] == NEVER && summaries == NEVER)
			lookups->absent_words |= word_set_range(word, 1);
	}
	return either(summaries, formula);
}

static bool
note_entry(Bytes start, Bytes entry, void *lookups)
{
	Lookup *lookup;

	if (entry.len < start.len || memcmp(entry.data, start.data, start.len) != 0)
		return false;
	lookup = lookup_of(lookups, start);
	lookup->exists |= entry.len == start.len;
	if (!lookup->as_prefix || list_length(lookup->completions) > MAX_COMPLETIONS)
		return false;
	lookup->completions = list_append_unique(
		lookup->completions, makeString(pnstrdup(entry.data, entry.len)));
	return true;
}

static bool
read_index(Catalog *catalog, Lookups *lookups)
{
	List *starts = NIL;
	ListCell *cell;
	bool known;

	foreach(cell, lookups->all)
		starts =
			lappend(starts, unconstify(char *, ((Lookup *) lfirst(cell))->entry.data));
	catalog_push_snapshot(catalog);
	known = lexicon_walk(catalog->relid, starts, note_entry, lookups);
	PopActiveSnapshot();
	return known;
}

Search
search_with_text(const Search *search, const char *typed, TextMode mode)
{
	Search result = *search;
	Lookups lookups = {
		text_query_make(typed, mode, fields_parse(search->fields, FOR_TEXT))};
	const char *formula;

	result.text = lookups.query;
	result.entries = NULL;
	if (result.text == NULL)
	{
		/* Symbols alone count as a word that no product has. */
		result.absent_words = typed_is_blank(typed) ? 0 : word_set_range(0, 1);
		return result;
	}

	formula = for_query(&lookups);
	lookups.known = read_index(search->catalog, &lookups);
	if (lookups.known)
		formula = for_query(&lookups);

	result.absent_words = lookups.absent_words;
	if (formula != NEVER && formula[0] != '\0')
		result.entries =
			DatumGetTSQuery(DirectFunctionCall1(tsqueryin, CStringGetDatum(formula)));
	return result;
}
