/*
 * count_state.c
 *		What a stocktake leaves in a SKU beside its stock.
 *
 * It is in the document so that a restock stays one UPDATE of one row, and so that a
 * catalog needs no other table for a stocktake.
 */
#include "postgres.h"

#include "document/product.h"

/* Plain SQL can raise the stock and leave the field, which then is out of date. */
CountState
count_state_read(const JsonbValue *field, int32 stock)
{
	CountState state = {0};
	JsonbValue value;

	if (stock == 0 && jv_field(field, "shortfall", &value))
		state.shortfall = Max(number_to_stock(&value), 0);
	state.untracked_holds =
		stock != STOCK_UNTRACKED && jv_field(field, "untracked_holds", &value);
	return state;
}

void
count_state_write(JsonbValue *sku, CountState state)
{
	JsonbValue field = jv_object();

	if (state.shortfall > 0)
		jv_set(&field, "shortfall", jv_integer(state.shortfall));
	if (state.untracked_holds)
		jv_set(&field, "untracked_holds", jv_bool(true));

	if (jv_length(&field) > 0)
		jv_set(sku, COUNT_STATE_FIELD, field);
	else
		jv_remove(sku, COUNT_STATE_FIELD);
}

Jsonb *
product_without_count_state(Jsonb *doc)
{
	JsonbValue product = jv_root(doc);
	JsonbValue skus = product_skus(&product);
	JvScan scan = jv_scan(&skus);
	JsonbValue sku;

	for (int i = 0; jv_next(&scan, NULL, &sku); i++)
		if (jv_has_field(&sku, COUNT_STATE_FIELD))
			jv_remove(product_edit_sku(&product, i), COUNT_STATE_FIELD);
	return product.type == jbvBinary ? doc : jv_to_jsonb(&product);
}
