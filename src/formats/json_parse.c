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

static JsonbValue parse_value(JsonParser *parser);

void
json_start(JsonParser *parser, const char *text, int len, int line)
{
	*parser = (JsonParser){.lex = compat_json_lexer(text, len, false),
						   .lines_before = line - 1};
	parser->error = json_lex(parser->lex);
}

void
json_stop(JsonParser *parser)
{
	pfree(parser->lex);
}

int
json_line(const JsonParser *parser)
{
	return parser->lines_before + parser->lex->line_number;
}

static bool
fail(JsonParser *parser, JsonParseErrorType error)
{
	if (parser->error == JSON_SUCCESS)
		parser->error = json_at(parser, JSON_TOKEN_END) ? JSON_EXPECTED_MORE : error;
	parser->failed = true;
	return false;
}

static bool
pass(JsonParser *parser, JsonTokenType token)
{
	if (!json_at(parser, token))
		return false;
	parser->error = json_lex(parser->lex);
	return true;
}

bool
json_enter(JsonParser *parser, JsonTokenType end)
{
	CHECK_FOR_INTERRUPTS();
	pass(parser, parser->lex->token_type);
	return !pass(parser, end);
}

bool
json_more(JsonParser *parser, JsonTokenType end)
{
	if (pass(parser, end))
		return false;
	return pass(parser, JSON_TOKEN_COMMA) ||
		   fail(parser, end == JSON_TOKEN_ARRAY_END ? JSON_EXPECTED_ARRAY_NEXT :
													  JSON_EXPECTED_OBJECT_NEXT);
}

/* A lexer that unescapes copies each string, so only a string with escapes gets one. */
static JsonbValue
unescape(JsonParser *parser, int len)
{
	JsonLexContext *lex = compat_json_lexer(parser->lex->token_start, len, true);
	char *string;

	if ((parser->error = json_lex(lex)) != JSON_SUCCESS)
		fail(parser, parser->error);
	string = pstrdup(lex->strval->data);
	pfree(lex->strval->data);
	pfree(lex->strval);
	pfree(lex);
	return jv_string(string);
}

static JsonbValue
parse_scalar(JsonParser *parser)
{
	JsonLexContext *lex = parser->lex;
	JsonTokenType token = lex->token_type;
	int len = (int) (lex->token_terminator - lex->token_start);
	JsonbValue value = jv_null();

	if (token == JSON_TOKEN_STRING && memchr(lex->token_start, '\\', len) == NULL)
		value = jv_string_len(lex->token_start + 1, len - 2);
	else if (token == JSON_TOKEN_STRING)
		value = unescape(parser, len);
	else if (token == JSON_TOKEN_NUMBER)
		value = jv_numeric_from(pnstrdup(lex->token_start, len));
	else if (token == JSON_TOKEN_TRUE || token == JSON_TOKEN_FALSE)
		value = jv_bool(token == JSON_TOKEN_TRUE);
	else if (token != JSON_TOKEN_NULL)
		fail(parser, JSON_EXPECTED_JSON);
	pass(parser, token);
	return value;
}

JsonbValue
json_parse_key(JsonParser *parser)
{
	bool is_string = json_at(parser, JSON_TOKEN_STRING);
	JsonbValue key = is_string ? parse_scalar(parser) : jv_string("");

	if (!is_string || !pass(parser, JSON_TOKEN_COLON))
		fail(parser, is_string ? JSON_EXPECTED_COLON : JSON_EXPECTED_STRING);
	return key;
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

static JsonbValue
parse_object(JsonParser *parser)
{
	JsonbValue object = jv_object();
	List *deferred = NIL;
	bool more = json_enter(parser, JSON_TOKEN_OBJECT_END);

	/* Its key begins with an escape, as export() writes a "$". */
	bool is_literal =
		json_at(parser, JSON_TOKEN_STRING) && parser->lex->token_start[1] == '\\';

	for (; more; more = json_more(parser, JSON_TOKEN_OBJECT_END))
	{
		JsonbPair pair = {json_parse_key(parser), .order = list_length(deferred)};

		pair.value = parse_value(parser);
		if (object.val.object.nPairs < MAX_UNSORTED_PAIRS)
			add_pair(parser, &object, &pair);
		else
			deferred =
				lappend(deferred, memcpy(palloc(sizeof(pair)), &pair, sizeof(pair)));
	}
	list_sort(deferred, compare_pairs);
	foreach_ptr(JsonbPair, pair, deferred)
		add_pair(parser, &object, pair);
	if (object.val.object.nPairs == 1 && !is_literal && !parser->failed)
		extended_unwrap(&object);
	return object;
}

static JsonbValue
parse_value(JsonParser *parser)
{
	JsonbValue array;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (parser->error != JSON_SUCCESS || json_at(parser, JSON_TOKEN_END))
	{
		fail(parser, JSON_EXPECTED_JSON);
		return jv_null();
	}
	text_check_size(parser->value_line,
					parser->lex->token_terminator - parser->value_start);
	if (json_at(parser, JSON_TOKEN_OBJECT_START))
		return parse_object(parser);
	if (!json_at(parser, JSON_TOKEN_ARRAY_START))
		return parse_scalar(parser);
	array = jv_array();
	for (bool more = json_enter(parser, JSON_TOKEN_ARRAY_END); more;
		 more = json_more(parser, JSON_TOKEN_ARRAY_END))
		jv_append(&array, parse_value(parser));
	return array;
}

JsonbValue
json_parse_value(JsonParser *parser)
{
	parser->value_start = parser->lex->token_start;
	parser->value_line = json_line(parser);
	parser->repeated_key = NULL;
	return parse_value(parser);
}

bool
json_parse_text(const char *text, JsonbValue *value)
{
	JsonParser parser;

	json_start(&parser, text, (int) strlen(text), 1);
	*value = json_parse_value(&parser);
	return json_at(&parser, JSON_TOKEN_END);
}
