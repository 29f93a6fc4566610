/*
 * places.c
 *		Where in a file the rows or objects with each key are.
 */
#include "postgres.h"

#include "formats/places.h"

Places
places_create(void)
{
	return (Places){palloc(sizeof(FilePlace)), .capacity = 1,
					.lasts = string_map_create()};
}

FilePlace *
places_add(Places *places, const char *key, FilePlace place)
{
	int *last = string_map_enter(places->lasts, key);
	FilePlace *previous = NULL;

	if (places->count == places->capacity)
	{
		places->capacity *= 2;
		places->all = repalloc_huge(places->all, places->capacity * sizeof(FilePlace));
	}
	place.is_first = *key == '\0' || *last == 0;
	place.next = places->count;
	if (!place.is_first)
	{
		previous = &places->all[*last - 1];
		place.next = previous->next;
		previous->next = places->count;
	}
	places->all[places->count] = place;
	*last = ++places->count;
	return previous;
}

FilePlace *
places_take(Places *places, const char *key)
{
	int last = *key != '\0' ? string_map_get(places->lasts, key) : 0;

	if (last == 0)
		return NULL;
	*string_map_enter(places->lasts, key) = 0;
	return &places->all[places->all[last - 1].next];
}

FilePlace *
places_next(const Places *places, const FilePlace *place)
{
	return places->all[place->next].is_first ? NULL : &places->all[place->next];
}

Aliases
aliases_create(void)
{
	return (Aliases){string_map_create(), makeStringInfo()};
}

void
aliases_add(Aliases *aliases, const char *alias, const char *key)
{
	*string_map_enter(aliases->offsets, alias) = aliases->keys->len + 1;
	appendBinaryStringInfo(aliases->keys, key, (int) strlen(key) + 1);
}

const char *
aliases_get(const Aliases *aliases, const char *alias)
{
	int offset = string_map_get(aliases->offsets, alias);

	return offset > 0 ? aliases->keys->data + offset - 1 : NULL;
}
