/*
 * long_enums.c
 *		Adding a code to a long enum without reading the others.
 *
 * ALTER TYPE ... ADD VALUE reads and sorts all labels, so thousands of them take
 * quadratic time.  For a label at the end, it writes only the row that we write here.
 * It also keeps an uncommitted label out of indexes, which we cannot.  So we leave
 * to it every enum that another object uses.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/catalog.h"
#include "catalog/dependency.h"
#include "catalog/indexing.h"
#include "catalog/pg_depend.h"
#include "catalog/pg_enum.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "vocabulary/vocabulary.h"

PG_FUNCTION_INFO_V1(sku_append_to_long_enum);

#define LONG_ENUM 256

static bool
is_used(Oid type)
{
	Relation depends = table_open(DependRelationId, AccessShareLock);
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple row;
	bool used = false;

	ScanKeyInit(&keys[0], Anum_pg_depend_refclassid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(TypeRelationId));
	ScanKeyInit(&keys[1], Anum_pg_depend_refobjid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(type));
	scan = systable_beginscan(depends, DependReferenceIndexId, true, NULL, 2, keys);
	while (!used && HeapTupleIsValid(row = systable_getnext(scan)))
		used = ((Form_pg_depend) GETSTRUCT(row))->deptype != DEPENDENCY_INTERNAL;
	systable_endscan(scan);
	table_close(depends, AccessShareLock);
	return used;
}

static float4
last_position(Relation labels, Oid type)
{
	Relation index = index_open(EnumTypIdSortOrderIndexId, AccessShareLock);
	ScanKeyData key;
	SysScanDesc scan;
	HeapTuple row;
	float4 position;

	ScanKeyInit(&key, Anum_pg_enum_enumtypid, BTEqualStrategyNumber, F_OIDEQ,
				ObjectIdGetDatum(type));
	scan = systable_beginscan_ordered(labels, index, NULL, 1, &key);
	row = systable_getnext_ordered(scan, BackwardScanDirection);
	position = row != NULL ? ((Form_pg_enum) GETSTRUCT(row))->enumsortorder : 0;
	systable_endscan_ordered(scan);
	index_close(index, AccessShareLock);
	return position;
}

static void
insert_label(Relation labels, Oid type, float4 position, const char *code)
{
	Datum values[Natts_pg_enum];
	bool nulls[Natts_pg_enum] = {0};
	NameData label;
	Oid oid;

	/* An even OID would promise to sort as its label does. */
	do
		oid = GetNewOidWithIndex(labels, EnumOidIndexId, Anum_pg_enum_oid);
	while (oid % 2 == 0);

	namestrcpy(&label, code);
	values[Anum_pg_enum_oid - 1] = ObjectIdGetDatum(oid);
	values[Anum_pg_enum_enumtypid - 1] = ObjectIdGetDatum(type);
	values[Anum_pg_enum_enumsortorder - 1] = Float4GetDatum(position);
	values[Anum_pg_enum_enumlabel - 1] = NameGetDatum(&label);
	CatalogTupleInsert(labels,
					   heap_form_tuple(RelationGetDescr(labels), values, nulls));
	CommandCounterIncrement();
}

/* Returns false for what ALTER TYPE must do, or refuse. */
Datum
sku_append_to_long_enum(PG_FUNCTION_ARGS)
{
	char *attr = text_to_cstring(PG_GETARG_TEXT_PP(0));
	char *code = text_to_cstring(PG_GETARG_TEXT_PP(1));
	Oid type = vocabulary_enum_type(attr, (int) strlen(attr));
	Relation labels;
	float4 last;
	bool appends;

	if (!superuser() || XactReadOnly || !OidIsValid(type) || !spelling_is_code(code))
		PG_RETURN_BOOL(false);

	/* ALTER TYPE's own lock.  A type that was dropped meanwhile has no labels. */
	LockDatabaseObject(TypeRelationId, type, 0, ExclusiveLock);
	labels = table_open(EnumRelationId, RowExclusiveLock);
	last = last_position(labels, type);
	appends = last >= LONG_ENUM && !is_used(type) && !is_used(get_array_type(type));
	if (appends)
		insert_label(labels, type, last + 1, code);
	table_close(labels, RowExclusiveLock);
	PG_RETURN_BOOL(appends);
}
