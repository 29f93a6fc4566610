/*
 * sheet.h
 *		The table within a CSV file: finding it, and gathering the rows with one key.
 */
#ifndef SKU_STORE_SHEET_H
#define SKU_STORE_SHEET_H

#include "formats/column.h"
#include "formats/csv.h"
#include "formats/places.h"
#include "formats/text.h"

/* One pass notes where the rows are, and then those of each key are read again. */
typedef struct Table
{
	CsvReader body; /* at the first row below the header */
	List *columns;
	Places places;
	int fewest_cells; /* in any row */
} Table;

/* How many of a row's names are known, or this if it is surely the header. */
#define SURE_HEADER PG_INT32_MAX
typedef int (*HeaderScore)(const CsvRow *row, const void *argument);

/*
 * Returns a reader that is about to read the header.  A format other than NULL or "csv"
 * needs a sure one.
 */
extern CsvReader sheet_find_header(FileText text, const char *format, HeaderScore score,
								   const void *argument);

/* Like csv_read_row(), but a quote that is not closed is an error. */
extern bool sheet_read_row(CsvReader *reader, CsvRow *row);

/* Of the row that has just been read.  Unless it is the last, its key must say so. */
extern bool sheet_row_is_totals(CsvReader reader, const CsvRow *row, const char *key);

/* Samples the row and notes its place.  Returns the last with that key, or NULL. */
extern FilePlace *table_add_row(Table *table, const CsvRow *row, const char *key,
								uint32 hash);

/* Counts in each column's "twins_differ" whether the two rows do. */
extern void table_compare(const Table *table, const FilePlace *earlier,
						  const CsvRow *row);

extern CsvRow *table_gather(const Table *table, const FilePlace *first, int *nrows);

/* By a stray separator, such as a decimal comma in "money", which may be NULL. */
extern bool table_is_shifted(const Table *table, const CsvRow *row,
							 const Column *money);

#endif /* SKU_STORE_SHEET_H */
