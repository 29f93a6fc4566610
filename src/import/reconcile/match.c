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

/* What is unknown, or given twice, stays for product_normalize() to report. */
static JsonbValue
in_our_spelling(JsonbValue attrs)
{
	JsonbValue spelled = jv_object();

	foreach_field(attr, attrs)
	{
		char *name = vocabulary_resolve_attr(JV_BYTES(&attr.name));
		char *value = attr_value_spelling(&attr.value);
		char *code = NULL;

		if (name != NULL && value != NULL)
			code = vocabulary_resolve_value(name, value, (int) strlen(value), NULL);
		if (name == NULL || jv_has_field(&attrs, name) || jv_has_field(&spelled, name))
			name = jv_cstring(&attr.name);
		jv_set(&spelled, name, code != NULL ? jv_string(code) : attr.value);
	}
	return spelled;
}

/*
 * Or "Colour" would stand beside the stored "color".  In a merge, a row without
 * attributes says nothing of them.
 */
static void
respell_attrs(Proposal *proposal)
{
	foreach_element(sku, *draft_skus(&proposal->draft))
	{
		const Sku *stored = proposal->matches[sku.index];
		JsonbValue attrs = value_of(&sku.value, "attrs");

		if (is_merge(proposal->import) && !draft_has_attrs(&sku.value))
			jv_remove(draft_sku(&proposal->draft, sku.index), "attrs");
		else if (jv_is_object(&attrs) && !(stored && jv_equal(&attrs, &stored->attrs)))
			jv_set(draft_sku(&proposal->draft, sku.index), "attrs",
				   in_our_spelling(attrs));
	}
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

void
proposal_match_skus(Proposal *proposal)
{
	Import *import = proposal->import;
	Draft *draft = &proposal->draft;
	bool only_counts = (import->file.mapping.format->flags & ONLY_COUNTS) != 0;
	bool has_all;

	proposal->matches = palloc0(draft_count(draft) * sizeof(Sku *));
	has_all = match_by_field(proposal, "sku_id");
	respell_attrs(proposal);
	if (has_all || draft_count(draft) > MAX_SKUS)
		return;
	proposal->matches = skus_match(draft_skus(draft), &proposal->stored);
	if (is_merge(import) && !match_by_field(proposal, "sku_id"))
		match_by_field(proposal, "merchant_sku");

	for (int i = 0; i < draft_count(draft); i++)
		if (proposal->matches[i] != NULL &&
			(draft_note(draft, i).has_made_id || only_counts ||
			 (is_merge(import) && !draft_has_attrs(draft_sku(draft, i)))))
			jv_set(draft_sku(draft, i), "sku_id", proposal->matches[i]->sku_id);
}
