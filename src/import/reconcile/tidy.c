/*
 * tidy.c
 *		The rules for real data, which hold for every format.
 *
 * A valid product passes unchanged.  What cannot be mended here is mostly left
 * as it is, for the document's own check to report.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "formats/cell.h"
#include "import/reconcile/reconcile.h"

static void
tidy_id(Draft *draft)
{
	JsonbValue *id = jv_edit_field(&draft->doc, "_id");

	if (id != NULL && id->type == jbvNumeric)
		*id = jv_string(attr_value_spelling(id));
	if (id != NULL && id->type == jbvString && id->val.string.len > 0)
		draft->origin.product = jv_cstring(id);
	else if (draft->faulty)
		return;
	else if (draft_is_blank(id))
		draft_fault(
			draft, draft->origin.line,
			"If the file has another name for it, give that as in {\"fields\": {\"_id\": \"item_no\"}}.",
			"the product has no id");
	else
		draft_fault(draft, draft->origin.line, NULL,
					"product id %s is neither a string nor a number", jv_describe(id));
}

static void
warn_of_spoilt_code(Draft *draft, const JsonbValue *object, const char *field,
					Origin origin)
{
	JsonbValue code;

	if (jv_field(object, field, &code) && code.type == jbvString &&
		cell_is_spoilt_code(jv_cstring(&code)))
		report_warning(
			draft->report, origin,
			"%s %s looks as if a spreadsheet took it for a number and changed it",
			field, jv_describe(&code));
}

static void
tidy_attrs(Draft *draft, JsonbValue *sku, Origin origin)
{
	JsonbValue *attrs = jv_edit_field(sku, "attrs");

	if (draft_is_blank(attrs))
		jv_set(sku, "attrs", jv_object());
	else if (jv_is_object(attrs))
	{
		jv_open(attrs);
		for (int i = jv_length(attrs) - 1; i >= 0; i--)
		{
			JsonbPair pair = attrs->val.object.pairs[i];

			if (draft_is_blank(&pair.value))
				report_warning(draft->report, origin,
							   "option %s has no value and was left out",
							   jv_describe(&pair.key));
			else if (!jv_is_string(&pair.value, "Default Title"))
				continue;
			jv_remove_len(attrs, JV_BYTES(&pair.key));
		}
	}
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

/* "uses" counts the ids that the product has so far. */
static void
derive_sku_id(const Draft *draft, JsonbValue *sku, StringMap *uses)
{
	JsonbValue none = jv_object();
	JsonbValue *attrs = jv_edit_field(sku, "attrs");
	char *id =
		naming_sku_id(draft->origin.product, jv_is_object(attrs) ? attrs : &none);
	int use = ++*string_map_enter(uses, id);

	jv_set(sku, "sku_id", jv_string(use > 1 ? psprintf("%s_%d", id, use) : id));
}

/*
 * Every bearer of a repeated code gets a new id, and not just the later ones, so
 * that sorting the file cannot move an id, with its stock, to another SKU.
 */
static void
tidy_sku_ids(const Import *import, Draft *draft, JsonbValue *skus)
{
	bool merge = import->options.mode == MODE_MERGE;
	Report *report = draft->report;
	int count = jv_length(skus);
	char **codes = palloc(count * sizeof(char *));
	StringMap *uses = string_map_create();
	int blank = 0;

	for (int i = 0; i < count; i++)
		if ((codes[i] = sku_code(jv_edit_element(skus, i))) != NULL)
			++*string_map_enter(uses, codes[i]);

	for (int i = 0; i < count; i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);

		if (codes[i] == NULL || (*codes[i] && string_map_get(uses, codes[i]) == 1))
			continue;

		/* A merge has only the code to go by, and will report the repeat. */
		if (merge && *codes[i] && !draft_has_attrs(sku))
			continue;
		derive_sku_id(draft, sku, uses);
		draft_edit_note(draft, i)->has_made_id = true;
		if (*codes[i] == '\0')
			blank++;
		else
		{
			jv_set(sku, "merchant_sku", jv_string(codes[i]));
			report_warning(
				report, draft_sku_origin(draft, i),
				"SKU code \"%s\" is repeated, so it is kept as merchant_sku and the id is %s",
				clipped(codes[i]), jv_describe(jv_edit_field(sku, "sku_id")));
		}
	}
	if (blank > 0 && !merge && !mapping_has(&import->file.mapping, ROLE_CODE))
		report_once(
			report, draft->origin.line,
			"there are no SKU codes, so ids were made from each product and its options");
	else if (blank > 0 && !merge)
		report_warning(
			report, draft->origin,
			"blank SKU codes (%d) were replaced by ids made from the product and its options",
			blank);
}

/* The code alone would not do, since it may be blank or repeated. */
static char *
variant_key(JsonbValue *sku)
{
	const char *code = sku_code(sku);
	JsonbValue none = jv_object();
	JsonbValue *attrs = jv_edit_field(sku, "attrs");

	return psprintf(
		"%s %s", code != NULL ? code : "",
		naming_sku_id("", attrs != NULL && jv_is_object(attrs) ? attrs : &none));
}

static void
add_locations(Draft *draft, int line, JsonbValue *sku, JsonbValue *row)
{
	JsonbValue *stock = jv_edit_field(sku, "stock");
	JsonbValue *more = jv_edit_field(row, "stock");
	JsonbValue location;
	JsonbValue units;

	if (more == NULL || !jv_is_object(more))
		return;
	if (stock == NULL || !jv_is_object(stock))
		stock = jv_set(sku, "stock", jv_object());
	for (JvScan scan = jv_scan(more); jv_next(&scan, &location, &units);)
	{
		if (jv_edit_field_len(stock, JV_BYTES(&location)) != NULL)
			draft_fault(draft, line, NULL,
						"an earlier row has the same SKU at location %s",
						jv_describe(&location));
		draft_add_listed(stock, location, units);
	}
}

/* A SKU may have a row for each of its locations. */
static void
join_locations(Draft *draft, JsonbValue *skus)
{
	StringMap *places = NULL; /* of the SKUs, from 1 */
	List *notes = NIL;
	int kept = 0;

	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);
		SkuNote note = draft_note(draft, i);
		int *place = NULL;

		if (note.has_location && places == NULL)
			places = string_map_create();
		if (note.has_location &&
			*(place = string_map_enter(places, variant_key(sku))) > 0)
		{
			add_locations(draft, note.line, jv_edit_element(skus, *place - 1), sku);
			continue;
		}
		if (i < list_length(draft->notes))
			notes = lappend(notes, list_nth(draft->notes, i));
		*jv_edit_element(skus, kept++) = *sku;
		if (place != NULL)
			*place = kept;
	}
	skus->val.array.nElems = kept;
	draft->notes = notes;
}

void
draft_tidy(const Import *import, Draft *draft)
{
	JsonbValue *skus;

	if (!jv_is_object(&draft->doc))
		return;
	tidy_id(draft);
	warn_of_spoilt_code(draft, &draft->doc, "_id", draft->origin);
	if ((skus = draft_skus(draft)) == NULL)
		return;

	join_locations(draft, skus);
	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);
		Origin origin = draft_sku_origin(draft, i);

		CHECK_FOR_INTERRUPTS();
		if (!jv_is_object(sku))
			continue;
		if (import->options.mode != MODE_MERGE && !draft->faulty &&
			!jv_has_field(sku, "price"))
			draft_fault(draft, origin.line, NULL, "a SKU has no price");
		warn_of_spoilt_code(draft, sku, "sku_id", origin);
		warn_of_spoilt_code(draft, sku, "barcode", origin);
		tidy_attrs(draft, sku, origin);
	}
	if (draft->origin.product != NULL)
		tidy_sku_ids(import, draft, skus);
}
