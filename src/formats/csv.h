/*
 * csv.h
 *		Splitting CSV text into rows and cells.
 */
#ifndef SKU_STORE_CSV_H
#define SKU_STORE_CSV_H

#include "nodes/pg_list.h"

/* As many as a spreadsheet has. */
#define MAX_COLUMNS 16384

/* A copy of a reader is a bookmark. */
typedef struct CsvReader
{
	const char *next;
	const char *end;
	int line;
	char separator;
} CsvReader;

typedef struct CsvRow
{
	const char *start;
	int line;
	List *cells;	/* of char *, without outer spaces */
	bool bad_quote; /* so where the row ends is not known */
} CsvRow;

/* The next row that is not blank; false at the end. */
extern bool csv_read_row(CsvReader *reader, CsvRow *row);

/* "" if the row has no such cell. */
static inline const char *
row_cell(const CsvRow *row, int column)
{
	return column >= 0 && column < list_length(row->cells) ?
			   list_nth(row->cells, column) :
			   "";
}

#endif /* SKU_STORE_CSV_H */
