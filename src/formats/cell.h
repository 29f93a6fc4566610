/*
 * cell.h
 *		Values in the cells of a spreadsheet, in both directions.
 */
#ifndef SKU_STORE_CELL_H
#define SKU_STORE_CELL_H

#include "formats/amount.h"
#include "jsonb/jv.h"

/*
 * The text, after an apostrophe if it could be taken for something else.  In a
 * "typed" column that includes every number and JSON value.
 */
extern const char *cell_guard(const char *text, bool typed);

/* The text without the apostrophe of cell_guard(), and with any other. */
extern const char *cell_text(const char *cell);

/* The same for a code, before which Shopify puts one if it starts with a digit. */
extern const char *cell_code(const char *cell);

/* A number or a boolean if the cell is plainly one, and otherwise its text. */
extern JsonbValue cell_value(const char *cell, AmountStyle *style);

/* Like cell_value(), but any JSON is taken as that. */
extern JsonbValue cell_typed_value(const char *cell, AmountStyle *style);

/* Is it a long code that a spreadsheet made 4006381333931.0 or 4.00638E+12? */
extern bool cell_is_spoilt_code(const char *text);

/* The strings between separators; one after a backslash is text. */
extern JsonbValue cell_list(const char *text, char separator);

#endif /* SKU_STORE_CELL_H */
