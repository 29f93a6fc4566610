/*
 * direct.h
 *		Locking and writing a product through the table access method.
 *
 * Setting up the executor costs more than the write itself.  These do what the SQL
 * statement would do, or else decline, and the caller then runs that statement.
 */
#ifndef SKU_STORE_DIRECT_H
#define SKU_STORE_DIRECT_H

#include "nodes/execnodes.h"

#include "keys/layout.h"
#include "table/table.h"

/* What an UPDATE of "doc" involves for one table. */
typedef struct DirectPlan
{
	const char *obstacle; /* why only SQL will do, or NULL */
	Layout layout;
	Oid primary_key;
	int max_skus;
	ArrayType *fields;
	bool fires_triggers;
	Oid can_move_stock; /* the statement would need the right to call these two */
	Oid move_stock;
	FmgrInfo check_row;
	FmgrInfo make_search_keys;
} DirectPlan;

typedef enum DirectResult
{
	DIRECT_DONE,
	DIRECT_NO_ROW, /* the guard does not hold; the result is the product as it is */
	DIRECT_DECLINED
} DirectResult;

/*
 * direct.c: like their namesakes in table.h; false means that the caller must use SQL
 */
extern bool direct_lock(const Catalog *catalog, const char *id, StoredProduct *stored);
extern bool direct_write(const Catalog *catalog, const char *id,
						 const StoredProduct *locked, const Jsonb *doc, int64 *version);
extern DirectResult direct_move_stock(const Catalog *catalog, const char *id,
									  const char *sku_id, int64 units,
									  StoredProduct *result);
extern void direct_define_setting(void);

/*
 * direct_store.c: false if another write has come first.  "doc_bytes" is the size of
 * the new document if the search keys stay as they are, and otherwise 0.
 */
extern bool direct_store(EState *estate, Relation table, TupleTableSlot *stored,
						 TupleTableSlot *next, Size doc_bytes);

/* direct_plan.c: the caller has locked the table, which may be partitioned */
extern DirectPlan *direct_plan(Relation table);
extern bool direct_trigger_fires(const Trigger *trigger); /* one of ours, afterwards */

#endif /* SKU_STORE_DIRECT_H */
