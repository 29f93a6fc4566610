/*
 * units.c
 *		What a record says of a SKU's stock.
 */
#include "postgres.h"

#include "import/read/record.h"

/* The stock that a record gives, as a draft has it. */
typedef struct Quantities
{
	bool is_given;
	JsonbValue stock;
} Quantities;

static bool
is_word(const JsonbValue *value)
{
	return value->type == jbvString && value->val.string.len > 0 &&
		   !isdigit((unsigned char) *value->val.string.val);
}

static bool
read_units(const Record *record, const Use *use, JsonbValue value, int64 *units)
{
	const char *name = use->role == ROLE_STOCK ? "stock" : clipped(use->column->name);
	SkuStatus status;

	*units = 0;
	if (is_word(&value) &&
		((use->spec->yes != NULL && naming_says(jv_cstring(&value), use->spec->yes)) ||
		 (words_status(use, &value, &status) && status == STATUS_OUT_OF_STOCK)))
		return true;
	if (!record_amount(record, name, &value, AMOUNT_COUNT))
		return false;
	if (number_to_integer(value.val.numeric, units) && *units >= -MAX_STOCK &&
		*units <= MAX_STOCK)
		return true;
	draft_fault(record->draft, record->line,
				"Units are whole numbers up to 2147483647.", "%s %s is not a quantity",
				name, jv_describe(&value));
	return false;
}

static int64
reserved_units(const Record *record)
{
	int64 sum = 0;
	ListCell *cell;

	foreach(cell, record->level->uses[ROLE_RESERVED])
	{
		JsonbValue value;
		int64 units;

		if (record_value(record, lfirst(cell), &value) && !draft_is_blank(&value) &&
			read_units(record, lfirst(cell), value, &units))
			sum += units;
	}
	if (sum != 0)
		report_once(record->draft->report, record->line,
					"committed and unavailable units were taken off those on hand");
	return sum;
}

/* Only JSON's own "stock" says so by being null. */
static bool
says_untracked(const Use *use, const JsonbValue *value)
{
	if (value->type == jbvNull)
		return strcmp(use->column->name, "stock") == 0 && use->values.type == jbvNull &&
			   use->column->objects == 0;
	return is_word(value) &&
		   naming_says(jv_cstring(value), use->spec->no ? use->spec->no : "unlimited");
}

/* For each location, the best column that has a value counts.  "location" may be "". */
static void
add_quantity(const Record *record, const Use *use, const char *location,
			 JsonbValue value, Quantities *all)
{
	const Use *reserved = level_use(record->level, ROLE_RESERVED);
	int64 units;

	if (all->is_given && (*location == '\0' || !jv_is_object(&all->stock) ||
						  jv_edit_field(&all->stock, location) != NULL))
		return;
	if (says_untracked(use, &value))
	{
		*all = all->is_given ? *all : (Quantities){true, jv_null()};
		return;
	}
	if (draft_is_blank(&value) || !read_units(record, use, value, &units))
		return;
	if (use->is_given || (use->spec->flags & ON_HAND) ||
		(reserved != NULL && reserved->is_given))
		units -= reserved_units(record);

	if (!all->is_given)
		*all = (Quantities){true, *location != '\0' ? jv_object() : jv_integer(units)};
	if (*location != '\0')
		draft_add_listed(&all->stock, jv_string(location), jv_integer(units));
}

/* [{"location": "depot", "units": 4}], where a location may come more than once */
static void
add_listed(const Record *record, const Use *use, const JsonbValue *list,
		   Quantities *all)
{
	JsonbValue names = jv_array();

	if (use->named_by != NULL)
		record_column(record, use->named_by, &names);
	for (int i = 0; i < jv_length(list); i++)
	{
		JsonbValue name = jv_is_array(&names) && i < jv_length(&names) ?
							  jv_element(&names, i) :
							  jv_null();
		const char *location =
			draft_is_blank(&name) ? NULL : attr_value_spelling(&name);

		if (location == NULL)
			location = psprintf("%d", i + 1);
		if (all->is_given && jv_edit_field(&all->stock, location) != NULL)
			draft_fault(record->draft, record->line, NULL,
						"a SKU has location \"%s\" twice", clipped(location));
		add_quantity(record, use, location, jv_element(list, i), all);
	}
}

/* "rest" may be NULL, for another record's quantities. */
static Quantities
read_quantities(const Record *record, JsonbValue *rest)
{
	const char *location = record_text(record, ROLE_LOCATION);
	Quantities all = {0};
	ListCell *cell;

	foreach(cell, record->level->uses[ROLE_STOCK])
	{
		const Use *use = lfirst(cell);
		JsonbValue value;
		JsonbValue name;

		if (all.is_given && rest != NULL && strcmp(use->column->name, "stock") == 0)
			record_consume(record, use->column, rest);
		if ((all.is_given && use->field == NULL) || !record_value(record, use, &value))
			continue;
		if (rest != NULL)
			record_consume(record, use->column, rest);
		if (jv_is_array(&value))
			add_listed(record, use, &value, &all);
		else if (jv_is_object(&value) && use->is_given)
			for (JvScan scan = jv_scan(&value); jv_next(&scan, &name, &value);)
				add_quantity(record, use, jv_cstring(&name), value, &all);
		else
			add_quantity(record, use, use->field != NULL ? use->field : location, value,
						 &all);
	}
	return all;
}

/* Units that several SKUs share cannot be split, and must not be sold once for each. */
static Quantities
shared_quantities(const Record *record, SkuNote *note)
{
	const Record *owner = record->parent;
	Quantities all;

	while (!(all = read_quantities(owner, NULL)).is_given &&
		   owner->level->outer != NULL)
		owner = owner->parent;
	if (!all.is_given || owner->sharers == 1 || all.stock.type == jbvNull ||
		number_to_stock(&all.stock) == 0)
		return all;
	note->uncounted = UNCOUNTED_SHARED;
	return (Quantities){0};
}

static int32
read_setting(const Record *record, Role role, JsonbValue *rest)
{
	JsonbValue value;
	const Use *use = record_find(record, role, &value);
	int64 units;

	if (use != NULL && !(use->spec->flags & KEPT))
		record_consume(record, use->column, rest);
	if (use == NULL || draft_is_blank(&value) ||
		!read_units(record, use, value, &units))
		return NOT_GIVEN;
	return (int32) Max(units, 0);
}

static bool
has_units(const JsonbValue *stock)
{
	return stock->type != jbvNull && number_to_stock(stock) != 0;
}

void
units_read(const Record *record, JsonbValue *rest, JsonbValue *sku, SkuNote *note)
{
	Quantities all = {0};
	bool is_tracked;
	bool is_marked = record_truth(record, ROLE_TRACKED, &is_tracked);

	if (!record->shares_stock || mapping_is_json(record->mapping))
		all = read_quantities(record, rest);
	if (!all.is_given && record->shares_stock)
		all = shared_quantities(record, note);

	if (is_marked && !is_tracked)
	{
		if (all.is_given && has_units(&all.stock))
			record_warn(
				record,
				"quantity %s was left out, because the SKU has no inventory tracker",
				jv_describe(&all.stock));
		all = (Quantities){true, jv_null()};
	}
	if (all.is_given)
		record_place(record, sku, "stock", all.stock);
	else if (jv_has_field(sku, "stock"))
	{
		record_place(record, sku, "stock", jv_null());
		jv_remove(sku, "stock");
	}
	if (!all.is_given && note->uncounted == UNCOUNTED_NOTHING && is_marked)
		note->uncounted = UNCOUNTED_TRACKED;

	note->has_location = *record_text(record, ROLE_LOCATION) != '\0';
	note->safety_stock = read_setting(record, ROLE_SAFETY_STOCK, rest);
	note->backorder_limit = read_setting(record, ROLE_BACKORDER_LIMIT, rest);
	note->says_backorders = record_truth(record, ROLE_BACKORDER, &note->is_backordered);
}
