/*
 * code.h
 *		The codes and attribute names that spellings give.
 *
 * Each is a function of the spelling alone, so that it comes out the same
 * whatever was imported before.
 */
#ifndef SKU_STORE_CODE_H
#define SKU_STORE_CODE_H

extern char *code_of_value(const char *spelling);
extern char *code_of_attr(const char *spelling); /* NULL if it has no ASCII form */

/* Cuts a name down to size, and keeps it distinct with a hash of the whole. */
extern char *code_shorten(char *name, int max_bytes, char joint);

#endif /* SKU_STORE_CODE_H */
