/*
 * json_parse.c
 *		Building JsonbValues from the tokens of PostgreSQL's JSON lexer.
 *
 * pg_parse_json() wants a text that is one value, and cannot pause between the
 * products of a file.  Strings without escapes point into the file.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "document/extended.h"
#include "formats/json_parse.h"
#include "formats/text.h"
#include "support/compat.h"

/* Adding more than these to an object in any order would take quadratic time. */
#define MAX_UNSORTED_PAIRS 100

static bool parse_value(JsonParser *parser, JsonbValue *value);

void
json_start(JsonParser *parser, const char *text, int len, int line)
{
	*parser =
		(JsonParser){.lex = compat_json_lexer(text, len), .lines_before = line - 1};
	json_advance(parser);
}

void
json_stop(JsonParser *parser)
{
	pfree(parser->lex->strval->data);
	pfree(parser->lex->strval);
	pfree(parser->lex);
}

int
json_line(const JsonParser *parser)
{
	return parser->lines_before + parser->lex->line_number;
}

bool
json_advance(JsonParser *parser)
{
	parser->error = json_lex(parser->lex);
	return parser->error == JSON_SUCCESS;
}

static bool
fail(JsonParser *parser, JsonParseErrorType error)
{
	if (parser->error == JSON_SUCCESS)
		parser->error = json_at(parser, JSON_TOKEN_END) ? JSON_EXPECTED_MORE : error;
	return false;
}

/* A bad token after this one is left for whoever looks at that token. */
bool
json_expect(JsonParser *parser, JsonTokenType token, JsonParseErrorType otherwise)
{
	if (!json_at(parser, token))
		return fail(parser, otherwise);
	json_advance(parser);
	return true;
}

static int
token_length(const JsonParser *parser)
{
	return (int) (parser->lex->token_terminator - parser->lex->token_start);
}

static JsonbValue
string_token(const JsonParser *parser)
{
	StringInfo string = parser->lex->strval;

	if (string->len == token_length(parser) - 2)
		return jv_string_len(parser->lex->token_start + 1, string->len);
	return jv_string_len(pnstrdup(string->data, string->len), string->len);
}

bool
json_parse_key(JsonParser *parser, JsonbValue *key)
{
	if (!json_at(parser, JSON_TOKEN_STRING))
		return fail(parser, JSON_EXPECTED_STRING);
	*key = string_token(parser);
	json_advance(parser);
	return json_expect(parser, JSON_TOKEN_COLON, JSON_EXPECTED_COLON);
}

static void
add_pair(JsonParser *parser, JsonbValue *object, const JsonbPair *pair)
{
	int length = object->val.object.nPairs;

	jv_set_len(object, JV_BYTES(&pair->key), pair->value);
	if (object->val.object.nPairs == length)
		parser->repeated_key = jv_cstring(&pair->key);
}

static int
compare_pairs(const ListCell *a, const ListCell *b)
{
	const JsonbPair *x = lfirst(a);
	const JsonbPair *y = lfirst(b);
	int cmp = jv_compare_keys(&x->key, &y->key);

	return cmp != 0 ? cmp : (int) x->order - (int) y->order;
}

static bool
parse_object(JsonParser *parser, JsonbValue *object)
{
	List *deferred = NIL;
	ListCell *cell;
	bool is_literal; /* its key begins with an escape, as export() writes a "$" */

	*object = jv_object();
	json_advance(parser);
	is_literal =
		json_at(parser, JSON_TOKEN_STRING) && parser->lex->token_start[1] == '\\';
	for (bool more = !json_at(parser, JSON_TOKEN_OBJECT_END); more;)
	{
		JsonbPair pair = {.order = list_length(deferred)};

		if (!json_parse_key(parser, &pair.key) || !parse_value(parser, &pair.value))
			return false;
		if (object->val.object.nPairs < MAX_UNSORTED_PAIRS)
			add_pair(parser, object, &pair);
		else
			deferred =
				lappend(deferred, memcpy(palloc(sizeof(pair)), &pair, sizeof(pair)));
		if ((more = json_at(parser, JSON_TOKEN_COMMA)))
			json_advance(parser);
	}
	list_sort(deferred, compare_pairs);
	foreach(cell, deferred)
		add_pair(parser, object, lfirst(cell));
	if (object->val.object.nPairs == 1 && !is_literal)
		extended_unwrap(object);
	return json_expect(parser, JSON_TOKEN_OBJECT_END, JSON_EXPECTED_OBJECT_NEXT);
}

static bool
parse_array(JsonParser *parser, JsonbValue *array)
{
	*array = jv_array();
	json_advance(parser);
	for (bool more = !json_at(parser, JSON_TOKEN_ARRAY_END); more;)
	{
		JsonbValue element;

		if (!parse_value(parser, &element))
			return false;
		jv_append(array, element);
		if ((more = json_at(parser, JSON_TOKEN_COMMA)))
			json_advance(parser);
	}
	return json_expect(parser, JSON_TOKEN_ARRAY_END, JSON_EXPECTED_ARRAY_NEXT);
}

static bool
parse_value(JsonParser *parser, JsonbValue *value)
{
	JsonLexContext *lex = parser->lex;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (parser->error != JSON_SUCCESS || json_at(parser, JSON_TOKEN_END))
		return fail(parser, JSON_EXPECTED_JSON);
	text_check_size(parser->value_line, lex->token_terminator - parser->value_start);

	switch (lex->token_type)
	{
		case JSON_TOKEN_OBJECT_START:
			return parse_object(parser, value);
		case JSON_TOKEN_ARRAY_START:
			return parse_array(parser, value);
		case JSON_TOKEN_STRING:
			*value = string_token(parser);
			break;
		case JSON_TOKEN_NUMBER:
			*value = jv_numeric_from(pnstrdup(lex->token_start, token_length(parser)));
			break;
		case JSON_TOKEN_TRUE:
		case JSON_TOKEN_FALSE:
			*value = jv_bool(lex->token_type == JSON_TOKEN_TRUE);
			break;
		case JSON_TOKEN_NULL:
			*value = jv_null();
			break;
		default:
			return fail(parser, JSON_EXPECTED_JSON);
	}
	json_advance(parser);
	return true;
}

bool
json_parse_value(JsonParser *parser, JsonbValue *value)
{
	parser->value_start = parser->lex->token_start;
	parser->value_line = json_line(parser);
	parser->repeated_key = NULL;
	return parse_value(parser, value);
}

bool
json_parse_text(const char *text, JsonbValue *value)
{
	JsonParser parser;

	json_start(&parser, text, (int) strlen(text), 1);
	return json_parse_value(&parser, value) && json_at(&parser, JSON_TOKEN_END);
}
