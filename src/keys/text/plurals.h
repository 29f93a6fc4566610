/*
 * plurals.h
 *		The plurals and singulars of an English word.
 */
#ifndef SKU_STORE_PLURALS_H
#define SKU_STORE_PLURALS_H

#include "nodes/pg_list.h"

/* Of char *.  Some may be no words, which then find nothing. */
extern List *plurals_and_singulars(const char *word);

#endif /* SKU_STORE_PLURALS_H */
