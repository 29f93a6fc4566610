/*
 * shopify_json.c
 *		What no table can say of Shopify's JSON: its options, its images, and the lines
 *		of its bulk operations.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "formats/json_parse.h"
#include "import/read/json.h"
#include "import/read/places.h"

#define SHOPIFY_OPTIONS 3
#define PARENT_FIELD "__parentId"

/* Removes a field and returns its value, which is null if there was none. */
static JsonbValue
take(JsonbValue *object, const char *name)
{
	JsonbValue value;

	if (!jv_field(object, name, &value))
		return jv_null();
	jv_remove(object, name);
	return value;
}

/* An image is its address, or an object that has it. */
static JsonbValue
image_address(JsonbValue image)
{
	JsonbValue inner;

	while (jv_field(&image, "src", &inner) || jv_field(&image, "url", &inner) ||
		   jv_field(&image, "image", &inner))
		image = inner;
	return image;
}

static void
set_image(JsonbValue *object, JsonbValue image)
{
	if (image.type != jbvNull)
		jv_set(object, "image", image_address(image));
}

/* The Admin API's variants point to one of their product's images. */
static JsonbValue
variant_image(JsonbValue *variant, const JsonbValue *product)
{
	JsonbValue image = take(
		variant, jv_has_field(variant, "featured_image") ? "featured_image" : "image");
	JsonbValue images;
	JsonbValue wanted;
	JsonbValue id;

	if (image.type != jbvNull || !jv_field(variant, "image_id", &wanted) ||
		!jv_field(product, "images", &images) || !jv_is_array(&images))
		return image;
	for (JvScan scan = jv_scan(&images); jv_next(&scan, NULL, &image);)
		if (jv_field(&image, "id", &id) && jv_equal(&id, &wanted))
			return image;
	return jv_null();
}

/* From "option1" and the product's options to GraphQL's pairs of name and value. */
static void
select_options(JsonbValue *variant, const JsonbValue *options)
{
	JsonbValue selected = jv_array();

	for (int i = 0; i < SHOPIFY_OPTIONS; i++)
	{
		char *field = psprintf("option%d", i + 1);
		JsonbValue value = take(variant, field);
		JsonbValue name = jv_null();
		JsonbValue inner;
		JsonbValue *pair;

		if (draft_is_blank(&value))
			continue;
		if (jv_is_array(options) && i < jv_length(options))
			name = jv_element(options, i);
		if (jv_field(&name, "name", &inner))
			name = inner;
		pair = jv_append(&selected, jv_object());
		jv_set(pair, "name", name.type == jbvString ? name : jv_string(field));
		jv_set(pair, "value", value);
	}
	if (!jv_has_field(variant, "selectedOptions"))
		jv_set(variant, "selectedOptions", selected);
}

static bool
is_of_shopify(const JsonbValue *product)
{
	JsonbValue variants;
	JsonbValue first;
	JsonbValue id;

	if (!jv_field(product, "variants", &variants) || !jv_is_array(&variants) ||
		jv_length(&variants) == 0 || jv_has_field(product, "skus"))
		return false;
	first = jv_element(&variants, 0);
	return (jv_has_field(product, "handle") && jv_has_field(&first, "option1")) ||
		   (jv_field(product, "id", &id) && id.type == jbvString &&
			strstr(jv_cstring(&id), "gid://shopify/") != NULL);
}

/* Leaves any other product alone. */
void
shopify_simplify(JsonbValue *product)
{
	JsonbValue options;
	JsonbValue *list;

	if (!is_of_shopify(product))
		return;
	options = take(product, "options");
	if (!jv_has_field(product, "handle") && jv_has_field(product, "id"))
		jv_set(product, "handle", *jv_edit_field(product, "id"));
	list = jv_edit_field(product, "variants");
	for (int i = 0; i < jv_length(list); i++)
	{
		JsonbValue *variant = jv_edit_element(list, i);

		CHECK_FOR_INTERRUPTS();
		if (!jv_is_object(variant))
			continue;
		select_options(variant, &options);
		set_image(variant, variant_image(variant, product));
	}
	list = jv_edit_field(product, "images");
	for (int i = 0; list != NULL && jv_is_array(list) && i < jv_length(list); i++)
		*jv_edit_element(list, i) = image_address(jv_element(list, i));
	set_image(product, take(product, "image"));
}

/*
 * A bulk operation writes each variant, image and inventory level as a line of its own,
 * anywhere after its parent's.
 */
typedef struct Bulk
{
	JsonWalk *products;
	Places children;   /* by the id of their parent */
	StringMap *firsts; /* the same: the first place's index + 1, until it is used */
	int unused;
} Bulk;

static bool
contains(const char *text, int len, const char *word)
{
	return memmem(text, len, word, strlen(word)) != NULL;
}

bool
shopify_is_bulk(FileText text)
{
	return contains(text.data, Min(text.len, MEGABYTE), "gid:") &&
		   contains(text.data, text.len, "\"" PARENT_FIELD "\"");
}

static void
note_child(JsonWalk *walk, JsonbValue *object, int line, const char *start)
{
	Bulk *bulk = walk->state;
	JsonbValue parent;

	if (!jv_field(object, PARENT_FIELD, &parent) || parent.type != jbvString)
		return;
	bulk->unused++;
	if (places_add(&bulk->children, jv_cstring(&parent),
				   (FilePlace){(int) (start - walk->reading->text.data), line}) < 0)
		*string_map_enter(bulk->firsts, jv_cstring(&parent)) = bulk->children.count;
}

/* The list of its parent that a line belongs in. */
static const char *
list_for(JsonbValue *child)
{
	JsonbValue value;
	const char *id = jv_field(child, "id", &value) && value.type == jbvString ?
						 jv_cstring(&value) :
						 "";
	JsonbValue quantities = take(child, "quantities");
	JsonbValue state;

	for (int i = 0; jv_is_array(&quantities) && i < jv_length(&quantities); i++)
	{
		state = jv_element(&quantities, i);
		if ((jv_length(&quantities) == 1 ||
			 (jv_field(&state, "name", &value) && jv_is_string(&value, "available"))) &&
			jv_field(&state, "quantity", &value))
			jv_set(child, "available", value);
	}
	if (strstr(id, "/ProductVariant/") != NULL || jv_has_field(child, "price") ||
		jv_has_field(child, "sku"))
		return "variants";
	if (strstr(id, "/InventoryLevel/") != NULL || jv_has_field(child, "location"))
		return "inventoryLevels";
	return image_address(*child).type == jbvString ? "images" : "other_objects";
}

static void
add_children(Bulk *bulk, JsonbValue *object, int line, int64 *bytes)
{
	FileText text = bulk->products->reading->text;
	JsonbValue id;
	int next = jv_field(object, "id", &id) && id.type == jbvString ?
				   string_map_get(bulk->firsts, jv_cstring(&id)) - 1 :
				   -1;

	check_stack_depth();
	if (next >= 0)
		*string_map_enter(bulk->firsts, jv_cstring(&id)) = 0;
	while (next >= 0)
	{
		const FilePlace *place = &bulk->children.all[next];
		JsonParser parser;
		JsonbValue child;
		JsonbValue *list;
		const char *name;

		json_start(&parser, text.data + place->offset, text.len - place->offset,
				   place->line);
		json_parse_value(&parser, &child);
		text_check_size(line, *bytes += parser.lex->token_start - parser.value_start);
		json_stop(&parser);
		jv_remove(&child, PARENT_FIELD);
		add_children(bulk, &child, line, bytes);
		name = list_for(&child);
		if ((list = jv_edit_field(object, name)) == NULL || !jv_is_array(list))
			list = jv_set(object, name, jv_array());
		jv_append(list, child);
		bulk->unused--;
		next = place->next != 0 ? place->next : -1;
	}
}

static void
visit_parent(JsonWalk *walk, JsonbValue *object, int line, const char *start)
{
	Bulk *bulk = walk->state;

	if (jv_has_field(object, PARENT_FIELD))
		return;
	add_children(bulk, object, line, &(int64){0});
	bulk->products->visit(bulk->products, object, line, start);
}

void
shopify_bulk_walk(JsonWalk *walk)
{
	Bulk bulk = {walk, places_create(), string_map_create()};

	json_file_walk(&(JsonWalk){walk->reading, NULL, note_child, &bulk});
	json_file_walk(&(JsonWalk){walk->reading, walk->report, visit_parent, &bulk});
	if (bulk.unused > 0)
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg_plural("%d line of the file names a parent that it lacks",
						  "%d lines of the file name a parent that it lacks",
						  bulk.unused, bulk.unused),
			errhint(
				"Import the whole result of the bulk operation, with each object's id."));
	pfree(bulk.children.all);
}
