/*
 * basket.h
 *		The products that some lines name: locked in id order, changed in
 *		memory, and written once each.  All of this needs an SPI connection.
 */
#ifndef SKU_STORE_BASKET_H
#define SKU_STORE_BASKET_H

#include "stock/lines.h"
#include "table/ledger.h"

typedef struct Basket Basket;

/* A line's SKU, as the basket has it now. */
typedef struct Pick
{
	JsonbValue *product;
	int index;
	Sku sku;
	Units units;
} Pick;

/* Asked about a product that another transaction has locked. */
typedef bool (*ShouldWait)(const Catalog *catalog);

/* Here the lines may come in any order.  Without "should_wait" it always waits. */
extern Basket *basket_lock(const Catalog *catalog, List *lines, ShouldWait should_wait);

/* Whether it gave up waiting for a product of these lines. */
extern bool basket_skipped_any(const Basket *basket, List *lines);

/* Its own copy, whose cause is that of the next write. */
extern Catalog *basket_catalog(Basket *basket);

/* Describes the line's SKU in the line; or else gives the line its refusal. */
extern bool basket_pick(Basket *basket, Line *line, Pick *pick);

/* Each changes a picked SKU, and brings the pick and the line up to date. */
extern void basket_move(Basket *basket, Line *line, Pick *pick, Stage from, Stage to,
						int64 count);
extern void basket_store(Line *line, Pick *pick); /* its units */

/* An entry for the ledger that no change of a document would give. */
extern void basket_note(Basket *basket, const Line *line, const Pick *pick,
						LedgerEntry entry);

extern void basket_write(Basket *basket);
extern int64 basket_version(const Basket *basket, const Line *line);

#endif /* SKU_STORE_BASKET_H */
