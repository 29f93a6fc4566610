/*
 * estimate.h
 *		What the sample of search keys tells before any planning.
 */
#ifndef SKU_STORE_ESTIMATE_H
#define SKU_STORE_ESTIMATE_H

#include "keys/key_filter.h"

/*
 * Whether the first "size" matches are clearly found sooner by reading an index in
 * sort order than by collecting all.  That index tests "in_index" itself, unless it
 * is NULL.  False if there are no statistics.
 */
extern bool estimate_favours_index_order(Oid relid, const KeyFilter *filter,
										 const KeyNode *in_index, int size);

#endif /* SKU_STORE_ESTIMATE_H */
