/*
 * format.h
 *		Keeping calls and writes off a catalog that has not been upgraded.
 */
#ifndef SKU_STORE_FORMAT_H
#define SKU_STORE_FORMAT_H

#include "table/table.h"

/* settings_of(), or 55000 unless the catalog has this library's format. */
extern const Settings *format_require(Relation table);

/*
 * An old dump's data, loaded into a new catalog, shows its format only in its orders.
 * The first raises the second if it finds such data, and needs an SPI connection. "doc"
 * is a product that we write, as it was or after one sale.
 */
extern void format_require_data(const Catalog *catalog, Jsonb *doc);
pg_noreturn extern void format_report_old_orders(const Catalog *catalog);

#endif /* SKU_STORE_FORMAT_H */
