/*
 * state_form.c
 *		Reading and writing the members of a SKU's state, in either form.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "document/state_form.h"

/* Sums of such numbers cannot overflow. */
#define MAX_TERM (INT64CONST(1) << 52)

static bool
is_short(const JsonbValue *state)
{
	return state->type == jbvString && state->val.string.len > IDENTITY_LENGTH &&
		   state->val.string.val[IDENTITY_LENGTH] == ' ';
}

const char *
state_identity(const JsonbValue *state)
{
	JsonbValue id;

	if (is_short(state))
		return state->val.string.val;
	return jv_field(state, "id", &id) && id.type == jbvString &&
				   id.val.string.len == IDENTITY_LENGTH ?
			   id.val.string.val :
			   NULL;
}

int64
state_number(const JsonbValue *value)
{
	int64 number;

	if (value->type != jbvNumeric || !number_to_integer(value->val.numeric, &number))
		return 0;
	return Max(Min(number, MAX_TERM), 0);
}

static int64
number_after_spaces(const JsonbValue *state, int spaces)
{
	int64 number = 0;

	for (int i = IDENTITY_LENGTH; i < state->val.string.len && spaces >= 0; i++)
	{
		uint8 digit = state->val.string.val[i] - '0';

		if (digit > 9)
			spaces--;
		else if (spaces == 0)
			number = Min(number * 10 + digit, MAX_TERM);
	}
	return number;
}

int64
state_get(const JsonbValue *state, const char *name)
{
	JsonbValue value;

	if (!is_short(state))
		return jv_field(state, name, &value) ? state_number(&value) : 0;
	if (strcmp(name, "moves") == 0)
		return number_after_spaces(state, 1);
	return strcmp(name, "undecided") == 0 ? number_after_spaces(state, 2) : 0;
}

void
state_set(JsonbValue *state, const char *name, int64 number)
{
	if (number != 0)
		jv_set(state, name, jv_integer(number));
	else
		jv_remove(state, name);
}

void
state_open(JsonbValue *state)
{
	JsonbValue object;

	if (jv_is_object(state))
		return;
	object = jv_object();
	if (is_short(state))
	{
		jv_set(&object, "id", jv_string_len(state_identity(state), IDENTITY_LENGTH));
		state_set(&object, "moves", state_get(state, "moves"));
		state_set(&object, "undecided", state_get(state, "undecided"));
	}
	*state = object;
}

void
state_close(JsonbValue *state)
{
	const char *identity = state_identity(state);
	int64 moves = state_get(state, "moves");
	int64 undecided = state_get(state, "undecided");
	int len = IDENTITY_LENGTH;
	char *text;

	if (identity == NULL || jv_length(state) != 1 + (moves > 0) + (undecided > 0))
		return;
	text = memcpy(palloc(len + 2 * (1 + MAXINT8LEN) + 1), identity, len);
	text[len++] = ' ';
	len += pg_lltoa(moves, text + len);
	if (undecided > 0)
	{
		text[len++] = ' ';
		len += pg_lltoa(undecided, text + len);
	}
	*state = jv_string_len(text, len);
}
