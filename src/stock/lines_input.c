/*
 * lines_input.c
 *		Lines as callers send them.
 */
#include "postgres.h"

#include "utils/varlena.h"

#include "document/options.h"
#include "stock/lines.h"

#define LINE_EXAMPLE "{\"product_id\": \"p\", \"sku_id\": \"s\", \"quantity\": 1}"
#define CHANGE_EXAMPLE "{\"product_id\": \"p\", \"sku_id\": \"s\", \"change\": -2}"
#define MAX_PRICE_BYTES 40

typedef struct Given
{
	char *product_id;
	char *sku_id;
	int64 quantity;
	Numeric expected_price;
	bool restock;
	bool shipped;
	char *location;
} Given;

#define FIELD(name) OPTION_FIELD(Given, name)

/* Drivers send decimals as strings. */
static bool
parse_price(const JsonbValue *value, void *field)
{
	JsonbValue number = *value;
	Price price;

	if (value->type == jbvString && value->val.string.len <= MAX_PRICE_BYTES)
	{
		char *text = jv_cstring(value);
		char *rest = text + strspn(text, "0123456789");

		if (rest > text && *rest == '.')
			rest += 1 + strspn(rest + 1, "0123456789");
		if (rest > text && *rest == '\0')
			number = jv_numeric_from(text);
	}
	*(Numeric *) field = number.val.numeric;
	return number.type == jbvNumeric && number_to_price(number.val.numeric, &price);
}

static bool
parse_change(const JsonbValue *value, void *field)
{
	return number_to_integer(value->val.numeric, field) && *(int64 *) field != 0;
}

/* clang-format off */
#define ADDRESS_FIELDS \
	{"product_id", OPTION_STRING, FIELD(product_id), .required = true}, \
	{"sku_id", OPTION_STRING, FIELD(sku_id), .required = true}
#define QUANTITY_FIELD \
	{"quantity", OPTION_INT, FIELD(quantity), .required = true, .min = 1, .max = MAX_STOCK}
#define LOCATION_FIELD {"location", OPTION_STRING, FIELD(location)}

static const Option *const fields_for[] = {
	[LINES_TO_BUY] = (const Option[]){
		ADDRESS_FIELDS, QUANTITY_FIELD,
		{"expected_price", OPTION_ANY, FIELD(expected_price), .null = NULL_IS_REFUSED,
		 .parse = parse_price,
		 .takes = "a number from 0 to below 10^14, with at most 4 decimals"},
		{NULL}},
	[LINES_TO_RETURN] = (const Option[]){
		ADDRESS_FIELDS, QUANTITY_FIELD, LOCATION_FIELD,
		{"restock", OPTION_BOOL, FIELD(restock)},
		{"shipped", OPTION_BOOL, FIELD(shipped)},
		{NULL}},
	[LINES_TO_SHIP] = (const Option[]){ADDRESS_FIELDS, QUANTITY_FIELD, LOCATION_FIELD, {NULL}},
	[LINES_TO_ADJUST] = (const Option[]){
		ADDRESS_FIELDS, LOCATION_FIELD,
		{"change", OPTION_INT, FIELD(quantity), .required = true,
		 .min = -MAX_STOCK, .max = MAX_STOCK, .parse = parse_change},
		{NULL}}};
/* clang-format on */

/* In lower case, and without what may part its words. */
static char *
letters_of(const char *name, int len)
{
	char *letters = palloc0(len + 1);
	int count = 0;

	for (int i = 0; i < len; i++)
		if (strchr("_- ", name[i]) == NULL)
			letters[count++] = (char) pg_ascii_tolower(name[i]);
	return letters;
}

static bool
is_nearly(const JsonbValue *given, const char *ours)
{
	char *a = letters_of(JV_BYTES(given));
	char *b = letters_of(ours, strlen(ours));
	int allowed = strlen(b) >= 10 ? 2 : 1;

	return varstr_levenshtein_less_equal(a, strlen(a), b, strlen(b), 1, 1, 1, allowed,
										 true) <= allowed;
}

/* A line may carry the shop's own members, but a misspelt condition would be lost. */
static void
refuse_near_misses(const OptionTable *table, const JsonbValue *line, int number)
{
	JsonbValue name;
	JsonbValue value;

	for (JvScan scan = jv_scan(line); jv_next(&scan, &name, &value);)
	{
		if (name.val.string.len > NAMEDATALEN || options_find(table, &name))
			continue;
		for (const Option *ours = table->options; ours->name != NULL; ours++)
			if (!jv_has_field(line, ours->name) && is_nearly(&name, ours->name))
				ereport(
					ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown field %s of line %d", jv_describe(&name), number),
					errhint("Perhaps you meant \"%s\".", ours->name));
	}
}

/*
 * As in "warehouse": "store", or a transfer's "from" and "to".  If these were ignored,
 * the units would move at another location.
 */
static void
refuse_stray_locations(const Catalog *catalog, const OptionTable *table,
					   const JsonbValue *line, int number)
{
	JsonbValue name;
	JsonbValue value;
	ListCell *cell;

	for (JvScan scan = jv_scan(line); jv_next(&scan, &name, &value);)
	{
		if (options_find(table, &name))
			continue;
		foreach(cell, catalog->settings->locations)
			if (jv_is_string(&value, lfirst(cell)))
				ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("unknown field %s of line %d names a location",
							   jv_describe(&name), number),
						errhint("Give the line a \"location\". A transfer is two lines "
								"of sku_store.adjust_stock(), one for each location."));
	}
}

static Line *
read_line(const Catalog *catalog, LinesPurpose purpose, JsonbValue *value, int number)
{
	OptionTable table = {fields_for[purpose], "line", "field",
						 purpose == LINES_TO_ADJUST ? CHANGE_EXAMPLE : LINE_EXAMPLE,
						 .ignores_unknown = true};
	Given given = {.restock = true};
	JsonbValue member;
	Line *line;

	/* Our own answers may be sent back, and there "shipped" is a number. */
	if (jv_has_field(value, "outcome") && jv_field(value, "shipped", &member) &&
		member.type == jbvNumeric)
		jv_remove(value, "shipped");
	if (jv_is_object(value))
		refuse_near_misses(&table, value, number);
	options_read(&table, value, number, &given);
	if (purpose == LINES_TO_ADJUST && given.location == NULL)
		refuse_stray_locations(catalog, &table, value, number);
	if (purpose == LINES_TO_BUY && catalog->settings->locations != NIL &&
		jv_given_field(value, "location", &member))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("line %d of an order cannot name a location", number),
				errdetail("Units are promised from all locations together."),
				errhint("Name it when you call sku_store.ship_order()."));

	line = line_new(given.product_id, given.sku_id, given.quantity);
	line->expected_price = given.expected_price;
	line->written_off = given.restock ? 0 : line->quantity;
	line->was_shipped = given.shipped;
	line->location_code = given.location;
	if (given.location != NULL)
		line->location = catalog_location(catalog, given.location);
	return line;
}

List *
lines_from_caller(const Catalog *catalog, Jsonb *input, LinesPurpose purpose)
{
	JsonbValue root = jv_root(input);
	JsonbValue value;
	List *lines = NIL;

	if (!jv_is_array(&root) || jv_length(&root) == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("lines must be an array of at least one line"),
				errdetail("They are %s.", jv_describe(&root)),
				errhint("Lines look like [%s].",
						purpose == LINES_TO_ADJUST ? CHANGE_EXAMPLE : LINE_EXAMPLE));
	if (jv_length(&root) > MAX_ORDER_LINES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("%s can have at most %d lines",
					   purpose == LINES_TO_ADJUST ? "an adjustment" : "an order",
					   MAX_ORDER_LINES),
				errdetail("This one has %d.", jv_length(&root)));
	for (JvScan scan = jv_scan(&root); jv_next(&scan, NULL, &value);)
		lines =
			lappend(lines, read_line(catalog, purpose, &value, list_length(lines) + 1));
	return lines_combine(lines);
}
