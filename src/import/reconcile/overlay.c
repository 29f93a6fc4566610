/*
 * overlay.c
 *		The mode "merge": laying what a file says over the stored product.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/window.h"
#include "import/reconcile/proposal.h"

/* The SKUs that the product will have, the stored ones first. */
typedef struct Overlaid
{
	JsonbValue skus;
	SkuNote *notes; /* with line 0 for those that the file does not name */
} Overlaid;

static void
overlay(JsonbValue *object, const JsonbValue *given)
{
	JvScan scan = jv_scan(given);
	JsonbValue added = jv_object();
	JsonbValue name;
	JsonbValue value;

	check_stack_depth();
	while (jv_next(&scan, &name, &value))
	{
		JsonbValue *present = jv_edit_field_len(object, JV_BYTES(&name));

		CHECK_FOR_INTERRUPTS();
		if (present != NULL && jv_is_object(present) && jv_is_object(&value) &&
			!jv_is_string(&name, SALE_WINDOW_FIELD))
			overlay(present, &value);
		else if (!draft_is_blank(&value))
			jv_set_len(present != NULL ? object : &added, JV_BYTES(&name), value);
	}
	jv_add_fields(object, &added);
}

/* The price before a sale is the stored one, or what an earlier sale has put aside. */
static void
keep_regular_price(Proposal *proposal, int line, const JsonbValue *sku,
				   JsonbValue *fields)
{
	JsonbValue sale;
	JsonbValue regular;
	JsonbValue former;

	if (!jv_field(fields, "price", &sale) || !jv_field(sku, "price", &regular))
		return;
	if (jv_field(sku, "compare_at_price", &former) && former.type == jbvNumeric &&
		amount_compare(former.val.numeric, regular.val.numeric) > 0)
		regular = former;
	if (amount_compare(sale.val.numeric, regular.val.numeric) < 0)
		jv_set(fields, "compare_at_price", regular);
	else if (amount_compare(sale.val.numeric, regular.val.numeric) > 0)
	{
		proposal_warn(
			proposal, line,
			psprintf("sale price %s was left out, because it is above the price",
					 jv_describe(&sale)));
		jv_remove(fields, "price");
	}
}

static void
overlay_sku(Proposal *proposal, Overlaid *overlaid, int index, const JsonbValue *given,
			SkuNote note)
{
	const Import *import = proposal->import;
	const Sku *stored = &proposal->stored.skus[index];
	JsonbValue *sku = jv_edit_element(&overlaid->skus, index);
	JsonbValue fields = jv_copy_level(given);
	JsonbValue value;

	overlaid->notes[index] = note;
	if (proposal_is_stale(proposal, stored, given))
	{
		overlaid->notes[index] = (SkuNote){note.line, NOT_GIVEN, NOT_GIVEN};
		fields = jv_object();
	}
	if (import->file.mapping.format->flags & ONLY_COUNTS)
		jv_remove(&fields, "attrs");
	else if (jv_field(&fields, "attrs", &value) && jv_is_object(&value))
		jv_set(&fields, "attrs", attrs_under_our_names(&value));
	if (note.has_made_id)
		jv_remove(&fields, "sku_id");
	if (note.has_only_sale)
		keep_regular_price(proposal, note.line, sku, &fields);
	if (proposal->draft.is_of_codes && import->options.counts &&
		stored->status == STATUS_OFF_SHELF)
		jv_remove(&fields, "status");
	overlay(sku, &fields);

	/* Here a null is no blank: it says that the SKU is not tracked. */
	if (jv_field(given, "stock", &value))
		jv_set(sku, "stock", value);
}

/* A row with neither a code nor attributes, and no other beside it. */
static bool
speaks_of_whole_product(Draft *draft)
{
	JsonbValue *skus = draft_skus(draft);

	return jv_length(skus) == 1 && draft_note(draft, 0).has_made_id &&
		   !draft_has_attrs(jv_edit_element(skus, 0));
}

static bool
names_every_sku(Proposal *proposal)
{
	int named = 0;

	for (int i = 0; i < jv_length(draft_skus(&proposal->draft)); i++)
		named += proposal->matches[i] != NULL;
	return named == proposal->stored.count;
}

static bool
any_sku_has(const SkuList *stored, const char *field)
{
	for (int i = 0; i < stored->count; i++)
		if (jv_has_field(&stored->skus[i].whole, field))
			return true;
	return false;
}

/*
 * The reader has moved to the product what all of the file's SKUs share.  That is
 * wrong if they are not all of its SKUs, or if it keeps the field on each SKU.
 */
static void
lower_hoisted_fields(Proposal *proposal)
{
	Draft *draft = &proposal->draft;
	bool is_whole = speaks_of_whole_product(draft) || names_every_sku(proposal);
	List *lowered = NIL;
	ListCell *cell;

	foreach(cell, draft->hoisted)
	{
		const char *name = lfirst(cell);
		bool on_skus = any_sku_has(&proposal->stored, name);
		JsonbValue given;
		JsonbValue present;

		CHECK_FOR_INTERRUPTS();
		if (!on_skus && jv_field(&draft->doc, name, &given) &&
			jv_field(&proposal->before, name, &present) && jv_equal(&given, &present))
			continue;
		if (on_skus || !is_whole)
			lowered = lappend(lowered, lfirst(cell));
	}
	draft_lower_fields(draft, lowered);
}

static void
place_given_sku(Proposal *proposal, Overlaid *overlaid, const JsonbValue *given,
				int place)
{
	Draft *draft = &proposal->draft;
	SkuNote note = draft_note(draft, place);
	const Sku *stored = proposal->matches[place];
	JsonbValue code;

	if (stored != NULL)
	{
		int index = (int) (stored - proposal->stored.skus);

		if (overlaid->notes[index].line != 0)
			draft_fault(draft, note.line,
						"Give each SKU once, with the sum of its units.",
						"SKU %s is also on line %d", jv_describe(&stored->sku_id),
						overlaid->notes[index].line);
		overlay_sku(proposal, overlaid, index, given, note);
	}
	else if (speaks_of_whole_product(draft))
	{
		if (jv_has_field(given, "stock") && proposal->stored.count > 1)
			draft_fault(draft, note.line, "Give the SKU's code, or its attributes.",
						"the product has %d SKUs, and the quantity names none of them",
						proposal->stored.count);
		for (int i = 0; i < proposal->stored.count; i++)
			overlay_sku(proposal, overlaid, i, given, note);
	}
	else if (jv_field(given, "sku_id", &code) &&
			 (!draft_has_attrs(given) || !jv_has_field(given, "price")))
		draft_fault(draft, note.line, "A new SKU needs its attributes and a price.",
					"the product has no SKU %s", jv_describe(&code));
	else
	{
		overlaid->notes[jv_length(&overlaid->skus)] = note;
		jv_append(&overlaid->skus, *given);
	}
}

/* Afterwards a SKU has "stock" and "status" only if the file gives them. */
void
proposal_overlay(Proposal *proposal)
{
	Draft *draft = &proposal->draft;
	JsonbValue product = proposal->before;
	Overlaid overlaid = {jv_array()};
	JsonbValue given;
	int count;

	lower_hoisted_fields(proposal);
	given = *draft_skus(draft);
	overlaid.notes =
		palloc0((proposal->stored.count + jv_length(&given)) * sizeof(SkuNote));
	for (int i = 0; i < proposal->stored.count; i++)
	{
		JsonbValue *sku = jv_append(&overlaid.skus, proposal->stored.skus[i].whole);

		sku_undo_sale(sku);
		jv_remove(sku, "stock");
		jv_remove(sku, "status");
	}
	for (int i = 0; i < jv_length(&given); i++)
		place_given_sku(proposal, &overlaid, jv_edit_element(&given, i), i);

	count = jv_length(&overlaid.skus);
	jv_set(&draft->doc, "skus", overlaid.skus);
	overlay(&product, &draft->doc);
	draft->doc = product;
	draft->notes = NIL;
	proposal->matches = palloc0(count * sizeof(Sku *));
	for (int i = 0; i < count; i++)
	{
		if (overlaid.notes[i].line != 0)
			*draft_edit_note(draft, i) = overlaid.notes[i];
		if (i < proposal->stored.count)
			proposal->matches[i] = &proposal->stored.skus[i];
	}
}
