/*
 * facts.c
 *		What a column's values and shape show, and what the column is like.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "import/mapping/doubts.h"

#define OTHER_OWNERS                                                                   \
	SALE_WORDS                                                                         \
	"|brand|category|collection|vendor|supplier|seller|manufacturer|owner|user|"       \
	"author|by|image|images|media|video|coupon|badge|banner|seo|subscription|"         \
	"warranty"

void
facts_find(Level *level)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "samples", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);
	Use as_status = {.role = ROLE_STATUS, .spec = &(Spec){0}};

	foreach_ptr(Column, column, level->columns)
	{
		column->facts =
			column_facts(column) | (column->samples != NIL ? ALL_STATUSES : 0);
		if (column->parent != level->list)
			column->facts |=
				NESTED | (column_has_word(column->parent, OTHER_OWNERS) ? FOREIGN : 0);
		foreach_ptr(char, sample, column->samples)
		{
			SkuStatus status = STATUS_IN_STOCK;

			if (!words_status(&as_status, jv_string(sample), &status) ||
				words_truth(&as_status, jv_string(sample)) != UNSAID)
				column->facts &= ~ALL_STATUSES;
			if (status != STATUS_IN_STOCK)
				column->facts |= ANY_UNSOLD;
			if (column->index >= 0 && name_is_among("variation|configurable", sample))
				column->facts |= ANY_ROW_TYPE;
		}
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

bool
resembles(const Column *column, const Lookalike *like)
{
	if ((column->facts & (like->needs | like->barred)) != like->needs)
		return false;
	if (like->names != NULL && column_is(column, like->names))
		return true;
	return (like->words != NULL ? column_has_word(column, like->words) :
								  !like->names) &&
		   (like->with == NULL || column_has_word(column, like->with)) &&
		   (like->unless == NULL || !column_has_word(column, like->unless));
}

bool
is_open(const Column *column, const Level *level)
{
	for (const Column *part = column; part != level->list; part = part->parent)
		if (part->is_settled || part->is_read ||
			(part != column && column_has_word(part, OTHER_THINGS)))
			return false;
	return *column->key != '\0';
}

/* Unless it needs objects or nulls, a column without values is like nothing. */
List *
open_columns(const Level *level, const Lookalike *like)
{
	List *found = NIL;

	foreach_ptr(Column, column, level->columns)
		if ((column->samples != NIL || (like->needs & (ANY_OBJECT | ANY_NULL))) &&
			resembles(column, like) && is_open(column, level) &&
			!column_is_listed(column, level->list))
			found = lappend(found, column);
	return found;
}

Column *
open_column(const Level *level, const Lookalike *like)
{
	List *found = open_columns(level, like);

	return found != NIL ? linitial(found) : NULL;
}

/* The member of a list's objects that has words: attributes' names, if "of_attr". */
Column *
member_of_words(const Column *list, const Column *other, bool of_attr)
{
	foreach_ptr(Column, member, list->members)
		if (member != other && member->samples != NIL &&
			!column_has_word(member, "id|image|img|url") &&
			(of_attr ? naming_means_attr(linitial(member->samples)) :
					   !(member->facts & ALL_NUMBERS)))
			return member;
	return NULL;
}
