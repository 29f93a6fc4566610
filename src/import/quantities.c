/*
 * quantities.c
 *		What becomes of a file's quantities, and of a stock for which it has none.
 */
#include "postgres.h"

#include "import/proposal.h"

typedef struct Quantity
{
	int sku_index;
	int32 units;
} Quantity;

/* Even under "keep", a file of nothing but counts starts the tracking of a SKU. */
bool
import_takes_counts(const Import *import)
{
	return import->file.options.counts ||
		   (import->file.has_only_counts &&
			import->file.options.stock_rule == KEEP_LIVE_STOCK);
}

static void
set_stock(Proposal *proposal, int index, int32 stock)
{
	jv_set(product_edit_sku(&proposal->draft.doc, index), "stock",
		   stock == STOCK_UNTRACKED ? jv_null() : jv_integer(stock));
}

/* A new SKU has no units until its count is applied. */
static void
defer_count(Proposal *proposal, int index, int32 units)
{
	Quantity *count = palloc(sizeof(Quantity));

	*count = (Quantity){index, units};
	proposal->counts = lappend(proposal->counts, count);
	set_stock(proposal, index, 0);
}

/* For a SKU without a quantity.  Returns whether that leaves it untracked. */
static bool
settle_blank(Proposal *proposal, int index, const JsonbValue *stored, bool has_cell)
{
	const ImportOptions *options = &proposal->draft.reading->options;
	bool untracks = has_cell && options->stock_rule == REPLACE_STOCK;
	int32 stock = stored && !untracks ? sku_read(stored).stock : STOCK_UNTRACKED;
	JsonbValue status;

	if (stock > 0 &&
		jv_field(product_edit_sku(&proposal->draft.doc, index), "status", &status) &&
		jv_is_string(&status, status_name(STATUS_OUT_OF_STOCK)))
		proposal_warn(
			proposal, draft_sku_origin(&proposal->draft, index).line,
			psprintf("the SKU is marked as sold out but has stock %d, so it is on sale",
					 stock));
	set_stock(proposal, index, stock);
	return stock == STOCK_UNTRACKED && !(stored && options->merge);
}

/* Returns whether "keep" passes over the quantity. */
static bool
settle_given(Proposal *proposal, const Import *import, int index,
			 const JsonbValue *stored, int32 units)
{
	const ImportOptions *options = &import->file.options;
	int32 live = stored ? sku_read(stored).stock : STOCK_UNTRACKED;

	if (units >= 0 &&
		(options->counts || (import_takes_counts(import) && live == STOCK_UNTRACKED)))
	{
		defer_count(proposal, index, units);
		return false;
	}
	return stored && units >= 0 && units != live &&
		   options->stock_rule == KEEP_LIVE_STOCK;
}

void
proposal_settle_quantities(Proposal *proposal, const Import *import)
{
	Draft *draft = &proposal->draft;
	JsonbValue skus;
	JsonbValue sku;
	JvScan scan;
	int untracked = 0;
	int unused = 0;

	if (!jv_field(&draft->doc, "skus", &skus) || !jv_is_array(&skus))
		return;
	scan = jv_scan(&skus);
	for (int i = 0; jv_next(&scan, NULL, &sku); i++)
	{
		const JsonbValue *stored =
			proposal->stored.count > 0 ?
				stored_skus_find(&proposal->stored, sku_text(&sku, "sku_id")) :
				NULL;
		JsonbValue given;

		if (!jv_is_object(&sku))
			continue;
		if (!jv_field(&sku, "stock", &given))
			untracked += settle_blank(proposal, i, stored, false);
		else if (given.type != jbvNull && draft_is_blank(&given))
			untracked += settle_blank(proposal, i, stored, true);
		else
			unused +=
				settle_given(proposal, import, i, stored, number_to_stock(&given));
	}

	if (untracked > 0)
		proposal_warn(
			proposal, draft->origin.line,
			psprintf("SKUs without a quantity (%d) have untracked stock", untracked));
	if (unused > 0)
		report_once(
			&draft->reading->report, draft->origin.line,
			"the file's quantities were left unused, because the option \"stock\" is \"keep\"; \"on_hand\" or \"replace\" applies them");
}

void
proposal_apply_counts(Proposal *proposal, const Import *import)
{
	JsonbValue product;
	ListCell *cell;

	if (proposal->doc == NULL || proposal->counts == NIL)
		return;
	product = jv_root(proposal->doc);
	foreach(cell, proposal->counts)
	{
		const Quantity *count = lfirst(cell);
		JsonbValue *sku = product_edit_sku(&product, count->sku_index);
		char *sku_id = sku_text(sku, "sku_id");
		int line = draft_sku_origin(&proposal->draft, count->sku_index).line;
		Count given = {import->file.options.stocktake_kind, count->units,
					   .is_new = proposal->stored.count == 0};
		Units units;
		Sku after;
		int32 shortfall;

		if (given.kind == STOCKTAKE_ON_HAND)
			given.location = stocktake_location(import->stocktake, NULL);
		if (stocktake_is_stale(import->stocktake, &product, count->sku_index, &given))
		{
			proposal_warn(
				proposal, line,
				psprintf(
					"the count of SKU \"%s\" is stale: a later one has been applied",
					sku_id));
			continue;
		}
		stocktake_apply(import->stocktake, &product, count->sku_index, &given);
		after = product_sku(&product, count->sku_index);
		sku_units(&after, &units);
		if ((shortfall = (int32) units_shortfall(&units)) > 0)
			proposal_warn(
				proposal, line,
				psprintf("SKU \"%s\" has a shortfall of %d", sku_id, shortfall));
	}
	proposal->doc = jv_to_jsonb(&product);
}
