/*
 * normalize.c
 *		From what a caller sends to what the domains accept.
 *
 * This mends spellings and statuses.  Whatever else is wrong it passes on as it
 * is, for validate.c to report.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/settle.h"
#include "document/window.h"
#include "vocabulary/vocabulary.h"

char *
attr_value_spelling(const JsonbValue *value)
{
	switch (value->type)
	{
		case jbvString:
			return jv_cstring(value);
		case jbvNumeric:
			return numeric_normalize(value->val.numeric);
		case jbvBool:
			return pstrdup(value->val.boolean ? "true" : "false");
		default:
			return NULL;
	}
}

static bool
had_value(const Sku *stored, const char *attr, const char *code)
{
	JsonbValue value;

	return stored != NULL && jv_field(&stored->attrs, attr, &value) &&
		   jv_is_string(&value, code);
}

static bool
add_attr(const Location *location, const JsonbValue *name, const JsonbValue *value,
		 const Sku *stored, JsonbValue *attrs)
{
	char *attr = vocabulary_resolve_attr(JV_BYTES(name));
	char *spelling = attr_value_spelling(value);
	JsonbValue spelled;
	JsonbValue earlier;
	char *code;
	bool retired;

	if (attr == NULL)
		return problem_unknown_attr(location, name);
	if (spelling == NULL)
		return problem_invalid_value(location, attr, value);

	spelled = jv_string(spelling);
	code = vocabulary_resolve_value(attr, JV_BYTES(&spelled), &retired);
	if (code != NULL && location->sku != NULL && !had_value(stored, attr, code))
		code = vocabulary_pin_value(attr, code, &retired);
	if (code == NULL)
		return problem_invalid_value(location, attr, &spelled);
	if (retired && !had_value(stored, attr, code))
		return problem_at(
			location,
			"Only SKUs that already have it keep it. sku_store.define_value() brings it back.",
			"value \"%s\" of attribute \"%s\" is retired", code, attr);
	if (jv_field(attrs, attr, &earlier) && !jv_is_string(&earlier, code))
		return problem_at(location, NULL,
						  "attribute \"%s\" is given twice, as \"%.*s\" and as \"%s\"",
						  attr, JV_FORMAT(&earlier), code);
	jv_set(attrs, attr, jv_string(code));
	return true;
}

static bool
normalize_attrs(const Location *location, const JsonbValue *input, const Sku *stored,
				JsonbValue *attrs)
{
	JsonbValue name;
	JsonbValue value;
	JvScan scan;

	if (!jv_is_object(input))
		return problem_attrs_not_object(location, input);

	*attrs = jv_object();
	scan = jv_scan(input);
	while (jv_next(&scan, &name, &value))
	{
		CHECK_FOR_INTERRUPTS();
		if (!add_attr(location, &name, &value, stored, attrs))
			return false;
	}
	return true;
}

/* The number in a copy from when the SKU was tracked says nothing new. */
static bool
starts_tracking(const SkuFields *given, const Sku *stored)
{
	int64 moves = sku_moves(&(Sku){.state = given->state});

	return stored->stock == STOCK_UNTRACKED &&
		   (moves == 0 || moves == sku_moves(stored));
}

/* A closed SKU that needs no mending stays closed, and is copied as bytes. */
static void
mend_field(JsonbValue *sku, const char *name, const JsonbValue *given, JsonbValue value)
{
	if (given == NULL || !jv_same_bytes(given, &value))
		jv_set(sku, name, value);
}

static void
mend_stock(JsonbValue *sku, const Sku *stored, StockRule rule)
{
	SkuFields given = sku_fields(sku);
	int32 stock = number_to_stock(&given.value[SKU_STOCK]);
	SkuStatus status = stored != NULL ? stored->status : STATUS_IN_STOCK;

	if (!jv_is_object(sku) || stock == STOCK_INVALID)
		return;
	if (given.present[SKU_STATUS] && !status_parse(&given.value[SKU_STATUS], &status))
		return;

	if (stored != NULL && rule == KEEP_LIVE_STOCK)
		stock = starts_tracking(&given, stored) ? stock : stored->stock;
	else if (!given.present[SKU_STOCK])
		return;
	mend_field(sku, "stock", given.present[SKU_STOCK] ? &given.value[SKU_STOCK] : NULL,
			   stock == STOCK_UNTRACKED ? jv_null() : jv_integer(stock));
	mend_field(sku, "status", &given.value[SKU_STATUS],
			   jv_string(status_name(status_following(status, stock))));
}

static bool
normalize_skus(JsonbValue *skus, const JsonbValue *product, const SkuList *stored,
			   StockRule rule, Problem *problem)
{
	const Sku **matches = skus_match(skus, stored);
	bool is_respelled = false;

	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);
		Location location = {problem, product, sku, i};
		JsonbValue given;
		JsonbValue attrs = jv_null();

		if (sku->type == jbvObject)
			*sku = jv_copy_level(sku);
		if (!jv_field(sku, "attrs", &given))
			continue;
		if (!normalize_attrs(&location, &given, matches[i], &attrs))
			return false;
		if (jv_equal(&given, &attrs))
			continue;
		jv_set(sku, "attrs", attrs);
		is_respelled = true;
	}

	/* A renamed SKU may show only now that its attrs are spelled as the stored ones. */
	if (is_respelled)
		matches = skus_match(skus, stored);
	for (int i = 0; i < jv_length(skus); i++)
		mend_stock(jv_edit_element(skus, i), matches[i], rule);
	return true;
}

Jsonb *
product_normalize(const JsonbValue *input, const JsonbValue *stored,
				  StockRule stock_rule, Problem *problem)
{
	JsonbValue product = *input;
	JsonbValue skus;
	Jsonb *result;

	if (jv_field(input, "skus", &skus) && jv_is_array(&skus) &&
		jv_length(&skus) <= MAX_SKUS)
	{
		SkuList stored_skus = product_read_skus(stored);

		skus = jv_copy_level(&skus);
		if (!normalize_skus(&skus, input, &stored_skus, stock_rule, problem))
			return NULL;
		product = jv_copy_level(input);
		jv_set(&product, "skus", skus);
		if (!product_settle_windows(&product, stored, problem))
			return NULL;
	}

	result = jv_to_jsonb(&product);
	product = jv_root(result);
	if (!product_check(&product, problem))
		return NULL;
	product_settle(&product, stored, stock_rule);
	return product.type == jbvBinary ? result : jv_to_jsonb(&product);
}

Jsonb *
attrs_normalize_for(const Sku *stored, const JsonbValue *input, Problem *problem)
{
	Location location = {problem, .sku = stored != NULL ? &stored->whole : NULL};
	JsonbValue attrs;

	return normalize_attrs(&location, input, stored, &attrs) ? jv_to_jsonb(&attrs) :
															   NULL;
}

Jsonb *
attrs_normalize(const JsonbValue *input, Problem *problem)
{
	return attrs_normalize_for(NULL, input, problem);
}
