/*
 * projection.c
 *		Only the named fields of a document.
 *
 * As in a filter, a step applies to each object of an array, and a number picks
 * one element.  What no path leads into is left out.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/product.h"
#include "search/projection.h"

/* What remains of a path */
typedef struct Steps
{
	char **next;
	char **end;
} Steps;

static bool project(const Steps *paths, int count, JsonbValue *value);

/* Fills "inner" with what the paths ask of one member, and returns their number. */
static int
paths_into(const Steps *paths, int count, const JsonbValue *name, int index,
		   Steps *inner)
{
	int found = 0;

	for (int i = 0; i < count; i++)
	{
		const char *step = *paths[i].next;

		if (name == NULL && !path_step_is_index(step))
			inner[found++] = paths[i];
		else if (name == NULL ? path_step_index(step) == index :
								jv_is_string(name, step))
			inner[found++] = (Steps){paths[i].next + 1, paths[i].end};
	}
	return found;
}

/* A container that loses nothing stays closed, and is later copied as bytes. */
static void
project_members(const Steps *paths, int count, JsonbValue *container)
{
	bool named = jv_is_object(container);
	JsonbValue result = named ? jv_object() : jv_array();
	Steps *inner = palloc(count * sizeof(Steps));
	JvScan scan = jv_scan(container);
	bool whole = container->type == jbvBinary;
	JsonbValue key;
	JsonbValue *name = named ? &key : NULL;
	JsonbValue member;

	for (int i = 0; jv_next(&scan, name, &member); i++)
	{
		int found = paths_into(paths, count, name, i, inner);

		CHECK_FOR_INTERRUPTS();
		if (found == 0 || !project(inner, found, &member))
			continue;
		whole &= member.type != jbvObject && member.type != jbvArray;
		if (named)
			jv_set_len(&result, JV_BYTES(name), member);
		else
			jv_append(&result, member);
	}
	if (!whole || jv_length(&result) < scan.length)
		*container = result;
	pfree(inner);
}

/* Returns false if nothing of the value is asked for. */
static bool
project(const Steps *paths, int count, JsonbValue *value)
{
	check_stack_depth();
	for (int i = 0; i < count; i++)
	{
		if (paths[i].next == paths[i].end)
			return true;
	}
	if (IsAJsonbScalar(value))
		return false;
	project_members(paths, count, value);
	return true;
}

static void
remove_internal_field(JsonbValue *object)
{
	if (jv_has_field(object, STATE_FIELD))
		jv_remove(object, STATE_FIELD);
}

JsonbValue
projection_apply(const List *paths, const JsonbValue *product)
{
	Steps *steps = palloc(list_length(paths) * sizeof(Steps));
	JsonbValue result = *product;
	JsonbValue *skus;
	ListCell *cell;

	foreach(cell, paths)
	{
		const FieldPath *path = lfirst(cell);

		steps[foreach_current_index(cell)] =
			(Steps){path->steps, path->steps + path->nsteps};
	}
	project_members(steps, list_length(paths), &result);

	remove_internal_field(&result);
	skus = jv_edit_field(&result, "skus");
	for (int i = 0; skus != NULL && i < jv_length(skus); i++)
		remove_internal_field(jv_edit_element(skus, i));
	return result;
}
