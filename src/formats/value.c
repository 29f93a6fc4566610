/*
 * value.c
 *		JSON values whose shape a file decides.
 */
#include "postgres.h"

#include "common/string.h"

#include "document/product.h"
#include "formats/text.h"
#include "formats/value.h"

#define MAX_LISTED 10000

JsonbValue
value_take(JsonbValue *object, const char *name)
{
	JsonbValue value = value_of(object, name);

	jv_remove(object, name);
	return value;
}

char *
value_text(const JsonbValue *object, const char *name)
{
	JsonbValue value = value_of(object, name);

	return value.type == jbvString ? jv_cstring(&value) : "";
}

bool
value_first(const JsonbValue *object, const char *names, JsonbValue *value)
{
	for (size_t len; *names != '\0'; names += len + (names[len] == '|'))
		if (jv_field_len(object, names, (int) (len = strcspn(names, "|")), value))
			return true;
	return false;
}

int64
value_sum(JsonbValue value)
{
	int64 sum = 0;

	check_stack_depth();
	if (value.type == jbvNumeric)
		number_to_integer(value.val.numeric, &sum);
	foreach_field(member, value)
		sum += value_sum(member.value);
	return sum;
}

JsonbValue *
value_edit_list(JsonbValue *object, const char *name)
{
	JsonbValue *list = jv_edit_field(object, name);

	return list != NULL && jv_is_array(list) ? list : jv_set(object, name, jv_array());
}

void
value_add_once(JsonbValue *array, JsonbValue value)
{
	foreach_element(earlier, *array)
		if (jv_equal(&earlier.value, &value))
			return;
	jv_append(array, value);
}

/* Adds one of a list of names and values.  They come unsorted, so each may move all. */
void
value_add_listed(JsonbValue *pairs, JsonbValue name, JsonbValue value)
{
	CHECK_FOR_INTERRUPTS();
	jv_set_len(pairs, JV_BYTES(&name), value);
	if (jv_length(pairs) > MAX_LISTED)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a list has more than %d attributes", MAX_LISTED),
				errdetail("The first one too many is %s.", jv_describe(&name)),
				errhint("Leave out the attributes that the shop does not need."));
}

static JsonbValue
find_in_each(const JsonbValue *list, const char *path)
{
	JsonbValue values = jv_array();
	JsonbValue element;

	check_stack_depth();
	for (JvScan scan = jv_scan(list); jv_next(&scan, NULL, &element);)
		jv_append(&values, value_find(&element, path, &element) ? element : jv_null());
	return values;
}

/* "a.0.b", or "a[].b" for a list of each b; unless a field has that very name. */
bool
value_find(const JsonbValue *object, const char *path, JsonbValue *value)
{
	JsonbValue parent = *object;

	while (!jv_field(&parent, path, value))
	{
		size_t len = strcspn(path, ".[");
		int index = len > 0 && strspn(path, "0123456789") == len ?
						strtoint(path, NULL, 10) :
						-1;

		if (index >= 0 && index < value_count(&parent))
			*value = jv_element(&parent, index);
		else if (path[len] == '\0' || !jv_field_len(&parent, path, (int) len, value))
			return false;
		if (path[len] == '\0')
			break;
		if (path[len] == '[')
		{
			if (strncmp(path + len, "[].", strlen("[].")) != 0 || !jv_is_array(value))
				return false;
			*value = find_in_each(value, path + len + strlen("[]."));
			break;
		}
		parent = *value;
		path += len + 1;
	}
	return true;
}
