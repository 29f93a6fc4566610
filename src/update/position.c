/*
 * position.c
 *		The array element that "$" in an update's path stands for.
 *
 * It is the first that satisfies all of the filter's conditions on the array
 * at once.  MongoDB takes the one that satisfied whichever condition it tested
 * last, so a guard on stock can make it sell another SKU than the one named.
 */
#include "postgres.h"

#include "update/update.h"

/* Whether the filter asks for some element of the array, and for nothing else. */
static bool
asks_for_element(const Filter *filter, const FieldPath *array)
{
	ListCell *cell;

	if (filter->kind == FILTER_AND || filter->kind == FILTER_OR)
	{
		foreach(cell, filter->children)
		{
			if (!asks_for_element(lfirst(cell), array))
				return false;
		}
		return filter->children != NIL;
	}
	if (path_shared_steps(&filter->path, array) < array->nsteps)
		return false;
	if (filter->path.nsteps == array->nsteps)
		return filter->kind != FILTER_SIZE && filter->kind != FILTER_EXISTS;
	return !path_step_is_index(filter->path.steps[array->nsteps]);
}

static List *
add_element_conditions(List *conditions, const Filter *filter, const FieldPath *array)
{
	ListCell *cell;

	if (filter->kind != FILTER_AND)
		return asks_for_element(filter, array) ?
				   lappend(conditions, unconstify(Filter *, filter)) :
				   conditions;
	foreach(cell, filter->children)
		conditions = add_element_conditions(conditions, lfirst(cell), array);
	return conditions;
}

/* Tries the filter on a document in which the array has one element at a time. */
static int
first_satisfying(const Filter *filter, const FieldPath *path, const JsonbValue *array)
{
	JsonbValue document = jv_array();
	JsonbValue *element = jv_append(&document, jv_null());
	JvScan scan = jv_scan(array);

	for (int i = path->nsteps - 1; i >= 0; i--)
	{
		JsonbValue parent = jv_object();

		jv_set(&parent, path->steps[i], document);
		document = parent;
	}
	for (int i = 0; jv_next(&scan, NULL, element); i++)
	{
		if (filter_matches(filter, &document))
			return i;
	}
	return -1;
}

int
update_position(const Filter *filter, const FieldPath *path, const JsonbValue *array)
{
	Filter all = {.kind = FILTER_AND};
	List *conditions = add_element_conditions(NIL, filter, path);
	ListCell *cell;

	/*
	 * Pass over a condition that no single element satisfies, such as equality with the
	 * whole array.
	 */
	foreach(cell, conditions)
	{
		if (array != NULL && first_satisfying(lfirst(cell), path, array) >= 0)
			all.children = lappend(all.children, lfirst(cell));
	}
	if (all.children == NIL)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("filter picks no element of \"%s\" for $ to stand for",
					path_to_cstring(path)),
			 errhint(
				 "Add a condition on the array's elements to the filter, or use $[] or $[name].")));
	return first_satisfying(&all, path, array);
}
