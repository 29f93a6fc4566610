/*
 * string_map.h
 *		A hash table from strings of any length to integers.
 */
#ifndef SKU_STORE_STRING_MAP_H
#define SKU_STORE_STRING_MAP_H

typedef struct strings_hash StringMap;

/* The map and its copies of the keys live in the current memory context. */
extern StringMap *string_map_create(void);

/* The key's value, 0 for a new key.  The pointer is good until the next call. */
extern int *string_map_enter(StringMap *map, const char *key);

/* The key's value, or 0. */
extern int string_map_get(StringMap *map, const char *key);

#endif /* SKU_STORE_STRING_MAP_H */
