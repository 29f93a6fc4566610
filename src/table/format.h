/*
 * format.h
 *		Keeping calls and writes off a catalog that has not been upgraded.
 */
#ifndef SKU_STORE_FORMAT_H
#define SKU_STORE_FORMAT_H

#include "keys/settings.h"

/* settings_of(), or 55000 unless the catalog has this library's format. */
extern const Settings *format_require(Relation table);

#endif /* SKU_STORE_FORMAT_H */
