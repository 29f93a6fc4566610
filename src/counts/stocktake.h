/*
 * stocktake.h
 *		Turning counts into stock.  All of this needs an SPI connection.
 *
 * Begin once.  Then, for as many products at a time as memory allows: lock them, read
 * their past, apply their counts in memory, and write those that changed.
 */
#ifndef SKU_STORE_STOCKTAKE_H
#define SKU_STORE_STOCKTAKE_H

#include "counts/tally.h"

typedef enum StocktakeKind
{
	STOCKTAKE_SELLABLE,
	STOCKTAKE_ON_HAND /* with the promised units */
} StocktakeKind;

typedef struct Count
{
	StocktakeKind kind;
	int32 units;
	int location; /* of STOCKTAKE_ON_HAND */
	bool is_new;  /* the SKU is being created, and so has no past */
} Count;

typedef struct Stocktake
{
	const Catalog *catalog;
	const Companion *ledger; /* or NULL */
	bool dry_run;			 /* leaves no note in the ledger, and needs no locks */
	Tallies *tallies;		 /* NULL unless the counts are older than the call */
} Stocktake;

/* "counted_at" may be NULL.  Sets the catalog's cause. */
extern Stocktake *stocktake_begin(Catalog *catalog, Reason reason,
								  const TimestampTz *counted_at);

/* The location that a count of the shelf names, or may leave NULL; or an error. */
extern int stocktake_location(const Stocktake *stocktake, const char *code);

/* What it reads lasts as long as the current memory context. */
extern void stocktake_read(Stocktake *stocktake, List *locked_product_ids);

/* Whether a later count of that SKU of a valid product has been applied. */
extern bool stocktake_is_stale(const Stocktake *stocktake, const JsonbValue *product,
							   int index, const Count *count);

/*
 * Whether a sellable stock rises beside promised units.  Its sender may not know of
 * them, and mean the shelf.
 */
extern bool stocktake_may_resell(const Stocktake *stocktake, const JsonbValue *product,
								 int index, const Count *count);

/*
 * Each edits the product, and tells whether it changed.  The count must not be
 * stale.
 */
extern bool stocktake_apply(const Stocktake *stocktake, JsonbValue *product, int index,
							const Count *count);
extern bool stocktake_set_limits(const Stocktake *stocktake, JsonbValue *product,
								 int index, int32 backorder_limit,
								 int32 safety_stock); /* -1 leaves one as it is */

#endif /* SKU_STORE_STOCKTAKE_H */
