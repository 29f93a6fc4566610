/*
 * arrays.c
 *		The update operators that change an array: $push, $addToSet, $pop and $pull.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "document/extended.h"
#include "document/product.h"
#include "update/update.h"

typedef struct Push
{
	JsonbValue values;
	int64 position; /* negative: from the end */
	int64 slice;	/* negative: keep the last ones */
	int direction;	/* of $sort; 0 for none */
	FieldPath sort_by;
} Push;

typedef struct SortItem
{
	JsonbValue key;
	JsonbValue element;
	int index;
} SortItem;

typedef struct Pull
{
	Filter *filter;
	bool of_element;  /* the filter sees the element itself, of any type */
	bool tests_value; /* it sees the element as a field */
} Pull;

/* The name under which a $pull's operators see an element. */
#define PULLED "element"

/* What is to be added: the array under $each, or else the operand itself. */
static JsonbValue
values_to_add(Change *change, bool *has_each)
{
	const JsonbValue *operand = &change->operand;
	JsonbValue values;

	*has_each = jv_field(operand, "$each", &values);
	if (*has_each)
		query_expect_operand(jv_is_array(&values), "$each", "an array", &values);
	else
	{
		values = jv_array();
		jv_append(&values, *operand);
	}
	change->nvalues = Max(jv_length(&values), 1);
	return values;
}

static JsonbValue
array_at(const Target *target, const JsonbValue *value, bool created)
{
	JsonbValue array = created ? jv_array() : *value;

	update_expect_target(jv_is_array(&array), target, "an array", &array);
	jv_open(&array);
	return array;
}

static void
append_range(JsonbValue *to, const JsonbValue *from, int start, int end)
{
	for (int i = start; i < end; i++)
		jv_append(to, jv_element(from, i));
}

static int64
integer_operand(const char *name, const JsonbValue *operand)
{
	query_expect_operand(
		operand->type == jbvNumeric &&
			DatumGetInt32(DirectFunctionCall1(
				numeric_min_scale, NumericGetDatum(operand->val.numeric))) == 0,
		name, "an integer", operand);
	return DatumGetInt64(
		DirectFunctionCall1(numeric_int8, NumericGetDatum(operand->val.numeric)));
}

/* $sort takes one field: jsonb would not keep several in the order that was written. */
static void
read_sort(Push *push, const JsonbValue *operand)
{
	JsonbValue direction = *operand;
	int64 number = 0;
	bool valid = true;

	if (jv_is_object(operand) && jv_length(operand) == 1)
	{
		JvScan scan = jv_scan(operand);
		JsonbValue dotted;

		jv_next(&scan, &dotted, &direction);
		push->sort_by = path_parse(JV_BYTES(&dotted));
		for (int i = 0; i < push->sort_by.nsteps; i++)
			valid &= push->sort_by.steps[i][0] != '\0';
	}
	valid &= direction.type == jbvNumeric &&
			 number_to_integer(direction.val.numeric, &number) &&
			 (number == 1 || number == -1);
	query_expect_operand(valid, "$sort", "1, -1, or one field with 1 or -1", operand);
	push->direction = (int) number;
}

void
push_prepare(Change *change, Place place)
{
	Push *push = change->prepared = palloc0(sizeof(Push));
	bool has_each;
	JvScan scan;
	JsonbValue name, operand;

	push->values = values_to_add(change, &has_each);
	jv_open(&push->values);
	push->position = push->slice = PG_INT32_MAX;
	if (!has_each)
		return;

	scan = jv_scan(&change->operand);
	while (jv_next(&scan, &name, &operand))
	{
		if (jv_is_string(&name, "$position"))
			push->position = integer_operand("$position", &operand);
		else if (jv_is_string(&name, "$slice"))
			push->slice = integer_operand("$slice", &operand);
		else if (jv_is_string(&name, "$sort"))
			read_sort(push, &operand);
		else
			query_expect(jv_is_string(&name, "$each"), "modifier of $push",
						 "$each, $position, $slice or $sort", &name);
	}
	place_follow(place, &push->sort_by);
}

static JsonbValue
sort_key(const FieldPath *path, JsonbValue value)
{
	if (path->nsteps > 0 && !jv_is_object(&value))
		return jv_null();
	for (int i = 0; i < path->nsteps; i++)
	{
		JsonbValue parent = value;

		if (!update_descend(&parent, path->steps[i], &value))
			return jv_null();
	}
	return value;
}

static int
compare_items(const void *a_item, const void *b_item, void *direction)
{
	const SortItem *a = a_item;
	const SortItem *b = b_item;
	int cmp = value_compare(&a->key, &b->key);

	CHECK_FOR_INTERRUPTS();
	return cmp != 0 ? cmp * *(int *) direction : a->index - b->index;
}

/* Equal elements keep their order. */
static SortItem *
sorted_items(const JsonbValue *array, const FieldPath *sort_by, int direction)
{
	int length = jv_length(array);
	SortItem *items = palloc_extended(length * sizeof(SortItem), MCXT_ALLOC_HUGE);

	for (int i = 0; i < length; i++)
	{
		JsonbValue element = jv_element(array, i);
		JsonbValue key = sort_key(sort_by, element);

		items[i] = (SortItem){extended_sortable(&key), element, i};
	}
	qsort_arg(items, length, sizeof(SortItem), compare_items, &direction);
	return items;
}

static void
sort_array(JsonbValue *array, const Push *push)
{
	const SortItem *items = sorted_items(array, &push->sort_by, push->direction);

	for (int i = 0; i < jv_length(array); i++)
		*jv_edit_element(array, i) = items[i].element;
}

/* The point in an array that an offset from its start, or its end, names. */
static int
cut_point(int64 offset, int length)
{
	return (int) (offset < 0 ? Max(length + offset, 0) : Min(offset, length));
}

void
push_apply(const Target *target, JsonbValue *value, bool created)
{
	Push *push = target->change->prepared;
	JsonbValue old = array_at(target, value, created);
	JsonbValue all = jv_array();
	int cut = cut_point(push->position, jv_length(&old));

	append_range(&all, &old, 0, cut);
	append_range(&all, &push->values, 0, jv_length(&push->values));
	append_range(&all, &old, cut, jv_length(&old));
	if (push->direction != 0)
		sort_array(&all, push);

	*value = jv_array();
	cut = cut_point(push->slice, jv_length(&all));
	if (push->slice < 0)
		append_range(value, &all, cut, jv_length(&all));
	else
		append_range(value, &all, 0, cut);
}

void
add_to_set_prepare(Change *change, Place place)
{
	bool has_each;
	JsonbValue values = values_to_add(change, &has_each);

	query_expect_operand(!has_each || jv_length(&change->operand) == 1, "$addToSet",
						 "a value, or $each alone", &change->operand);
	if (place.kind == PLACE_SKUS)
		place_normalize(place, &values);
	change->operand = values;
}

/* For each element, whether an earlier one equals it. */
static bool *
find_repeats(const JsonbValue *array)
{
	const SortItem *items = sorted_items(array, &(FieldPath){0}, 1);
	bool *repeats = palloc0(jv_length(array) * sizeof(bool));

	for (int i = 1; i < jv_length(array); i++)
		repeats[items[i].index] = value_compare(&items[i - 1].key, &items[i].key) == 0;
	return repeats;
}

void
add_to_set_apply(const Target *target, JsonbValue *value, bool created)
{
	const JsonbValue *additions = &target->change->operand;
	JsonbValue all;
	bool *repeats;

	*value = array_at(target, value, created);
	all = jv_copy_level(value);
	append_range(&all, additions, 0, jv_length(additions));
	repeats = find_repeats(&all);
	for (int i = jv_length(value); i < jv_length(&all); i++)
	{
		if (!repeats[i])
			jv_append(value, jv_element(&all, i));
	}
}

void
pop_prepare(Change *change, Place place)
{
	JsonbValue last = jv_integer(1);
	JsonbValue first = jv_integer(-1);

	query_expect_operand(jv_equal(&change->operand, &last) ||
							 jv_equal(&change->operand, &first),
						 "$pop", "1 or -1", &change->operand);
	change->operand = jv_bool(jv_equal(&change->operand, &first));
}

void
pop_apply(const Target *target, JsonbValue *value, bool created)
{
	JsonbValue old = array_at(target, value, created);
	int start = target->change->operand.val.boolean;

	*value = jv_array();
	append_range(value, &old, start, start + jv_length(&old) - 1);
}

static JsonbValue
named_element(const JsonbValue *value)
{
	JsonbValue named = jv_object();

	jv_set(&named, PULLED, *value);
	return named;
}

void
pull_prepare(Change *change, Place place)
{
	Pull *pull = change->prepared = palloc0(sizeof(Pull));
	bool of_skus = place.kind == PLACE_SKUS;

	pull->tests_value = filter_tests_value(&change->operand);
	if (pull->tests_value)
	{
		JsonbValue source = named_element(&change->operand);

		pull->filter =
			filter_compile_at(&source, of_skus ? PLACE_NAMED_SKU : PLACE_OTHER);
	}
	else if (jv_is_object(&change->operand))
		pull->filter =
			filter_compile_at(&change->operand, of_skus ? PLACE_SKU : PLACE_OTHER);
	else
	{
		JsonbValue values = jv_array();

		jv_append(&values, change->operand);
		pull->of_element = true;
		pull->filter = filter_among(&values, place);
	}
	change->pulled = pull->filter;
}

void
pull_all_prepare(Change *change, Place place)
{
	Pull *pull = change->prepared = palloc0(sizeof(Pull));

	query_expect_operand(jv_is_array(&change->operand), "$pullAll", "an array",
						 &change->operand);
	pull->of_element = true;
	pull->filter = filter_among(&change->operand, place);
}

static bool
is_pulled(const Change *change, const JsonbValue *element)
{
	const Pull *pull = change->prepared;
	JsonbValue named;

	if (pull->of_element)
		return filter_matches(pull->filter, element);
	if (!pull->tests_value)
		return jv_is_object(element) && filter_matches(pull->filter, element);
	named = named_element(element);
	return filter_matches(pull->filter, &named);
}

void
pull_apply(const Target *target, JsonbValue *value, bool created)
{
	JsonbValue old = array_at(target, value, created);
	JvScan scan = jv_scan(&old);
	JsonbValue element;

	*value = jv_array();
	while (jv_next(&scan, NULL, &element))
	{
		if (!is_pulled(target->change, &element))
			jv_append(value, element);
	}
}
