/*
 * lines_json.c
 *		Lines as callers send and get them, and as the companion tables keep them.
 */
#include "postgres.h"

#include "document/options.h"
#include "stock/lines.h"

#define LINE_EXAMPLE "{\"product_id\": \"p\", \"sku_id\": \"s\", \"quantity\": 1}"

typedef struct Given
{
	char *product_id;
	char *sku_id;
	int64 quantity;
	Numeric expected_price;
	bool restock;
} Given;

#define FIELD(name) OPTION_FIELD(Given, name)

/* clang-format off */
#define ADDRESS_FIELDS \
	{"product_id", OPTION_STRING, FIELD(product_id), .required = true}, \
	{"sku_id", OPTION_STRING, FIELD(sku_id), .required = true}
#define QUANTITY_FIELD \
	{"quantity", OPTION_INT, FIELD(quantity), .required = true, .min = 1, .max = MAX_STOCK}
/* clang-format on */

/* A stored quantity may be a sum of several lines, or have been amended to 0. */
static const Option stored_fields[] = {
	ADDRESS_FIELDS,
	{"quantity", OPTION_INT, FIELD(quantity), .max = PG_INT64_MAX},
	{NULL}};
static const Option buying_fields[] = {
	ADDRESS_FIELDS,
	QUANTITY_FIELD,
	{"expected_price", OPTION_PRICE, FIELD(expected_price)},
	{NULL}};
static const Option returning_fields[] = {
	ADDRESS_FIELDS, QUANTITY_FIELD, {"restock", OPTION_BOOL, FIELD(restock)}, {NULL}};

static Line *
read_question(const Option *fields, const JsonbValue *value, int number)
{
	OptionTable table = {fields, "line", "field", LINE_EXAMPLE,
						 .ignores_unknown = true};
	Given given = {.restock = true};
	Line *line;

	options_read(&table, value, number, &given);
	line = line_new(given.product_id, given.sku_id, given.quantity);
	line->expected_price = given.expected_price;
	line->written_off = given.restock ? 0 : line->quantity;
	return line;
}

/* Sets *result only if the field is a whole number. */
static void
read_integer(const JsonbValue *line, const char *name, int64 *result)
{
	JsonbValue value;
	int64 integer;

	if (jv_field(line, name, &value) && value.type == jbvNumeric &&
		number_to_integer(value.val.numeric, &integer))
		*result = integer;
}

/* A record leaves "taken" out when it is this. */
static int64
usually_taken(const Line *line)
{
	return line->stock == STOCK_UNTRACKED ? 0 : line_kept(line);
}

static void
read_answer(const JsonbValue *value, Line *line)
{
	JsonbValue field;
	int64 stock = STOCK_UNTRACKED;

	if (jv_field(value, "outcome", &field))
		for (Outcome outcome = OUTCOME_OK; outcome <= OUTCOME_CANCELLED; outcome++)
			if (jv_is_string(&field, outcome_name(outcome)))
				line->outcome = outcome;
	if (jv_field(value, "price", &field) && field.type == jbvNumeric)
		line->price = field.val.numeric;
	if (jv_field(value, "status", &field))
		status_parse(&field, &line->status);
	read_integer(value, "stock", &stock);
	line->stock = (int32) stock;
	read_integer(value, "returned", &line->returned);
	read_integer(value, "version", &line->version);
	line->taken = usually_taken(line);
	read_integer(value, "taken", &line->taken);
}

static JvScan
scan_lines(Jsonb *lines)
{
	JsonbValue root = jv_root(lines);

	if (!jv_is_array(&root) || jv_length(&root) == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("lines must be an array of at least one line"),
				errdetail("They are %s.", jv_describe(&root)),
				errhint("Lines look like [%s].", LINE_EXAMPLE));
	return jv_scan(&root);
}

List *
lines_from_caller(Jsonb *input, LinesPurpose purpose)
{
	const Option *fields = purpose == LINES_TO_BUY ? buying_fields : returning_fields;
	JvScan scan = scan_lines(input);
	JsonbValue value;
	List *lines = NIL;

	if (scan.length > MAX_ORDER_LINES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("an order can have at most %d lines", MAX_ORDER_LINES),
				errdetail("This one has %d.", scan.length));
	while (jv_next(&scan, NULL, &value))
		lines = lappend(lines, read_question(fields, &value, list_length(lines) + 1));
	return lines_combine(lines);
}

List *
lines_from_record(Jsonb *record)
{
	JvScan scan = scan_lines(record);
	JsonbValue value;
	List *lines = NIL;

	while (jv_next(&scan, NULL, &value))
	{
		Line *line = read_question(stored_fields, &value, list_length(lines) + 1);
		JsonbValue placed;

		read_answer(&value, line);
		if (jv_field(&value, "placed", &placed))
		{
			line->placed =
				read_question(stored_fields, &placed, list_length(lines) + 1);
			read_answer(&placed, line->placed);
		}
		lines = lappend(lines, line);
	}
	return lines;
}

static JsonbValue
line_to_object(const Line *line, LineFormat format)
{
	JsonbValue object = jv_object();

	jv_set(&object, "product_id", jv_string(line->product_id));
	jv_set(&object, "sku_id", jv_string(line->sku_id));
	jv_set(&object, "quantity", jv_integer(line->quantity));
	if (format == LINE_QUESTION)
	{
		if (line->expected_price)
			jv_set(&object, "expected_price", jv_numeric(line->expected_price));
		if (line->written_off > 0)
			jv_set(&object, "written_off", jv_integer(line->written_off));
		return object;
	}

	jv_set(&object, "outcome", jv_string(outcome_name(line->outcome)));
	jv_set(&object, "price", line->price ? jv_numeric(line->price) : jv_null());
	jv_set(&object, "stock",
		   line->stock == STOCK_UNTRACKED ? jv_null() : jv_integer(line->stock));
	if (format == LINE_ANSWER_RETURNS || format == LINE_ORDER_RECORD)
		jv_set(&object, "returned", jv_integer(line->returned));
	if (format == LINE_ORDER_RECORD && line->taken != usually_taken(line))
		jv_set(&object, "taken", jv_integer(line->taken));
	if (format == LINE_ORDER_RECORD && line->placed)
		jv_set(&object, "placed", line_to_object(line->placed, LINE_ANSWER));
	if (format == LINE_ANSWER_STATUS)
	{
		jv_set(&object, "status", jv_string(status_name(line->status)));
		jv_set(&object, "version", jv_integer(line->version));
	}
	return object;
}

Jsonb *
lines_to_jsonb(List *lines, LineFormat format)
{
	JsonbValue array = jv_array();
	ListCell *cell;

	foreach(cell, lines)
		jv_append(&array, line_to_object(lfirst(cell), format));
	return jv_to_jsonb(&array);
}
