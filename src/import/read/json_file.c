/*
 * json_file.c
 *		Finding the products in a JSON file.
 *
 * A file is a series of values.  Each is a product, an array of products, or an object
 * around such an array, as APIs serve it.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "formats/json_parse.h"
#include "import/read/read.h"

bool
json_file_detect(FileText text)
{
	text = text_trim(text.data, text.data + text.len);
	if (text.len > 1 && text.data[0] == '[')
	{
		/* Not a sheet under a title such as "[Draft] prices". */
		text = text_trim(text.data + 1, text.data + text.len);
		return strchr("{[]\"-" DIGITS, text.data[0]) != NULL;
	}
	return text.len > 0 && text.data[0] == '{';
}

static bool
is_braced(const char *start, const char *end)
{
	FileText line = text_trim(start, end);

	return line.len > 1 && line.data[0] == '{' && line.data[line.len - 1] == '}';
}

/* Judged by the first line and the last, since either may be the damaged one. */
static bool
is_json_lines(FileText text)
{
	FileText all = text_trim(text.data, text.data + text.len);
	const char *end = all.data + all.len;
	const char *first_end = memchr(all.data, '\n', all.len);
	const char *last_start = end;

	if (first_end == NULL || all.data[0] != '{')
		return false;
	while (last_start[-1] != '\n')
		last_start--;
	return is_braced(all.data, first_end) || is_braced(last_start, end);
}

static void
read_product(JsonWalk *walk, JsonParser *parser)
{
	MemoryContext caller = MemoryContextSwitchTo(walk->scratch);
	Reading *reading = walk->reading;
	JsonbValue product;
	JsonbValue inner;

	reading->line = json_line(parser);
	product = json_parse_value(parser);
	walk->start = parser->value_start;
	if (!parser->failed && parser->repeated_key != NULL && walk->report != NULL)
		report_warning(walk->report, reading->line, NULL,
					   "field \"%s\" is given twice, and the last one counts",
					   clipped(parser->repeated_key));
	if (jv_is_object(&product) && jv_length(&product) == 1 &&
		value_first(&product, "product|data", &inner) && jv_is_object(&inner))
		product = inner;
	if (!parser->failed)
		walk->visit(walk, &product);
	reading->line = 0;
	MemoryContextSwitchTo(caller);
	MemoryContextReset(walk->scratch);
}

static void
read_array(JsonWalk *walk, JsonParser *parser)
{
	for (bool more = json_enter(parser, JSON_TOKEN_ARRAY_END); more;
		 more = json_more(parser, JSON_TOKEN_ARRAY_END))
		read_product(walk, parser);
}

/* Only "products" is sure to be a list of them. */
static bool
at_list(const JsonParser *parser, const JsonbValue *key, bool only_sure)
{
	return json_at(parser, JSON_TOKEN_ARRAY_START) &&
		   name_is_among(only_sure ? "products" : "products|data|results",
						 jv_cstring(key));
}

/* {"data": {"items": [...]}} */
static bool
at_inner_envelope(const JsonParser *parser, const JsonbValue *key)
{
	return jv_is_string(key, "data") && json_at(parser, JSON_TOKEN_OBJECT_START);
}

/* Does the file start with an object that has a list of products, and is none? */
static bool
starts_with_envelope(FileText text)
{
	bool may_be_product = false;
	JsonParser parser;
	bool more;

	json_start(&parser, text.data, text.len, 1);
	more = json_at(&parser, JSON_TOKEN_OBJECT_START) &&
		   json_enter(&parser, JSON_TOKEN_OBJECT_END);
	while (more)
	{
		JsonbValue key = json_parse_key(&parser);

		may_be_product |= name_is_among("id|price|variants", jv_cstring(&key));
		if (at_list(&parser, &key, may_be_product))
			return true;
		if (name_is_among(PRODUCT_FIELDS, jv_cstring(&key)))
			break;
		if (at_inner_envelope(&parser, &key) && !may_be_product)
			more = json_enter(&parser, JSON_TOKEN_OBJECT_END);
		else
		{
			json_parse_value(&parser);
			more = json_more(&parser, JSON_TOKEN_OBJECT_END);
		}
	}
	return false;
}

/* The first list is the products, and any other is something else.  False if none. */
static bool
read_envelope(JsonWalk *walk, JsonParser *parser)
{
	bool has_read = false;

	check_stack_depth();
	for (bool more = json_enter(parser, JSON_TOKEN_OBJECT_END); more;
		 more = json_more(parser, JSON_TOKEN_OBJECT_END))
	{
		JsonbValue key = json_parse_key(parser);

		if (at_list(parser, &key, has_read))
		{
			read_array(walk, parser);
			has_read = true;
		}
		else if (at_inner_envelope(parser, &key) && !has_read)
			has_read = read_envelope(walk, parser);
		else
		{
			json_parse_value(parser);
			if (walk->report != NULL)
				report_once(walk->report, parser->value_line,
							"field %s beside the products was left out",
							jv_describe(&key));
		}
	}
	return has_read;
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
	const char *end = walk->reading->text.data + walk->reading->text.len;
	const char *newline = memchr(start, '\n', end - start);
	const char *next = newline != NULL ? newline + 1 : end;
	MemoryContext caller = MemoryContextSwitchTo(walk->scratch);

	if (walk->report != NULL)
	{
		draft_fault(&(Draft){walk->report}, line, NULL,
					"the line is not valid JSON: %s",
					json_line(parser) > line ? "it ends within a value" :
											   describe_error(parser));
		walk->report->products++;
		walk->report->skipped++;
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(walk->scratch);
	json_stop(parser);
	json_start(parser, next, (int) (end - next), line + 1);
}

void
json_file_walk(JsonWalk walk)
{
	FileText text = walk.reading->text;
	bool has_envelopes = starts_with_envelope(text);
	bool has_lines = !has_envelopes && is_json_lines(text);
	JsonParser parser;

	walk.scratch = AllocSetContextCreate(CurrentMemoryContext, "product", 64 * 1024,
										 64 * 1024, ALLOCSET_DEFAULT_MAXSIZE);
	json_start(&parser, text.data, text.len, 1);
	while (!json_at(&parser, JSON_TOKEN_END))
	{
		const char *start = parser.lex->token_start;
		int line = json_line(&parser);

		if (json_at(&parser, JSON_TOKEN_ARRAY_START) && !has_lines)
			read_array(&walk, &parser);
		else if (json_at(&parser, JSON_TOKEN_OBJECT_START) && has_envelopes)
			read_envelope(&walk, &parser);
		else
			read_product(&walk, &parser);

		if (parser.failed && has_lines)
			skip_line(&walk, &parser, start, line);
		else if (parser.failed)
			ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg("invalid JSON on line %d of the file", json_line(&parser)),
					errdetail_internal("%s", describe_error(&parser)));
	}
	MemoryContextDelete(walk.scratch);
}
