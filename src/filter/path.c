/*
 * path.c
 *		Dotted paths, and the values in a document that they lead to.
 */
#include "postgres.h"

#include <limits.h>

#include "lib/stringinfo.h"
#include "miscadmin.h"

#include "filter/filter.h"

typedef struct PathWalk
{
	const FieldPath *path;
	bool into_last_array;
	PathVisitor visit;
	void *context;
	bool index_is_no_name;
} PathWalk;

static bool walk_value(const PathWalk *walk, int step, const JsonbValue *value);

FieldPath
path_parse(const char *dotted, int len)
{
	FieldPath path = {.nsteps = 1};
	char *step = pnstrdup(dotted, len);

	for (int i = 0; i < len; i++)
		path.nsteps += dotted[i] == '.';
	if (path.nsteps > MAX_PATH_STEPS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("path has more than %d steps", MAX_PATH_STEPS)));

	path.steps = palloc(path.nsteps * sizeof(char *));
	for (int i = 0; i < path.nsteps; i++)
	{
		path.steps[i] = step;
		step += strcspn(step, ".");
		*step++ = '\0';
	}
	return path;
}

char *
path_to_cstring(const FieldPath *path)
{
	StringInfoData dotted;

	initStringInfo(&dotted);
	for (int i = 0; i < path->nsteps; i++)
		appendStringInfo(&dotted, i == 0 ? "%s" : ".%s", path->steps[i]);
	return dotted.data;
}

int
path_shared_steps(const FieldPath *a, const FieldPath *b)
{
	int step = 0;

	while (step < a->nsteps && step < b->nsteps &&
		   strcmp(a->steps[step], b->steps[step]) == 0)
		step++;
	return step;
}

/* As in MongoDB, "01" is only a field's name. */
int
path_step_index(const char *step)
{
	int64 index = 0;

	if (step[0] == '\0' || (step[0] == '0' && step[1] != '\0'))
		return -1;
	for (; *step != '\0'; step++)
	{
		if (*step < '0' || *step > '9')
			return -1;
		index = Min(index * 10 + (*step - '0'), INT_MAX);
	}
	return (int) index;
}

bool
path_step_is_index(const char *step)
{
	return path_step_index(step) >= 0;
}

static bool
visit_elements(const PathWalk *walk, const JsonbValue *array)
{
	JvScan scan = jv_scan(array);
	JsonbValue element;

	while (jv_next(&scan, NULL, &element))
	{
		CHECK_FOR_INTERRUPTS();
		if (walk->visit(&element, walk->context))
			return true;
	}
	return false;
}

/*
 * A step applies to each object in an array.  A numeric step also picks an
 * element, which is the only way into an array within an array.
 */
static bool
walk_array(const PathWalk *walk, int step, const JsonbValue *array)
{
	int index = path_step_index(walk->path->steps[step]);
	JvScan scan = jv_scan(array);
	JsonbValue element;

	check_stack_depth();
	if (walk->index_is_no_name && index >= 0 && index < scan.length)
	{
		element = jv_element(array, index);
		return walk_value(walk, step + 1, &element);
	}
	for (int i = 0; jv_next(&scan, NULL, &element); i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (jv_is_object(&element) && walk_value(walk, step, &element))
			return true;
		if (i != index)
			continue;
		if (step + 1 == walk->path->nsteps)
		{
			if (walk->visit(&element, walk->context))
				return true;
		}
		else if (!IsAJsonbScalar(&element) && walk_value(walk, step + 1, &element))
			return true;
	}
	return false;
}

static bool
walk_value(const PathWalk *walk, int step, const JsonbValue *start)
{
	JsonbValue value = *start;

	for (; step < walk->path->nsteps; step++)
	{
		JsonbValue field;

		if (jv_is_array(&value))
			return walk_array(walk, step, &value);
		if (!jv_field(&value, walk->path->steps[step], &field))
			return walk->visit(NULL, walk->context);
		value = field;
	}
	if (walk->into_last_array && jv_is_array(&value) && visit_elements(walk, &value))
		return true;
	return walk->visit(&value, walk->context);
}

/* A document that is itself an array counts as an object with fields "0", "1"... */
static bool
walk_document(const PathWalk *walk, const JsonbValue *document)
{
	JsonbValue element;
	int index;

	if (walk->path->nsteps == 0)
		return walk->visit(document, walk->context);
	if (!jv_is_array(document))
		return walk_value(walk, 0, document);

	index = path_step_index(walk->path->steps[0]);
	if (index < 0 || index >= jv_length(document))
		return walk->visit(NULL, walk->context);
	element = jv_element(document, index);
	return walk_value(walk, 1, &element);
}

bool
path_walk(const FieldPath *path, const JsonbValue *document, PathVisitor visit,
		  void *context)
{
	PathWalk walk = {path, true, visit, context};

	return walk_document(&walk, document);
}

bool
path_walk_ends(const FieldPath *path, const JsonbValue *document, PathVisitor visit,
			   void *context)
{
	PathWalk walk = {path, false, visit, context};

	return walk_document(&walk, document);
}

bool
path_walk_sorted(const FieldPath *path, const JsonbValue *document, PathVisitor visit,
				 void *context)
{
	PathWalk walk = {path, false, visit, context, true};

	return walk_document(&walk, document);
}

bool
path_is_id(const FieldPath *path)
{
	return path->nsteps == 1 && strcmp(path->steps[0], "_id") == 0;
}
