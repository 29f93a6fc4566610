/*
 * json_nest.c
 *		JSON Lines in which the parts of a record are lines that name its "id".
 */
#include "postgres.h"

#include "formats/json_file.h"
#include "formats/json_parse.h"
#include "formats/places.h"
#include "formats/value.h"

typedef struct Nest
{
	JsonWalk records;
	const char *parent_field;
	JsonPlacer list_for;
	Places children; /* by the id of their parent */
	int used;
} Nest;

static void
note_child(JsonWalk *walk, JsonbValue *object)
{
	Nest *nest = walk->state;

	if (value_of(object, nest->parent_field).type == jbvString)
		places_add(&nest->children, value_text(object, nest->parent_field),
				   (FilePlace){(int) (walk->start - walk->text.data), *walk->line});
}

static void
add_children(Nest *nest, JsonbValue *object, int64 *bytes)
{
	FileText text = nest->records.text;
	const FilePlace *place = places_take(&nest->children, value_text(object, "id"));

	check_stack_depth();
	for (; place != NULL; place = places_next(&nest->children, place), nest->used++)
	{
		JsonParser parser;
		JsonbValue child;
		const char *list;

		json_start(&parser, text.data + place->offset, text.len - place->offset,
				   place->line);
		json_parse_value(&parser, &child);
		text_check_size(*nest->records.line,
						*bytes += parser.lex->token_start - parser.value_start);
		json_stop(&parser);
		jv_remove(&child, nest->parent_field);
		add_children(nest, &child, bytes);
		list = nest->list_for(&child);
		jv_append(value_edit_list(object, list), child);
	}
}

static void
visit_parent(JsonWalk *walk, JsonbValue *object)
{
	Nest *nest = walk->state;

	if (jv_has_field(object, nest->parent_field))
		return;
	add_children(nest, object, &(int64){0});
	nest->records.visit(&nest->records, object);
}

int
json_nest_walk(JsonWalk walk, const char *parent_field, JsonPlacer list_for)
{
	Nest nest = {walk, parent_field, list_for, places_create()};

	json_file_walk((JsonWalk){walk.text, walk.envelope, walk.line, note_child, &nest});
	walk.visit = visit_parent;
	walk.state = &nest;
	json_file_walk(walk);
	pfree(nest.children.all);
	return nest.children.count - nest.used;
}
