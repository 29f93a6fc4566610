/*
 * match.c
 *		Which stored SKU each SKU of a draft is.
 *
 * That is decided as for any other write, so a new code beside the same attributes is
 * a rename.  But an id that was made for want of a code renames nothing.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/settle.h"
#include "import/reconcile/proposal.h"
#include "vocabulary/vocabulary.h"

#define SEVERAL_SKUS (-1)

/* Or "Colour" would stand beside the stored "color". */
JsonbValue
attrs_under_our_names(const JsonbValue *attrs)
{
	JsonbValue renamed = jv_object();
	JsonbValue name;
	JsonbValue value;

	for (JvScan scan = jv_scan(attrs); jv_next(&scan, &name, &value);)
	{
		char *attr = vocabulary_resolve_attr(JV_BYTES(&name));

		jv_set(&renamed, attr ? attr : jv_cstring(&name), value);
	}
	return renamed;
}

static char *
text_of(const JsonbValue *sku, const char *field)
{
	JsonbValue value;

	return jv_field(sku, field, &value) && value.type == jbvString ?
			   jv_cstring(&value) :
			   "";
}

/* Finds stored SKUs by one of their fields, and tells whether that matched all. */
static bool
match_by_field(Proposal *proposal, const char *field)
{
	JsonbValue *skus = draft_skus(&proposal->draft);
	StringMap *places = string_map_create();
	bool has_all = true;

	for (int i = 0; i < proposal->stored.count; i++)
	{
		int *place =
			string_map_enter(places, text_of(&proposal->stored.skus[i].whole, field));

		*place = *place == 0 ? i + 1 : SEVERAL_SKUS;
	}
	for (int i = 0; i < jv_length(skus); i++)
	{
		char *code = text_of(jv_edit_element(skus, i), "sku_id");
		int place = *code != '\0' ? string_map_get(places, code) : 0;

		if (place > 0 && proposal->matches[i] == NULL)
			proposal->matches[i] = &proposal->stored.skus[place - 1];
		has_all &= proposal->matches[i] != NULL;
	}
	return has_all;
}

/* In a merge, a row without attributes says nothing of them. */
static JsonbValue
identities_of(Proposal *proposal)
{
	JsonbValue *skus = draft_skus(&proposal->draft);
	JsonbValue identities = jv_array();

	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);
		JsonbValue *identity = jv_append(&identities, jv_object());
		JsonbValue attrs;
		Problem problem;
		Jsonb *codes;

		CHECK_FOR_INTERRUPTS();
		jv_set(identity, "sku_id", jv_string(text_of(sku, "sku_id")));
		if ((draft_has_attrs(sku) || proposal->import->options.mode != MODE_MERGE) &&
			jv_field(sku, "attrs", &attrs) &&
			(codes = attrs_normalize(&attrs, &problem)))
			jv_set(identity, "attrs", jv_root(codes));
	}
	return jv_root(jv_to_jsonb(&identities));
}

void
proposal_match_skus(Proposal *proposal)
{
	Import *import = proposal->import;
	JsonbValue *skus = draft_skus(&proposal->draft);
	bool only_counts = (import->file.mapping.format->flags & ONLY_COUNTS) != 0;
	JsonbValue identities;

	proposal->matches = palloc0(jv_length(skus) * sizeof(Sku *));
	if (match_by_field(proposal, "sku_id") || jv_length(skus) > MAX_SKUS)
		return;
	identities = identities_of(proposal);
	proposal->matches = skus_match(&identities, &proposal->stored);
	if (import->options.mode == MODE_MERGE && !match_by_field(proposal, "sku_id"))
		match_by_field(proposal, "merchant_sku");

	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);

		if (proposal->matches[i] != NULL &&
			(draft_note(&proposal->draft, i).has_made_id || only_counts ||
			 (import->options.mode == MODE_MERGE && !draft_has_attrs(sku))))
			jv_set(sku, "sku_id", proposal->matches[i]->sku_id);
	}
}
