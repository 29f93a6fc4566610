/*
 * draft.c
 *		What all readers do with a product that they are putting together.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/draft/draft.h"

#define MAX_LISTED_ATTRS 10000

bool
draft_is_blank(const JsonbValue *value)
{
	if (value == NULL || value->type == jbvNull)
		return true;
	if (value->type != jbvString)
		return false;
	for (int i = 0; i < value->val.string.len; i++)
		if (value->val.string.val[i] != ' ' && value->val.string.val[i] != '\t')
			return false;
	return true;
}

/* Malformed ones count, so that they are reported. */
bool
draft_has_attrs(const JsonbValue *sku)
{
	JsonbValue attrs;

	return jv_field(sku, "attrs", &attrs) && !draft_is_blank(&attrs) &&
		   (!jv_is_object(&attrs) || jv_length(&attrs) > 0);
}

SkuNote
draft_note(const Draft *draft, int sku_index)
{
	if (sku_index < list_length(draft->notes))
		return *(SkuNote *) list_nth(draft->notes, sku_index);
	return (SkuNote){draft->origin.line, NOT_GIVEN, NOT_GIVEN};
}

SkuNote *
draft_edit_note(Draft *draft, int sku_index)
{
	while (list_length(draft->notes) <= sku_index)
	{
		SkuNote *note = palloc(sizeof(SkuNote));

		*note = draft_note(draft, sku_index);
		draft->notes = lappend(draft->notes, note);
	}
	return list_nth(draft->notes, sku_index);
}

Origin
draft_sku_origin(const Draft *draft, int sku_index)
{
	return (Origin){draft_note(draft, sku_index).line, draft->origin.product};
}

JsonbValue *
draft_skus(Draft *draft)
{
	JsonbValue *skus = jv_edit_field(&draft->doc, "skus");

	if (skus == NULL || !jv_is_array(skus))
		return NULL;
	jv_open(skus);
	return skus;
}

/* Reports an error that keeps the product out. */
void
draft_fault(Draft *draft, int line, const char *hint, const char *format, ...)
{
	char *message;

	FORMAT_ARGUMENTS(message, format);
	report_error(draft->report, (Origin){line, draft->origin.product}, message, hint);
	draft->faulty = true;
}

/* Is this a field that describes one SKU, even where all have the same? */
static bool
stays_on_sku(const JsonbValue *name)
{
	static const char *const names[] = {"sku_id",	  "attrs",		"price",
										"stock",	  "status",		"barcode",
										"image",	  "cost",		"compare_at_price",
										"skus",		  "_id",		"id",
										"sku",		  "shopify_id", "woocommerce_id",
										"sale_window"};

	for (size_t i = 0; i < lengthof(names); i++)
		if (jv_is_string(name, names[i]))
			return true;
	return false;
}

static bool
all_have(JsonbValue *skus, const JsonbValue *name, const JsonbValue *value)
{
	JvScan scan = jv_scan(skus);
	JsonbValue sku;
	JsonbValue own;

	while (jv_next(&scan, NULL, &sku))
		if (!jv_field_len(&sku, JV_BYTES(name), &own) || !jv_equal(&own, value))
			return false;
	return true;
}

/* Moves to the product each free field that all of its SKUs share. */
void
draft_hoist_shared_fields(Draft *draft)
{
	JsonbValue *skus = draft_skus(draft);
	JsonbValue shared = jv_object();
	JsonbValue added = jv_object();
	JsonbValue name;
	JsonbValue value;
	JsonbValue present;
	JvScan scan;

	if (skus == NULL || jv_length(skus) == 0 || !jv_is_object(jv_edit_element(skus, 0)))
		return;

	scan = jv_scan(jv_edit_element(skus, 0));
	while (jv_next(&scan, &name, &value))
	{
		CHECK_FOR_INTERRUPTS();
		if (stays_on_sku(&name) || !all_have(skus, &name, &value) ||
			(jv_field_len(&draft->doc, JV_BYTES(&name), &present) &&
			 !jv_equal(&present, &value)))
			continue;
		jv_set_len(&shared, JV_BYTES(&name), value);
		if (jv_field_len(&draft->doc, JV_BYTES(&name), &present))
			continue;
		draft->hoisted = lappend(draft->hoisted, jv_cstring(&name));
		jv_set_len(&added, JV_BYTES(&name), value);
	}
	for (int i = 0; i < jv_length(skus); i++)
		jv_remove_fields(jv_edit_element(skus, i), &shared);
	jv_add_fields(&draft->doc, &added);
}

/* Gives hoisted fields back to the SKUs. */
void
draft_lower_fields(Draft *draft, const List *names)
{
	JsonbValue fields = jv_object();
	JsonbValue value;
	JsonbValue *skus;
	ListCell *cell;

	foreach(cell, names)
		if (jv_field(&draft->doc, lfirst(cell), &value))
			jv_set(&fields, lfirst(cell), value);
	if (jv_length(&fields) == 0)
		return;
	jv_remove_fields(&draft->doc, &fields);
	skus = draft_skus(draft);
	for (int i = 0; i < jv_length(skus); i++)
	{
		CHECK_FOR_INTERRUPTS();
		jv_remove_fields(jv_edit_element(skus, i), &fields);
		jv_add_fields(jv_edit_element(skus, i), &fields);
	}
}

/* Adds one of a list of names and values.  They come unsorted, so each may move all. */
void
draft_add_listed(JsonbValue *pairs, JsonbValue name, JsonbValue value)
{
	jv_set_len(pairs, JV_BYTES(&name), value);
	if (jv_length(pairs) > MAX_LISTED_ATTRS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a list has more than %d attributes", MAX_LISTED_ATTRS),
				errdetail("The first one too many is %s.", jv_describe(&name)),
				errhint("Leave out the attributes that the shop does not need."));
}
