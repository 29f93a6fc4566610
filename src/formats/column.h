/*
 * column.h
 *		The names that a file has, with samples of their values.
 */
#ifndef SKU_STORE_COLUMN_H
#define SKU_STORE_COLUMN_H

#include "nodes/pg_list.h"

#include "formats/name.h"
#include "formats/value.h"
#include "support/compat.h"
#include "support/string_map.h"

/* What a column's samples, its shape and its name show. */
typedef enum ColumnFact
{
	ALL_NUMBERS = 1 << 0,
	ALL_COUNTS = 1 << 1, /* whole, and too short for codes; or such as "10+" */
	ALL_TRUTHS = 1 << 2,
	ANY_NUMBER = 1 << 3,
	ANY_COUNT = 1 << 4,
	ANY_OTHER_NUMBER = 1 << 5,
	ANY_THING = 1 << 6, /* other than the ways in which files say "none" */
	ANY_AMOUNT = ANY_NUMBER | ANY_THING,
	ANY_NULL = 1 << 7,
	ANY_OBJECT = 1 << 8,
	ANY_LIST = 1 << 9,
	DATED = 1 << 10,
	VARIED = 1 << 11
} ColumnFact;

/* For those that a caller adds */
#define OTHER_FACT(n) (1 << (12 + (n)))

/* A sheet's column, or a path in JSON such as "a[].b.c". */
typedef struct Column
{
	const char *path;
	const char *name;  /* the path, or as much of its end as the reader goes by */
	const char *key;   /* name_compact() of the name */
	const char *bare;  /* the same without a unit in brackets */
	const char *words; /* name_words() of it */
	int number;		   /* in the name */
	int index;		   /* of its cells; -1 in JSON */
	List *samples;	   /* of char *: the first few different values */
	struct Column *parent;
	List *members;

	const char
		*member; /* the last name of the path; or the field that keeps its cells */

	/* In JSON */
	StringMap *member_numbers; /* from 1 */
	int64 objects;			   /* that were its values, or their elements */
	int64 lists;			   /* of objects */
	bool has_null;

	/* What the reader makes of it */
	bool is_read;
	bool is_consumed; /* it is not kept under its own name */
	bool is_settled;  /* no other meaning is sought for it */
	bool is_in_doubt;
	int facts;
	int64 twins_differ; /* how many pairs of rows it tells apart that seemed equal */
} Column;

/* A root has no parent and no name.  For a sheet, its members are the columns. */
extern Column *column_add(Column *parent, const char *name);
extern void column_rename(Column *column, const char *name);
extern void column_sample(Column *column, JsonbValue value);

/* Returns the root.  A word of "qualifiers" in brackets is no unit. */
extern Column *column_of_header(List *cells, const char *qualifiers);

/* For JSON: survey each object, counting in *names, and then name the members. */
extern void column_survey(Column *root, const JsonbValue *object, int *names);
extern void column_name_members(Column *root, const char *prefix);

extern int column_rank(const Column *column, const char *names); /* or -1 */
extern int column_facts(const Column *column);
extern bool column_has_member(const Column *root, const char *names); /* by path */
extern bool column_is_dated(const Column *column);
extern bool column_is_binary(const Column *column);
/* Has any of its samples one of the words, or has it no samples? */
extern bool column_may_say(const Column *column, const char *words);
extern bool column_is_listed(const Column *column, const Column *outer);
extern bool columns_have_same_samples(const Column *a, const Column *b);

/* These return NULL if there is none. */
extern Column *columns_find(List *columns, const char *names);
extern Column *columns_named(List *columns, const char *spelling);

static inline bool
column_is(const Column *column, const char *names)
{
	return column_rank(column, names) >= 0;
}

static inline bool
column_has_word(const Column *column, const char *words)
{
	return name_has_word(column->words, words);
}

#endif /* SKU_STORE_COLUMN_H */
