/*
 * value.h
 *		JSON values whose shape a file decides.  What is not there reads as null.
 */
#ifndef SKU_STORE_VALUE_H
#define SKU_STORE_VALUE_H

#include "miscadmin.h"

#include "jsonb/jv.h"

/* The variable of a loop over an object or an array.  Other values have no members. */
typedef struct Member
{
	JvScan scan;
	int index;
	JsonbValue name;
	JsonbValue value;
} Member;

#define foreach_field(var, object)                                                     \
	for (Member var = value_members(object, jv_is_object); value_next(&var, &var.name);)
#define foreach_element(var, array)                                                    \
	for (Member var = value_members(array, jv_is_array); value_next(&var, NULL);)

static inline Member
value_members(JsonbValue value, bool (*is_container)(const JsonbValue *))
{
	return (Member){is_container(&value) ? jv_scan(&value) : (JvScan){.length = 0}};
}

static inline bool
value_next(Member *member, JsonbValue *name)
{
	CHECK_FOR_INTERRUPTS();
	member->index = member->scan.next;
	return member->index < member->scan.length &&
		   jv_next(&member->scan, name, &member->value);
}

static inline bool
value_is_blank(const JsonbValue *value)
{
	if (value->type != jbvString)
		return value->type == jbvNull;
	for (int i = 0; i < value->val.string.len; i++)
		if (value->val.string.val[i] != ' ' && value->val.string.val[i] != '\t')
			return false;
	return true;
}

/* 0 for NULL, or any other value. */
static inline int
value_count(const JsonbValue *array)
{
	return array != NULL && jv_is_array(array) ? jv_length(array) : 0;
}

static inline JsonbValue
value_at(const JsonbValue *array, int index)
{
	return index < value_count(array) ? jv_element(array, index) : jv_null();
}

static inline JsonbValue
value_of(const JsonbValue *object, const char *name)
{
	JsonbValue value;

	return jv_field(object, name, &value) ? value : jv_null();
}

extern JsonbValue value_take(JsonbValue *object, const char *name);	 /* removes it */
extern char *value_text(const JsonbValue *object, const char *name); /* or "" */

/* The array of that name, which is made if there is none. */
extern JsonbValue *value_edit_list(JsonbValue *object, const char *name);

/* Sets *value to the first of the fields, between "|", that the object has. */
extern bool value_first(const JsonbValue *object, const char *names, JsonbValue *value);

extern void value_add_once(JsonbValue *array, JsonbValue value); /* unless it has it */
extern void value_add_listed(JsonbValue *pairs, JsonbValue name, JsonbValue value);
extern bool value_find(const JsonbValue *object, const char *path, JsonbValue *value);

/* A whole number, or the sum of an object of them; 0 for anything else. */
extern int64 value_sum(JsonbValue value);

#endif /* SKU_STORE_VALUE_H */
