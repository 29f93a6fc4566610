/*
 * stocktake.h
 *		Turning counts into stock.  All of this needs an SPI connection.
 *
 * Begin once.  Then, for as many products at a time as memory allows: lock them, read
 * their tallies, apply their counts in memory, and write those that changed.
 */
#ifndef SKU_STORE_STOCKTAKE_H
#define SKU_STORE_STOCKTAKE_H

#include "counts/tally.h"

typedef enum StocktakeKind
{
	STOCKTAKE_SELLABLE,
	STOCKTAKE_ON_HAND /* with the units of open holds */
} StocktakeKind;

typedef struct Stocktake
{
	const Catalog *catalog;
	const Companion *ledger; /* or NULL */
	TimestampTz counted_at;	 /* or COUNTED_NOW */
	bool dry_run;			 /* leaves no note in the ledger, and needs no locks */
	Tallies *tallies;
} Stocktake;

/* "counted_at" may be NULL.  Sets the cause of the writes that follow. */
extern Stocktake *stocktake_begin(const Catalog *catalog, Reason reason,
								  const TimestampTz *counted_at);

/* Raises 0A000 if the catalog cannot take a STOCKTAKE_ON_HAND. */
extern void stocktake_require_on_hand(const Stocktake *stocktake);

/* The tallies last as long as the current memory context. */
extern void stocktake_read(Stocktake *stocktake, List *locked_product_ids);

/* Whether a later count of the SKU has been applied. */
extern bool stocktake_is_stale(const Stocktake *stocktake, const char *product_id,
							   const char *sku_id);

/* For a count that is not stale.  Edits a valid SKU, and tells whether it changed. */
extern bool stocktake_apply(const Stocktake *stocktake, const char *product_id,
							JsonbValue *sku, StocktakeKind kind, int32 units);

#endif /* SKU_STORE_STOCKTAKE_H */
