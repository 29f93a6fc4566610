/*
 * own_objects.c
 *		The OIDs of the extension's types and functions.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/syscache.h"

#include "support/own_objects.h"

static const char *const type_names[] = {
	[OWN_PRODUCT] = "product",
	[OWN_SEARCH_KEYS] = "search_keys",
	[OWN_KEY_FILTER] = "key_filter",
};

/* Every sale asks for these several times. */
static Oid known_types[lengthof(type_names)];

static Datum
own_schema(void)
{
	return ObjectIdGetDatum(get_namespace_oid("sku_store", true));
}

static void
forget_types(Datum arg, int cache_id, uint32 hash)
{
	memset(known_types, 0, sizeof(known_types));
}

Oid
own_type(OwnType type)
{
	static bool watching = false;

	if (!watching)
	{
		CacheRegisterSyscacheCallback(TYPENAMENSP, forget_types, (Datum) 0);
		watching = true;
	}
	if (!OidIsValid(known_types[type]))
		known_types[type] =
			GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid,
							CStringGetDatum(type_names[type]), own_schema());
	return known_types[type];
}

Oid
own_function(const char *name, int nargs, const Oid *types)
{
	return GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(name),
						   PointerGetDatum(buildoidvector(types, nargs)), own_schema());
}
