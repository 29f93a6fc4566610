/*
 * companion.c
 *		Finding a catalog's companion tables, and running SQL on them.
 *
 * The link is a constraint trigger on the companion, FROM the catalog, that
 * never fires; see sql/install/71_companions.sql.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_type.h"
#include "common/hashfn.h"
#include "utils/builtins.h"
#include "utils/hsearch.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "table/companion.h"
#include "table/snapshot.h"

/* An attempt fails only if the key is purged between our INSERT and our SELECT. */
#define MAX_CLAIM_ATTEMPTS 10

#define LAST_SEEN_SLOTS 1024

typedef struct LastSeen
{
	Oid catalog;
	Oid companion;
	char kind[16];
} LastSeen;

/*
 * Where the companion was last found.  Each use checks it, so it needs no invalidation.
 */
static LastSeen *
last_seen(const Catalog *catalog, const char *kind)
{
	static LastSeen slots[LAST_SEEN_SLOTS];

	return &slots[(murmurhash32(catalog->relid) + string_hash(kind, NAMEDATALEN)) %
				  LAST_SEEN_SLOTS];
}

static Oid
look_up(const Catalog *catalog, const char *kind)
{
	Args args = {0};

	args_add(&args, REGCLASSOID, ObjectIdGetDatum(catalog->relid));
	args_add_text(&args, kind);
	statement_run("SELECT sku_store.companion($1, $2)", &args);
	return result_is_null(0, 1) ? InvalidOid : DatumGetObjectId(result_datum(0, 1));
}

static bool
is_linked(Relation table, const Catalog *catalog)
{
	const TriggerDesc *triggers = table->trigdesc;

	for (int i = 0; triggers && i < triggers->numtriggers; i++)
		if (triggers->triggers[i].tgconstrrelid == catalog->relid &&
			!triggers->triggers[i].tgisinternal)
			return true;
	return false;
}

/* Locks the table against DDL, and fills in its name and owner. */
static bool
try_open(Companion *companion, Oid relid)
{
	Relation table =
		OidIsValid(relid) ? try_relation_open(relid, AccessShareLock) : NULL;
	bool linked;

	if (table == NULL)
		return false;
	linked = is_linked(table, companion->catalog);
	companion->owner = table->rd_rel->relowner;
	companion->name = table_sql_name(table);
	relation_close(table, NoLock);
	if (linked)
		snapshot_require_rows(relid);
	return linked;
}

Companion *
companion_open(const Catalog *catalog, const char *kind, Access access)
{
	Companion *companion = palloc(sizeof(Companion));
	LastSeen *seen = last_seen(catalog, kind);
	Oid relid = seen->companion;

	access_require(catalog, access);
	companion->catalog = catalog;
	companion->access = access;
	if (seen->catalog != catalog->relid || strcmp(seen->kind, kind) != 0 ||
		!try_open(companion, relid))
	{
		relid = look_up(catalog, kind);
		*seen = (LastSeen){.catalog = catalog->relid, .companion = relid};
		strlcpy(seen->kind, kind, sizeof(seen->kind));
		if (!try_open(companion, relid))
			ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
					errmsg("catalog %s has no table of %s", catalog->name, kind),
					errhint("Restore it, or make an empty one with "
							"sku_store.create_companions(%s).",
							quote_literal_cstr(catalog->name)));
	}
	if (access == ACCESS_READ)
		access_require_reading(catalog, kind, relid);
	return companion;
}

bool
companion_exists(const Catalog *catalog, const char *kind)
{
	return OidIsValid(look_up(catalog, kind));
}

uint64
companion_run(const Companion *companion, const char *sql, const Args *args)
{
	return access_run_in(companion->owner, get_rel_namespace(companion->catalog->relid),
						 sql, args, NULL);
}

void
companion_search(const Companion *companion, const char *sql, const Args *args,
				 DestReceiver *dest)
{
	access_run_in(companion->owner, InvalidOid, sql, args, dest);
}

void
companion_report_skipped_write(const Companion *companion, const char *key)
{
	ereport(ERROR, errcode(ERRCODE_TRIGGERED_ACTION_EXCEPTION),
			errmsg("the record of \"%s\" was not written", key),
			errdetail("A trigger on table %s skipped the row, or changed its key.",
					  companion->name));
}

void
companion_write(const Companion *companion, const char *key, const char *sql,
				const Args *args)
{
	if (companion_run(companion, sql, args) == 0)
		companion_report_skipped_write(companion, key);
}

void
companion_limit_attempts(const Companion *companion, const char *key, int attempts)
{
	if (attempts >= MAX_CLAIM_ATTEMPTS)
		companion_report_skipped_write(companion, key);
}
