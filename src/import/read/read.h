/*
 * read.h
 *		Making drafts of a file's products, as its mapping says.
 *
 * Readers know nothing of modes or of stored products.
 */
#ifndef SKU_STORE_READ_H
#define SKU_STORE_READ_H

#include "import/draft/draft.h"
#include "import/mapping/mapping.h"

/* One file on its way through a reader. */
typedef struct Reading
{
	FileText text;
	Mapping mapping;
	MemoryContext scratch; /* for one product */
	int line;			   /* being worked on, or 0; for the context of errors */

	/* Where each finished draft goes. */
	void (*take)(Draft *draft, void *taker);
	void *taker;
} Reading;

/* json_file.c */
extern bool json_file_detect(FileText text);

/* json.c, sheet.c: these decide the mapping first */
extern void json_read(Reading *reading);
extern void sheet_read(Reading *reading);

#endif /* SKU_STORE_READ_H */
