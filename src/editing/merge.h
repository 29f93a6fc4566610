/*
 * merge.h
 *		Making two values of an attribute one.
 */
#ifndef SKU_STORE_MERGE_H
#define SKU_STORE_MERGE_H

#include "table/companion.h"

/* The products of one catalog that have a code which is to go. */
typedef struct Bearers
{
	Catalog *catalog;
	List *ids; /* of char *, in id order */
} Bearers;

typedef struct Merge
{
	Args given; /* attr, code and into_code, as the caller spelled them */
	char *attr;
	char *source; /* NULL if the vocabulary has this merge already */
	char *target;
	ArrayType *earlier; /* the codes that were merged into the source before */
	List *bearers;		/* of Bearers * */
} Merge;

/* merge_rights.c: who looks for the products of a catalog, and who changes them */
extern FormerRole merge_become_seeker(const Merge *merge, const Catalog *catalog);
extern FormerRole merge_become_writer(const Catalog *catalog);
pg_noreturn extern void merge_refuse(const Merge *merge, const Catalog *catalog,
									 const char *reason);

/* merge_locks.c: fills in the rest from "given", and locks all that is to change */
extern void merge_lock(Merge *merge);

/* merge_search.c: these need an SPI connection, and read what is committed by now */
extern void merge_plan(Merge *merge);
extern List *merge_list_catalogs(void);							   /* of OIDs */
extern Bearers *merge_find_bearers(const Merge *merge, Oid relid); /* or NULL */
extern void merge_check_missed(const Merge *merge, const Catalog *catalog,
							   const char *id);

#endif /* SKU_STORE_MERGE_H */
