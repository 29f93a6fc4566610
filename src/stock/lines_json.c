/*
 * lines_json.c
 *		Lines as callers get them, and as the companion tables keep them.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "stock/lines.h"
#include "support/call.h"

pg_noreturn static void
report_damage(const JsonbValue *value)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("stored lines are invalid"),
			errdetail("They have %s.", jv_describe(value)));
}

static int64
read_integer(const JsonbValue *line, const char *name, int64 otherwise)
{
	JsonbValue value;
	int64 integer;

	return jv_field(line, name, &value) && value.type == jbvNumeric &&
				   number_to_integer(value.val.numeric, &integer) ?
			   integer :
			   otherwise;
}

static char *
read_string(const JsonbValue *line, const char *name)
{
	JsonbValue value;

	return jv_field(line, name, &value) && value.type == jbvString ?
			   jv_cstring(&value) :
			   NULL;
}

/* A record leaves "taken" out when it is this. */
static int64
usually_taken(const Line *line)
{
	return line->stock == STOCK_UNTRACKED ? 0 : line_shipped(line);
}

static Line *
read_line(const JsonbValue *value)
{
	Line *line =
		line_new(read_string(value, "product_id"), read_string(value, "sku_id"),
				 read_integer(value, "quantity", 0));
	JsonbValue field;

	if (line->product_id == NULL || line->sku_id == NULL || line->quantity < 0)
		report_damage(value);
	if (jv_field(value, "outcome", &field))
		for (Outcome outcome = OUTCOME_OK; outcome <= OUTCOME_CANCELLED; outcome++)
			if (jv_is_string(&field, outcome_name(outcome)))
				line->outcome = outcome;
	if (jv_field(value, "price", &field) && field.type == jbvNumeric)
		line->price = field.val.numeric;
	if (jv_field(value, "status", &field))
		status_parse(&field, &line->status);
	if (jv_field(value, "from", &field) && jv_is_object(&field))
		line->from = field;

	line->identity = read_string(value, "identity");
	line->location_code = read_string(value, "location");
	line->quantity = read_integer(value, "change", line->quantity);
	line->stock = (int32) read_integer(value, "stock", STOCK_UNTRACKED);
	line->version = read_integer(value, "version", 0);
	line->backordered = read_integer(value, "backordered", 0);
	line->shipped = read_integer(value, "shipped", 0);
	line->returned = read_integer(value, "returned", 0);
	line->promised = read_integer(value, "promised", 0);
	line->taken = read_integer(value, "taken", usually_taken(line));
	line->taken = Min(line->taken, line_shipped(line));
	return line;
}

List *
lines_from_record(Jsonb *record)
{
	JsonbValue root = jv_root(record);
	JsonbValue value;
	List *lines = NIL;

	if (!jv_is_array(&root) || jv_length(&root) == 0)
		report_damage(&root);
	for (JvScan scan = jv_scan(&root); jv_next(&scan, NULL, &value);)
	{
		Line *line = read_line(&value);
		JsonbValue placed;

		if (jv_field(&value, "placed", &placed))
			line->placed = read_line(&placed);
		lines = lappend(lines, line);
	}
	return lines;
}

static void
set_integer_if(bool condition, JsonbValue *object, const char *name, int64 number)
{
	if (condition)
		jv_set(object, name, jv_integer(number));
}

static void
add_conditions(JsonbValue *object, const Line *line)
{
	if (line->expected_price)
		jv_set(object, "expected_price", jv_numeric(line->expected_price));
	if (line->was_shipped)
		jv_set(object, "shipped", jv_bool(true));
	set_integer_if(line->written_off > 0, object, "written_off", line->written_off);
}

static void
add_answer(JsonbValue *object, const Line *line, LineFormat format)
{
	jv_set(object, "outcome", jv_string(outcome_name(line->outcome)));
	jv_set(object, "price", line->price ? jv_numeric(line->price) : jv_null());
	jv_set(object, "stock",
		   line->stock == STOCK_UNTRACKED ? jv_null() : jv_integer(line->stock));
	if (line->from.type != jbvNull)
		jv_set(object, "from", line->from);
	if (format & LINE_STATUS)
		jv_set(object, "status", jv_string(status_name(line->status)));
	if ((format & LINE_IDENTITY) && line->identity != NULL)
		jv_set(object, "identity", jv_string(line->identity));
	set_integer_if(format & LINE_STATUS, object, "version", line->version);
	set_integer_if(format & LINE_BACKORDERED, object, "backordered", line->backordered);
	set_integer_if(format & LINE_SHIPPED, object, "shipped", line->shipped);
	set_integer_if(format & LINE_PROGRESS, object, "shipped", line_shipped(line));
	set_integer_if(format & (LINE_PROGRESS | LINE_MEMORY), object, "returned",
				   line->returned);
}

static JsonbValue
line_to_object(const Line *line, LineFormat format)
{
	JsonbValue object = jv_object();

	jv_set(&object, "product_id", jv_string(line->product_id));
	jv_set(&object, "sku_id", jv_string(line->sku_id));
	jv_set(&object, format & LINE_CHANGE ? "change" : "quantity",
		   jv_integer(line->quantity));
	if (line->location_code != NULL)
		jv_set(&object, "location", jv_string(line->location_code));
	if (format == LINE_QUESTION)
		add_conditions(&object, line);
	else
		add_answer(&object, line, format);
	if (!(format & LINE_MEMORY))
		return object;

	set_integer_if(line->promised > 0, &object, "promised", line->promised);
	set_integer_if(line->backordered > 0, &object, "backordered", line->backordered);
	set_integer_if(line->taken != usually_taken(line), &object, "taken", line->taken);
	return object;
}

Jsonb *
lines_to_jsonb(List *lines, LineFormat format)
{
	JsonbValue array = jv_array();
	ListCell *cell;

	foreach(cell, lines)
	{
		const Line *line = lfirst(cell);
		JsonbValue *object = jv_append(&array, line_to_object(line, format));

		if ((format & LINE_MEMORY) && line->placed)
			jv_set(object, "placed", line_to_object(line->placed, LINE_SOLD));
	}
	return jv_to_jsonb(&array);
}

Datum
lines_call_end(FunctionCallInfo fcinfo, LinesAnswer answer, LineFormat format)
{
	Datum values[3];
	bool nulls[3] = {0};

	values[1] = SPI_datumTransfer(JsonbPGetDatum(lines_to_jsonb(answer.lines, format)),
								  false, -1);
	SPI_finish();
	values[0] = CStringGetTextDatum(outcome_name(answer.outcome));
	values[2] = BoolGetDatum(answer.replayed);
	return call_return_row(fcinfo, values, nulls);
}
