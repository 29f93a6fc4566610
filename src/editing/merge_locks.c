/*
 * merge_locks.c
 *		Taking all the locks of a merge without causing a deadlock.
 *
 * No order of locking suits every transaction: a save locks its product before it
 * learns which values it needs, and a user's may span catalogs.  So a merge waits only
 * briefly while it holds anything.  If that is not enough it lets go of everything,
 * waits for the obstacle alone, and starts again.
 *
 * In a busy shop there is always another obstacle.  So later attempts wait longer, and
 * the caller's lock_timeout is for all of the attempts together.
 */
#include "postgres.h"

#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "storage/proc.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "editing/merge.h"
#include "support/trial.h"
#include "vocabulary/vocabulary.h"

/*
 * Well under deadlock_timeout, so we let go before a session that waits for us checks.
 */
#define BRIEF_WAIT_MS Max(DeadlockTimeout / 5, 1)

/*
 * A long wait still ends before one who begins to wait for us meanwhile suspects a
 * deadlock.  For those who began earlier, we look for one ourselves after a brief wait.
 */
#define LONG_WAIT_MS (4 * BRIEF_WAIT_MS)

#define BRIEF_ATTEMPTS 2
#define MAX_ATTEMPTS 50

typedef struct Locker Locker;
typedef void (*LockStep)(const Locker *);

struct Locker
{
	Merge *merge;
	MemoryContext found; /* what one attempt finds */
	int failures;
	TimestampTz deadline; /* 0 without a lock_timeout, and before the first failure */
	bool may_give_way;

	/* The last step that was begun, and what it was to lock. */
	LockStep step;
	Oid relid;
	const Catalog *catalog;
	const char *id;
};

static void
lock_definitions(const Locker *locker)
{
	vocabulary_lock_definitions();
}

static void
lock_source(const Locker *locker)
{
	vocabulary_lock_value(locker->merge->attr, locker->merge->source);
}

static void
lock_catalog(const Locker *locker)
{
	LockRelationOid(locker->relid, AccessShareLock);
	(void) find_all_inheritors(locker->relid, AccessShareLock, NULL);
}

static void
lock_product(const Locker *locker)
{
	FormerRole former = merge_become_writer(locker->catalog);
	StoredProduct stored;

	CHECK_FOR_INTERRUPTS();
	SPI_connect();
	if (!catalog_lock_product(locker->catalog, locker->id, &stored))
		merge_check_missed(locker->merge, locker->catalog, locker->id);
	SPI_finish();
	access_resume(former);
}

static void
take(Locker *locker, LockStep step)
{
	locker->step = step;
	step(locker);
}

static void
find_bearers(Locker *locker)
{
	Merge *merge = locker->merge;
	ListCell *cell;

	take(locker, lock_definitions);
	merge_plan(merge);
	if (merge->source != NULL)
		take(locker, lock_source);

	merge->bearers = NIL;
	foreach(cell, merge_list_catalogs())
	{
		Bearers *bearers;

		locker->relid = lfirst_oid(cell);
		take(locker, lock_catalog);
		if ((bearers = merge_find_bearers(merge, locker->relid)) != NULL)
			merge->bearers = lappend(merge->bearers, bearers);
	}
}

static void
lock_bearers(Locker *locker, const Bearers *bearers)
{
	ListCell *cell;

	locker->catalog = bearers->catalog;
	foreach(cell, bearers->ids)
	{
		locker->id = lfirst(cell);
		take(locker, lock_product);
	}
}

static void
set_timeout(const char *name, long milliseconds)
{
	(void) set_config_option(name, psprintf("%ld", Max(milliseconds, 1)), PGC_SUSET,
							 PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
}

/* Not past the caller's lock_timeout, or what is left of it. */
static void
limit_waits(const Locker *locker, int milliseconds)
{
	long left =
		locker->deadline != 0 ?
			TimestampDifferenceMilliseconds(GetCurrentTimestamp(), locker->deadline) :
			LockTimeout;

	if (LockTimeout == 0)
		left = milliseconds;
	set_timeout("lock_timeout", Min(left, milliseconds));
}

static bool
lock_all(void *argument)
{
	Locker *locker = argument;
	int settings = NewGUCNestLevel();
	bool is_patient = locker->failures >= BRIEF_ATTEMPTS;
	ListCell *cell;

	locker->may_give_way = false;
	if (locker->deadline != 0)
		limit_waits(locker, LockTimeout);
	locker->step(locker);

	MemoryContextReset(locker->found);
	SPI_connect();
	MemoryContextSwitchTo(locker->found);
	locker->may_give_way = true;
	limit_waits(locker, is_patient ? LONG_WAIT_MS : BRIEF_WAIT_MS);
	if (is_patient)
		set_timeout("deadlock_timeout", BRIEF_WAIT_MS);

	find_bearers(locker);
	foreach(cell, locker->merge->bearers)
		lock_bearers(locker, lfirst(cell));
	SPI_finish();
	AtEOXact_GUC(true, settings);
	return true;
}

/* Returns false, with no lock left, if it had to give way. */
static bool
try_locking(Locker *locker)
{
	MemoryContext caller = CurrentMemoryContext;
	volatile bool locked = false;

	PG_TRY();
	{
		trial_run(lock_all, locker);
		locked = true;
	}
	PG_CATCH();
	{
		if (!locker->may_give_way || (geterrcode() != ERRCODE_LOCK_NOT_AVAILABLE &&
									  geterrcode() != ERRCODE_T_R_DEADLOCK_DETECTED))
			PG_RE_THROW();
		MemoryContextSwitchTo(caller);
		FlushErrorState();
	}
	PG_END_TRY();
	return locked;
}

void
merge_lock(Merge *merge)
{
	Locker locker = {.merge = merge,
					 .found =
						 AllocSetContextCreate(CurrentMemoryContext, "sku_store merge",
											   ALLOCSET_DEFAULT_SIZES),
					 .step = lock_definitions};

	while (!try_locking(&locker))
	{
		CHECK_FOR_INTERRUPTS();
		if (LockTimeout > 0 && locker.deadline == 0)
			locker.deadline = TimestampTzPlusMilliseconds(GetCurrentTimestamp(),
														  LockTimeout - BRIEF_WAIT_MS);
		if (locker.deadline != 0 && GetCurrentTimestamp() >= locker.deadline)
			ereport(ERROR, errcode(ERRCODE_LOCK_NOT_AVAILABLE),
					errmsg("canceling statement due to lock timeout"));
		if (++locker.failures == MAX_ATTEMPTS)
			ereport(
				ERROR, errcode(ERRCODE_LOCK_NOT_AVAILABLE),
				errmsg("could not lock the products to merge in %d attempts",
					   MAX_ATTEMPTS),
				errdetail("Each time, another transaction kept one of them locked."),
				errhint(
					"Merge when the shop is quieter, or end its transactions sooner."));
	}
}
