/*
 * ledger.h
 *		The companion table that records every change of stock.
 *
 * A trigger writes it, so plain SQL is recorded too.  Our own calls only say why they
 * write.  All of this needs an SPI connection.
 */
#ifndef SKU_STORE_LEDGER_H
#define SKU_STORE_LEDGER_H

#include "datatype/timestamp.h"

#include "stock/lines.h"
#include "table/companion.h"

/* The time of a count that is as recent as the call which brings it. */
#define COUNTED_NOW DT_NOEND

typedef enum Reason
{
	REASON_EDIT,
	REASON_SALE,
	REASON_ORDER, /* what an amendment gives back is recorded as a return */
	REASON_RETURN,
	REASON_EXPIRY,
	REASON_RESTOCK,
	REASON_COUNT,
	REASON_IMPORT
} Reason;

typedef struct Cause
{
	Reason reason;
	const char *key;		/* an order id or request id, or NULL */
	bool is_hold;			/* the units stay on the shelf */
	bool is_count;			/* no unit moves: the books are put right */
	TimestampTz counted_at; /* if it is a count */
} Cause;

/*
 * ledger.c: names the cause of the writes that follow, until the current memory
 * context goes, as SPI's does at SPI_finish().  What users' triggers write is an edit.
 */
extern void ledger_set_cause(const Catalog *catalog, Cause cause);

/* ledger.c: NULL unless the ledger is on; this asks for no privilege */
extern Companion *ledger_open(const Catalog *catalog);

/* ledger.c: for reading; an error that names "what" needs it, if it is off */
extern Companion *ledger_require(const Catalog *catalog, const char *what);

/* ledger.c: records the change of one locked row; either document may be NULL */
extern void ledger_record(const Companion *ledger, const char *id, Jsonb *old_doc,
						  Jsonb *new_doc);

/* ledger.c: these record what changes no stock, and do nothing without a ledger */
extern void ledger_note_count(const Companion *ledger, const char *id,
							  const char *sku_id);
extern void ledger_note_confirmed(const Companion *ledger, List *held_lines);
extern void ledger_note_written_off(const Companion *ledger, List *returned_lines);

/* history.c: folds each SKU's old entries into one; $1 of "cutoff" is the time */
extern void history_fold(const Catalog *catalog, const Args *cutoff);

#endif /* SKU_STORE_LEDGER_H */
