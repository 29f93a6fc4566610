/*
 * citus.h
 *		Whether our statements may be carried out on other servers.
 */
#ifndef SKU_STORE_CITUS_H
#define SKU_STORE_CITUS_H

#include "commands/extension.h"
#include "utils/guc.h"

/* Citus must be preloaded, and its setting is far quicker to find than its row. */
static inline bool
citus_is_installed(void)
{
	return GetConfigOption("citus.version", true, false) != NULL &&
		   OidIsValid(get_extension_oid("citus", true));
}

#endif /* SKU_STORE_CITUS_H */
