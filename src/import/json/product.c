/*
 * product.c
 *		Giving a file's JSON object our shape.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/json/json.h"

static bool
has_our_names(const JsonbValue *product)
{
	JsonbValue skus;
	JsonbValue first;

	if (!jv_field(product, "skus", &skus) || !jv_is_array(&skus) ||
		jv_length(&skus) == 0)
		return false;
	first = jv_element(&skus, 0);
	return jv_has_field(&first, "sku_id");
}

static void
inherit(JsonbValue *object, const JsonbValue *defaults)
{
	JvScan scan = jv_scan(defaults);
	JsonbValue added = jv_object();
	JsonbValue name;
	JsonbValue value;

	while (jv_next(&scan, &name, &value))
	{
		JsonbValue *own = jv_edit_field_len(object, JV_BYTES(&name));

		CHECK_FOR_INTERRUPTS();
		if (own == NULL || own->type == jbvNull)
			jv_set_len(own != NULL ? object : &added, JV_BYTES(&name), value);
		else if (jv_is_string(&name, "attrs") && jv_is_object(own) &&
				 jv_is_object(&value))
			inherit(own, &value);
	}
	jv_add_fields(object, &added);
}

/*
 * Appends a SKU for each innermost variant.  "name" is that of the list, or NULL for a
 * product's usual one.  "group" has the fields of the variants around it.
 */
static void
add_variants(Draft *draft, JsonbValue *list, const char *name, const JsonbValue *group,
			 SaidStatus of_group, JsonbValue *skus)
{
	int64 copies = jv_length(skus) + jv_length(list);

	check_stack_depth();
	text_check_size(draft->origin.line, copies * VARSIZE(jv_to_jsonb(group)));
	for (int i = 0; i < jv_length(list); i++)
	{
		JsonbValue variant = jv_element(list, i);
		const char *inner_name;
		JsonbValue inner;
		SaidStatus own;

		CHECK_FOR_INTERRUPTS();
		if (!jv_is_object(&variant))
		{
			jv_append(skus, variant);
			continue;
		}
		inner_name = json_variants_take(draft, &variant, &inner);
		if (name != NULL || inner_name != NULL)
			json_variant_name(&variant, name != NULL ? name : "");
		if (inner_name == NULL)
		{
			json_name_sku(draft, &variant);
			inherit(&variant, group);
			if (of_group.status != STATUS_IN_STOCK)
				availability_apply(draft, draft->origin.line, &variant, of_group);
			jv_append(skus, variant);
			continue;
		}
		json_name_group(draft, &variant);
		inherit(&variant, group);
		own = availability_read(draft, draft->origin.line, &variant, true);
		own.status = Max(own.status, of_group.status);
		add_variants(draft, &inner, inner_name, &variant, own, skus);
	}
}

/* A product with a price and no SKUs is its own only SKU. */
static void
make_only_sku(Draft *draft)
{
	JsonbValue sku = jv_object();

	json_name_only_sku(draft, &sku);
	if (!jv_has_field(&sku, "price") && !draft->reading->options.merge)
	{
		draft_fault(
			draft, draft->origin.line,
			"Give the file's name for either, as in {\"fields\": {\"skus\": \"items\"}} or {\"fields\": {\"price\": \"cost.amount\"}}.",
			"the product has no SKUs and no price");
		return;
	}
	jv_append(jv_set(&draft->doc, "skus", jv_array()), sku);
	if (!draft->reading->options.merge)
		report_once(&draft->reading->report, draft->origin.line,
					"a product that has a price and no SKUs becomes one SKU");
}

/* Returns whether the product had its variants under a name that says so. */
static bool
find_foreign_skus(Draft *draft)
{
	JsonbValue *given = draft_skus(draft);
	JsonbValue none = jv_object();
	JsonbValue skus = jv_array();
	const char *name = NULL;
	JsonbValue list;

	if (given == NULL && !draft_is_blank(jv_edit_field(&draft->doc, "skus")))
		return true;
	if (given != NULL && jv_length(given) > 0)
		list = *given;
	else if ((name = json_variants_take(draft, &draft->doc, &list)) == NULL)
	{
		make_only_sku(draft);
		return false;
	}
	add_variants(draft, &list, name, &none, (SaidStatus){0}, &skus);
	jv_set(&draft->doc, "skus", skus);
	return name == NULL;
}

static void
take_product_price(Draft *draft, JsonbValue *sku)
{
	JsonbValue price;

	if (jv_has_field(sku, "price") || !json_product_price(draft, &price))
		return;
	report_once(&draft->reading->report, draft->origin.line,
				"a SKU without a price takes its product's");
	jv_set(sku, "price", price);
}

/* A product's sale price is for the SKUs that have the product's price. */
static void
apply_sale(Draft *draft, JsonbValue *sku, const Sale *of_product)
{
	Sale sale = sale_read(draft, sku);
	JsonbValue usual;
	JsonbValue own;

	if (sale.name != NULL || of_product->name == NULL)
		sale_apply(draft, draft->origin.line, sku, &sale);
	else if (jv_length(draft_skus(draft)) == 1 ||
			 (json_product_price(draft, &usual) && jv_field(sku, "price", &own) &&
			  jv_equal(&usual, &own)))
		sale_apply(draft, draft->origin.line, sku, of_product);
	else
		report_warning(
			&draft->reading->report, draft->origin,
			"sale price %s was left out for a SKU that has a price of its own",
			jv_describe(&of_product->price));
}

static void
shape_foreign_skus(Draft *draft)
{
	bool has_named_list = find_foreign_skus(draft);
	JsonbValue *skus = draft_skus(draft);
	int line = draft->origin.line;
	JsonbValue *counted = NULL; /* a SKU with a quantity, if there is one */
	SaidStatus availability;
	Sale sale;

	for (int i = 0; skus != NULL && i < jv_length(skus); i++)
		if (counted == NULL || !jv_has_field(counted, "stock"))
			counted = jv_edit_element(skus, i);
	if (counted == NULL)
		return;
	availability =
		availability_read(draft, line, &draft->doc, draft_is_tracked(counted));
	sale = sale_read(draft, &draft->doc);

	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);

		if (!jv_is_object(sku))
			continue;
		take_product_price(draft, sku);
		availability_apply(draft, line, sku, availability);
		apply_sale(draft, sku, &sale);
		json_variants_check(draft, sku, sku);
		signs_check(draft, line, sku, sku);
	}

	/* Beside a list of SKUs, lists of colours or sizes are only summaries. */
	if (!has_named_list)
		json_variants_check(draft, &draft->doc, counted);
	signs_check(draft, line, &draft->doc, counted);
	if (jv_length(skus) > 1 && draft_hoist_shared_fields(draft))
		report_once(
			&draft->reading->report, line,
			"fields that all SKUs of a product share were moved to the product");
}

/* A document that was written for us means its fields and its statuses. */
static void
shape_own_skus(Draft *draft)
{
	JsonbValue *skus = draft_skus(draft);
	SaidStatus of_product = {0};
	bool has_read_product = false;

	for (int i = 0; skus != NULL && i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);

		CHECK_FOR_INTERRUPTS();
		if (!jv_is_object(sku))
			continue;
		json_name_sku(draft, sku);
		take_product_price(draft, sku);
		if (jv_has_field(sku, "status"))
		{
			report_source(&draft->reading->report, SOURCE_STATUS, "status");
			continue;
		}
		if (!has_read_product)
			of_product =
				availability_read(draft, draft->origin.line, &draft->doc, true);
		has_read_product = true;
		availability_apply(draft, draft->origin.line, sku, of_product);
	}
}

void
json_product_shape(Draft *draft)
{
	JsonbValue *product = &draft->doc;
	JsonbValue inner;
	bool is_shopify;
	bool is_foreign;

	if (!jv_is_object(product))
	{
		draft_fault(draft, draft->origin.line, NULL, "%s is not a product",
					jv_describe(product));
		return;
	}
	if (jv_length(product) == 1 &&
		(jv_field(product, "product", &inner) || jv_field(product, "data", &inner)) &&
		jv_is_object(&inner))
		*product = inner;

	is_shopify = json_shopify_detect(product);
	is_foreign = !has_our_names(product);
	if (is_foreign)
		json_foreign_refuse(product);
	json_name_product(draft, !is_shopify);
	if (is_shopify)
	{
		json_shopify_shape(draft);
		return;
	}

	if (jv_field(product, "_id", &inner))
		draft->origin.product = attr_value_spelling(&inner);
	if (is_foreign)
		shape_foreign_skus(draft);
	else
		shape_own_skus(draft);
}
