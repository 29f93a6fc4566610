/*
 * statement.h
 *		SQL that we run for the caller, prepared once per backend.
 *
 * Statements are cached by their text.  A text is built from a table's present
 * name while the table is locked, so a rename simply leads to another entry.
 * The caller's search_path is in force: qualify every function, type and
 * operator.  All of this needs an SPI connection; rows come in SPI_tuptable.
 */
#ifndef SKU_STORE_STATEMENT_H
#define SKU_STORE_STATEMENT_H

#include "executor/spi.h"
#include "utils/jsonb.h"

#define MAX_STATEMENT_ARGS 16

/* Start from "Args args = {0}". */
typedef struct Args
{
	int count;
	Oid types[MAX_STATEMENT_ARGS];
	Datum values[MAX_STATEMENT_ARGS];
	bool nulls[MAX_STATEMENT_ARGS];
} Args;

/* Each returns the new parameter's number.  A NULL pointer binds SQL's NULL. */
extern int args_add(Args *args, Oid type, Datum value);
extern int args_add_null(Args *args, Oid type);
extern int args_add_text(Args *args, const char *value);
extern int args_add_jsonb(Args *args, const Jsonb *value);
extern int args_add_int64(Args *args, int64 value);

/* The elements are of a type of variable length, such as text or jsonb. */
extern int args_add_array(Args *args, Oid element_type, Datum *elements, int count);

/* Binds a document that is known to be valid, so the domain does not check it again. */
extern int args_add_product(Args *args, const Jsonb *product);

/*
 * For volatile functions: takes a new snapshot once the tables are locked.  The plan
 * is kept, and uses an index wherever one serves.  Returns the number of rows.
 */
extern uint64 statement_run(const char *sql, const Args *args);

/*
 * Likewise, for a SELECT whose locking clause is there only to bring in the UPDATE
 * policies of its one table.  It locks no row, needs no UPDATE privilege and runs on a
 * standby, unless Citus manages the table.
 */
extern uint64 statement_run_unlocked(const char *sql, const Args *args);

/*
 * As statement_run(), but plans for these very arguments and the tables'
 * present size.
 */
extern uint64 statement_search_latest(const char *sql, const Args *args);

/*
 * For stable functions, through catalog_search(): plans in that way too, and uses the
 * active snapshot.  Rows go to "dest", or to SPI_tuptable if that is NULL.
 */
extern uint64 statement_search(const char *sql, const Args *args, DestReceiver *dest);

/* Likewise, but with a kept plan that reads an index. */
extern void statement_search_by_index(const char *sql, const Args *args,
									  DestReceiver *dest);

/* Likewise, but with a kept plan that reads an index in the order asked for. */
extern uint64 statement_search_in_order(const char *sql, const Args *args);

/* A column, from 1, of a row of SPI_tuptable.  A null is an error. */
extern Datum result_datum(uint64 row, int column);
extern bool result_is_null(uint64 row, int column);

extern void statement_planner_install(void);

#endif /* SKU_STORE_STATEMENT_H */
