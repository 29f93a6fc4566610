/*
 * places.c
 *		Where in a file the parts of each product are.
 */
#include "postgres.h"

#include "import/read/places.h"

Places
places_create(void)
{
	return (Places){palloc(sizeof(FilePlace)), .capacity = 1,
					.lasts = string_map_create()};
}

int
places_add(Places *places, const char *key, FilePlace place)
{
	int *last = string_map_enter(places->lasts, key);
	int previous = *key != '\0' ? *last - 1 : -1;

	if (places->count == places->capacity)
	{
		places->capacity *= 2;
		places->all = repalloc_huge(places->all, places->capacity * sizeof(FilePlace));
	}
	if (previous >= 0)
		places->all[previous].next = places->count;
	place.is_first = previous < 0;
	places->all[places->count] = place;
	*last = ++places->count;
	return previous;
}

Aliases
aliases_create(void)
{
	return (Aliases){CurrentMemoryContext, string_map_create()};
}

void
aliases_add(Aliases *aliases, const char *alias, const char *key)
{
	MemoryContext caller = MemoryContextSwitchTo(aliases->memory);

	aliases->keys = lappend(aliases->keys, pstrdup(key));
	*string_map_enter(aliases->numbers, alias) = list_length(aliases->keys);
	MemoryContextSwitchTo(caller);
}

const char *
aliases_get(const Aliases *aliases, const char *alias)
{
	int number = string_map_get(aliases->numbers, alias);

	return number > 0 ? list_nth(aliases->keys, number - 1) : NULL;
}
