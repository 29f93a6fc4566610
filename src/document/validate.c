/*
 * validate.c
 *		The rules of the domains attrs, sku and product.
 */
#include "postgres.h"

#include "document/problem.h"
#include "vocabulary/vocabulary.h"

#define ID_RULE "An id is a string of 1 to " CppAsString2(MAX_ID_BYTES) " bytes."

static const struct
{
	const char *name;
	const char *rule;
} sku_rules[SKU_FIELD_COUNT] = {
	[SKU_ID] = {"sku_id", ID_RULE},
	[SKU_ATTRS] = {"attrs", "Use {} for a SKU without attributes."},
	[SKU_PRICE] =
		{"price",
		 "A price is a number from 0 to below 10^14, with at most 4 decimals."},
	[SKU_STOCK] =
		{"stock",
		 "Stock is an integer from 0 to 2147483647, or null if it is not tracked."},
	[SKU_STATUS] = {"status",
					"A status is \"in_stock\", \"out_of_stock\" or \"off_shelf\"."},
};

/* Bytes that no two SKUs of a product may share. */
typedef struct Identity
{
	JsonbValue bytes;
	int sku_index;
} Identity;

static bool
invalid_field(const Location *location, const char *name, const JsonbValue *value,
			  const char *rule)
{
	if (value == NULL)
		return problem_at(location, rule, "missing field \"%s\"", name);
	return problem_at(location, rule, "invalid value %s for field \"%s\"",
					  jv_describe(value), name);
}

static bool
invalid_sku_field(const Location *location, const SkuFields *fields, SkuField field)
{
	return invalid_field(location, sku_rules[field].name,
						 fields->present[field] ? &fields->value[field] : NULL,
						 sku_rules[field].rule);
}

static bool
is_id(const JsonbValue *value)
{
	return value->type == jbvString && value->val.string.len > 0 &&
		   value->val.string.len <= MAX_ID_BYTES;
}

static bool
check_attrs(const Location *location, const JsonbValue *attrs)
{
	JsonbValue name;
	JsonbValue value;
	JvScan scan;

	if (!jv_is_object(attrs))
		return problem_attrs_not_object(location, attrs);

	scan = jv_scan(attrs);
	while (jv_next(&scan, &name, &value))
	{
		Oid enum_type = vocabulary_enum_type(JV_BYTES(&name));

		if (!OidIsValid(enum_type))
			return problem_unknown_attr(location, &name);
		if (value.type != jbvString ||
			!vocabulary_enum_has(enum_type, JV_BYTES(&value)))
			return problem_invalid_value(location, jv_cstring(&name), &value);
	}
	return true;
}

static bool
check_sku(const Location *location, const SkuFields *fields)
{
	const JsonbValue *value = fields->value;
	int32 stock = number_to_stock(&value[SKU_STOCK]);
	SkuStatus status;
	Price price;

	if (!jv_is_object(location->sku))
		return problem_at(location, NULL, "a SKU must be an object, not %s",
						  jv_describe(location->sku));
	if (!is_id(&value[SKU_ID]))
		return invalid_sku_field(location, fields, SKU_ID);
	if (!fields->present[SKU_ATTRS])
		return invalid_sku_field(location, fields, SKU_ATTRS);
	if (!check_attrs(location, &value[SKU_ATTRS]))
		return false;
	if (value[SKU_PRICE].type != jbvNumeric ||
		!number_to_price(value[SKU_PRICE].val.numeric, &price))
		return invalid_sku_field(location, fields, SKU_PRICE);
	if (!fields->present[SKU_STOCK] || stock == STOCK_INVALID)
		return invalid_sku_field(location, fields, SKU_STOCK);
	if (!status_parse(&value[SKU_STATUS], &status))
		return invalid_sku_field(location, fields, SKU_STATUS);
	if (status != status_following(status, stock))
		return problem_at(
			location,
			"Status \"in_stock\" needs stock above 0, and \"out_of_stock\" needs stock 0.",
			"status \"%s\" contradicts stock %d", status_name(status), stock);
	return true;
}

static int
compare_identities(const void *left, const void *right)
{
	const Identity *a = left;
	const Identity *b = right;
	int cmp = jv_compare_keys(&a->bytes, &b->bytes);

	return cmp != 0 ? cmp : a->sku_index - b->sku_index;
}

/* Returns the first of two neighbours that are equal after sorting, or NULL. */
static const Identity *
find_twins(Identity *identities, int count)
{
	qsort(identities, count, sizeof(Identity), compare_identities);
	for (int i = 0; i + 1 < count; i++)
	{
		if (jv_compare_keys(&identities[i].bytes, &identities[i + 1].bytes) == 0)
			return &identities[i];
	}
	return NULL;
}

static bool
check_distinct(const Location *location, const JsonbValue *skus, Identity *ids,
			   Identity *attrs)
{
	const Identity *twins = find_twins(ids, jv_length(skus));

	if (twins != NULL)
		return problem_at(location, "Each SKU of a product needs its own sku_id.",
						  "duplicate sku_id \"%.*s\"", JV_FORMAT(&twins->bytes));

	twins = find_twins(attrs, jv_length(skus));
	if (twins != NULL)
	{
		JsonbValue first_value = jv_element(skus, twins[0].sku_index);
		JsonbValue second_value = jv_element(skus, twins[1].sku_index);
		Sku first = sku_read(&first_value);
		Sku second = sku_read(&second_value);

		return problem_at(location, "Give them an attribute that tells them apart.",
						  "SKUs \"%.*s\" and \"%.*s\" have the same attrs %s",
						  JV_FORMAT(&first.sku_id), JV_FORMAT(&second.sku_id),
						  jv_describe(&first.attrs));
	}
	return true;
}

/* "skus" must be closed, so that equal attrs are equal bytes. */
static bool
check_skus(const Location *in_product, const JsonbValue *skus)
{
	JvScan scan = jv_scan(skus);
	Identity *ids = palloc(sizeof(Identity) * 2 * scan.length);
	Identity *attrs = ids + scan.length;
	JsonbValue sku;
	Location location = *in_product;
	bool distinct;

	location.sku = &sku;
	for (int i = 0; jv_next(&scan, NULL, &sku); i++)
	{
		SkuFields fields = sku_fields(&sku);
		const JsonbValue *closed = &fields.value[SKU_ATTRS];

		location.sku_index = i;
		if (!check_sku(&location, &fields))
			return false;
		ids[i] = (Identity){fields.value[SKU_ID], i};
		attrs[i] = (Identity){
			jv_string_len((char *) closed->val.binary.data, closed->val.binary.len), i};
	}
	distinct = check_distinct(in_product, skus, ids, attrs);
	pfree(ids);
	return distinct;
}

bool
product_check(const JsonbValue *product, Problem *problem)
{
	static const char *const skus_rule =
		"A product has an array of 1 to " CppAsString2(MAX_SKUS) " SKUs.";
	Location location = {.problem = problem, .product = product};
	JsonbValue id;
	JsonbValue skus;

	if (!jv_is_object(product))
		return problem_at(&location, NULL, "a product must be an object, not %s",
						  jv_describe(product));
	if (!jv_field(product, "_id", &id))
		return invalid_field(&location, "_id", NULL, ID_RULE);
	if (!is_id(&id))
		return invalid_field(&location, "_id", &id, ID_RULE);
	if (!jv_field(product, "skus", &skus))
		return invalid_field(&location, "skus", NULL, skus_rule);
	if (!jv_is_array(&skus) || jv_length(&skus) == 0)
		return invalid_field(&location, "skus", &skus, skus_rule);
	if (jv_length(&skus) > MAX_SKUS)
		return problem_at(&location, skus_rule, "too many SKUs: %d", jv_length(&skus));

	if (skus.type != jbvBinary)
		skus = jv_root(jv_to_jsonb(&skus));
	return check_skus(&location, &skus);
}

bool
sku_check(const JsonbValue *sku, Problem *problem)
{
	SkuFields fields = sku_fields(sku);

	return check_sku(&(Location){.problem = problem, .sku = sku}, &fields);
}

bool
attrs_check(const JsonbValue *attrs, Problem *problem)
{
	return check_attrs(&(Location){.problem = problem}, attrs);
}
