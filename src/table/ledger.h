/*
 * ledger.h
 *		The companion table that records every change of stock.
 *
 * A trigger writes it, so plain SQL is recorded too.  Our own calls say why they write,
 * in their Catalog, and note what no document shows.  This needs an SPI connection.
 */
#ifndef SKU_STORE_LEDGER_H
#define SKU_STORE_LEDGER_H

#include "table/companion.h"

typedef struct LedgerEntry
{
	int location;  /* or ANY_LOCATION */
	bool is_note;  /* has no change or stock, and is no part of the history */
	bool is_count; /* makes older counts stale: of its location, or else of all */
	int32 change;
	int64 moved;
	int64 shelved;
	bool is_discard; /* an adjustment, whatever the cause of the call */
} LedgerEntry;

/* NULL unless the ledger is on; this asks for no privilege */
extern Companion *ledger_open(const Catalog *catalog);

/* For reading; an error that names "what" needs it, if it is off */
extern Companion *ledger_require(const Catalog *catalog, const char *what);

/* Records the change of one locked row; either product may be NULL. */
extern void ledger_record(const Companion *ledger, const char *id,
						  const JsonbValue *old, const JsonbValue *new);

/* "sku" is as the change has left it. */
extern void ledger_append(const Companion *ledger, const char *id, const Sku *sku,
						  const LedgerEntry *entry);
extern void ledger_note_count(const Companion *ledger, const char *id, const Sku *sku,
							  int location); /* "ledger" may be NULL */

#endif /* SKU_STORE_LEDGER_H */
