/*
 * names.c
 *		From a JSON file's field names to ours: by the option "fields", or as is usual.
 */
#include "postgres.h"

#include "common/string.h"
#include "miscadmin.h"

#include "import/draft/naming.h"
#include "import/json/json.h"

/* The names tried, in order, where a field of ours is missing. */
static const char *const id_names[] = {"_id", "id",		"product_id", "productId",
									   "pid", "handle", "slug",		  NULL};
static const char *const skus_names[] = {"skus", "variants", "variations", NULL};
static const char *const code_names[] = {"sku_id", "sku", "skuId", "SKU", "sid",
										 "code",   "id",  "_id",   NULL};
static const char *const only_code_names[] = {"sku_id", "sku", NULL};
static const char *const attrs_names[] = {"attrs", "attributes", "options", "specs",
										  NULL};
static const char *const price_names[] = {"price", NULL};
static const char *const stock_names[] = {"stock",
										  "quantity",
										  "qty",
										  "stockQuantity",
										  "stock_quantity",
										  "inventory",
										  "inventory_quantity",
										  "inventoryQuantity",
										  "countInStock",
										  NULL};

bool
json_move_field(JsonbValue *from, const char *old_name, JsonbValue *to,
				const char *new_name)
{
	JsonbValue value;

	if (!jv_field(from, old_name, &value))
		return false;
	jv_remove(from, old_name);
	jv_set(to, new_name, value);
	return true;
}

bool
json_first_field(const JsonbValue *object, const char *const *names, JsonbValue *value)
{
	while (*names != NULL && !jv_field(object, *names, value))
		names++;
	return *names != NULL;
}

/* A path such as "prices.0.amount", unless a field has that very name. */
bool
json_path_find(const JsonbValue *object, const char *path, JsonbValue *value)
{
	JsonbValue parent = *object;

	while (!jv_field(&parent, path, value))
	{
		size_t len = strcspn(path, ".");
		int index = strtoint(path, NULL, 10);

		if (jv_is_array(&parent) && len > 0 && strspn(path, "0123456789") == len &&
			index >= 0 && index < jv_length(&parent))
			*value = jv_element(&parent, index);
		else if (!jv_field_len(&parent, path, (int) len, value))
			return false;
		if (path[len] == '\0')
			break;
		parent = *value;
		path += len + 1;
	}
	return true;
}

static bool
is_sku_field(const char *name)
{
	return naming_is_among("sku_id|attrs|price|stock|status|barcode|image", name);
}

static void
note_source(Draft *draft, const char *ours, const char *theirs)
{
	for (int i = 0; i < SOURCES; i++)
		if (strcmp(ours, source_fields[i]) == 0)
			report_source(&draft->reading->report, i, theirs);
}

static void
add_attr(JsonbValue *sku, const char *name, JsonbValue value)
{
	JsonbValue attrs;

	if (!jv_field(sku, "attrs", &attrs) || !jv_is_object(&attrs))
		attrs = jv_object();
	if (value.type != jbvNull)
		jv_set(&attrs, name, value);
	jv_set(sku, "attrs", attrs);
}

/* A product's name is still its name when it also serves as the id. */
static void
apply_rename(Draft *draft, JsonbValue *object, Rename *rename)
{
	const char *spare_name;
	JsonbValue value;

	if (!json_path_find(object, rename->theirs, &value))
		return;
	rename->is_used = true;
	note_source(draft, rename->ours, rename->theirs);
	if (strcmp(rename->ours, rename->theirs) == 0)
		return;
	if (strcmp(rename->ours, "_id") != 0 || !naming_means_name(rename->theirs))
		jv_remove(object, rename->theirs);

	/* A scalar is one attribute, as in {"attrs": ["color.name", "size"]}. */
	if (strcmp(rename->ours, "attrs") == 0 && IsAJsonbScalar(&value))
	{
		add_attr(object, pnstrdup(rename->theirs, strcspn(rename->theirs, ".")), value);
		return;
	}
	spare_name = psprintf("original_%s", rename->ours + (rename->ours[0] == '_'));
	if (json_move_field(object, rename->ours, object, spare_name))
		report_once(&draft->reading->report, draft->origin.line,
					"the file's own field \"%s\" is kept as \"%s\"", rename->ours,
					spare_name);
	jv_set(object, rename->ours, value);
}

/* What says whether and at what price to sell may be on a product or on its SKUs. */
static void
apply_renames(Draft *draft, JsonbValue *object, bool is_sku)
{
	ListCell *cell;

	foreach(cell, draft->reading->options.renames)
	{
		Rename *rename = lfirst(cell);

		if (is_sku_field(rename->ours) == is_sku ||
			naming_is_among("status|published|sale_price", rename->ours) ||
			strcmp(rename->ours, rename->theirs) == 0)
			apply_rename(draft, object, rename);
	}
}

static bool
is_renamed(const Draft *draft, const char *ours)
{
	ListCell *cell;

	foreach(cell, draft->reading->options.renames)
	{
		const Rename *rename = lfirst(cell);

		if (rename->is_used && strcmp(rename->ours, ours) == 0)
			return true;
	}
	return false;
}

static void
apply_usual_names(Draft *draft, JsonbValue *object, const char *const *names)
{
	const char *const *theirs = names;

	while (*theirs != NULL && !jv_has_field(object, *theirs))
		theirs++;
	if (*theirs == NULL || (theirs == names && is_renamed(draft, *names)))
		return;
	note_source(draft, *names, *theirs);
	if (theirs == names)
		return;
	json_move_field(object, *theirs, object, *names);
	report_once(&draft->reading->report, draft->origin.line,
				"field \"%s\" is read as \"%s\"", *theirs, *names);
}

/* Turns [{"key": "color", "value": "red"}] into {"color": "red"}. */
static void
flatten_attrs(Draft *draft, JsonbValue *attrs)
{
	static const char *const key_names[] = {"key", "k", "name", "attribute", NULL};
	static const char *const value_names[] = {"value", "v", "option", NULL};
	JsonbValue flat = jv_object();
	JvScan scan = jv_scan(attrs);
	JsonbValue pair;

	while (jv_next(&scan, NULL, &pair))
	{
		JsonbValue key;
		JsonbValue value;
		JsonbValue earlier;

		CHECK_FOR_INTERRUPTS();
		if (!json_first_field(&pair, key_names, &key) || key.type != jbvString ||
			!json_first_field(&pair, value_names, &value))
			return;
		if (jv_field_len(&flat, JV_BYTES(&key), &earlier) &&
			!jv_equal(&earlier, &value))
			draft_fault(draft, draft->origin.line, NULL,
						"a SKU has attribute %s twice, as %s and as %s",
						jv_describe(&key), jv_describe(&earlier), jv_describe(&value));
		if (jv_length(&pair) > 2)
			report_once(
				&draft->reading->report, draft->origin.line,
				"only the name and the value of each listed attribute are kept");
		draft_add_listed(&flat, key, value);
	}
	*attrs = flat;
}

/* A SKU without "attrs" may have them as fields: {"sku": "a", "color": "red"}. */
static void
gather_attrs(Draft *draft, JsonbValue *sku)
{
	JsonbValue fields = jv_copy_level(sku);
	JvScan scan = jv_scan(&fields);
	JsonbValue key;
	JsonbValue value;

	while (jv_next(&scan, &key, &value))
	{
		char *name = jv_cstring(&key);

		CHECK_FOR_INTERRUPTS();
		if (!IsAJsonbScalar(&value) || is_sku_field(name) || !naming_means_attr(name))
			continue;
		jv_remove(sku, name);
		add_attr(sku, name, value);
		report_once(&draft->reading->report, draft->origin.line,
					"field \"%s\" is read as an attribute", clipped(name));
	}
}

static void
name_attrs(Draft *draft, JsonbValue *sku)
{
	JsonbValue *attrs;

	apply_usual_names(draft, sku, attrs_names);
	if ((attrs = jv_edit_field(sku, "attrs")) != NULL && jv_is_array(attrs))
		flatten_attrs(draft, attrs);
	else if (attrs == NULL || is_renamed(draft, "attrs"))
		gather_attrs(draft, sku);
}

/* Beside a variant's size, the only number that is called a quantity is its stock. */
static void
take_only_quantity(Draft *draft, JsonbValue *sku)
{
	JvScan scan = jv_scan(sku);
	const char *name = NULL;
	Clue clue;

	while (meaning_next(draft->reading, &scan, &clue))
	{
		if (clue.meaning != MEANS_QUANTITY || clue.value.type != jbvNumeric)
			continue;
		if (name != NULL)
			return;
		name = clue.name;
	}
	if (name != NULL)
		apply_usual_names(draft, sku, (const char *[]){"stock", name, NULL});
}

void
json_name_product(Draft *draft, bool by_usual_names)
{
	apply_renames(draft, &draft->doc, false);
	if (!by_usual_names)
		return;
	apply_usual_names(draft, &draft->doc, id_names);
	apply_usual_names(draft, &draft->doc, skus_names);
}

void
json_name_sku(Draft *draft, JsonbValue *sku)
{
	apply_renames(draft, sku, true);
	apply_usual_names(draft, sku, code_names);
	apply_usual_names(draft, sku, price_names);
	apply_usual_names(draft, sku, stock_names);
	name_attrs(draft, sku);
	if (!jv_has_field(sku, "stock") && draft_has_attrs(sku))
		take_only_quantity(draft, sku);
}

/* A colour's sizes take its fields, but its code and its total stock are not theirs. */
void
json_name_group(Draft *draft, JsonbValue *group)
{
	const char *const *const own[] = {code_names, stock_names};

	apply_renames(draft, group, true);
	apply_usual_names(draft, group, price_names);
	for (size_t i = 0; i < lengthof(own); i++)
		for (const char *const *name = own[i]; *name != NULL; name++)
			json_move_field(group, *name, group,
							psprintf("group_%s", *name + (**name == '_')));
	name_attrs(draft, group);
}

/* Moves to "sku" the fields of a product that is its own only SKU. */
void
json_name_only_sku(Draft *draft, JsonbValue *sku)
{
	static const char *const fields[] = {"sku_id", "attrs", "price", "stock",
										 "barcode"};
	JsonbValue *product = &draft->doc;

	apply_renames(draft, product, true);
	apply_usual_names(draft, product, only_code_names);
	apply_usual_names(draft, product, price_names);
	apply_usual_names(draft, product, stock_names);
	for (size_t i = 0; i < lengthof(fields); i++)
		json_move_field(product, fields[i], sku, fields[i]);
	name_attrs(draft, sku);
}

/* The price for SKUs that have none. */
bool
json_product_price(Draft *draft, JsonbValue *price)
{
	const char *name = "price";
	ListCell *cell;

	foreach(cell, draft->reading->options.renames)
	{
		Rename *rename = lfirst(cell);

		if (strcmp(rename->ours, "price") == 0 &&
			json_path_find(&draft->doc, rename->theirs, price))
		{
			rename->is_used = true;
			name = rename->theirs;
		}
	}
	if (!json_path_find(&draft->doc, name, price))
		return false;
	report_source(&draft->reading->report, SOURCE_PRICE, name);
	return true;
}
