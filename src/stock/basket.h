/*
 * basket.h
 *		The products that some lines name: locked in id order, changed in
 *		memory, and written once each.  All of this needs an SPI connection.
 */
#ifndef SKU_STORE_BASKET_H
#define SKU_STORE_BASKET_H

#include "stock/movement.h"
#include "table/table.h"

typedef struct Basket Basket;

/* Asked about a product that another transaction has locked. */
typedef bool (*ShouldWait)(const Catalog *catalog);

/* Here the lines may come in any order.  Without "should_wait" it always waits. */
extern Basket *basket_lock(const Catalog *catalog, List *lines, ShouldWait should_wait);

/* Whether it gave up waiting for a product of these lines. */
extern bool basket_skipped_any(const Basket *basket, List *lines);

/* Each fills in the line's answer. */
extern void basket_judge(const Basket *basket, Movement movement, Line *line);
extern void basket_apply(Basket *basket, Movement movement, Line *line);

extern void basket_write(Basket *basket);
extern int64 basket_version(const Basket *basket, const Line *line);

#endif /* SKU_STORE_BASKET_H */
