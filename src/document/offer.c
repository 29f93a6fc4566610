/*
 * offer.c
 *		A product as a shopper sees it.
 */
#include "postgres.h"

#include "fmgr.h"

#include "document/offer.h"

PG_FUNCTION_INFO_V1(sku_listed_only);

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

Datum
sku_listed_only(PG_FUNCTION_ARGS)
{
	Jsonb *doc = PG_GETARG_JSONB_P(0);
	JsonbValue product = jv_root(doc);

	if (!product_keep_listed(&product))
		PG_RETURN_NULL();
	PG_RETURN_JSONB_P(product.type == jbvBinary ? doc : jv_to_jsonb(&product));
}
