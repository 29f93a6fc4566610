/*
 * table.h
 *		A catalog table, and reading and writing its products one by one.
 */
#ifndef SKU_STORE_TABLE_H
#define SKU_STORE_TABLE_H

#include "datatype/timestamp.h"
#include "utils/array.h"

#include "document/product.h"
#include "filter/filter.h"
#include "keys/settings.h"
#include "support/statement.h"

/* Why a call writes, for the ledger.  The first three state a stock; the others move
 * it. */
typedef enum Reason
{
	REASON_EDIT,
	REASON_COUNT,
	REASON_IMPORT,
	REASON_INCREMENT, /* an edit by $inc */
	REASON_SALE,
	REASON_RESTOCK,
	REASON_ADJUST,
	REASON_ORDER, /* what an amendment gives back is recorded as a return */
	REASON_RETURN,
	REASON_EXPIRY,
	REASON_SHIP
} Reason;

typedef struct Cause
{
	Reason reason;
	const char *key;			   /* an order id or request id, or NULL */
	const TimestampTz *counted_at; /* of a count that is older than the call */
} Cause;

/* A catalog as one call has opened it. */
typedef struct Catalog
{
	Oid relid;
	Oid owner;
	char *name;	 /* qualified and quoted, for SQL texts */
	bool waited; /* for its lock; until a search has taken account of that */
	const Settings *settings;
	Cause cause; /* of the writes that are made through this struct */
} Catalog;

typedef struct StoredProduct
{
	Jsonb *doc;
	int64 version;
	ItemPointerData row; /* valid if it was locked directly */
} StoredProduct;

typedef enum PutOutcome
{
	PUT_CREATED,
	PUT_UPDATED,
	PUT_UNCHANGED,
	PUT_CONFLICT
} PutOutcome;

/* What an insert does about an id that is taken. */
typedef enum OnConflict
{
	CONFLICT_FAILS,
	CONFLICT_SKIPS /* and locks the stored row, in its turn among the new ones */
} OnConflict;

/* table.c: qualified and quoted */
extern char *table_sql_name(Relation table);

/* table.c: locks the table against DDL; an error if it is not a catalog */
extern Catalog *catalog_open(Oid relid);
extern Catalog *catalog_open_any_format(Oid relid); /* only to upgrade it */
extern ArrayType *catalog_key_fields(const Catalog *catalog);
extern int catalog_max_skus(const Catalog *catalog);

/* table.c: a location's place in the list, or an error; and its code, or NULL */
extern int catalog_location(const Catalog *catalog, const char *code);
extern const char *catalog_location_code(const Catalog *catalog, int location);

/*
 * snapshot.c: statement_search() for a stable function that reads the catalog.  All
 * such statements of a query share a snapshot, which no rewrite has emptied.
 */
extern uint64 catalog_search(Catalog *catalog, const char *sql, const Args *args,
							 DestReceiver *dest);
extern void catalog_search_by_index(Catalog *catalog, const char *sql, const Args *args,
									DestReceiver *dest);
extern uint64 catalog_search_in_order(Catalog *catalog, const char *sql,
									  const Args *args);
extern void catalog_push_snapshot(Catalog *catalog); /* that one, as the active one */

/*
 * read.c: these need an SPI connection.  To lock several products, sort their ids
 * bytewise (COLLATE "C").  False means that the product is gone or hidden by a policy.
 * Trust no other statement for that: it can miss a product that is being replaced.
 */
extern bool catalog_read_product(const Catalog *catalog, const char *id,
								 StoredProduct *stored);
extern bool catalog_lock_product(const Catalog *catalog, const char *id,
								 StoredProduct *stored); /* FOR NO KEY UPDATE */
extern bool catalog_pin_product(const Catalog *catalog,
								const char *id); /* FOR KEY SHARE */

/* write.c: these need an SPI connection too.  An insert returns whether it was made. */
extern bool catalog_insert_product(const Catalog *catalog, const char *id,
								   const Jsonb *doc, OnConflict on_conflict,
								   int64 *version);
extern int64 catalog_write_product(const Catalog *catalog, const char *id,
								   const StoredProduct *locked,
								   const Jsonb *doc); /* returns the new version */
pg_noreturn extern void catalog_report_skipped_write(const Catalog *catalog,
													 const char *id);

/* write.c: leaves the ids that it inserted in SPI_tuptable, and counts them */
extern uint64 catalog_insert_products(const Catalog *catalog, Datum *ids, Datum *docs,
									  int count, OnConflict on_conflict);

/*
 * write.c: restocks a tracked SKU, or sells negative units; false if it cannot.  A
 * direct write then leaves the row that it refused in "result", perhaps unlocked.
 */
extern bool catalog_move_stock(const Catalog *catalog, const char *id,
							   const char *sku_id, int64 units, StoredProduct *result);

/* write.c: whether one of our calls in this session is writing a product of that id */
extern bool catalog_is_writing(const char *id);

/*
 * write.c: for the ledger's trigger, the cause of a row's change.  Ask once for
 * each.
 */
extern Cause catalog_take_cause(Oid catalog, const char *id);

/*
 * condition.c: SQL that holds for exactly the rows that match, and that the
 * indexes can serve.  "filter" is "source" compiled.  Adds to "args".
 */
extern char *catalog_condition(Jsonb *source, const Filter *filter, Args *args);

#endif /* SKU_STORE_TABLE_H */
