/*
 * words.c
 *		Splitting a product's text into words.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "filter/sku_conditions.h"
#include "keys/text/words.h"
#include "vocabulary/plain_text.h"
#include "vocabulary/vocabulary.h"

/* The rest of a longer word is left out, in products and queries alike. */
#define MAX_WORD_CHARS 100

#define HIRAGANA_TO_KATAKANA 0x60

typedef struct WordsWalk
{
	TextValue value;
	StringInfoData words;
	ValueVisitor visit;
	void *context;
} WordsWalk;

/* Of a letter: whether it is a Han character, kana, bopomofo or a Hangul syllable. */
static bool
is_unspaced(pg_wchar c)
{
	return (c >= 0x3000 && c <= 0x9FFF) || (c >= 0xAC00 && c <= 0xD7A3) ||
		   (c >= 0xF900 && c <= 0xFAFF) || (c >= 0x20000 && c <= 0x3FFFF);
}

static bool
is_hiragana(pg_wchar c)
{
	return c >= 0x3041 && c <= 0x3096;
}

bool
words_start_unspaced(Bytes words)
{
	const uint8 *first = (const uint8 *) words.data;

	return IS_HIGHBIT_SET(*first) && pg_utf_mblen(first) <= words.len &&
		   is_unspaced(utf8_to_unicode(first));
}

bool
words_next_token(Bytes *words, Bytes *token)
{
	int start = 0;
	int end;

	while (start < words->len && is_separator(words->data[start]))
		start++;
	if (start == words->len)
		return false;
	for (end = start + 1; !is_token_edge(*words, end);)
		end++;
	*token = (Bytes){words->data + start, end - start};
	*words = (Bytes){words->data + end, words->len - end};
	return true;
}

const pg_wchar *
word_append(StringInfo out, const pg_wchar *c)
{
	bool unspaced = is_unspaced(*c);

	for (int count = 1; spelling_is_alnum(*c) && is_unspaced(*c) == unspaced; count++)
	{
		bool before_point = is_digit(c[0]) && c[1] == '.' && is_digit(c[2]);

		if (count <= MAX_WORD_CHARS || unspaced)
			plain_text_append(out, is_hiragana(*c) ? *c + HIRAGANA_TO_KATAKANA : *c);
		if (before_point && count < MAX_WORD_CHARS)
			appendStringInfoCharMacro(out, '.');
		c += 1 + before_point;
	}
	return c;
}

void
words_append(StringInfo out, const char *text, int len)
{
	pg_wchar *plain = plain_text(text, len);
	int start = out->len;

	for (const pg_wchar *c = plain; *c != 0;)
	{
		if (!spelling_is_alnum(*c))
		{
			c++;
			continue;
		}
		if (out->len > start)
			appendStringInfoCharMacro(out, ' ');
		c = word_append(out, c);
	}
	pfree(plain);
}

static bool
visit_field_value(const JsonbValue *value, void *context)
{
	WordsWalk *walk = context;

	resetStringInfo(&walk->words);
	if (value != NULL && value->type == jbvString)
		words_append(&walk->words, JV_BYTES(value));
	else if (value != NULL && value->type == jbvNumeric &&
			 number_is_short(value->val.numeric))
	{
		const char *number = attr_value_spelling(value);

		words_append(&walk->words, number, (int) strlen(number));
	}
	walk->value.words = (Bytes){walk->words.data, walk->words.len};
	if (walk->words.len > 0)
		walk->visit(&walk->value, walk->context);
	return false;
}

bool
field_is_attrs(const KeyField *field)
{
	return path_is_sku_field(field->path) &&
		   strcmp(field->path->steps[1], "attrs") == 0;
}

static void
walk_skus(WordsWalk *walk, const FieldPath *path, const JsonbValue *product)
{
	FieldPath within = {path->nsteps - 1, path->steps + 1};
	JsonbValue skus = product_skus(product);
	JvScan scan = jv_scan(&skus);
	JsonbValue sku;

	for (walk->value.sku = 0; jv_next(&scan, NULL, &sku); walk->value.sku++)
	{
		CHECK_FOR_INTERRUPTS();
		path_walk(&within, &sku, visit_field_value, walk);
	}
}

void
words_of_product(const JsonbValue *product, const List *fields, ValueVisitor visit,
				 void *context)
{
	WordsWalk walk = {.visit = visit, .context = context};
	ListCell *cell;

	initStringInfo(&walk.words);
	foreach(cell, fields)
	{
		const KeyField *field = lfirst(cell);

		walk.value = (TextValue){.field = foreach_current_index(cell), .sku = NO_SKU};
		if (!path_is_sku_field(field->path))
			path_walk(field->path, product, visit_field_value, &walk);
		else if (!field_is_attrs(field))
			walk_skus(&walk, field->path, product);
	}
	pfree(walk.words.data);
}
