/*
 * number.c
 *		Prices and quantities as integers.
 *
 * numeric's own conversions round, raise errors and allocate, and we need them
 * for every SKU of every write.  Its stored form is fixed by pg_upgrade and has
 * digits in base 10000, which is just a Price's unit, so we read that instead.
 */
#include "postgres.h"

#include "document/product.h"

#define NUMERIC_BASE 10000

/* The first 16 bits; see "struct NumericShort" in PostgreSQL's numeric.c. */
#define FORM_MASK 0xC000
#define FORM_NEGATIVE 0x4000
#define FORM_SHORT 0x8000
#define FORM_SPECIAL 0xC000
#define SHORT_NEGATIVE 0x2000
#define SHORT_WEIGHT_SIGN 0x0040
#define SHORT_WEIGHT_MASK 0x003F

static inline int16
word_at(const char *data, int index)
{
	int16 word;

	memcpy(&word, data + index * sizeof(int16), sizeof(int16));
	return word;
}

/* Gives number * 10000^shift, if that is whole and has at most 18 digits. */
static bool
scale_to_integer(Numeric number, int shift, int64 *result)
{
	const char *data = VARDATA_ANY(number);
	uint16 header = word_at(data, 0);
	bool is_short = (header & FORM_MASK) == FORM_SHORT;
	int first_digit = is_short ? 1 : 2;
	int ndigits = (int) (VARSIZE_ANY_EXHDR(number) / sizeof(int16)) - first_digit;
	int weight;
	int64 value = 0;

	if ((header & FORM_MASK) == FORM_SPECIAL)
		return false;
	weight = is_short ? (header & SHORT_WEIGHT_MASK) - (header & SHORT_WEIGHT_SIGN) :
						word_at(data, 1);
	weight += shift;

	/* Trailing zeroes are never stored, so a digit past the point is a fraction. */
	if (ndigits > 0 && ndigits > weight + 1)
		return false;
	for (int i = 0; i <= weight; i++)
	{
		if (value > MAX_PRICE / NUMERIC_BASE)
			return false;
		value =
			value * NUMERIC_BASE + (i < ndigits ? word_at(data, first_digit + i) : 0);
	}
	*result = (header & (is_short ? SHORT_NEGATIVE : FORM_NEGATIVE)) ? -value : value;
	return true;
}

bool
number_is_short(Numeric number)
{
	return (word_at(VARDATA_ANY(number), 0) & FORM_MASK) == FORM_SHORT;
}

bool
number_to_integer(Numeric number, int64 *result)
{
	return scale_to_integer(number, 0, result);
}

bool
number_to_price(Numeric number, Price *result)
{
	return scale_to_integer(number, 1, result) && *result >= 0;
}

int32
number_to_stock(const JsonbValue *value)
{
	int64 stock;

	if (value->type == jbvNull)
		return STOCK_UNTRACKED;
	if (value->type == jbvNumeric && number_to_integer(value->val.numeric, &stock) &&
		stock >= 0 && stock <= MAX_STOCK)
		return (int32) stock;
	return STOCK_INVALID;
}

/* The number has no trailing zeroes after its point. */
Numeric
price_to_number(Price price)
{
	int decimals = PRICE_DECIMALS;

	for (; decimals > 0 && price % 10 == 0; decimals--)
		price /= 10;
	return int64_div_fast_to_numeric(price, decimals);
}
