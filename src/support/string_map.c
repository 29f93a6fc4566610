/*
 * string_map.c
 *		A hash table from strings of any length to integers.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "support/string_map.h"

typedef struct StringEntry
{
	const char *key;
	int value;
	char status;
} StringEntry;

#define SH_PREFIX strings
#define SH_ELEMENT_TYPE StringEntry
#define SH_KEY_TYPE const char *
#define SH_KEY key
#define SH_HASH_KEY(map, text) hash_bytes((const unsigned char *) (text), strlen(text))
#define SH_EQUAL(map, a, b) (strcmp(a, b) == 0)
#define SH_SCOPE static inline
#define SH_DECLARE
#define SH_DEFINE
#include "lib/simplehash.h"

StringMap *
string_map_create(void)
{
	return strings_create(CurrentMemoryContext, 16, NULL);
}

int *
string_map_enter(StringMap *map, const char *key)
{
	bool found;
	StringEntry *entry = strings_insert(map, key, &found);

	if (!found)
	{
		entry->key = MemoryContextStrdup(map->ctx, key);
		entry->value = 0;
	}
	return &entry->value;
}

int
string_map_get(StringMap *map, const char *key)
{
	StringEntry *entry = strings_lookup(map, key);

	return entry != NULL ? entry->value : 0;
}
