/*
 * merge_locks.c
 *		Taking all the locks of a merge without causing a deadlock.
 *
 * No order of locking suits every transaction: a save locks its product before it
 * learns which values it needs, and a user's may span catalogs.  So a merge waits only
 * briefly while it holds anything.  If that is not enough it lets go of everything,
 * waits for the obstacle alone, and starts again.
 */
#include "postgres.h"

#include "catalog/pg_inherits.h"
#include "miscadmin.h"
#include "storage/lmgr.h"
#include "storage/proc.h"
#include "utils/guc.h"
#include "utils/memutils.h"

#include "editing/merge.h"
#include "support/trial.h"
#include "vocabulary/vocabulary.h"

/* Several brief waits fit in before one who waits for us suspects a deadlock. */
#define BRIEF_WAIT_MS Max(DeadlockTimeout / 5, 1)

typedef struct Locker Locker;
typedef void (*LockStep)(const Locker *);

struct Locker
{
	Merge *merge;
	MemoryContext found; /* what one attempt finds */
	bool is_brief;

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

static bool
lock_all(void *argument)
{
	Locker *locker = argument;
	int settings = NewGUCNestLevel();
	ListCell *cell;

	locker->is_brief = false;
	locker->step(locker);

	MemoryContextReset(locker->found);
	SPI_connect();
	MemoryContextSwitchTo(locker->found);
	locker->is_brief = LockTimeout == 0 || LockTimeout > BRIEF_WAIT_MS;
	if (locker->is_brief)
		(void) set_config_option("lock_timeout", psprintf("%d", BRIEF_WAIT_MS),
								 PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
								 false);

	find_bearers(locker);
	foreach(cell, locker->merge->bearers)
		lock_bearers(locker, lfirst(cell));
	SPI_finish();
	AtEOXact_GUC(true, settings);
	return true;
}

/* Returns false, with no lock left, if a brief wait ran out. */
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
		if (!locker->is_brief || geterrcode() != ERRCODE_LOCK_NOT_AVAILABLE)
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
		CHECK_FOR_INTERRUPTS();
}
