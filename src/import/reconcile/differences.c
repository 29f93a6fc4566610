/*
 * differences.c
 *		What a stored product would lose, and what else changes.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/window.h"
#include "import/reconcile/proposal.h"

#define LOSS_ADVICE                                                                    \
	"Choose a \"mode\": \"merge\" changes only what the file has, and \"replace\" removes the rest."

/* A product, a SKU or its attributes, before and after. */
typedef struct Part
{
	int line;
	const char *name;
	const JsonbValue *before;
	const JsonbValue *after;
} Part;

static char *
sku_name(const Sku *sku)
{
	return psprintf("SKU \"%.*s\"", JV_FORMAT(&sku->sku_id));
}

static void
lose(Proposal *proposal, int line, const char *owner, const char *thing)
{
	if (proposal->import->options.mode == MODE_REPLACE)
	{
		proposal_warn(proposal, line, psprintf("%s loses %s", owner, thing));
		return;
	}
	draft_fault(&proposal->draft, line, NULL, "%s would lose %s", owner, thing);
	proposal->draft.report->advice = LOSS_ADVICE;
}

/* A field that has moved between the product and its SKUs is not lost. */
static void
find_lost_fields(Proposal *proposal, const Part *part, const char *noun,
				 const JsonbValue *elsewhere)
{
	JsonbValue name;
	JsonbValue value;
	JsonbValue kept;

	for (JvScan scan = jv_scan(part->before); jv_next(&scan, &name, &value);)
	{
		CHECK_FOR_INTERRUPTS();
		if (!jv_field_len(part->after, JV_BYTES(&name), &kept) &&
			!jv_field_len(elsewhere, JV_BYTES(&name), &kept))
			lose(proposal, part->line, part->name,
				 psprintf("%s %s, which was %s", noun, jv_describe(&name),
						  jv_describe(&value)));
	}
}

/* A code that becomes the id is not lost, nor is a sale that becomes the price. */
static void
find_sku_losses(Proposal *proposal, int index, JsonbValue *sku)
{
	const Sku *stored = proposal->matches[index];
	JsonbValue before = jv_copy_level(&stored->whole);
	Part part = {draft_note(&proposal->draft, index).line, sku_name(stored), &before,
				 sku};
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
	find_lost_fields(proposal, &part, "field", &proposal->draft.doc);

	if (!jv_field(sku, "attrs", &attrs) || !jv_is_object(&attrs))
		return;
	attrs = attrs_under_our_names(&attrs);
	find_lost_fields(proposal, &(Part){part.line, part.name, &stored->attrs, &attrs},
					 "attribute", &attrs);
}

void
proposal_find_losses(Proposal *proposal)
{
	Draft *draft = &proposal->draft;
	JsonbValue *skus = draft_skus(draft);
	Part product = {draft->origin.line, "the product", &proposal->before, &draft->doc};
	bool *is_kept = palloc0(proposal->stored.count * sizeof(bool));

	if (jv_length(skus) == 0)
		return;
	find_lost_fields(proposal, &product, "field", jv_edit_element(skus, 0));
	for (int i = 0; i < jv_length(skus); i++)
		if (proposal->matches[i] != NULL)
		{
			is_kept[proposal->matches[i] - proposal->stored.skus] = true;
			find_sku_losses(proposal, i, jv_edit_element(skus, i));
		}
	for (int i = 0; i < proposal->stored.count; i++)
	{
		const Sku *sku = &proposal->stored.skus[i];

		if (is_kept[i])
			continue;
		proposal->removed_skus++;
		lose(proposal, product.line, product.name,
			 sku->stock > 0 ?
				 psprintf("%s, with a stock of %d", sku_name(sku), sku->stock) :
				 sku_name(sku));
	}
}

static void
list_changed_fields(const Draft *draft, const Part *part, const char *passed_over)
{
	JsonbValue name;
	JsonbValue value;

	for (JvScan scan = jv_scan(part->after); jv_next(&scan, &name, &value);)
	{
		JsonbValue old = jv_null();

		CHECK_FOR_INTERRUPTS();
		if (jv_is_string(&name, passed_over))
			continue;
		jv_field_len(part->before, JV_BYTES(&name), &old);
		if (!jv_equal(&old, &value))
			report_change(draft->report, (Origin){part->line, draft->origin.product},
						  "%s: %.*s %s becomes %s", part->name, JV_FORMAT(&name),
						  jv_describe(&old), jv_describe(&value));
	}
}

void
proposal_list_changes(const Proposal *proposal)
{
	const Draft *draft = &proposal->draft;
	JsonbValue doc = jv_root(proposal->doc);
	SkuList after = product_read_skus(&doc);

	list_changed_fields(
		draft, &(Part){draft->origin.line, "the product", &proposal->before, &doc},
		"skus");
	for (int i = 0; i < after.count; i++)
	{
		const Sku *sku = &after.skus[i];
		const Sku *stored = proposal->matches[i];

		if (stored != NULL)
			list_changed_fields(draft,
								&(Part){draft_note(draft, i).line, sku_name(sku),
										&stored->whole, &sku->whole},
								STATE_FIELD);
		else
			report_change(draft->report, draft_sku_origin(draft, i), "%s is new",
						  sku_name(sku));
	}
}
