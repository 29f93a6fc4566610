/*
 * marks.c
 *		A filter field's values as a range of small numbers, which a B-tree can test.
 */
#include "postgres.h"

#include "fmgr.h"

#include "keys/marks.h"

typedef struct MarkRange
{
	int16 low;
	int16 high;
} MarkRange;

PG_FUNCTION_INFO_V1(sku_field_mark);
PG_FUNCTION_INFO_V1(sku_sole_field_mark);

static const TermNode *condition_on(const KeyNode *program, Bytes field);

static int16
mark_of(Bytes field, Bytes value)
{
	return (int16) term_hash(TERM_FIELD, field, value);
}

static const TermNode *
condition_of_every_child(const KeyNode *any, Bytes field)
{
	const TermNode *common = NULL;

	foreach_child(child, any)
	{
		const TermNode *term = condition_on(child, field);

		if (term == NULL ||
			(common != NULL &&
			 bytes_compare(term_node_value(term, 0), term_node_value(common, 0)) != 0))
			return NULL;
		common = term;
	}
	return common;
}

static const TermNode *
condition_on(const KeyNode *program, Bytes field)
{
	const TermNode *term = (const TermNode *) program;

	if (program->op == KEY_IN && term->kind == TERM_FIELD && term->nvalues == 1 &&
		bytes_compare(term_node_name(term), field) == 0)
		return term;
	if (program->op == KEY_OR)
		return condition_of_every_child(program, field);
	if (program->op != KEY_AND && program->op != KEY_SOME_SKU)
		return NULL;
	foreach_child(child, program)
	{
		if ((term = condition_on(child, field)) != NULL)
			return term;
	}
	return NULL;
}

const TermNode *
marked_condition(const KeyNode *program, ArrayType *fields)
{
	List *filter_fields = fields_parse(fields, FOR_FILTERS);

	if (filter_fields == NIL)
		return NULL;
	return condition_on(program, ((KeyField *) linitial(filter_fields))->name);
}

char *
marked_field(const TermNode *condition)
{
	Bytes name = term_node_name(condition);

	return pnstrdup(name.data, name.len);
}

int16
marked_value(const TermNode *condition)
{
	return mark_of(term_node_name(condition), term_node_value(condition, 0));
}

/* From the arguments "keys" and "path".  It is empty if the field has no values. */
static MarkRange
marks_from_call(FunctionCallInfo fcinfo)
{
	const SearchKeys *keys = PG_GETARG_SEARCH_KEYS(0);
	const text *path = PG_GETARG_TEXT_PP(1);
	Bytes field = {VARDATA_ANY(path), (int) VARSIZE_ANY_EXHDR(path)};
	MarkRange range = {PG_INT16_MAX, PG_INT16_MIN};
	TermGroup group;
	Bytes value;
	SkuSet skus;

	if (keys->form != KEYS_COMPLETE)
		return (MarkRange){PG_INT16_MIN, PG_INT16_MAX};
	if (!keys_find_group(keys, TERM_FIELD, field, &group))
		return range;
	while (keys_next_term(keys, &group, &value, &skus))
	{
		int16 mark = mark_of(field, value);

		range = (MarkRange){Min(range.low, mark), Max(range.high, mark)};
	}
	return range;
}

Datum
sku_field_mark(PG_FUNCTION_ARGS)
{
	MarkRange range = marks_from_call(fcinfo);

	PG_RETURN_INT16(PG_GETARG_BOOL(2) ? range.high : range.low);
}

Datum
sku_sole_field_mark(PG_FUNCTION_ARGS)
{
	MarkRange range = marks_from_call(fcinfo);

	PG_RETURN_INT16(range.low < range.high ? SEVERAL_MARKS : range.low);
}
