/*
 * export.h
 *		Writing products as the lines of a file.
 */
#ifndef SKU_STORE_EXPORT_H
#define SKU_STORE_EXPORT_H

#include "nodes/pg_list.h"

#include "document/product.h"

/* json.c */
extern char *export_json(Jsonb *value);

/* csv.c: a layout first sees every product, then writes them. */
typedef struct CsvLayout CsvLayout;

extern CsvLayout *csv_layout_create(void);
extern void csv_layout_observe(CsvLayout *layout, const JsonbValue *product);
extern char *csv_layout_header(CsvLayout *layout);
extern List *csv_layout_rows(const CsvLayout *layout, const JsonbValue *product);

#endif /* SKU_STORE_EXPORT_H */
