/*
 * request.h
 *		Request keys, which make a call safe to repeat.
 */
#ifndef SKU_STORE_REQUEST_H
#define SKU_STORE_REQUEST_H

#include "datatype/timestamp.h"

#include "stock/lines.h"
#include "table/companion.h"

#define MAX_KEY_BYTES 255

/* What a key is used for.  All but the function may be absent. */
typedef struct Call
{
	const char *function;
	const char *order_id;
	List *lines;
	const Interval *hold;
	const char *location;
} Call;

typedef struct Request
{
	Companion *table;
	const char *id;
	Jsonb *call;

	/* What the key was first used for; NULL if this is its first use. */
	Jsonb *first_call;
	Jsonb *first_answer;
} Request;

/* An order id or request id from the caller; NULL stays NULL. */
extern char *request_key_arg(FunctionCallInfo fcinfo, int argno, const char *name);
pg_noreturn extern void request_key_reused(const char *name, const char *key);

/* Whether the catalog's policies let the caller at a record of these lines. */
extern bool request_permits_lines(const Companion *companion, List *lines);

/*
 * Takes the key, or waits for whoever has it and reads their record.  A key that
 * was taken must be settled.
 */
extern Request *request_claim(const Catalog *catalog, const char *id, const Call *call);

/* Records an ok with its lines; after a refusal, frees the key. */
extern void request_settle(const Request *request, Outcome outcome, List *lines,
						   LineFormat format);

/* Whether the policies let the caller, who sent these lines, at the first answer. */
extern bool request_permits_replay(const Request *request, List *lines);

/* The lines of the first answer; an error if that was for another call. */
extern List *request_replay(const Request *request);

#endif /* SKU_STORE_REQUEST_H */
