/*
 * words.h
 *		The words of a product's text fields.
 *
 * A word is a run of letters and digits in plain text.  We split them ourselves, since
 * the text search parser follows the database's locale and does not know Chinese.
 * Spaces join a value's words, and a point between digits stays: "WH-1000XM5, v1.2" is
 * "wh 1000xm5 v1.2".  A word's tokens are its runs of letters and of digits.
 *
 * Chinese, Japanese and Korean are "unspaced": a run of them is one word here, in which
 * a search looks for pairs of characters.
 */
#ifndef SKU_STORE_WORDS_H
#define SKU_STORE_WORDS_H

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"

#include "keys/keys.h"

#define NO_SKU (-1)

/* One string or number of a text field. */
typedef struct TextValue
{
	int field; /* its place among the text fields */
	int sku;   /* or NO_SKU */
	Bytes words;
} TextValue;

typedef void (*ValueVisitor)(const TextValue *value, void *context);

static inline bool
is_digit(pg_wchar c)
{
	return c >= '0' && c <= '9';
}

static inline bool
is_separator(char c)
{
	return c == ' ' || c == '.';
}

/* Whether a token begins or ends before this byte, which may be one past the last. */
static inline bool
is_token_edge(Bytes words, int at)
{
	return at == 0 || at == words.len || is_separator(words.data[at]) ||
		   is_separator(words.data[at - 1]) ||
		   is_digit(words.data[at]) != is_digit(words.data[at - 1]);
}

/* words.c: takes the first token off the words; false at their end */
extern bool words_next_token(Bytes *words, Bytes *token);
extern bool words_start_unspaced(Bytes words);

/*
 * words.c: appends the word that begins at "c" in a plain_text(), and returns
 * its end
 */
extern const pg_wchar *word_append(StringInfo out, const pg_wchar *c);
extern void words_append(StringInfo out, const char *text, int len);

/* words.c: "fields" are of KeyField *.  Attributes are left to the vocabulary. */
extern void words_of_product(const JsonbValue *product, const List *fields,
							 ValueVisitor visit, void *context);
extern bool field_is_attrs(const KeyField *field);

/* stored_words.c: the content of the group TERM_WORDS; too long if it does not fit */
extern Bytes words_to_store(const JsonbValue *product, const List *fields);
extern void words_of_keys(const SearchKeys *keys, ValueVisitor visit, void *context);

#endif /* SKU_STORE_WORDS_H */
