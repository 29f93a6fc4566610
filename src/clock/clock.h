/*
 * clock.h
 *		The background worker that does what is due.
 */
#ifndef SKU_STORE_CLOCK_H
#define SKU_STORE_CLOCK_H

#include "support/alarm.h"
#include "table/table.h"

/* One kind of thing that falls due.  Both functions run as the catalog's owner. */
typedef struct Chore
{
	const char *name;

	/*
	 * Leaves the first rows of (time, id) after ($1, $2) in SPI_tuptable, at most $3,
	 * and counts them.
	 */
	uint64 (*list)(const Catalog *catalog, const Args *args);

	/* False if it must be tried again. */
	bool (*carry_out)(const Catalog *catalog, const char *id);
} Chore;

/* chores.c */
extern const Chore lapse_holds;
extern const Chore turn_windows;

/* visit.c: does what is due in this database, and returns when more will be */
extern TimestampTz visit_database(void);

#endif /* SKU_STORE_CLOCK_H */
