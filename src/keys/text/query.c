/*
 * query.c
 *		From what was typed to the forms and attribute values to look for.
 */
#include "postgres.h"

#include "keys/text/plurals.h"
#include "keys/text/query.h"
#include "vocabulary/plain_text.h"

/* Shorter numbers are whole: "iphone 8" is not on its way to 800. */
#define MIN_BEGUN_DIGITS 3

/* Sizes are short, and "s" is neither the start of "silver" nor "xs" a plural. */
#define MIN_BEGUN_VALUE_BYTES 3
#define MIN_INFLECTED_BYTES 3

typedef struct Builder
{
	TextMode mode;
	int nwords;
	StringInfoData forms; /* whose offsets are still within "strings" */
	StringInfoData strings;
} Builder;

typedef struct ValueSearch
{
	const TextQuery *query;
	WordSet covers;
	WordSet names;
	List *found;	  /* of NamedValue * */
	const char *attr; /* of the last one */
	List *merged;	  /* its MergedValues */
} ValueSearch;

static List *
add_word(List *words, TypedWord word)
{
	if (list_length(words) == MAX_TYPED_WORDS)
		return words;
	return lappend(words, memcpy(palloc(sizeof(TypedWord)), &word, sizeof(word)));
}

/* Each character counts as a word, attached to the one before. */
static List *
add_characters(List *words, TypedWord run)
{
	for (const char *c = run.word; *c != '\0'; c += pg_utf_mblen((const uint8 *) c))
	{
		words =
			add_word(words, (TypedWord){pnstrdup(c, pg_utf_mblen((const uint8 *) c)),
										run.start, run.start + 1, true, run.attached});
		run.start++;
		run.attached = true;
	}
	return words;
}

static bool
is_possessive(const pg_wchar *c)
{
	return (c[0] == '\'' || c[0] == 0x2019) && c[1] == 's' && !spelling_is_alnum(c[2]);
}

static bool
is_space(pg_wchar c)
{
	return c <= ' ' || c == 0xA0 || c == 0x3000;
}

bool
typed_is_blank(const char *typed)
{
	for (const pg_wchar *c = plain_text(typed, (int) strlen(typed)); *c != 0; c++)
		if (!is_space(*c))
			return false;
	return true;
}

/* "Men's" is the word "mens", whose singular is "men". */
List *
typed_words(const pg_wchar *plain)
{
	List *words = NIL;
	bool attached = false;

	for (const pg_wchar *c = plain; *c != 0 && list_length(words) < MAX_TYPED_WORDS;)
	{
		TypedWord typed = {.start = (int) (c - plain), .attached = attached};
		StringInfoData word;

		if (!spelling_is_alnum(*c))
		{
			attached &= !is_space(*c);
			c++;
			continue;
		}
		initStringInfo(&word);
		c = word_append(&word, c);
		typed.unspaced = words_start_unspaced(bytes_of(word.data));
		if (!typed.unspaced && is_possessive(c))
		{
			appendStringInfoChar(&word, 's');
			c += 2;
		}
		typed.word = word.data;
		typed.end = (int) (c - plain);
		words = typed.unspaced ? add_characters(words, typed) : add_word(words, typed);
		attached = true;
	}
	return words;
}

static void
add_form(Builder *builder, const char *spelling, TextForm form)
{
	form.offset = builder->strings.len;
	form.len = (int16) strlen(spelling);
	appendStringInfoString(&builder->strings, spelling);
	appendBinaryStringInfo(&builder->forms, (char *) &form, sizeof(form));
}

/* Of "count" words from the "first", which are spelled so together. */
static void
add_forms(Builder *builder, const char *spelling, int first, int count, bool inflects)
{
	WordSet covers = word_set_range(first, count);
	size_t digits = strspn(spelling, "0123456789");
	bool begun = builder->mode == TEXT_BEGUN && first + count == builder->nwords &&
				 (spelling[digits] != '\0' || digits >= MIN_BEGUN_DIGITS);
	List *others = inflects && builder->mode != TEXT_LITERAL ?
					   plurals_and_singulars(spelling) :
					   NIL;
	ListCell *cell;

	add_form(builder, spelling, (TextForm){.covers = covers, .begun = begun});
	foreach(cell, others)
		add_form(builder, lfirst(cell),
				 (TextForm){.covers = covers, .inflected = true});
}

static bool
are_of_one_run(const TypedWord *a, const TypedWord *b)
{
	return a != NULL && b != NULL && a->unspaced && b->unspaced && a->end == b->start;
}

static void
add_forms_from(Builder *builder, const List *words, int index)
{
	const TypedWord *previous = index > 0 ? list_nth(words, index - 1) : NULL;
	const TypedWord *word = list_nth(words, index);
	const TypedWord *next =
		index + 1 < builder->nwords ? list_nth(words, index + 1) : NULL;

	if (are_of_one_run(word, next))
		add_form(builder, psprintf("%s%s", word->word, next->word),
				 (TextForm){.covers = word_set_range(index, 2), .unspaced = true});
	else if (word->unspaced && !are_of_one_run(previous, word))
		add_form(builder, word->word,
				 (TextForm){.covers = word_set_range(index, 1), .unspaced = true});
	if (word->unspaced)
		return;

	add_forms(builder, word->word, index, 1, true);

	/* "Usb-c" may be "usbc", but "shirt s" is not "shirts". */
	if (next != NULL && !next->unspaced && (next->attached || strlen(next->word) > 1))
		add_forms(builder, psprintf("%s%s", word->word, next->word), index, 2,
				  strlen(next->word) >= MIN_INFLECTED_BYTES);
}

/* All of the query but its attribute values. */
static void
write_forms(StringInfo out, const char *typed, TextMode mode, const List *words)
{
	Builder builder = {.mode = mode, .nwords = list_length(words)};
	TextQuery header = {.mode = mode, .nwords = builder.nwords};
	TextForm *forms;
	int strings;

	initStringInfo(&builder.forms);
	initStringInfo(&builder.strings);
	for (int i = 0; i < builder.nwords; i++)
	{
		for (const char *c = ((TypedWord *) list_nth(words, i))->word; *c != '\0'; c++)
			if (!is_separator(*c))
				appendStringInfoChar(&builder.strings, *c);
		header.word_offsets[i + 1] = builder.strings.len;
	}
	for (int i = 0; i < builder.nwords; i++)
		add_forms_from(&builder, words, i);

	forms = (TextForm *) builder.forms.data;
	header.nforms = builder.forms.len / (int) sizeof(TextForm);
	strings = (int) offsetof(TextQuery, forms) + builder.forms.len;
	for (int i = header.nforms - 1; i >= 0; i--)
	{
		int16 *first =
			&header.first_form[(uint8) builder.strings.data[forms[i].offset]];

		forms[i].offset += strings;
		forms[i].next = *first;
		*first = (int16) (i + 1);
	}
	for (int i = 0; i <= builder.nwords; i++)
		header.word_offsets[i] += strings;
	header.typed_offset = strings + builder.strings.len;

	appendBinaryStringInfo(out, (char *) &header, offsetof(TextQuery, forms));
	appendBinaryStringInfo(out, builder.forms.data, builder.forms.len);
	appendBinaryStringInfo(out, builder.strings.data, builder.strings.len);
	appendBinaryStringInfo(out, typed, (int) strlen(typed) + 1);
	appendStringInfoSpaces(out, (int) MAXALIGN(out->len) - out->len);
}

/* A value is found from the start of its words: "xl" is not "2xl", nor "7" "7.5". */
static void
note_value_hit(const TextHit *hit, void *context)
{
	ValueSearch *search = context;
	Bytes words = hit->value->words;
	Bytes found = {words.data + hit->start, hit->end - hit->start};
	char after = hit->end < words.len ? words.data[hit->end] : ' ';
	bool unspaced = words_start_unspaced(found);

	if (!unspaced &&
		((hit->start > 0 && found.data[-1] != ' ') || after == '.' ||
		 (!hit->exact && found.len < MIN_INFLECTED_BYTES) ||
		 (hit->partial && (found.len < MIN_BEGUN_VALUE_BYTES || is_digit(after)))))
		return;
	search->covers |= hit->covers;
	if (unspaced || after == ' ')
		search->names |= hit->covers;
}

static void
add_value(ValueSearch *search, int field, const char *code)
{
	NamedValue *value = palloc0(sizeof(NamedValue));

	strlcpy(value->code, code, sizeof(value->code));
	strlcpy(value->attr, search->attr, sizeof(value->attr));
	value->field = field;
	value->covers = search->covers;
	value->names = search->names;
	search->found = lappend(search->found, value);
}

static void
search_spelling(const TextValue *spelling, const char *attr, const char *code,
				void *context)
{
	ValueSearch *search = context;
	ListCell *cell;

	search->covers = search->names = 0;
	hits_in_value(search->query, spelling, note_value_hit, search);
	if (search->covers == 0)
		return;
	if (search->attr != attr)
		search->merged = vocabulary_merged_values(attr);
	search->attr = attr;
	add_value(search, spelling->field, code);

	/* Plain SQL can still store a code that was merged into this one. */
	foreach(cell, search->merged)
	{
		const MergedValue *old = lfirst(cell);

		if (strcmp(old->into, code) == 0)
			add_value(search, spelling->field, old->code);
	}
}

static int
compare_values(const ListCell *left, const ListCell *right)
{
	const NamedValue *a = lfirst(left);
	const NamedValue *b = lfirst(right);
	int cmp = bytes_compare(bytes_of(a->code), bytes_of(b->code));

	return cmp != 0 ? cmp : bytes_compare(bytes_of(a->attr), bytes_of(b->attr));
}

/* Returns their number.  A value's spellings count together. */
static int
write_values(StringInfo out, List *values)
{
	int count = 0;

	list_sort(values, compare_values);
	for (int i = 0; i < list_length(values); i++)
	{
		NamedValue *value = list_nth(values, i);

		if (i + 1 < list_length(values) &&
			compare_values(list_nth_cell(values, i), list_nth_cell(values, i + 1)) == 0)
		{
			((NamedValue *) list_nth(values, i + 1))->covers |= value->covers;
			((NamedValue *) list_nth(values, i + 1))->names |= value->names;
			continue;
		}
		appendBinaryStringInfo(out, (char *) value, sizeof(NamedValue));
		count++;
	}
	return count;
}

TextQuery *
text_query_make(const char *typed, TextMode mode, const List *fields)
{
	List *words = typed_words(plain_text(typed, (int) strlen(typed)));
	ValueSearch search = {0};
	StringInfoData out;
	TextQuery *query;
	int values_offset;
	int nvalues;

	if (words == NIL)
		return NULL;
	initStringInfo(&out);
	write_forms(&out, typed, mode, words);
	search.query = (TextQuery *) out.data;
	words_of_attrs(fields, search_spelling, &search);
	values_offset = out.len;
	nvalues = write_values(&out, search.found);

	query = (TextQuery *) out.data;
	SET_VARSIZE(query, out.len);
	query->values_offset = values_offset;
	query->nvalues = nvalues;
	return query;
}
