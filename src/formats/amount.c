/*
 * amount.c
 *		Numbers as people and spreadsheets write them.
 *
 * 1,234.5, 1.234,5 and 1 234,5 speak for themselves.  1,234 and 1.234 do not:
 * they are read as the file's other numbers suggest, or not at all.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"

#include "formats/amount.h"
#include "formats/text.h"
#include "jsonb/jv.h"

#define MAX_AMOUNT_BYTES 64
#define MAX_EXPONENT_DIGITS 3
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define CURRENCY_CODE_LENGTH 3
#define FULLWIDTH_OFFSET 0xFEE0

/* A number's text in ASCII, taken apart. */
typedef struct Written
{
	bool negative;
	char body[MAX_AMOUNT_BYTES + 1]; /* digits, and ".", "," or " " */
	char exponent[MAX_EXPONENT_DIGITS + 3];
	pg_wchar currency;
} Written;

int
amount_compare(Numeric a, Numeric b)
{
	return DatumGetInt32(
		DirectFunctionCall2(numeric_cmp, NumericGetDatum(a), NumericGetDatum(b)));
}

bool
amount_is_zero(Numeric number)
{
	return number != NULL && amount_compare(number, int64_to_numeric(0)) == 0;
}

static bool
is_currency_sign(pg_wchar c)
{
	return c == '$' || (c >= 0xA3 && c <= 0xA5) || (c >= 0x20A0 && c <= 0x20C0) ||
		   c == 0x0E3F || c == 0x5143 || c == 0x5186 || c == 0xFFE5;
}

static pg_wchar
plain_character(pg_wchar c)
{
	if (c >= 0xFF01 && c <= 0xFF5E)
		return c - FULLWIDTH_OFFSET;
	if (c == 0x2212)
		return '-';
	/* no-break and thin spaces, and the Swiss apostrophe, all group digits */
	if (c == 0xA0 || c == 0x2009 || c == 0x202F || c == 0x2019 || c == '\'')
		return ' ';
	return c;
}

/* Leaves out a currency before or after the digits, and outer spaces. */
static bool
to_ascii(const char *text, char *ascii, pg_wchar *currency)
{
	int len = 0;
	bool started = false;
	bool ended = false;
	bool has_code = false;

	for (; *text != '\0'; text += pg_utf_mblen((const unsigned char *) text))
	{
		pg_wchar c = plain_character(utf8_to_unicode((const unsigned char *) text));

		if (strspn(text, CAPITALS) == CURRENCY_CODE_LENGTH && !has_code)
		{
			/* A currency's code outranks a sign beside it, as in "$5 CAD". */
			*currency = (pg_wchar) (text[0] << 16 | text[1] << 8 | text[2]);
			text += CURRENCY_CODE_LENGTH - 1;
			has_code = true;
			ended = started;
		}
		else if (is_currency_sign(c) && *currency == 0)
		{
			*currency = c;
			ended = started;
		}
		else if (c == ' ' && (!started || ended))
			continue;
		else if (c > 0x7F || ended || len == MAX_AMOUNT_BYTES)
			return false;
		else
		{
			ascii[len++] = (char) c;
			started |= c != '-' && c != '+';
		}
	}
	while (len > 0 && ascii[len - 1] == ' ')
		len--;
	ascii[len] = '\0';
	return true;
}

static bool
take_apart(const char *text, Written *written)
{
	char ascii[MAX_AMOUNT_BYTES + 1];
	const char *rest = ascii;
	size_t len;

	*written = (Written){0};
	if (!to_ascii(text, ascii, &written->currency))
		return false;
	written->negative = *rest == '-';
	rest += *rest == '-' || *rest == '+';
	len = strspn(rest, DIGITS "., ");
	memcpy(written->body, rest, len);
	rest += len;

	if (*rest == 'e' || *rest == 'E')
	{
		const char *digits = rest + 1 + (rest[1] == '-' || rest[1] == '+');

		len = strspn(digits, DIGITS);
		if (len == 0 || len > MAX_EXPONENT_DIGITS || digits[len] != '\0')
			return false;
		strlcpy(written->exponent, rest, sizeof(written->exponent));
	}
	else if (*rest != '\0')
		return false;
	return strpbrk(written->body, DIGITS) != NULL;
}

/* Can the number be read with this decimal mark, all else grouping its digits? */
static bool
fits_mark(const Written *written, char mark)
{
	const char *next = written->body;
	size_t run = strspn(next, DIGITS);
	char separator = next[run];

	next += run;
	if (separator != mark && separator != '\0')
	{
		if (run == 0 || run > 3 || written->body[0] == '0' || written->exponent[0])
			return false;
		while (*next == separator)
		{
			run = strspn(next + 1, DIGITS);
			next += run + 1;
			/* India groups by two before the last three: 1,23,456 */
			if (run != 3 && !(run == 2 && separator == ',' && *next == ','))
				return false;
		}
	}
	if (*next == mark)
		next += 1 + strspn(next + 1, DIGITS);
	return *next == '\0';
}

void
amount_observe(AmountStyle *style, const char *text)
{
	Written written;

	if (take_apart(text, &written) &&
		fits_mark(&written, '.') != fits_mark(&written, ','))
	{
		style->seen_point |= fits_mark(&written, '.');
		style->seen_comma |= fits_mark(&written, ',');
	}
}

/* The decimal mark for a number that can be read with either; 0 if unknown. */
static char
settle_mark(const AmountStyle *style, const Written *written, AmountKind kind)
{
	const char *mark = strpbrk(written->body, ".,");

	if (mark == NULL)
		return '.';
	if (style->seen_point != style->seen_comma)
		return style->seen_point ? '.' : ',';
	if (style->seen_point || kind == AMOUNT_PRICE)
		return 0;
	if (*mark == style->usual_mark || (kind == AMOUNT_COUNT && style->usual_mark != 0))
		return style->usual_mark;
	if (kind == AMOUNT_COUNT && strcmp(mark + 1, "000") != 0)
		return *mark == '.' ? ',' : '.';
	return 0;
}

static Numeric
to_numeric(const Written *written, char mark)
{
	char literal[sizeof(Written)];
	char *end = literal;

	if (written->negative)
		*end++ = '-';
	for (const char *c = written->body; *c != '\0'; c++)
	{
		if (*c == mark)
			*end++ = '.';
		else if (*c >= '0' && *c <= '9')
			*end++ = *c;
	}
	strcpy(end, written->exponent);
	return jv_numeric_from(literal).val.numeric;
}

AmountResult
amount_read(AmountStyle *style, const char *text, AmountKind kind, Numeric *result)
{
	char mark = style->declared_mark;
	bool assumed = false;
	Written written;

	if (!take_apart(text, &written) || (written.currency != 0 && kind < AMOUNT_MONEY))
		return AMOUNT_INVALID;

	if (kind == AMOUNT_MEASURE && style->plain_measures &&
		strchr(written.body, ',') == NULL)
		mark = '.';
	else if (mark == 0 && fits_mark(&written, '.') && fits_mark(&written, ','))
	{
		mark = settle_mark(style, &written, kind);
		assumed = strpbrk(written.body, ".,") != NULL && !style->seen_point &&
				  !style->seen_comma;
	}
	else if (mark == 0)
		mark = fits_mark(&written, '.') ? '.' : ',';
	if (mark == 0)
		return AMOUNT_AMBIGUOUS;
	if (!fits_mark(&written, mark))
		return AMOUNT_INVALID;

	if (style->currency == 0)
		style->currency = written.currency;
	if (written.currency != 0 && written.currency != style->currency)
		return AMOUNT_OTHER_CURRENCY;
	*result = to_numeric(&written, mark);
	return assumed ? AMOUNT_ASSUMED : AMOUNT_OK;
}

Numeric
amount_divide(Numeric number, int divisor)
{
	number = numeric_div_opt_error(number, int64_to_numeric(divisor), NULL);
	return DatumGetNumeric(
		DirectFunctionCall1(numeric_trim_scale, NumericGetDatum(number)));
}

Numeric
amount_round(Numeric number, int decimals)
{
	return DatumGetNumeric(DirectFunctionCall2(numeric_round, NumericGetDatum(number),
											   Int32GetDatum(decimals)));
}

Numeric
amount_less(Numeric number, Numeric off, bool is_percent)
{
	if (is_percent)
		off = numeric_mul_opt_error(numeric_mul_opt_error(off, number, NULL),
									int64_div_fast_to_numeric(1, 2), NULL);
	return numeric_sub_opt_error(number, off, NULL);
}

const char *const amount_problems[] = {
	[AMOUNT_INVALID] = "is not a number",
	[AMOUNT_AMBIGUOUS] = "is ambiguous: it may have decimals or a thousands separator",
	[AMOUNT_OTHER_CURRENCY] = "is in another currency than earlier prices"};
