/*
 * differences.c
 *		What a stored product would lose, and what else changes.
 */
#include "postgres.h"

#include "document/window.h"
#include "import/reconcile/reconcile.h"

#define LOSS_ADVICE                                                                    \
	"Choose a \"mode\": \"merge\" changes only what the file has, and \"replace\" removes the rest."

/* "sku" is NULL for the product. */
static char *
name_of(const Sku *sku)
{
	return sku ? psprintf("SKU \"%.*s\"", JV_FORMAT(&sku->sku_id)) : "the product";
}

static void
lose(Proposal *proposal, int line, const Sku *owner, const char *thing)
{
	if (proposal->import->mode == MODE_REPLACE)
		proposal_warn(proposal, line, "%s loses %s", name_of(owner), thing);
	else
	{
		draft_fault(&proposal->draft, line, NULL, "%s would lose %s", name_of(owner),
					thing);
		proposal->draft.report->advice = LOSS_ADVICE;
	}
}

/* A field that has moved between the product and its SKUs is not lost. */
static void
lose_fields(Proposal *proposal, int line, const Sku *owner, const char *noun,
			JsonbValue lost, JsonbValue elsewhere)
{
	foreach_field(field, lost)
		if (!jv_field_len(&elsewhere, JV_BYTES(&field.name), &(JsonbValue){0}))
			lose(proposal, line, owner,
				 psprintf("%s %s, which was %s", noun, jv_describe(&field.name),
						  jv_describe(&field.value)));
}

static JsonbValue
lacking(JsonbValue before, const JsonbValue *after)
{
	before = jv_copy_level(&before);
	jv_remove_fields(&before, after);
	return before;
}

/* A code that becomes the id is not lost, nor is a sale that becomes the price. */
static void
find_sku_losses(Proposal *proposal, int line, const Sku *stored, const JsonbValue *sku)
{
	JsonbValue lost = stored->whole;
	JsonbValue attrs = value_of(sku, "attrs");

	sku_undo_sale(&lost);
	lost = lacking(lost, sku);
	jv_remove(&lost, STATE_FIELD);
	jv_remove(&lost, "stock");
	jv_remove(&lost, "status");
	if (jv_has_field(sku, "compare_at_price"))
		jv_remove(&lost, SALE_WINDOW_FIELD);
	if (jv_has_field(sku, SALE_WINDOW_FIELD))
		jv_remove(&lost, "compare_at_price");
	if (jv_has_field(&lost, "merchant_sku") &&
		strcmp(value_text(&lost, "merchant_sku"), value_text(sku, "sku_id")) == 0)
		jv_remove(&lost, "merchant_sku");
	lose_fields(proposal, line, stored, "field", lost, proposal->draft.doc);
	if (jv_is_object(&attrs))
		lose_fields(proposal, line, stored, "attribute", stored->attrs, attrs);
}

void
proposal_find_losses(Proposal *proposal)
{
	Draft *draft = &proposal->draft;
	JsonbValue skus = value_of(&draft->doc, "skus");
	bool *is_kept = palloc0(proposal->stored.count * sizeof(bool));

	if (jv_length(&skus) == 0)
		return;
	lose_fields(proposal, draft->line, NULL, "field",
				lacking(proposal->before, &draft->doc), jv_element(&skus, 0));
	foreach_element(sku, skus)
	{
		const Sku *stored = proposal->matches[sku.index];

		if (stored == NULL)
			continue;
		is_kept[stored - proposal->stored.skus] = true;
		if (!jv_same_bytes(&sku.value, &stored->whole))
			find_sku_losses(proposal, draft_note(draft, sku.index).line, stored,
							&sku.value);
	}
	for (int i = 0; i < proposal->stored.count; i++)
	{
		const Sku *sku = &proposal->stored.skus[i];

		proposal->removed_skus += !is_kept[i];
		if (!is_kept[i])
			lose(proposal, draft->line, NULL,
				 sku->stock > 0 ?
					 psprintf("%s, with a stock of %d", name_of(sku), sku->stock) :
					 name_of(sku));
	}
}

static void
list_changed_fields(const Draft *draft, int line, const char *owner,
					const JsonbValue *before, JsonbValue after)
{
	foreach_field(field, after)
	{
		JsonbValue old = jv_null();

		jv_field_len(before, JV_BYTES(&field.name), &old);
		if (!name_is_among("skus|" STATE_FIELD, jv_cstring(&field.name)) &&
			!jv_equal(&old, &field.value))
			report_change(draft, line, "%s: %.*s %s becomes %s", owner,
						  JV_FORMAT(&field.name), jv_describe(&old),
						  jv_describe(&field.value));
	}
}

void
proposal_list_changes(const Proposal *proposal)
{
	const Draft *draft = &proposal->draft;
	JsonbValue doc = jv_root(proposal->doc);
	SkuList after = product_read_skus(&doc);

	list_changed_fields(draft, draft->line, name_of(NULL), &proposal->before, doc);
	for (int i = 0; i < after.count; i++)
	{
		const Sku *sku = &after.skus[i];
		const Sku *stored = proposal->matches[i];

		if (stored != NULL)
			list_changed_fields(draft, draft_note(draft, i).line, name_of(sku),
								&stored->whole, sku->whole);
		else
			report_change(draft, draft_note(draft, i).line, "%s is new", name_of(sku));
	}
}
