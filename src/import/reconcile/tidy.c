/*
 * tidy.c
 *		The rules for real data, which hold for every format.
 *
 * A valid product passes unchanged.  What cannot be mended here is mostly left
 * as it is, for the document's own check to report.
 */
#include "postgres.h"

#include "import/reconcile/reconcile.h"

static void
tidy_id(Draft *draft)
{
	JsonbValue *id = jv_edit_field(&draft->doc, "_id");

	if (id != NULL && id->type == jbvNumeric)
		*id = jv_string(attr_value_spelling(id));
	if (id != NULL && id->type == jbvString && id->val.string.len > 0)
		draft->id = jv_cstring(id);
	else if (draft->faulty)
		return;
	else if (id == NULL || value_is_blank(id))
		draft_fault(
			draft, draft->line,
			"If the file has another name for it, give that as in {\"fields\": {\"_id\": \"item_no\"}}.",
			"the product has no id");
	else
		draft_fault(draft, draft->line, NULL,
					"product id %s is neither a string nor a number", jv_describe(id));
}

static void
warn_of_spoilt_code(Draft *draft, int line, const JsonbValue *object, const char *field)
{
	JsonbValue code = value_of(object, field);

	if (code.type == jbvString && cell_is_spoilt_code(jv_cstring(&code)))
		draft_warn(
			draft, line,
			"%s %s looks as if a spreadsheet took it for a number and changed it",
			field, jv_describe(&code));
}

static void
tidy_attrs(Draft *draft, int line, JsonbValue *sku)
{
	JsonbValue attrs = value_of(sku, "attrs");
	JsonbValue unwanted = jv_object();

	foreach_field(attr, attrs)
	{
		if (value_is_blank(&attr.value))
			draft_warn(draft, line, "option %s has no value and was left out",
					   jv_describe(&attr.name));
		if (value_is_blank(&attr.value) || jv_is_string(&attr.value, "Default Title"))
			jv_set_len(&unwanted, JV_BYTES(&attr.name), attr.value);
	}
	if (value_is_blank(&attrs))
		jv_set(sku, "attrs", jv_object());
	else if (jv_length(&unwanted) > 0)
		jv_remove_fields(jv_edit_field(sku, "attrs"), &unwanted);
}

/* The SKU's code, "" if it has none, or NULL if it is of no use at all. */
static char *
sku_code(JsonbValue *sku)
{
	JsonbValue *code = jv_edit_field(sku, "sku_id");

	if (code != NULL && code->type == jbvNumeric)
		*code = jv_string(attr_value_spelling(code));
	if (code == NULL || code->type == jbvNull)
		return jv_is_object(sku) ? "" : NULL;
	return code->type == jbvString ? jv_cstring(code) : NULL;
}

/*
 * Every bearer of a repeated code gets a new id, and not just the later ones, so
 * that sorting the file cannot move an id, with its stock, to another SKU.
 */
static void
tidy_sku_ids(const Import *import, Draft *draft)
{
	int count = draft_count(draft);
	char **codes = palloc(count * sizeof(char *));
	StringMap *uses = string_map_create();
	int blank = 0;

	for (int i = 0; i < count; i++)
		if ((codes[i] = sku_code(draft_sku(draft, i))) != NULL)
			++*string_map_enter(uses, codes[i]);

	for (int i = 0; i < count; i++)
	{
		JsonbValue *sku = draft_sku(draft, i);
		char *id;
		int use;

		if (codes[i] == NULL || (*codes[i] && string_map_get(uses, codes[i]) == 1))
			continue;

		/* A merge has only the code to go by, and will report the repeat. */
		if (is_merge(import) && *codes[i] && !draft_has_attrs(sku))
			continue;
		id = naming_sku_id(draft->id, value_of(sku, "attrs"));
		use = ++*string_map_enter(uses, id);
		jv_set(sku, "sku_id", jv_string(use > 1 ? psprintf("%s_%d", id, use) : id));
		draft_edit_note(draft, i)->has_made_id = true;
		if (*codes[i] == '\0')
			blank++;
		else
		{
			jv_set(sku, "merchant_sku", jv_string(codes[i]));
			draft_warn(
				draft, draft_note(draft, i).line,
				"SKU code \"%s\" is repeated, so it is kept as merchant_sku and the id is %s",
				clipped(codes[i]), jv_describe(jv_edit_field(sku, "sku_id")));
		}
	}
	if (blank > 0 && !is_merge(import) &&
		!mapping_has(&import->file.mapping, ROLE_CODE))
		report_once(
			draft->report, draft->line,
			"there are no SKU codes, so ids were made from each product and its options");
	else if (blank > 0 && !is_merge(import))
		draft_warn(
			draft, draft->line,
			"blank SKU codes (%d) were replaced by ids made from the product and its options",
			blank);
}

/* Does a later row of a SKU say otherwise of something that has no location? */
static bool
disagrees(const JsonbValue *sku, SkuNote first, const JsonbValue *row, SkuNote note)
{
	JsonbValue earlier = value_of(sku, "price");
	JsonbValue price;
	const char *off_shelf = status_name(STATUS_OFF_SHELF);

	return (jv_field(row, "price", &price) && !jv_equal(&price, &earlier)) ||
		   (jv_has_field(row, "status") &&
			(strcmp(value_text(row, "status"), off_shelf) == 0) !=
				(strcmp(value_text(sku, "status"), off_shelf) == 0)) ||
		   (note.safety_stock != NOT_GIVEN &&
			note.safety_stock != first.safety_stock) ||
		   (note.backorder_limit != NOT_GIVEN &&
			note.backorder_limit != first.backorder_limit);
}

static void
add_locations(Draft *draft, int line, JsonbValue *sku, JsonbValue more)
{
	JsonbValue *stock = jv_edit_field(sku, "stock");

	foreach_field(at, more)
	{
		if (stock == NULL || !jv_is_object(stock))
			stock = jv_set(sku, "stock", jv_object());
		if (jv_edit_field_len(stock, JV_BYTES(&at.name)) != NULL)
			draft_fault(draft, line, NULL,
						"an earlier row has the same SKU at location %s",
						jv_describe(&at.name));
		value_add_listed(stock, at.name, at.value);
	}
}

/* A SKU may have a row for each location.  Its code alone may be blank or repeated. */
static void
join_locations(Draft *draft)
{
	StringMap *places = string_map_create(); /* of the SKUs, from 1 */
	JsonbValue skus = jv_array();
	List *notes = NIL;

	for (int i = 0; i < draft_count(draft); i++)
	{
		JsonbValue *sku = draft_sku(draft, i);
		SkuNote *note = draft_edit_note(draft, i);
		const char *key =
			naming_sku_id(sku_code(sku) ? sku_code(sku) : "", value_of(sku, "attrs"));
		int *place = note->has_location ? string_map_enter(places, key) : &(int){0};

		if (*place > 0 &&
			disagrees(jv_edit_element(&skus, *place - 1),
					  draft_note(&(Draft){.notes = notes}, *place - 1), sku, *note))
			draft_fault(draft, note->line, "These are the same at every location.",
						"the SKU's first row has another price, status or limit");
		else if (*place > 0)
			add_locations(draft, note->line, jv_edit_element(&skus, *place - 1),
						  value_of(sku, "stock"));
		else
		{
			jv_append(&skus, *sku);
			notes = lappend(notes, note);
			*place = list_length(notes);
		}
	}
	jv_set(&draft->doc, "skus", skus);
	draft->notes = notes;
}

void
draft_tidy(const Import *import, Draft *draft)
{
	if (!jv_is_object(&draft->doc))
		return;
	tidy_id(draft);
	warn_of_spoilt_code(draft, draft->line, &draft->doc, "_id");
	if (mapping_has(&import->file.mapping, ROLE_LOCATION) && draft_count(draft) > 1)
		join_locations(draft);
	for (int i = 0, count = draft_count(draft); i < count; i++)
	{
		JsonbValue *sku = draft_sku(draft, i);
		int line = draft_note(draft, i).line;

		CHECK_FOR_INTERRUPTS();
		if (!jv_is_object(sku))
			continue;
		if (!is_merge(import) && !draft->faulty && !jv_has_field(sku, "price"))
			draft_fault(draft, line, NULL, "a SKU has no price");
		warn_of_spoilt_code(draft, line, sku, "sku_id");
		warn_of_spoilt_code(draft, line, sku, "barcode");
		tidy_attrs(draft, line, sku);
	}
	if (draft->id != NULL)
		tidy_sku_ids(import, draft);
}
