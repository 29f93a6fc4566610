/*
 * durable.c
 *		Waiting for WAL to reach the disk and the synchronous standbys.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "access/xlog_internal.h"
#include "miscadmin.h"
#include "replication/syncrep.h"
#include "replication/walsender.h"
#include "replication/walsender_private.h"
#include "storage/latch.h"
#include "storage/lwlock.h"
#include "utils/wait_event.h"

#include "stock/durable.h"
#include "support/compat.h"

#define LONGEST_NAP_MS 32

/*
 * The insert position is where the next record starts.  On a new page that is
 * past the page's header, which nobody has written and no flush can reach.
 */
XLogRecPtr
durable_end_of_wal(void)
{
	XLogRecPtr next = GetXLogInsertRecPtr();

	if (XLogSegmentOffset(next, wal_segment_size) == SizeOfXLogLongPHD)
		return next - SizeOfXLogLongPHD;
	if (next % XLOG_BLCKSZ == SizeOfXLogShortPHD)
		return next - SizeOfXLogShortPHD;
	return next;
}

void
durable_wait_for_commit(XLogRecPtr end)
{
	if (synchronous_commit == SYNCHRONOUS_COMMIT_OFF)
		return;
	XLogFlush(end);

	/* "Not a commit" asks for at most a flush: standbys report no other replay. */
	HOLD_INTERRUPTS();
	SyncRepWaitForLSN(end, false);
	RESUME_INTERRUPTS();
}

static bool
standbys_lack(XLogRecPtr end)
{
	int mode = synchronous_commit == SYNCHRONOUS_COMMIT_REMOTE_WRITE ?
				   SYNC_REP_WAIT_WRITE :
				   SYNC_REP_WAIT_FLUSH;
	bool lack;

	if (!SyncRepRequested() || !compat_sync_standbys_defined())
		return false;
	LWLockAcquire(SyncRepLock, LW_SHARED);
	lack = WalSndCtl->lsn[mode] < end;
	LWLockRelease(SyncRepLock);
	return lack;
}

/* The queue in which commits wait takes a cancel request for leave to answer. */
void
durable_wait(XLogRecPtr end)
{
	if (synchronous_commit != SYNCHRONOUS_COMMIT_OFF)
		XLogFlush(end);
	for (long nap = 1; standbys_lack(end); nap = Min(2 * nap, LONGEST_NAP_MS))
	{
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, nap,
						 WAIT_EVENT_SYNC_REP);
		ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
	}
	durable_wait_for_commit(end);
}
