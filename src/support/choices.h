/*
 * choices.h
 *		Suggesting the name that was meant.
 */
#ifndef SKU_STORE_CHOICES_H
#define SKU_STORE_CHOICES_H

#include "nodes/pg_list.h"

/* The string of the list that "given" is a misspelling of, or NULL. */
extern const char *choices_nearest(List *choices, const char *given);

#endif /* SKU_STORE_CHOICES_H */
