/*
 * sort_key.c
 *		A product's field as bytes that sort in MongoDB's order.
 *
 * Bytes let PostgreSQL do the sorting, and fit in a cursor.  No key is a prefix
 * of another, so inverting the bits reverses the order.  A listing differs
 * from MongoDB only in that it sorts text without its case and accents.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "document/extended.h"
#include "filter/filter.h"
#include "keys/keys.h"
#include "vocabulary/plain_text.h"

typedef enum SortTag
{
	TAG_END,
	TAG_EMPTY_ARRAY, /* as the whole field; it has no element to sort by */
	TAG_NULL,
	TAG_NUMBER,
	TAG_STRING,
	TAG_OBJECT,
	TAG_ARRAY,
	TAG_BOOL
} SortTag;

typedef struct FirstKey
{
	bool descending;
	bool plain;
	StringInfoData first; /* empty until there is one */
	StringInfoData candidate;
} FirstKey;

PG_FUNCTION_INFO_V1(sku_sort_key);
PG_FUNCTION_INFO_V1(sku_stored_sort_key);
PG_FUNCTION_INFO_V1(sku_listing_sort_key);

static void
invert_from(StringInfo key, int start)
{
	for (int i = start; i < key->len; i++)
		key->data[i] = (char) ~key->data[i];
}

static SortTag
tag_of(const JsonbValue *value)
{
	if (value == NULL || value->type == jbvNull)
		return TAG_NULL;
	if (value->type == jbvNumeric)
		return TAG_NUMBER;
	if (value->type == jbvString)
		return TAG_STRING;
	if (value->type == jbvBool)
		return TAG_BOOL;
	return jv_is_object(value) ? TAG_OBJECT : TAG_ARRAY;
}

static void
append_string(StringInfo key, const JsonbValue *string)
{
	appendBinaryStringInfo(key, JV_BYTES(string));
	appendStringInfoChar(key, TAG_END);
}

static void
append_plain_string(StringInfo key, const JsonbValue *string)
{
	for (const pg_wchar *c = plain_text(JV_BYTES(string)); *c != 0; c++)
		plain_text_append(key, *c);
	appendStringInfoChar(key, TAG_END);
}

/* The sign, the number of digits before the point, and the digits. */
static void
append_number(StringInfo key, Numeric number)
{
	char *text = numeric_normalize(number);
	bool negative = text[0] == '-';
	const char *digits = text + negative;
	int start = key->len + 1;

	appendStringInfoChar(key, (char) !negative);
	pq_sendint32(key, strcspn(digits, "."));
	appendBinaryStringInfo(key, digits, (int) strlen(digits) + 1);
	pfree(text);
	if (negative)
		invert_from(key, start);
}

/* Appends what follows the value's tag. */
static void
append_content(StringInfo key, const JsonbValue *value)
{
	SortTag tag = tag_of(value);

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	if (tag == TAG_NUMBER)
		append_number(key, value->val.numeric);
	else if (tag == TAG_STRING)
		append_string(key, value);
	else if (tag == TAG_BOOL)
		appendStringInfoChar(key, (char) value->val.boolean);
	else if (tag != TAG_NULL)
	{
		JvScan scan = jv_scan(value);
		JsonbValue name;
		JsonbValue member;

		while (jv_next(&scan, &name, &member))
		{
			appendStringInfoChar(key, (char) tag_of(&member));
			if (tag == TAG_OBJECT)
				append_string(key, &name);
			append_content(key, &member);
		}
		appendStringInfoChar(key, TAG_END);
	}
}

static void
consider(FirstKey *keys, SortTag tag, const JsonbValue *value)
{
	StringInfoData key;

	resetStringInfo(&keys->candidate);
	appendStringInfoChar(&keys->candidate, (char) tag);
	if (tag == TAG_STRING && keys->plain)
		append_plain_string(&keys->candidate, value);
	else if (value != NULL)
		append_content(&keys->candidate, value);
	if (keys->descending)
		invert_from(&keys->candidate, 0);

	key = keys->candidate;
	if (keys->first.len == 0 ||
		memcmp(key.data, keys->first.data, Min(key.len, keys->first.len)) < 0)
	{
		keys->candidate = keys->first;
		keys->first = key;
	}
}

static void
consider_value(FirstKey *keys, const JsonbValue *value)
{
	JsonbValue sortable = value != NULL ? extended_sortable(value) : jv_null();

	consider(keys, tag_of(&sortable), &sortable);
}

/* An array sorts by whichever of its elements comes first. */
static bool
consider_field(const JsonbValue *value, void *keys)
{
	JsonbValue element;
	JvScan scan;

	if (tag_of(value) != TAG_ARRAY)
	{
		consider_value(keys, value);
		return false;
	}
	scan = jv_scan(value);
	if (scan.length == 0)
		consider(keys, TAG_EMPTY_ARRAY, NULL);
	while (jv_next(&scan, NULL, &element))
		consider_value(keys, &element);
	return false;
}

Bytes
sort_key_of(const JsonbValue *product, const FieldPath *path, bool descending,
			bool plain)
{
	FirstKey keys = {.descending = descending, .plain = plain};

	initStringInfo(&keys.first);
	initStringInfo(&keys.candidate);
	path_walk_sorted(path, product, consider_field, &keys);
	if (keys.first.len == 0)
		consider(&keys, TAG_NULL, NULL);
	return (Bytes){keys.first.data, keys.first.len};
}

static bytea *
key_from_document(Jsonb *doc, const text *dotted, bool descending, bool plain)
{
	JsonbValue product = jv_root(doc);
	FieldPath path = path_parse(VARDATA_ANY(dotted), (int) VARSIZE_ANY_EXHDR(dotted));
	Bytes key = sort_key_of(&product, &path, descending, plain);

	return cstring_to_text_with_len(key.data, key.len);
}

/* Empty unless the field is one of the sort fields. */
static bytea *
stored_key(const SearchKeys *keys, const text *dotted, bool descending)
{
	Bytes name = {VARDATA_ANY(dotted), (int) VARSIZE_ANY_EXHDR(dotted)};
	TermGroup group;
	TermGroup next;
	bytea *key;

	if (!keys_find_group(keys, TERM_ASCENDING, name, &group))
		return cstring_to_text("");
	next = group;
	if (descending && keys_next_group(keys, &next) && next.kind == TERM_DESCENDING)
	{
		group = next;
		descending = false;
	}

	key = cstring_to_text_with_len(group.next, group_bytes(&group).len);
	if (descending)
		invert_from(&(StringInfoData){.data = (char *) key, .len = (int) VARSIZE(key)},
					VARHDRSZ);
	return key;
}

Datum
sku_sort_key(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(key_from_document(PG_GETARG_JSONB_P(0), PG_GETARG_TEXT_PP(1),
										PG_GETARG_BOOL(2), false));
}

Datum
sku_stored_sort_key(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(
		stored_key(PG_GETARG_SEARCH_KEYS(0), PG_GETARG_TEXT_PP(1), PG_GETARG_BOOL(2)));
}

/* Opens the document only if the keys do not hold the whole key. */
Datum
sku_listing_sort_key(PG_FUNCTION_ARGS)
{
	const text *dotted = PG_GETARG_TEXT_PP(2);
	bool descending = PG_GETARG_BOOL(3);
	bytea *key = stored_key(PG_GETARG_SEARCH_KEYS(0), dotted, descending);
	Size len = VARSIZE(key) - VARHDRSZ;

	if (len == 0 || len == MAX_STORED_KEY_BYTES)
		key = key_from_document(PG_GETARG_JSONB_P(1), dotted, descending, true);
	PG_RETURN_BYTEA_P(key);
}
