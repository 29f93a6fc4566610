/*
 * companion.h
 *		The tables beside a catalog that hold its orders, request keys and ledger.
 *
 * Callers have grants on the catalog only.  We check those, and its row-level
 * security, and then reach the companions as their owner.  All of this needs an
 * SPI connection.
 *
 * To rule out deadlocks, every call locks a request key first, then orders, then
 * products in id order.  A new order's row is inserted last, and nobody who has
 * written that row waits for a product.
 */
#ifndef SKU_STORE_COMPANION_H
#define SKU_STORE_COMPANION_H

#include "table/table.h"

typedef enum Access
{
	ACCESS_RECORD, /* beside a statement on the catalog, which has its own checks */
	ACCESS_READ,   /* checked by access_require_reading() */
	ACCESS_WRITE,
	ACCESS_PURGE
} Access;

typedef struct Companion
{
	const Catalog *catalog;
	Access access;
	Oid owner;
	char *name; /* qualified and quoted, for SQL texts */
} Companion;

/* A product that a record names */
typedef struct ProductRef
{
	const char *id;
	const char *identity; /* of one of its SKUs; NULL for whichever has the id */
} ProductRef;

/* What access_resume() restores after access_become(). */
typedef struct FormerRole
{
	Oid role;
	int security; /* SECURITY_ flags */
	int settings; /* the nesting level */
} FormerRole;

/* companion.c: "kind" is one of sku_store.companion_kinds() */
extern Companion *companion_open(const Catalog *catalog, const char *kind,
								 Access access);
extern bool companion_exists(const Catalog *catalog, const char *kind);
extern uint64 companion_run(const Companion *companion, const char *sql,
							const Args *args);

/* companion.c: as statement_search(), with the active snapshot */
extern void companion_search(const Companion *companion, const char *sql,
							 const Args *args, DestReceiver *dest);

/* companion.c: changes the row of a key that we hold; an error if there is none */
extern void companion_write(const Companion *companion, const char *key,
							const char *sql, const Args *args);

pg_noreturn extern void companion_report_skipped_write(const Companion *companion,
													   const char *key);

/* companion.c: ends a loop that could neither insert a key nor read its row */
extern void companion_limit_attempts(const Companion *companion, const char *key,
									 int attempts);

/* access.c */
extern void access_require(const Catalog *catalog, Access access);
extern void access_require_reading(const Catalog *catalog, const char *kind,
								   Oid companion);
extern bool access_can_update(const Catalog *catalog);
extern FormerRole access_become(Oid role, Oid schema, int security);
extern void access_resume(FormerRole former);
extern uint64 access_run_as(Oid role, const char *sql, const Args *args);
extern uint64 access_run_in(Oid role, Oid schema, const char *sql, const Args *args,
							DestReceiver *search_dest); /* NULL unless a search */
extern bool access_has_policies(const Catalog *catalog);
extern bool access_owner_sees_all(const Catalog *catalog);
extern bool access_permits_products(const Companion *companion, List *products);

#endif /* SKU_STORE_COMPANION_H */
