/*
 * spellings.h
 *		The vocabulary as filters see it: the same throughout a statement.
 */
#ifndef SKU_STORE_SPELLINGS_H
#define SKU_STORE_SPELLINGS_H

#include "datatype/timestamp.h"
#include "nodes/pg_list.h"

/* Tells statements apart, those within a function too.  A cursor is one statement. */
typedef struct Moment
{
	TimestampTz began;
	TransactionId xmax;
	int64 running;
	CommandId command;
} Moment;

/* Sets *moment to the present one, and returns whether it was another. */
extern bool moment_advance(Moment *moment);

/* As in vocabulary.h.  An attribute's name has no "attr". */
extern uint64 spellings_generation(void);
extern char *spellings_resolve(const char *attr, const char *spelling, int len);
extern const List *spellings_merged(const char *attr); /* good until the next call */

/* Goes on as if a new statement had begun. */
extern void spellings_renew(void);

#endif /* SKU_STORE_SPELLINGS_H */
