/*
 * shopify_json.c
 *		What no table can say of Shopify's JSON: its options and its images.
 */
#include "postgres.h"

#include "import/read/read.h"

#define SHOPIFY_OPTIONS 3

/* An image is its address, or an object that has it. */
JsonbValue
shopify_image(JsonbValue image)
{
	JsonbValue inner;

	while (value_first(&image, "src|url|image", &inner))
		image = inner;
	return image;
}

/* The Admin API's variants point to one of their product's images. */
static void
simplify_image(JsonbValue *object, JsonbValue images)
{
	JsonbValue image = value_take(
		object, jv_has_field(object, "featured_image") ? "featured_image" : "image");
	JsonbValue wanted = value_of(object, "image_id");
	JsonbValue id;

	foreach_element(each, wanted.type != jbvNull ? images : wanted)
		if (image.type == jbvNull && jv_field(&each.value, "id", &id) &&
			jv_equal(&id, &wanted))
			image = each.value;
	if (image.type != jbvNull)
		jv_set(object, "image", shopify_image(image));
}

/* From "option1" and the product's options to GraphQL's pairs of name and value. */
static void
select_options(JsonbValue *variant, const JsonbValue *options)
{
	JsonbValue selected = jv_array();

	for (int i = 0; i < SHOPIFY_OPTIONS; i++)
	{
		char *field = psprintf("option%d", i + 1);
		JsonbValue value = value_take(variant, field);
		JsonbValue name = value_at(options, i);
		JsonbValue *pair;

		if (value_is_blank(&value))
			continue;
		name = jv_is_object(&name) ? value_of(&name, "name") : name;
		pair = jv_append(&selected, jv_object());
		jv_set(pair, "name", name.type == jbvString ? name : jv_string(field));
		jv_set(pair, "value", value);
	}
	if (!jv_has_field(variant, "selectedOptions"))
		jv_set(variant, "selectedOptions", selected);
}

/* Leaves any other product alone. */
void
shopify_simplify(JsonbValue *product)
{
	JsonbValue variants = value_of(product, "variants");
	JsonbValue first = value_at(&variants, 0);
	JsonbValue options;
	JsonbValue *list;

	if (value_count(&variants) == 0 || jv_has_field(product, "skus") ||
		!((jv_has_field(product, "handle") && jv_has_field(&first, "option1")) ||
		  strstr(value_text(product, "id"), "gid://shopify/") != NULL))
		return;
	options = value_take(product, "options");
	if (!jv_has_field(product, "handle"))
		jv_set(product, "handle", value_of(product, "id"));
	list = jv_edit_field(product, "variants");
	foreach_element(variant, variants)
		if (jv_is_object(&variant.value))
		{
			select_options(jv_edit_element(list, variant.index), &options);
			simplify_image(jv_edit_element(list, variant.index),
						   value_of(product, "images"));
		}
	list = jv_edit_field(product, "images");
	for (int i = 0; i < value_count(list); i++)
		*jv_edit_element(list, i) = shopify_image(jv_element(list, i));
	simplify_image(product, jv_null());
}
