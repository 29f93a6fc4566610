/*
 * count_path.c
 *		Offering the count scan to the planner.
 *
 * The hook needs no preloading.  A query that can use the scan has a key_filter
 * in it, and making that has loaded this library.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_am.h"
#include "catalog/pg_class.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "utils/lsyscache.h"

#include "index/gin_plan.h"
#include "planner/count_scan.h"
#include "support/own_objects.h"

static set_rel_pathlist_hook_type previous_hook;

static Plan *
plan_count_scan(PlannerInfo *root, RelOptInfo *rel, CustomPath *path, List *tlist,
				List *clauses, List *children)
{
	CustomScan *scan = makeNode(CustomScan);

	scan->scan.plan.targetlist = tlist;
	scan->scan.scanrelid = rel->relid;
	scan->custom_exprs = list_make1(linitial_node(RestrictInfo, clauses)->clause);
	scan->custom_private = path->custom_private;
	scan->methods = &count_scan_methods;
	return &scan->scan.plan;
}

static const CustomPathMethods count_path_methods = {
	.CustomName = COUNT_SCAN_NAME,
	.PlanCustomPath = plan_count_scan,
};

/* The clause "column @@ constant" if it is all that is asked, and GIN decides it. */
static const OpExpr *
sole_clause(const RelOptInfo *rel, const RangeTblEntry *table)
{
	const OpExpr *clause;
	const Const *filter;
	const GinPlan *plan;

	if (table->rtekind != RTE_RELATION || table->relkind != RELKIND_RELATION ||
		table->inh || table->tablesample != NULL || rel->reltarget->exprs != NIL ||
		!bms_is_empty(rel->lateral_relids) || list_length(rel->baserestrictinfo) != 1)
		return NULL;

	clause = (OpExpr *) linitial_node(RestrictInfo, rel->baserestrictinfo)->clause;
	if (!IsA(clause, OpExpr) || list_length(clause->args) != 2)
		return NULL;
	filter = lsecond(clause->args);
	if (!IsA(linitial(clause->args), Var) || !IsA(filter, Const) ||
		filter->constisnull || filter->consttype != own_type(OWN_KEY_FILTER))
		return NULL;
	plan = gin_plan(DatumGetKeyFilter(filter->constvalue));
	return plan->exact && plan->formula != NULL ? clause : NULL;
}

static void
add_count_path(RelOptInfo *rel, const IndexOptInfo *index)
{
	CustomPath *path = makeNode(CustomPath);
	double heap_pages = Min(rel->rows, rel->pages) * (1 - rel->allvisfrac);
	double share_of_table = rel->pages > 0 ? heap_pages / rel->pages : 0;

	path->path.pathtype = T_CustomScan;
	path->path.parent = rel;
	path->path.pathtarget = rel->reltarget;
	path->path.rows = rel->rows;
	path->path.startup_cost = random_page_cost + rel->rows * cpu_index_tuple_cost;

	/* As in a bitmap scan, the more pages are read, the more sequential the reads. */
	path->path.total_cost =
		path->path.startup_cost + rel->rows * cpu_tuple_cost +
		heap_pages * (random_page_cost -
					  (random_page_cost - seq_page_cost) * sqrt(share_of_table));
	path->custom_private = list_make1_oid(index->indexoid);
	path->methods = &count_path_methods;
	add_path(rel, &path->path);
}

static void
consider_count_scan(PlannerInfo *root, RelOptInfo *rel, Index rti, RangeTblEntry *table)
{
	const OpExpr *clause;
	ListCell *cell;

	if (previous_hook != NULL)
		previous_hook(root, rel, rti, table);
	if (!enable_indexonlyscan || !enable_bitmapscan || IS_DUMMY_REL(rel) ||
		(clause = sole_clause(rel, table)) == NULL)
		return;

	foreach(cell, rel->indexlist)
	{
		const IndexOptInfo *index = lfirst(cell);

		if (index->relam == GIN_AM_OID && index->indpred == NIL &&
			!index->hypothetical &&
			index->indexkeys[0] == linitial_node(Var, clause->args)->varattno &&
			op_in_opfamily(clause->opno, index->opfamily[0]))
			add_count_path(rel, index);
	}
}

void
count_path_install(void)
{
	RegisterCustomScanMethods(&count_scan_methods);
	previous_hook = set_rel_pathlist_hook;
	set_rel_pathlist_hook = consider_count_scan;
}
