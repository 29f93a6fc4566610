/*
 * places.h
 *		Where in a file the rows or objects with each key are.
 */
#ifndef SKU_STORE_PLACES_H
#define SKU_STORE_PLACES_H

#include "lib/stringinfo.h"

#include "support/string_map.h"

typedef struct FilePlace
{
	int offset;
	int line;
	int next;		  /* with the same key; after the last comes the first */
	uint32 hash : 31; /* the caller's */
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

/* From other names to keys. */
typedef struct Aliases
{
	StringMap *offsets; /* in "keys", from 1 */
	StringInfo keys;	/* each with its terminator */
} Aliases;

/* Where there is none, these return NULL.  A place with the key "" stands alone. */
extern Places places_create(void);
extern FilePlace *places_add(Places *places, const char *key,
							 FilePlace place);					/* the previous */
extern FilePlace *places_take(Places *places, const char *key); /* the first, once */
extern FilePlace *places_next(const Places *places, const FilePlace *place);

extern Aliases aliases_create(void);
extern void aliases_add(Aliases *aliases, const char *alias, const char *key);
extern const char *aliases_get(const Aliases *aliases, const char *alias);

#endif /* SKU_STORE_PLACES_H */
