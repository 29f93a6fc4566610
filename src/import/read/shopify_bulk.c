/*
 * shopify_bulk.c
 *		The JSON Lines of Shopify's bulk operations, where each variant, image and
 *		inventory level is a line that names its parent.
 */
#include "postgres.h"

#include "formats/json_parse.h"
#include "import/read/read.h"

#define PARENT "__parentId"

typedef struct Bulk
{
	JsonWalk products;
	Places children; /* by the id of their parent */
	int used;
} Bulk;

static void
note_child(JsonWalk *walk, JsonbValue *object)
{
	Bulk *bulk = walk->state;

	if (value_of(object, PARENT).type == jbvString)
		places_add(&bulk->children, value_text(object, PARENT),
				   (FilePlace){(int) (walk->start - walk->reading->text.data),
							   walk->reading->line});
}

/* The list of its parent that a line belongs in. */
static const char *
list_for(JsonbValue *child)
{
	const char *id = value_text(child, "id");
	JsonbValue value;

	foreach_element(state, value_take(child, "quantities"))
		if ((state.scan.length == 1 ||
			 strcmp(value_text(&state.value, "name"), "available") == 0) &&
			jv_field(&state.value, "quantity", &value))
			jv_set(child, "available", value);
	if (strstr(id, "/ProductVariant/") || value_first(child, "price|sku", &value))
		return "variants";
	if (strstr(id, "/InventoryLevel/") || jv_has_field(child, "location"))
		return "inventoryLevels";
	return shopify_image(*child).type == jbvString ? "images" : "other_objects";
}

static void
add_children(Bulk *bulk, JsonbValue *object, int64 *bytes)
{
	const Reading *reading = bulk->products.reading;
	const FilePlace *place = places_take(&bulk->children, value_text(object, "id"));

	check_stack_depth();
	for (; place != NULL; place = places_next(&bulk->children, place), bulk->used++)
	{
		JsonParser parser;
		JsonbValue child;
		const char *list;

		json_start(&parser, reading->text.data + place->offset,
				   reading->text.len - place->offset, place->line);
		child = json_parse_value(&parser);
		text_check_size(reading->line,
						*bytes += parser.lex->token_start - parser.value_start);
		json_stop(&parser);
		jv_remove(&child, PARENT);
		add_children(bulk, &child, bytes);
		list = list_for(&child);
		jv_append(value_edit_list(object, list), child);
	}
}

static void
visit_parent(JsonWalk *walk, JsonbValue *object)
{
	Bulk *bulk = walk->state;

	if (jv_has_field(object, PARENT))
		return;
	add_children(bulk, object, &(int64){0});
	bulk->products.visit(&bulk->products, object);
}

/* Walks any other file as it is. */
void
shopify_walk(JsonWalk walk)
{
	FileText text = walk.reading->text;
	Bulk bulk = {walk, places_create()};
	int lost;

	if (!memmem(text.data, Min(text.len, MEGABYTE), "gid:", strlen("gid:")) ||
		!memmem(text.data, text.len, "\"" PARENT "\"", strlen(PARENT) + 2))
	{
		json_file_walk(walk);
		return;
	}
	json_file_walk((JsonWalk){walk.reading, note_child, &bulk});
	json_file_walk((JsonWalk){walk.reading, visit_parent, &bulk, walk.report});
	pfree(bulk.children.all);
	if ((lost = bulk.children.count - bulk.used) > 0)
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg_plural("%d line of the file names a parent that it lacks",
						  "%d lines of the file name a parent that it lacks", lost,
						  lost),
			errhint(
				"Import the whole result of the bulk operation, with each object's id."));
}
