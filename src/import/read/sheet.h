/*
 * sheet.h
 *		CSV files, and the layouts in which their rows make products.
 */
#ifndef SKU_STORE_SHEET_H
#define SKU_STORE_SHEET_H

#include "import/read/places.h"
#include "import/read/record.h"

typedef struct Sheet
{
	Reading *reading;
	const struct RowLayout *layout;
	CsvReader body; /* at the first row below the header */
	List *columns;
	Aliases aliases; /* from what rows call a product to its key */
} Sheet;

typedef struct RowLayout
{
	/* Fills in a draft that has its id and no SKUs; false if it is no product. */
	bool (*build)(const Sheet *sheet, Draft *draft, Record *rows, int nrows);

	/* What the rows of one product share; "" for a row that stands alone. */
	const char *(*key)(const Sheet *sheet, const Record *row);

	/* Sees every row before any is asked for its key.  May be NULL. */
	void (*survey)(Sheet *sheet, const Record *row);

	/* Does the row belong to the product of the row above?  May be NULL. */
	bool (*continues)(const Record *row);
} RowLayout;

extern const RowLayout rows_layout;
extern const RowLayout feed_layout;
extern const RowLayout shopify_layout;
extern const RowLayout woocommerce_layout;
extern const RowLayout magento_layout;

/* rows.c: the key of layouts in which each row has its product's id */
extern const char *rows_key(const Sheet *sheet, const Record *row);

/* header.c: finds the separator and the header, and maps the columns by their names */
extern Sheet sheet_open(Reading *reading);

#endif /* SKU_STORE_SHEET_H */
