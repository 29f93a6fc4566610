/*
 * visibility.c
 *		Trusting the visibility map for the entries of a GIN or GiST index.
 *
 * Unlike a B-tree's, their scans do not hold VACUUM back.  After we have read a dead
 * row's entry, it may remove the row and mark its page all-visible.  But setting a
 * bit moves the map page's LSN, and clearing one does not.  So we trust a bit only if
 * its page's LSN is from before we read the index.  Such a bit has been set all along.
 *
 * PostgreSQL's index-only scan of GiST lacks this test, so we add it to the scan's
 * filter as a query starts.  Planning a condition on the keys has loaded this library.
 */
#include "postgres.h"

#include "access/relscan.h"
#include "access/tableam.h"
#include "access/xlog.h"
#include "access/xlogrecovery.h"
#include "catalog/pg_am.h"
#include "executor/executor.h"
#include "nodes/nodeFuncs.h"
#include "storage/bufmgr.h"
#include "utils/rel.h"

#include "planner/visibility.h"
#include "support/own_objects.h"

typedef struct Guard
{
	ExprState expression; /* must be first */
	ExprState *filter;	  /* the scan's own, or NULL */
	IndexOnlyScanState *scan;
	XLogRecPtr start;
} Guard;

static ExecutorStart_hook_type next_start;

XLogRecPtr
visibility_now(void)
{
	return RecoveryInProgress() ? GetXLogReplayRecPtr(NULL) : GetXLogInsertRecPtr();
}

bool
visibility_holds_since(Relation table, Buffer map_page, XLogRecPtr start)
{
	XLogRecPtr last_set;

	if (!RelationNeedsWAL(table))
		return false;

	/* Whoever sets a bit holds the lock until the LSN has moved too. */
	LockBuffer(map_page, BUFFER_LOCK_SHARE);
	last_set = PageGetLSN(BufferGetPage(map_page));
	LockBuffer(map_page, BUFFER_LOCK_UNLOCK);
	return last_set <= start;
}

/* If the map has no such page, the scan has checked the row in the table itself. */
static bool
row_is_visible(const Guard *guard)
{
	const IndexOnlyScanState *scan = guard->scan;
	Relation table = scan->ss.ss_currentRelation;
	ItemPointerData row = scan->ioss_ScanDesc->xs_heaptid;

	return !BufferIsValid(scan->ioss_VMBuffer) ||
		   visibility_holds_since(table, scan->ioss_VMBuffer, guard->start) ||
		   table_index_fetch_tuple_check(table, &row, scan->ioss_ScanDesc->xs_snapshot,
										 NULL);
}

static Datum
run_guard(ExprState *expression, ExprContext *context, bool *isnull)
{
	const Guard *guard = (Guard *) expression;

	*isnull = false;
	return BoolGetDatum(row_is_visible(guard) && ExecQual(guard->filter, context));
}

/* Under a plain EXPLAIN there is no index. */
static bool
is_gist_of_keys(Relation index)
{
	if (index == NULL || index->rd_rel->relam != GIST_AM_OID)
		return false;
	for (int i = 0; i < IndexRelationGetNumberOfKeyAttributes(index); i++)
	{
		if (index->rd_opcintype[i] == own_type(OWN_SEARCH_KEYS))
			return true;
	}
	return false;
}

static bool
add_guards(PlanState *node, void *unused)
{
	if (IsA(node, IndexOnlyScanState) &&
		is_gist_of_keys(((IndexOnlyScanState *) node)->ioss_RelationDesc))
	{
		Guard *guard = MemoryContextAlloc(node->state->es_query_cxt, sizeof(Guard));

		*guard = (Guard){.expression = {.type = T_ExprState,
										.flags = EEO_FLAG_IS_QUAL,
										.evalfunc = run_guard},
						 .filter = node->qual,
						 .scan = (IndexOnlyScanState *) node,
						 .start = visibility_now()};
		node->qual = &guard->expression;
	}
	return planstate_tree_walker(node, add_guards, NULL);
}

static void
start_query(QueryDesc *query, int flags)
{
	next_start(query, flags);
	add_guards(query->planstate, NULL);
}

void
visibility_guard_install(void)
{
	next_start = ExecutorStart_hook ? ExecutorStart_hook : standard_ExecutorStart;
	ExecutorStart_hook = start_query;
}
