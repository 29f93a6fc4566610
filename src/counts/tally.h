/*
 * tally.h
 *		What the ledger knows of each SKU since a count was taken.
 */
#ifndef SKU_STORE_TALLY_H
#define SKU_STORE_TALLY_H

#include "document/state.h"
#include "table/ledger.h"

typedef struct Tally
{
	int64 moved; /* table/ledger.c explains these two */
	int64 shelved;
	int64 ordered;			/* what orders took off any shelf, less their returns */
	TimestampTz counted_at; /* of the latest count, or DT_NOBEGIN */
} Tally;

typedef struct Tallies Tallies;

/* This reads with the active snapshot, checks no policies, and needs SPI. */
extern Tallies *tallies_read(const Companion *ledger, List *product_ids,
							 TimestampTz since);

/* "location" may be ANY_LOCATION, for all of them. */
extern Tally tallies_find(const Tallies *tallies, const char *product_id,
						  const Sku *sku, int location);

#endif /* SKU_STORE_TALLY_H */
