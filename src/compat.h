/*
 * compat.h
 *		Every difference between the supported PostgreSQL versions.
 */
#ifndef SKU_STORE_COMPAT_H
#define SKU_STORE_COMPAT_H

#if PG_VERSION_NUM < 150000
#error "sku_store needs PostgreSQL 15 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#if PG_VERSION_NUM < 180000
#define pg_noreturn pg_attribute_noreturn()
#endif

#endif /* SKU_STORE_COMPAT_H */
