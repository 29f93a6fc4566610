/*
 * proposal.c
 *		The steps from a draft to the document that is to be stored.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "document/state.h"
#include "import/reconcile/reconcile.h"

/* Checking stops at the first problem, so each SKU is checked alone to find its own. */
static void
explain_skus(Import *import, Draft *draft, const JsonbValue *stored)
{
	MemoryContext scratch =
		AllocSetContextCreate(CurrentMemoryContext, "SKU", ALLOCSET_DEFAULT_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(scratch);

	foreach_element(sku, value_of(&draft->doc, "skus"))
	{
		JsonbValue alone = jv_object();
		JsonbValue sku_id = jv_integer(sku.index + 1);
		Problem problem;

		jv_set(&alone, "_id", jv_string(draft->id));
		jv_append(jv_set(&alone, "skus", jv_array()), sku.value);
		alone = jv_root(jv_to_jsonb(&alone)); /* which shares nothing with the draft */
		jv_field(&sku.value, "sku_id", &sku_id);
		if (!product_normalize(&alone, stored, import->stock_rule, &problem))
			draft_fault(draft, draft_note(draft, sku.index).line, problem.hint,
						"SKU %s: %s", jv_describe(&sku_id), problem.message);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(scratch);
}

/* The document to store, or NULL after telling the report why. */
static Jsonb *
check_draft(Import *import, Draft *draft, const JsonbValue *stored)
{
	Problem problem;
	Jsonb *doc = product_normalize(&draft->doc, stored, import->stock_rule, &problem);
	int count = draft_count(draft);

	if (doc == NULL && strlen(draft->id) <= MAX_ID_BYTES && count <= import->max_skus)
		explain_skus(import, draft, stored);
	if (doc == NULL && !draft->faulty)
		draft_fault(draft, draft->line, problem.hint, "%s", problem.message);
	if (doc != NULL && count > import->max_skus)
		draft_fault(draft, draft->line,
					"sku_store.configure_catalog() raises max_skus.",
					"the product has %d SKUs, and the catalog's max_skus is %d", count,
					import->max_skus);
	return draft->faulty ? NULL : doc;
}

/* Most of a file that is imported again says what is stored, which needs no check. */
static bool
says_the_same(const Proposal *proposal, Jsonb *stored)
{
	JsonbValue known;

	if (stored == NULL || is_merge(proposal->import))
		return false;
	known = jv_root(product_without_state(stored));
	return jv_equal(&proposal->draft.doc, &known);
}

Proposal *
proposal_make(Import *import, const Draft *draft, Jsonb *stored)
{
	Proposal *proposal = copy_of(Proposal, import, *draft);
	Draft *copy = &proposal->draft;

	CHECK_FOR_INTERRUPTS();
	import->file.line = draft->line;

	/* A closed value is never edited in place, so it can be shared. */
	if (copy->doc.type != jbvBinary)
		copy->doc = jv_root(jv_to_jsonb(&draft->doc));

	if (stored != NULL)
	{
		proposal->before = jv_root(stored);
		proposal->stored = product_read_skus(&proposal->before);
	}
	foreach_element(sku, stored != NULL ? value_of(&copy->doc, "skus") : jv_null())
		if (!jv_is_object(&sku.value))
			draft_fault(copy, copy->line, NULL, "SKU %d is not an object",
						sku.index + 1);
	if (stored != NULL && draft_has_list(copy) && !copy->faulty)
	{
		proposal_match_skus(proposal);
		(is_merge(import) ? proposal_overlay : proposal_find_losses)(proposal);
	}
	/* A file that cannot make a product has only misspelled a stored one. */
	else if (stored == NULL && is_merge(import) &&
			 (copy->is_of_codes || draft_count(copy) == 0 ||
			  !jv_has_field(draft_sku(copy, 0), "price")))
		draft_fault(copy, copy->line,
					"A new product needs a file with its id and its prices.",
					"the catalog has no such product");
	if (!copy->faulty)
		proposal_settle_quantities(proposal);
	if (!copy->faulty)
		proposal->doc =
			says_the_same(proposal, stored) ?
				stored :
				check_draft(import, copy, stored ? &proposal->before : NULL);
	if (proposal->doc != NULL && proposal->lacks_stock)
		mapping_refuse_silence(&import->file.mapping);
	return proposal;
}

PutOutcome
proposal_outcome(const Proposal *proposal)
{
	JsonbValue after = jv_root(proposal->doc);

	if (proposal->stored.count == 0)
		return PUT_CREATED;
	return jv_equal(&proposal->before, &after) ? PUT_UNCHANGED : PUT_UPDATED;
}

void
proposal_report(Proposal *proposal)
{
	Report *report = proposal->draft.report;
	PutOutcome outcome;

	if (proposal->doc == NULL)
	{
		report->skipped++;
		return;
	}
	foreach_ptr(Remark, warning, proposal->warnings)
		report_add(report, &report->warnings, *warning);

	outcome = proposal_outcome(proposal);
	report->created += outcome == PUT_CREATED;
	report->updated += outcome == PUT_UPDATED;
	report->unchanged += outcome == PUT_UNCHANGED;
	report->removed_skus += proposal->removed_skus;
	if (outcome == PUT_UPDATED)
		shared_codes_check_catalog(proposal->import, list_make1(&proposal->draft),
								   &proposal->stored);
	if (outcome == PUT_UPDATED && report->lists_changes)
		proposal_list_changes(proposal);
	else if (outcome == PUT_CREATED && report->lists_changes)
		report_change(&proposal->draft, proposal->draft.line, "the product is new");
}
