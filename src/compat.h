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

/* A lexer of UTF-8 that also decodes strings; needs common/jsonapi.h. */
#if PG_VERSION_NUM >= 170000
#define compat_json_lexer(text, len) \
	makeJsonLexContextCstringLen(NULL, text, len, PG_UTF8, true)
#else
#define compat_json_lexer(text, len) \
	makeJsonLexContextCstringLen((char *) (text), len, PG_UTF8, true)
#endif

#if PG_VERSION_NUM >= 170000
#define compat_reindex_index(...) reindex_index(NULL, __VA_ARGS__)
#else
#define compat_reindex_index(...) reindex_index(__VA_ARGS__)
#endif

#endif /* SKU_STORE_COMPAT_H */
