/*
 * facts.c
 *		What a column's values and shape show, and what the column is like.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "import/mapping/doubts.h"

#define MAX_LIKELY_COUNT 1000000
#define OF_ALL (ALL_NUMBERS | ALL_COUNTS | ALL_TRUTHS | ALL_BITS | ALL_STATUSES)
#define OTHER_OWNERS                                                                   \
	SALE_WORDS                                                                         \
	"|brand|category|collection|vendor|supplier|seller|manufacturer|owner|user|"       \
	"author|by|image|images|media|video|coupon|badge|banner|seo|subscription|"         \
	"warranty"

/* "10+", ">5" and "3 pcs" */
static bool
is_rough_count(const char *text)
{
	const char *digits = text + strspn(text, "<>=~ ");
	size_t len = strspn(digits, DIGITS);

	return len > 0 &&
		   cell_says(digits + len, digits > text ?
									   "|+" :
									   "+|pcs|pieces|units|left|in stock|stk|stück|件");
}

static int
facts_of_sample(const char *text, bool in_sheet)
{
	Use as_status = {.role = ROLE_STATUS, .spec = &(Spec){0}};
	Truth truth = words_truth(&as_status, jv_string(text));
	SkuStatus status = STATUS_IN_STOCK;
	int facts = truth != UNSAID ? ALL_TRUTHS : 0;
	Numeric number = NULL;
	int64 whole;

	if (amount_read(&(AmountStyle){.usual_mark = '.'}, text, AMOUNT_MONEY, &number) !=
		AMOUNT_INVALID)
		facts |= ALL_NUMBERS | ANY_NUMBER;
	if (number != NULL ? number_to_integer(number, &whole) && whole < MAX_LIKELY_COUNT :
						 is_rough_count(text))
		facts |= ALL_COUNTS | ANY_COUNT;
	else if (facts & ANY_NUMBER)
		facts |= ANY_OTHER_NUMBER;
	if (!amount_is_zero(number) && truth != SAYS_NO &&
		!cell_says(text, "none|null|n/a|-|[]|{}"))
		facts |= ANY_THING;
	if (words_status(&as_status, jv_string(text), &status) && truth == UNSAID)
		facts |= ALL_STATUSES;
	if (in_sheet && name_is_among("variation|configurable", text))
		facts |= ANY_ROW_TYPE;
	return facts | (status != STATUS_IN_STOCK ? ANY_UNSOLD : 0) |
		   (cell_says(text, "0|0.0|1|1.0") ? ALL_BITS : 0);
}

void
facts_find(Level *level)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "samples", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	foreach_ptr(Column, column, level->columns)
	{
		int facts = column->samples != NIL ? OF_ALL : 0;

		foreach_ptr(char, sample, column->samples)
		{
			int own = facts_of_sample(sample, column->index >= 0);

			facts = (facts & own & OF_ALL) | ((facts | own) & ~OF_ALL);
		}
		if (column->parent != level->list)
			facts |=
				NESTED | (column_has_word(column->parent, OTHER_OWNERS) ? FOREIGN : 0);
		column->facts = facts | (column->has_null ? ANY_NULL : 0) |
						(column->objects > 0 ? ANY_OBJECT : 0) |
						(column->lists > 0 ? ANY_LIST : 0) |
						(column_is_dated(column) ? DATED : 0) |
						(list_length(column->samples) > 1 ? VARIED : 0);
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
			resembles(column, like) && is_open(column, level) && !column->is_listed)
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
