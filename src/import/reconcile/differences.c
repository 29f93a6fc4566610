/*
 * differences.c
 *		What a stored product would lose, and what else changes.
 */
#include "postgres.h"

#include "document/window.h"
#include "import/reconcile/reconcile.h"

#define LOSS_ADVICE                                                                    \
	"Choose a \"mode\": \"merge\" changes only what the file has, and \"replace\" removes the rest."

static char *
sku_name(const Sku *sku)
{
	return psprintf("SKU \"%.*s\"", JV_FORMAT(&sku->sku_id));
}

static void
lose(Proposal *proposal, int line, const char *owner, const char *thing)
{
	if (proposal->import->mode == MODE_REPLACE)
		proposal_warn(proposal, line, "%s loses %s", owner, thing);
	else
	{
		draft_fault(&proposal->draft, line, NULL, "%s would lose %s", owner, thing);
		proposal->draft.report->advice = LOSS_ADVICE;
	}
}

/* A field that has moved between the product and its SKUs is not lost. */
static void
find_lost_fields(Proposal *proposal, int line, const char *owner, const char *noun,
				 JsonbValue before, const JsonbValue *after,
				 const JsonbValue *elsewhere)
{
	JsonbValue kept;

	foreach_field(field, before)
		if (!jv_field_len(after, JV_BYTES(&field.name), &kept) &&
			!jv_field_len(elsewhere, JV_BYTES(&field.name), &kept))
			lose(proposal, line, owner,
				 psprintf("%s %s, which was %s", noun, jv_describe(&field.name),
						  jv_describe(&field.value)));
}

/* A code that becomes the id is not lost, nor is a sale that becomes the price. */
static void
find_sku_losses(Proposal *proposal, int index, JsonbValue *sku)
{
	const Sku *stored = proposal->matches[index];
	JsonbValue before = jv_copy_level(&stored->whole);
	int line = draft_note(&proposal->draft, index).line;
	JsonbValue attrs;
	JsonbValue code;

	sku_undo_sale(&before);
	jv_remove(&before, STATE_FIELD);
	jv_remove(&before, "stock");
	jv_remove(&before, "status");
	if (jv_has_field(sku, "compare_at_price"))
		jv_remove(&before, SALE_WINDOW_FIELD);
	if (jv_has_field(sku, SALE_WINDOW_FIELD))
		jv_remove(&before, "compare_at_price");
	if (jv_field(&before, "merchant_sku", &code) &&
		jv_equal(&code, jv_edit_field(sku, "sku_id")))
		jv_remove(&before, "merchant_sku");
	find_lost_fields(proposal, line, sku_name(stored), "field", before, sku,
					 &proposal->draft.doc);

	if (!jv_field(sku, "attrs", &attrs) || !jv_is_object(&attrs))
		return;
	attrs = attrs_under_our_names(attrs);
	find_lost_fields(proposal, line, sku_name(stored), "attribute", stored->attrs,
					 &attrs, &attrs);
}

void
proposal_find_losses(Proposal *proposal)
{
	Draft *draft = &proposal->draft;
	bool *is_kept = palloc0(proposal->stored.count * sizeof(bool));

	if (draft_count(draft) == 0)
		return;
	find_lost_fields(proposal, draft->line, "the product", "field", proposal->before,
					 &draft->doc, draft_sku(draft, 0));
	for (int i = 0; i < draft_count(draft); i++)
		if (proposal->matches[i] != NULL)
		{
			is_kept[proposal->matches[i] - proposal->stored.skus] = true;
			find_sku_losses(proposal, i, draft_sku(draft, i));
		}
	for (int i = 0; i < proposal->stored.count; i++)
	{
		const Sku *sku = &proposal->stored.skus[i];

		if (is_kept[i])
			continue;
		proposal->removed_skus++;
		lose(proposal, draft->line, "the product",
			 sku->stock > 0 ?
				 psprintf("%s, with a stock of %d", sku_name(sku), sku->stock) :
				 sku_name(sku));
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

	list_changed_fields(draft, draft->line, "the product", &proposal->before, doc);
	for (int i = 0; i < after.count; i++)
	{
		const Sku *sku = &after.skus[i];
		const Sku *stored = proposal->matches[i];

		if (stored != NULL)
			list_changed_fields(draft, draft_note(draft, i).line, sku_name(sku),
								&stored->whole, sku->whole);
		else
			report_change(draft, draft_note(draft, i).line, "%s is new", sku_name(sku));
	}
}
