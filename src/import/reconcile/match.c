/*
 * match.c
 *		Which stored SKU each SKU of a draft is.
 *
 * That is decided as for any other write, so a new code beside the same attributes is
 * a rename.  But an id that was made for want of a code renames nothing.
 */
#include "postgres.h"

#include "document/settle.h"
#include "import/reconcile/reconcile.h"
#include "vocabulary/vocabulary.h"

#define SEVERAL_SKUS (-1)

/* Or "Colour" would stand beside the stored "color". */
JsonbValue
attrs_under_our_names(JsonbValue attrs)
{
	JsonbValue renamed = jv_object();

	foreach_field(attr, attrs)
	{
		char *ours = vocabulary_resolve_attr(JV_BYTES(&attr.name));

		jv_set(&renamed, ours != NULL ? ours : jv_cstring(&attr.name), attr.value);
	}
	return renamed;
}

/* Finds stored SKUs by one of their fields, and tells whether that matched all. */
static bool
match_by_field(Proposal *proposal, const char *field)
{
	StringMap *places = string_map_create();
	bool has_all = true;

	for (int i = 0; i < proposal->stored.count; i++)
	{
		int *place = string_map_enter(
			places, value_text(&proposal->stored.skus[i].whole, field));

		*place = *place == 0 ? i + 1 : SEVERAL_SKUS;
	}
	foreach_element(sku, *draft_skus(&proposal->draft))
	{
		char *code = value_text(&sku.value, "sku_id");
		int place = *code != '\0' ? string_map_get(places, code) : 0;
		const Sku **match = &proposal->matches[sku.index];

		if (place > 0 && *match == NULL)
			*match = &proposal->stored.skus[place - 1];
		has_all &= *match != NULL;
	}
	return has_all;
}

/* In a merge, a row without attributes says nothing of them. */
static JsonbValue
identities_of(Proposal *proposal)
{
	JsonbValue identities = jv_array();

	foreach_element(sku, *draft_skus(&proposal->draft))
	{
		JsonbValue *identity = jv_append(&identities, jv_object());
		JsonbValue attrs;
		Jsonb *codes;

		jv_set(identity, "sku_id", jv_string(value_text(&sku.value, "sku_id")));
		if ((draft_has_attrs(&sku.value) || !is_merge(proposal->import)) &&
			jv_field(&sku.value, "attrs", &attrs) &&
			(codes = attrs_normalize(&attrs, &(Problem){0})))
			jv_set(identity, "attrs", jv_root(codes));
	}
	return jv_root(jv_to_jsonb(&identities));
}

void
proposal_match_skus(Proposal *proposal)
{
	Import *import = proposal->import;
	Draft *draft = &proposal->draft;
	bool only_counts = (import->file.mapping.format->flags & ONLY_COUNTS) != 0;
	JsonbValue identities;

	proposal->matches = palloc0(draft_count(draft) * sizeof(Sku *));
	if (match_by_field(proposal, "sku_id") || draft_count(draft) > MAX_SKUS)
		return;
	identities = identities_of(proposal);
	proposal->matches = skus_match(&identities, &proposal->stored);
	if (is_merge(import) && !match_by_field(proposal, "sku_id"))
		match_by_field(proposal, "merchant_sku");

	for (int i = 0; i < draft_count(draft); i++)
		if (proposal->matches[i] != NULL &&
			(draft_note(draft, i).has_made_id || only_counts ||
			 (is_merge(import) && !draft_has_attrs(draft_sku(draft, i)))))
			jv_set(draft_sku(draft, i), "sku_id", proposal->matches[i]->sku_id);
}
