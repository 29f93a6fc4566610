/*
 * draft.c
 *		What all readers do with a product that they are putting together.
 */
#include "postgres.h"

#include "import/draft/draft.h"

/* These describe one SKU, even where all have the same. */
#define STAY_ON_SKU                                                                    \
	"sku_id|attrs|price|stock|status|barcode|image|cost|compare_at_price|skus|_id|id|" \
	"sku|shopify_id|woocommerce_id|sale_window"

/* Malformed ones count, so that they are reported. */
bool
draft_has_attrs(const JsonbValue *sku)
{
	JsonbValue attrs = value_of(sku, "attrs");

	return !value_is_blank(&attrs) && (!jv_is_object(&attrs) || jv_length(&attrs) > 0);
}

SkuNote
draft_note(const Draft *draft, int sku_index)
{
	if (sku_index < list_length(draft->notes))
		return *(SkuNote *) list_nth(draft->notes, sku_index);
	return (SkuNote){draft->line, NOT_GIVEN, NOT_GIVEN};
}

SkuNote *
draft_edit_note(Draft *draft, int sku_index)
{
	while (list_length(draft->notes) <= sku_index)
		draft->notes =
			lappend(draft->notes, copy_of(SkuNote, draft->line, NOT_GIVEN, NOT_GIVEN));
	return list_nth(draft->notes, sku_index);
}

static bool
all_have(Draft *draft, const Member *field)
{
	JsonbValue own;

	foreach_element(sku, *draft_skus(draft))
		if (sku.index > 0 && (!jv_field_len(&sku.value, JV_BYTES(&field->name), &own) ||
							  !jv_equal(&own, &field->value)))
			return false;
	return true;
}

/* Moves to the product each free field that all of its SKUs share. */
void
draft_hoist_shared_fields(Draft *draft)
{
	JsonbValue shared = jv_object();
	JsonbValue added = jv_object();

	foreach_field(field, value_at(draft_skus(draft), 0))
	{
		char *name = jv_cstring(&field.name);
		JsonbValue *present = jv_edit_field(&draft->doc, name);

		if (name_is_among(STAY_ON_SKU, name) || !all_have(draft, &field) ||
			(present != NULL && !jv_equal(present, &field.value)))
			continue;
		jv_set(&shared, name, field.value);
		if (present != NULL)
			continue;
		draft->hoisted = lappend(draft->hoisted, name);
		jv_set(&added, name, field.value);
	}
	for (int i = 0, count = draft_count(draft); i < count; i++)
		jv_remove_fields(draft_sku(draft, i), &shared);
	jv_add_fields(&draft->doc, &added);
}
