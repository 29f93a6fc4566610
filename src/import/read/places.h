/*
 * places.h
 *		Where in a file the parts of each product are.
 */
#ifndef SKU_STORE_PLACES_H
#define SKU_STORE_PLACES_H

#include "nodes/pg_list.h"

#include "support/string_map.h"

typedef struct FilePlace
{
	int offset;
	int line;
	int next; /* with the same key; 0 for none */
	uint32 attrs_hash : 31;
	uint32 is_first : 1;
} FilePlace;

/* Both live in the memory context in which they were created. */
typedef struct Places
{
	FilePlace *all; /* in the order of the file */
	int count;
	int capacity;
	StringMap *lasts; /* by key: a place's index + 1 */
} Places;

typedef struct Aliases
{
	MemoryContext memory;
	StringMap *numbers; /* of the keys, from 1 */
	List *keys;
} Aliases;

extern Places places_create(void);

/* Returns the index of the key's previous place, or -1.  The key "" has none. */
extern int places_add(Places *places, const char *key, FilePlace place);

extern Aliases aliases_create(void);
extern void aliases_add(Aliases *aliases, const char *alias, const char *key);
extern const char *aliases_get(const Aliases *aliases, const char *alias); /* or NULL */

#endif /* SKU_STORE_PLACES_H */
