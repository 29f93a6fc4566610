/*
 * sku.c
 *		The SKU of a record: its code, and whether it is for sale.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/read/record.h"

static void
hear(Record *record, const Use *use, JsonbValue value)
{
	Said *said = &record->said;
	SkuStatus status;
	bool is_of_stock;

	if (draft_is_blank(&value) && !(use->spec->flags & FILLED_IS_YES) &&
		!(use->role == ROLE_PUBLISHED && (use->spec->flags & DATE_IS_YES)))
		return;
	if (!words_status(use, &value, &status))
	{
		if (!use->may_be_unclear)
			draft_fault(
				record->draft, record->line,
				"The option \"fields\" can say what its values mean, as in {\"from\": \"State\", \"values\": {\"gone\": \"off_shelf\"}}.",
				"%s in \"%s\" does not say whether the SKU is for sale",
				jv_describe(&value), clipped(use->column->name));
		return;
	}
	is_of_stock = words_are_of_stock(use, &value);
	said->is_said = true;
	said->is_of_stock |= is_of_stock;
	said->is_backordered |=
		is_of_stock && value.type == jbvString &&
		strstr(naming_fold(jv_cstring(&value)), "backorder") != NULL;
	said->status = Max(said->status, status);
	said->is_ours |= use->role == ROLE_STATUS && status_parse(&value, &status);
}

/* Where columns disagree, the one that sells least wins. */
static Said
own_said(Record *record)
{
	ListCell *cell;
	JsonbValue value;

	for (Role role = ROLE_STATUS; role <= ROLE_SOLD_OUT && !record->said.is_read;
		 role++)
		foreach(cell, record->level->uses[role])
			if (record_value(record, lfirst(cell), &value))
				hear(record, lfirst(cell), value);
	record->said.is_read = true;
	return record->said;
}

/*
 * A parent row keeps its SKUs off the shelf, but does not say whether each is in stock.
 * A SKU that was written for us means its status.
 */
static Said
said_of(Record *record)
{
	Said said = own_said(record);
	bool is_json = mapping_is_json(record->mapping);

	if (record->is_withdrawn)
		return (Said){.is_said = true, .status = STATUS_OFF_SHELF};
	if (is_json && said.is_ours && jv_has_field(&record->object, "sku_id"))
		return said;
	for (Record *outer = record->parent; outer != NULL; outer = outer->parent)
	{
		Said above = own_said(outer);

		if (!is_json && above.status == STATUS_OUT_OF_STOCK)
			continue;
		said.is_said |= above.is_said;
		said.is_of_stock |= is_json && above.is_of_stock;
		said.status = Max(said.status, above.status);
	}
	return said;
}

static bool
has_units(const JsonbValue *stock)
{
	JsonbValue units;

	if (!jv_is_object(stock))
		return number_to_stock(stock) > 0;
	for (JvScan scan = jv_scan(stock); jv_next(&scan, NULL, &units);)
		if (number_to_stock(&units) > 0)
			return true;
	return false;
}

/* A tracked SKU's status follows its stock, so the two may not disagree unseen. */
static void
set_status(const Record *record, Said said, JsonbValue *sku)
{
	JsonbValue stock;

	if (said.status == STATUS_OUT_OF_STOCK && jv_field(sku, "stock", &stock) &&
		has_units(&stock))
	{
		bool obeys = (record->mapping->format->flags & OBEYS_SOLD_OUT) != 0;

		record_warn(record,
					"the SKU is marked as sold out but has stock %s, so it is %s",
					jv_describe(&stock), obeys ? "off_shelf" : "on sale");
		said.status = obeys ? STATUS_OFF_SHELF : STATUS_IN_STOCK;
	}
	else if (said.status == STATUS_OFF_SHELF && !said.is_ours)
		report_once(record->draft->report, record->line,
					"the SKUs of unpublished products are off_shelf");
	if (said.is_said)
		jv_set(sku, "status", jv_string(status_name(said.status)));
}

static Uncounted
uncounted_of(const Record *record, Said said)
{
	bool has_cell =
		!mapping_is_json(record->mapping) && record->level->uses[ROLE_STOCK];

	if (has_cell && said.is_ours)
		return UNCOUNTED_EXPORTED;
	/* Among other rows' quantities, a blank is a gap, whatever word stands beside it.
	 */
	if (has_cell && (record->mapping->format->flags & USUAL_NAMES) == USUAL_NAMES &&
		!(record->mapping->format->flags & BLANK_IS_UNTRACKED) &&
		level_use(record->level, ROLE_STOCK)->column->samples != NIL)
		return UNCOUNTED_NOTHING;
	if (said.is_of_stock ||
		(has_cell && (record->mapping->format->flags & BLANK_IS_UNTRACKED)))
		return UNCOUNTED_AVAILABLE;
	return UNCOUNTED_NOTHING;
}

void
sku_read_from(Record *record, JsonbValue *rest, JsonbValue *sku)
{
	Draft *draft = record->draft;
	SkuNote *note = draft_edit_note(draft, jv_length(draft_skus(draft)));
	Said said = said_of(record);
	JsonbValue code;
	const Use *use = record_find(record, ROLE_CODE, &code);

	CHECK_FOR_INTERRUPTS();
	note->line = record->line;
	if (use != NULL)
	{
		record_consume(record, use->column, rest);
		record_place(
			record, sku, "sku_id",
			use->column->index < 0 ? code : jv_string(record_code(record, ROLE_CODE)));
	}
	price_read(record, rest, sku, note);
	units_read(record, rest, sku, note);
	note->is_backordered |= said.is_backordered;
	note->says_backorders |= said.is_backordered;
	if (note->uncounted == UNCOUNTED_NOTHING)
		note->uncounted = uncounted_of(record, said);

	/* A JSON variant's own "status" has been read, unless "fields" names another. */
	if (jv_field(sku, "status", &code) && !said.is_said)
		record_place(record, sku, "status", jv_null());
	jv_remove(sku, "status");
	set_status(record, said, sku);
	jv_append(draft_skus(draft), *sku);
}

void
sku_read_into(Record *record, JsonbValue *sku)
{
	sku_read_from(record, sku, sku);
}

/* Returns false, as a layout's "build" does for what is no product. */
bool
sku_leave_out(Draft *draft, const char *type)
{
	report_warning(
		draft->report, draft->origin,
		"the %s product was left out, because it has no SKU of its own to sell", type);
	return false;
}
