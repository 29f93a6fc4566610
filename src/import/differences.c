/*
 * differences.c
 *		Telling the report what a stored product loses, and what else changes.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/proposal.h"

/* A product, a SKU or its attributes, before and after. */
typedef struct Part
{
	Origin origin;
	const char *sku_id; /* NULL for the product */
	const JsonbValue *before;
	const JsonbValue *after;
} Part;

static char *
part_name(const Part *part)
{
	return part->sku_id ? psprintf("SKU \"%s\"", part->sku_id) : "the product";
}

static bool
has_field(const JsonbValue *object, const JsonbValue *name)
{
	JsonbValue value;

	return jv_field_len(object, JV_BYTES(name), &value);
}

/* A field that has moved between the product and its SKUs is not lost. */
static void
warn_of_lost_fields(Report *report, const Part *part, const char *noun,
					const JsonbValue *elsewhere)
{
	JvScan scan = jv_scan(part->before);
	JsonbValue name;
	JsonbValue value;

	while (jv_next(&scan, &name, &value))
		if (!has_field(part->after, &name) && !has_field(elsewhere, &name) &&
			!jv_is_string(&name, STATE_FIELD))
			report_warning(report, part->origin, "%s loses %s %s, which was %s",
						   part_name(part), noun, jv_describe(&name),
						   jv_describe(&value));
}

static void
warn_of_sku_losses(Report *report, const Part *sku, const JsonbValue *product)
{
	Sku before = sku_read(sku->before);
	Sku after = sku_read(sku->after);

	warn_of_lost_fields(report, sku, "field", product);
	warn_of_lost_fields(report,
						&(Part){sku->origin, sku->sku_id, &before.attrs, &after.attrs},
						"attribute", &after.attrs);
}

static void
list_changed_fields(Report *report, const Part *part)
{
	JvScan scan = jv_scan(part->after);
	JsonbValue name;
	JsonbValue value;

	while (jv_next(&scan, &name, &value))
	{
		JsonbValue old = jv_null();

		if (jv_is_string(&name, part->sku_id ? STATE_FIELD : "skus"))
			continue;
		jv_field_len(part->before, JV_BYTES(&name), &old);
		if (!jv_equal(&old, &value))
			report_change(report, part->origin, "%s: %.*s %s becomes %s",
						  part_name(part), JV_FORMAT(&name), jv_describe(&old),
						  jv_describe(&value));
	}
}

static void
warn_of_lost_skus(const Proposal *proposal, const StoredSkus *after)
{
	Report *report = &proposal->draft.reading->report;

	for (int i = 0; i < proposal->stored.count; i++)
	{
		Sku sku = sku_read(&proposal->stored.values[i]);

		if (stored_skus_find(after, jv_cstring(&sku.sku_id)))
			continue;
		report->removed_skus++;
		report_warning(report, proposal->draft.origin, "the product loses SKU %s%s",
					   jv_describe(&sku.sku_id),
					   sku.stock > 0 ? psprintf(", with a stock of %d", sku.stock) :
									   "");
	}
}

void
proposal_report_differences(const Proposal *proposal)
{
	Report *report = &proposal->draft.reading->report;
	JsonbValue doc = jv_root(proposal->doc);
	StoredSkus after = stored_skus_read(&doc);
	Part product = {proposal->draft.origin, NULL, &proposal->before, &doc};

	warn_of_lost_fields(report, &product, "field", &after.values[0]);
	warn_of_lost_skus(proposal, &after);
	if (report->lists_changes)
		list_changed_fields(report, &product);

	for (int i = 0; i < after.count; i++)
	{
		char *id = sku_text(&after.values[i], "sku_id");
		Part sku = {draft_sku_origin(&proposal->draft, i), id,
					stored_skus_find(&proposal->stored, id), &after.values[i]};

		CHECK_FOR_INTERRUPTS();
		if (sku.before != NULL)
			warn_of_sku_losses(report, &sku, &doc);
		if (report->lists_changes && sku.before != NULL)
			list_changed_fields(report, &sku);
		else if (report->lists_changes)
			report_change(report, sku.origin, "%s is new", part_name(&sku));
	}
}
