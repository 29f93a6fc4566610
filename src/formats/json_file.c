/*
 * json_file.c
 *		Finding the records in a JSON file.
 *
 * A file is a series of values.  Each is a record, an array of records, or an object
 * around such an array, as APIs serve it.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "formats/json_file.h"
#include "formats/json_parse.h"
#include "formats/name.h"
#include "formats/value.h"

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
read_record(JsonWalk *walk, JsonParser *parser)
{
	MemoryContext caller = MemoryContextSwitchTo(walk->scratch);
	JsonbValue record;
	JsonbValue inner;
	bool parsed;

	*walk->line = json_line(parser);
	parsed = json_parse_value(parser, &record);
	walk->start = parser->value_start;
	if (parsed && parser->repeated_key != NULL && walk->notice != NULL)
		walk->notice(walk->listener, JSON_REPEATED_KEY, *walk->line,
					 clipped(parser->repeated_key));
	if (parsed && jv_is_object(&record) && jv_length(&record) == 1 &&
		value_first(&record, walk->envelope->wrappers, &inner) && jv_is_object(&inner))
		record = inner;
	if (parsed)
		walk->visit(walk, &record);
	*walk->line = 0;
	MemoryContextSwitchTo(caller);
	MemoryContextReset(walk->scratch);
	return parsed;
}

static bool
read_array(JsonWalk *walk, JsonParser *parser)
{
	json_advance(parser);
	for (bool more = !json_at(parser, JSON_TOKEN_ARRAY_END); more;)
	{
		if (!read_record(walk, parser))
			return false;
		if ((more = json_at(parser, JSON_TOKEN_COMMA)))
			json_advance(parser);
	}
	return json_expect(parser, JSON_TOKEN_ARRAY_END, JSON_EXPECTED_ARRAY_NEXT);
}

static bool
at_list(const JsonWalk *walk, const JsonParser *parser, const JsonbValue *key)
{
	return json_at(parser, JSON_TOKEN_ARRAY_START) &&
		   name_is_among(walk->envelope->lists, jv_cstring(key));
}

/* {"data": {"items": [...]}} */
static bool
at_inner_envelope(const JsonParser *parser, const JsonbValue *key)
{
	return jv_is_string(key, "data") && json_at(parser, JSON_TOKEN_OBJECT_START);
}

/* Does the file start with an object that has a list of records, and is none? */
static bool
starts_with_envelope(const JsonWalk *walk)
{
	bool may_be_record = false;
	JsonParser parser;
	JsonbValue key;
	JsonbValue value;

	json_start(&parser, walk->text.data, walk->text.len, 1);
	if (!json_expect(&parser, JSON_TOKEN_OBJECT_START, JSON_EXPECTED_JSON))
		return false;
	while (json_parse_key(&parser, &key) &&
		   !name_is_among(walk->envelope->record_names, jv_cstring(&key)))
	{
		may_be_record |= name_is_among(walk->envelope->likely_names, jv_cstring(&key));
		if (at_list(walk, &parser, &key) &&
			(!may_be_record || jv_is_string(&key, walk->envelope->list)))
			return true;
		if (at_inner_envelope(&parser, &key) && !may_be_record)
			json_advance(&parser);
		else if (!json_parse_value(&parser, &value) ||
				 !json_expect(&parser, JSON_TOKEN_COMMA, JSON_EXPECTED_OBJECT_NEXT))
			break;
	}
	return false;
}

/* The first list is the records, and any other is something else. */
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
		if (at_list(walk, parser, &key) &&
			(!*has_read || jv_is_string(&key, walk->envelope->list)))
		{
			if (!(*has_read = read_array(walk, parser)))
				return false;
		}
		else if (at_inner_envelope(parser, &key) && !*has_read)
		{
			if (!read_envelope(walk, parser, has_read))
				return false;
		}
		else if (json_parse_value(parser, &value) && walk->notice != NULL)
			walk->notice(walk->listener, JSON_OTHER_FIELD, parser->value_line,
						 jv_describe(&key));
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
	const char *end = walk->text.data + walk->text.len;
	const char *newline = memchr(start, '\n', end - start);
	const char *next = newline != NULL ? newline + 1 : end;
	MemoryContext caller = MemoryContextSwitchTo(walk->scratch);
	const char *cause =
		json_line(parser) > line ? "it ends within a value" : describe_error(parser);

	if (walk->notice != NULL)
		walk->notice(walk->listener, JSON_DAMAGED_LINE, line, cause);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(walk->scratch);

	json_stop(parser);
	json_start(parser, next, (int) (end - next), line + 1);
}

void
json_file_walk(JsonWalk pass)
{
	JsonWalk *walk = &pass;
	bool has_envelopes = starts_with_envelope(walk);
	bool has_lines = !has_envelopes && is_json_lines(walk->text);
	JsonParser parser;

	walk->scratch = AllocSetContextCreate(CurrentMemoryContext, "record", 64 * 1024,
										  64 * 1024, ALLOCSET_DEFAULT_MAXSIZE);
	json_start(&parser, walk->text.data, walk->text.len, 1);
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
			parsed = read_record(walk, &parser);

		if (!parsed && has_lines)
			skip_line(walk, &parser, start, line);
		else if (!parsed)
			ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg("invalid JSON on line %d of the file", json_line(&parser)),
					errdetail_internal("%s", describe_error(&parser)));
	}
	MemoryContextDelete(walk->scratch);
}
