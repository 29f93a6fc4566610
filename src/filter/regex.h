/*
 * regex.h
 *		MongoDB's patterns, run by PostgreSQL's regular expressions.
 */
#ifndef SKU_STORE_REGEX_H
#define SKU_STORE_REGEX_H

#include "jsonb/jv.h"

#define MAX_PATTERN_BYTES 16384

/*
 * regex.c: the pattern in PostgreSQL's dialect; an error if that cannot mean
 * the same.
 */
extern char *regex_translate(const JsonbValue *pattern, const char *options);

/* regex_engine.c: regex_check() raises the engine's own refusals */
extern void regex_check(const char *translated);
extern bool regex_matches(const char *translated, const JsonbValue *string);

#endif /* SKU_STORE_REGEX_H */
