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
#include "nodes/value.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "support/version.h"
#include "vocabulary/storage.h"
#include "vocabulary/vocabulary.h"

/* Both tables start with the same two columns. */
enum
{
	COLUMN_SCOPE = 1,
	COLUMN_CODE,

	COLUMN_SPELLING = COLUMN_CODE + 1,

	COLUMN_LABEL = COLUMN_CODE + 1,
	COLUMN_FOLDED_LABEL,
	COLUMN_POSITION,
	COLUMN_RETIRED,
	COLUMN_MERGED_INTO,
	COLUMN_LABELS,
	COLUMN_FOLDED_LABELS
};

/* An index on the scope, and perhaps on one more column. */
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
static const ScopeIndex translated_terms = {"vocabulary_terms",
											"vocabulary_terms_translated"};
static const ScopeIndex spellings = {"vocabulary_spellings",
									 "vocabulary_spellings_pkey", COLUMN_SPELLING};

static Oid
require_relation(const char *name)
{
	Oid relid = get_relname_relid(name, vocabulary_namespace());

	version_require();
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

Oid
vocabulary_owner(void)
{
	Relation table = table_open(tables_terms_relid(), AccessShareLock);
	Oid owner = table->rd_rel->relowner;

	table_close(table, AccessShareLock);
	return owner;
}

static SysScanDesc
begin_lookup(const ScopeIndex *index, const char *scope, const char *key)
{
	Relation table = table_open(require_relation(index->table), AccessShareLock);
	ScanKey keys = palloc(2 * sizeof(ScanKeyData));

	ScanKeyInit(&keys[0], COLUMN_SCOPE, BTEqualStrategyNumber, F_TEXTEQ,
				CStringGetTextDatum(scope));
	if (key != NULL)
		ScanKeyInit(&keys[1], index->column, BTEqualStrategyNumber, F_TEXTEQ,
					CStringGetTextDatum(key));
	return systable_beginscan(table, require_relation(index->name), true, NULL,
							  key != NULL ? 2 : 1, keys);
}

static void
end_lookup(SysScanDesc scan)
{
	Relation table = scan->heap_rel;

	systable_endscan(scan);
	table_close(table, AccessShareLock);
}

static bool
read_column(SysScanDesc scan, HeapTuple row, AttrNumber column, Datum *value)
{
	bool isnull;

	*value = heap_getattr(row, column, RelationGetDescr(scan->heap_rel), &isnull);
	return !isnull;
}

static char *
read_text(SysScanDesc scan, HeapTuple row, AttrNumber column, char *if_null)
{
	Datum value;

	return read_column(scan, row, column, &value) ? TextDatumGetCString(value) :
													if_null;
}

/* A term without a row is its own label, and sorts last. */
Term
tables_read_term(const char *scope, const char *code)
{
	Term term = {.code = pstrdup(code), .position = PG_INT32_MAX};
	SysScanDesc scan = begin_lookup(&terms_by_code, scope, code);
	HeapTuple row = systable_getnext(scan);
	Datum value;

	term.label = term.code;
	if (HeapTupleIsValid(row))
	{
		term.label = read_text(scan, row, COLUMN_LABEL, term.code);
		term.merged_into = read_text(scan, row, COLUMN_MERGED_INTO, NULL);
		if (read_column(scan, row, COLUMN_LABELS, &value))
			term.labels = DatumGetJsonbPCopy(value);
		if (read_column(scan, row, COLUMN_POSITION, &value))
			term.position = DatumGetInt32(value);
		if (read_column(scan, row, COLUMN_RETIRED, &value))
			term.retired = DatumGetBool(value);
	}
	end_lookup(scan);
	return term;
}

char *
tables_find_alias(const char *scope, const char *folded)
{
	SysScanDesc scan = begin_lookup(&spellings, scope, folded);
	HeapTuple row = systable_getnext(scan);
	char *code = HeapTupleIsValid(row) ? read_text(scan, row, COLUMN_CODE, NULL) : NULL;

	end_lookup(scan);
	return code;
}

static bool
has_translation(SysScanDesc scan, HeapTuple row, const char *folded)
{
	Datum value;
	bool isnull;
	bool found = false;
	ArrayIterator labels;

	if (!read_column(scan, row, COLUMN_FOLDED_LABELS, &value))
		return false;
	labels = array_create_iterator(DatumGetArrayTypeP(value), 0, NULL);
	while (!found && array_iterate(labels, &value, &isnull))
		found = !isnull && strcmp(TextDatumGetCString(value), folded) == 0;
	array_free_iterator(labels);
	return found;
}

/* The labels of a merged value mean the value that it went into. */
static List *
add_meaning(List *codes, SysScanDesc scan, HeapTuple row)
{
	char *code = read_text(scan, row, COLUMN_CODE, NULL);

	return list_append_unique(
		codes, makeString(read_text(scan, row, COLUMN_MERGED_INTO, code)));
}

/* A label that several terms share, in whichever languages, means none of them. */
char *
tables_find_label(const char *scope, const char *folded)
{
	SysScanDesc scan = begin_lookup(&terms_by_label, scope, folded);
	List *codes = NIL;
	HeapTuple row;

	while (list_length(codes) < 2 && HeapTupleIsValid(row = systable_getnext(scan)))
		codes = add_meaning(codes, scan, row);
	end_lookup(scan);

	scan = begin_lookup(&translated_terms, scope, NULL);
	while (list_length(codes) < 2 && HeapTupleIsValid(row = systable_getnext(scan)))
		if (has_translation(scan, row, folded))
			codes = add_meaning(codes, scan, row);
	end_lookup(scan);
	return list_length(codes) == 1 ? strVal(linitial(codes)) : NULL;
}

static void
visit_term(SysScanDesc scan, HeapTuple row, const char *attr, const char *code,
		   SpellingCallback visit, void *context)
{
	char *label = read_text(scan, row, COLUMN_LABEL, NULL);
	ArrayIterator labels;
	Datum value;
	bool isnull;

	visit(attr, code, read_text(scan, row, COLUMN_CODE, NULL), context);
	if (label != NULL)
		visit(attr, code, label, context);
	if (!read_column(scan, row, COLUMN_FOLDED_LABELS, &value))
		return;
	labels = array_create_iterator(DatumGetArrayTypeP(value), 0, NULL);
	while (array_iterate(labels, &value, &isnull))
		if (!isnull)
			visit(attr, code, TextDatumGetCString(value), context);
}

static void
visit_spellings_of(const char *attr, SpellingCallback visit, void *context)
{
	SysScanDesc scan = begin_lookup(&terms_by_code, attr, NULL);
	HeapTuple row;

	while (HeapTupleIsValid(row = systable_getnext(scan)))
	{
		char *code = read_text(scan, row, COLUMN_CODE, NULL);

		visit_term(scan, row, attr, read_text(scan, row, COLUMN_MERGED_INTO, code),
				   visit, context);
	}
	end_lookup(scan);

	scan = begin_lookup(&spellings, attr, NULL);
	while (HeapTupleIsValid(row = systable_getnext(scan)))
	{
		char *code = read_text(scan, row, COLUMN_CODE, NULL);
		char *alias = read_text(scan, row, COLUMN_SPELLING, NULL);

		if (strcmp(alias, code) != 0)
			visit(attr, code, alias, context);
	}
	end_lookup(scan);
}

void
vocabulary_visit_spellings(SpellingCallback visit, void *context)
{
	List *attrs = enums_list_terms(ATTR_SCOPE);
	ListCell *cell;

	foreach(cell, attrs)
		visit_spellings_of(lfirst(cell), visit, context);
}
