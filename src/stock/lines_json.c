/*
 * lines_json.c
 *		Lines as callers send and get them, and as the companion tables keep them.
 */
#include "postgres.h"

#include "stock/lines.h"

#define LINES_HINT                                                                     \
	"Lines look like [{\"product_id\": \"p\", \"sku_id\": \"s\", \"quantity\": 1}]."

pg_noreturn static void
refuse_field(const JsonbValue *line, int number, const char *name, const char *rule)
{
	JsonbValue value;

	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("\"%s\" of line %d must be %s", name, number, rule),
			jv_field(line, name, &value) ?
				errdetail("It is %s.", jv_describe(&value)) :
				errdetail("The line is %s.", jv_describe(line)),
			errhint(LINES_HINT));
}

static char *
read_id(const JsonbValue *line, int number, const char *name)
{
	JsonbValue value;

	if (!jv_field(line, name, &value) || value.type != jbvString)
		refuse_field(line, number, name, "a string");
	return jv_cstring(&value);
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

static Line *
read_question(const JsonbValue *value, int number)
{
	char *product_id = read_id(value, number, "product_id");
	Line *line = line_new(product_id, read_id(value, number, "sku_id"), 0);

	read_integer(value, "quantity", &line->quantity);
	return line;
}

static Numeric
read_expected_price(const JsonbValue *line, int number)
{
	JsonbValue value;
	Price price;

	if (!jv_given_field(line, "expected_price", &value))
		return NULL;
	if (value.type != jbvNumeric || !number_to_price(value.val.numeric, &price))
		refuse_field(line, number, "expected_price",
					 "a number from 0 to below 10^14, with at most 4 decimals");
	return value.val.numeric;
}

static bool
read_restock(const JsonbValue *line, int number)
{
	JsonbValue value;

	if (!jv_given_field(line, "restock", &value))
		return true;
	if (value.type != jbvBool)
		refuse_field(line, number, "restock", "true or false");
	return value.val.boolean;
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
				errdetail("They are %s.", jv_describe(&root)), errhint(LINES_HINT));
	return jv_scan(&root);
}

List *
lines_from_caller(Jsonb *input, LinesPurpose purpose)
{
	JvScan scan = scan_lines(input);
	JsonbValue value;
	List *lines = NIL;

	if (scan.length > MAX_ORDER_LINES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("an order can have at most %d lines", MAX_ORDER_LINES),
				errdetail("This one has %d.", scan.length));
	while (jv_next(&scan, NULL, &value))
	{
		int number = list_length(lines) + 1;
		Line *line = read_question(&value, number);

		if (line->quantity < 1 || line->quantity > MAX_STOCK)
			refuse_field(&value, number, "quantity",
						 "a whole number from 1 to 2147483647");
		if (purpose == LINES_TO_BUY)
			line->expected_price = read_expected_price(&value, number);
		else if (!read_restock(&value, number))
			line->written_off = line->quantity;
		lines = lappend(lines, line);
	}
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
		Line *line = read_question(&value, list_length(lines) + 1);
		JsonbValue placed;

		read_answer(&value, line);
		if (jv_field(&value, "placed", &placed))
		{
			line->placed = read_question(&placed, list_length(lines) + 1);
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
