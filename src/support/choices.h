/*
 * choices.h
 *		Suggesting the name that was meant.
 */
#ifndef SKU_STORE_CHOICES_H
#define SKU_STORE_CHOICES_H

#include "nodes/pg_list.h"

#include "support/compat.h"

/* The string of the list that "given" is a slip for, or NULL. */
extern const char *choices_nearest(List *choices, const char *given);

/* For a key of a JSON object.  "noun" is what such a key is, such as "option". */
pg_noreturn extern void choices_refuse(const char *noun, List *choices,
									   const char *given);

#endif /* SKU_STORE_CHOICES_H */
