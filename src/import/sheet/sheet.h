/*
 * sheet.h
 *		CSV files: their columns, and the dialects that make products of their rows.
 */
#ifndef SKU_STORE_SHEET_H
#define SKU_STORE_SHEET_H

#include "formats/cell.h"
#include "formats/csv.h"
#include "import/draft/meaning.h"
#include "import/draft/naming.h"

typedef enum Role
{
	/* A sheet has at most one column for each of these. */
	ROLE_ID,
	ROLE_SKU_CODE,
	ROLE_PRICE,
	ROLE_STOCK,
	ROLE_STATUS,
	ROLE_PUBLISHED,
	ROLE_TRACKER,
	ROLE_TRACKER_IS_DEFAULT,
	ROLE_IMAGE,
	ROLE_IMAGE_ALT,
	ROLE_IMAGE_POSITION,
	ROLE_TYPE,
	ROLE_PARENT,
	ROLE_CHILDREN,
	ROLE_STORE_VIEW,
	ROLE_PAIRS,
	ROLE_SALE_PRICE,
	ROLE_SALE_START,
	ROLE_SALE_END,

	/* Pairs of these are matched by the number in their names. */
	ROLE_OPTION_NAME,
	ROLE_OPTION_VALUE,

	/* These fill the field that the column names. */
	ROLE_PRODUCT_TEXT,
	ROLE_PRODUCT_LIST,
	ROLE_PRODUCT_TYPED,
	ROLE_SKU_CODE_TEXT,
	ROLE_SKU_MONEY,
	ROLE_SKU_MEASURE,
	ROLE_SKU_VALUE,
	ROLE_SKU_TYPED,
	ROLE_ATTR,
	ROLE_UNKNOWN
} Role;

#define SINGLE_ROLES ROLE_OPTION_NAME

typedef struct ColumnSpec
{
	Role role;
	const char *field; /* also how the option "fields" names it; or NULL */

	/* Best first, between "|": in lower case, words run together, "#" for a number. */
	const char *headers;
} ColumnSpec;

typedef struct Column
{
	const char *header;
	const char *key; /* the header as a ColumnSpec writes it; "" if it is too long */
	Role role;
	const char *field;
	Rename *rename; /* that gave it its role, or NULL */
	int rank;		/* of the header among those for its role; lower is better */
	int number;		/* in the header */
	int partner;	/* of an option's value: the column of its name, or -1 */
} Column;

typedef struct Sheet
{
	Reading *reading;
	const struct Dialect *dialect;
	CsvReader body; /* at the first row below the header */
	int header_line;
	int ncolumns;
	Column *columns;
	int column_for[SINGLE_ROLES]; /* or -1 */
	StringMap *aliases; /* what rows call a product, to its place in "keys" + 1 */
	List *keys;
} Sheet;

typedef struct Dialect
{
	const ColumnSpec *specs; /* ends with NULL headers */

	/* Has the header what this dialect needs, and if "detecting", its own marks? */
	bool (*accepts)(const Sheet *sheet, bool detecting);

	/* Sees every row before any is asked for its key.  May be NULL. */
	void (*survey)(Sheet *sheet, const CsvRow *row);

	/* What the rows of one product share; "" for a row that stands alone. */
	const char *(*key)(const Sheet *sheet, const CsvRow *row);

	/* Does the row belong to the product of the row above?  May be NULL. */
	bool (*continues)(const Sheet *sheet, const CsvRow *row);

	/* Fills in a draft that has its id and no SKUs; false if it is no product. */
	bool (*build)(const Sheet *sheet, Draft *draft, const CsvRow *rows, int nrows);
} Dialect;

extern const Dialect shopify_dialect;
extern const Dialect shopify_inventory_dialect;
extern const Dialect woocommerce_dialect;
extern const Dialect magento_dialect;
extern const Dialect merchant_dialect;
extern const Dialect plain_dialect;

/* sheet.c: with the dialect of one of these readers, which end with a NULL name */
extern void sheet_read(Reading *reading, const Reader *readers);
extern void sheet_add_alias(Sheet *sheet, const char *alias, const char *key);
extern const char *sheet_alias(const Sheet *sheet, const char *alias); /* or NULL */

/* foreign.c: raises an error if the header is that of a platform that we do not read */
extern void foreign_refuse(const Sheet *sheet);

/* woocommerce_headers.c */
extern const ColumnSpec woocommerce_specs[];

/* header.c: finds the separator, the header and the dialect */
extern Sheet sheet_open(Reading *reading, const Reader *readers);

/* columns.c */
extern void columns_match(Sheet *sheet, const CsvRow *header);
extern void columns_settle(Sheet *sheet);
extern bool sheet_has_header(const Sheet *sheet, const char *headers);
extern int sheet_find_field(const Sheet *sheet, const char *field); /* or -1 */

/* fields.c */
extern const char *sheet_cell(const Sheet *sheet, const CsvRow *row, Role role);
extern const char *sheet_code(const char *cell);
extern const char *sheet_id(const Sheet *sheet, const CsvRow *row);
extern const char *sheet_sku_code(const Sheet *sheet, const CsvRow *row);
extern bool sheet_says(const Sheet *sheet, const CsvRow *row, Role role,
					   const char *words);
extern bool sheet_is_sold_out(const Sheet *sheet, const CsvRow *row);
extern JsonbValue sheet_start_sku(const Sheet *sheet, const CsvRow *row);
extern void sheet_add_sku(Draft *draft, const CsvRow *row, JsonbValue sku);
extern void sheet_add_options(const Sheet *sheet, Draft *draft, const CsvRow *row,
							  const CsvRow *first_row, JsonbValue *sku);
extern void sheet_add_fields(const Sheet *sheet, Draft *draft, const CsvRow *row,
							 JsonbValue *product, JsonbValue *sku);
extern void sheet_set_status(const Sheet *sheet, Draft *draft, const CsvRow *row,
							 JsonbValue *sku, SkuStatus status);
extern void sheet_interpret(Draft *draft, const CsvRow *row, JsonbValue *sku,
							SaidStatus of_product);
extern bool sheet_leave_out(Draft *draft, const char *type);
extern void sheet_unwrap_only_element(JsonbValue *list);
extern bool sheet_is_published(const Sheet *sheet, Draft *draft, const CsvRow *row);

static inline bool
sheet_has(const Sheet *sheet, Role role)
{
	return sheet->column_for[role] >= 0;
}

/* A merge takes the prices that are stored. */
static inline bool
sheet_has_prices(const Sheet *sheet)
{
	return sheet_has(sheet, ROLE_PRICE) || sheet->reading->options.merge;
}

#endif /* SKU_STORE_SHEET_H */
