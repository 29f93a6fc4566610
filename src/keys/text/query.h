/*
 * query.h
 *		What was typed in the search box, ready to be matched.
 *
 * Each typed word is a bit, and so is each character of unspaced text.  A "form" is a
 * spelling that covers some of them: "smart watches" has smart for the first bit,
 * watches and watch for the second, and smartwatches and smartwatch for both.  A SKU
 * matches if every bit is covered by a form in its own text or in its product's, or by
 * one of its attributes' values.
 *
 * A query has no pointers, so that it can be part of a key_filter.
 */
#ifndef SKU_STORE_TEXT_QUERY_H
#define SKU_STORE_TEXT_QUERY_H

#include "keys/text/words.h"
#include "vocabulary/vocabulary.h"

/* Further words are left out, which bounds the cost of a search. */
#define MAX_TYPED_WORDS 32

typedef uint32 WordSet;

typedef enum TextMode
{
	TEXT_BEGUN,	  /* the last word may be unfinished */
	TEXT_WHOLE,	  /* it is finished */
	TEXT_LITERAL, /* nor do plurals count, or tokens that would have to be joined */
} TextMode;

typedef struct TypedWord
{
	char *word;
	int start; /* in the plain_text() of what was typed */
	int end;
	bool unspaced;
	bool attached; /* no space parts it from the one before */
} TypedWord;

typedef struct TextForm
{
	WordSet covers;
	int32 offset; /* of its spelling, from the start of the query */
	int16 len;
	int16 next; /* the form with the same first byte, from 1; or 0 */
	bool unspaced;
	bool begun;
	bool inflected; /* a plural or singular of what was typed */
} TextForm;

/* An attribute's value, some spelling of which has typed words. */
typedef struct NamedValue
{
	char code[MAX_CODE_BYTES + 1];
	char attr[MAX_ATTR_NAME_BYTES + 1];
	uint8 field;
	WordSet covers;
	WordSet names; /* those that it has whole */
} NamedValue;

typedef struct TextQuery
{
	int32 vl_len_;
	TextMode mode;
	int32 nwords;
	int32 nforms;
	int32 nvalues;
	int32 values_offset; /* of the NamedValues, by code and then by attribute */
	int32 typed_offset;
	int32 word_offsets[MAX_TYPED_WORDS + 1]; /* the words' bare tokens, in one string */
	int16 first_form[PG_UINT8_MAX + 1];		 /* by first byte, from 1; or 0 */
	TextForm forms[FLEXIBLE_ARRAY_MEMBER];
} TextQuery;

/* A place where a product has some of the words. */
typedef struct TextHit
{
	const TextValue *value; /* has no words if it is an attribute's */
	WordSet covers;
	WordSet names; /* words that spell the SKU's whole code, or its attribute's value */
	int start;
	int end;
	bool is_first; /* in its value, whose hits come in the order of their starts */
	bool partial;  /* it ends within a token */
	bool exact;	   /* neither inflected nor joined */
} TextHit;

typedef void (*HitVisitor)(const TextHit *hit, void *context);

#define text_query_at(query, offset) ((const char *) (query) + (offset))
#define text_query_typed(query) text_query_at(query, (query)->typed_offset)
#define text_query_values(query)                                                       \
	((const NamedValue *) text_query_at(query, (query)->values_offset))

static inline WordSet
word_set_range(int first, int count)
{
	return (WordSet) (((UINT64CONST(1) << count) - 1) << first);
}

static inline Bytes
form_spelling(const TextQuery *query, const TextForm *form)
{
	return (Bytes){text_query_at(query, form->offset), form->len};
}

/* query.c: "fields" are the text fields; NULL if no word was typed */
extern TextQuery *text_query_make(const char *typed, TextMode mode, const List *fields);
extern List *typed_words(const pg_wchar *plain); /* of TypedWord * */
extern bool typed_is_blank(const char *typed);

/* attr_words.c: visits each spelling of each value that the fields search */
typedef void (*SpellingVisitor)(const TextValue *value, const char *attr,
								const char *code, void *context);
extern void words_of_attrs(const List *fields, SpellingVisitor visit, void *context);

/* hits.c: nothing here allocates for keys, or can fail because of them */
extern void hits_in_value(const TextQuery *query, const TextValue *value,
						  HitVisitor visit, void *context);
extern void hits_in_keys(const TextQuery *query, const SearchKeys *keys, SkuSet present,
						 HitVisitor visit, void *context);
extern void hits_in_product(const TextQuery *query, const JsonbValue *product,
							const List *fields, HitVisitor visit, void *context);

/* match.c: the SKUs that match */
extern SkuSet text_skus_in_keys(const TextQuery *query, const SearchKeys *keys,
								SkuSet present);

/*
 * match.c: product_keep_listed(), which also takes out the SKUs that do not match.
 * "query" may be NULL.
 */
extern bool product_keep_found(JsonbValue *product, const TextQuery *query,
							   const List *fields);

#endif /* SKU_STORE_TEXT_QUERY_H */
