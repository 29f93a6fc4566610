/*
 * columns.c
 *		The names that a file has, with samples of their values.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "import/mapping/mapping.h"

#define MAX_SAMPLES 16
#define SAMPLE_BYTES 80

/* Worse than any name that matches as it stands. */
#define RANK_WITH_UNIT 100

/* In brackets these are no unit: "Price (cost)" is not the price. */
#define QUALIFIERS                                                                     \
	"cost|purchase|wholesale|old|was|min|minimum|max|maximum|box|pack|case|order|incoming|reserved|sold|" CENT_WORDS

/* The first byte of the scripts that put no spaces between words. */
#define CJK_LEAD_BYTE 0xE3

static bool
is_between(char c, const char *ends)
{
	return c >= ends[0] && c <= ends[1];
}

/* "_vk_preis_" for "VKPreis" */
static char *
words_of(const char *name)
{
	char parted[2 * MAX_NAME_BYTES + 1];
	char *end = parted;

	for (const char *c = name; *c != '\0'; c++)
	{
		*end++ = *c;
		if ((is_between(c[1], "AZ") &&
			 (is_between(*c, "az") || is_between(c[2], "az"))) ||
			is_between(*c, "09") != is_between(c[1], "09"))
			*end++ = ' ';
	}
	*end = '\0';
	snprintf(parted, sizeof(parted), "_%s_", naming_field(parted));
	return pstrdup(parted);
}

void
column_rename(Column *column, const char *name)
{
	char *folded;

	column->name = name;
	column->key = column->bare = "";
	if (strlen(name) > MAX_NAME_BYTES)
		return;
	column->key = column->bare = naming_compact(name, &column->number);
	column->words = words_of(name);

	/* "Price (EUR)", but not Shopify's "Quantity (product.metafields.custom.qty)" */
	if (column->index < 0 || strstr(folded = naming_fold(name), ".metafields.") != NULL)
		return;
	if (column_has_word(&(Column){.words = words_of(name + strcspn(name, "(["))},
						QUALIFIERS))
		return;
	folded[strcspn(folded, "([")] = '\0';
	column->bare = naming_compact(folded, &column->number);
}

/* The root has no name.  For a sheet, its members are the columns. */
Column *
column_add(Column *parent, const char *name)
{
	Column *column = palloc(sizeof(Column));

	*column =
		(Column){.parent = parent, .path = name, .name = name, .key = "", .bare = ""};
	if (parent != NULL)
	{
		column->index = list_length(parent->members);
		parent->members = lappend(parent->members, column);
	}
	return column;
}

/* Finds or adds a member of JSON objects.  It is usually at place "likely". */
Column *
column_member(Column *parent, const JsonbValue *name, int likely)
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
	member->index = -1;
	*string_map_enter(parent->member_numbers, member->name) =
		list_length(parent->members);
	MemoryContextSwitchTo(caller);
	return member;
}

void
column_sample(Column *column, const JsonbValue *value)
{
	MemoryContext caller;
	JsonbValue text = *value;
	ListCell *cell;

	column->has_blank |= value->type == jbvNull;
	if (list_length(column->samples) == MAX_SAMPLES || value->type == jbvNull)
		return;
	if (value->type != jbvString)
		text = jv_string(attr_value_spelling(value));
	if (text.val.string.len > SAMPLE_BYTES)
		text.val.string.len = pg_mbcliplen(JV_BYTES(&text), SAMPLE_BYTES);
	if (text.val.string.len == 0)
		return;
	foreach(cell, column->samples)
		if (jv_is_string(&text, lfirst(cell)))
			return;

	caller = MemoryContextSwitchTo(GetMemoryChunkContext(column));
	column->samples = lappend(column->samples, jv_cstring(&text));
	MemoryContextSwitchTo(caller);
}

int
column_rank(const Column *column, const char *names)
{
	int rank = naming_rank(names, column->key);

	if (rank < 0 && strcmp(column->bare, column->key) != 0 &&
		(rank = naming_rank(names, column->bare)) >= 0)
		rank += RANK_WITH_UNIT;
	return rank;
}

Column *
columns_find(List *columns, const char *names)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		CHECK_FOR_INTERRUPTS();
		if (column_rank(lfirst(cell), names) >= 0)
			return lfirst(cell);
	}
	return NULL;
}

/* Is one of the words a whole word of the name?  "Stockist" has no "stock". */
bool
column_has_word(const Column *column, const char *words)
{
	const char *own = words != NULL ? column->words : NULL;
	bool found = false;

	while (own != NULL && !found && *words != '\0')
	{
		size_t len = strcspn(words, "|");

		for (const char *at = own; !found && (at = strchr(at + 1, *words)) != NULL;)
			found = strncmp(at, words, len) == 0 &&
					((unsigned char) *words >= CJK_LEAD_BYTE ||
					 (at[-1] == '_' && at[len] == '_'));
		words += len + (words[len] == '|');
	}
	return found;
}

/* "Deleted on" is, but "Hidden on web" is not. */
bool
column_is_dated(const Column *column)
{
	const char *on = column->words != NULL ? strstr(column->words, "_on_") : NULL;

	return column_has_word(column, "at|date|time|timestamp|since") ||
		   (on != NULL && strcmp(on, "_on_") == 0);
}

/* Has it ones, and otherwise only zeros?  They may be units, or yes and no. */
bool
column_is_binary(const Column *column)
{
	bool has_one = false;
	ListCell *cell;

	foreach(cell, column->samples)
	{
		if (naming_says(lfirst(cell), "1|1.0"))
			has_one = true;
		else if (!naming_says(lfirst(cell), "0|0.0"))
			return false;
	}
	return has_one;
}

/* Is it within a list, so that one product or variant has several values for it? */
bool
column_is_listed(const Column *column, const Level *level)
{
	while ((column = column->parent) != level->list)
		if (column->lists > 0)
			return true;
	return false;
}
