/*
 * window.c
 *		Sale windows: a price that a SKU has from one time until another.
 *
 * Filters, sorts and indexes read "price", so a sale is written into the SKU:
 *
 *				price	compare_at_price	sale_window
 *		before	20		30, or none			price 15, regular_price 20
 *		within	15		20					the same, and regular_compare_at_price 30
 *		after	20		30, or none			none
 *
 * A writer may send any of these forms at any time, edited or not.  So we first work
 * out the regular prices that it means, and then write the form that is due.
 *
 * The domains know nothing of this, since an earlier version's document may have a
 * field of its own by that name.  Such a field stays as it is until it is edited.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/timestamp.h"

#include "document/extended.h"
#include "document/window.h"
#include "support/alarm.h"
#include "support/iso_time.h"

#define COMPARE_AT "compare_at_price"
#define REGULAR_COMPARE_AT "regular_compare_at_price"

/* The window's price before it was edited, which its editor's copy still shows. */
#define FORMER "former_price"

#define WINDOW_HINT                                                                    \
	"A window looks like {\"price\": 15, \"from\": \"2027-01-01T00:00:00Z\", "         \
	"\"until\": \"2027-01-08T00:00:00+01:00\"}. A time needs its zone, and either may be left out."

/* What a SKU says of its prices.  Whatever it leaves out is jbvNull. */
typedef struct Pricing
{
	JsonbValue price;
	JsonbValue compare_at;
	JsonbValue window;

	/* The window's members */
	JsonbValue sale;
	JsonbValue regular;
	JsonbValue regular_compare_at;
	JsonbValue former;
	TimestampTz from;
	TimestampTz until;
} Pricing;

static bool
is_given(const JsonbValue *value)
{
	return value->type != jbvNull;
}

static bool
is_same(const JsonbValue *a, const JsonbValue *b)
{
	return is_given(a) && jv_equal(a, b);
}

static JsonbValue
field_or_null(const JsonbValue *object, const char *name)
{
	JsonbValue value;

	return object != NULL && jv_field(object, name, &value) ? value : jv_null();
}

static void
set_or_remove(JsonbValue *object, const char *name, JsonbValue value)
{
	if (is_given(&value))
		jv_set(object, name, value);
	else
		jv_remove(object, name);
}

static Price
price_or_invalid(const JsonbValue *value)
{
	Price price;

	return value->type == jbvNumeric && number_to_price(value->val.numeric, &price) ?
			   price :
			   -1;
}

static bool
read_price(const JsonbValue *value, JsonbValue *price)
{
	*price = *value;
	return !is_given(value) || price_or_invalid(value) >= 0;
}

static bool
read_time(const JsonbValue *value, TimestampTz *time)
{
	return !is_given(value) ||
		   (value->type == jbvString && iso_time_parse(JV_BYTES(value), time));
}

static bool
read_member(Pricing *pricing, const JsonbValue *name, const JsonbValue *value)
{
	if (jv_is_string(name, "from"))
		return read_time(value, &pricing->from);
	if (jv_is_string(name, "until"))
		return read_time(value, &pricing->until);
	if (jv_is_string(name, "price"))
		return read_price(value, &pricing->sale);
	if (jv_is_string(name, REGULAR_PRICE_FIELD))
		return read_price(value, &pricing->regular);
	if (jv_is_string(name, FORMER))
		return read_price(value, &pricing->former);
	pricing->regular_compare_at = *value;
	return jv_is_string(name, REGULAR_COMPARE_AT);
}

/* Returns what is wrong with the window, or NULL. */
static const char *
read_window(Pricing *pricing)
{
	JsonbValue name;
	JsonbValue value;

	if (!is_given(&pricing->window))
		return NULL;
	if (!jv_is_object(&pricing->window))
		return "is not an object";
	for (JvScan scan = jv_scan(&pricing->window); jv_next(&scan, &name, &value);)
	{
		if (!read_member(pricing, &name, &value))
			return psprintf("cannot have %s: %s", jv_describe(&name),
							jv_describe(&value));
	}
	if (!is_given(&pricing->sale))
		return "has no price";
	return pricing->from < pricing->until ? NULL : "does not end after it starts";
}

static Pricing
pricing_of(const JsonbValue *sku)
{
	return (Pricing){.price = field_or_null(sku, "price"),
					 .compare_at = field_or_null(sku, COMPARE_AT),
					 .window = field_or_null(sku, SALE_WINDOW_FIELD),
					 .from = DT_NOBEGIN,
					 .until = DT_NOEND};
}

/* False, and no window, unless the SKU has one that a write has completed. */
static bool
read_stored(const JsonbValue *sku, Pricing *stored)
{
	if (sku != NULL && jv_has_field(sku, SALE_WINDOW_FIELD))
	{
		*stored = pricing_of(sku);
		if (read_window(stored) == NULL && is_given(&stored->regular))
			return true;
	}
	*stored = pricing_of(NULL);
	return false;
}

static bool
is_within(const Pricing *pricing, TimestampTz now)
{
	return pricing->from <= now && now < pricing->until;
}

/* Whether "copy" has the two prices that the window of "source" gives a SKU. */
static bool
shows_sale_of(const Pricing *copy, const Pricing *source)
{
	return is_same(&copy->price, &source->sale) &&
		   is_same(&copy->compare_at, &source->regular);
}

static bool
is_marked_down(const Pricing *pricing)
{
	return price_or_invalid(&pricing->price) < price_or_invalid(&pricing->compare_at);
}

/* Only a copy that has been through a write has a regular price in its window. */
static bool
may_show_sale(const Pricing *given, const Pricing *stored, TimestampTz now)
{
	return is_given(&given->regular) &&
		   !(given->from > now && given->from == stored->from);
}

/* Whether the SKU's price is there only because of a window, and was not edited. */
static bool
has_sale_price(const Pricing *given, const Pricing *stored, TimestampTz now)
{
	if (!may_show_sale(given, stored, now))
		return shows_sale_of(given, stored);
	return is_same(&given->price, &given->sale) ||
		   is_same(&given->price, &stored->sale) ||
		   is_same(&given->price, &stored->former);
}

/*
 * A copy from within a window has a low price that is not its window's.  Either of the
 * two was edited, and the stored SKU has moved on and cannot tell which.
 */
static bool
is_ambiguous(const Pricing *given, const Pricing *stored, TimestampTz now)
{
	return may_show_sale(given, stored, now) && !has_sale_price(given, stored, now) &&
		   is_same(&given->compare_at, &given->regular) && is_marked_down(given) &&
		   !is_same(&given->sale, &stored->sale);
}

static JsonbValue
regular_price(const Pricing *given, const Pricing *stored, TimestampTz now)
{
	if (!has_sale_price(given, stored, now))
		return given->price;
	return is_given(&given->regular) ? given->regular : stored->regular;
}

static JsonbValue
regular_compare_at(const Pricing *given, const Pricing *stored, TimestampTz now)
{
	if (shows_sale_of(given, given) || (may_show_sale(given, stored, now) &&
										is_same(&given->compare_at, &given->regular) &&
										!is_same(&given->price, &given->regular)))
		return given->regular_compare_at;

	/* Beside a price that was lowered for good, it is a true one. */
	if (shows_sale_of(stored, stored) &&
		is_same(&given->compare_at, &stored->regular) &&
		(has_sale_price(given, stored, now) || !is_marked_down(given)))
		return stored->regular_compare_at;
	return given->compare_at;
}

static void
write_form(JsonbValue *sku, const Pricing *given, const Pricing *stored,
		   TimestampTz now)
{
	JsonbValue regular = regular_price(given, stored, now);
	JsonbValue compare_at = regular_compare_at(given, stored, now);
	JsonbValue window = jv_null();
	bool is_on = is_given(&given->window) && is_within(given, now);

	if (is_given(&given->window) && now < given->until)
	{
		alarm_set(is_on ? given->until : given->from);
		window = jv_copy_level(&given->window);
		jv_set(&window, REGULAR_PRICE_FIELD, regular);
		set_or_remove(&window, REGULAR_COMPARE_AT, is_on ? compare_at : jv_null());
		if (is_given(&given->regular) && !is_same(&given->price, &regular) &&
			!is_same(&given->price, &given->sale))
			jv_set(&window, FORMER, given->price);
	}
	jv_set(sku, "price", is_on ? given->sale : regular);
	set_or_remove(sku, COMPARE_AT, is_on ? regular : compare_at);
	set_or_remove(sku, SALE_WINDOW_FIELD, window);
}

bool
sku_settle_window(const Location *location, JsonbValue *sku,
				  const JsonbValue *stored_sku)
{
	TimestampTz now = GetCurrentTimestamp();
	Pricing given = pricing_of(sku);
	Pricing stored;
	const char *fault;

	if (!read_stored(stored_sku, &stored))
	{
		JsonbValue foreign = field_or_null(stored_sku, SALE_WINDOW_FIELD);

		if (!jv_has_field(sku, SALE_WINDOW_FIELD) || is_same(&given.window, &foreign))
			return true;
	}

	/* A price that is none is for validate.c to report. */
	if (price_or_invalid(&given.price) < 0)
		return true;

	extended_unwrap_all(&given.window);
	fault = read_window(&given);
	if (fault != NULL)
		return problem_at(location, WINDOW_HINT, "field \"%s\" %s", SALE_WINDOW_FIELD,
						  fault);
	if (is_ambiguous(&given, &stored, now))
		return problem_at(
			location,
			"Send the regular price as \"price\", and the window without \"regular_price\".",
			"price %s is neither the sale price nor the regular price of its window",
			jv_describe(&given.price));

	*sku = jv_copy_level(sku);
	write_form(sku, &given, &stored, now);
	return true;
}

static bool
same_field(const JsonbValue *a, const JsonbValue *b, const char *name)
{
	JsonbValue of_a = field_or_null(a, name);
	JsonbValue of_b = field_or_null(b, name);

	return is_same(&of_a, &of_b);
}

/* The stored SKU with this code, or else the one that is being renamed; or jbvNull. */
static JsonbValue
counterpart(const JsonbValue *sku, int index, const JsonbValue *stored)
{
	static const char *const identities[] = {"sku_id", "attrs"};
	JsonbValue skus = stored != NULL ? product_skus(stored) : jv_array();
	int count = jv_length(&skus);

	for (int i = 0; i < count * (int) lengthof(identities); i++)
	{
		JsonbValue candidate = jv_element(&skus, (index + i) % count);

		if (same_field(sku, &candidate, identities[i / count]))
			return candidate;
	}
	return jv_null();
}

static bool
has_windows(const JsonbValue *product)
{
	JsonbValue skus = field_or_null(product, "skus");
	JsonbValue sku;

	if (!jv_is_array(&skus))
		return false;
	for (JvScan scan = jv_scan(&skus); jv_next(&scan, NULL, &sku);)
	{
		if (jv_has_field(&sku, SALE_WINDOW_FIELD))
			return true;
	}
	return false;
}

bool
product_settle_windows(JsonbValue *product, const JsonbValue *stored, Problem *problem)
{
	JsonbValue skus = field_or_null(product, "skus");

	if (!jv_is_array(&skus) || jv_length(&skus) > MAX_SKUS ||
		(!has_windows(product) && !has_windows(stored)))
		return true;

	for (int i = 0; i < jv_length(&skus); i++)
	{
		JsonbValue given = jv_element(&skus, i);
		JsonbValue before = counterpart(&given, i, stored);
		JsonbValue sku = given;

		CHECK_FOR_INTERRUPTS();
		if (!sku_settle_window(&(Location){problem, product, &given, i}, &sku, &before))
			return false;
		if (sku.type != jbvBinary && !jv_equal(&sku, &given))
			*product_edit_sku(product, i) = sku;
	}
	return true;
}

bool
sku_undo_sale(JsonbValue *sku)
{
	Pricing stored;
	JsonbValue window;

	if (!read_stored(sku, &stored))
		return false;
	window = jv_copy_level(&stored.window);
	jv_remove(&window, REGULAR_PRICE_FIELD);
	jv_remove(&window, REGULAR_COMPARE_AT);
	jv_remove(&window, FORMER);

	*sku = jv_copy_level(sku);
	jv_set(sku, SALE_WINDOW_FIELD, window);
	jv_set(sku, "price", stored.regular);
	if (shows_sale_of(&stored, &stored))
		set_or_remove(sku, COMPARE_AT, stored.regular_compare_at);
	return true;
}

Numeric
sku_price_now(const JsonbValue *sku)
{
	Pricing stored;

	if (!read_stored(sku, &stored))
		return field_or_null(sku, "price").val.numeric;
	return is_within(&stored, GetCurrentTimestamp()) ? stored.sale.val.numeric :
													   stored.regular.val.numeric;
}

TimestampTz
product_next_turn(const JsonbValue *product)
{
	JsonbValue skus = product_skus(product);
	TimestampTz next = DT_NOEND;
	JsonbValue sku;
	Pricing stored;

	for (JvScan scan = jv_scan(&skus); jv_next(&scan, NULL, &sku);)
	{
		if (jv_has_field(&sku, SALE_WINDOW_FIELD) && read_stored(&sku, &stored))
			next =
				Min(next, shows_sale_of(&stored, &stored) ? stored.until : stored.from);
	}
	return next;
}
