/*
 * product.c
 *		Reading the fixed fields of a product.
 */
#include "postgres.h"

#include "document/product.h"

static const char *const status_names[STATUS_COUNT] = {
	[STATUS_IN_STOCK] = "in_stock",
	[STATUS_OUT_OF_STOCK] = "out_of_stock",
	[STATUS_OFF_SHELF] = "off_shelf",
};

pg_noreturn static void
report_not_a_product(const char *field)
{
	ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
			errmsg("document is not a product"),
			errdetail("Field \"%s\" is missing or invalid.", field),
			errhint("Cast it to sku_store.product to see what is wrong."));
}

JsonbValue
product_id(const JsonbValue *product)
{
	JsonbValue id;

	if (!jv_field(product, "_id", &id) || id.type != jbvString)
		report_not_a_product("_id");
	return id;
}

JsonbValue
product_skus(const JsonbValue *product)
{
	JsonbValue skus;

	if (!jv_field(product, "skus", &skus) || !jv_is_array(&skus) ||
		jv_length(&skus) == 0)
		report_not_a_product("skus");
	return skus;
}

int
product_find_sku(const JsonbValue *product, const char *sku_id, int len, Sku *sku)
{
	JsonbValue wanted = jv_string_len(sku_id, len);
	JsonbValue skus = product_skus(product);
	JvScan scan = jv_scan(&skus);
	JsonbValue element;
	JsonbValue id;

	for (int i = 0; jv_next(&scan, NULL, &element); i++)
	{
		if (jv_field(&element, "sku_id", &id) && jv_equal(&id, &wanted))
		{
			*sku = sku_read(&element);
			return i;
		}
	}
	return -1;
}

Sku
product_sku(const JsonbValue *product, int sku_index)
{
	JsonbValue skus = product_skus(product);
	JsonbValue sku = jv_element(&skus, sku_index);

	return sku_read(&sku);
}

SkuList
product_read_skus(const JsonbValue *product)
{
	JsonbValue skus = product != NULL ? product_skus(product) : jv_array();
	JvScan scan = jv_scan(&skus);
	SkuList list = {.skus = palloc(scan.length * sizeof(Sku))};
	JsonbValue sku;

	while (jv_next(&scan, NULL, &sku))
		list.skus[list.count++] = sku_read(&sku);
	return list;
}

JsonbValue *
product_edit_sku(JsonbValue *product, int sku_index)
{
	return jv_edit_element(jv_edit_field(product, "skus"), sku_index);
}

/* Finds the fixed fields in one pass.  A non-object has none. */
SkuFields
sku_fields(const JsonbValue *sku)
{
	SkuFields fields = {0};
	JsonbValue key;
	JsonbValue value;
	JvScan scan;

	if (!jv_is_object(sku))
		return fields;
	scan = jv_scan(sku);
	while (jv_next(&scan, &key, &value))
	{
		SkuField field;

		if (jv_is_string(&key, "attrs"))
			field = SKU_ATTRS;
		else if (jv_is_string(&key, "price"))
			field = SKU_PRICE;
		else if (jv_is_string(&key, "stock"))
			field = SKU_STOCK;
		else if (jv_is_string(&key, "sku_id"))
			field = SKU_ID;
		else if (jv_is_string(&key, "status"))
			field = SKU_STATUS;
		else
		{
			if (jv_is_string(&key, STATE_FIELD))
				fields.state = value;
			continue;
		}
		fields.present[field] = true;
		fields.value[field] = value;
	}
	return fields;
}

Sku
sku_read(const JsonbValue *value)
{
	SkuFields fields = sku_fields(value);
	Sku sku = {.whole = *value,
			   .state = fields.state,
			   .sku_id = fields.value[SKU_ID],
			   .attrs = fields.value[SKU_ATTRS],
			   .stock = number_to_stock(&fields.value[SKU_STOCK])};

	if (sku.sku_id.type != jbvString)
		report_not_a_product("skus.sku_id");
	if (!jv_is_object(&sku.attrs))
		report_not_a_product("skus.attrs");
	if (fields.value[SKU_PRICE].type != jbvNumeric)
		report_not_a_product("skus.price");
	if (!fields.present[SKU_STOCK] || sku.stock == STOCK_INVALID)
		report_not_a_product("skus.stock");
	if (!status_parse(&fields.value[SKU_STATUS], &sku.status))
		report_not_a_product("skus.status");
	sku.price = fields.value[SKU_PRICE].val.numeric;
	return sku;
}

Price
sku_price(const Sku *sku)
{
	Price price;

	if (!number_to_price(sku->price, &price))
		report_not_a_product("skus.price");
	return price;
}

const char *
status_name(SkuStatus status)
{
	return status_names[status];
}

bool
status_parse(const JsonbValue *value, SkuStatus *status)
{
	for (int i = 0; i < STATUS_COUNT; i++)
	{
		if (jv_is_string(value, status_names[i]))
		{
			*status = (SkuStatus) i;
			return true;
		}
	}
	return false;
}

/* The status of a SKU that had "status", once its stock is "stock". */
SkuStatus
status_following(SkuStatus status, int32 stock)
{
	if (status == STATUS_OFF_SHELF || stock == STOCK_UNTRACKED)
		return status;
	return stock > 0 ? STATUS_IN_STOCK : STATUS_OUT_OF_STOCK;
}
