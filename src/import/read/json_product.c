/*
 * json_product.c
 *		Giving a file's JSON object our shape.
 *
 * A record's object stays as the file has it.  What is read is taken out of a copy,
 * whose other fields remain those of the product or the SKU.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/read/json.h"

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
		else if (jv_is_string(&name, "attrs"))
			inherit(own, &value);
	}
	jv_add_fields(object, &added);
}

/* Takes the record's list of variants out of "rest".  NULL if it has none. */
static const Level *
take_variants(const Record *record, JsonbValue *rest, JsonbValue *list)
{
	ListCell *cell;

	foreach(cell, record->level->inner)
	{
		const Level *inner = lfirst(cell);

		if (!record_column(record, inner->list, list) ||
			!(jv_is_array(list) || list->type == jbvNull))
			continue;
		record_consume(record, inner->list, rest);
		if (list->type != jbvNull && jv_length(list) > 0)
			return inner;
	}
	return NULL;
}

/* A colour's sizes take its fields, but its code and its total stock are not theirs. */
static void
set_aside(const Record *group, Role role, JsonbValue *rest)
{
	ListCell *cell;

	foreach(cell, group->level->uses[role])
	{
		const Column *column = ((Use *) lfirst(cell))->column;
		JsonbValue value;

		if (!jv_field(rest, column->name, &value))
			continue;
		jv_remove(rest, column->name);
		jv_set(rest, psprintf("group_%s", column->name + (*column->name == '_')),
			   value);
	}
}

/* Appends a SKU for each innermost variant.  "group" has the fields around the list. */
static void
add_variants(Record *outer, const Level *level, const JsonbValue *list,
			 const JsonbValue *group)
{
	Draft *draft = outer->draft;
	int64 copies = jv_length(draft_skus(draft)) + jv_length(list);
	JsonbValue variant;

	if (jv_length(group) > 0)
		text_check_size(outer->line, copies * VARSIZE(jv_to_jsonb(group)));
	outer->sharers = jv_length(list);
	for (JvScan scan = jv_scan(list); jv_next(&scan, NULL, &variant);)
	{
		Record record = {outer->mapping,
						 level,
						 draft,
						 outer->line,
						 .object = variant,
						 .parent = outer,
						 .shares_stock = level->uses[ROLE_STOCK] == NIL};
		const Level *inner;
		JsonbValue variants;
		JsonbValue rest;

		if (!jv_is_object(&variant))
		{
			jv_append(draft_skus(draft), variant);
			continue;
		}
		rest = jv_copy_level(&variant);
		fields_rename(&record, &rest);
		attrs_read(&record, &rest);
		inherit(&rest, group);
		if ((inner = take_variants(&record, &rest, &variants)) == NULL)
		{
			sku_read_into(&record, &rest);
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

/* A product without variants is its own only SKU. */
static void
add_only_sku(Record *record)
{
	static const char *const fields[] = {"attrs", "barcode", "sale_window"};
	JsonbValue *product = &record->draft->doc;
	JsonbValue sku = jv_object();
	JsonbValue value;

	attrs_read(record, product);
	for (size_t i = 0; i < lengthof(fields); i++)
		if (jv_field(product, fields[i], &value))
		{
			jv_set(&sku, fields[i], value);
			jv_remove(product, fields[i]);
		}
	sku_read_from(record, product, &sku);
}

static void
read_id(const Record *record)
{
	Draft *draft = record->draft;
	JsonbValue id;
	const Use *use = record_find(record, ROLE_ID, &id);

	if (use == NULL)
		return;
	if (!naming_means_name(use->column->name))
		record_consume(record, use->column, &draft->doc);
	draft->origin.product = attr_value_spelling(&id);
	record_place(record, &draft->doc, "_id", id);
}

/* A file of codes has fields of SKUs only. */
static void
lower_fields(const Record *record)
{
	JsonbValue *product = &record->draft->doc;
	JsonbValue fields = jv_copy_level(product);
	JsonbValue name;
	JsonbValue value;
	JsonbValue *sku = jv_edit_element(draft_skus(record->draft), 0);

	for (JvScan scan = jv_scan(&fields); jv_next(&scan, &name, &value);)
		if (!jv_is_string(&name, "skus") && !record->mapping->wishes.counts &&
			!naming_is_among(SKU_FIELDS
							 "|_id|name|title|description|brand|category|tags|images",
							 jv_cstring(&name)))
			jv_set_len(sku, JV_BYTES(&name), value);
	jv_remove(&fields, "skus");
	jv_remove_fields(product, &fields);
}

void
json_product_shape(Mapping *mapping, Draft *draft)
{
	Record record = {mapping, mapping->top, draft, draft->origin.line,
					 .object = draft->doc};
	JsonbValue none = jv_object();
	JsonbValue variants;
	JsonbValue first;
	const Level *inner;

	draft->doc = jv_copy_level(&record.object);
	read_id(&record);
	fields_rename(&record, &draft->doc);
	inner = take_variants(&record, &draft->doc, &variants);
	if (inner == NULL && jv_field(&draft->doc, "skus", &first) &&
		!draft_is_blank(&first) && !(jv_is_array(&first) && jv_length(&first) == 0))
		return;
	record_place(&record, &draft->doc, "skus", jv_array());
	if (inner == NULL)
	{
		add_only_sku(&record);
		if (draft->origin.product == NULL)
			lower_fields(&record);
		return;
	}

	/* SKUs that were written for us have their fields where they belong. */
	add_variants(&record, inner, &variants, &none);
	first = jv_element(&variants, 0);
	if (!jv_has_field(&first, "sku_id") &&
		(jv_length(draft_skus(draft)) > 1 || mapping->format->specs != NULL))
		draft_hoist_shared_fields(draft);
}
