/*
 * naming.h
 *		Codes, attribute names and SKU ids made from a file's spellings.
 *
 * Each is a function of the spelling alone, so that it comes out the same
 * whatever was imported before.
 */
#ifndef SKU_STORE_NAMING_H
#define SKU_STORE_NAMING_H

#include "jsonb/jv.h"

/* A longer header or field name has no meaning for us. */
#define MAX_NAME_BYTES 1000

extern char *naming_fold(const char *spelling);
extern char *naming_code(const char *spelling);

/* NULL if the spelling has no ASCII form. */
extern char *naming_attr(const char *spelling);

/* If it means colour, size or capacity: all names for that, ours first; else NULL. */
extern const char *const *naming_synonyms(const char *spelling);

/* Is it such a name, or that of a defined attribute? */
extern bool naming_means_attr(const char *spelling);

/* Is it a usual name for a product's name? */
extern bool naming_means_name(const char *spelling);

/* The words in lower case, joined by "_". */
extern char *naming_field(const char *spelling);

/* The words in lower case, run together, with "#" for what goes to *number. */
extern char *naming_compact(const char *spelling, int *number);

/* The place of "key" among words that stand between "|", or -1.  "a*" is a prefix. */
extern int naming_rank(const char *words, const char *key);

static inline bool
naming_is_among(const char *words, const char *key)
{
	return naming_rank(words, key) >= 0;
}

/* Is a cell one of such words, in any letter case? */
extern bool naming_says(const char *cell, const char *words);

extern char *naming_sku_id(const char *product_id, const JsonbValue *attrs);

#endif /* SKU_STORE_NAMING_H */
