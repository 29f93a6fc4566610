/*
 * version.c
 *		The library serves only the SQL objects of its own version.
 *
 * The Makefile defines SKU_STORE_VERSION and RETIRED_SYMBOLS.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_extension.h"
#include "commands/extension.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "support/alarm.h"
#include "support/compat.h"
#include "support/version.h"

static bool is_known_to_match = false;

static void
forget_match(Datum arg, int cache_id, uint32 hash)
{
	is_known_to_match = false;
}

static char *
installed_version(void)
{
	Relation extensions = table_open(ExtensionRelationId, AccessShareLock);
	char *version = "none";
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;
	bool isnull;

	ScanKeyInit(&key, Anum_pg_extension_extname, BTEqualStrategyNumber, F_NAMEEQ,
				CStringGetDatum("sku_store"));
	scan = systable_beginscan(extensions, ExtensionNameIndexId, true, NULL, 1, &key);
	row = systable_getnext(scan);
	if (HeapTupleIsValid(row))
		version = TextDatumGetCString(heap_getattr(
			row, Anum_pg_extension_extversion, RelationGetDescr(extensions), &isnull));
	systable_endscan(scan);
	table_close(extensions, AccessShareLock);
	return version;
}

pg_noreturn static void
report_mismatch(void)
{
	ereport(
		ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
		errmsg(
			"extension sku_store has version %s in this database, but its library is %s",
			installed_version(), SKU_STORE_VERSION),
		errhint("Reconnect, and run ALTER EXTENSION sku_store UPDATE."));
}

void
version_require(void)
{
	static bool watching = false;

	/* An update passes through the versions between. */
	if (creating_extension)
		return;
	alarm_note_call();
	if (is_known_to_match)
		return;

	/* pg_extension announces no changes, but every script defines functions. */
	if (!watching)
	{
		CacheRegisterSyscacheCallback(PROCOID, forget_match, (Datum) 0);
		watching = true;
	}
	if (strcmp(installed_version(), SKU_STORE_VERSION) != 0)
		report_mismatch();
	is_known_to_match = true;
}

/*
 * CREATE FUNCTION wants its symbol to exist, also in a released script and in
 * pg_upgrade.  So each that sql/install no longer names is defined here.
 */
#define RETIRED(symbol)                                                                \
	PG_FUNCTION_INFO_V1(symbol);                                                       \
	Datum symbol(PG_FUNCTION_ARGS)                                                     \
	{                                                                                  \
		report_mismatch();                                                             \
	}

RETIRED_SYMBOLS
