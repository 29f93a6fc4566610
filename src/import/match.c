/*
 * match.c
 *		Which stored SKU each SKU of a draft is.
 *
 * An id that was made for want of a code says nothing of the variant, so where the
 * file or the catalog has such an id, equal attributes decide.  The stored id then
 * stays, since the stock, its history and orders all hang on it.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/draft/naming.h"
#include "import/proposal.h"

StoredSkus
stored_skus_read(const JsonbValue *product)
{
	JsonbValue array = product_skus(product);
	JvScan scan = jv_scan(&array);
	StoredSkus stored = {.values = palloc(scan.length * sizeof(JsonbValue)),
						 .places = string_map_create()};

	while (jv_next(&scan, NULL, &stored.values[stored.count]))
	{
		char *id = sku_text(&stored.values[stored.count], "sku_id");

		*string_map_enter(stored.places, id) = ++stored.count;
	}
	return stored;
}

JsonbValue *
stored_skus_find(const StoredSkus *stored, const char *id)
{
	int place = id ? string_map_get(stored->places, id) : 0;

	return place > 0 ? &stored->values[place - 1] : NULL;
}

char *
sku_text(const JsonbValue *sku, const char *field)
{
	JsonbValue value;

	return jv_field(sku, field, &value) && value.type == jbvString ?
			   jv_cstring(&value) :
			   NULL;
}

/* Equal for equal attributes, however they are spelled; NULL if they are invalid. */
static char *
attrs_key(const JsonbValue *sku)
{
	JsonbValue attrs;
	Problem problem;
	Jsonb *codes =
		jv_field(sku, "attrs", &attrs) ? attrs_normalize(&attrs, &problem) : NULL;

	return codes ? JsonbToCString(NULL, &codes->root, 0) : NULL;
}

static bool
is_made_from(const Draft *draft, const char *id, const JsonbValue *sku)
{
	JsonbValue attrs;

	return jv_field(sku, "attrs", &attrs) && jv_is_object(&attrs) &&
		   strcmp(id, naming_sku_id(draft->origin.product, &attrs)) == 0;
}

/* The stored SKUs that the draft does not name, by attributes and by merchant_sku. */
typedef struct Unnamed
{
	StoredSkus by_attrs;
	StoredSkus by_code;
} Unnamed;

#define SEVERAL_SKUS (-1)

static void
list_under(StoredSkus *list, const char *key, int index)
{
	if (key != NULL)
	{
		int *place = string_map_enter(list->places, key);

		*place = *place == 0 ? index + 1 : SEVERAL_SKUS;
	}
}

static Unnamed *
list_unnamed(const StoredSkus *stored, StringMap *named)
{
	Unnamed *unnamed = palloc(sizeof(Unnamed));

	unnamed->by_attrs = unnamed->by_code = *stored;
	unnamed->by_attrs.places = string_map_create();
	unnamed->by_code.places = string_map_create();
	for (int i = 0; i < stored->count; i++)
	{
		const JsonbValue *sku = &stored->values[i];

		if (string_map_get(named, sku_text(sku, "sku_id")))
			continue;
		list_under(&unnamed->by_attrs, attrs_key(sku), i);
		list_under(&unnamed->by_code, sku_text(sku, "merchant_sku"), i);
	}
	return unnamed;
}

/* For a SKU whose id is not stored.  NULL if it is new. */
static const JsonbValue *
find_namesake(const Draft *draft, const JsonbValue *sku, bool has_made_id,
			  const Unnamed *unnamed)
{
	const JsonbValue *twin = stored_skus_find(&unnamed->by_attrs, attrs_key(sku));

	if (twin != NULL)
	{
		char *id = sku_text(twin, "sku_id");

		if (has_made_id || is_made_from(draft, id, sku) ||
			is_made_from(draft, id, twin))
			return twin;
	}
	if (has_made_id || draft_has_attrs(sku) || !draft->reading->options.merge)
		return NULL;
	return stored_skus_find(&unnamed->by_code, sku_text(sku, "sku_id"));
}

static void
keep_code(Proposal *proposal, int index, JsonbValue *sku, const JsonbValue *namesake)
{
	char *code = sku_text(sku, "sku_id");
	char *known = sku_text(namesake, "merchant_sku");

	jv_set(sku, "merchant_sku", jv_string(code));
	if (known == NULL || strcmp(known, code) != 0)
		proposal_warn(
			proposal, draft_sku_origin(&proposal->draft, index).line,
			psprintf(
				"SKU code \"%s\" is kept as merchant_sku, because orders know this SKU as \"%s\"",
				clipped(code), sku_text(namesake, "sku_id")));
}

void
proposal_match_skus(Proposal *proposal)
{
	Draft *draft = &proposal->draft;
	JsonbValue *skus = draft_skus(draft);
	StringMap *named = string_map_create();
	Unnamed *unnamed = NULL;
	List *unknown = NIL;
	ListCell *cell;

	for (int i = 0; i < jv_length(skus); i++)
	{
		char *id = sku_text(jv_edit_element(skus, i), "sku_id");

		if (stored_skus_find(&proposal->stored, id))
			*string_map_enter(named, id) = 1;
		else if (id != NULL)
			unknown = lappend_int(unknown, i);
	}

	foreach(cell, unknown)
	{
		JsonbValue *sku = jv_edit_element(skus, lfirst_int(cell));
		bool has_made_id = list_member_int(draft->made_ids, lfirst_int(cell));
		const JsonbValue *namesake;

		CHECK_FOR_INTERRUPTS();
		if (unnamed == NULL)
			unnamed = list_unnamed(&proposal->stored, named);
		namesake = find_namesake(draft, sku, has_made_id, unnamed);
		if (namesake == NULL)
			continue;
		if (!has_made_id)
			keep_code(proposal, lfirst_int(cell), sku, namesake);
		jv_set(sku, "sku_id", jv_string(sku_text(namesake, "sku_id")));
	}
}
