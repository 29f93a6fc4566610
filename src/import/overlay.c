/*
 * overlay.c
 *		The mode "merge": laying what a file says over the stored product.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/proposal.h"
#include "vocabulary/vocabulary.h"

/* The SKUs that the product will have, the stored ones first. */
typedef struct Overlaid
{
	JsonbValue skus;
	int *lines; /* where the file names each, or 0 */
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
		if (present != NULL && jv_is_object(present) && jv_is_object(&value))
			overlay(present, &value);
		else if (!draft_is_blank(&value))
			jv_set_len(present != NULL ? object : &added, JV_BYTES(&name), value);
	}
	jv_add_fields(object, &added);
}

/* Or "Colour" would stand beside the stored "color". */
static JsonbValue
under_our_names(const JsonbValue *attrs)
{
	JsonbValue renamed = jv_object();
	JvScan scan = jv_scan(attrs);
	JsonbValue name;
	JsonbValue value;

	while (jv_next(&scan, &name, &value))
	{
		char *attr = vocabulary_resolve_attr(JV_BYTES(&name));

		jv_set(&renamed, attr ? attr : jv_cstring(&name), value);
	}
	return renamed;
}

static void
overlay_sku(const Draft *draft, JsonbValue *sku, const JsonbValue *given)
{
	JsonbValue fields = jv_copy_level(given);
	JsonbValue value;

	jv_remove(&fields, "sku_id");
	if (draft->reading->has_only_counts)
		jv_remove(&fields, "attrs");
	else if (jv_field(given, "attrs", &value) && jv_is_object(&value))
		jv_set(&fields, "attrs", under_our_names(&value));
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

	return jv_length(skus) == 1 && draft->made_ids != NIL &&
		   !draft_has_attrs(jv_edit_element(skus, 0));
}

static bool
names_every_sku(Proposal *proposal)
{
	JsonbValue *skus = draft_skus(&proposal->draft);
	int named = 0;

	for (int i = 0; i < jv_length(skus); i++)
		named += stored_skus_find(&proposal->stored,
								  sku_text(jv_edit_element(skus, i), "sku_id")) != NULL;
	return named == proposal->stored.count;
}

static bool
any_sku_has(const StoredSkus *stored, const char *field)
{
	for (int i = 0; i < stored->count; i++)
		if (jv_has_field(&stored->values[i], field))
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
		const char *name = strVal(lfirst(cell));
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
overlay_all_skus(Proposal *proposal, Overlaid *overlaid, const JsonbValue *given,
				 int line)
{
	if (jv_has_field(given, "stock") && proposal->stored.count > 1)
		draft_fault(&proposal->draft, line, "Give the SKU's code, or its attributes.",
					"the product has %d SKUs, and the quantity names none of them",
					proposal->stored.count);
	for (int i = 0; i < proposal->stored.count; i++)
		overlay_sku(&proposal->draft, jv_edit_element(&overlaid->skus, i), given);
}

static void
place_given_sku(Proposal *proposal, Overlaid *overlaid, const JsonbValue *given,
				int line)
{
	Draft *draft = &proposal->draft;
	char *id = sku_text(given, "sku_id");
	const JsonbValue *stored = stored_skus_find(&proposal->stored, id);

	if (stored != NULL)
	{
		int index = (int) (stored - proposal->stored.values);

		if (overlaid->lines[index] != 0)
			draft_fault(draft, line, "Give each SKU once, with the sum of its units.",
						"SKU \"%s\" is also on line %d", id, overlaid->lines[index]);
		overlaid->lines[index] = line;
		overlay_sku(draft, jv_edit_element(&overlaid->skus, index), given);
	}
	else if (speaks_of_whole_product(draft))
		overlay_all_skus(proposal, overlaid, given, line);
	else if (id != NULL && (!draft_has_attrs(given) || draft->reading->has_only_counts))
		draft_fault(draft, line, "A new SKU needs its attributes and a price.",
					"the product has no SKU \"%s\"", clipped(id));
	else
	{
		overlaid->lines[jv_length(&overlaid->skus)] = line;
		jv_append(&overlaid->skus, *given);
	}
}

/* Afterwards a SKU has "stock" only if the file gives it. */
void
proposal_overlay(Proposal *proposal)
{
	Draft *draft = &proposal->draft;
	JsonbValue product = proposal->before;
	JsonbValue given;
	Overlaid overlaid = {.skus = jv_array()};

	lower_hoisted_fields(proposal);
	given = *draft_skus(draft);
	overlaid.lines =
		palloc0((proposal->stored.count + jv_length(&given)) * sizeof(int));
	for (int i = 0; i < proposal->stored.count; i++)
		jv_remove(jv_append(&overlaid.skus, proposal->stored.values[i]), "stock");

	for (int i = 0; i < jv_length(&given); i++)
		place_given_sku(proposal, &overlaid, jv_edit_element(&given, i),
						draft_sku_origin(draft, i).line);

	jv_set(&draft->doc, "skus", overlaid.skus);
	overlay(&product, &draft->doc);
	draft->doc = product;
	draft->sku_lines = NIL;
	for (int i = 0; i < jv_length(&overlaid.skus); i++)
		draft->sku_lines =
			lappend_int(draft->sku_lines,
						overlaid.lines[i] ? overlaid.lines[i] : draft->origin.line);
}
