/*
 * locks.c
 *		Keeping a value from being merged while a SKU is being given it.
 *
 * A merge cannot see uncommitted SKUs, so it waits for their transactions, and
 * later ones wait for it.  Values share a few locks, lest an import that uses
 * thousands fill the lock table.
 */
#include "postgres.h"

#include "catalog/pg_namespace.h"
#include "common/hashfn.h"
#include "miscadmin.h"
#include "storage/lmgr.h"

#include "vocabulary/storage.h"
#include "vocabulary/vocabulary.h"

#define VALUE_LOCKS 61

/*
 * Locks a sub-object of our schema, numbered by a hash.  False if we held it already.
 */
static bool
lock_value(const char *attr, const char *code, LOCKMODE mode)
{
	uint32 hash =
		hash_combine(string_hash(attr, NAMEDATALEN), string_hash(code, NAMEDATALEN));
	LOCKTAG tag;

	SET_LOCKTAG_OBJECT(tag, MyDatabaseId, NamespaceRelationId, vocabulary_namespace(),
					   1 + hash % VALUE_LOCKS);
	return LockAcquire(&tag, mode, false, false) == LOCKACQUIRE_OK;
}

char *
vocabulary_pin_value(const char *attr, char *code, bool *retired)
{
	while (code != NULL && lock_value(attr, code, RowShareLock))
		code = vocabulary_resolve_value(attr, code, (int) strlen(code), retired);
	return code;
}

void
vocabulary_lock_value(const char *attr, const char *code)
{
	(void) lock_value(attr, code, ExclusiveLock);
}

void
vocabulary_lock_definitions(void)
{
	LockRelationOid(tables_terms_relid(), ShareRowExclusiveLock);
}
