/*
 * extended.c
 *		MongoDB's Extended JSON, as plain JSON.
 *
 * A wrapper of another type, or one that holds nonsense, stays as it is.
 */
#include "postgres.h"

#include "common/base64.h"
#include "common/jsonapi.h"
#include "miscadmin.h"
#include "utils/datetime.h"
#include "utils/fmgrprotos.h"
#include "utils/timestamp.h"
#include "utils/uuid.h"

#include "document/extended.h"
#include "document/product.h"
#include "support/iso_time.h"

#define UNIX_EPOCH_MS                                                                  \
	((int64) (UNIX_EPOCH_JDATE - POSTGRES_EPOCH_JDATE) * SECS_PER_DAY * 1000)
#define YEAR_1_MS INT64CONST(-62135596800000)
#define YEAR_10000_MS INT64CONST(253402300800000)

/* The same text that mongoexport's relaxed mode writes for a date. */
static void
format_date(Numeric milliseconds, JsonbValue *result)
{
	struct pg_tm tm;
	fsec_t fraction;
	int64 since_1970;
	char text[MAXDATELEN + 1];

	if (!number_to_integer(milliseconds, &since_1970) || since_1970 < YEAR_1_MS ||
		since_1970 >= YEAR_10000_MS)
		return;
	timestamp2tm((since_1970 + UNIX_EPOCH_MS) * 1000, NULL, &tm, &fraction, NULL, NULL);
	EncodeDateTime(&tm, fraction, false, 0, NULL, USE_XSD_DATES, text);
	*result = jv_string(psprintf("%sZ", text));
}

/* Binary data of subtype 4 is a UUID.  The older subtype 3 has no one byte order. */
static void
format_uuid(const JsonbValue *binary, JsonbValue *result)
{
	JsonbValue subtype;
	JsonbValue text;
	pg_uuid_t uuid;

	if (jv_field(binary, "subType", &subtype) &&
		(jv_is_string(&subtype, "04") || jv_is_string(&subtype, "4")) &&
		jv_field(binary, "base64", &text) && text.type == jbvString &&
		pg_b64_decode(JV_BYTES(&text), (void *) uuid.data, UUID_LEN) == UUID_LEN)
		*result = jv_string(
			DatumGetCString(DirectFunctionCall1(uuid_out, UUIDPGetDatum(&uuid))));
}

static bool
is_number_wrapper(const JsonbValue *key)
{
	return jv_is_string(key, "$numberInt") || jv_is_string(key, "$numberLong") ||
		   jv_is_string(key, "$numberDouble") || jv_is_string(key, "$numberDecimal");
}

void
extended_unwrap(JsonbValue *object)
{
	JsonbValue key = object->val.object.pairs[0].key;
	JsonbValue value = object->val.object.pairs[0].value;

	if (value.type == jbvString)
	{
		if (jv_is_string(&key, "$oid") || jv_is_string(&key, "$date") ||
			jv_is_string(&key, "$uuid"))
			*object = value;
		else if (is_number_wrapper(&key) && IsValidJsonNumber(JV_BYTES(&value)))
			*object = jv_numeric_from(jv_cstring(&value));
	}
	else if (value.type == jbvNumeric)
	{
		if (is_number_wrapper(&key))
			*object = value;
		else if (jv_is_string(&key, "$date"))
			format_date(value.val.numeric, object);
	}
	else if (jv_is_string(&key, "$binary"))
		format_uuid(&value, object);
}

bool
extended_unwrap_all(JsonbValue *value)
{
	JsonbValue original = *value;
	bool is_object = jv_is_object(value);
	bool changed = false;
	JsonbValue key, member;
	JvScan scan;

	if (IsAJsonbScalar(value))
		return false;
	check_stack_depth();
	scan = jv_scan(&original);
	for (int i = 0; jv_next(&scan, is_object ? &key : NULL, &member); i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (!extended_unwrap_all(&member))
			continue;
		if (!changed)
			*value = jv_copy_level(&original);
		changed = true;
		*(is_object ? jv_edit_field_len(value, JV_BYTES(&key)) :
					  jv_edit_element(value, i)) = member;
	}
	if (is_object && jv_length(value) == 1)
	{
		JsonbValue wrapper = jv_copy_level(value);

		extended_unwrap(&wrapper);
		if (IsAJsonbScalar(&wrapper))
		{
			*value = wrapper;
			return true;
		}
	}
	return changed;
}

bool
extended_is_ordered(const JsonbValue *value)
{
	JsonbValue key, member;
	JvScan scan;

	if (!jv_is_object(value) || jv_length(value) != 1)
		return false;
	scan = jv_scan(value);
	jv_next(&scan, &key, &member);
	return is_number_wrapper(&key) || jv_is_string(&key, "$date");
}

bool
extended_time(const JsonbValue *value, TimestampTz *time)
{
	static const char *const endings[] = {"", "Z", "T00:00Z"};
	JsonbValue plain = *value;
	char text[MAXDATELEN];

	if (extended_is_ordered(&plain))
		extended_unwrap_all(&plain);
	if (plain.type != jbvString || plain.val.string.len > MAXDATELEN / 2)
		return false;
	for (size_t i = 0; i < lengthof(endings); i++)
	{
		int len = snprintf(text, sizeof(text), "%.*s%s", JV_FORMAT(&plain), endings[i]);

		if (iso_time_parse(text, len, time))
			return true;
	}
	return false;
}

/* The fraction follows the "Z", so that a whole second keeps its usual spelling. */
JsonbValue
extended_sortable(const JsonbValue *value)
{
	JsonbValue plain = *value;
	TimestampTz time;
	struct pg_tm tm;
	fsec_t fraction;

	if (extended_is_ordered(&plain))
		extended_unwrap_all(&plain);
	if (plain.type != jbvString || !iso_time_parse(JV_BYTES(&plain), &time))
		return plain;
	timestamp2tm(time, NULL, &tm, &fraction, NULL, NULL);
	return jv_string(psprintf("%04d-%02d-%02dT%02d:%02d:%02dZ%s", tm.tm_year, tm.tm_mon,
							  tm.tm_mday, tm.tm_hour, tm.tm_min, tm.tm_sec,
							  fraction != 0 ? psprintf("%06d", fraction) : ""));
}
