/*
 * marks.h
 *		A filter field's values as a range of small numbers, which a B-tree can test.
 *
 * A value's mark is a hash.  A sort field's indexes end in the lowest and the highest
 * mark of the first filter field, so a page of one category passes over the others
 * without visiting their rows.  The facets' index is sorted by a product's sole mark,
 * so the keys of one category lie together.  Marks are a stored format.
 */
#ifndef SKU_STORE_MARKS_H
#define SKU_STORE_MARKS_H

#include "keys/program.h"

/* The sole mark of a product that has several, or whose keys are a summary. */
#define SEVERAL_MARKS PG_INT16_MIN

/* The one value of the first filter field that all matches must have, or NULL. */
extern const TermNode *marked_condition(const KeyNode *program, ArrayType *fields);
extern char *marked_field(const TermNode *condition);
extern int16 marked_value(const TermNode *condition);

#endif /* SKU_STORE_MARKS_H */
