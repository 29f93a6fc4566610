/*
 * quantities.c
 *		What becomes of a file's quantities, and of a stock for which it has none.
 */
#include "postgres.h"

#include "document/state.h"
#include "import/reconcile/reconcile.h"

#define sku_fault(sku, ...)                                                            \
	draft_fault(&(sku)->proposal->draft, (sku)->note.line, __VA_ARGS__)
#define sku_warn(sku, ...) proposal_warn((sku)->proposal, (sku)->note.line, __VA_ARGS__)

/* One SKU of the draft. */
typedef struct Subject
{
	Proposal *proposal;
	Import *import;
	int index;
	const Sku *stored; /* or NULL */
	SkuNote note;
	List *counts; /* of Count *, which wait for the lock */
} Subject;

static void
set_stock(const Subject *sku, int32 stock)
{
	jv_set(product_edit_sku(&sku->proposal->draft.doc, sku->index), "stock",
		   stock == STOCK_UNTRACKED ? jv_null() : jv_integer(stock));
}

/* A file names "Main Street", and the catalog "main-street". */
static int
location_of(const Import *import, const JsonbValue *name)
{
	char *spelling = jv_cstring(name);

	for (int exact = 1; exact >= 0; exact--)
		foreach_ptr(char, code, import->catalog->settings->locations)
			if (strcmp(exact ? code : name_snake(code),
					   exact ? spelling : name_snake(spelling)) == 0)
				return foreach_current_index(code);
	return stocktake_location(import->stocktake, spelling);
}

static int32
within_bounds(int64 units)
{
	return (int32) Min(Max(units, 0), MAX_STOCK);
}

static bool
is_by_location(const Import *import, const JsonbValue *stock)
{
	return jv_is_object(stock) && import->catalog->settings->locations != NIL;
}

/* The counts that a stock amounts to, as a list of Count *. */
static List *
counts_of(const Import *import, const JsonbValue *stock, StocktakeKind kind)
{
	bool is_located = is_by_location(import, stock);
	List *counts = NIL;

	if (!is_located)
		counts = list_make1(copy_of(Count, kind, within_bounds(value_sum(*stock))));
	if (!is_located && kind == STOCKTAKE_ON_HAND)
		((Count *) linitial(counts))->location =
			stocktake_location(import->stocktake, NULL);
	foreach_field(at, is_located ? *stock : jv_null())
		counts =
			lappend(counts, copy_of(Count, kind, within_bounds(value_sum(at.value)),
									.location = location_of(import, &at.name)));
	return counts;
}

bool
proposal_is_stale(const Proposal *proposal, const Sku *stored, const JsonbValue *given)
{
	const Import *import = proposal->import;
	JsonbValue stock;

	if (import->counted_at == NULL || !jv_given_field(given, "stock", &stock))
		return false;
	foreach_ptr(Count, count, counts_of(import, &stock, import->stocktake_kind))
		if (stocktake_is_stale(import->stocktake, &proposal->before,
							   (int) (stored - proposal->stored.skus), count))
			return true;
	return false;
}

/* The SKU keeps its stock until then, and a new one has none. */
static void
defer_counts(Subject *sku, List *counts)
{
	Bitmapset *counted = NULL;

	foreach_ptr(Count, count, counts)
		counted = bms_add_member(counted, Max(count->location, 0));
	if (bms_num_members(counted) < list_length(counts))
		sku_fault(sku, "Give it once, with the sum of its units.",
				  "the SKU has one location under two spellings");
	sku->counts = counts;
	sku->proposal->has_counts |= counts != NIL;
	set_stock(sku, sku->stored != NULL ? sku->stored->stock : 0);
}

/* A file that keeps units back, or sells more, still counts those on its shelf. */
static bool
has_limits(const Subject *sku)
{
	return sku->note.safety_stock > 0 || sku->note.backorder_limit > 0;
}

/* The quantity that the file would have, if it agreed with the stored SKU. */
static int32
stored_quantity(const Subject *sku)
{
	Units units;

	if (!has_limits(sku))
		return sku->stored->stock;
	sku_units(sku->stored, &units);
	return within_bounds(units_unpromised(&units));
}

static void
defer_within_limits(Subject *sku, int32 quantity)
{
	Units units = {0};
	int64 stock = quantity;

	if (sku->stored != NULL)
		sku_units(sku->stored, &units);
	if (sku->note.backorder_limit != NOT_GIVEN)
		units.backorder_limit = sku->note.backorder_limit;
	if (sku->note.safety_stock != NOT_GIVEN)
		units.safety_stock = sku->note.safety_stock;

	/* A quantity of 0 does not say that nothing is on backorder. */
	if (quantity == 0)
		stock = Min(units_on_hand(&units) - units_promised(&units), 0);
	stock += units.backorder_limit - units.safety_stock;
	defer_counts(sku, list_make1(copy_of(Count, STOCKTAKE_SELLABLE,
										 (int32) Min(stock, MAX_STOCK))));
}

static bool
may_resell(const Subject *sku, int32 quantity)
{
	const Proposal *proposal = sku->proposal;
	const Stocktake *stocktake = proposal->import->stocktake;
	int index = (int) (sku->stored - proposal->stored.skus);
	int64 stock = (int64) sku->stored->stock + quantity - stored_quantity(sku);
	Count count = {STOCKTAKE_SELLABLE, (int32) Min(stock, MAX_STOCK)};

	return stocktake_may_resell(stocktake, &proposal->before, index, &count) &&
		   !stocktake_is_stale(stocktake, &proposal->before, index, &count);
}

/* Never unlimited, unless the file or the caller says so. */
static int32
first_stock(const Subject *sku)
{
	Proposal *proposal = sku->proposal;
	const Mapping *mapping = &proposal->import->file.mapping;

	if (sku->import->wishes.untracked || sku->note.uncounted >= UNCOUNTED_AVAILABLE)
		return STOCK_UNTRACKED;
	if (sku->note.uncounted == UNCOUNTED_SHARED && mapping->is_json)
		sku_fault(sku, "Give each its own, or the option \"untracked\": true.",
				  "the SKU has no quantity, and shares that of its product");
	else if (sku->note.uncounted == UNCOUNTED_SHARED)
		sku_warn(
			sku,
			"the SKU starts at 0, because the units that it shares with others cannot be split");
	else if (!mapping_says_stock(mapping))
		proposal->lacks_stock = true;
	else
		report_once(
			proposal->draft.report, sku->note.line,
			"new SKUs without a quantity start at 0; count them, or give the option \"untracked\"");
	return 0;
}

/* These return the stock that the SKU will have, but for promises and limits. */
static int32
settle_blank(const Subject *sku, bool says_untracked)
{
	int32 stock;

	if (sku->note.uncounted == UNCOUNTED_EXPORTED && !is_merge(sku->import))
		says_untracked = true;
	if (sku->stored == NULL)
		stock = says_untracked ? STOCK_UNTRACKED : first_stock(sku);
	else if (says_untracked && sku->import->stock_rule == REPLACE_STOCK)
		stock = STOCK_UNTRACKED;
	else
		stock = sku->stored->stock;
	if (says_untracked && stock != STOCK_UNTRACKED)
		sku_warn(sku,
				 "the SKU stays tracked, which only \"stock\": \"replace\" would end");
	set_stock(sku, stock);
	return stock;
}

static int32
settle_given(Subject *sku, const JsonbValue *stock)
{
	Import *import = sku->import;
	bool is_live = sku->stored != NULL && sku->stored->stock != STOCK_UNTRACKED;
	bool replaces = import->stocktake_kind == STOCKTAKE_SELLABLE;
	int64 given = value_sum(*stock);
	int32 units = within_bounds(given);

	if (given < 0)
		sku_warn(sku, "negative stock %lld became 0", (long long) given);
	if (jv_is_object(stock) && !is_by_location(import, stock))
		report_once(&import->report, sku->note.line,
					"the locations were summed, because the catalog has none");

	if (is_live && !import->wishes.counts && import->stock_rule == KEEP_LIVE_STOCK)
	{
		import->kept_stock = true;
		import->kept_other_stock |= units != stored_quantity(sku);
		units = stored_quantity(sku);
		if (number_to_stock(stock) != sku->stored->stock)
			set_stock(sku, sku->stored->stock);
	}
	else if (is_by_location(import, stock) && is_live && replaces)
		sku_fault(
			sku,
			"They are counts of the shelf: give the option \"stock\": \"on_hand\".",
			"quantities by location cannot replace the sellable stock");
	else if (is_by_location(import, stock))
		defer_counts(sku, counts_of(import, stock, STOCKTAKE_ON_HAND));
	else if (is_live && replaces && may_resell(sku, units))
		sku_fault(
			sku, "For a count of the shelf, give the option \"stock\": \"on_hand\".",
			"quantity %d would raise the stock of SKU %s, which has promised units",
			units, jv_describe(&sku->stored->sku_id));
	else if (has_limits(sku) && (replaces || !import->wishes.counts))
		defer_within_limits(sku, units);
	else if (import->wishes.counts)
		defer_counts(sku, counts_of(import, stock, import->stocktake_kind));
	else if (sku->stored != NULL && import->catalog->settings->locations != NIL)
		/* Only a stocktake makes the older counts of each location stale. */
		defer_counts(sku, counts_of(import, stock, STOCKTAKE_SELLABLE));
	else if (stock->type != jbvNumeric || given < 0)
		set_stock(sku, units);
	return units;
}

/*
 * export() writes a limit as a field.  A SKU that is stored with such a field of its
 * own keeps that, and a whole product means the limit only if the SKU has one too.
 */
static void
take_limit(const Subject *sku, Role role, const char *name, bool has_limit,
		   int32 *limit)
{
	Draft *draft = &sku->proposal->draft;
	JsonbValue given = jv_element(draft_skus(draft), sku->index);
	JsonbValue value;
	JsonbValue own;

	if (!jv_field(&given, name, &value) || number_to_stock(&value) < 0 ||
		sku->import->file.mapping.is_declined[role])
		return;
	if (sku->stored == NULL || !jv_field(&sku->stored->whole, name, &own))
		jv_remove(product_edit_sku(&draft->doc, sku->index), name);
	else if (has_limit && !is_merge(sku->import))
		jv_set(product_edit_sku(&draft->doc, sku->index), name, own);
	else
		return;
	*limit = number_to_stock(&value);
}

static void
note_limits(Subject *sku, bool has_quantity)
{
	SkuNote *note = &sku->note;
	Units units = {0};

	if (sku->stored != NULL)
		sku_units(sku->stored, &units);
	if (has_quantity || units.tracked)
	{
		take_limit(sku, ROLE_SAFETY_STOCK, "safety_stock", units.safety_stock > 0,
				   &note->safety_stock);
		take_limit(sku, ROLE_BACKORDER_LIMIT, "backorder_limit",
				   units.backorder_limit > 0, &note->backorder_limit);
	}
	if (note->backorder_limit == NOT_GIVEN && sku->import->backorders != NOT_GIVEN &&
		note->backorders != UNSAID)
		note->backorder_limit =
			note->backorders == SAYS_YES ? sku->import->backorders : 0;
}

static bool
gives_limits(const Subject *sku)
{
	return sku->note.safety_stock != NOT_GIVEN ||
		   sku->note.backorder_limit != NOT_GIVEN;
}

/* A tracked SKU's status follows its stock, whatever the file says. */
static void
check_sold_out(const Subject *sku, bool has_quantity)
{
	JsonbValue status =
		value_of(draft_sku(&sku->proposal->draft, sku->index), "status");

	if (!jv_is_string(&status, status_name(STATUS_OUT_OF_STOCK)))
		return;
	if (is_merge(sku->import))
		sku_fault(
			sku,
			"Set its \"stock\" to 0, with the option \"stock\", or its status to \"off_shelf\".",
			"the SKU is marked as out_of_stock, but keeps its units");
	else if (!has_quantity)
		sku_warn(sku,
				 "the SKU is marked as sold out but keeps its units, so it is on sale");
}

/* That a thing can be had does not say that the shop offers it again. */
static void
keep_off_shelf(const Subject *sku, const JsonbValue *given)
{
	const Mapping *mapping = &sku->import->file.mapping;

	if (sku->stored == NULL || sku->stored->status != STATUS_OFF_SHELF ||
		(mapping->format->flags & OBEYS_SOLD_OUT) || !jv_has_field(given, "status") ||
		mapping_uses(mapping, ROLE_STATUS, ROLE_HIDDEN) != NIL)
		return;
	jv_remove(product_edit_sku(&sku->proposal->draft.doc, sku->index), "status");
}

void
proposal_settle_quantities(Proposal *proposal)
{
	foreach_element(given, value_of(&proposal->draft.doc, "skus"))
	{
		Subject sku = {proposal, proposal->import, given.index,
					   proposal->matches ? proposal->matches[given.index] : NULL,
					   draft_note(&proposal->draft, given.index)};
		JsonbValue stock = jv_null();
		bool has_stock = jv_field(&given.value, "stock", &stock);
		int32 units;

		if (!jv_is_object(&given.value))
			continue;
		keep_off_shelf(&sku, &given.value);
		note_limits(&sku, stock.type != jbvNull);
		units = stock.type != jbvNull ? settle_given(&sku, &stock) :
										settle_blank(&sku, has_stock);
		if (units == STOCK_UNTRACKED)
			continue;
		if (units > 0 && sku.stored != NULL)
			check_sold_out(&sku, has_stock);
		if (sku.counts != NIL || gives_limits(&sku))
			proposal->deferred = lappend(
				proposal->deferred, memcpy(palloc(sizeof(sku)), &sku, sizeof(sku)));
		if (sku.note.backorders == SAYS_YES && sku.note.backorder_limit == NOT_GIVEN)
			report_once(
				proposal->draft.report, sku.note.line,
				"SKUs that the file sells beyond their stock stop at 0; the option \"backorders\" gives them a limit");
	}
}

static void
apply_count(const Subject *sku, JsonbValue *product, Count *count)
{
	const Stocktake *stocktake = sku->import->stocktake;
	Sku counted = product_sku(product, sku->index);
	char *code = jv_describe(&counted.sku_id);
	Units units;

	count->is_new = sku->stored == NULL;
	if (stocktake_is_stale(stocktake, product, sku->index, count))
	{
		sku_warn(sku, "the count of SKU %s is stale: a later one has been applied",
				 code);
		return;
	}
	stocktake_apply(stocktake, product, sku->index, count);
	counted = product_sku(product, sku->index);
	sku_units(&counted, &units);
	if (units_shortfall(&units) > 0 && units_promised(&units) > 0)
		sku_warn(sku, "SKU %s has a shortfall of %lld", code,
				 (long long) units_shortfall(&units));
}

void
proposal_apply_counts(Proposal *proposal)
{
	JsonbValue product;

	if (proposal->doc == NULL || proposal->deferred == NIL)
		return;
	product = jv_root(proposal->doc);
	foreach_ptr(Subject, sku, proposal->deferred)
	{
		if (gives_limits(sku))
			stocktake_set_limits(proposal->import->stocktake, &product, sku->index,
								 sku->note.backorder_limit, sku->note.safety_stock);
		foreach_ptr(Count, count, sku->counts)
			apply_count(sku, &product, count);
	}
	proposal->deferred = NIL;
	proposal->doc = jv_to_jsonb(&product);
}
