/*
 * json_file.c
 *		Finding the products in a JSON file.
 *
 * A file is a series of values.  Each is a product, an array of products, or an
 * object with such an array under "products", as Shopify serves it, or
 * under "data", as many other APIs do.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "formats/json_parse.h"
#include "import/read/json.h"

static bool
is_space(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static FileText
trimmed(const char *start, const char *end)
{
	while (start < end && is_space(*start))
		start++;
	while (start < end && is_space(end[-1]))
		end--;
	return (FileText){start, (int) (end - start)};
}

bool
json_file_detect(FileText text)
{
	text = trimmed(text.data, text.data + text.len);
	if (text.len > 1 && text.data[0] == '[')
	{
		/* Not a sheet under a title such as "[Draft] prices". */
		text = trimmed(text.data + 1, text.data + text.len);
		return strchr("{[]\"-0123456789", text.data[0]) != NULL;
	}
	return text.len > 0 && text.data[0] == '{';
}

static bool
is_braced(const char *start, const char *end)
{
	FileText line = trimmed(start, end);

	return line.len > 1 && line.data[0] == '{' && line.data[line.len - 1] == '}';
}

/* Judged by the first line and the last, since either may be the damaged one. */
static bool
is_json_lines(FileText text)
{
	FileText all = trimmed(text.data, text.data + text.len);
	const char *end = all.data + all.len;
	const char *first_end = memchr(all.data, '\n', all.len);
	const char *last_start = end;

	if (first_end == NULL || all.data[0] != '{')
		return false;
	while (last_start[-1] != '\n')
		last_start--;
	return is_braced(all.data, first_end) || is_braced(last_start, end);
}

static bool
read_product(JsonWalk *walk, JsonParser *parser)
{
	MemoryContext caller = MemoryContextSwitchTo(walk->reading->scratch);
	int line = walk->reading->line = json_line(parser);
	JsonbValue product;
	JsonbValue inner;
	bool parsed = json_parse_value(parser, &product);

	if (parsed && parser->repeated_key != NULL && walk->report != NULL)
		report_warning(walk->report, (Origin){line},
					   "field \"%s\" is given twice, and the last one counts",
					   clipped(parser->repeated_key));
	if (parsed && jv_is_object(&product) && jv_length(&product) == 1 &&
		(jv_field(&product, "product", &inner) || jv_field(&product, "data", &inner)) &&
		jv_is_object(&inner))
		product = inner;
	if (parsed)
		walk->visit(walk, &product, line, parser->value_start);
	walk->reading->line = 0;
	MemoryContextSwitchTo(caller);
	MemoryContextReset(walk->reading->scratch);
	return parsed;
}

static bool
read_array(JsonWalk *walk, JsonParser *parser)
{
	json_advance(parser);
	for (bool more = !json_at(parser, JSON_TOKEN_ARRAY_END); more;)
	{
		if (!read_product(walk, parser))
			return false;
		if ((more = json_at(parser, JSON_TOKEN_COMMA)))
			json_advance(parser);
	}
	return json_expect(parser, JSON_TOKEN_ARRAY_END, JSON_EXPECTED_ARRAY_NEXT);
}

static bool
at_product_list(const JsonParser *parser, const JsonbValue *key)
{
	return json_at(parser, JSON_TOKEN_ARRAY_START) &&
		   naming_is_among("products|data|results", jv_cstring(key));
}

/* {"data": {"products": [...]}} */
static bool
at_inner_envelope(const JsonParser *parser, const JsonbValue *key)
{
	return jv_is_string(key, "data") && json_at(parser, JSON_TOKEN_OBJECT_START);
}

/* Does the file start with an object that has a list of products, and is no product? */
static bool
starts_with_envelope(FileText text)
{
	bool may_be_product = false;
	JsonParser parser;
	JsonbValue key;
	JsonbValue value;

	json_start(&parser, text.data, text.len, 1);
	if (!json_expect(&parser, JSON_TOKEN_OBJECT_START, JSON_EXPECTED_JSON))
		return false;
	while (json_parse_key(&parser, &key) && !jv_is_string(&key, "_id") &&
		   !jv_is_string(&key, "skus"))
	{
		may_be_product |= naming_is_among("id|price|variants", jv_cstring(&key));
		if (at_product_list(&parser, &key) &&
			(!may_be_product || jv_is_string(&key, "products")))
			return true;
		if (at_inner_envelope(&parser, &key) && !may_be_product)
			json_advance(&parser);
		else if (!json_parse_value(&parser, &value) ||
				 !json_expect(&parser, JSON_TOKEN_COMMA, JSON_EXPECTED_OBJECT_NEXT))
			break;
	}
	return false;
}

/* The first list is the products, and any other is something else. */
static bool
read_envelope(JsonWalk *walk, JsonParser *parser, bool *has_read)
{
	check_stack_depth();
	do
	{
		JsonbValue key;
		JsonbValue value;

		json_advance(parser);
		if (!json_parse_key(parser, &key))
			return false;
		if (at_product_list(parser, &key) &&
			(!*has_read || jv_is_string(&key, "products")))
		{
			if (!(*has_read = read_array(walk, parser)))
				return false;
		}
		else if (at_inner_envelope(parser, &key) && !*has_read)
		{
			if (!read_envelope(walk, parser, has_read))
				return false;
		}
		else if (json_parse_value(parser, &value) && walk->report != NULL)
			report_once(walk->report, parser->value_line,
						"field %s beside the products was left out", jv_describe(&key));
	} while (json_at(parser, JSON_TOKEN_COMMA));
	return json_expect(parser, JSON_TOKEN_OBJECT_END, JSON_EXPECTED_OBJECT_NEXT);
}

static char *
describe_error(JsonParser *parser)
{
	/* The lexer quotes the token, which can be the rest of the file. */
	char *detail = json_errdetail(parser->error, parser->lex);

	return strlen(detail) > 2 * NAMEDATALEN ? clipped(detail) : detail;
}

/* Reports a damaged line of JSON Lines, and goes on with the next. */
static void
skip_line(JsonWalk *walk, JsonParser *parser, const char *start, int line)
{
	Reading *reading = walk->reading;
	const char *end = reading->text.data + reading->text.len;
	const char *newline = memchr(start, '\n', end - start);
	const char *next = newline != NULL ? newline + 1 : end;
	MemoryContext caller = MemoryContextSwitchTo(reading->scratch);
	const char *cause =
		json_line(parser) > line ? "it ends within a value" : describe_error(parser);

	if (walk->report != NULL)
	{
		report_error(walk->report, (Origin){.line = line},
					 psprintf("the line is not valid JSON: %s", cause), NULL);
		walk->report->products++;
		walk->report->skipped++;
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(reading->scratch);

	json_stop(parser);
	json_start(parser, next, (int) (end - next), line + 1);
}

void
json_file_walk(JsonWalk *walk)
{
	Reading *reading = walk->reading;
	bool has_envelopes = starts_with_envelope(reading->text);
	bool has_lines = !has_envelopes && is_json_lines(reading->text);
	JsonParser parser;

	json_start(&parser, reading->text.data, reading->text.len, 1);
	while (!json_at(&parser, JSON_TOKEN_END))
	{
		const char *start = parser.lex->token_start;
		int line = json_line(&parser);
		bool parsed;

		if (json_at(&parser, JSON_TOKEN_ARRAY_START) && !has_lines)
			parsed = read_array(walk, &parser);
		else if (json_at(&parser, JSON_TOKEN_OBJECT_START) && has_envelopes)
			parsed = read_envelope(walk, &parser, &(bool){false});
		else
			parsed = read_product(walk, &parser);

		if (!parsed && has_lines)
			skip_line(walk, &parser, start, line);
		else if (!parsed)
			ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg("invalid JSON on line %d of the file", json_line(&parser)),
					errdetail_internal("%s", describe_error(&parser)));
	}
}
