/*
 * proposal.c
 *		The steps from a draft to the document that is to be stored.
 */
#include "postgres.h"

#include "import/proposal.h"

typedef struct Warning
{
	int line;
	char *message;
} Warning;

/* A file that cannot make a product has only misspelled a stored one. */
static bool
describes_product(Draft *draft)
{
	JsonbValue *skus = draft_skus(draft);

	return !draft->reading->has_only_counts && skus != NULL && jv_length(skus) > 0 &&
		   jv_has_field(jv_edit_element(skus, 0), "price");
}

Proposal *
proposal_make(Import *import, const Draft *draft, Jsonb *stored)
{
	Proposal *proposal = palloc0(sizeof(Proposal));
	Draft *copy = &proposal->draft;
	bool merge = import->file.options.merge;

	/* A closed value is never edited in place, so it can be shared. */
	*copy = *draft;
	if (copy->doc.type != jbvBinary)
		copy->doc = jv_root(jv_to_jsonb(&draft->doc));

	if (stored != NULL)
	{
		proposal->before = jv_root(stored);
		proposal->stored = stored_skus_read(&proposal->before);
		if (draft_skus(copy) != NULL)
			proposal_match_skus(proposal);
		if (draft_skus(copy) != NULL && merge)
			proposal_overlay(proposal);
	}
	else if (merge && (copy->is_of_codes || !describes_product(copy)))
		draft_fault(copy, copy->origin.line,
					"A new product needs a file with its id and its prices.",
					"the catalog has no such product");
	if (copy->faulty)
		return proposal;

	proposal_settle_quantities(proposal, import);
	proposal->doc = draft_check(import, copy, stored ? &proposal->before : NULL);
	return proposal;
}

void
proposal_warn(Proposal *proposal, int line, char *message)
{
	Warning *warning = palloc(sizeof(Warning));

	*warning = (Warning){line, message};
	proposal->warnings = lappend(proposal->warnings, warning);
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
	Report *report = &proposal->draft.reading->report;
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
	if (outcome == PUT_UPDATED)
		proposal_report_differences(proposal);
	else if (outcome == PUT_CREATED && report->lists_changes)
		report_change(report, proposal->draft.origin, "the product is new");
}
