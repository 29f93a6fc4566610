/*
 * visit.c
 *		Doing what is due in one database.
 *
 * A job is one chore in one catalog.  The jobs take turns, a slice at a time, so that
 * none waits for another's backlog.  Each hold or product is a transaction of its own,
 * so a sale waits for one write at most, and an error costs only that one.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_database.h"
#include "catalog/pg_extension.h"
#include "catalog/pg_type.h"
#include "commands/extension.h"
#include "commands/trigger.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/interrupt.h"
#include "storage/lmgr.h"
#include "storage/proc.h"
#include "utils/builtins.h"
#include "utils/guc.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timeout.h"

#include "clock/clock.h"
#include "support/version.h"
#include "table/companion.h"

#define SLICE_TASKS 100
#define SLICE_MS 200

/* Below deadlock_timeout, so that it is the clock that yields. */
#define PATIENCE_MS 200

/* For a user's trigger that hangs. */
#define STEP_TIMEOUT_MS 30000

typedef struct Task
{
	TimestampTz due;
	char *id;
} Task;

typedef struct Job
{
	Oid catalog;
	char *catalog_name;
	const Chore *chore;
	MemoryContext memory; /* of the slice */
	List *slice;		  /* of Task * */
	Task last;			  /* what it is at, or has passed */
	int patience_ms;	  /* for a lock; less after each wait in vain */
	bool has_failed;
	TimestampTz finished_at; /* or DT_NOEND */
	TimestampTz next;		 /* when it has more to do */
} Job;

typedef struct Visit
{
	MemoryContext memory;
	List *jobs;
	Job *job;	 /* whose turn it is, or NULL */
	bool is_cut; /* we must leave with work undone */
	TimestampTz next;
} Visit;

typedef void (*Step)(Visit *visit);

static void
come_back(Visit *visit, TimestampTz time)
{
	TimestampTz *next = visit->job != NULL ? &visit->job->next : &visit->next;

	*next = Min(*next, time);
}

/* DROP DATABASE and its like take this lock, and then wait for sessions to leave. */
static bool
database_is_wanted(void)
{
	LOCKTAG tag;

	SET_LOCKTAG_OBJECT(tag, InvalidOid, DatabaseRelationId, MyDatabaseId, 0);
	if (LockAcquire(&tag, RowExclusiveLock, false, true) == LOCKACQUIRE_NOT_AVAIL)
		return true;
	LockRelease(&tag, RowExclusiveLock, false);
	return false;
}

static void
name_job(void *argument)
{
	const Job *job = argument;

	if (job != NULL && job->slice != NIL)
		errcontext("%s \"%s\" in catalog %s", job->chore->name, job->last.id,
				   job->catalog_name);
}

static void
run_in_transaction(Visit *visit, Step step)
{
	SetCurrentStatementStartTimestamp();
	StartTransactionCommand();
	LockTimeout = visit->job != NULL ? visit->job->patience_ms : PATIENCE_MS;
	enable_timeout_after(STATEMENT_TIMEOUT, STEP_TIMEOUT_MS);
	SPI_connect();
	PushActiveSnapshot(GetTransactionSnapshot());

	visit->is_cut = !clock_is_on || XactReadOnly || database_is_wanted();
	if (!visit->is_cut)
		step(visit);

	PopActiveSnapshot();
	SPI_finish();
	disable_timeout(STATEMENT_TIMEOUT, false);
	CommitTransactionCommand();
}

/* A lock that is taken is no news.  Of a job's errors, the log gets the first. */
static void
note_error(Visit *visit)
{
	Job *job = visit->job;
	int code = geterrcode();

	if (code == ERRCODE_LOCK_NOT_AVAILABLE)
	{
		come_back(visit, GetCurrentTimestamp());
		if (job != NULL)
			job->patience_ms = Max(job->patience_ms / 2, 1);
		return;
	}
	if (job == NULL || !job->has_failed)
		EmitErrorReport();
	if (job != NULL)
		job->has_failed = true;
	come_back(visit, alarm_after(ALARM_RETRY_MS));
}

static void
attempt(Visit *visit, Step step)
{
	ErrorContextCallback context = {error_context_stack, name_job, visit->job};

	CHECK_FOR_INTERRUPTS();
	if (ConfigReloadPending)
	{
		ConfigReloadPending = false;
		ProcessConfigFile(PGC_SIGHUP);
	}

	PG_TRY();
	{
		error_context_stack = &context;
		run_in_transaction(visit, step);
	}
	PG_CATCH();
	{
		HOLD_INTERRUPTS();
		disable_all_timeouts(false);
		QueryCancelPending = false;
		note_error(visit);
		AbortOutOfAnyTransaction();
		FlushErrorState();
		RESUME_INTERRUPTS();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(visit->memory);
}

static void
start_job(Job *job)
{
	job->last = (Task){DT_NOBEGIN, ""};
	job->patience_ms = PATIENCE_MS;
	job->finished_at = job->next = DT_NOEND;
}

static void
add_job(Visit *visit, Datum catalog, const Chore *chore)
{
	MemoryContext caller = MemoryContextSwitchTo(visit->memory);
	Job *job = palloc(sizeof(Job));

	*job = (Job){DatumGetObjectId(catalog),
				 DatumGetCString(DirectFunctionCall1(regclassout, catalog)), chore,
				 AllocSetContextCreate(visit->memory, "slice", ALLOCSET_SMALL_SIZES)};
	start_job(job);
	visit->jobs = lappend(visit->jobs, job);
	MemoryContextSwitchTo(caller);
}

/* False if it is gone, and anybody could have made functions of our names. */
static bool
pin_extension(void)
{
	Oid extension = get_extension_oid("sku_store", true);

	if (!OidIsValid(extension))
		return false;
	LockDatabaseObject(ExtensionRelationId, extension, 0, AccessShareLock);
	return get_extension_oid("sku_store", true) == extension;
}

static void
find_jobs(Visit *visit)
{
	uint64 count;

	if (!pin_extension())
		return;
	version_require();

	/* No alarm rings at COMMIT PREPARED. */
	statement_run("SELECT sku_store.has_prepared_transactions()", &(Args){0});
	if (DatumGetBool(result_datum(0, 1)))
		come_back(visit, alarm_after(2 * ALARM_GAP_MS));

	count = statement_run("SELECT * FROM sku_store.clocked_catalogs()", &(Args){0});
	for (uint64 row = 0; row < count; row++)
	{
		Datum catalog = result_datum(row, 1);

		if (DatumGetBool(result_datum(row, 2)))
			add_job(visit, catalog, &lapse_holds);
		add_job(visit, catalog, &turn_windows);
	}
}

/*
 * The operation is security-restricted, as VACUUM's are, so that the owner's triggers
 * can leave nothing behind for the superuser or the next owner.  It allows no deferred
 * triggers, so they fire at once.  They find the names that a new session would.
 */
static FormerRole
become_owner(const Catalog *catalog)
{
	Oid schema = get_rel_namespace(catalog->relid);
	char *path =
		psprintf("pg_catalog, %s%s%s", quote_identifier(get_namespace_name(schema)),
				 namespace_search_path[0] ? ", " : "", namespace_search_path);
	FormerRole former = access_become(
		catalog->owner, schema, SECURITY_NOFORCE_RLS | SECURITY_RESTRICTED_OPERATION);

	(void) set_config_option("search_path", path, PGC_USERSET, PGC_S_SESSION,
							 GUC_ACTION_SAVE, true, 0, false);
	AfterTriggerSetState(&(ConstraintsSetStmt){.deferred = false});
	return former;
}

/* NULL if it has been dropped, or awaits its upgrade. */
static Catalog *
open_job_catalog(const Job *job)
{
	Catalog *catalog;

	LockRelationOid(job->catalog, AccessShareLock);
	if (get_rel_name(job->catalog) == NULL)
		return NULL;
	catalog = catalog_open_any_format(job->catalog);
	return catalog->settings->format == CATALOG_FORMAT ? catalog : NULL;
}

static void
list_slice(Visit *visit)
{
	Job *job = visit->job;
	Catalog *catalog = open_job_catalog(job);
	FormerRole former;
	Args args = {0};
	uint64 count;

	if (catalog == NULL)
		return;
	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(job->last.due));
	args_add_text(&args, job->last.id);
	args_add_int64(&args, SLICE_TASKS);
	former = become_owner(catalog);
	count = job->chore->list(catalog, &args);
	access_resume(former);

	MemoryContextReset(job->memory);
	MemoryContextSwitchTo(job->memory);
	for (uint64 row = 0; row < count; row++)
	{
		Task *task = palloc(sizeof(Task));

		task->due = DatumGetTimestampTz(result_datum(row, 1));
		task->id = TextDatumGetCString(result_datum(row, 2));
		job->slice = lappend(job->slice, task);
	}
}

static void
carry_out_task(Visit *visit)
{
	Job *job = visit->job;
	Catalog *catalog = open_job_catalog(job);
	FormerRole former;

	if (catalog == NULL)
		return;
	former = become_owner(catalog);
	if (!job->chore->carry_out(catalog, job->last.id))
		come_back(visit, GetCurrentTimestamp());
	access_resume(former);
}

/* Returns whether more may be due now. */
static bool
run_slice(Visit *visit, Job *job)
{
	TimestampTz deadline;
	ListCell *cell;

	visit->job = job;
	job->slice = NIL;
	attempt(visit, list_slice);
	deadline = alarm_after(SLICE_MS);
	foreach(cell, job->slice)
	{
		const Task *task = lfirst(cell);

		if (task->due > GetCurrentTimestamp())
		{
			come_back(visit, task->due);
			return false;
		}
		job->last = *task;
		attempt(visit, carry_out_task);
		if (visit->is_cut || GetCurrentTimestamp() > deadline)
			return true;
	}
	return list_length(job->slice) == SLICE_TASKS;
}

/* Returns whether any job has more to do now.  Meanwhile the others look again. */
static bool
run_round(Visit *visit)
{
	bool has_more = false;
	ListCell *cell;

	foreach(cell, visit->jobs)
	{
		Job *job = lfirst(cell);

		if (visit->is_cut)
			return false;
		if (job->finished_at < alarm_after(-ALARM_GAP_MS))
			start_job(job);
		if (job->finished_at != DT_NOEND)
			continue;
		if (run_slice(visit, job))
			has_more = true;
		else
			job->finished_at = GetCurrentTimestamp();
	}
	return has_more;
}

TimestampTz
visit_database(void)
{
	Visit visit = {.memory = TopMemoryContext, .next = DT_NOEND};
	ListCell *cell;

	pgstat_report_activity(STATE_RUNNING, "holds and sale windows that are due");
	attempt(&visit, find_jobs);
	while (run_round(&visit))
		pgstat_report_stat(false);

	if (visit.is_cut)
		return clock_is_on && !DefaultXactReadOnly ? GetCurrentTimestamp() : DT_NOEND;
	foreach(cell, visit.jobs)
		visit.next = Min(visit.next, ((Job *) lfirst(cell))->next);
	return visit.next;
}
