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

#include "datatype/timestamp.h"
#include "fmgr.h"
#include "nodes/pg_list.h"

#include "jsonb/jv.h"

/* These hold for filters, updates and array filters alike. */
#define MAX_QUERY_BYTES (4 * 1024 * 1024)
#define MAX_QUERY_DEPTH 100
#define MAX_PATH_STEPS 100

#define MAX_FILTER_CONDITIONS 5000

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
	FILTER_ONE_SKU, /* of one child, which some SKU satisfies; see filter_on_one_sku()
					 */

	/* The rest have a path. */
	FILTER_IN, /* false if there are no operands */
	FILTER_LT, /* a range has a bound for each type that it holds */
	FILTER_LE,
	FILTER_GT,
	FILTER_GE,
	FILTER_EXISTS,
	FILTER_SIZE,
	FILTER_TYPE,
	FILTER_REGEX,
	FILTER_ELEM_OBJECT, /* $elemMatch of fields; the one child's paths are relative */
	FILTER_ELEM_VALUE	/* $elemMatch of operators; its paths have no steps */
} FilterKind;

typedef struct Filter
{
	FilterKind kind;
	List *children; /* of Filter * */
	FieldPath path;
	int noperands;
	JsonbValue *operands; /* distinct, in value_compare()'s order */
	int ntimes;
	TimestampTz *times;			 /* of its $date operands, in order */
	bool of_id;					 /* a number was stored as its digits */
	const char *attr;			 /* that it is about, or NULL */
	const JsonbValue *undefined; /* an operand that was left out, or NULL */
	int types;					 /* of FILTER_TYPE */
	char *pattern;				 /* of FILTER_REGEX, translated */
} Filter;

/* Where in a product a path has led, as far as attributes are concerned. */
typedef enum PlaceKind
{
	PLACE_PRODUCT,
	PLACE_SKUS,
	PLACE_NAMED_SKU, /* an object whose one field, of any name, is a SKU */
	PLACE_SKU,
	PLACE_ATTRS,
	PLACE_ATTR_VALUE,
	PLACE_ID, /* of the product or of a SKU */
	PLACE_OTHER
} PlaceKind;

typedef struct Place
{
	PlaceKind kind;
	const char *attr; /* for PLACE_ATTR_VALUE */
} Place;

/* Returns true to end the walk.  "value" is NULL where the path is missing. */
typedef bool (*PathVisitor)(const JsonbValue *value, void *context);

/* "negated" is whether the leaf is under an odd number of NOTs. */
typedef void (*LeafVisitor)(const Filter *leaf, const FieldPath *path, bool negated,
							void *context);

/* leaves.c: "start" is the path to what the filter is about */
extern void filter_visit_leaves(const Filter *filter, FieldPath start,
								LeafVisitor visit, void *context);

/* path.c */
extern FieldPath path_parse(const char *dotted, int len);
extern char *path_to_cstring(const FieldPath *path);
extern int path_shared_steps(const FieldPath *a, const FieldPath *b);
extern bool path_is_id(const FieldPath *path);
extern bool path_step_is_index(const char *step);
extern int path_step_index(const char *step); /* or -1; at most INT_MAX */

/*
 * path.c: visits every value that an equality on the path would compare with,
 * so both an array at the path's end and each of its elements.
 */
extern bool path_walk(const FieldPath *path, const JsonbValue *document,
					  PathVisitor visit, void *context);

/* path.c: the same, without the elements of an array at the path's end */
extern bool path_walk_ends(const FieldPath *path, const JsonbValue *document,
						   PathVisitor visit, void *context);

/*
 * path.c: path_walk_ends() for a sort, where a number that picks an element is
 * no name
 */
extern bool path_walk_sorted(const FieldPath *path, const JsonbValue *document,
							 PathVisitor visit, void *context);

/* place.c: normalises the path's attribute name, which must be defined */
extern Place place_follow(Place place, FieldPath *path);

/* place.c: normalises the attributes in a value; false if one's value is undefined */
extern bool place_normalize(Place place, JsonbValue *value);

/* syntax.c: "what" names the argument in messages */
extern JsonbValue query_root(Jsonb *source, const char *what);
extern bool query_is_operator(const JsonbValue *key);
extern void query_expect(bool holds, const char *subject, const char *expected,
						 const JsonbValue *found);
extern void query_expect_operand(bool holds, const char *name, const char *expected,
								 const JsonbValue *found);

/* operands.c: each fills in a leaf that has only its kind and path */
extern void operands_for_choice(Filter *in, Place place, const JsonbValue *values);
extern void operands_for_range(Filter *range, Place place, const JsonbValue *bound);

/* compile.c: the tree points into "source", which must outlive it */
extern Filter *filter_compile(Jsonb *source);
extern Filter *filter_compile_at(const JsonbValue *source, PlaceKind place);
extern Filter *filter_among(const JsonbValue *values, Place place); /* equals one */
extern bool filter_tests_value(const JsonbValue *condition); /* has $gt or the like */

/* match.c */
extern bool filter_matches(const Filter *filter, const JsonbValue *document);
extern bool filter_within_bound(const JsonbValue *value, FilterKind comparison,
								const JsonbValue *bound);

/* measures.c: the attribute's codes that start with a number within the bound */
extern List *measures_within(const char *attr, FilterKind comparison,
							 const JsonbValue *bound);

/* types.c: sets of types, as bits; "name" is one choice of a $type */
extern int types_named(const JsonbValue *name);
extern int types_of(const JsonbValue *value);

/* compare.c: MongoDB's order of values, across types */
extern int value_compare(const JsonbValue *a, const JsonbValue *b);
extern int value_qsort_compare(const void *a, const void *b);
extern int time_qsort_compare(const void *a, const void *b);
extern bool value_same_type(const JsonbValue *a, const JsonbValue *b);

/*
 * cache.c: the compiled form of a function's argument, kept in fn_extra
 * while the argument and the vocabulary stay the same.  "derived" is for what
 * the caller builds from the filter; it is NULL after each compilation, and is
 * to be allocated in "context".  "only_in_queries" is for the internal functions
 * that we put into statements and plans.
 */
typedef struct CachedFilter
{
	Filter *filter;
	Jsonb *source;
	MemoryContext context;
	void *derived;
} CachedFilter;

extern CachedFilter *filter_cached(FunctionCallInfo fcinfo, int argno,
								   bool only_in_queries);

#endif /* SKU_STORE_FILTER_H */
