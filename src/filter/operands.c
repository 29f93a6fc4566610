/*
 * operands.c
 *		The stored values that an operand stands for.
 *
 * An import stores {"$oid": "ab"} as "ab", a $date as text, and the id 9 as "9".  Plain
 * SQL may store a wrapper as it is, or a code that has been merged.  A filter finds
 * each of these.
 */
#include "postgres.h"

#include "lib/qunique.h"
#include "miscadmin.h"

#include "document/extended.h"
#include "document/product.h"
#include "filter/filter.h"
#include "filter/spellings.h"
#include "vocabulary/vocabulary.h"

/* As it is, unwrapped, and as an id */
#define MAX_FORMS 3

/* Their number is a product over the attributes. */
#define MAX_MERGED_FORMS 100000

static bool
add_time(Filter *leaf, Place place, const JsonbValue *operand)
{
	if (place.kind != PLACE_OTHER || !extended_is_ordered(operand) ||
		!jv_has_field(operand, "$date"))
		return false;
	query_expect(extended_time(operand, &leaf->times[leaf->ntimes++]), "$date",
				 "a time such as \"2025-03-01T09:30:00Z\", or milliseconds since 1970",
				 operand);
	return true;
}

static void
add_choice(Filter *in, Place place, JsonbValue value)
{
	int before = in->noperands;
	JsonbValue plain = value;
	int64 number;

	CHECK_FOR_INTERRUPTS();
	if (add_time(in, place, &value))
		return;
	if (extended_unwrap_all(&plain) && place_normalize(place, &plain))
		in->operands[in->noperands++] = plain;
	if (place.kind == PLACE_ID && plain.type == jbvNumeric &&
		number_to_integer(plain.val.numeric, &number))
		in->operands[in->noperands++] = jv_string(psprintf(INT64_FORMAT, number));
	if (place_normalize(place, &value))
		in->operands[in->noperands++] = value;
	if (in->noperands == before && in->undefined == NULL)
		in->undefined = memcpy(palloc(sizeof(JsonbValue)), &value, sizeof(JsonbValue));
}

static void
sort_operands(Filter *in)
{
	qsort(in->operands, in->noperands, sizeof(JsonbValue), value_qsort_compare);
	in->noperands =
		qunique(in->operands, in->noperands, sizeof(JsonbValue), value_qsort_compare);
}

static void
add_merged_codes(Filter *in)
{
	const List *merged = spellings_merged(in->attr);
	int ncodes = in->noperands;
	ListCell *cell;

	if (merged == NIL)
		return;
	in->operands =
		repalloc(in->operands, (ncodes + list_length(merged)) * sizeof(JsonbValue));
	foreach(cell, merged)
	{
		const MergedValue *old = lfirst(cell);
		JsonbValue into = jv_string(old->into);

		if (bsearch(&into, in->operands, ncodes, sizeof(JsonbValue),
					value_qsort_compare))
			in->operands[in->noperands++] = jv_string(pstrdup(old->code));
	}
	sort_operands(in);
}

/* Appends a copy of each form that has the code which "old" was merged into. */
static List *
add_merged_forms(List *forms, const char *attr, const MergedValue *old, int limit)
{
	for (int i = 0, count = list_length(forms); i < count; i++)
	{
		JsonbValue *form;
		JsonbValue code;

		CHECK_FOR_INTERRUPTS();
		if (!jv_field(list_nth(forms, i), attr, &code) ||
			!jv_is_string(&code, old->into))
			continue;
		if (list_length(forms) >= limit)
			ereport(
				ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("attrs stand for more than %d combinations of merged codes",
					   MAX_MERGED_FORMS),
				errhint("Give each attribute its own condition, in an $elemMatch."));
		form = palloc(sizeof(JsonbValue));
		*form = jv_copy_level(list_nth(forms, i));
		jv_set(form, attr, jv_string(pstrdup(old->code)));
		forms = lappend(forms, form);
	}
	return forms;
}

/* As add_merged_codes(), for operands that are whole objects of attributes. */
static void
add_merged_attrs(Filter *in)
{
	List *added = NIL;
	ListCell *cell;
	JsonbValue name, code;

	for (int i = 0; i < in->noperands; i++)
	{
		List *forms;

		if (!jv_is_object(&in->operands[i]))
			continue;
		forms = list_make1(&in->operands[i]);
		for (JvScan scan = jv_scan(linitial(forms)); jv_next(&scan, &name, &code);)
		{
			const char *attr = jv_cstring(&name);

			foreach(cell, spellings_merged(attr))
				forms = add_merged_forms(forms, attr, lfirst(cell),
										 1 + MAX_MERGED_FORMS - list_length(added));
		}
		added = list_concat(added, list_delete_first(forms));
	}
	if (added == NIL)
		return;
	in->operands = repalloc(in->operands,
							(in->noperands + list_length(added)) * sizeof(JsonbValue));
	foreach(cell, added)
		in->operands[in->noperands++] = *(JsonbValue *) lfirst(cell);
	sort_operands(in);
}

void
operands_for_choice(Filter *in, Place place, const JsonbValue *values)
{
	JsonbValue value;

	in->operands = palloc(jv_length(values) * (MAX_FORMS * sizeof(JsonbValue)));
	in->times = palloc(jv_length(values) * sizeof(TimestampTz));
	for (JvScan scan = jv_scan(values); jv_next(&scan, NULL, &value);)
		add_choice(in, place, value);
	sort_operands(in);
	qsort(in->times, in->ntimes, sizeof(TimestampTz), time_qsort_compare);
	if (place.kind == PLACE_ATTR_VALUE)
	{
		in->attr = place.attr;
		add_merged_codes(in);
	}
	else if (place.kind == PLACE_ATTRS)
		add_merged_attrs(in);
}

/* JSON has no infinity, but a bound may be one. */
static JsonbValue
unwrapped_bound(const JsonbValue *bound)
{
	JsonbValue plain = *bound;
	JsonbValue number;

	if (extended_unwrap_all(&plain) && IsAJsonbScalar(&plain))
		return plain;
	if (!extended_is_ordered(bound))
		return *bound;
	query_expect(
		(jv_field(bound, "$numberDouble", &number) ||
		 jv_field(bound, "$numberDecimal", &number)) &&
			(jv_is_string(&number, "Infinity") || jv_is_string(&number, "-Infinity")),
		"bound", "a number or a time", bound);
	return jv_numeric_from(jv_cstring(&number));
}

/* A numeric range on an attribute becomes an $in of codes, which indexes serve. */
static void
choose_measures(Filter *range, const char *attr, const JsonbValue *bound)
{
	List *codes = measures_within(attr, range->kind, bound);
	ListCell *cell;

	range->kind = FILTER_IN;
	range->attr = attr;
	range->operands = palloc(list_length(codes) * sizeof(JsonbValue));
	foreach(cell, codes)
		range->operands[range->noperands++] = jv_string(lfirst(cell));
	sort_operands(range);
	add_merged_codes(range);
}

void
operands_for_range(Filter *range, Place place, const JsonbValue *bound)
{
	JsonbValue plain;

	range->times = palloc(sizeof(TimestampTz));
	if (add_time(range, place, bound))
		return;
	plain = unwrapped_bound(bound);
	if (plain.type == jbvNumeric && place.kind == PLACE_ATTR_VALUE)
	{
		choose_measures(range, place.attr, &plain);
		return;
	}
	range->of_id = place.kind == PLACE_ID;
	range->operands = palloc(2 * sizeof(JsonbValue));
	range->operands[range->noperands++] = plain;
	if (!value_same_type(&plain, bound))
		range->operands[range->noperands++] = *bound;
	place_normalize(place, &range->operands[0]);
}
