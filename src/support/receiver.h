/*
 * receiver.h
 *		Taking the rows of a statement one at a time, so that none is kept.
 */
#ifndef SKU_STORE_RECEIVER_H
#define SKU_STORE_RECEIVER_H

#include "fmgr.h"
#include "tcop/dest.h"

/* Runs in a memory context that is reset after each row. */
typedef void (*RowVisitor)(Datum *columns, void *context);

/* Skips rows that have a null. */
extern DestReceiver *receiver_visiting(RowVisitor visit, void *context);

/* Starts the result of a set-returning function, and adds the rows to it. */
extern DestReceiver *receiver_returning(FunctionCallInfo fcinfo);

#endif /* SKU_STORE_RECEIVER_H */
