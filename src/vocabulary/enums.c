/*
 * enums.c
 *		The enum types that say which names and values are valid.
 *
 * Attribute "color" exists if type sku_store.enum_color does, and its codes are
 * that type's labels.  Every sale checks its document here, so the look-ups go
 * to the system caches and allocate nothing.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/namespace.h"
#include "catalog/pg_enum.h"
#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/fmgroids.h"
#include "utils/inval.h"
#include "utils/syscache.h"

#include "vocabulary/storage.h"
#include "vocabulary/vocabulary.h"

#define ENUM_PREFIX "enum_"
#define ENUM_PREFIX_LEN (sizeof(ENUM_PREFIX) - 1)
#define ENUM_PREFIX_END "enum`" /* sorts right after every name with the prefix */

static Oid cached_namespace = InvalidOid;

static void
forget_namespace(Datum arg, int cache_id, uint32 hash)
{
	cached_namespace = InvalidOid;
}

Oid
vocabulary_namespace(void)
{
	static bool registered = false;

	if (likely(OidIsValid(cached_namespace)))
		return cached_namespace;
	if (!registered)
		CacheRegisterSyscacheCallback(NAMESPACEOID, forget_namespace, 0);
	registered = true;
	cached_namespace = get_namespace_oid("sku_store", false);
	return cached_namespace;
}

/*
 * Another session may just have committed a new value and a document that uses it.  So
 * after a miss, take in the pending cache invalidations and look again.
 */
static HeapTuple
search_current(int cache_id, Datum key1, Datum key2)
{
	HeapTuple tuple = SearchSysCache2(cache_id, key1, key2);

	if (likely(HeapTupleIsValid(tuple)))
		return tuple;
	AcceptInvalidationMessages();
	return SearchSysCache2(cache_id, key1, key2);
}

Oid
vocabulary_enum_type(const char *name, int len)
{
	char type_name[NAMEDATALEN] = ENUM_PREFIX;
	HeapTuple tuple;
	Form_pg_type type;
	Oid result;

	if (len == 0 || len > MAX_ATTR_NAME_BYTES)
		return InvalidOid;
	memcpy(type_name + ENUM_PREFIX_LEN, name, len);

	tuple = search_current(TYPENAMENSP, CStringGetDatum(type_name),
						   ObjectIdGetDatum(vocabulary_namespace()));
	if (!HeapTupleIsValid(tuple))
		return InvalidOid;
	type = (Form_pg_type) GETSTRUCT(tuple);
	result = type->typtype == TYPTYPE_ENUM ? type->oid : InvalidOid;
	ReleaseSysCache(tuple);
	return result;
}

bool
vocabulary_enum_has(Oid enum_type, const char *code, int len)
{
	char label[NAMEDATALEN] = "";
	HeapTuple tuple;

	if (len > MAX_CODE_BYTES)
		return false;
	memcpy(label, code, len);

	tuple = search_current(ENUMTYPOIDNAME, ObjectIdGetDatum(enum_type),
						   CStringGetDatum(label));
	if (!HeapTupleIsValid(tuple))
		return false;
	ReleaseSysCache(tuple);
	return true;
}

bool
enums_have_term(const char *scope, const char *code)
{
	Oid enum_type;

	if (is_attr_scope(scope))
		return OidIsValid(vocabulary_enum_type(code, strlen(code)));
	enum_type = vocabulary_enum_type(scope, strlen(scope));
	return OidIsValid(enum_type) && vocabulary_enum_has(enum_type, code, strlen(code));
}

static bool
is_attr_enum(Form_pg_type type)
{
	return type->typtype == TYPTYPE_ENUM &&
		   type->typnamespace == vocabulary_namespace() &&
		   strncmp(NameStr(type->typname), ENUM_PREFIX, ENUM_PREFIX_LEN) == 0;
}

bool
enums_include_type(Oid type)
{
	HeapTuple tuple = SearchSysCache1(TYPEOID, ObjectIdGetDatum(type));
	bool result;

	if (!HeapTupleIsValid(tuple))
		return false;
	result = is_attr_enum((Form_pg_type) GETSTRUCT(tuple));
	ReleaseSysCache(tuple);
	return result;
}

static List *
list_attr_names(void)
{
	Relation types = table_open(TypeRelationId, AccessShareLock);
	NameData from;
	NameData to;
	ScanKeyData keys[2];
	SysScanDesc scan;
	HeapTuple tuple;
	List *names = NIL;

	namestrcpy(&from, ENUM_PREFIX);
	namestrcpy(&to, ENUM_PREFIX_END);
	ScanKeyInit(&keys[0], Anum_pg_type_typname, BTGreaterStrategyNumber, F_NAMEGT,
				NameGetDatum(&from));
	ScanKeyInit(&keys[1], Anum_pg_type_typname, BTLessStrategyNumber, F_NAMELT,
				NameGetDatum(&to));

	scan = systable_beginscan(types, TypeNameNspIndexId, true, NULL, 2, keys);
	while (HeapTupleIsValid(tuple = systable_getnext(scan)))
	{
		Form_pg_type type = (Form_pg_type) GETSTRUCT(tuple);

		if (is_attr_enum(type))
			names = lappend(names, pstrdup(NameStr(type->typname) + ENUM_PREFIX_LEN));
	}
	systable_endscan(scan);
	table_close(types, AccessShareLock);
	return names;
}

static List *
list_codes(const char *attr)
{
	Oid enum_type = vocabulary_enum_type(attr, strlen(attr));
	CatCList *labels = SearchSysCacheList1(ENUMTYPOIDNAME, ObjectIdGetDatum(enum_type));
	List *codes = NIL;

	for (int i = 0; i < labels->n_members; i++)
	{
		Form_pg_enum label = (Form_pg_enum) GETSTRUCT(&labels->members[i]->tuple);

		codes = lappend(codes, pstrdup(NameStr(label->enumlabel)));
	}
	ReleaseSysCacheList(labels);
	return codes;
}

List *
enums_list_terms(const char *scope)
{
	return is_attr_scope(scope) ? list_attr_names() : list_codes(scope);
}
