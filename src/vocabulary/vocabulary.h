/*
 * vocabulary.h
 *		The attribute names and values that documents may use.
 *
 * What is valid is decided by enum types alone, because a restore creates
 * types before it loads any rows.  Labels, aliases, order and retirement live
 * in tables, behind a cache.  Input strings need no terminator; results are
 * allocated in the caller's memory context.
 */
#ifndef SKU_STORE_VOCABULARY_H
#define SKU_STORE_VOCABULARY_H

#include "nodes/pg_list.h"
#include "utils/numeric.h"

#define MAX_ATTR_NAME_BYTES 48
#define MAX_CODE_BYTES 63
#define MAX_SPELLING_BYTES 1000 /* a label, an alias, or what is looked up */

typedef struct AttrValue
{
	char *code;
	char *label; /* the code, if none was given */
	bool retired;
} AttrValue;

typedef struct MergedValue
{
	char code[MAX_CODE_BYTES + 1];
	char into[MAX_CODE_BYTES + 1];
} MergedValue;

/* enums.c: exact spellings, without reading a table */
extern Oid vocabulary_enum_type(const char *name, int len); /* or InvalidOid */
extern bool vocabulary_enum_has(Oid enum_type, const char *code, int len);

/* cache.c: any spelling; NULL if it means nothing */
extern char *vocabulary_resolve_attr(const char *spelling, int len);
extern char *vocabulary_resolve_value(const char *attr, const char *spelling, int len,
									  bool *retired);

/* cache.c: in display order */
extern List *vocabulary_attrs(void);			  /* of char * */
extern List *vocabulary_values(const char *attr); /* of AttrValue *; none is merged */

/* cache.c: of MergedValue *.  Plain SQL can still store such a code. */
extern List *vocabulary_merged_values(const char *attr);

/* cache.c: vocabulary_values() with a locale's labels, where NULL stands for
 * sku_store.locale */
extern List *vocabulary_values_in(const char *attr, const char *locale);

/*
 * cache.c: differs from the last result if the vocabulary may have changed.  A
 * change also discards the backend's cached plans, so a plan may rest on look-ups.
 */
extern uint64 vocabulary_generation(void);

/* tables.c: each code, label and alias of each value; those of an attribute together */
typedef void (*SpellingCallback)(const char *attr, const char *code,
								 const char *spelling, void *context);
extern void vocabulary_visit_spellings(SpellingCallback visit, void *context);

/* tables.c: the role that may change the vocabulary */
extern Oid vocabulary_owner(void);

/*
 * locks.c: all until the transaction ends.  Pinning a code keeps it from being merged,
 * and returns it; or what it has become, if a merge came first.
 */
extern char *vocabulary_pin_value(const char *attr, char *code, bool *retired);
extern void vocabulary_lock_value(const char *attr, const char *code);
extern void vocabulary_lock_definitions(void);

/* locale.c */
extern void locale_define_setting(void);

/* hints.c: a sentence that gives the nearest or the allowed spellings */
extern char *vocabulary_attr_hint(const char *spelling, int len);
extern char *vocabulary_value_hint(const char *attr, const char *spelling, int len);

/* spelling.c: the same in every locale */
extern char *spelling_fold(const char *spelling, int len); /* NFKC, lower, trimmed */
extern bool spelling_is_alnum(uint32 codepoint); /* letter, mark or digit, any script */
extern uint32 spelling_lower(uint32 codepoint);
extern bool spelling_is_attr_name(const char *name);
extern bool spelling_is_code(const char *code);

/* spelling.c: 150 and "cm" for "150-cm"; the unit may be ""; NULL for no number */
extern Numeric spelling_leading_number(const char *code, char **unit);

#endif /* SKU_STORE_VOCABULARY_H */
