/*
 * filter.h
 *		MongoDB's filter language, compiled to a tree.
 *
 * The tree has fewer kinds than the language has operators: $eq is an $in of
 * one value, $all is an AND, and $ne, $nin, $exists: false, $not and $nor are
 * NOTs.  Attribute names and values in it are already normalised, and an
 * undefined value is left out of its FILTER_IN.  The tree's shape does not
 * depend on the vocabulary.
 */
#ifndef SKU_STORE_FILTER_H
#define SKU_STORE_FILTER_H

#include "nodes/pg_list.h"

#include "document/jv.h"

/* A dotted path.  With no steps, it names the value at hand. */
typedef struct FieldPath
{
	int nsteps;
	char **steps;
} FieldPath;

typedef enum FilterKind
{
	FILTER_AND, /* of any number of children; true if none */
	FILTER_OR,
	FILTER_NOT,		/* of one child: $not, $nor */
	FILTER_NEGATED, /* of one leaf: $ne, $nin, $exists: false */

	/* The rest have a path. */
	FILTER_IN, /* false if there are no operands */
	FILTER_LT,
	FILTER_LE,
	FILTER_GT,
	FILTER_GE,
	FILTER_EXISTS,
	FILTER_SIZE,
	FILTER_ELEM_OBJECT, /* $elemMatch of fields; the one child's paths are relative */
	FILTER_ELEM_VALUE	/* $elemMatch of operators; its paths have no steps */
} FilterKind;

typedef struct Filter
{
	FilterKind kind;
	List *children; /* of Filter * */
	FieldPath path;
	int noperands;
	JsonbValue *operands;
} Filter;

/* Returns true to end the walk.  "value" is NULL where the path is missing. */
typedef bool (*PathVisitor)(const JsonbValue *value, void *context);

/* path.c */
extern FieldPath path_parse(const char *dotted, int len);
extern char *path_to_cstring(const FieldPath *path);
extern bool path_step_is_index(const char *step);

/*
 * path.c: visits every value that an equality on the path would compare with,
 * so both an array at the path's end and each of its elements.
 */
extern bool path_walk(const FieldPath *path, const JsonbValue *document,
					  PathVisitor visit, void *context);

/* filter_compile.c: the tree points into "source", which must outlive it */
extern Filter *filter_compile(Jsonb *source);

/* filter_match.c: allocates nothing that it does not free */
extern bool filter_matches(const Filter *filter, const JsonbValue *document);

/* compare.c: MongoDB's order of values, across types */
extern int value_compare(const JsonbValue *a, const JsonbValue *b);

/*
 * filter_cache.c: the compiled form of a function's argument, kept in fn_extra
 * while the argument and the vocabulary stay the same.  "derived" is for what
 * the caller builds from the filter; it is NULL after each compilation, and is
 * to be allocated in "context".
 */
typedef struct CachedFilter
{
	Filter *filter;
	Jsonb *source;
	uint64 generation;
	MemoryContext context;
	void *derived;
} CachedFilter;

extern CachedFilter *filter_cached(FmgrInfo *flinfo, Jsonb *source);

#endif /* SKU_STORE_FILTER_H */
