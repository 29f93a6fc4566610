/*
 * update.h
 *		MongoDB's update language.
 */
#ifndef SKU_STORE_UPDATE_H
#define SKU_STORE_UPDATE_H

#include "filter/filter.h"

#define MAX_UPDATE_PATHS 5000
#define MAX_UPDATE_VALUES 100000
#define MAX_UPDATE_MB 32
#define MAX_ARRAY_FILTERS 1000
#define MAX_ARRAY_PADDING 10000

typedef struct Change Change;

/* A value that a change applies to, by a path without positional steps. */
typedef struct Target
{
	FieldPath path;
	const Change *change;
} Target;

typedef struct UpdateOperator
{
	const char *name;
	bool creates; /* makes the path where it is missing */
	bool renames; /* the operand is another path */
	bool derives; /* the new value depends on the old one, which is no array */

	/* Checks the operand.  "place" is where the path leads.  May be NULL. */
	void (*prepare)(Change *change, Place place);

	/* "value" means nothing if just created.  NULL for $unset and $rename. */
	void (*apply)(const Target *target, JsonbValue *value, bool created);
} UpdateOperator;

/* One operator on one path. */
struct Change
{
	const UpdateOperator *op;
	FieldPath path;
	Filter **step_filters; /* by step: the array filter of a $[name], else NULL */
	JsonbValue operand;
	int nvalues; /* that it writes to each target: more than 1 with $each */
	const FieldPath *renamed; /* the field that $rename moves here, or NULL */
	const Filter *pulled;	  /* the condition of a $pull, or NULL */
	void *prepared;
};

typedef struct Update
{
	List *changes;		  /* of Change * */
	const Filter *filter; /* which says what "$" stands for */
} Update;

static inline bool
step_is_positional(const char *step)
{
	return step[0] == '$';
}

/* $[] or $[name] */
static inline bool
step_is_each(const char *step)
{
	return step[0] == '$' && step[1] == '[';
}

/* compile.c: the result points into the arguments; the last may be NULL */
extern Update *update_compile(Jsonb *source, const Filter *filter,
							  Jsonb *array_filter_source);

/*
 * apply.c: edits a document that matches the filter.  Returns false and
 * leaves it alone if no single element can stand for "$".
 */
extern bool update_apply(const Update *update, JsonbValue *document);

/* apply.c: whether the step can name a member of this value */
extern bool update_can_hold(const JsonbValue *parent, const char *step);

/* rename.c */
extern void rename_apply(const FieldPath *from, const FieldPath *to,
						 JsonbValue *document);

/* targets.c: both sort their list of Target *, and refuse a conflict */
extern bool update_find_targets(const Update *update, const JsonbValue *document,
								List **targets);
extern void update_sort_targets(List *targets);

/* targets.c */
extern Target *update_make_target(const Change *change, const FieldPath *path);
extern bool update_descend(const JsonbValue *parent, const char *step,
						   JsonbValue *child);

/* position.c: the index that "$" after "path" means, or -1; "array" may be NULL */
extern int update_position(const Filter *filter, const FieldPath *path,
						   const JsonbValue *array);

/* operators.c */
extern const UpdateOperator *
update_operator_named(const JsonbValue *name); /* or NULL */
extern const UpdateOperator *update_operator(const JsonbValue *name);
extern void update_expect_target(bool holds, const Target *target, const char *expected,
								 const JsonbValue *found);

/* arrays.c */
extern void push_prepare(Change *change, Place place);
extern void push_apply(const Target *target, JsonbValue *value, bool created);
extern void add_to_set_prepare(Change *change, Place place);
extern void add_to_set_apply(const Target *target, JsonbValue *value, bool created);
extern void pop_prepare(Change *change, Place place);
extern void pop_apply(const Target *target, JsonbValue *value, bool created);
extern void pull_all_prepare(Change *change, Place place);
extern void pull_prepare(Change *change, Place place);
extern void pull_apply(const Target *target, JsonbValue *value, bool created);

#endif /* SKU_STORE_UPDATE_H */
