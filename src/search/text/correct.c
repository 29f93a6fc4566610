/*
 * correct.c
 *		Another text to search for, when what was typed finds nothing.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"

#include "search/text/text.h"
#include "vocabulary/plain_text.h"

#define MAX_MENDED_WORDS 4

/* Spellings that find as many products are equally likely. */
#define ENOUGH_PRODUCTS 100

#define MIN_SHORTENED_BYTES 3

#define LEFT_OUT ""

struct TextDraft
{
	Search unfiltered;
	const pg_wchar *plain;
	List *words;						  /* of TypedWord * */
	const char *instead[MAX_TYPED_WORDS]; /* NULL for a word as it was typed */
	List *near[MAX_TYPED_WORDS];		  /* of NearWord *; see near_words_at() */
	WordSet near_known;
	Jsonb *seen;
};

TextDraft *
text_draft(const Search *search)
{
	const char *typed = text_query_typed(search->text);
	JsonbValue no_filter = jv_object();
	TextDraft *draft = palloc0(sizeof(TextDraft));

	draft->unfiltered = search_with_filter(search, jv_to_jsonb(&no_filter));
	draft->plain = plain_text(typed, (int) strlen(typed));
	draft->words = typed_words(draft->plain);
	return draft;
}

static const TypedWord *
word_at(const TextDraft *draft, int index)
{
	return list_nth(draft->words, index);
}

/* The words from "first" to "last", and the punctuation between those that remain. */
static char *
text_between(const TextDraft *draft, int first, int last)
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
whole_text(const TextDraft *draft)
{
	return text_between(draft, 0, list_length(draft->words) - 1);
}

static uint64
count_up_to(const Search *search, int limit)
{
	Args args = {0};
	char *condition;

	if (search->absent_words != 0)
		return 0;
	condition = search_condition(search, &args);
	return catalog_search(search->catalog,
						  psprintf("SELECT 1 FROM %s WHERE %s LIMIT %d",
								   search->catalog->name, condition, limit),
						  &args, NULL);
}

static uint64
count_found(const TextDraft *draft, const char *text, TextMode mode, int limit)
{
	Search search = search_with_text(&draft->unfiltered, text, mode);

	return count_up_to(&search, limit);
}

static bool
seen_product_has(const TextDraft *draft, const char *text, TextMode mode)
{
	List *fields = fields_parse(draft->unfiltered.fields, FOR_TEXT);
	JsonbValue product = jv_root(draft->seen);

	return product_keep_found(&product, text_query_make(text, mode, fields), fields);
}

static bool
text_finds(const TextDraft *draft, const char *text, TextMode mode)
{
	return (draft->seen != NULL && seen_product_has(draft, text, mode)) ||
		   count_found(draft, text, mode, 1) > 0;
}

static bool
words_find(const TextDraft *draft, int first, int last)
{
	int nwords = list_length(draft->words);

	return first >= 0 && last < nwords &&
		   text_finds(draft, text_between(draft, first, last),
					  last == nwords - 1 ? TEXT_BEGUN : TEXT_WHOLE);
}

static bool
is_absent(const TextDraft *draft, int index)
{
	return (draft->unfiltered.absent_words & word_set_range(index, 1)) != 0;
}

/* "Tooth" may find something only as the end of "blue tooth". */
static bool
word_finds(const TextDraft *draft, int index)
{
	return !is_absent(draft, index) &&
		   (words_find(draft, index, index) || words_find(draft, index - 1, index) ||
			words_find(draft, index, index + 1));
}

/* With a digit anywhere between its spaces, a word is part of a code. */
static bool
may_change(const TextDraft *draft, int index)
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

/* The nearest first.  Finding them reads all the catalog's words, so they are kept. */
static const List *
near_words_at(TextDraft *draft, int index)
{
	if ((draft->near_known & word_set_range(index, 1)) == 0)
	{
		draft->near[index] =
			near_words(&draft->unfiltered, word_at(draft, index)->word);
		list_sort(draft->near[index], compare_nearest_first);
		draft->near_known |= word_set_range(index, 1);
	}
	return draft->near[index];
}

/* Of char *: those with the fewest typos, among the words that the caller can see. */
static List *
nearest_spellings(TextDraft *draft, int index)
{
	const List *near = near_words_at(draft, index);
	List *spellings = NIL;
	int typos = 0;
	ListCell *cell;

	foreach(cell, near)
	{
		const NearWord *candidate = lfirst(cell);

		if (spellings != NIL && candidate->typos > typos)
			break;
		typos = candidate->typos;
		if (text_finds(draft, candidate->word, TEXT_LITERAL))
			spellings = lappend(spellings, candidate->word);
	}
	return spellings;
}

/* The one that finds most with the other words, or else alone; or NULL. */
static const char *
best_spelling(TextDraft *draft, int index)
{
	List *spellings = nearest_spellings(draft, index);
	const char *best = NULL;
	uint64 most = 0;
	ListCell *cell;

	if (list_length(spellings) == 1)
		return linitial(spellings);
	foreach(cell, spellings)
	{
		uint64 count;

		draft->instead[index] = lfirst(cell);
		count = count_found(draft, whole_text(draft), TEXT_BEGUN, ENOUGH_PRODUCTS);
		count = count > 0 ?
					ENOUGH_PRODUCTS + count :
					count_found(draft, lfirst(cell), TEXT_WHOLE, ENOUGH_PRODUCTS);
		if (count > most)
			best = lfirst(cell);
		most = Max(most, count);
	}
	return best;
}

/* NULL unless one word is nearer than all others. */
static const char *
sole_nearest(const List *near)
{
	const NearWord *first = near != NIL ? linitial(near) : NULL;
	const NearWord *second = list_length(near) > 1 ? lsecond(near) : NULL;

	return first != NULL && (second == NULL || second->typos > first->typos) ?
			   first->word :
			   NULL;
}

char *
text_guessed(TextDraft *draft)
{
	WordSet absent = draft->unfiltered.absent_words;

	if (absent == 0 || pg_popcount32(absent) > MAX_MENDED_WORDS)
		return NULL;
	for (int i = 0; i < list_length(draft->words); i++)
	{
		if (!is_absent(draft, i))
			continue;
		draft->instead[i] =
			may_change(draft, i) ? sole_nearest(near_words_at(draft, i)) : NULL;
		if (draft->instead[i] == NULL)
			return NULL;
	}
	return whole_text(draft);
}

char *
text_mended(TextDraft *draft, Jsonb *seen)
{
	List *unknown = NIL;
	bool any = false;
	ListCell *cell;

	memset(draft->instead, 0, sizeof(draft->instead));
	draft->seen = seen;
	for (int i = 0; i < list_length(draft->words); i++)
	{
		if (list_length(unknown) < MAX_MENDED_WORDS && may_change(draft, i) &&
			!word_finds(draft, i))
			unknown = lappend_int(unknown, i);
	}
	foreach(cell, unknown)
		draft->instead[lfirst_int(cell)] = LEFT_OUT;
	foreach(cell, unknown)
	{
		draft->instead[lfirst_int(cell)] = best_spelling(draft, lfirst_int(cell));
		any |= draft->instead[lfirst_int(cell)] != NULL;
	}
	return any ? whole_text(draft) : NULL;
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
	TextDraft *draft = text_draft(search);

	if (names_attribute_value(search->text) || count_up_to(&draft->unfiltered, 1) > 0)
		return NULL;
	for (int i = list_length(draft->words) - 1; i >= 0; i--)
	{
		char *text;

		draft->instead[i] = LEFT_OUT;
		text = whole_text(draft);
		draft->instead[i] = NULL;
		if (may_change(draft, i) && strlen(text) >= MIN_SHORTENED_BYTES &&
			text_finds(draft, text, TEXT_BEGUN))
			return text;
	}
	return NULL;
}
