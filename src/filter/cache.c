/*
 * cache.c
 *		Compiling a function's filter once per query.
 *
 * A filter may be megabytes long, so we avoid even comparing it for each row.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"
#include "utils/memutils.h"

#include "filter/filter.h"
#include "filter/spellings.h"
#include "support/compat.h"
#include "support/own_objects.h"

PG_FUNCTION_INFO_V1(sku_fixed_filter);

typedef struct FilterCache
{
	CachedFilter cached;
	uint64 generation;
	Datum argument; /* as it came, so a toasted one is compared by its pointer */
	bool is_fixed;	/* the argument is the same in every call */
	Moment checked_at;
} FilterCache;

/* PL/pgSQL keeps an expression's fn_extra from one statement to the next. */
static bool
is_outdated(FilterCache *entry)
{
	return moment_advance(&entry->checked_at) &&
		   entry->generation != spellings_generation();
}

/* The planner puts this around a subquery that runs only once. */
Datum
sku_fixed_filter(PG_FUNCTION_ARGS)
{
	return PG_GETARG_DATUM(0);
}

static bool
is_marked_as_fixed(const Node *call, int argno)
{
	const Node *argument;

	if (call == NULL || !IsA(call, FuncExpr))
		return false;
	argument = list_nth(((const FuncExpr *) call)->args, argno);
	return IsA(argument, FuncExpr) &&
		   ((const FuncExpr *) argument)->funcid ==
			   own_function("fixed_filter", 1, (Oid[]){JSONBOID});
}

/*
 * A parameter stays the same while a query runs, but not in an expression that
 * PL/pgSQL evaluates by itself.  Such an expression has no columns.
 */
static bool
argument_is_fixed(FmgrInfo *flinfo, int argno, bool only_in_queries)
{
	return (get_fn_expr_arg_stable(flinfo, argno) ||
			is_marked_as_fixed(flinfo->fn_expr, argno)) &&
		   (only_in_queries || contain_var_clause(flinfo->fn_expr));
}

CachedFilter *
filter_cached(FunctionCallInfo fcinfo, int argno, bool only_in_queries)
{
	FmgrInfo *flinfo = fcinfo->flinfo;
	Datum argument = PG_GETARG_DATUM(argno);
	FilterCache *entry = flinfo->fn_extra;
	CachedFilter *cached;
	MemoryContext caller;

	if (entry == NULL)
	{
		entry = MemoryContextAllocZero(flinfo->fn_mcxt, sizeof(FilterCache));
		entry->cached.context = AllocSetContextCreate(
			flinfo->fn_mcxt, "sku_store filter", ALLOCSET_SMALL_SIZES);
		entry->is_fixed = argument_is_fixed(flinfo, argno, only_in_queries);
		flinfo->fn_extra = entry;
	}
	cached = &entry->cached;

	if (!is_outdated(entry) && cached->filter != NULL &&
		(entry->is_fixed || datumIsEqual(entry->argument, argument, false, -1)))
		return cached;

	/* The entry stays empty if the filter is refused. */
	cached->filter = NULL;
	cached->derived = NULL;
	entry->generation = spellings_generation();
	MemoryContextReset(cached->context);

	caller = MemoryContextSwitchTo(cached->context);
	entry->argument = datumCopy(argument, false, -1);
	cached->source = DatumGetJsonbP(entry->argument);
	cached->filter = filter_compile(cached->source);
	MemoryContextSwitchTo(caller);
	return cached;
}
