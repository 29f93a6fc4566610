/*
 * typos.c
 *		The words of a catalog that a mistyped one may have meant.
 *
 * They come from the vocabulary and from the index.  Rows are read only where the index
 * lacks their words.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "utils/builtins.h"
#include "utils/fmgrprotos.h"
#include "utils/snapmgr.h"
#include "utils/varlena.h"

#include "index/gin_words.h"
#include "search/text/text.h"

#define LETTERS_FOR_ONE_TYPO 5
#define LETTERS_FOR_TWO_TYPOS 9

/* Entries of letters sort from here on, and those of unspaced text after them. */
#define FIRST_LETTER "a"

typedef struct Neighbours
{
	Bytes word;
	int allowed;
	uint32 letters;
	bool has_summaries;
	List *found; /* of NearWord * */
} Neighbours;

PG_FUNCTION_INFO_V1(sku_near_words);

static int
typos_allowed_in(Bytes word)
{
	int letters = pg_mbstrlen_with_len(word.data, word.len);

	return (letters >= LETTERS_FOR_ONE_TYPO) + (letters >= LETTERS_FOR_TWO_TYPOS);
}

int
typos_allowed(const char *word)
{
	return typos_allowed_in(bytes_of(word));
}

static Bytes
rest_from(Bytes word, int at)
{
	return (Bytes){word.data + at, word.len - at};
}

static int
first_letter_bytes(Bytes word)
{
	return word.len > 0 ? Min(pg_utf_mblen((const uint8 *) word.data), word.len) : 0;
}

/* The bytes of the first two letters, if "b" has those of "a" swapped; or else 0. */
static int
swapped_bytes(Bytes a, Bytes b)
{
	int first = first_letter_bytes(a);
	int second = first_letter_bytes(rest_from(a, first));

	return second > 0 && b.len >= first + second &&
				   memcmp(a.data, b.data + second, first) == 0 &&
				   memcmp(a.data + first, b.data, second) == 0 ?
			   first + second :
			   0;
}

/*
 * Levenshtein's distance, except that swapped neighbours are one typo and not two.
 * Beyond the limit it is only some larger number.
 */
static int
count_typos(Bytes a, Bytes b, int limit)
{
	int typos = varstr_levenshtein_less_equal(a.data, a.len, b.data, b.len, 1, 1, 1,
											  2 * limit, true);

	if (typos < 2 || typos > 2 * limit)
		return typos;
	for (int i = 0; i < a.len; i += first_letter_bytes(rest_from(a, i)))
	{
		for (int j = 0; j < b.len; j += first_letter_bytes(rest_from(b, j)))
		{
			int len = swapped_bytes(rest_from(a, i), rest_from(b, j));
			int before = len == 0 ?
							 limit :
							 varstr_levenshtein(a.data, i, b.data, j, 1, 1, 1, true);

			if (before < limit)
			{
				int after = count_typos(rest_from(a, i + len), rest_from(b, j + len),
										limit - before - 1);

				typos = Min(typos, before + 1 + after);
			}
		}
	}
	return typos;
}

/* A bit for each letter.  A typo changes at most two, which rules out most words. */
static uint32
letters_in(Bytes word)
{
	uint32 letters = 0;

	for (int i = 0; i < word.len; i++)
	{
		if ((uint8) word.data[i] < 0xC0)
			letters |= 1U << (word.data[i] & 31);
	}
	return letters;
}

static Neighbours
neighbours_of(Bytes word)
{
	return (Neighbours){word, typos_allowed_in(word), letters_in(word)};
}

/* A mistyped plural may be of a word that the catalog has only in the singular. */
static int
typos_from(const Neighbours *near, Bytes token)
{
	Bytes singular = {near->word.data, near->word.len - 1};
	int typos = count_typos(near->word, token, near->allowed);

	if (typos > near->allowed && near->word.data[singular.len] == 's' &&
		typos_allowed_in(singular) > 0 && count_typos(singular, token, 1) == 1)
		return near->allowed;
	return typos;
}

static void
consider(Neighbours *near, Bytes token)
{
	NearWord *found;
	int typos;
	ListCell *cell;

	if (is_digit(token.data[0]) || token.len > MAX_ENTRY_BYTES ||
		pg_popcount32(letters_in(token) ^ near->letters) > 2 * near->allowed + 1 ||
		words_start_unspaced(token))
		return;
	typos = typos_from(near, token);
	if (typos > near->allowed)
		return;
	foreach(cell, near->found)
	{
		if (bytes_compare(bytes_of(((NearWord *) lfirst(cell))->word), token) == 0)
			return;
	}
	found = palloc(sizeof(NearWord));
	*found = (NearWord){pnstrdup(token.data, token.len), typos};
	near->found = lappend(near->found, found);
}

static void
consider_value(const TextValue *value, void *near)
{
	Bytes token;

	for (Bytes rest = value->words; words_next_token(&rest, &token);)
		consider(near, token);
}

static void
consider_spelling(const TextValue *value, const char *attr, const char *code,
				  void *near)
{
	consider_value(value, near);
}

static bool
consider_entry(Bytes start, Bytes entry, void *context)
{
	Neighbours *near = context;

	CHECK_FOR_INTERRUPTS();
	if (start.data[0] == UNKNOWN_WORDS[0])
	{
		near->has_summaries |= bytes_compare(entry, start) == 0;
		return false;
	}
	consider(near, entry);
	return !words_start_unspaced(entry);
}

static void
consider_rows(const Search *search, Neighbours *near, bool only_summaries)
{
	Args args = {0};
	uint64 count;

	args_add(&args, TEXTARRAYOID, PointerGetDatum(search->fields));
	args_add_text(&args, near->word.data);
	count = catalog_search(
		search->catalog,
		psprintf(
			"SELECT DISTINCT sku_store.near_words(search_keys, doc, $1, $2) FROM %s%s",
			search->catalog->name,
			only_summaries ? " WHERE search_keys OPERATOR(sku_store.@>) '" UNKNOWN_WORDS
							 "'::pg_catalog.tsquery" :
							 ""),
		&args, NULL);
	for (uint64 i = 0; i < count; i++)
		consider_value(
			&(TextValue){.words = bytes_of(TextDatumGetCString(result_datum(i, 1)))},
			near);
}

List *
near_words(const Search *search, const char *word)
{
	Neighbours near = neighbours_of(bytes_of(word));
	bool indexed;

	words_of_attrs(fields_parse(search->fields, FOR_TEXT), consider_spelling, &near);
	catalog_push_snapshot(search->catalog);
	indexed =
		lexicon_walk(search->catalog->relid, list_make2(UNKNOWN_WORDS, FIRST_LETTER),
					 consider_entry, &near);
	PopActiveSnapshot();
	if (!indexed || near.has_summaries)
		consider_rows(search, &near, indexed);
	return near.found;
}

Datum
sku_near_words(PG_FUNCTION_ARGS)
{
	const SearchKeys *keys = PG_GETARG_SEARCH_KEYS(0);
	Neighbours near = neighbours_of(bytes_of(text_to_cstring(PG_GETARG_TEXT_PP(3))));
	StringInfoData words;
	ListCell *cell;

	if (near.allowed > 0 && keys->form == KEYS_COMPLETE)
		words_of_keys(keys, consider_value, &near);
	else if (near.allowed > 0)
	{
		JsonbValue product = jv_root(PG_GETARG_JSONB_P(1));

		words_of_product(&product, fields_parse(PG_GETARG_ARRAYTYPE_P(2), FOR_TEXT),
						 consider_value, &near);
	}
	initStringInfo(&words);
	foreach(cell, near.found)
		appendStringInfo(&words, "%s ", ((NearWord *) lfirst(cell))->word);
	PG_RETURN_TEXT_P(cstring_to_text_with_len(words.data, words.len));
}
