/*
 * request.c
 *		The table of request keys.
 *
 * A key is inserted before the work is done, so that a twin waits on the
 * primary key while it holds no product.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "stock/request.h"
#include "support/call.h"

char *
request_key_arg(FunctionCallInfo fcinfo, int argno, const char *name)
{
	char *key = call_optional_text(fcinfo, argno);

	if (key && (key[0] == '\0' || strlen(key) > MAX_KEY_BYTES))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("%s must have 1 to %d bytes", name, MAX_KEY_BYTES),
				errdetail("It has %zu.", strlen(key)));
	return key;
}

/* The first call's arguments may be another tenant's, so they are not shown. */
void
request_key_reused(const char *name, const char *key)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("%s \"%s\" was already used with other arguments", name, key),
			errhint("Repeat the first call exactly, or use a new %s.", name));
}

bool
request_permits_lines(const Companion *companion, List *lines)
{
	List *products = NIL;
	ListCell *cell;

	foreach(cell, lines)
	{
		const Line *line = lfirst(cell);
		ProductRef *product = palloc(sizeof(ProductRef));

		*product = (ProductRef){line->product_id, line->identity};
		products = lappend(products, product);
	}
	return access_permits_products(companion, products);
}

/* Unlike an interval's text, this depends on neither its spelling nor a setting. */
static JsonbValue
seconds_of(const Interval *interval)
{
	Numeric seconds = DatumGetNumeric(DirectFunctionCall2(
		extract_interval, CStringGetTextDatum("epoch"), PointerGetDatum(interval)));

	/* JSON has no such number, so a dump of it could not be restored. */
	return numeric_is_inf(seconds) ? jv_string("infinity") : jv_numeric(seconds);
}

static Jsonb *
describe_call(const Call *call)
{
	JsonbValue object = jv_object();

	jv_set(&object, "function", jv_string(call->function));
	if (call->order_id)
		jv_set(&object, "order_id", jv_string(call->order_id));
	if (call->lines != NIL)
		jv_set(&object, "lines", jv_root(lines_to_jsonb(call->lines, LINE_QUESTION)));
	if (call->location)
		jv_set(&object, "location", jv_string(call->location));
	if (call->hold)
		jv_set(&object, "hold", seconds_of(call->hold));
	return jv_to_jsonb(&object);
}

static bool
insert_key(const Request *request)
{
	Args args = {0};

	args_add_text(&args, request->id);
	args_add_jsonb(&args, request->call);
	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(GetCurrentTimestamp()));
	return companion_run(
			   request->table,
			   psprintf("INSERT INTO %s (request_id, call, changed_at) "
						"VALUES ($1, $2, $3) ON CONFLICT (request_id) DO NOTHING",
						request->table->name),
			   &args) > 0;
}

static bool
read_first_use(Request *request)
{
	Args args = {0};

	args_add_text(&args, request->id);
	if (companion_run(request->table,
					  psprintf("SELECT call::pg_catalog.jsonb, lines::pg_catalog.jsonb "
							   "FROM %s WHERE request_id OPERATOR(pg_catalog.=) $1",
							   request->table->name),
					  &args) == 0)
		return false;
	request->first_call = DatumGetJsonbP(result_datum(0, 1));
	request->first_answer = DatumGetJsonbP(result_datum(0, 2));
	return true;
}

Request *
request_claim(const Catalog *catalog, const char *id, const Call *call)
{
	Request *request = palloc0(sizeof(Request));

	request->table = companion_open(catalog, "requests", ACCESS_WRITE);
	request->id = id;
	request->call = describe_call(call);

	/* Both fail if the key is purged in between. */
	for (int attempts = 1; !insert_key(request) && !read_first_use(request); attempts++)
		companion_limit_attempts(request->table, id, attempts);
	return request;
}

void
request_settle(const Request *request, Outcome outcome, List *lines, LineFormat format)
{
	Args args = {0};
	char *sql;

	args_add_text(&args, request->id);
	if (outcome == OUTCOME_OK)
	{
		args_add_jsonb(&args, lines_to_jsonb(lines, format | LINE_IDENTITY));
		sql = psprintf(
			"UPDATE %s SET lines = $2 WHERE request_id OPERATOR(pg_catalog.=) $1",
			request->table->name);
	}
	else
		sql = psprintf("DELETE FROM %s WHERE request_id OPERATOR(pg_catalog.=) $1",
					   request->table->name);
	companion_write(request->table, request->id, sql, &args);
}

/* Its lines tell a product from a later one with the same id, which the caller's do
 * not. */
bool
request_permits_replay(const Request *request, List *lines)
{
	return !access_has_policies(request->table->catalog) ||
		   (request_permits_lines(request->table, lines) &&
			request_permits_lines(request->table, request_replay(request)));
}

List *
request_replay(const Request *request)
{
	JsonbValue call = jv_root(request->call);
	JsonbValue first_call = jv_root(request->first_call);

	if (!jv_equal(&call, &first_call))
		request_key_reused("request_id", request->id);
	return lines_from_record(request->first_answer);
}
