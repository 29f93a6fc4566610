/*
 * statement.c
 *		SQL that we run for the caller, prepared once per backend.
 *
 * PostgreSQL's plan cache already answers to DDL, roles and row-level security.
 * All that is left to us is to find a plan again, and not to keep too many.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "optimizer/planner.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"

#include "support/citus.h"
#include "support/compat.h"
#include "support/own_objects.h"
#include "support/statement.h"

#define MAX_CACHED_STATEMENTS 256

/* Cursor options of our own, far above PostgreSQL's and Citus's. */
#define CURSOR_OPT_BY_INDEX 0x40000000
#define CURSOR_OPT_NO_ROW_LOCKS 0x20000000
#define CURSOR_OPT_NO_SORT 0x10000000
#define SEARCH_OPTIONS (CURSOR_OPT_CUSTOM_PLAN | CURSOR_OPT_PARALLEL_OK)

typedef struct Statement
{
	char *sql;
	int cursor_options;
	int nargs;
	Oid types[MAX_STATEMENT_ARGS]; /* ours change if the extension is made again */
	uint32 hash;
	int running; /* a trigger can call us while we run this */
	uint64 last_used;
	SPIPlanPtr plan;
} Statement;

static Statement statements[MAX_CACHED_STATEMENTS];
static int nstatements;
static uint64 use_clock;
static planner_hook_type next_planner;

int
args_add(Args *args, Oid type, Datum value)
{
	if (args->count == MAX_STATEMENT_ARGS)
		elog(ERROR, "too many arguments for a statement");
	args->types[args->count] = type;
	args->values[args->count] = value;
	args->nulls[args->count] = false;
	return ++args->count;
}

int
args_add_null(Args *args, Oid type)
{
	int number = args_add(args, type, (Datum) 0);

	args->nulls[number - 1] = true;
	return number;
}

int
args_add_text(Args *args, const char *value)
{
	return value == NULL ? args_add_null(args, TEXTOID) :
						   args_add(args, TEXTOID, CStringGetTextDatum(value));
}

int
args_add_jsonb(Args *args, const Jsonb *value)
{
	return value == NULL ? args_add_null(args, JSONBOID) :
						   args_add(args, JSONBOID, PointerGetDatum(value));
}

int
args_add_int64(Args *args, int64 value)
{
	return args_add(args, INT8OID, Int64GetDatum(value));
}

int
args_add_product(Args *args, const Jsonb *product)
{
	return args_add(args, own_type(OWN_PRODUCT), PointerGetDatum(product));
}

int
args_add_array(Args *args, Oid element_type, Datum *elements, int count)
{
	return args_add(args, get_array_type(element_type),
					PointerGetDatum(construct_array(elements, count, element_type, -1,
													false, TYPALIGN_INT)));
}

/* An unused slot, or that of the statement which has been idle the longest. */
static Statement *
vacate_slot(void)
{
	Statement *oldest = NULL;

	if (nstatements < MAX_CACHED_STATEMENTS)
		return &statements[nstatements++];

	for (int i = 0; i < nstatements; i++)
	{
		if (statements[i].running == 0 &&
			(oldest == NULL || statements[i].last_used < oldest->last_used))
			oldest = &statements[i];
	}
	if (oldest == NULL)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("calls of sku_store functions are nested too deeply"));
	SPI_freeplan(oldest->plan);
	pfree(oldest->sql);
	return oldest;
}

static Statement *
prepare(const char *sql, const Args *args, int cursor_options)
{
	Statement wanted = {.cursor_options = cursor_options,
						.nargs = args->count,
						.hash = hash_bytes((const uint8 *) sql, (int) strlen(sql))};
	Statement *slot;

	memcpy(wanted.types, args->types, args->count * sizeof(Oid));
	for (slot = statements; slot < statements + nstatements; slot++)
	{
		if (slot->hash == wanted.hash && slot->cursor_options == cursor_options &&
			memcmp(slot->types, wanted.types, sizeof(wanted.types)) == 0 &&
			strcmp(slot->sql, sql) == 0)
			return slot;
	}

	wanted.plan = SPI_prepare_cursor(sql, wanted.nargs, wanted.types, cursor_options);
	if (wanted.plan == NULL || SPI_keepplan(wanted.plan) != 0)
		elog(ERROR, "could not prepare \"%s\": %s", sql,
			 SPI_result_code_string(SPI_result));
	wanted.sql = MemoryContextStrdup(TopMemoryContext, sql);
	slot = vacate_slot();
	*slot = wanted;
	return slot;
}

static uint64
execute(const char *sql, const Args *args, int cursor_options,
		SPIExecuteOptions *options)
{
	MemoryContext caller = CurrentMemoryContext; /* SPI ends in its own */
	Statement *statement = prepare(sql, args, cursor_options);

	MemoryContextSwitchTo(caller);

	/* Citus crashes on a list that is empty. */
	options->params = args->count > 0 ? makeParamList(args->count) : NULL;
	for (int i = 0; i < args->count; i++)
		options->params->params[i] = (ParamExternData){.value = args->values[i],
													   .isnull = args->nulls[i],
													   .pflags = PARAM_FLAG_CONST,
													   .ptype = args->types[i]};

	statement->last_used = ++use_clock;
	statement->running++;
	PG_TRY();
	{
		int result = SPI_execute_plan_extended(statement->plan, options);

		if (result < 0)
			elog(ERROR, "could not execute \"%s\": %s", statement->sql,
				 SPI_result_code_string(result));
	}
	PG_FINALLY();
	{
		statement->running--;
	}
	PG_END_TRY();

	MemoryContextSwitchTo(caller);
	if (options->params != NULL)
		pfree(options->params);
	return SPI_processed;
}

uint64
statement_run(const char *sql, const Args *args)
{
	return execute(sql, args, CURSOR_OPT_BY_INDEX, &(SPIExecuteOptions){0});
}

uint64
statement_run_unlocked(const char *sql, const Args *args)
{
	return execute(sql, args, CURSOR_OPT_BY_INDEX | CURSOR_OPT_NO_ROW_LOCKS,
				   &(SPIExecuteOptions){0});
}

uint64
statement_search_latest(const char *sql, const Args *args)
{
	return execute(sql, args, SEARCH_OPTIONS, &(SPIExecuteOptions){0});
}

uint64
statement_search(const char *sql, const Args *args, DestReceiver *dest)
{
	return execute(sql, args, SEARCH_OPTIONS,
				   &(SPIExecuteOptions){.read_only = true, .dest = dest});
}

void
statement_search_by_index(const char *sql, const Args *args, DestReceiver *dest)
{
	execute(sql, args, CURSOR_OPT_GENERIC_PLAN | CURSOR_OPT_BY_INDEX,
			&(SPIExecuteOptions){.read_only = true, .dest = dest});
}

uint64
statement_search_in_order(const char *sql, const Args *args)
{
	return execute(sql, args,
				   CURSOR_OPT_GENERIC_PLAN | CURSOR_OPT_BY_INDEX | CURSOR_OPT_NO_SORT,
				   &(SPIExecuteOptions){.read_only = true});
}

Datum
result_datum(uint64 row, int column)
{
	bool isnull;
	Datum value =
		SPI_getbinval(SPI_tuptable->vals[row], SPI_tuptable->tupdesc, column, &isnull);

	if (isnull)
		ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED),
				errmsg("unexpected null in column \"%s\"",
					   SPI_fname(SPI_tuptable->tupdesc, column)));
	return value;
}

bool
result_is_null(uint64 row, int column)
{
	return heap_attisnull(SPI_tuptable->vals[row], column, SPI_tuptable->tupdesc);
}

static void
turn_off(const char *setting)
{
	set_config_option(setting, "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true,
					  0, false);
}

/*
 * A standby would refuse even the privilege that a locking clause asks for.  But a
 * Citus worker applies the policies for itself, and must see the clause.
 */
static void
drop_row_locks(Query *query)
{
	if (citus_manages(linitial_node(RangeTblEntry, query->rtable)->relid))
		return;
	query->rowMarks = NIL;
	compat_first_table_permissions(query)->requiredPerms &= ~ACL_SELECT_FOR_UPDATE;
}

/*
 * Steers kept plans to the indexes.  A table that was analyzed while small is cheapest
 * to read whole, but that plan would be kept as it grows.  The settings last only for
 * the planning, so users' triggers do not see them.  The JIT is off, since the penalty
 * on a scan that cannot be avoided would set it off.
 */
static PlannedStmt *
plan_statement(Query *query, const char *sql, int cursor_options, ParamListInfo params)
{
	int nest_level;
	PlannedStmt *plan;

	if ((cursor_options & CURSOR_OPT_BY_INDEX) == 0)
		return next_planner(query, sql, cursor_options, params);

	/* The rewriter has added the policies by now. */
	if ((cursor_options & CURSOR_OPT_NO_ROW_LOCKS) != 0)
		drop_row_locks(query);

	nest_level = NewGUCNestLevel();
	turn_off("enable_seqscan");
	turn_off("jit");
	if ((cursor_options & CURSOR_OPT_NO_SORT) != 0)
		turn_off("enable_sort");
	plan = next_planner(query, sql, cursor_options, params);
	AtEOXact_GUC(true, nest_level);
	return plan;
}

void
statement_planner_install(void)
{
	next_planner = planner_hook ? planner_hook : standard_planner;
	planner_hook = plan_statement;
}
