/*
 * units.c
 *		What a record says of a SKU's stock.
 */
#include "postgres.h"

#include "import/read/read.h"

/* The stock that a record gives, as a draft has it. */
typedef struct Quantities
{
	bool is_given;
	JsonbValue stock;
	JsonbValue untracked; /* the locations that say so */
	bool took_reserved;	  /* units that name no location */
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
		((use->spec->yes != NULL && cell_says(jv_cstring(&value), use->spec->yes)) ||
		 (words_status(use, value, &status) && status == STATUS_OUT_OF_STOCK)))
		return true;
	if (!record_amount(record, name, &value, AMOUNT_COUNT))
		return false;
	if (number_to_integer(value.val.numeric, units) && *units >= -MAX_STOCK &&
		*units <= MAX_STOCK)
		return true;
	record_fault(record, "Units are whole numbers up to 2147483647.",
				 "%s %s is not a quantity", name, jv_describe(&value));
	return false;
}

/*
 * Those of one location, which is at "index" if the record has a list of them.  Units
 * that name none come off the first, which will do where locations are summed.
 */
static int64
reserved_units(const Record *record, const char *location, int index, Quantities *all)
{
	bool had_taken = all->took_reserved;
	JsonbValue value;
	int64 units;
	int64 sum = 0;

	foreach_ptr(Use, use, record->level->uses[ROLE_RESERVED])
	{
		bool is_whole;

		if (!record_value(record, use, &value) ||
			(use->field != NULL && *location && strcmp(use->field, location) != 0))
			continue;
		is_whole = use->field == NULL && IsAJsonbScalar(&value);
		if (jv_is_array(&value) && index >= 0)
			value = value_at(&value, index);
		else if (jv_is_object(&value) && *location != '\0')
			value = value_of(&value, location);
		if (value_is_blank(&value) || !read_units(record, use, value, &units) ||
			units == 0)
			continue;
		if (is_whole && had_taken && record->level->mapping->wishes->locations != NIL)
			record_fault(
				record,
				"Name each location's column, as in {\"fields\": {\"reserved.depot\": \"Reserved Depot\"}}.",
				"\"%s\" does not say at which location the units are reserved",
				clipped(use->column->name));
		all->took_reserved |= is_whole;
		sum += is_whole && had_taken ? 0 : units;
	}
	if (sum != 0)
		record_once(record,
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
		   cell_says(jv_cstring(value), use->spec->no ? use->spec->no : "unlimited");
}

/* For each location, the best column that has a value counts.  "location" may be "". */
static void
add_quantity(const Record *record, const Use *use, const char *location, int index,
			 JsonbValue value, Quantities *all)
{
	const Use *reserved = level_use(record->level, ROLE_RESERVED);
	int64 units;

	if (all->is_given && (*location == '\0' || !jv_is_object(&all->stock) ||
						  jv_edit_field(&all->stock, location) != NULL))
		return;
	if (says_untracked(use, &value))
		value_add_listed(&all->untracked, jv_string(location), value);
	if (jv_given_field(&all->untracked, location, &(JsonbValue){0}) ||
		value_is_blank(&value) || !read_units(record, use, value, &units))
		return;
	if (use->is_given || (use->spec->flags & ON_HAND) ||
		(reserved != NULL && reserved->is_given))
		units -= reserved_units(record, location, index, all);

	if (!all->is_given)
		all->stock = *location != '\0' ? jv_object() : jv_integer(units);
	all->is_given = true;
	if (*location != '\0')
		value_add_listed(&all->stock, jv_string(location), jv_integer(units));
}

/* [{"location": "depot", "units": 4}], where a location may come more than once */
static void
add_listed(const Record *record, const Use *use, const JsonbValue *list,
		   Quantities *all)
{
	JsonbValue names = jv_array();

	if (use->named_by != NULL)
		record_column(record, use->named_by, &names);
	foreach_element(units, *list)
	{
		JsonbValue name = value_at(&names, units.index);
		const char *location =
			value_is_blank(&name) ? NULL : attr_value_spelling(&name);

		location = location != NULL ? location : psprintf("%d", units.index + 1);
		if (all->is_given && jv_edit_field(&all->stock, location) != NULL)
			record_fault(record, NULL, "a SKU has location \"%s\" twice",
						 clipped(location));
		add_quantity(record, use, location, units.index, units.value, all);
	}
}

/* "rest" may be NULL, for another record's quantities. */
static Quantities
read_quantities(const Record *record, JsonbValue *rest)
{
	const char *location = record_text(record, ROLE_LOCATION);
	Quantities all = {.untracked = jv_object()};
	JsonbValue value;

	foreach_ptr(Use, use, record->level->uses[ROLE_STOCK])
	{
		if (all.is_given && rest != NULL && strcmp(use->column->name, "stock") == 0)
			record_consume(record, use->column, rest);
		if ((all.is_given && use->field == NULL) || !record_value(record, use, &value))
			continue;
		if (rest != NULL)
			record_consume(record, use->column, rest);
		if (jv_is_array(&value))
			add_listed(record, use, &value, &all);
		else if (jv_is_object(&value) && use->is_given)
			foreach_field(units, value)
				add_quantity(record, use, jv_cstring(&units.name), -1, units.value,
							 &all);
		else
			add_quantity(record, use, use->field != NULL ? use->field : location, -1,
						 value, &all);
	}
	/* It is untracked only if no location has a quantity. */
	all.is_given |= jv_length(&all.untracked) > 0;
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
	if (use == NULL || value_is_blank(&value) ||
		!read_units(record, use, value, &units))
		return NOT_GIVEN;
	return (int32) Max(units, 0);
}

static Uncounted
uncounted_of(const Record *record, Said said)
{
	const Mapping *mapping = record->level->mapping;
	const Use *cell = mapping->is_json ? NULL : level_use(record->level, ROLE_STOCK);

	if (cell != NULL && said.is_ours)
		return UNCOUNTED_EXPORTED;
	if (cell != NULL && (mapping->format->flags & BLANK_IS_UNTRACKED))
		return UNCOUNTED_AVAILABLE;

	/* Among other rows' quantities, a blank is a gap, whatever word is beside it. */
	if (cell != NULL && format_borrows(mapping->format, ROLE_ID) &&
		cell->column->samples)
		return UNCOUNTED_NOTHING;
	return said.is_of_stock ? UNCOUNTED_AVAILABLE : UNCOUNTED_NOTHING;
}

void
units_read(const Record *record, Said said, JsonbValue *rest, JsonbValue *sku,
		   SkuNote *note)
{
	Quantities all = {0};
	Truth tracked = record_truth(record, ROLE_TRACKED);

	if (!record->shares_stock || record->level->mapping->is_json)
		all = read_quantities(record, rest);
	if (!all.is_given && record->shares_stock)
		all = shared_quantities(record, note);
	/* Where every variant has null, the units may be their product's. */
	else if (all.is_given && all.stock.type == jbvNull &&
			 record->level->outer != NULL &&
			 level_use(record->level, ROLE_STOCK)->column->samples == NIL)
	{
		Quantities shared = shared_quantities(record, note);

		all = shared.is_given || note->uncounted == UNCOUNTED_SHARED ? shared : all;
	}

	if (tracked == SAYS_NO)
	{
		if (all.is_given && all.stock.type != jbvNull &&
			number_to_stock(&all.stock) != 0)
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
	if (note->uncounted == UNCOUNTED_NOTHING && tracked == UNSAID)
		note->uncounted = uncounted_of(record, said);

	note->has_location = *record_text(record, ROLE_LOCATION) != '\0';
	note->safety_stock = read_setting(record, ROLE_SAFETY_STOCK, rest);
	note->backorder_limit = read_setting(record, ROLE_BACKORDER_LIMIT, rest);
	note->backorders = record_truth(record, ROLE_BACKORDER);
	if (said.is_backordered)
		note->backorders = SAYS_YES;
}
