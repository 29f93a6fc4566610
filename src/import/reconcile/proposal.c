/*
 * proposal.c
 *		The steps from a draft to the document that is to be stored.
 */
#include "postgres.h"

#include "import/reconcile/proposal.h"

/* A file that cannot make a product has only misspelled a stored one. */
static bool
describes_product(Draft *draft)
{
	JsonbValue *skus = draft_skus(draft);

	return !draft->is_of_codes && skus != NULL && jv_length(skus) > 0 &&
		   jv_has_field(jv_edit_element(skus, 0), "price");
}

Proposal *
proposal_make(Import *import, const Draft *draft, Jsonb *stored)
{
	Proposal *proposal = palloc0(sizeof(Proposal));
	Draft *copy = &proposal->draft;
	bool merges = import->options.mode == MODE_MERGE;

	/* A closed value is never edited in place, so it can be shared. */
	proposal->import = import;
	*copy = *draft;
	if (copy->doc.type != jbvBinary)
		copy->doc = jv_root(jv_to_jsonb(&draft->doc));

	if (stored != NULL)
	{
		proposal->before = jv_root(stored);
		proposal->stored = product_read_skus(&proposal->before);
	}
	if (stored != NULL && draft_skus(copy) != NULL)
	{
		proposal_match_skus(proposal);
		(merges ? proposal_overlay : proposal_find_losses)(proposal);
	}
	else if (stored == NULL && merges && !describes_product(copy))
		draft_fault(copy, copy->origin.line,
					"A new product needs a file with its id and its prices.",
					"the catalog has no such product");
	if (!copy->faulty)
		proposal_settle_quantities(proposal);
	if (!copy->faulty)
		proposal->doc = draft_check(import, copy, stored ? &proposal->before : NULL);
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
proposal_report(const Proposal *proposal)
{
	Report *report = proposal->draft.report;
	PutOutcome outcome;
	ListCell *cell;

	if (proposal->doc == NULL)
	{
		report->skipped++;
		return;
	}
	foreach(cell, proposal->warnings)
	{
		const Warning *warning = lfirst(cell);

		report_warning(report, (Origin){warning->line, proposal->draft.origin.product},
					   "%s", warning->message);
	}

	outcome = proposal_outcome(proposal);
	report->created += outcome == PUT_CREATED;
	report->updated += outcome == PUT_UPDATED;
	report->unchanged += outcome == PUT_UNCHANGED;
	report->removed_skus += proposal->removed_skus;
	if (outcome == PUT_UPDATED)
	{
		Draft draft = proposal->draft;

		shared_codes_check_catalog(proposal->import, list_make1(&draft),
								   &proposal->before);
	}
	if (outcome == PUT_UPDATED && report->lists_changes)
		proposal_list_changes(proposal);
	else if (outcome == PUT_CREATED && report->lists_changes)
		report_change(report, proposal->draft.origin, "the product is new");
}
