/*
 * targets.c
 *		Which values of a document an update changes.
 *
 * Positional steps are resolved before anything is changed, so that no change
 * affects what another one applies to.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "update/update.h"

typedef struct TargetSearch
{
	const Filter *filter;
	const Change *change;
	char *steps[MAX_PATH_STEPS]; /* the change's path, as resolved so far */
	List *targets;
	int64 nvalues; /* that the targets will be given */
} TargetSearch;

static bool search_from(TargetSearch *search, int step, const JsonbValue *value);

Target *
update_make_target(const Change *change, const FieldPath *path)
{
	Target *target = palloc(sizeof(Target));
	Size size = path->nsteps * sizeof(char *);

	target->change = change;
	target->path.nsteps = path->nsteps;
	target->path.steps = memcpy(palloc(size), path->steps, size);
	return target;
}

/* Indexes come first and in order, so that an array grows from its start. */
static int
compare_targets(const ListCell *a_cell, const ListCell *b_cell)
{
	const FieldPath *a = &((Target *) lfirst(a_cell))->path;
	const FieldPath *b = &((Target *) lfirst(b_cell))->path;
	int step = path_shared_steps(a, b);
	uint32 a_index, b_index;

	CHECK_FOR_INTERRUPTS();
	if (step == a->nsteps || step == b->nsteps)
		return a->nsteps - b->nsteps;
	a_index = (uint32) path_step_index(a->steps[step]);
	b_index = (uint32) path_step_index(b->steps[step]);
	if (a_index != b_index)
		return a_index < b_index ? -1 : 1;
	return strcmp(a->steps[step], b->steps[step]);
}

void
update_sort_targets(List *targets)
{
	list_sort(targets, compare_targets);
	for (int i = 1; i < list_length(targets); i++)
	{
		const Target *a = list_nth(targets, i - 1);
		const Target *b = list_nth(targets, i);
		FieldPath shared = {path_shared_steps(&a->path, &b->path), a->path.steps};
		int step = shared.nsteps;

		if (step == a->path.nsteps ||
			step_is_each(a->path.steps[step]) != step_is_each(b->path.steps[step]))
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("update paths \"%s\" and \"%s\" conflict at \"%s\"",
								   path_to_cstring(&a->change->path),
								   path_to_cstring(&b->change->path),
								   path_to_cstring(&shared))));
	}
}

bool
update_descend(const JsonbValue *parent, const char *step, JsonbValue *child)
{
	int index;

	if (!jv_is_array(parent))
		return jv_field(parent, step, child);
	index = path_step_index(step);
	if (index < 0 || index >= jv_length(parent))
		return false;
	*child = jv_element(parent, index);
	return true;
}

static bool
search_first_match(TargetSearch *search, int step, const JsonbValue *array)
{
	FieldPath path = {step, search->steps};
	int index = update_position(search->filter, &path,
								array != NULL && jv_is_array(array) ? array : NULL);
	JsonbValue element;

	if (index < 0)
		return false;
	element = jv_element(array, index);
	search->steps[step] = psprintf("%d", index);
	return search_from(search, step + 1, &element);
}

static void
search_each(TargetSearch *search, int step, const JsonbValue *array)
{
	const char *written = search->change->path.steps[step];
	const Filter *filter = search->change->step_filters[step];
	FieldPath path = {step, search->steps};
	JsonbValue named = jv_object();
	JsonbValue *element;
	JvScan scan;

	if (array == NULL || !jv_is_array(array))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("cannot apply %s to \"%s\", which is not an array",
							   written, path_to_cstring(&path)),
						errdetail("It is %s.",
								  array != NULL ? jv_describe(array) : "missing")));

	/* An array filter sees the element under the name that is between the brackets. */
	element = jv_set_len(&named, written + 2, strlen(written) - 3, jv_null());
	scan = jv_scan(array);
	for (int i = 0; jv_next(&scan, NULL, element); i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (filter != NULL && !filter_matches(filter, &named))
			continue;
		search->steps[step] = psprintf("%d", i);
		search_from(search, step + 1, element);
	}
}

/* "value" is NULL once the path has left the document. */
static bool
search_from(TargetSearch *search, int step, const JsonbValue *value)
{
	const FieldPath *path = &search->change->path;
	JsonbValue child;

	if (step == path->nsteps)
	{
		FieldPath resolved = {step, search->steps};

		search->targets =
			lappend(search->targets, update_make_target(search->change, &resolved));
		search->nvalues += search->change->nvalues;
		if (search->nvalues > MAX_UPDATE_VALUES)
			ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
							errmsg("update changes more than %d values of one product",
								   MAX_UPDATE_VALUES)));
		return true;
	}
	if (step_is_each(path->steps[step]))
	{
		search_each(search, step, value);
		return true;
	}
	if (step_is_positional(path->steps[step]))
		return search_first_match(search, step, value);

	search->steps[step] = path->steps[step];
	if (value != NULL && update_descend(value, path->steps[step], &child))
		return search_from(search, step + 1, &child);
	return search_from(search, step + 1, NULL);
}

bool
update_find_targets(const Update *update, const JsonbValue *document, List **targets)
{
	TargetSearch search = {.filter = update->filter};
	ListCell *cell;

	foreach(cell, update->changes)
	{
		search.change = lfirst(cell);
		if (!search_from(&search, 0, document))
			return false;
	}
	update_sort_targets(search.targets);
	*targets = search.targets;
	return true;
}
