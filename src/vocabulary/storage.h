/*
 * storage.h
 *		Uncached reading of the enums and tables, for use within this layer.
 *
 * A term is an attribute name or a value's code.  A value's scope is the name of
 * its attribute; the names themselves have the scope ATTR_SCOPE.
 */
#ifndef SKU_STORE_STORAGE_H
#define SKU_STORE_STORAGE_H

#include "nodes/pg_list.h"

#define ATTR_SCOPE ""

typedef struct Term
{
	char *code;
	char *label;
	int position;
	bool retired;
} Term;

static inline bool
is_attr_scope(const char *scope)
{
	return strcmp(scope, ATTR_SCOPE) == 0;
}

/* enums.c */
extern Oid vocabulary_namespace(void);
extern bool enums_include_type(Oid type);
extern bool enums_have_term(const char *scope, const char *code);
extern List *enums_list_terms(const char *scope); /* of char *, in no order */

/* tables.c */
extern Oid tables_terms_relid(void);
extern Term tables_read_term(const char *scope, const char *code);
extern char *tables_find_alias(const char *scope, const char *folded); /* or NULL */
extern char *tables_find_label(const char *scope, const char *folded); /* or NULL */

#endif /* SKU_STORE_STORAGE_H */
