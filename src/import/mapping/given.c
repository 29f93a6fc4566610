/*
 * given.c
 *		The option "fields": reading it, applying it, and writing a mapping in its form.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/options.h"
#include "import/mapping/mapping.h"

#define MAX_GIVEN 1000
#define MAX_DIVISOR 1000000

static const char *const role_names[ROLES] = {
	[ROLE_ID] = "_id",
	[ROLE_SKUS] = "skus",
	[ROLE_CODE] = "sku_id",
	[ROLE_PRICE] = "price",
	[ROLE_STOCK] = "stock",
	[ROLE_RESERVED] = "reserved",
	[ROLE_LOCATION] = "location",
	[ROLE_SAFETY_STOCK] = "safety_stock",
	[ROLE_BACKORDER_LIMIT] = "backorder_limit",
	[ROLE_TRACKED] = "tracked",
	[ROLE_BACKORDER] = "backorder",
	[ROLE_STATUS] = "status",
	[ROLE_PUBLISHED] = "published",
	[ROLE_HIDDEN] = "hidden",
	[ROLE_AVAILABLE] = "available",
	[ROLE_SOLD_OUT] = "sold_out",
	[ROLE_SALE_PRICE] = "sale_price",
	[ROLE_DISCOUNT] = "discount_amount",
	[ROLE_DISCOUNT_PERCENT] = "discount_percent",
	[ROLE_SALE_START] = "sale_starts",
	[ROLE_SALE_END] = "sale_ends",
	[ROLE_SALE_PERIOD] = "sale_period",
	[ROLE_ON_SALE] = "on_sale",
	[ROLE_ATTR] = "attrs",
	[ROLE_TYPE] = "type",
	[ROLE_PARENT] = "parent"};

/* Cells are looked up in any letter case. */
static bool
parse_values(const JsonbValue *values, void *field)
{
	JsonbValue *folded = field;
	JsonbValue cell;
	JsonbValue meant;

	*folded = jv_object();
	for (JvScan scan = jv_scan(values); jv_next(&scan, &cell, &meant);)
	{
		if (!IsAJsonbScalar(&meant) || scan.length > MAX_GIVEN)
			return false;
		jv_set(folded, naming_fold(jv_cstring(&cell)), meant);
	}
	return true;
}

static List *
add_given(List *list, const JsonbValue *ours, const JsonbValue *theirs)
{
	static const Option options[] = {
		{"from", OPTION_STRING, OPTION_FIELD(Given, from)},
		{"values", OPTION_OBJECT, OPTION_FIELD(Given, values), .parse = parse_values,
		 .takes = "an object such as {\"ja\": true}, with at most 1000 members"},
		{"name", OPTION_STRING, OPTION_FIELD(Given, named_by)},
		{"value", OPTION_STRING, OPTION_FIELD(Given, from)},
		{"separator", OPTION_STRING, OPTION_FIELD(Given, separator), .min = 1,
		 .max = 1},
		{"divide_by", OPTION_INT, OPTION_FIELD(Given, divisor), .min = 1,
		 .max = MAX_DIVISOR},
		{NULL}};
	static const OptionTable table = {options, "an entry of \"fields\"", "member",
									  "{\"name\": \"Option\", \"value\": \"Choice\"}"};
	Given *given = palloc(sizeof(Given));

	*given = (Given){.ours = jv_cstring(ours), .values = jv_null()};
	if (naming_is_among("id|product_id", given->ours))
		given->ours = "_id";
	if (theirs->type == jbvString)
		given->from = jv_cstring(theirs);
	else if (jv_is_object(theirs))
		options_read(&table, theirs, 0, given);

	if (given->from == NULL && theirs->type != jbvNull)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid name %s for field %s in option \"fields\"",
				   jv_describe(theirs), jv_describe(ours)),
			errhint(
				"Give the file's name, an object with that in \"from\" or \"value\", a list of these, or null."));
	if (list_length(list) == MAX_GIVEN)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("option \"fields\" has more than %d names", MAX_GIVEN));
	return lappend(list, given);
}

bool
given_parse(const JsonbValue *fields, void *list)
{
	List **given = list;
	JsonbValue ours;
	JsonbValue theirs;

	for (JvScan scan = jv_scan(fields); jv_next(&scan, &ours, &theirs);)
	{
		if (!jv_is_array(&theirs))
			*given = add_given(*given, &ours, &theirs);
		else
			for (JvScan names = jv_scan(&theirs); jv_next(&names, NULL, &theirs);)
				*given = add_given(*given, &ours, &theirs);
	}
	return true;
}

static bool
is_named(const Column *column, const char *name)
{
	return strcmp(column->name, name) == 0 || strcmp(column->path, name) == 0;
}

/* In a sheet, letter case and punctuation do not matter.  NULL if there is none. */
Column *
given_column(List *columns, const char *name)
{
	int number = 0;
	char *key = name != NULL ? naming_compact(name, &number) : NULL;
	Column *similar = NULL;
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach(cell, name != NULL ? columns : NIL)
	{
		Column *column = lfirst(cell);

		if (is_named(column, name))
			return column;
		if (similar == NULL && column->index >= 0 && *key != '\0' &&
			column->number == number && strcmp(column->key, key) == 0)
			similar = column;
	}
	return similar;
}

/* A path such as "prices.0.amount" is none of the columns, but leads into one. */
static Column *
find_column(Level *level, const char *name)
{
	Column *column = given_column(level->columns, name);
	const char *dot = name != NULL ? strchr(name, '.') : NULL;

	if (column != NULL || dot == NULL || strpbrk(dot, "0123456789") == NULL)
		return column;
	column = given_column(level->columns, pnstrdup(name, dot - name));
	if (column == NULL || column->index >= 0)
		return NULL;
	column->is_read = column->is_settled = true;
	column = column_add(NULL, name);
	column->index = -1;
	column->parent = level->list;
	return column;
}

/* Sets *field for "attrs.size", "stock.depot", and a name that is no role. */
static Role
role_of(const Mapping *mapping, const char *ours, const char **field)
{
	for (Role role = 0; role < ROLES; role++)
	{
		size_t len = role_names[role] != NULL ? strlen(role_names[role]) : 0;

		if (len == 0 || strncmp(ours, role_names[role], len) != 0 ||
			(role > ROLE_FIELD && mapping->format->layout != LAYOUT_WOOCOMMERCE &&
			 mapping->format->layout != LAYOUT_MAGENTO))
			continue;
		*field = ours[len] == '.' ? ours + len + 1 : NULL;
		if (ours[len] == '\0' || (*field && (role == ROLE_ATTR || role == ROLE_STOCK)))
			return role;
	}
	*field = ours;
	return ROLE_FIELD;
}

/*
 * A product and its variants may both have "id" or "name".  Variants come first for
 * what is theirs alone, and the product for the rest.
 */
static bool
apply_given(Mapping *mapping, const Given *given, Role role, const char *field)
{
	bool is_of_variants = role == ROLE_CODE || role == ROLE_ATTR;
	bool is_found = false;

	for (int i = 0; i < list_length(mapping->levels); i++)
	{
		int last = list_length(mapping->levels) - 1;
		Level *level = list_nth(mapping->levels, is_of_variants ? last - i : i);
		Column *column = find_column(level, given->from);
		Use *use;

		if (column == NULL || (role == ROLE_ID && level != mapping->top) ||
			(is_of_variants && is_found && level == mapping->top) ||
			(role == ROLE_FIELD && is_found && strcmp(field, given->from) != 0))
			continue;
		is_found = true;

		/* Such as "sku.weight", which says by itself where it goes. */
		if (column->index >= 0 && column->is_consumed)
			continue;
		use = use_give(mapping, level, role, column, field);
		use->values = given->values;
		use->divisor = given->divisor;
		if (given->separator != NULL)
			use->separator = *given->separator;
		if (given->named_by != NULL &&
			(use->named_by = find_column(level, given->named_by)) == NULL)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("the file has no \"%s\" beside \"%s\"",
						   clipped(given->named_by), clipped(given->from)),
					errhint("Correct that name in the option \"fields\"."));
	}
	return is_found;
}

void
given_apply(Mapping *mapping)
{
	ListCell *cell;

	foreach(cell, mapping->wishes.fields)
	{
		const Given *given = lfirst(cell);
		const char *field;
		Role role = role_of(mapping, given->ours, &field);

		if (given->divisor != 0 && !role_is_money(role))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("\"divide_by\" does not apply to %s in option \"fields\"",
						   clipped(given->ours)),
					errhint("It is for price, sale_price and discount_amount."));
		if (given->from == NULL)
			mapping->is_declined[role] |= field == NULL;
		else if (role == ROLE_SKUS ? !mapping_has(mapping, role) :
									 !apply_given(mapping, given, role, field))
			report_once(
				mapping->report, mapping->line,
				"the file has no \"%s\", which the option \"fields\" names for %s",
				clipped(given->from), clipped(given->ours));
	}
}

static JsonbValue
entry_of(const Use *use, const char *name)
{
	JsonbValue entry = jv_object();

	if (use->named_by == NULL && use->values.type == jbvNull && use->divisor == 0)
		return jv_string(name);
	jv_set(&entry, use->named_by != NULL ? "value" : "from", jv_string(name));
	if (use->named_by != NULL)
		jv_set(&entry, "name", jv_string(use->named_by->name));
	if (use->separator != 0)
		jv_set(&entry, "separator", jv_string_len(&use->separator, 1));
	if (use->values.type != jbvNull)
		jv_set(&entry, "values", use->values);
	if (use->divisor != 0)
		jv_set(&entry, "divide_by", jv_integer(use->divisor));
	return entry;
}

static void
add_entry(JsonbValue *fields, const Use *use)
{
	const char *ours = use->role == ROLE_FIELD ? use->field : role_names[use->role];
	const char *name = use->column->name;
	JsonbValue *list;
	JsonbValue entry;

	if (use->role != ROLE_FIELD && use->field != NULL && use->named_by == NULL &&
		(use->role == ROLE_STOCK || strcmp(use->field, name) != 0))
	{
		ours = psprintf("%s.%s", ours, use->field);
		name = use->column->path;
	}
	entry = entry_of(use, name);
	if ((list = jv_edit_field(fields, ours)) == NULL || list->type == jbvNull)
		list = jv_set(fields, ours, jv_array());
	for (int i = 0; i < jv_length(list); i++)
		if (jv_equal(jv_edit_element(list, i), &entry))
			return;
	jv_append(list, entry);
}

/* As the option "fields", this gives the same mapping. */
JsonbValue
given_of_mapping(const Mapping *mapping)
{
	JsonbValue fields = jv_object();
	ListCell *level;
	ListCell *cell;

	for (Role role = 0; role < ROLES; role++)
	{
		if (mapping->is_declined[role])
			jv_set(&fields, role_names[role], jv_null());
		foreach(level, role_names[role] || role == ROLE_FIELD ? mapping->levels : NIL)
			foreach(cell, ((Level *) lfirst(level))->uses[role])
			{
				const Use *use = lfirst(cell);

				CHECK_FOR_INTERRUPTS();
				if (!use->is_unread && use->spec->type != AS_JSON)
					add_entry(&fields, use);
			}
	}
	return fields;
}
