/*
 * jv.h
 *		Reading and editing JsonbValues without copying what stays the same.
 *
 * A container is either closed (jbvBinary, pointing into a jsonb datum) or
 * open (jbvObject or jbvArray, whose members may again be closed).  Every
 * function here takes both.  Reading allocates nothing.  Editing opens only the
 * levels that it touches, and jv_to_jsonb() copies the rest as bytes.
 *
 * A copy of an open value shares its members, so edit in place, through the
 * pointers that jv_edit_field() and jv_edit_element() return.  Adding to or
 * removing from a container invalidates such pointers into it.
 */
#ifndef SKU_STORE_JV_H
#define SKU_STORE_JV_H

#include "utils/jsonb.h"

typedef struct JvScan
{
	JsonbValue container;
	int length;
	int next;
	uint32 key_offset;
	uint32 value_offset;
} JvScan;

/* For "%.*s", and for functions that take a string and its length. */
#define JV_FORMAT(v) (v)->val.string.len, (v)->val.string.val
#define JV_BYTES(v) (v)->val.string.val, (v)->val.string.len

static inline bool
jv_is_object(const JsonbValue *value)
{
	return value->type == jbvObject ||
		   (value->type == jbvBinary && JsonContainerIsObject(value->val.binary.data));
}

static inline bool
jv_is_array(const JsonbValue *value)
{
	return value->type == jbvArray ||
		   (value->type == jbvBinary && JsonContainerIsArray(value->val.binary.data));
}

static inline bool
jv_is_string(const JsonbValue *value, const char *string)
{
	return value->type == jbvString && value->val.string.len == (int) strlen(string) &&
		   memcmp(value->val.string.val, string, strlen(string)) == 0;
}

/* read.c */
extern JsonbValue jv_root(Jsonb *jsonb); /* a scalar comes unwrapped */
extern int jv_length(const JsonbValue *container);
extern bool jv_given_field(const JsonbValue *object, const char *name,
						   JsonbValue *result);
extern bool jv_has_field(const JsonbValue *object, const char *name);
extern bool jv_field_len(const JsonbValue *object, const char *name, int len,
						 JsonbValue *result); /* false for a non-object too */
extern bool jv_search_pairs(const JsonbValue *object, const char *name, int len,
							int *position); /* if open: where it is, or would go */
extern JsonbValue jv_element(const JsonbValue *array, int index);
extern JvScan jv_scan(const JsonbValue *container);
extern bool jv_next(JvScan *scan, JsonbValue *key,
					JsonbValue *value);							/* key: or NULL */
extern bool jv_equal(const JsonbValue *a, const JsonbValue *b); /* deep; 1.0 equals 1 */
extern bool jv_same_bytes(const JsonbValue *a, const JsonbValue *b); /* never if open */
extern char *jv_cstring(const JsonbValue *string);
extern char *jv_describe(const JsonbValue *value); /* JSON, clipped for a message */

/* edit.c: strings are not copied */
extern JsonbValue jv_bool(bool value);
extern JsonbValue jv_numeric(Numeric value);
extern JsonbValue jv_numeric_from(const char *literal);
extern JsonbValue jv_integer(int64 value);
extern JsonbValue jv_object(void);
extern JsonbValue jv_array(void);
extern JsonbValue jv_copy_level(const JsonbValue *container); /* open, and unshared */
extern void jv_open(JsonbValue *container);
extern JsonbValue *jv_edit_field_len(JsonbValue *object, const char *name, int len);
extern JsonbValue *jv_edit_element(JsonbValue *array, int index);
extern JsonbValue *jv_set_len(JsonbValue *object, const char *name, int len,
							  JsonbValue value);
extern bool jv_remove(JsonbValue *object, const char *name);
extern bool jv_remove_len(JsonbValue *object, const char *name, int len);
extern void jv_add_fields(JsonbValue *object, const JsonbValue *absent); /* all new */
extern void jv_remove_fields(JsonbValue *object, const JsonbValue *unwanted);
extern JsonbValue *jv_append(JsonbValue *array, JsonbValue value);

/* encode.c */
extern Jsonb *jv_to_jsonb(const JsonbValue *value);

/* These run for each field.  Inlined, they need no strlen() for a literal name. */
static inline JsonbValue
jv_null(void)
{
	return (JsonbValue){.type = jbvNull};
}

static inline JsonbValue
jv_string_len(const char *string, int len)
{
	return (JsonbValue){.type = jbvString,
						.val.string = {.len = len, .val = (char *) string}};
}

static inline JsonbValue
jv_string(const char *string)
{
	return jv_string_len(string, (int) strlen(string));
}

/* In jsonb's order. */
static inline int
jv_compare_keys(const JsonbValue *a, const JsonbValue *b)
{
	if (a->val.string.len != b->val.string.len)
		return a->val.string.len < b->val.string.len ? -1 : 1;
	return memcmp(a->val.string.val, b->val.string.val, a->val.string.len);
}

static inline bool
jv_field(const JsonbValue *object, const char *name, JsonbValue *result)
{
	return jv_field_len(object, name, (int) strlen(name), result);
}

/* NULL if it has no such field. */
static inline JsonbValue *
jv_edit_field(JsonbValue *object, const char *name)
{
	return jv_edit_field_len(object, name, (int) strlen(name));
}

static inline JsonbValue *
jv_set(JsonbValue *object, const char *name, JsonbValue value)
{
	return jv_set_len(object, name, (int) strlen(name), value);
}

#endif /* SKU_STORE_JV_H */
