/*
 * given.c
 *		The option "fields": reading it, applying it, and writing a mapping in its form.
 */
#include "postgres.h"

#include "document/options.h"
#include "import/mapping/mapping.h"

#define MAX_GIVEN 1000
#define MAX_DIVISOR 1000000

#define ROLE_NAME(role, name) name,
static const char *const role_names[] = {EACH_ROLE(ROLE_NAME)};

/* Cells are looked up in any letter case. */
static bool
parse_values(const JsonbValue *values, void *field)
{
	JsonbValue *folded = field;

	*folded = jv_object();
	foreach_field(cell, *values)
	{
		if (!IsAJsonbScalar(&cell.value) || cell.index == MAX_GIVEN)
			return false;
		jv_set(folded, name_fold(jv_cstring(&cell.name)), cell.value);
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
	Given *given = copy_of(Given, jv_cstring(ours), .values = jv_null());

	if (name_is_among("id|product_id", given->ours))
		given->ours = "_id";
	if (theirs->type == jbvString)
		given->from = jv_cstring(theirs);
	else if (jv_is_object(theirs))
		options_read(&table, theirs, 0, given);

	if (given->from == NULL && theirs->type != jbvNull)
		refuse_option(
			"Give the file's name, an object with that in \"from\" or \"value\", a list of these, or null.",
			"invalid name %s for field %s in option \"fields\"", jv_describe(theirs),
			jv_describe(ours));
	if (list_length(list) == MAX_GIVEN)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("option \"fields\" has more than %d names", MAX_GIVEN));
	return lappend(list, given);
}

bool
given_parse(const JsonbValue *fields, void *list)
{
	List **given = list;

	foreach_field(ours, *fields)
	{
		if (!jv_is_array(&ours.value))
			*given = add_given(*given, &ours.name, &ours.value);
		foreach_element(theirs, ours.value)
			*given = add_given(*given, &ours.name, &theirs.value);
	}
	return true;
}

/* A path such as "prices.0.amount" is none of the columns, but leads into one. */
static Column *
find_column(Level *level, const char *name)
{
	Column *column = columns_named(level->columns, name);
	const char *dot = strchr(name, '.');

	if (column != NULL || dot == NULL || strpbrk(dot, DIGITS) == NULL)
		return column;
	column = columns_named(level->columns, pnstrdup(name, dot - name));
	if (column == NULL || column->index >= 0)
		return NULL;
	column->is_read = column->is_settled = true;
	column = column_add(NULL, name);
	column->parent = level->list;
	return column;
}

/* Sets *field for "attrs.size", "stock.depot", and a name that is no role. */
static Role
role_of(Layout layout, const char *ours, const char **field)
{
	bool has_types = layout == LAYOUT_WOOCOMMERCE || layout == LAYOUT_MAGENTO;
	size_t len = strcspn(ours, ".");

	*field = ours[len] == '.' ? ours + len + 1 : NULL;
	for (Role role = 0; role < (has_types ? ROLES : ROLE_FIELD); role++)
		if (role_names[role] != NULL &&
			strcmp(role_names[role], pnstrdup(ours, len)) == 0 &&
			(*field == NULL || role == ROLE_ATTR || role == ROLE_STOCK ||
			 role == ROLE_RESERVED))
			return role;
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

	for (int i = 0, last = list_length(mapping->levels) - 1; i <= last; i++)
	{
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
		use = use_give(level, role, column, field);
		use->values = given->values;
		use->divisor = given->divisor;
		if (given->separator != NULL)
			use->separator = *given->separator;
		if (given->named_by != NULL &&
			(use->named_by = find_column(level, given->named_by)) == NULL)
			refuse_option("Correct that name in the option \"fields\".",
						  "the file has no \"%s\" beside \"%s\"",
						  clipped(given->named_by), clipped(given->from));
	}
	return is_found;
}

void
given_apply(Mapping *mapping)
{
	foreach_ptr(Given, given, mapping->wishes->fields)
	{
		const char *field;
		Role role = role_of(mapping->format->layout, given->ours, &field);

		if (given->divisor != 0 && !role_is_money(role))
			refuse_option("It is for price, sale_price and discount_amount.",
						  "\"divide_by\" does not apply to %s in option \"fields\"",
						  clipped(given->ours));
		if (given->from == NULL)
			mapping->is_declined[role] |= field == NULL;
		else if (role == ROLE_SKUS ? !mapping_has(mapping, role) :
									 !apply_given(mapping, given, role, field))
			mapping_warn(
				mapping,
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
	bool is_qualified =
		use->role != ROLE_FIELD && use->field != NULL && use->named_by == NULL &&
		(use->role != ROLE_ATTR || strcmp(use->field, use->column->name) != 0);
	JsonbValue entry =
		entry_of(use, is_qualified ? use->column->path : use->column->name);
	JsonbValue *list = value_edit_list(
		fields, is_qualified ? psprintf("%s.%s", ours, use->field) : ours);

	value_add_once(list, entry);
}

/* As the option "fields", this gives the same mapping. */
JsonbValue
given_of_mapping(const Mapping *mapping)
{
	JsonbValue fields = jv_object();

	for (Role role = 0; role < ROLES; role++)
		if (role_names[role] != NULL && mapping->is_declined[role])
			jv_set(&fields, role_names[role], jv_null());
	foreach_ptr(Use, use, mapping_uses(mapping, ROLE_ID, ROLE_PARENT))
		if (!use->is_unread && use->spec->type != AS_JSON)
			add_entry(&fields, use);
	return fields;
}
