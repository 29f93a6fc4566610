/*
 * alarm.c
 *		When the clock must next visit each database.
 *
 * The alarms of all databases are in shared memory, and one worker, the watcher, sleeps
 * until the first.  It has no connection yet, so it is in nobody's way.  When it leaves
 * for a visit it starts the next watcher, since a process can connect only once.
 *
 * The memory comes from the server's reserve, which needs no preloading.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "commands/trigger.h"
#include "miscadmin.h"
#include "postmaster/bgworker.h"
#include "storage/ipc.h"
#include "storage/latch.h"
#include "storage/lwlock.h"
#include "storage/shmem.h"
#include "utils/guc.h"
#include "utils/wait_event.h"

#include "support/alarm.h"
#include "support/call.h"

#define CLOCK_NAME "sku_store clock"
#define MAX_ALARMS 1024

/*
 * A session's calls ask for a visit this often, for what was stored without an
 * alarm.
 */
#define NOTE_INTERVAL_MS (60 * 1000)

/* Nothing tells us of a dropped database, so no alarm is further off than this. */
#define MAX_SLEEP_MS (3600 * 1000)

typedef struct Alarms
{
	LWLock lock;
	bool is_watched; /* a watcher is there, or on its way */
	Latch *watcher;	 /* once it is there */
	bool lacks_slot; /* for a watcher, so each statement tries again */
	int count;
	Alarm items[MAX_ALARMS];
} Alarms;

bool clock_is_on = true;

static Alarms *alarms;
static TimestampTz due_at_commit = DT_NOEND;
static TimestampTz last_note = 0;
static Oid visited_database = InvalidOid;

void
alarm_define_setting(void)
{
	DefineCustomBoolVariable(
		"sku_store.clock",
		"Gives back overdue holds, and starts and ends sales, in the background.", NULL,
		&clock_is_on, true, PGC_SUSET, 0, NULL, NULL, NULL);
}

static Alarm *
find_alarm(Oid database)
{
	for (int i = 0; i < alarms->count; i++)
	{
		if (alarms->items[i].database == database)
			return &alarms->items[i];
	}
	return NULL;
}

/* The earliest that no worker is at, or NULL. */
static Alarm *
first_alarm(void)
{
	Alarm *first = NULL;

	for (Alarm *alarm = alarms->items; alarm < alarms->items + alarms->count; alarm++)
	{
		if (!alarm->is_visited && (first == NULL || alarm->due < first->due))
			first = alarm;
	}
	return first;
}

/* Under the lock.  False if a watcher is needed, and the server has no slot for it. */
static bool
ensure_watcher(void)
{
	BackgroundWorker worker = {.bgw_name = CLOCK_NAME,
							   .bgw_type = CLOCK_NAME,
							   .bgw_flags = BGWORKER_SHMEM_ACCESS |
											BGWORKER_BACKEND_DATABASE_CONNECTION,
							   .bgw_start_time = BgWorkerStart_RecoveryFinished,
							   .bgw_restart_time = 1,
							   .bgw_library_name = "$libdir/sku_store",
							   .bgw_function_name = "sku_clock_main"};
	bool is_needed = first_alarm() != NULL;

	if (is_needed && !alarms->is_watched)
		alarms->is_watched = RegisterDynamicBackgroundWorker(&worker, NULL);
	alarms->lacks_slot = is_needed && !alarms->is_watched;
	return !alarms->lacks_slot;
}

/* Under the lock. */
static void
bring_forward(Alarm *alarm, TimestampTz due)
{
	due = Min(Max(due, alarm_after(ALARM_GAP_MS)), alarm_after(MAX_SLEEP_MS));
	if (due >= alarm->due)
		return;
	alarm->due = due;
	if (alarms->watcher != NULL)
		SetLatch(alarms->watcher);
}

/* This runs after a commit, so it must not fail. */
static bool
ring_at(TimestampTz due)
{
	Alarm *alarm;
	bool is_served;

	LWLockAcquire(&alarms->lock, LW_EXCLUSIVE);
	alarm = find_alarm(MyDatabaseId);
	if (alarm == NULL && alarms->count < MAX_ALARMS)
	{
		alarm = &alarms->items[alarms->count++];
		*alarm = (Alarm){.database = MyDatabaseId, .due = DT_NOEND};
	}
	if (alarm != NULL)
	{
		alarm->tablespace = MyDatabaseTableSpace;
		bring_forward(alarm, due);
	}
	is_served = alarm != NULL && (ensure_watcher() || alarm->is_visited);
	LWLockRelease(&alarms->lock);
	return is_served;
}

/* The worker keeps coming while a transaction is prepared. */
static void
ring_at_commit(XactEvent event, void *arg)
{
	bool is_kept = event == XACT_EVENT_COMMIT || event == XACT_EVENT_PREPARE;

	if (is_kept && due_at_commit != DT_NOEND)
		ring_at(due_at_commit);
	if (is_kept || event == XACT_EVENT_ABORT)
		due_at_commit = DT_NOEND;
}

static void
attach(void)
{
	bool found;

	if (alarms != NULL)
		return;
	LWLockAcquire(AddinShmemInitLock, LW_EXCLUSIVE);
	alarms = ShmemInitStruct(CLOCK_NAME, sizeof(Alarms), &found);
	if (!found)
	{
		memset(alarms, 0, sizeof(Alarms));
		LWLockInitialize(&alarms->lock, LWLockNewTrancheId());
	}
	LWLockRelease(AddinShmemInitLock);
	LWLockRegisterTranche(alarms->lock.tranche, CLOCK_NAME);
	RegisterXactCallback(ring_at_commit, NULL);
}

/* Copies stay as they come. */
static bool
may_ring(void)
{
	return clock_is_on && IsUnderPostmaster && !IsBinaryUpgrade &&
		   !call_is_restoring() &&
		   SessionReplicationRole != SESSION_REPLICATION_ROLE_REPLICA &&
		   !RecoveryInProgress();
}

void
alarm_set(TimestampTz due)
{
	if (due >= due_at_commit || !may_ring())
		return;
	attach();
	due_at_commit = due;
}

bool
alarm_ask_for_visit(void)
{
	if (!may_ring())
		return true;
	attach();
	last_note = GetCurrentTimestamp();
	return ring_at(alarm_after(2 * ALARM_GAP_MS));
}

void
alarm_note_call(void)
{
	int interval = alarms != NULL && alarms->lacks_slot ? 0 : NOTE_INTERVAL_MS;

	if (GetCurrentStatementStartTimestamp() >
			TimestampTzPlusMilliseconds(last_note, interval) &&
		!OidIsValid(visited_database))
		(void) alarm_ask_for_visit();
}

bool
alarm_end_visit(TimestampTz next)
{
	Alarm *alarm;
	bool is_followed;

	LWLockAcquire(&alarms->lock, LW_EXCLUSIVE);
	alarm = find_alarm(visited_database);
	visited_database = InvalidOid;
	next = Min(next, alarm->due);
	alarm->is_visited = false;
	alarm->due = DT_NOEND;
	if (next == DT_NOEND)
		*alarm = alarms->items[--alarms->count];
	else
		bring_forward(alarm, next);
	is_followed = ensure_watcher();
	alarms->is_watched |= !is_followed;
	LWLockRelease(&alarms->lock);
	return is_followed;
}

/* The postmaster restarts a worker that fails.  One that could not connect gives up. */
static void
leave_post(int code, Datum arg)
{
	LWLockAcquire(&alarms->lock, LW_EXCLUSIVE);
	if (alarms->watcher == MyLatch)
		alarms->watcher = NULL;
	LWLockRelease(&alarms->lock);

	if (OidIsValid(visited_database))
		alarm_end_visit(IsNormalProcessingMode() ? GetCurrentTimestamp() : DT_NOEND);
}

/* Under the lock.  Returns the time to sleep; or 0, if our watch is over. */
static long
keep_watch(Alarm *visit)
{
	Alarm *first = first_alarm();
	TimestampTz now = GetCurrentTimestamp();

	if (alarms->watcher != NULL && alarms->watcher != MyLatch)
		return 0;
	alarms->is_watched = first != NULL && first->due > now;
	alarms->watcher = alarms->is_watched ? MyLatch : NULL;
	if (alarms->is_watched)
		return TimestampDifferenceMilliseconds(now, first->due);

	if (first != NULL)
	{
		*visit = *first;
		visited_database = first->database;
		first->is_visited = true;
		first->due = DT_NOEND;
		(void) ensure_watcher();
	}
	return 0;
}

bool
alarm_await(Alarm *visit)
{
	attach();
	before_shmem_exit(leave_post, 0);
	for (;;)
	{
		long sleep;

		LWLockAcquire(&alarms->lock, LW_EXCLUSIVE);
		sleep = keep_watch(visit);
		LWLockRelease(&alarms->lock);
		if (sleep == 0)
			return OidIsValid(visited_database);

		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH,
						 sleep, PG_WAIT_EXTENSION);
		ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
	}
}
