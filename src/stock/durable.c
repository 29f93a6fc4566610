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

#include "stock/durable.h"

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
durable_wait(XLogRecPtr end)
{
	if (synchronous_commit == SYNCHRONOUS_COMMIT_OFF)
		return;
	XLogFlush(end);

	/* "Not a commit" asks for at most a flush: standbys report no other replay. */
	HOLD_INTERRUPTS();
	SyncRepWaitForLSN(end, false);
	RESUME_INTERRUPTS();
}
