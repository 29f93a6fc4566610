/*
 * offer.c
 *		A product as a shopper sees it.
 */
#include "postgres.h"

#include "document/offer.h"

static bool
has_status(const JsonbValue *sku, SkuStatus status)
{
	JsonbValue value;

	return jv_field(sku, "status", &value) && jv_is_string(&value, status_name(status));
}

bool
product_keep_listed(JsonbValue *product)
{
	JsonbValue skus = product_skus(product);
	JsonbValue kept = jv_array();
	JvScan scan = jv_scan(&skus);
	JsonbValue sku;

	while (jv_next(&scan, NULL, &sku))
	{
		if (!has_status(&sku, STATUS_OFF_SHELF))
			jv_append(&kept, sku);
	}
	if (jv_length(&kept) == 0)
		return false;
	if (jv_length(&kept) < scan.length)
		jv_set(product, "skus", kept);
	return true;
}

Offer
product_offer(const JsonbValue *product, const Bitmapset *chosen, bool highest)
{
	JsonbValue skus = product_skus(product);
	Offer offer = {0};

	for (int i = -1; (i = bms_next_member(chosen, i)) >= 0;)
	{
		JsonbValue element = jv_element(&skus, i);
		Sku sku = sku_read(&element);
		Price price = sku_price(&sku);

		if (offer.number == NULL ||
			(highest ? price >= offer.price : price <= offer.price))
		{
			offer.price = price;
			offer.number = sku.price;
		}
		offer.in_stock |= sku.status == STATUS_IN_STOCK;
	}
	return offer;
}
