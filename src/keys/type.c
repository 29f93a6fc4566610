/*
 * type.c
 *		The SQL type search_keys: its text and binary forms, and its accessors.
 *
 * The text form is the stored bytes in hex.  Readers of keys check no bounds, so
 * the input function checks them all.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "keys/keys.h"

PG_FUNCTION_INFO_V1(sku_search_keys_in);
PG_FUNCTION_INFO_V1(sku_search_keys_out);
PG_FUNCTION_INFO_V1(sku_search_keys_recv);
PG_FUNCTION_INFO_V1(sku_search_keys_send);
PG_FUNCTION_INFO_V1(sku_keys_min_price);
PG_FUNCTION_INFO_V1(sku_keys_max_price);
PG_FUNCTION_INFO_V1(sku_keys_next_turn);

static bool
terms_are_valid(const SearchKeys *keys, TermGroup *group)
{
	while (group->next < group->end)
	{
		Bytes value;
		SkuSet skus;
		SkuStatus status;

		if (1 + (uint8) group->next[0] + group->bitmap_bytes >
				group->end - group->next ||
			!keys_next_term(keys, group, &value, &skus) ||
			!sku_set_is_empty(sku_set_minus(skus, sku_set_all(keys->nskus))))
			return false;
		if (group->kind == TERM_STATUS && !term_status(value, &status))
			return false;
	}
	return true;
}

static bool
group_is_valid(const SearchKeys *keys, TermGroup *group)
{
	if (!group_has_terms(group))
		return group->kind <= TERM_OLD_WORDS || group->kind == TERM_WORDS ||
			   (group->kind == TERM_NEXT_TURN &&
				group_bytes(group).len == sizeof(TimestampTz));
	return keys->form == KEYS_COMPLETE &&
		   (group->kind == TERM_ATTR || group->kind == TERM_STATUS ||
			group->kind == TERM_FIELD) &&
		   terms_are_valid(keys, group);
}

static bool
groups_are_valid(const SearchKeys *keys)
{
	const char *end = (const char *) keys + VARSIZE(keys);
	TermGroup group = keys_groups(keys);

	while (group.end < end)
	{
		Size left = end - group.end;

		if (left < 2 || left < 2 + (uint8) group.end[1] + sizeof(uint16) ||
			!keys_next_group(keys, &group) || group.end > end ||
			!group_is_valid(keys, &group))
			return false;
	}
	return group.end == end;
}

static bool
prices_are_valid(const SearchKeys *keys)
{
	if (keys->nskus == 0 || keys->nskus > SKU_SET_CAPACITY ||
		keys->price_bytes > sizeof(Price) ||
		keys->nskus * (keys->price_bytes + sizeof(uint32)) + sizeof(uint32) >
			VARSIZE(keys) - KEYS_HEADER_BYTES)
		return false;
	for (int i = 0; i < keys->nskus; i++)
	{
		if (keys_price(keys, i) < keys->min_price ||
			keys_price(keys, i) > keys->max_price)
			return false;
	}
	return true;
}

static bool
keys_are_valid(const SearchKeys *keys)
{
	if (VARSIZE(keys) <= KEYS_HEADER_BYTES || VARSIZE(keys) > MAX_KEYS_BYTES ||
		keys->format != KEYS_FORMAT || keys->min_price < 0 ||
		keys->min_price > keys->max_price || keys->max_price > MAX_PRICE)
		return false;
	if (keys->form == KEYS_SUMMARY)
		return keys->nskus == 0 && groups_are_valid(keys);
	return keys->form == KEYS_COMPLETE && prices_are_valid(keys) &&
		   groups_are_valid(keys);
}

Datum
sku_search_keys_in(PG_FUNCTION_ARGS)
{
	const char *hex = PG_GETARG_CSTRING(0);
	Size len = strlen(hex);
	SearchKeys *keys = palloc0(VARHDRSZ + len / 2 + 1);

	SET_VARSIZE(keys, VARHDRSZ);
	if (len % 2 == 0 && strspn(hex, "0123456789abcdef") == len)
		SET_VARSIZE(keys, VARHDRSZ + hex_decode(hex, len, VARDATA(keys)));
	if (!keys_are_valid(keys))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid input syntax for type %s", "sku_store.search_keys"));
	PG_RETURN_POINTER(keys);
}

Datum
sku_search_keys_out(PG_FUNCTION_ARGS)
{
	const SearchKeys *keys = PG_GETARG_SEARCH_KEYS(0);
	Size len = VARSIZE(keys) - VARHDRSZ;
	char *hex = palloc0(2 * len + 1);

	hex_encode(VARDATA(keys), len, hex);
	PG_RETURN_CSTRING(hex);
}

Datum
sku_search_keys_recv(PG_FUNCTION_ARGS)
{
	SearchKeys *keys = DatumGetSearchKeys(bytearecv(fcinfo));

	if (!keys_are_valid(keys))
		ereport(ERROR, errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
				errmsg("invalid binary data for type %s", "sku_store.search_keys"));
	PG_RETURN_POINTER(keys);
}

Datum
sku_search_keys_send(PG_FUNCTION_ARGS)
{
	return byteasend(fcinfo);
}

Datum
sku_keys_min_price(PG_FUNCTION_ARGS)
{
	PG_RETURN_NUMERIC(price_to_number(PG_GETARG_SEARCH_KEYS(0)->min_price));
}

Datum
sku_keys_max_price(PG_FUNCTION_ARGS)
{
	PG_RETURN_NUMERIC(price_to_number(PG_GETARG_SEARCH_KEYS(0)->max_price));
}

Datum
sku_keys_next_turn(PG_FUNCTION_ARGS)
{
	TermGroup group;
	TimestampTz turn;

	if (!keys_find_group(PG_GETARG_SEARCH_KEYS(0), TERM_NEXT_TURN, NO_NAME, &group))
		PG_RETURN_NULL();
	memcpy(&turn, group.next, sizeof(turn));
	PG_RETURN_TIMESTAMPTZ(turn);
}
