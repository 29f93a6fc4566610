/*
 * match.c
 *		Testing a document against a compiled filter.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/extended.h"
#include "document/product.h"
#include "filter/regex.h"
#include "filter/sku_conditions.h"

/* A missing field equals null. */
static bool
is_among_operands(const JsonbValue *value, void *context)
{
	static const JsonbValue null = {.type = jbvNull};
	const Filter *filter = context;
	TimestampTz time;

	if (filter->ntimes > 0 && value != NULL && extended_time(value, &time) &&
		bsearch(&time, filter->times, filter->ntimes, sizeof(time), time_qsort_compare))
		return true;
	return bsearch(value != NULL ? value : &null, filter->operands, filter->noperands,
				   sizeof(JsonbValue), value_qsort_compare) != NULL;
}

static bool
comparison_holds(FilterKind comparison, int cmp)
{
	if (cmp == 0)
		return comparison == FILTER_LE || comparison == FILTER_GE;
	return (cmp < 0) == (comparison == FILTER_LT || comparison == FILTER_LE);
}

/* As in MongoDB, a comparison matches only values of the same type as its bound. */
bool
filter_within_bound(const JsonbValue *value, FilterKind comparison,
					const JsonbValue *bound)
{
	return value_same_type(value, bound) &&
		   comparison_holds(comparison, value_compare(value, bound));
}

/* The number that an import has stored as this id, or else the id. */
static JsonbValue
id_as_number(const JsonbValue *id)
{
	char *digits = id->type == jbvString ? jv_cstring(id) : "";

	return path_step_is_index(digits) ? jv_numeric_from(digits) : *id;
}

static bool
is_in_range(const JsonbValue *value, void *context)
{
	const Filter *filter = context;
	TimestampTz time;
	JsonbValue plain;

	if (value == NULL)
		return false;
	if (filter->ntimes > 0)
		return extended_time(value, &time) &&
			   comparison_holds(filter->kind, time_qsort_compare(&time, filter->times));
	plain = filter->of_id && filter->operands[0].type == jbvNumeric ?
				id_as_number(value) :
				*value;
	for (int i = 0; i < filter->noperands; i++)
	{
		if (filter_within_bound(&plain, filter->kind, &filter->operands[i]))
			return true;
	}
	return false;
}

static bool
has_type(const JsonbValue *value, void *context)
{
	return value != NULL && (types_of(value) & ((const Filter *) context)->types) != 0;
}

static bool
fits_pattern(const JsonbValue *value, void *context)
{
	return value != NULL && value->type == jbvString &&
		   regex_matches(((const Filter *) context)->pattern, value);
}

static bool
is_present(const JsonbValue *value, void *context)
{
	return value != NULL;
}

static bool
has_size(const JsonbValue *value, void *context)
{
	const Filter *filter = context;
	int64 size;

	return value != NULL && jv_is_array(value) &&
		   number_to_integer(filter->operands[0].val.numeric, &size) &&
		   jv_length(value) == size;
}

static bool
has_matching_element(const JsonbValue *value, void *context)
{
	const Filter *filter = context;
	JvScan scan;
	JsonbValue element;

	if (value == NULL || !jv_is_array(value))
		return false;
	scan = jv_scan(value);
	while (jv_next(&scan, NULL, &element))
	{
		if (filter->kind == FILTER_ELEM_OBJECT && IsAJsonbScalar(&element))
			continue;
		if (filter_matches(linitial(filter->children), &element))
			return true;
	}
	return false;
}

static bool
some_child_gives(bool answer, const Filter *filter, const JsonbValue *document)
{
	ListCell *cell;

	check_stack_depth();
	foreach(cell, filter->children)
	{
		if (filter_matches(lfirst(cell), document) == answer)
			return true;
	}
	return false;
}

bool
filter_matches(const Filter *filter, const JsonbValue *document)
{
	void *context = unconstify(Filter *, filter);

	CHECK_FOR_INTERRUPTS();
	switch (filter->kind)
	{
		case FILTER_AND:
			return !some_child_gives(false, filter, document);
		case FILTER_OR:
			return some_child_gives(true, filter, document);
		case FILTER_NOT:
		case FILTER_NEGATED:
			return some_child_gives(false, filter, document);
		case FILTER_ONE_SKU:
			return !bms_is_empty(skus_satisfying(filter, document));
		case FILTER_IN:
			return path_walk(&filter->path, document, is_among_operands, context);
		case FILTER_LT:
		case FILTER_LE:
		case FILTER_GT:
		case FILTER_GE:
			return path_walk(&filter->path, document, is_in_range, context);
		case FILTER_TYPE:
			return path_walk(&filter->path, document, has_type, context);
		case FILTER_REGEX:
			return path_walk(&filter->path, document, fits_pattern, context);
		case FILTER_EXISTS:
			return path_walk_ends(&filter->path, document, is_present, context);
		case FILTER_SIZE:
			return path_walk_ends(&filter->path, document, has_size, context);
		case FILTER_ELEM_OBJECT:
		case FILTER_ELEM_VALUE:
			return path_walk_ends(&filter->path, document, has_matching_element,
								  context);
	}
	pg_unreachable();
}

PG_FUNCTION_INFO_V1(sku_matches);

Datum
sku_matches(PG_FUNCTION_ARGS)
{
	Jsonb *doc = PG_GETARG_JSONB_P(0);
	JsonbValue root = jv_root(doc);
	bool matches = filter_matches(filter_cached(fcinfo, 1, false)->filter, &root);

	PG_FREE_IF_COPY(doc, 0);
	PG_RETURN_BOOL(matches);
}
