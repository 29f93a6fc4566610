/*
 * offer.h
 *		A product as a shopper sees it.
 */
#ifndef SKU_STORE_OFFER_H
#define SKU_STORE_OFFER_H

#include "nodes/bitmapset.h"

#include "document/product.h"

/* What some of a product's SKUs offer together. */
typedef struct Offer
{
	Price price;	/* the lowest, or the highest */
	Numeric number; /* that price as it is stored; NULL if there is no SKU */
	bool in_stock;
} Offer;

/* Takes out the SKUs that are off_shelf; false, and no change, if that is all. */
extern bool product_keep_listed(JsonbValue *product);

extern Offer product_offer(const JsonbValue *product, const Bitmapset *chosen,
						   bool highest);

#endif /* SKU_STORE_OFFER_H */
