/*
 * json_file.h
 *		Finding the records in a JSON file.
 */
#ifndef SKU_STORE_JSON_FILE_H
#define SKU_STORE_JSON_FILE_H

#include "formats/text.h"
#include "jsonb/jv.h"

/* The names by which records are told from what is around them, between "|". */
typedef struct Envelope
{
	const char *list;		  /* surely of records */
	const char *lists;		  /* likely so */
	const char *wrappers;	  /* of one record */
	const char *record_names; /* which only a record has */
	const char *likely_names; /* which mostly a record has */
} Envelope;

typedef enum JsonOddity
{
	JSON_REPEATED_KEY,
	JSON_OTHER_FIELD, /* beside the list of records */
	JSON_DAMAGED_LINE
} JsonOddity;

/* A pass over a file's records. */
typedef struct JsonWalk
{
	FileText text;
	const Envelope *envelope;
	int *line; /* is set to that of the record being read, or 0 */
	void (*visit)(struct JsonWalk *walk, JsonbValue *record);
	void *state;
	void (*notice)(void *listener, JsonOddity oddity, int line,
				   const char *detail); /* or NULL */
	void *listener;
	const char *start;	   /* of the record */
	MemoryContext scratch; /* which is reset after each */
} JsonWalk;

extern bool json_file_detect(FileText text);
extern void json_file_walk(JsonWalk walk);

/* The name of the list of its parent that a line belongs in. */
typedef const char *(*JsonPlacer)(JsonbValue *child);

/* json_nest.c: returns how many lines name a parent that the file lacks */
extern int json_nest_walk(JsonWalk walk, const char *parent_field, JsonPlacer list_for);

#endif /* SKU_STORE_JSON_FILE_H */
