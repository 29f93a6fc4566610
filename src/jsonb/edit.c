/*
 * edit.c
 *		Making and changing JsonbValues.
 *
 * An open object keeps its pairs in jsonb's order.  JsonbValue has no field for
 * an open container's capacity, so that follows from its length.  Setting or removing
 * a field moves those after it, so many are added or removed together.
 */
#include "postgres.h"

#include "port/pg_bitutils.h"
#include "utils/fmgrprotos.h"

#include "jsonb/jv.h"

static Size
capacity_for(int length)
{
	return pg_nextpower2_32(Max(length, 4));
}

/* "members", or a copy of it that has room for so many more. */
static void *
make_room(void *members, int length, int more, Size member_size)
{
	Size needed = capacity_for(length + more) * member_size;
	void *larger;

	if (length > 0 && (Size) length + more <= capacity_for(length))
		return members;
	larger = palloc_extended(needed, MCXT_ALLOC_HUGE);
	if (length == 0)
		return larger;
	return memcpy(larger, members, length * member_size);
}

JsonbValue
jv_bool(bool value)
{
	return (JsonbValue){.type = jbvBool, .val.boolean = value};
}

JsonbValue
jv_numeric(Numeric value)
{
	return (JsonbValue){.type = jbvNumeric, .val.numeric = value};
}

JsonbValue
jv_numeric_from(const char *literal)
{
	return jv_numeric(DatumGetNumeric(
		DirectFunctionCall3(numeric_in, CStringGetDatum(literal),
							ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1))));
}

JsonbValue
jv_integer(int64 value)
{
	return jv_numeric(int64_to_numeric(value));
}

JsonbValue
jv_object(void)
{
	return (JsonbValue){.type = jbvObject, .val.object = {0}};
}

JsonbValue
jv_array(void)
{
	return (JsonbValue){.type = jbvArray, .val.array = {0}};
}

JsonbValue
jv_copy_level(const JsonbValue *container)
{
	JvScan scan = jv_scan(container);
	Size capacity = capacity_for(scan.length);
	JsonbValue copy;

	if (jv_is_object(container))
	{
		JsonbPair *pair =
			palloc_extended(capacity * sizeof(JsonbPair), MCXT_ALLOC_HUGE);

		copy = jv_object();
		copy.val.object.nPairs = scan.length;
		copy.val.object.pairs = pair;
		for (int i = 0; i < scan.length; i++)
			jv_next(&scan, &pair[i].key, &pair[i].value);
	}
	else
	{
		JsonbValue *element =
			palloc_extended(capacity * sizeof(JsonbValue), MCXT_ALLOC_HUGE);

		copy = jv_array();
		copy.val.array.nElems = scan.length;
		copy.val.array.elems = element;
		for (int i = 0; i < scan.length; i++)
			jv_next(&scan, NULL, &element[i]);
	}
	return copy;
}

void
jv_open(JsonbValue *container)
{
	if (container->type == jbvBinary)
		*container = jv_copy_level(container);
}

JsonbValue *
jv_edit_field_len(JsonbValue *object, const char *name, int len)
{
	int position;

	if (!jv_is_object(object))
		return NULL;
	jv_open(object);
	if (!jv_search_pairs(object, name, len, &position))
		return NULL;
	return &object->val.object.pairs[position].value;
}

JsonbValue *
jv_edit_element(JsonbValue *array, int index)
{
	Assert(jv_is_array(array) && index >= 0 && index < jv_length(array));
	jv_open(array);
	return &array->val.array.elems[index];
}

JsonbValue *
jv_set_len(JsonbValue *object, const char *name, int len, JsonbValue value)
{
	int position;

	Assert(jv_is_object(object));
	jv_open(object);
	if (!jv_search_pairs(object, name, len, &position))
	{
		int length = object->val.object.nPairs++;
		JsonbPair *pairs =
			make_room(object->val.object.pairs, length, 1, sizeof(JsonbPair));

		memmove(&pairs[position + 1], &pairs[position],
				(length - position) * sizeof(JsonbPair));
		pairs[position].key = jv_string_len(name, len);
		object->val.object.pairs = pairs;
	}
	object->val.object.pairs[position].value = value;
	return &object->val.object.pairs[position].value;
}

bool
jv_remove(JsonbValue *object, const char *name)
{
	return jv_remove_len(object, name, (int) strlen(name));
}

bool
jv_remove_len(JsonbValue *object, const char *name, int len)
{
	JsonbPair *pairs;
	int position;

	if (!jv_is_object(object))
		return false;
	jv_open(object);
	if (!jv_search_pairs(object, name, len, &position))
		return false;
	pairs = object->val.object.pairs;
	object->val.object.nPairs--;
	memmove(&pairs[position], &pairs[position + 1],
			(object->val.object.nPairs - position) * sizeof(JsonbPair));
	return true;
}

void
jv_add_fields(JsonbValue *object, const JsonbValue *absent)
{
	JsonbValue added = *absent;
	int more = jv_length(absent);
	int length = jv_length(object);
	JsonbPair *pairs;

	if (more == 0)
		return;
	jv_open(object);
	jv_open(&added);
	pairs = make_room(object->val.object.pairs, length, more, sizeof(JsonbPair));
	object->val.object.pairs = pairs;
	object->val.object.nPairs += more;

	/* Both are sorted, so fill the array from its end. */
	while (more > 0)
	{
		const JsonbPair *last = &added.val.object.pairs[more - 1];
		JsonbPair *place = &pairs[length + more - 1];

		if (length > 0 && jv_compare_keys(&pairs[length - 1].key, &last->key) > 0)
			*place = pairs[--length];
		else
			*place = added.val.object.pairs[--more];
	}
}

void
jv_remove_fields(JsonbValue *object, const JsonbValue *unwanted)
{
	JsonbValue value;
	JsonbPair *pairs;
	int kept = 0;

	if (jv_length(unwanted) == 0)
		return;
	jv_open(object);
	pairs = object->val.object.pairs;
	for (int i = 0; i < object->val.object.nPairs; i++)
		if (!jv_field_len(unwanted, JV_BYTES(&pairs[i].key), &value))
			pairs[kept++] = pairs[i];
	object->val.object.nPairs = kept;
}

JsonbValue *
jv_append(JsonbValue *array, JsonbValue value)
{
	int length;

	Assert(jv_is_array(array));
	jv_open(array);
	length = array->val.array.nElems++;
	array->val.array.elems =
		make_room(array->val.array.elems, length, 1, sizeof(JsonbValue));
	array->val.array.elems[length] = value;
	return &array->val.array.elems[length];
}
