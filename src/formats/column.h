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

	const char *member; /* the path's last name; or the field for its cells */

	/* In JSON */
	StringMap *member_numbers; /* from 1 */
	int64 objects;			   /* that were its values, or their elements */
	int64 lists;			   /* of objects */
	bool has_null;

	/* What the reader makes of it */
	bool is_listed; /* within a list, so that one record has several values for it */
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
extern void column_survey(Column *column, const JsonbValue *object, int *names,
						  int depth);
extern void column_name_members(Column *root, const char *prefix);

extern int column_rank(const Column *column, const char *names);	  /* or -1 */
extern bool column_has_member(const Column *root, const char *names); /* by path */
extern bool column_is_dated(const Column *column);
extern bool columns_have_same_samples(const Column *a, const Column *b);

extern Column *columns_named(List *columns, const char *spelling); /* or NULL */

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
