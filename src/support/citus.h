/*
 * citus.h
 *		Whether our statements may be carried out on other servers.
 */
#ifndef SKU_STORE_CITUS_H
#define SKU_STORE_CITUS_H

#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "fmgr.h"
#include "utils/guc.h"

#include "support/own_objects.h"

/* Citus must be preloaded, and its setting is far quicker to find than its row. */
static inline bool
citus_is_installed(void)
{
	return GetConfigOption("citus.version", true, false) != NULL &&
		   OidIsValid(get_extension_oid("citus", true));
}

static inline bool
citus_manages(Oid relid)
{
	return citus_is_installed() &&
		   DatumGetBool(
			   OidFunctionCall1(own_function("is_distributed", 1, (Oid[]){REGCLASSOID}),
								ObjectIdGetDatum(relid)));
}

#endif /* SKU_STORE_CITUS_H */
