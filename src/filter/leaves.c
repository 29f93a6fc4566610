/*
 * leaves.c
 *		Visiting each condition of a filter, with its whole path.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "filter/filter.h"

static FieldPath
join_paths(FieldPath start, const FieldPath *rest)
{
	FieldPath path = {start.nsteps + rest->nsteps};

	path.steps = palloc(path.nsteps * sizeof(char *));
	for (int i = 0; i < path.nsteps; i++)
		path.steps[i] =
			i < start.nsteps ? start.steps[i] : rest->steps[i - start.nsteps];
	return path;
}

static void
visit_node(const Filter *filter, FieldPath path, bool negated, LeafVisitor visit,
		   void *context)
{
	ListCell *cell;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (filter->kind >= FILTER_IN)
	{
		path = join_paths(path, &filter->path);
		visit(filter, &path, negated, context);
	}
	negated ^= filter->kind == FILTER_NOT || filter->kind == FILTER_NEGATED;
	foreach(cell, filter->children)
		visit_node(lfirst(cell), path, negated, visit, context);
	if (filter->kind >= FILTER_IN)
		pfree(path.steps);
}

void
filter_visit_leaves(const Filter *filter, FieldPath start, LeafVisitor visit,
					void *context)
{
	visit_node(filter, start, false, visit, context);
}
