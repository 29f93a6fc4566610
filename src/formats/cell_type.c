/*
 * cell_type.c
 *		Reading a cell whose type is known: text, a list, a measure, or yes or no.
 */
#include "postgres.h"

#include "document/product.h"
#include "formats/cell.h"
#include "formats/name.h"

/* A spreadsheet saves TRUE and FALSE in its user's language. */
#define YES "true|yes|y|1|1.0|wahr|ja|vrai|oui|verdadero|sí|si|sì|sim|vero|tak|да|是"
#define NO "false|no|n|0|0.0|falsch|nein|nee|faux|non|falso|não|nao|nie|нет|否"

/* As database dumps have it */
#define NO_DATE "null|\\n|none|n/a|-|0000-00-00*|0001-01-01*"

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

Truth
cell_truth(JsonbValue value, const char *yes, const char *no, bool is_date)
{
	char *text = attr_value_spelling(&value);
	char *word = text != NULL ? name_fold(cell_text(text)) : "";

	if (no != NULL && name_is_among(no, word))
		return SAYS_NO;
	if ((yes != NULL && name_is_among(yes, word)) || name_is_among(YES, word))
		return SAYS_YES;
	if (!is_date)
		return name_is_among(NO, word) ? SAYS_NO : UNSAID;

	/* An object is a date too, as Firestore writes it. */
	return jv_is_object(&value) || !name_is_among("|" NO "|" NO_DATE, word) ? SAYS_YES :
																			  SAYS_NO;
}
