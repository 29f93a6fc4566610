/*
 * lexicon.c
 *		Reading the words that a catalog has from the search box's index.
 *
 * To match a prefix, GIN walks its entries from there on, in its tree and in its
 * pending list, and asks the operator class about each.  For one scan we answer in its
 * place, and accept none.  So we see the words, and no row is read.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/gin_private.h"
#include "access/relscan.h"
#include "access/table.h"
#include "catalog/pg_am.h"
#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/fmgroids.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "index/gin_words.h"
#include "keys/layout.h"
#include "support/citus.h"

#define WORDS_STRATEGY 1

typedef struct Walk
{
	Datum starts; /* a tsquery */
	EntryVisitor visit;
	void *context;
	MemoryContext memory;
} Walk;

/* As GIN's comparePartial: below zero to go on, and above to stop. */
static Datum
show_entry(PG_FUNCTION_ARGS)
{
	const Walk *walk = fcinfo->flinfo->fn_extra;
	MemoryContext caller = MemoryContextSwitchTo(walk->memory);
	bool go_on = walk->visit(bytes_of_entry(PG_GETARG_DATUM(0)),
							 bytes_of_entry(PG_GETARG_DATUM(1)), walk->context);

	MemoryContextSwitchTo(caller);
	PG_RETURN_INT32(go_on ? -1 : 1);
}

static void
walk_index(Relation index, Walk *walk)
{
	IndexScanDesc scan = compat_index_beginscan_bitmap(index, GetActiveSnapshot(), 1);
	FmgrInfo *compare = &((GinScanOpaque) scan->opaque)->ginstate.comparePartialFn[0];
	TIDBitmap *none = tbm_create((long) work_mem * 1024, NULL);
	ScanKeyData key = {
		.sk_attno = 1, .sk_strategy = WORDS_STRATEGY, .sk_argument = walk->starts};

	compare->fn_addr = show_entry;
	compare->fn_extra = walk;
	index_rescan(scan, &key, 1, NULL, 0);
	index_getbitmap(scan, none);
	index_endscan(scan);
	tbm_free(none);
}

/* Whether it is an index of all rows' words that the planner would use. */
static bool
has_all_words(Relation index, AttrNumber keys)
{
	return index->rd_rel->relam == GIN_AM_OID && index->rd_index->indisvalid &&
		   index->rd_index->indkey.values[0] == keys &&
		   index_getprocid(index, 1, GIN_COMPARE_PARTIAL_PROC) == F_GIN_CMP_PREFIX &&
		   RelationGetIndexPredicate(index) == NIL &&
		   (!index->rd_index->indcheckxmin ||
			TransactionIdPrecedes(HeapTupleHeaderGetXmin(index->rd_indextuple->t_data),
								  TransactionXmin));
}

static bool
walk_table(Oid relid, Walk *walk)
{
	Relation table = table_open(relid, NoLock);
	bool done = table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE;
	Layout layout;
	List *indexes =
		!done && layout_read(table, &layout) ? RelationGetIndexList(table) : NIL;

	/* The index of words is among the last to be made. */
	for (int i = list_length(indexes) - 1; i >= 0 && !done; i--)
	{
		Relation index = index_open(list_nth_oid(indexes, i), AccessShareLock);

		done = has_all_words(index, layout.search_keys);
		if (done)
			walk_index(index, walk);
		index_close(index, NoLock);
	}
	table_close(table, NoLock);
	return done;
}

bool
lexicon_walk(Oid relid, const List *starts, EntryVisitor visit, void *context)
{
	Walk walk = {.visit = visit, .context = context, .memory = CurrentMemoryContext};
	StringInfoData query;
	List *tables;
	ListCell *cell;

	/* The rows may be in shards. */
	if (citus_is_installed())
		return false;

	initStringInfo(&query);
	foreach(cell, starts)
		appendStringInfo(&query, "%s'%s':*", query.len > 0 ? "|" : "",
						 (char *) lfirst(cell));
	walk.starts = DirectFunctionCall1(tsqueryin, CStringGetDatum(query.data));

	tables = find_all_inheritors(relid, AccessShareLock, NULL);
	foreach(cell, tables)
	{
		if (!walk_table(lfirst_oid(cell), &walk))
			return false;
	}
	return true;
}
