/*
 * compile.c
 *		Turning an update and its array filters into a list of changes.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/extended.h"
#include "support/compat.h"
#include "update/update.h"

#define LOWER_CASE "abcdefghijklmnopqrstuvwxyz"
#define ALPHANUMERIC LOWER_CASE "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"

typedef struct ArrayFilter
{
	char *step; /* "$[name]" */
	JsonbValue source;
	Filter *on_sku; /* each is compiled when a path first needs it */
	Filter *on_other;
} ArrayFilter;

/* The first step that all of a filter's paths share, or else "name". */
static char *
shared_first_step(const Filter *filter, char *name)
{
	ListCell *cell;

	if (filter->path.nsteps == 0)
	{
		foreach(cell, filter->children)
			name = shared_first_step(lfirst(cell), name);
		return name;
	}
	if (name != NULL && strcmp(name, filter->path.steps[0]) != 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("array filter has two names, \"%s\" and \"%s\"", name,
							   filter->path.steps[0]),
						errhint("Give each name a filter of its own.")));
	return filter->path.steps[0];
}

static ArrayFilter *
find_array_filter(List *array_filters, const char *step)
{
	ListCell *cell;

	foreach(cell, array_filters)
	{
		ArrayFilter *array_filter = lfirst(cell);

		if (strcmp(array_filter->step, step) == 0)
			return array_filter;
	}
	return NULL;
}

static ArrayFilter *
read_array_filter(const JsonbValue *source)
{
	ArrayFilter *array_filter = palloc0(sizeof(ArrayFilter));
	char *name;

	query_expect(jv_is_object(source), "array filter", "an object", source);
	name = shared_first_step(filter_compile_at(source, PLACE_OTHER), NULL);
	query_expect(name != NULL && strspn(name, LOWER_CASE) > 0 &&
					 name[strspn(name, ALPHANUMERIC)] == '\0',
				 "name in an array filter",
				 "a lower-case letter followed by letters and digits", source);
	array_filter->step = psprintf("$[%s]", name);
	array_filter->source = *source;
	return array_filter;
}

static List *
read_array_filters(Jsonb *source)
{
	JsonbValue root = query_root(source, "array_filters");
	List *array_filters = NIL;
	JvScan scan;
	JsonbValue member;

	query_expect(jv_is_array(&root), "array_filters", "an array", &root);
	if (jv_length(&root) > MAX_ARRAY_FILTERS)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("update has more than %d array filters", MAX_ARRAY_FILTERS)));
	scan = jv_scan(&root);
	while (jv_next(&scan, NULL, &member))
	{
		ArrayFilter *array_filter = read_array_filter(&member);

		if (find_array_filter(array_filters, array_filter->step) != NULL)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("more than one array filter for %s", array_filter->step),
					 errhint("Put all of its conditions in one object.")));
		array_filters = lappend(array_filters, array_filter);
	}
	return array_filters;
}

static Filter *
use_array_filter(List *array_filters, const FieldPath *path, int step)
{
	ArrayFilter *array_filter = find_array_filter(array_filters, path->steps[step]);
	bool on_sku = step == 1 && strcmp(path->steps[0], "skus") == 0;
	Filter **filter;

	if (array_filter == NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("no array filter for %s in path \"%s\"",
							   path->steps[step], path_to_cstring(path))));
	filter = on_sku ? &array_filter->on_sku : &array_filter->on_other;
	if (*filter == NULL)
		*filter = filter_compile_at(&array_filter->source,
									on_sku ? PLACE_NAMED_SKU : PLACE_OTHER);
	return *filter;
}

static void
check_all_used(List *array_filters)
{
	ListCell *cell;

	foreach(cell, array_filters)
	{
		ArrayFilter *array_filter = lfirst(cell);

		if (array_filter->on_sku == NULL && array_filter->on_other == NULL)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("array filter for %s is not used in the update",
								   array_filter->step)));
	}
}

/* What is wrong with the path, or NULL. */
static const char *
path_fault(const UpdateOperator *op, const FieldPath *path)
{
	bool after_positional = false;

	for (int i = 0; i < path->nsteps; i++)
	{
		const char *step = path->steps[i];

		if (step[0] == '\0')
			return "A step cannot be empty.";
		if (!step_is_positional(step))
			continue;
		if (op->renames)
			return "In $rename, no step can start with a dollar sign.";
		if (step[1] != '\0' && !(step_is_each(step) && step[strlen(step) - 1] == ']'))
			return "Only $, $[] and $[name] can start with a dollar sign.";
		if (i == 0)
			return "A positional step must follow the name of an array.";
		if (step[1] == '\0' && after_positional)
			return "$ cannot follow another positional step.";
		after_positional = true;
	}
	return NULL;
}

static Change *
compile_change(const UpdateOperator *op, const JsonbValue *dotted,
			   const JsonbValue *operand, List *array_filters)
{
	Change *change = palloc0(sizeof(Change));
	FieldPath path = path_parse(JV_BYTES(dotted));
	const char *fault = path_fault(op, &path);
	Place place;

	if (fault != NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid path %s in update", jv_describe(dotted)),
						errdetail("%s", fault)));
	place = place_follow((Place){.kind = PLACE_PRODUCT}, &path);

	change->op = op;
	change->path = path;
	change->operand = *operand;

	/* What $pull takes is a filter, which reads the wrappers itself. */
	if (op->apply != pull_apply && extended_unwrap_all(&change->operand))
		change->operand = jv_root(jv_to_jsonb(&change->operand));
	change->nvalues = 1;
	change->step_filters = palloc0(path.nsteps * sizeof(Filter *));
	for (int i = 0; i < path.nsteps; i++)
	{
		if (step_is_each(path.steps[i]) && strcmp(path.steps[i], "$[]") != 0)
			change->step_filters[i] = use_array_filter(array_filters, &path, i);
	}
	if (op->prepare != NULL)
		op->prepare(change, place);
	return change;
}

/* A $rename is a change of both its paths, so that a conflict with either is found. */
static Change *
compile_destination(const Change *source)
{
	const JsonbValue *name = &source->operand;
	Change *change;

	query_expect_operand(name->type == jbvString, source->op->name, "a path", name);
	change = compile_change(source->op, name, name, NIL);
	change->renamed = &source->path;
	return change;
}

static List *
compile_changes(const JsonbValue *root, List *array_filters)
{
	List *changes = NIL;
	JvScan operators = jv_scan(root);
	JsonbValue name, fields;

	while (jv_next(&operators, &name, &fields))
	{
		const UpdateOperator *op = update_operator(&name);
		JvScan scan;
		JsonbValue dotted, operand;

		query_expect_operand(jv_is_object(&fields), op->name, "an object", &fields);
		if (list_length(changes) + jv_length(&fields) > MAX_UPDATE_PATHS)
			ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
							errmsg("update has more than %d paths", MAX_UPDATE_PATHS)));
		scan = jv_scan(&fields);
		while (jv_next(&scan, &dotted, &operand))
		{
			CHECK_FOR_INTERRUPTS();
			changes =
				lappend(changes, compile_change(op, &dotted, &operand, array_filters));
			if (op->renames)
				changes = lappend(changes, compile_destination(llast(changes)));
		}
	}
	return changes;
}

/* Paths that conflict as written are refused even if no document matches. */
static void
check_written_paths(List *changes)
{
	List *targets = NIL;
	ListCell *cell;

	foreach(cell, changes)
	{
		const Change *change = lfirst(cell);

		targets = lappend(targets, update_make_target(change, &change->path));
	}
	update_sort_targets(targets);
}

Update *
update_compile(Jsonb *source, const Filter *filter, Jsonb *array_filter_source)
{
	Update *update = palloc(sizeof(Update));
	JsonbValue root = query_root(source, "update");
	List *array_filters =
		array_filter_source != NULL ? read_array_filters(array_filter_source) : NIL;

	query_expect(jv_is_object(&root) && jv_length(&root) > 0, "update",
				 "an object of one or more operators", &root);
	update->filter = filter;
	update->changes = compile_changes(&root, array_filters);
	check_all_used(array_filters);
	check_written_paths(update->changes);
	return update;
}
