/*
 * json_parse.h
 *		Reading JSON values from a file, one at a time.
 */
#ifndef SKU_STORE_JSON_PARSE_H
#define SKU_STORE_JSON_PARSE_H

#include "common/jsonapi.h"

#include "jsonb/jv.h"

typedef struct JsonParser
{
	JsonLexContext *lex; /* at the first token not yet used */
	int lines_before;	 /* the lexer's input */
	JsonParseErrorType error;
	bool failed; /* a bad token counts only once it is needed */

	/* The value being read. */
	const char *value_start;
	int value_line;
	char *repeated_key; /* or NULL */
} JsonParser;

extern void json_start(JsonParser *parser, const char *text, int len, int line);
extern void json_stop(JsonParser *parser);
extern int json_line(const JsonParser *parser);

/* After bad syntax these set parser->failed, and what they return means nothing. */
extern JsonbValue json_parse_key(JsonParser *parser); /* and its colon */
extern JsonbValue json_parse_value(JsonParser *parser);

/* Are there members, at a container's start and after each?  "end" closes it. */
extern bool json_enter(JsonParser *parser, JsonTokenType end);
extern bool json_more(JsonParser *parser, JsonTokenType end);

static inline bool
json_at(const JsonParser *parser, JsonTokenType token)
{
	return parser->error == JSON_SUCCESS && parser->lex->token_type == token;
}

/* A whole text as one value. */
extern bool json_parse_text(const char *text, JsonbValue *value);

#endif /* SKU_STORE_JSON_PARSE_H */
