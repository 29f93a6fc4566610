/*
 * json_product.c
 *		Giving a file's JSON object our shape.
 *
 * A record's object stays as the file has it.  What is read is taken out of a copy,
 * whose other fields remain those of the product or the SKU.
 */
#include "postgres.h"

#include "import/read/read.h"

static void
inherit(JsonbValue *object, JsonbValue defaults)
{
	JsonbValue added = jv_object();

	foreach_field(field, defaults)
	{
		JsonbValue *own = jv_edit_field_len(object, JV_BYTES(&field.name));

		if (own == NULL || own->type == jbvNull)
			jv_set_len(own != NULL ? object : &added, JV_BYTES(&field.name),
					   field.value);
		else if (jv_is_string(&field.name, "attrs"))
			inherit(own, field.value);
	}
	jv_add_fields(object, &added);
}

/* Takes the record's list of variants out of "rest".  NULL if it has none. */
static const Level *
take_variants(const Record *record, JsonbValue *rest, JsonbValue *list)
{
	foreach_ptr(Level, inner, record->level->inner)
	{
		if (!record_column(record, inner->list, list) ||
			!(jv_is_array(list) || list->type == jbvNull))
			continue;
		record_consume(record, inner->list, rest);
		if (value_count(list) > 0)
			return inner;
	}
	return NULL;
}

/* A colour's sizes take its fields, but its code and its total stock are not theirs. */
static void
set_aside(const Record *group, Role role, JsonbValue *rest)
{
	foreach_ptr(Use, use, group->level->uses[role])
	{
		const char *name = use->column->name;

		if (jv_has_field(rest, name))
			jv_set(rest, psprintf("group_%s", name + (*name == '_')),
				   value_take(rest, name));
	}
}

/* Appends a SKU for each innermost variant.  "group" has the fields around the list. */
static void
add_variants(Record *outer, const Level *level, const JsonbValue *list,
			 const JsonbValue *group)
{
	Draft *draft = outer->draft;
	int64 copies = draft_count(draft) + jv_length(list);

	if (jv_length(group) > 0)
		text_check_size(outer->line, copies * VARSIZE(jv_to_jsonb(group)));
	outer->sharers = jv_length(list);
	foreach_element(variant, *list)
	{
		Record record = {level, draft, outer->line, .object = variant.value,
						 .parent = outer};
		const Level *inner;
		JsonbValue variants;
		JsonbValue rest;

		if (!jv_is_object(&variant.value))
		{
			jv_append(draft_skus(draft), variant.value);
			continue;
		}
		record.shares_stock = level->uses[ROLE_STOCK] == NIL;
		rest = jv_copy_level(&variant.value);
		fields_rename(&record, &rest);
		attrs_read(&record, &rest);
		if (outer->parent != NULL)
			inherit(&rest, *group);
		if ((inner = take_variants(&record, &rest, &variants)) == NULL)
		{
			sku_add(&record, &rest, &rest);
			continue;
		}
		set_aside(&record, ROLE_CODE, &rest);
		set_aside(&record, ROLE_STOCK, &rest);
		for (Record *around = outer; around != NULL && jv_length(&variants) > 1;
			 around = around->parent)
			around->sharers++;
		add_variants(&record, inner, &variants, &rest);
	}
}

/* In a file of codes only a SKU's own fields count, and in a count none. */
static void
keep_only_sku(Record *record)
{
	Draft *draft = record->draft;
	const Mapping *mapping = record->level->mapping;
	bool counts = mapping->wishes->counts;
	JsonbValue product = draft->doc;

	draft->doc = jv_object();
	jv_set(&draft->doc, "skus", value_of(&product, "skus"));
	foreach_field(field, product)
	{
		char *name = jv_cstring(&field.name);

		if (mapping->by_code &&
			name_is_among("name|title|description|brand|category|tags|images", name))
			record_once(record, "\"%s\" was left out, because the file %s", name,
						counts ? "is a count" : "names only SKUs");
		else if (!counts && !name_is_among(PRODUCT_FIELDS "|" SKU_FIELDS, name))
			jv_set(draft_sku(draft, 0), name, field.value);
	}
}

/* A product without variants is its own only SKU. */
static void
add_only_sku(Record *record)
{
	static const char *const fields[] = {"attrs", "barcode", "sale_window"};
	JsonbValue *product = &record->draft->doc;
	JsonbValue sku = jv_object();

	attrs_read(record, product);
	for (size_t i = 0; i < lengthof(fields); i++)
		if (jv_has_field(product, fields[i]))
			jv_set(&sku, fields[i], value_take(product, fields[i]));
	sku_add(record, product, &sku);
	if (record->draft->id == NULL)
		keep_only_sku(record);
}

void
json_product_shape(Mapping *mapping, Draft *draft)
{
	Record record = {mapping->top, draft, draft->line, .object = draft->doc};
	JsonbValue none = jv_object();
	JsonbValue variants;
	JsonbValue value;
	const Use *id = record_find(&record, ROLE_ID, &value);
	const Level *inner;

	draft->doc = jv_copy_level(&record.object);
	if (id != NULL)
	{
		if (!name_is_among(NAMES_OF_NAME, id->column->key))
			record_consume(&record, id->column, &draft->doc);
		draft->id = attr_value_spelling(&value);
		record_place(&record, &draft->doc, "_id", value);
	}
	fields_rename(&record, &draft->doc);
	inner = take_variants(&record, &draft->doc, &variants);
	if (inner == NULL && jv_field(&draft->doc, "skus", &value) &&
		!value_is_blank(&value) && !(jv_is_array(&value) && jv_length(&value) == 0))
		return;
	record_place(&record, &draft->doc, "skus", jv_array());
	if (inner == NULL)
	{
		add_only_sku(&record);
		return;
	}

	/* SKUs that were written for us have their fields where they belong. */
	add_variants(&record, inner, &variants, &none);
	value = jv_element(&variants, 0);
	if (!jv_has_field(&value, "sku_id") &&
		(draft_count(draft) > 1 || mapping->format->specs != NULL))
		draft_hoist_shared_fields(draft);
}
