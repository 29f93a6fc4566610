/*
 * flash.c
 *		flash_decrement(): a sale that lets go of its row before the WAL flush.
 *
 * An ordinary commit keeps its row locks until its WAL is on disk, so buyers of
 * one SKU get one flush each.  Here the sale commits asynchronously and waits
 * afterwards, so that one flush serves everyone who queued behind it.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog.h"
#include "executor/spi.h"
#include "funcapi.h"
#include "utils/guc.h"

#include "orders/sale.h"
#include "stock/durable.h"
#include "support/citus.h"

PG_FUNCTION_INFO_V1(sku_flash_decrement);

static bool
has_written(void)
{
	return TransactionIdIsValid(GetTopTransactionIdIfAny());
}

/* A procedure that calls us after writes of its own wants them to stay together. */
static bool
may_commit(FunctionCallInfo fcinfo)
{
	return fcinfo->context && IsA(fcinfo->context, CallContext) &&
		   !castNode(CallContext, fcinfo->context)->atomic && !IsSubTransaction() &&
		   !has_written();
}

/*
 * A standby reports its replay only of commits made under remote_apply.  Citus
 * must have its commit on disk before it tells the workers to follow.
 */
static bool
may_flush_late(void)
{
	return synchronous_commit != SYNCHRONOUS_COMMIT_REMOTE_APPLY &&
		   !citus_is_installed();
}

static void
commit_then_wait(bool flush_late)
{
	bool writes_commit_record = has_written();

	if (flush_late)
		set_config_option("synchronous_commit", "off", PGC_USERSET, PGC_S_SESSION,
						  GUC_ACTION_LOCAL, true, 0, false);
	SPI_commit();

	/* A refusal wrote nothing, but may rest on sales that are still waiting. */
	if (writes_commit_record)
		durable_wait_for_commit(XactLastCommitEnd);
	else
		durable_wait(durable_end_of_wal());
}

Datum
sku_flash_decrement(PG_FUNCTION_ARGS)
{
	bool commit = may_commit(fcinfo);
	bool flush_late = may_flush_late(); /* asked now, while the row is not ours */
	StockResult result;
	TupleDesc columns;

	SPI_connect_ext(commit ? SPI_OPT_NONATOMIC : 0);
	result = sale_run(fcinfo, REASON_SALE);
	if (commit)
		commit_then_wait(flush_late);
	SPI_finish();

	get_call_result_type(fcinfo, NULL, &columns);
	return HeapTupleGetDatum(
		heap_form_tuple(BlessTupleDesc(columns), result.values, result.nulls));
}
