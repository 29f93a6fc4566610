/*
 * tally.h
 *		What the companion tables know of each SKU: its holds, and its recent past.
 *
 * These read with the active snapshot, check no policies, and need an SPI connection.
 */
#ifndef SKU_STORE_TALLY_H
#define SKU_STORE_TALLY_H

#include "stock/ledger.h"

typedef struct Tally
{
	int64 held;
	bool untracked_holds; /* some of those units took no stock */

	/* Since the time that was asked about; ledger.c explains the first two. */
	int64 moved;
	int64 shelved;
	TimestampTz counted_at; /* of the latest count, or DT_NOBEGIN */
} Tally;

typedef struct Tallies Tallies;

extern Tallies *tallies_of_holds(const Catalog *catalog);
extern void tallies_add_past(Tallies *tallies, const Companion *ledger,
							 List *product_ids, TimestampTz since);
extern Tally tallies_find(const Tallies *tallies, const char *product_id,
						  const char *sku_id);

#endif /* SKU_STORE_TALLY_H */
