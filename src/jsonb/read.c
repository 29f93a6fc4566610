/*
 * read.c
 *		Reading JsonbValues.
 *
 * Every sale reads a whole document twice, to check it and to make its search
 * keys.  JsonbIterator would allocate for each container, so we walk the stored
 * format, which jsonb.h describes, ourselves.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/datum.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"

#include "jsonb/jv.h"

#define DESCRIBED_BYTES 80

/* Reads the child at "*offset" of the container's data, and steps over it. */
static inline void
read_child(const JsonbContainer *container, int nchildren, int index, uint32 *offset,
		   JsonbValue *result)
{
	char *data = (char *) &container->children[nchildren];
	JEntry entry = container->children[index];
	uint32 start = *offset;

	JBE_ADVANCE_OFFSET(*offset, entry);
	if (JBE_ISSTRING(entry))
	{
		result->type = jbvString;
		result->val.string.val = data + start;
		result->val.string.len = (int) (*offset - start);
	}
	else if (JBE_ISNUMERIC(entry))
	{
		result->type = jbvNumeric;
		result->val.numeric = (Numeric) (data + INTALIGN(start));
	}
	else if (JBE_ISCONTAINER(entry))
	{
		result->type = jbvBinary;
		result->val.binary.data = (JsonbContainer *) (data + INTALIGN(start));
		result->val.binary.len = (int) (*offset - INTALIGN(start));
	}
	else if (JBE_ISNULL(entry))
		result->type = jbvNull;
	else
	{
		result->type = jbvBool;
		result->val.boolean = JBE_ISBOOL_TRUE(entry);
	}
}

JsonbValue
jv_root(Jsonb *jsonb)
{
	JsonbValue root;

	JsonbToJsonbValue(jsonb, &root);
	return JB_ROOT_IS_SCALAR(jsonb) ? jv_element(&root, 0) : root;
}

int
jv_length(const JsonbValue *container)
{
	if (container->type == jbvObject)
		return container->val.object.nPairs;
	if (container->type == jbvArray)
		return container->val.array.nElems;
	Assert(container->type == jbvBinary);
	return (int) JsonContainerSize(container->val.binary.data);
}

/* A null says as little as a missing field. */
bool
jv_given_field(const JsonbValue *object, const char *name, JsonbValue *result)
{
	return jv_field(object, name, result) && result->type != jbvNull;
}

bool
jv_has_field(const JsonbValue *object, const char *name)
{
	JsonbValue value;

	return jv_field(object, name, &value);
}

bool
jv_field_len(const JsonbValue *object, const char *name, int len, JsonbValue *result)
{
	int position;

	if (!jv_is_object(object))
		return false;
	if (object->type == jbvBinary)
		return getKeyJsonValueFromContainer(object->val.binary.data, name, len,
											result) != NULL;
	if (!jv_search_pairs(object, name, len, &position))
		return false;
	*result = object->val.object.pairs[position].value;
	return true;
}

bool
jv_search_pairs(const JsonbValue *object, const char *name, int len, int *position)
{
	JsonbValue key = jv_string_len(name, len);
	int low = 0;
	int high = object->val.object.nPairs;

	while (low < high)
	{
		int middle = low + (high - low) / 2;
		int cmp = jv_compare_keys(&object->val.object.pairs[middle].key, &key);

		if (cmp == 0)
		{
			*position = middle;
			return true;
		}
		if (cmp < 0)
			low = middle + 1;
		else
			high = middle;
	}
	*position = low;
	return false;
}

JsonbValue
jv_element(const JsonbValue *array, int index)
{
	JsonbValue element;
	uint32 offset;

	Assert(index >= 0 && index < jv_length(array));
	if (array->type == jbvArray)
		return array->val.array.elems[index];
	offset = getJsonbOffset(array->val.binary.data, index);
	read_child(array->val.binary.data, jv_length(array), index, &offset, &element);
	return element;
}

JvScan
jv_scan(const JsonbValue *container)
{
	JvScan scan = {.container = *container, .length = jv_length(container)};

	/* An object stores all of its keys, and then all of its values. */
	if (container->type == jbvBinary && jv_is_object(container))
		scan.value_offset = getJsonbOffset(container->val.binary.data, scan.length);
	return scan;
}

bool
jv_next(JvScan *scan, JsonbValue *key, JsonbValue *value)
{
	const JsonbValue *container = &scan->container;
	int index = scan->next;
	int length = scan->length;
	JsonbValue unused_key;

	if (index >= length)
		return false;
	scan->next++;
	if (key == NULL)
		key = &unused_key;

	if (container->type == jbvArray)
		*value = container->val.array.elems[index];
	else if (container->type == jbvObject)
	{
		*key = container->val.object.pairs[index].key;
		*value = container->val.object.pairs[index].value;
	}
	else if (jv_is_array(container))
		read_child(container->val.binary.data, length, index, &scan->value_offset,
				   value);
	else
	{
		read_child(container->val.binary.data, 2 * length, index, &scan->key_offset,
				   key);
		read_child(container->val.binary.data, 2 * length, length + index,
				   &scan->value_offset, value);
	}
	return true;
}

static bool
containers_equal(const JsonbValue *a, const JsonbValue *b)
{
	JvScan scan_a = jv_scan(a);
	JvScan scan_b = jv_scan(b);
	JsonbValue key_a = {0}, key_b = {0}, value_a, value_b;

	check_stack_depth();
	if (scan_a.length != scan_b.length)
		return false;
	while (jv_next(&scan_a, &key_a, &value_a) && jv_next(&scan_b, &key_b, &value_b))
	{
		CHECK_FOR_INTERRUPTS();
		if (jv_is_object(a) && jv_compare_keys(&key_a, &key_b) != 0)
			return false;
		if (!jv_equal(&value_a, &value_b))
			return false;
	}
	return true;
}

bool
jv_equal(const JsonbValue *a, const JsonbValue *b)
{
	if (a->type == jbvBinary && jv_same_bytes(a, b))
		return true;
	if (jv_is_object(a))
		return jv_is_object(b) && containers_equal(a, b);
	if (jv_is_array(a))
		return jv_is_array(b) && containers_equal(a, b);
	if (a->type != b->type)
		return false;
	if (a->type == jbvString)
		return jv_compare_keys(a, b) == 0;
	if (a->type == jbvNumeric)
		return DatumGetBool(DirectFunctionCall2(numeric_eq,
												NumericGetDatum(a->val.numeric),
												NumericGetDatum(b->val.numeric)));
	return a->type == jbvNull || a->val.boolean == b->val.boolean;
}

bool
jv_same_bytes(const JsonbValue *a, const JsonbValue *b)
{
	if (a->type != b->type)
		return false;
	if (a->type == jbvBinary)
		return a->val.binary.len == b->val.binary.len &&
			   memcmp(a->val.binary.data, b->val.binary.data, a->val.binary.len) == 0;
	if (a->type == jbvNumeric)
		return datum_image_eq(NumericGetDatum(a->val.numeric),
							  NumericGetDatum(b->val.numeric), false, -1);
	return IsAJsonbScalar(a) && jv_equal(a, b);
}

char *
jv_cstring(const JsonbValue *string)
{
	return pnstrdup(JV_BYTES(string));
}

/* The value without the members that follow its first "*count". */
static JsonbValue
beginning(const JsonbValue *value, int *count)
{
	JsonbValue part = jv_is_object(value) ? jv_object() : jv_array();
	JsonbValue key = jv_null();
	JsonbValue member;
	JvScan scan;

	if (IsAJsonbScalar(value))
		return *value;
	scan = jv_scan(value);
	while (--*count >= 0 && jv_next(&scan, &key, &member))
	{
		if (jv_is_object(value))
			jv_set_len(&part, JV_BYTES(&key), beginning(&member, count));
		else
			jv_append(&part, beginning(&member, count));
	}
	return part;
}

/*
 * As text, a value can be many thousand times its size: think of 1e131071.  And an
 * import may describe every field of a product, so only the result stays in memory.
 */
char *
jv_describe(const JsonbValue *value)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "sku_store description", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	JsonbValue shown = beginning(value, &(int){DESCRIBED_BYTES});
	Jsonb *jsonb = jv_to_jsonb(&shown);
	char *json = JsonbToCString(NULL, &jsonb->root, 0);
	int len = (int) strlen(json);

	if (len > DESCRIBED_BYTES)
		json = psprintf("%.*s...", pg_mbcliplen(json, len, DESCRIBED_BYTES), json);
	MemoryContextSwitchTo(caller);
	json = pstrdup(json);
	MemoryContextDelete(scratch);
	return json;
}
