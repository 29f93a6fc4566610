/*
 * layout.h
 *		Recognising a catalog by its columns.
 */
#ifndef SKU_STORE_LAYOUT_H
#define SKU_STORE_LAYOUT_H

#include "utils/array.h"
#include "utils/relcache.h"

#include "support/own_objects.h"

/* Users may add columns, and a partition may number them differently. */
typedef struct Layout
{
	AttrNumber id;
	AttrNumber doc;
	AttrNumber version;
	AttrNumber search_keys;
} Layout;

extern bool layout_read(Relation relation, Layout *layout); /* false if no catalog */
extern Layout layout_require(Relation relation);

/* The fields that the keys are generated with; NULL if they are not our keys. */
extern ArrayType *layout_filter_fields(Relation relation, const Layout *layout);

#endif /* SKU_STORE_LAYOUT_H */
