/*
 * text.h
 *		The search box: narrowing a search by what was typed, and forgiving it.
 *
 * keys/text/query.h says what matches.  Whatever a caller can see of a correction is
 * decided by statements with its own rights, so it tells nothing of hidden products.
 */
#ifndef SKU_STORE_TEXT_H
#define SKU_STORE_TEXT_H

#include "search/search.h"

/* lookups.c: the search is a listing's, and has no text if no word was typed */
extern Search search_with_text(const Search *search, const char *typed, TextMode mode);

/* typos.c: the words near a typed one, of products that may be hidden or gone */
typedef struct NearWord
{
	char *word;
	int typos;
} NearWord;

extern int typos_allowed(const char *word);
extern List *near_words(const Search *search, const char *word); /* of NearWord * */

/*
 * correct.c: these need an SPI connection, and disregard the filter.  Each returns
 * another text, or NULL.
 */
typedef struct TextDraft TextDraft;
extern TextDraft *text_draft(const Search *search);

/* What text_mended() is likely to return.  It may tell of hidden products. */
extern char *text_guessed(TextDraft *draft);

/*
 * Mends the words that find nothing.  "seen" is a product that the caller can see, or
 * NULL.  It changes no result, but the words that it has need no statement.
 */
extern char *text_mended(TextDraft *draft, Jsonb *seen);

/* Leaves a word out, if no product has them all. */
extern char *text_shortened(const Search *search);

#endif /* SKU_STORE_TEXT_H */
