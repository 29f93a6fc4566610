/*
 * worker.c
 *		The life of a worker: it sleeps until an alarm, visits one database, and exits.
 */
#include "postgres.h"

#include <unistd.h>

#include "common/relpath.h"
#include "miscadmin.h"
#include "postmaster/bgworker.h"
#include "postmaster/interrupt.h"
#include "storage/ipc.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"

#include "clock/clock.h"

PG_FUNCTION_INFO_V1(sku_clock_has_worker);

PGDLLEXPORT void sku_clock_main(Datum arg);

/* Connecting would tell too, but with an error in the log. */
static bool
is_dropped(const Alarm *alarm)
{
	return access(GetDatabasePath(alarm->database, alarm->tablespace), F_OK) != 0;
}

static void
connect_to(Oid database)
{
	/* What a crash loses is due again, so no commit need wait for the disk. */
	static const char *const settings[][2] = {
		{"synchronous_commit", "off"},
		{"default_transaction_isolation", "read committed"},
		{"row_security", "on"},
	};

	BackgroundWorkerInitializeConnectionByOid(database, InvalidOid, 0);
	for (int i = 0; i < (int) lengthof(settings); i++)
		SetConfigOption(settings[i][0], settings[i][1], PGC_SUSET, PGC_S_OVERRIDE);
}

void
sku_clock_main(Datum arg)
{
	TimestampTz next = DT_NOEND;
	Alarm alarm;

	pqsignal(SIGHUP, SignalHandlerForConfigReload);
	pqsignal(SIGTERM, die);
	BackgroundWorkerUnblockSignals();

	if (!alarm_await(&alarm))
		return;
	if (!is_dropped(&alarm))
	{
		connect_to(alarm.database);
		next = visit_database();
	}
	if (!alarm_end_visit(next))
		proc_exit(1);
}

Datum
sku_clock_has_worker(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(alarm_ask_for_visit());
}
