/*
 * cell.c
 *		Values in the cells of a spreadsheet, in both directions.
 *
 * A spreadsheet runs =1+1, and turns 007 into 7 and 3-4 into a date.  A leading
 * apostrophe stops that.  Only text that could need one loses it on the way back,
 * so a name such as "'90s tee" is safe in files that we did not write.
 */
#include "postgres.h"

#include "formats/cell.h"
#include "formats/json_parse.h"
#include "formats/name.h"
#include "formats/text.h"
#include "formats/value.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

/* Spreadsheets show longer numbers with an exponent, and save them so. */
#define MAX_PLAIN_DIGITS 11

#define MIN_BARCODE_DIGITS 8

static bool
is_numberlike(const char *text)
{
	return text[strspn(text, DIGITS ".,-+/:eE% ")] == '\0' && strpbrk(text, DIGITS);
}

static bool
has_leading_zero(const char *text)
{
	return text[0] == '0' && text[1] >= '0' && text[1] <= '9';
}

/* A number that a spreadsheet saves as it found it. */
static bool
is_plain_number(const char *text)
{
	size_t len = strlen(text);

	return len <= MAX_PLAIN_DIGITS && text[strspn(text, DIGITS ".")] == '\0' &&
		   IsValidJsonNumber(text, len) && !(strchr(text, '.') && text[len - 1] == '0');
}

static bool
could_be_json(const char *text)
{
	return text[0] == '[' || text[0] == '{' || strcmp(text, "null") == 0 ||
		   pg_strcasecmp(text, "true") == 0 || pg_strcasecmp(text, "false") == 0;
}

/* Reading a cell trims it, and evens out its line ends. */
static bool
could_be_misread(const char *text)
{
	int len = (int) strlen(text);

	return len == 0 || strchr("'=+-@", text[0]) != NULL ||
		   text_trim(text, text + len).len != len || strstr(text, "\r\n") != NULL ||
		   is_numberlike(text) || could_be_json(text);
}

const char *
cell_guard(const char *text, bool typed)
{
	if (!could_be_misread(text) || (!typed && is_plain_number(text)))
		return text;
	return psprintf("'%s", text);
}

const char *
cell_text(const char *cell)
{
	size_t len = strncmp(cell, "=\"", 2) == 0 ? strcspn(cell + 2, "\"") : 0;

	if (len > 0 && strcmp(cell + 2 + len, "\"") == 0)
		return pnstrdup(cell + 2, len);
	return cell[0] == '\'' && could_be_misread(cell + 1) ? cell + 1 : cell;
}

bool
cell_says(const char *cell, const char *words)
{
	return name_is_among(words, name_fold(cell_text(cell)));
}

bool
cell_is_nothing(const char *text)
{
	return *text != '\0' &&
		   name_is_among("0|-|NULL|null|\\N|None|none|N/A|n/a|#N/A", text);
}

const char *
cell_code(const char *cell)
{
	return cell[0] == '\'' && cell[1] >= '0' && cell[1] <= '9' ? cell + 1 :
																 cell_text(cell);
}

/* A number or a boolean if the cell is plainly one, and otherwise its text. */
static JsonbValue
cell_value(const char *cell, AmountStyle *style)
{
	Numeric number;

	/* A spreadsheet saves these in capitals. */
	if (pg_strcasecmp(cell, "true") == 0 || pg_strcasecmp(cell, "false") == 0)
		return jv_bool(pg_strcasecmp(cell, "true") == 0);

	/* Not a code with a leading zero or an E in it, and not a telephone number. */
	if (cell[strspn(cell, DIGITS ".,-")] == '\0' && !has_leading_zero(cell) &&
		strspn(cell, DIGITS) <= MAX_PLAIN_DIGITS &&
		amount_read(style, cell, AMOUNT_MEASURE, &number) <= AMOUNT_ASSUMED)
		return jv_numeric(number);
	return jv_string(cell_text(cell));
}

/* The same, but any JSON is taken as that. */
static JsonbValue
cell_typed_value(const char *cell, AmountStyle *style)
{
	JsonbValue value;

	if (could_be_json(cell) && json_parse_text(cell, &value))
		return value;
	if (strpbrk(cell, "eE") == NULL && !style->seen_comma &&
		IsValidJsonNumber(cell, strlen(cell)))
		return jv_numeric_from(cell);
	return cell_value(cell, style);
}

bool
cell_is_spoilt_code(const char *text)
{
	size_t digits = strspn(text, DIGITS);
	const char *exponent = text + strspn(text, DIGITS ".,");

	if (digits >= MIN_BARCODE_DIGITS)
		return strcmp(text + digits, ".0") == 0 || strcmp(text + digits, ",0") == 0;
	return digits == 1 && pg_strncasecmp(exponent, "e+", 2) == 0;
}

JsonbValue
cell_list(const char *text, char separator)
{
	char between[] = {separator, ' ', '\t', '\r', '\n', '\0'};
	JsonbValue list = jv_array();
	char *item = palloc(strlen(text) + 1);

	while (*(text += strspn(text, between)) != '\0')
	{
		int len = 0;

		for (; *text != '\0' && *text != separator; text++)
		{
			text += text[0] == '\\' && text[1] == separator;
			item[len++] = *text;
		}
		while (len > 0 && strchr(" \t\r\n", item[len - 1]) != NULL)
			len--;
		jv_append(&list, jv_string_len(item, len));
		item += len;
	}
	return list;
}

static bool
starts_pair(const char *text)
{
	size_t len = strspn(text, NAME_CHARACTERS);

	return len > 0 && text[len] == '=';
}

/* A value may itself contain "," and "|", with or without quotes around it. */
JsonbValue
cell_pairs(const char **text)
{
	JsonbValue pairs = jv_object();
	const char *next = *text;

	while (starts_pair(next))
	{
		const char *name = next;
		const char *value = strchr(name, '=') + 1;
		bool in_quotes = false;
		int margin;

		for (next = value; *next != '\0'; next++)
		{
			in_quotes ^= *next == '"' && *value == '"';
			if (!in_quotes && (*next == ',' || *next == '|') &&
				starts_pair(next + 1 + (next[1] == ' ')))
				break;
		}
		margin = next - value > 1 && *value == '"' && next[-1] == '"';
		value_add_listed(
			&pairs, jv_string_len(name, (int) (value - 1 - name)),
			jv_string_len(value + margin, (int) (next - value) - 2 * margin));
		if (*next == '\0')
			break;
		*text = next;
		next += 1 + (next[1] == ' ');
		if (**text == '|')
			break;
	}
	*text = next;
	return pairs;
}

/* With a line end for each \n, and with \n for each \\n. */
static JsonbValue
unescape(const char *text)
{
	char *start = palloc(strlen(text) + 1);
	char *end = start;

	for (const char *next = text; *next != '\0'; next++)
	{
		/* The carriage return of a CRLF stays in the file, as a line end of its own. */
		if (strchr("\r\n", *next) != NULL && strncmp(next + 1, "\\n", 2) == 0)
			continue;
		if (strncmp(next, "\\n", 2) == 0)
		{
			*end++ = '\n';
			next++;
		}
		else if (strncmp(next, "\\\\n", 3) == 0)
			*end++ = *++next;
		else
			*end++ = *next;
	}
	return jv_string_len(start, (int) (end - start));
}

JsonbValue
cell_read(const char *cell, CellType type, char separator, AmountStyle *style)
{
	const char *text = cell_text(cell);
	JsonbValue list;
	Numeric number;

	switch (type)
	{
		case AS_VALUE:
			return cell_value(cell, style);
		case AS_JSON:
			return cell_typed_value(cell, style);
		case AS_CODE:
			return jv_string(cell_code(cell));
		case AS_ESCAPED_TEXT:
			return unescape(text);
		case AS_ONE_OR_LIST:
		case AS_LIST:
			list = cell_list(text, separator != 0 ? separator : ',');
			return type == AS_LIST || jv_length(&list) != 1 ? list :
															  jv_element(&list, 0);
		case AS_GRAMS:
		case AS_WEIGHT:
			if (amount_read(style, text, AMOUNT_MEASURE, &number) <= AMOUNT_ASSUMED)
				return jv_numeric(number);
			break;
		case AS_MONEY:
		case AS_TEXT:
		case AS_ELEMENT:
			break;
	}
	return jv_string(text);
}

const char *
cell_unit(CellType type, const char *header)
{
	const char *unit;

	if (type != AS_WEIGHT)
		return type == AS_GRAMS ? "g" : NULL;
	unit = strchr(name_fold(header), '(');
	return unit != NULL ? pnstrdup(unit + 1, strcspn(unit + 1, ")")) : NULL;
}
