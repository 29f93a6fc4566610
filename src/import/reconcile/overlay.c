/*
 * overlay.c
 *		The mode "merge": laying what a file says over the stored product.
 */
#include "postgres.h"

#include "document/window.h"
#include "import/reconcile/reconcile.h"

static void
overlay(JsonbValue *object, JsonbValue given)
{
	JsonbValue added = jv_object();

	check_stack_depth();
	foreach_field(field, given)
	{
		JsonbValue *present = jv_edit_field_len(object, JV_BYTES(&field.name));

		if (present != NULL && jv_is_object(present) && jv_is_object(&field.value) &&
			!jv_is_string(&field.name, SALE_WINDOW_FIELD))
			overlay(present, field.value);
		else if (!value_is_blank(&field.value))
			jv_set_len(present != NULL ? object : &added, JV_BYTES(&field.name),
					   field.value);
	}
	jv_add_fields(object, &added);
}

/* The price before a sale is the stored one, or what an earlier sale has put aside. */
static void
keep_regular_price(Proposal *proposal, int line, const JsonbValue *sku,
				   JsonbValue *fields)
{
	JsonbValue sale = value_of(fields, "price");
	JsonbValue regular = value_of(sku, "price");
	JsonbValue former = value_of(sku, "compare_at_price");

	if (sale.type != jbvNumeric)
		return;
	if (former.type == jbvNumeric &&
		amount_compare(former.val.numeric, regular.val.numeric) > 0)
		regular = former;
	if (amount_compare(sale.val.numeric, regular.val.numeric) < 0)
		jv_set(fields, "compare_at_price", regular);
	else if (amount_compare(sale.val.numeric, regular.val.numeric) > 0)
	{
		proposal_warn(proposal, line,
					  "sale price %s was left out, because it is above the price",
					  jv_describe(&sale));
		jv_remove(fields, "price");
	}
}

static void
overlay_sku(Proposal *proposal, Draft *merged, int index, const JsonbValue *given,
			SkuNote note)
{
	const Import *import = proposal->import;
	const Sku *stored = &proposal->stored.skus[index];
	JsonbValue *sku = draft_sku(merged, index);
	JsonbValue fields = jv_copy_level(given);
	JsonbValue value;

	if (proposal_is_stale(proposal, stored, given))
	{
		note = (SkuNote){note.line, NOT_GIVEN, NOT_GIVEN};
		fields = jv_object();
	}
	*draft_edit_note(merged, index) = note;
	if (import->file.mapping.format->flags & ONLY_COUNTS)
		jv_remove(&fields, "attrs");
	if (note.has_made_id)
		jv_remove(&fields, "sku_id");
	if (note.has_only_sale)
		keep_regular_price(proposal, note.line, sku, &fields);
	if (proposal->draft.is_of_codes && import->wishes.counts &&
		stored->status == STATUS_OFF_SHELF)
		jv_remove(&fields, "status");
	overlay(sku, fields);

	/* Here a null is no blank: it says that the SKU is not tracked. */
	if (jv_field(given, "stock", &value))
		jv_set(sku, "stock", value);
}

/* A row with neither a code nor attributes, and no other beside it. */
static bool
speaks_of_whole_product(Draft *draft)
{
	return draft_count(draft) == 1 && draft_note(draft, 0).has_made_id &&
		   !draft_has_attrs(draft_sku(draft, 0));
}

/*
 * The reader has moved to the product what all of the file's SKUs share.  That is
 * wrong if they are not all of its SKUs, or if it keeps the field on each SKU.
 */
static void
lower_hoisted_fields(Proposal *proposal)
{
	Draft *draft = &proposal->draft;
	JsonbValue lowered = jv_object();
	int named = 0;

	for (int i = 0; i < draft_count(draft); i++)
		named += proposal->matches[i] != NULL;
	foreach_ptr(char, name, draft->hoisted)
	{
		JsonbValue given = value_of(&draft->doc, name);
		JsonbValue present;
		bool on_skus = false;

		CHECK_FOR_INTERRUPTS();
		for (int i = 0; i < proposal->stored.count; i++)
			on_skus |= jv_has_field(&proposal->stored.skus[i].whole, name);
		if (on_skus ||
			!(named == proposal->stored.count || speaks_of_whole_product(draft) ||
			  (jv_field(&proposal->before, name, &present) &&
			   jv_equal(&given, &present))))
			jv_set(&lowered, name, given);
	}
	jv_remove_fields(&draft->doc, &lowered);
	for (int i = 0; i < draft_count(draft); i++)
	{
		jv_remove_fields(draft_sku(draft, i), &lowered);
		jv_add_fields(draft_sku(draft, i), &lowered);
	}
}

static void
place_given_sku(Proposal *proposal, Draft *merged, int place)
{
	Draft *draft = &proposal->draft;
	SkuNote note = draft_note(draft, place);
	const JsonbValue *given = draft_sku(draft, place);
	const Sku *stored = proposal->matches[place];
	JsonbValue code;

	if (stored != NULL)
	{
		int index = (int) (stored - proposal->stored.skus);

		if (draft_note(merged, index).line != 0)
			draft_fault(draft, note.line,
						"Give each SKU once, with the sum of its units.",
						"SKU %s is also on line %d", jv_describe(&stored->sku_id),
						draft_note(merged, index).line);
		overlay_sku(proposal, merged, index, given, note);
	}
	else if (speaks_of_whole_product(draft))
	{
		if (jv_has_field(given, "stock") && proposal->stored.count > 1)
			draft_fault(draft, note.line, "Give the SKU's code, or its attributes.",
						"the product has %d SKUs, and the quantity names none of them",
						proposal->stored.count);
		for (int i = 0; i < proposal->stored.count; i++)
			overlay_sku(proposal, merged, i, given, note);
	}
	else if (jv_field(given, "sku_id", &code) &&
			 (!draft_has_attrs(given) || !jv_has_field(given, "price")))
		draft_fault(draft, note.line, "A new SKU needs its attributes and a price.",
					"the product has no SKU %s", jv_describe(&code));
	else
	{
		*draft_edit_note(merged, draft_count(merged)) = note;
		jv_append(draft_skus(merged), *given);
	}
}

/* Afterwards a SKU has "stock" and "status" only if the file gives them. */
void
proposal_overlay(Proposal *proposal)
{
	Draft *draft = &proposal->draft;
	Draft merged = {.doc = proposal->before}; /* line 0 is for SKUs not yet named */

	lower_hoisted_fields(proposal);
	for (int i = 0; i < proposal->stored.count; i++)
	{
		sku_undo_sale(draft_sku(&merged, i));
		jv_remove(draft_sku(&merged, i), "stock");
		jv_remove(draft_sku(&merged, i), "status");
	}
	for (int i = 0; i < draft_count(draft); i++)
		place_given_sku(proposal, &merged, i);
	jv_remove(&draft->doc, "skus");
	overlay(&merged.doc, draft->doc);
	draft->doc = merged.doc;
	draft->notes = merged.notes;
	foreach_ptr(SkuNote, note, draft->notes)
		note->line = note->line != 0 ? note->line : draft->line;
	proposal->matches = palloc0(draft_count(draft) * sizeof(Sku *));
	for (int i = 0; i < proposal->stored.count; i++)
		proposal->matches[i] = &proposal->stored.skus[i];
}
