/*
 * publications.h
 *		Whether logical replication lets a table be updated.
 */
#ifndef SKU_STORE_PUBLICATIONS_H
#define SKU_STORE_PUBLICATIONS_H

#include "utils/relcache.h"

extern bool publications_allow_update(Relation table);

#endif /* SKU_STORE_PUBLICATIONS_H */
