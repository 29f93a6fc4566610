/*
 * gin_words.h
 *		The search box's GIN index, which a tsquery of its entries searches.
 *
 * "Smart watch S2" in red has the entries smart, watch, s and 2 for its tokens,
 * +smartwatch and +watchs for their joins, and =red.  Unspaced text has one for each
 * pair of characters, and for the last character.  The index only narrows a search;
 * the key_filter decides it.
 */
#ifndef SKU_STORE_GIN_WORDS_H
#define SKU_STORE_GIN_WORDS_H

#include "tsearch/ts_type.h"

#include "index/gin_entries.h"
#include "keys/text/words.h"

#define JOIN_MARK "+"
#define ATTR_MARK "="

/* The only entry of a summary, whose words are in its document. */
#define UNKNOWN_WORDS "*"

#define MAX_ENTRY_BYTES 64

/* As tsvector's lexemes sort.  Most differ at once, so a loop beats memcmp(). */
static inline int
entry_order(Bytes a, Bytes b)
{
	for (int i = 0; i < Min(a.len, b.len); i++)
	{
		if (a.data[i] != b.data[i])
			return (uint8) a.data[i] - (uint8) b.data[i];
	}
	return a.len - b.len;
}

/* gin_words.c: as text, sorted and distinct */
extern Datum *entries_of_keys(const SearchKeys *keys, int *count);

/* gin_words.c: what an entry keeps of a token or a join, beside its mark */
extern Bytes entry_clip(Bytes spelling);

/*
 * lexicon.c: shows "visit" the entries of a catalog's indexes from each of "starts"
 * (of char *) on, until it returns false.  They come in rising runs, some more than
 * once, and include those of dead and of hidden rows.  Returns false if the indexes
 * may lack entries of rows that the active snapshot sees.
 */
typedef bool (*EntryVisitor)(Bytes start, Bytes entry, void *context);
extern bool lexicon_walk(Oid relid, const List *starts, EntryVisitor visit,
						 void *context);

#endif /* SKU_STORE_GIN_WORDS_H */
