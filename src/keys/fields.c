/*
 * fields.c
 *		The product fields that a catalog's keys hold.
 *
 * They are one array: filter_fields as they are, then sort_fields and text_fields,
 * each after a mark that no path starts with.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "filter/sku_conditions.h"
#include "keys/keys.h"

static const struct
{
	const char *noun;
	const char *mark;
	int max_fields;
	int max_bytes;
} uses[] = {
	[FOR_FILTERS] = {"filter", "", 32, MAX_TERM_BYTES},
	[FOR_SORTING] = {"sort", "$sort:", MAX_SORT_FIELDS, MAX_SORT_PATH_BYTES},
	[FOR_TEXT] = {"text", "$text:", 32, MAX_TERM_BYTES},
};

PG_FUNCTION_INFO_V1(sku_join_key_fields);

static void
require_of_field(bool holds, FieldUse use, const char *name, const char *reason)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid %s field \"%s\"", uses[use].noun, name),
				errdetail_internal("%s", reason));
}

static bool
is_text_of_sku(const FieldPath *path)
{
	const char *name = path->steps[1];

	if (strcmp(name, "attrs") == 0)
		return path->nsteps <= 3;
	return strcmp(name, "stock") != 0 && strcmp(name, "status") != 0 &&
		   strcmp(name, "_sku_store") != 0;
}

static List *
add_field(List *fields, FieldUse use, const char *name)
{
	KeyField *field = palloc(sizeof(KeyField));

	if (list_length(fields) == uses[use].max_fields)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a catalog can have at most %d %s fields", uses[use].max_fields,
					   uses[use].noun));
	require_of_field(!fields_contain(fields, name), use, name, "It is given twice.");

	field->name = bytes_of(name);
	if (field->name.len == 0 || field->name.len > uses[use].max_bytes || name[0] == '$')
		require_of_field(false, use, name,
						 psprintf("A %s field is a dotted path of 1 to %d bytes.",
								  uses[use].noun, uses[use].max_bytes));

	field->path = palloc(sizeof(FieldPath));
	*field->path = path_parse(name, field->name.len);
	if (use == FOR_TEXT && path_is_sku_field(field->path))
	{
		require_of_field(
			is_text_of_sku(field->path), use, name,
			"It must be a SKU's attributes, one of them, or a field that no sale changes.");
		return lappend(fields, field);
	}
	require_of_field(
		strcmp(field->path->steps[0], "skus") != 0 &&
			strcmp(field->path->steps[0], "_id") != 0,
		use, name,
		use == FOR_FILTERS ?
			"Filter fields are the product's own. Ids, attributes, prices and statuses are always indexed." :
		use == FOR_TEXT ?
			"It must be a field of the product other than _id, or one of its SKUs' such as skus.sku_id." :
			"It must be a field of the product, outside _id and skus.");
	return lappend(fields, field);
}

static List *
strings_of(ArrayType *array)
{
	ArrayIterator iterator = array_create_iterator(array, 0, NULL);
	List *strings = NIL;
	Datum element;
	bool isnull;

	while (array_iterate(iterator, &element, &isnull))
		strings = lappend(strings, isnull ? "" : TextDatumGetCString(element));
	return strings;
}

static FieldUse
use_of(const char *marked)
{
	FieldUse use = marked[0] == '$' ? FOR_TEXT : FOR_FILTERS;

	while (strncmp(marked, uses[use].mark, strlen(uses[use].mark)) != 0)
		use--;
	return use;
}

List *
fields_parse(ArrayType *names, FieldUse use)
{
	List *strings = strings_of(names);
	List *fields = NIL;
	ListCell *cell;

	foreach(cell, strings)
	{
		const char *marked = lfirst(cell);

		if (use_of(marked) == use)
			fields = add_field(fields, use, marked + strlen(uses[use].mark));
	}
	return fields;
}

char *
field_marked(const KeyField *field, FieldUse use)
{
	return psprintf("%s%s", uses[use].mark, field->name.data);
}

bool
fields_contain(const List *fields, const char *name)
{
	ListCell *cell;

	foreach(cell, fields)
	{
		if (strcmp(((KeyField *) lfirst(cell))->name.data, name) == 0)
			return true;
	}
	return false;
}

/* From an option as the user gave it, without marks. */
static List *
fields_of_option(ArrayType *names, FieldUse use)
{
	List *strings = strings_of(names);
	List *fields = NIL;
	ListCell *cell;

	foreach(cell, strings)
		fields = add_field(fields, use, lfirst(cell));
	return fields;
}

/* The arguments are the three options, in the order of FieldUse. */
Datum
sku_join_key_fields(PG_FUNCTION_ARGS)
{
	ArrayBuildState *joined = initArrayResult(TEXTOID, CurrentMemoryContext, false);
	ListCell *cell;

	for (FieldUse use = FOR_FILTERS; use <= FOR_TEXT; use++)
	{
		List *fields = fields_of_option(PG_GETARG_ARRAYTYPE_P(use), use);

		foreach(cell, fields)
			accumArrayResult(joined,
							 CStringGetTextDatum(field_marked(lfirst(cell), use)),
							 false, TEXTOID, CurrentMemoryContext);
	}
	return makeArrayResult(joined, CurrentMemoryContext);
}
