/*
 * cell.h
 *		Values in the cells of a spreadsheet, in both directions.
 */
#ifndef SKU_STORE_CELL_H
#define SKU_STORE_CELL_H

#include "formats/amount.h"
#include "jsonb/jv.h"

/* How a cell is read. */
typedef enum CellType
{
	AS_VALUE, /* a number or a boolean, if it plainly is one */
	AS_JSON,
	AS_TEXT,
	AS_ESCAPED_TEXT, /* with \n for a line end */
	AS_CODE,
	AS_MONEY,
	AS_LIST, /* between commas, or another separator */
	AS_ONE_OR_LIST,
	AS_ELEMENT, /* of a list that several rows or columns fill */
	AS_GRAMS,
	AS_WEIGHT /* in the unit that the header has in brackets */
} CellType;

/*
 * The text, after an apostrophe if it could be taken for something else.  In a
 * "typed" column that includes every number and JSON value.
 */
extern const char *cell_guard(const char *text, bool typed);

/* Without the apostrophe of cell_guard(), but with any other; and 007 for ="007". */
extern const char *cell_text(const char *cell);

/* The same for a code, before which Shopify puts one if it starts with a digit. */
extern const char *cell_code(const char *cell);

/* Is a cell one of the words, in any letter case? */
extern bool cell_says(const char *cell, const char *words);

/* Is it what a database or a formula writes in place of a blank? */
extern bool cell_is_nothing(const char *text);

/* Is it a long code that a spreadsheet made 4006381333931.0 or 4.00638E+12? */
extern bool cell_is_spoilt_code(const char *text);

/* The strings between separators; one after a backslash is text. */
extern JsonbValue cell_list(const char *text, char separator);

/* Reads "a=1,b=2" from *text, up to the end, or past the "|" before more of them. */
extern JsonbValue cell_pairs(const char **text);

/* A measure that is no number stays text, and so does money.  "separator" may be 0. */
extern JsonbValue cell_read(const char *cell, CellType type, char separator,
							AmountStyle *style);

/* "kg" for a weight under "Weight (kg)"; or NULL. */
extern const char *cell_unit(CellType type, const char *header);

#endif /* SKU_STORE_CELL_H */
