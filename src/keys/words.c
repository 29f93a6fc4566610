/*
 * words.c
 *		Splitting text into words, and testing them against a query.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "tsearch/ts_utils.h"
#include "utils/fmgrprotos.h"

#include "filter/filter.h"
#include "keys/words.h"
#include "vocabulary/plain_text.h"
#include "vocabulary/vocabulary.h"

/* The rest of a longer word is left out, in products and queries alike. */
#define MAX_WORD_CHARS 100

#define UNSPACED_LEXEME_CHARS 4

typedef struct Haystack
{
	Bytes words;
	const char *operands;
} Haystack;

PG_FUNCTION_INFO_V1(sku_keys_have_words);
PG_FUNCTION_INFO_V1(sku_doc_has_words);

/* Of a letter: whether it is a Han character, kana or bopomofo. */
static bool
is_unspaced(pg_wchar c)
{
	return (c >= 0x3000 && c <= 0x9FFF) || (c >= 0xF900 && c <= 0xFAFF) ||
		   (c >= 0x20000 && c <= 0x3FFFF);
}

static bool
starts_unspaced(Bytes words)
{
	const uint8 *first = (const uint8 *) words.data;

	return IS_HIGHBIT_SET(*first) && pg_utf_mblen(first) <= words.len &&
		   is_unspaced(utf8_to_unicode(first));
}

static bool
is_apostrophe(pg_wchar c)
{
	return c == '\'' || c == 0x2019;
}

/* An apostrophe between two letters, as in "men's". */
static bool
joins_letters(const pg_wchar *c)
{
	return is_apostrophe(*c) && !is_unspaced(c[-1]) && spelling_is_alnum(c[1]) &&
		   !is_unspaced(c[1]);
}

/* Starts at a letter or digit, and returns where the word ends. */
static const pg_wchar *
append_word(StringInfo words, const pg_wchar *c, bool across_apostrophes)
{
	bool unspaced = is_unspaced(*c);

	for (int count = 1; spelling_is_alnum(*c) && is_unspaced(*c) == unspaced; count++)
	{
		if (count <= MAX_WORD_CHARS || unspaced)
			plain_text_append(words, *c);
		c += across_apostrophes && joins_letters(c + 1) ? 2 : 1;
	}
	appendStringInfoCharMacro(words, ' ');
	return c;
}

static bool
has_apostrophe(const pg_wchar *c, const pg_wchar *end)
{
	while (c < end && !is_apostrophe(*c))
		c++;
	return c < end;
}

/* "Men's" is the word "mens".  A product also has its parts, "men" and "s". */
static void
append_words(StringInfo words, const char *text, int len, bool with_parts)
{
	pg_wchar *plain = plain_text(text, len);

	for (const pg_wchar *c = plain; *c != 0;)
	{
		const pg_wchar *start = c;

		c = spelling_is_alnum(*c) ? append_word(words, c, true) : c + 1;
		if (with_parts && has_apostrophe(start + 1, c))
			while (start < c)
				start = append_word(words, start, false) + 1;
	}
	pfree(plain);
}

static bool
append_field_words(const JsonbValue *value, void *words)
{
	if (value != NULL && value->type == jbvString)
		append_words(words, JV_BYTES(value), true);
	else if (value != NULL && value->type == jbvNumeric &&
			 number_is_short(value->val.numeric))
	{
		const char *number = attr_value_spelling(value);

		append_words(words, number, (int) strlen(number), false);
	}
	return false;
}

Bytes
words_of_product(const JsonbValue *product, const List *fields)
{
	StringInfoData words;
	ListCell *cell;

	if (fields == NIL)
		return NO_NAME;
	initStringInfo(&words);
	foreach(cell, fields)
		path_walk(((KeyField *) lfirst(cell))->path, product, append_field_words,
				  &words);
	return (Bytes){words.data, words.len};
}

Bytes
keys_words(const SearchKeys *keys)
{
	TermGroup group;

	if (keys->form != KEYS_COMPLETE)
		return bytes_of(UNKNOWN_WORDS " ");
	return keys_find_group(keys, TERM_WORDS, NO_NAME, &group) ? group_bytes(&group) :
																NO_NAME;
}

/* The bytes of the first word's first "nchars" characters. */
static int
start_of_word(Bytes words, int nchars)
{
	int len = 0;

	for (; nchars > 0 && len < words.len && words.data[len] != ' '; nchars--)
		len += IS_HIGHBIT_SET(words.data[len]) ?
				   pg_utf_mblen((const uint8 *) words.data + len) :
				   1;
	return Min(len, words.len);
}

bool
words_next_lexeme(Bytes *words, Bytes *lexeme)
{
	bool unspaced;
	int taken;

	if (words->len == 0)
		return false;
	unspaced = starts_unspaced(*words);
	*lexeme =
		(Bytes){words->data, start_of_word(*words, unspaced ? UNSPACED_LEXEME_CHARS :
															  MAX_WORD_CHARS)};

	taken = unspaced ? start_of_word(*words, 1) : lexeme->len;
	taken += taken < words->len && words->data[taken] == ' ';
	*words = (Bytes){words->data + taken, words->len - taken};
	return true;
}

/* Words hold only letters and digits, so nothing that was typed becomes syntax. */
TSQuery
words_query(const char *typed, int len)
{
	StringInfoData text;
	StringInfoData query;
	Bytes words;
	Bytes lexeme;
	const char *covered;

	initStringInfo(&text);
	append_words(&text, typed, len, false);
	if (text.len == 0)
		return NULL;

	initStringInfo(&query);
	appendStringInfoString(&query, "'" UNKNOWN_WORDS "' |");
	words = (Bytes){text.data, text.len};
	covered = text.data;
	while (words_next_lexeme(&words, &lexeme))
	{
		/*
		 * Skip a lexeme that only repeats the end of the previous one, as a run's last
		 * ones do.
		 */
		if (lexeme.data + lexeme.len <= covered)
			continue;
		appendStringInfo(&query, "%s '%.*s'%s", covered > text.data ? " &" : "",
						 lexeme.len, lexeme.data,
						 words.len == 0 || starts_unspaced(lexeme) ? ":*" : "");
		covered = lexeme.data + lexeme.len;
	}
	return DatumGetTSQuery(DirectFunctionCall1(tsqueryin, CStringGetDatum(query.data)));
}

/*
 * Whether some lexeme matches the operand.  Searches the words without splitting them.
 */
static TSTernaryValue
has_operand(void *context, QueryOperand *operand, ExecPhraseData *positions)
{
	const Haystack *haystack = context;
	Bytes wanted = {haystack->operands + operand->distance, operand->length};
	const char *start = haystack->words.data;
	const char *end = start + haystack->words.len;

	/* A space follows every word, so a match ends before "end". */
	for (const char *at = start;
		 end - at > wanted.len &&
		 (at = memchr(at, wanted.data[0], end - at - wanted.len)) != NULL;
		 at++)
	{
		if ((at == start || at[-1] == ' ' || starts_unspaced(wanted)) &&
			(operand->prefix || at[wanted.len] == ' ') &&
			memcmp(at, wanted.data, wanted.len) == 0)
			return TS_YES;
	}
	return TS_NO;
}

bool
words_match(Bytes words, TSQuery query)
{
	Haystack haystack = {words, GETOPERAND(query)};

	return query->size > 0 &&
		   TS_execute(GETQUERY(query), &haystack, TS_EXEC_EMPTY, has_operand);
}

Datum
sku_keys_have_words(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(
		words_match(keys_words(PG_GETARG_SEARCH_KEYS(0)), PG_GETARG_TSQUERY(1)));
}

Datum
sku_doc_has_words(PG_FUNCTION_ARGS)
{
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(0));
	List *fields = fields_parse(PG_GETARG_ARRAYTYPE_P(1), FOR_TEXT);

	PG_RETURN_BOOL(
		words_match(words_of_product(&product, fields), PG_GETARG_TSQUERY(2)));
}
