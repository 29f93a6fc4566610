/*
 * compare.c
 *		How MongoDB sorts values.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"
#include "utils/timestamp.h"

#include "filter/filter.h"

typedef enum TypeRank
{
	RANK_NULL,
	RANK_NUMBER,
	RANK_STRING,
	RANK_OBJECT,
	RANK_ARRAY,
	RANK_BOOLEAN
} TypeRank;

static int
type_rank(const JsonbValue *value)
{
	switch (value->type)
	{
		case jbvNull:
			return RANK_NULL;
		case jbvNumeric:
			return RANK_NUMBER;
		case jbvString:
			return RANK_STRING;
		case jbvBool:
			return RANK_BOOLEAN;
		default:
			return jv_is_object(value) ? RANK_OBJECT : RANK_ARRAY;
	}
}

static int
compare_strings(const JsonbValue *a, const JsonbValue *b)
{
	int cmp = memcmp(a->val.string.val, b->val.string.val,
					 Min(a->val.string.len, b->val.string.len));

	return cmp != 0 ? cmp : a->val.string.len - b->val.string.len;
}

/* Member by member: its type, then its name if it has one, then its value. */
static int
compare_containers(const JsonbValue *a, const JsonbValue *b)
{
	bool named = jv_is_object(a);
	JvScan a_scan = jv_scan(a);
	JvScan b_scan = jv_scan(b);
	JsonbValue a_key, a_value, b_key, b_value;

	check_stack_depth();
	while (jv_next(&a_scan, named ? &a_key : NULL, &a_value) &&
		   jv_next(&b_scan, named ? &b_key : NULL, &b_value))
	{
		int cmp = type_rank(&a_value) - type_rank(&b_value);

		CHECK_FOR_INTERRUPTS();
		if (cmp == 0 && named)
			cmp = compare_strings(&a_key, &b_key);
		if (cmp == 0)
			cmp = value_compare(&a_value, &b_value);
		if (cmp != 0)
			return cmp;
	}
	return jv_length(a) - jv_length(b);
}

int
value_compare(const JsonbValue *a, const JsonbValue *b)
{
	int rank = type_rank(a);

	if (rank != type_rank(b))
		return rank - type_rank(b);

	switch (rank)
	{
		case RANK_NULL:
			return 0;
		case RANK_NUMBER:
			return DatumGetInt32(DirectFunctionCall2(numeric_cmp,
													 NumericGetDatum(a->val.numeric),
													 NumericGetDatum(b->val.numeric)));
		case RANK_STRING:
			return compare_strings(a, b);
		case RANK_BOOLEAN:
			return (int) a->val.boolean - (int) b->val.boolean;
		default:
			return compare_containers(a, b);
	}
}

int
value_qsort_compare(const void *a, const void *b)
{
	return value_compare(a, b);
}

int
time_qsort_compare(const void *a, const void *b)
{
	return timestamp_cmp_internal(*(const TimestampTz *) a, *(const TimestampTz *) b);
}

bool
value_same_type(const JsonbValue *a, const JsonbValue *b)
{
	return type_rank(a) == type_rank(b);
}
