/*
 * tables.c
 *		Reading labels, aliases, order and retirement from their tables.
 *
 * The tables are read as system catalogs are: by index, as of now.  So they
 * agree with the enums at any isolation level, and can be read in the planner,
 * in a parallel worker and on a standby.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/htup_details.h"
#include "access/relscan.h"
#include "access/table.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "vocabulary/storage.h"

/* Both tables start with the same two columns. */
enum
{
	COLUMN_SCOPE = 1,
	COLUMN_CODE,

	COLUMN_SPELLING = COLUMN_CODE + 1,

	COLUMN_LABEL = COLUMN_CODE + 1,
	COLUMN_FOLDED_LABEL,
	COLUMN_POSITION,
	COLUMN_RETIRED
};

/* An index on the scope and one more column. */
typedef struct ScopeIndex
{
	const char *table;
	const char *name;
	AttrNumber column;
} ScopeIndex;

static const ScopeIndex terms_by_code = {"vocabulary_terms", "vocabulary_terms_pkey",
										 COLUMN_CODE};
static const ScopeIndex terms_by_label = {
	"vocabulary_terms", "vocabulary_terms_by_label", COLUMN_FOLDED_LABEL};
static const ScopeIndex spellings = {"vocabulary_spellings",
									 "vocabulary_spellings_pkey", COLUMN_SPELLING};

static Oid
require_relation(const char *name)
{
	Oid relid = get_relname_relid(name, vocabulary_namespace());

	if (!OidIsValid(relid))
		ereport(ERROR, errcode(ERRCODE_UNDEFINED_TABLE),
				errmsg("relation \"sku_store.%s\" does not exist", name));
	return relid;
}

Oid
tables_terms_relid(void)
{
	return require_relation(terms_by_code.table);
}

static SysScanDesc
begin_lookup(const ScopeIndex *index, const char *scope, const char *key)
{
	Relation table = table_open(require_relation(index->table), AccessShareLock);
	ScanKey keys = palloc(2 * sizeof(ScanKeyData));

	ScanKeyInit(&keys[0], COLUMN_SCOPE, BTEqualStrategyNumber, F_TEXTEQ,
				CStringGetTextDatum(scope));
	ScanKeyInit(&keys[1], index->column, BTEqualStrategyNumber, F_TEXTEQ,
				CStringGetTextDatum(key));
	return systable_beginscan(table, require_relation(index->name), true, NULL, 2,
							  keys);
}

static void
end_lookup(SysScanDesc scan)
{
	Relation table = scan->heap_rel;

	systable_endscan(scan);
	table_close(table, AccessShareLock);
}

/* A term without a row is its own label, and sorts last. */
Term
tables_read_term(const char *scope, const char *code)
{
	Term term = {pstrdup(code), NULL, PG_INT32_MAX, false};
	SysScanDesc scan = begin_lookup(&terms_by_code, scope, code);
	HeapTuple row = systable_getnext(scan);

	term.label = term.code;
	if (HeapTupleIsValid(row))
	{
		TupleDesc desc = RelationGetDescr(scan->heap_rel);
		bool isnull;
		Datum label = heap_getattr(row, COLUMN_LABEL, desc, &isnull);

		if (!isnull)
			term.label = TextDatumGetCString(label);
		term.position =
			DatumGetInt32(heap_getattr(row, COLUMN_POSITION, desc, &isnull));
		term.retired = DatumGetBool(heap_getattr(row, COLUMN_RETIRED, desc, &isnull));
	}
	end_lookup(scan);
	return term;
}

/* The code of the only row with this key; NULL if there are none or several. */
static char *
find_only_code(const ScopeIndex *index, const char *scope, const char *key)
{
	SysScanDesc scan = begin_lookup(index, scope, key);
	HeapTuple row = systable_getnext(scan);
	char *code = NULL;

	if (HeapTupleIsValid(row))
	{
		bool isnull;

		code = TextDatumGetCString(
			heap_getattr(row, COLUMN_CODE, RelationGetDescr(scan->heap_rel), &isnull));
		if (HeapTupleIsValid(systable_getnext(scan)))
			code = NULL;
	}
	end_lookup(scan);
	return code;
}

char *
tables_find_alias(const char *scope, const char *folded)
{
	return find_only_code(&spellings, scope, folded);
}

char *
tables_find_label(const char *scope, const char *folded)
{
	return find_only_code(&terms_by_label, scope, folded);
}
