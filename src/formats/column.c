/*
 * column.c
 *		The names that a file has, with samples of their values.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "document/product.h"
#include "formats/cell.h"
#include "formats/column.h"
#include "formats/text.h"

#define MAX_SAMPLES 16
#define SAMPLE_BYTES 80

/* Deeper names have no meaning for us, and objects with more are keyed by data. */
#define MAX_DEPTH 5
#define MAX_NESTED_NAMES 20000
#define MAX_NAMES 250000

/* Worse than any name that matches as it stands, also in a table's later rows. */
#define RANK_WITH_UNIT 100000

Column *
column_add(Column *parent, const char *name)
{
	Column *column = palloc(sizeof(Column));

	*column = (Column){name, name, "", "", "_", .index = -1, .parent = parent};
	if (parent != NULL)
		parent->members = lappend(parent->members, column);
	return column;
}

void
column_rename(Column *column, const char *name)
{
	CHECK_FOR_INTERRUPTS();
	column->name = name;
	column->words = name_words(name);
	column->key = column->bare =
		strlen(name) <= MAX_NAME_BYTES ? name_compact(name, &column->number) : "";
}

void
column_sample(Column *column, JsonbValue value)
{
	MemoryContext caller;

	column->has_null |= value.type == jbvNull;
	if (list_length(column->samples) == MAX_SAMPLES || value.type == jbvNull)
		return;
	if (value.type != jbvString)
		value = jv_string(attr_value_spelling(&value));
	if (value.val.string.len > SAMPLE_BYTES)
		value.val.string.len = pg_mbcliplen(JV_BYTES(&value), SAMPLE_BYTES);
	if (value.val.string.len == 0)
		return;
	foreach_ptr(char, sample, column->samples)
		if (*sample == *value.val.string.val && jv_is_string(&value, sample))
			return;
	caller = MemoryContextSwitchTo(GetMemoryChunkContext(column));
	column->samples = lappend(column->samples, jv_cstring(&value));
	MemoryContextSwitchTo(caller);
}

/* Finds or adds a member of JSON objects.  It is usually at place "likely". */
static Column *
member_of(Column *parent, const JsonbValue *name, int likely)
{
	MemoryContext caller;
	Column *member;
	int number;

	if (likely < list_length(parent->members) &&
		jv_is_string(name, (member = list_nth(parent->members, likely))->name))
		return member;
	if (parent->members != NIL &&
		(number = string_map_get(parent->member_numbers, jv_cstring(name))) > 0)
		return list_nth(parent->members, number - 1);

	caller = MemoryContextSwitchTo(GetMemoryChunkContext(parent));
	if (parent->members == NIL)
		parent->member_numbers = string_map_create();
	member = column_add(parent, jv_cstring(name));
	member->member = member->name;
	*string_map_enter(parent->member_numbers, member->name) =
		list_length(parent->members);
	MemoryContextSwitchTo(caller);
	return member;
}

void
column_survey(Column *column, const JsonbValue *object, int *names, int depth)
{
	int known = list_length(column->members);
	JsonbValue name;
	JsonbValue value;

	column->objects++;
	if (depth == MAX_DEPTH ||
		(depth > 0 && column->lists == 0 && *names > MAX_NESTED_NAMES))
		return;
	for (JvScan scan = jv_scan(object); jv_next(&scan, &name, &value);)
	{
		Column *member = member_of(column, &name, scan.next - 1);

		CHECK_FOR_INTERRUPTS();
		if (IsAJsonbScalar(&value))
			column_sample(member, value);
		else if (jv_is_object(&value))
			column_survey(member, &value, names, depth + 1);
		else
			for (JvScan elements = jv_scan(&value);
				 jv_next(&elements, NULL, &value) && jv_is_object(&value);)
			{
				member->lists += elements.next == 1;
				column_survey(member, &value, names, depth + 1);
			}
	}
	*names += list_length(column->members) - known;
	if (*names > MAX_NAMES)
		refuse_size("Leave out the fields that the shop does not need.",
					"the file has more than %d different names", MAX_NAMES);
}

void
column_name_members(Column *root, const char *prefix)
{
	foreach_ptr(Column, member, root->members)
	{
		if (*prefix != '\0')
			member->path = psprintf("%s%s", prefix, member->member);
		column_rename(member, member->member);
		if (member->members != NIL)
			column_name_members(
				member, psprintf(member->lists > 0 ? "%s[]." : "%s.", member->path));
	}
}

int
column_rank(const Column *column, const char *names)
{
	int rank = name_rank(names, column->key);

	if (rank < 0 && strcmp(column->bare, column->key) != 0 &&
		(rank = name_rank(names, column->bare)) >= 0)
		rank += RANK_WITH_UNIT;
	return rank;
}

/* "Deleted on" is, but "Hidden on web" is not. */
bool
column_is_dated(const Column *column)
{
	const char *on = strstr(column->words, "_on_");

	return column_has_word(column, "at|date|time|timestamp|since") ||
		   (on != NULL && strcmp(on, "_on_") == 0);
}

bool
columns_have_same_samples(const Column *a, const Column *b)
{
	ListCell *x;
	ListCell *y;

	forboth(x, a->samples, y, b->samples)
		if (strcmp(lfirst(x), lfirst(y)) != 0)
			return false;
	return list_length(a->samples) == list_length(b->samples);
}

/* In a sheet, letter case and punctuation do not matter. */
Column *
columns_named(List *columns, const char *spelling)
{
	int number = 0;
	char *key = spelling != NULL ? name_compact(spelling, &number) : NULL;
	Column *similar = NULL;

	CHECK_FOR_INTERRUPTS();
	foreach_ptr(Column, column, spelling != NULL ? columns : NIL)
	{
		if (strcmp(column->name, spelling) == 0 || strcmp(column->path, spelling) == 0)
			return column;
		if (similar == NULL && column->index >= 0 && *key != '\0' &&
			column->number == number && strcmp(column->key, key) == 0)
			similar = column;
	}
	return similar;
}

Column *
column_of_header(List *cells, const char *qualifiers)
{
	Column *root = column_add(NULL, "");

	foreach_ptr(char, cell, cells)
	{
		Column *column = column_add(root, cell_text(cell));
		char *folded;

		column->index = foreach_current_index(cell);
		column_rename(column, column->name);
		folded = name_fold(*column->key != '\0' ? column->name : "");
		if (!name_has_word(name_words(cell + strcspn(cell, "([")), qualifiers))
			column->bare =
				name_compact(pnstrdup(folded, strcspn(folded, "([")), &column->number);
	}
	return root;
}

bool
column_has_member(const Column *root, const char *names)
{
	foreach_ptr(Column, column, root->members)
		if ((root->parent == NULL ?
				 column_is(column, names) :
				 name_is_among(names, name_compact(column->path, NULL))) ||
			column_has_member(column, names))
			return true;
	return false;
}
