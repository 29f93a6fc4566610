/*
 * sku.c
 *		The SKU of a record: its code, and whether it is for sale.
 */
#include "postgres.h"

#include "import/read/read.h"

static void
hear(Record *record, const Use *use, JsonbValue value)
{
	Said *said = &record->said;
	SkuStatus status;
	bool is_of_stock;

	if (value_is_blank(&value) && !(use->spec->flags & FILLED_IS_YES) &&
		!(use->role == ROLE_PUBLISHED && (use->spec->flags & DATE_IS_YES)))
		return;
	if (!words_status(use, value, &status))
	{
		if (!use->may_be_number || !words_are_number(value))
			record_fault(
				record,
				"The option \"fields\" can say what its values mean, as in {\"from\": \"State\", \"values\": {\"gone\": \"off_shelf\"}}.",
				"%s in \"%s\" does not say whether the SKU is for sale",
				jv_describe(&value), clipped(use->column->name));
		return;
	}
	is_of_stock = words_are_of_stock(use, value);
	said->is_said = true;
	said->is_of_stock |= is_of_stock;
	said->is_backordered |= is_of_stock && value.type == jbvString &&
							strstr(name_fold(jv_cstring(&value)), "backorder") != NULL;
	said->status = Max(said->status, status);
	said->is_overruling |=
		use->is_given && use->role != ROLE_STATUS && status == STATUS_OFF_SHELF;
	said->is_ours |= use->role == ROLE_STATUS && status_parse(&value, &status);
}

/* Where columns disagree, the one that sells least wins. */
static Said
own_said(Record *record)
{
	JsonbValue value;

	for (Role role = ROLE_STATUS; role <= ROLE_SOLD_OUT && !record->said.is_read;
		 role++)
		foreach_ptr(Use, use, record->level->uses[role])
			if (record_value(record, use, &value))
				hear(record, use, value);
	record->said.is_read = true;
	return record->said;
}

/*
 * A parent row keeps its SKUs off the shelf, but does not say whether each is in stock.
 * A SKU that was written for us means its status, unless "fields" hides its product.
 */
static Said
said_of(Record *record)
{
	Said said = own_said(record);
	bool is_json = record->level->mapping->is_json;
	bool is_meant = is_json && said.is_ours && jv_has_field(&record->object, "sku_id");

	for (Record *outer = record->parent; outer != NULL; outer = outer->parent)
	{
		Said above = own_said(outer);

		if (is_json ? is_meant && !above.is_overruling :
					  above.status == STATUS_OUT_OF_STOCK)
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
	foreach_field(location, *stock)
		if (number_to_stock(&location.value) > 0)
			return true;
	return number_to_stock(stock) > 0;
}

/* A tracked SKU's status follows its stock, so the two may not disagree unseen. */
static void
set_status(const Record *record, Said said, JsonbValue *sku)
{
	JsonbValue stock;

	if (said.status == STATUS_OUT_OF_STOCK && jv_field(sku, "stock", &stock) &&
		has_units(&stock))
	{
		bool obeys = (record->level->mapping->format->flags & OBEYS_SOLD_OUT) != 0;

		record_warn(record,
					"the SKU is marked as sold out but has stock %s, so it is %s",
					jv_describe(&stock), obeys ? "off_shelf" : "on sale");
		said.status = obeys ? STATUS_OFF_SHELF : STATUS_IN_STOCK;
	}
	else if (said.status == STATUS_OFF_SHELF && !said.is_ours)
		record_once(record, "the SKUs of unpublished products are off_shelf");
	if (said.is_said)
		jv_set(sku, "status", jv_string(status_name(said.status)));
}

/* Adds the code, price, stock and status to the SKU, and that to the draft. */
void
sku_add(Record *record, JsonbValue *rest, JsonbValue *sku)
{
	Draft *draft = record->draft;
	SkuNote *note = draft_edit_note(draft, draft_count(draft));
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
	units_read(record, said, rest, sku, note);

	/* A JSON variant's own "status" has been read, unless "fields" names another. */
	if (jv_field(sku, "status", &code) && !said.is_said)
		record_place(record, sku, "status", jv_null());
	jv_remove(sku, "status");
	set_status(record, said, sku);
	jv_append(draft_skus(draft), *sku);
}

/* Without a "product", the SKU takes the fields that describe one too. */
void
sku_add_row(Record *row, JsonbValue *product)
{
	JsonbValue sku = jv_object();

	fields_read(row, product != NULL ? product : &sku, &sku);
	attrs_read(row, &sku);
	sku_add(row, &sku, &sku);
}
