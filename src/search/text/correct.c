/*
 * correct.c
 *		Another text to search for, when what was typed finds nothing.
 */
#include "postgres.h"

#include "search/text/text.h"
#include "vocabulary/plain_text.h"

#define MAX_MENDED_WORDS 4

/* Spellings that find as many products are equally likely. */
#define ENOUGH_PRODUCTS 100

#define MIN_SHORTENED_BYTES 3

#define LEFT_OUT ""

typedef struct Draft
{
	Search unfiltered;
	const pg_wchar *plain;
	List *words;						  /* of TypedWord * */
	const char *instead[MAX_TYPED_WORDS]; /* NULL for a word as it was typed */
} Draft;

static Draft
draft_of(const Search *search)
{
	const char *typed = text_query_typed(search->text);
	JsonbValue no_filter = jv_object();
	Draft draft = {search_with_filter(search, jv_to_jsonb(&no_filter)),
				   plain_text(typed, (int) strlen(typed))};

	draft.words = typed_words(draft.plain);
	return draft;
}

static const TypedWord *
word_at(const Draft *draft, int index)
{
	return list_nth(draft->words, index);
}

/* The words from "first" to "last", and the punctuation between those that remain. */
static char *
text_between(const Draft *draft, int first, int last)
{
	StringInfoData text;

	initStringInfo(&text);
	for (int i = first; i <= last; i++)
	{
		const TypedWord *word = word_at(draft, i);
		const char *instead = draft->instead[i];
		int from = text.len > 0 ? word_at(draft, i - 1)->end : word->start;

		if (instead != NULL && strcmp(instead, LEFT_OUT) == 0)
			continue;
		for (int at = from; at < (instead != NULL ? word->start : word->end); at++)
			plain_text_append(&text, draft->plain[at]);
		if (instead != NULL)
			appendStringInfoString(&text, instead);
	}
	return text.data;
}

static char *
whole_text(const Draft *draft)
{
	return text_between(draft, 0, list_length(draft->words) - 1);
}

static uint64
count_up_to(const Search *search, int limit)
{
	Args args = {0};
	char *condition;

	if (search->finds_nothing)
		return 0;
	condition = search_condition(search, &args);
	return catalog_search(search->catalog,
						  psprintf("SELECT 1 FROM %s WHERE %s LIMIT %d",
								   search->catalog->name, condition, limit),
						  &args, NULL);
}

static uint64
count_found(const Draft *draft, const char *text, TextMode mode, int limit)
{
	Search search = search_with_text(&draft->unfiltered, text, mode);

	return count_up_to(&search, limit);
}

static bool
words_find(const Draft *draft, int first, int last)
{
	int nwords = list_length(draft->words);

	return first >= 0 && last < nwords &&
		   count_found(draft, text_between(draft, first, last),
					   last == nwords - 1 ? TEXT_BEGUN : TEXT_WHOLE, 1) > 0;
}

/* "Tooth" may find something only as the end of "blue tooth". */
static bool
word_finds(const Draft *draft, int index)
{
	return words_find(draft, index, index) || words_find(draft, index - 1, index) ||
		   words_find(draft, index, index + 1);
}

/* With a digit anywhere between its spaces, a word is part of a code. */
static bool
may_change(const Draft *draft, int index)
{
	int first = index;

	if (typos_allowed(word_at(draft, index)->word) == 0)
		return false;
	while (word_at(draft, first)->attached)
		first--;
	for (int i = first;
		 i < list_length(draft->words) && (i == first || word_at(draft, i)->attached);
		 i++)
	{
		if (strpbrk(word_at(draft, i)->word, "0123456789") != NULL)
			return false;
	}
	return true;
}

static int
compare_nearest_first(const ListCell *left, const ListCell *right)
{
	const NearWord *a = lfirst(left);
	const NearWord *b = lfirst(right);

	return a->typos != b->typos ? a->typos - b->typos : strcmp(a->word, b->word);
}

/* Of char *: those with the fewest typos, among the words that the caller can see. */
static List *
nearest_spellings(const Draft *draft, int index)
{
	List *near = near_words(&draft->unfiltered, word_at(draft, index)->word);
	List *spellings = NIL;
	int typos = 0;
	ListCell *cell;

	list_sort(near, compare_nearest_first);
	foreach(cell, near)
	{
		const NearWord *candidate = lfirst(cell);

		if (spellings != NIL && candidate->typos > typos)
			break;
		typos = candidate->typos;
		if (count_found(draft, candidate->word, TEXT_LITERAL, 1) > 0)
			spellings = lappend(spellings, candidate->word);
	}
	return spellings;
}

/* The one that finds most with the other words, or else alone; NULL if there is none.
 */
static const char *
best_spelling(Draft draft, int index)
{
	List *spellings = nearest_spellings(&draft, index);
	const char *best = NULL;
	uint64 most = 0;
	ListCell *cell;

	if (list_length(spellings) == 1)
		return linitial(spellings);
	foreach(cell, spellings)
	{
		uint64 count;

		draft.instead[index] = lfirst(cell);
		count = count_found(&draft, whole_text(&draft), TEXT_BEGUN, ENOUGH_PRODUCTS);
		count = count > 0 ?
					ENOUGH_PRODUCTS + count :
					count_found(&draft, lfirst(cell), TEXT_WHOLE, ENOUGH_PRODUCTS);
		if (count > most)
			best = lfirst(cell);
		most = Max(most, count);
	}
	return best;
}

char *
text_mended(const Search *search)
{
	Draft draft = draft_of(search);
	List *unknown = NIL;
	bool any = false;
	ListCell *cell;

	for (int i = 0; i < list_length(draft.words); i++)
	{
		if (list_length(unknown) < MAX_MENDED_WORDS && may_change(&draft, i) &&
			!word_finds(&draft, i))
			unknown = lappend_int(unknown, i);
	}
	foreach(cell, unknown)
		draft.instead[lfirst_int(cell)] = LEFT_OUT;
	foreach(cell, unknown)
	{
		draft.instead[lfirst_int(cell)] = best_spelling(draft, lfirst_int(cell));
		any |= draft.instead[lfirst_int(cell)] != NULL;
	}
	return any ? whole_text(&draft) : NULL;
}

/* Who asks for a red dress is not helped by other dresses, nor by other red things. */
static bool
names_attribute_value(const TextQuery *query)
{
	for (int i = 0; i < query->nvalues; i++)
	{
		if (text_query_values(query)[i].names != 0)
			return true;
	}
	return false;
}

char *
text_shortened(const Search *search)
{
	Draft draft = draft_of(search);

	if (names_attribute_value(search->text) || count_up_to(&draft.unfiltered, 1) > 0)
		return NULL;
	for (int i = list_length(draft.words) - 1; i >= 0; i--)
	{
		char *text;

		draft.instead[i] = LEFT_OUT;
		text = whole_text(&draft);
		draft.instead[i] = NULL;
		if (may_change(&draft, i) && strlen(text) >= MIN_SHORTENED_BYTES &&
			count_found(&draft, text, TEXT_BEGUN, 1) > 0)
			return text;
	}
	return NULL;
}
