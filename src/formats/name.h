/*
 * name.h
 *		Comparing names and words, however a file spells them.
 *
 * In a list of names or words, they stand between "|".
 */
#ifndef SKU_STORE_NAME_H
#define SKU_STORE_NAME_H

/* A longer header or field name has no meaning for us. */
#define MAX_NAME_BYTES 1000

extern char *name_fold(const char *spelling);

/* The words in lower case, joined by "_". */
extern char *name_snake(const char *spelling);

/* The same run together, with "#" for what goes to *number, unless that is NULL. */
extern char *name_compact(const char *spelling, int *number);

/* "_vk_preis_" for "VKPreis"; and whether it has one of a list of words. */
extern char *name_words(const char *spelling);
extern bool name_has_word(const char *own_words, const char *words);

/* The place of "key" in a list, or -1.  There "a*" stands for all that begins so. */
extern int name_rank(const char *names, const char *key);

static inline bool
name_is_among(const char *names, const char *key)
{
	return name_rank(names, key) >= 0;
}

#endif /* SKU_STORE_NAME_H */
