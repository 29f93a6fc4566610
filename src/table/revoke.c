/*
 * revoke.c
 *		What is revoked on a catalog is revoked on its partitions too.
 *
 * GRANT ... ON ALL TABLES reaches the partitions, which would stay a way to
 * the products.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "commands/event_trigger.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"

#include "keys/layout.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_follow_revoke);

/* Those that the caller does not own are left for check_catalog() to report. */
static List *
partitions_of_catalog(Oid relid)
{
	List *names = NIL;
	ListCell *cell;
	Layout layout;

	if (get_rel_relkind(relid) != RELKIND_PARTITIONED_TABLE)
		return NIL;
	foreach(cell, find_all_inheritors(relid, AccessShareLock, NULL))
	{
		Relation table = relation_open(lfirst_oid(cell), AccessShareLock);

		if (lfirst_oid(cell) != relid && layout_read(table, &layout) &&
			has_privs_of_role(GetUserId(), table->rd_rel->relowner))
			names = lappend(
				names, makeRangeVar(get_namespace_name(RelationGetNamespace(table)),
									pstrdup(RelationGetRelationName(table)), -1));
		relation_close(table, NoLock);
	}
	return names;
}

Datum
sku_follow_revoke(PG_FUNCTION_ARGS)
{
	GrantStmt *revoke;
	List *partitions = NIL;
	ListCell *cell;

	if (!CALLED_AS_EVENT_TRIGGER(fcinfo))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_EVENT_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("follow_revoke() must be called as an event trigger"));

	/* A dump states each partition's grants itself. */
	revoke = (GrantStmt *) ((EventTriggerData *) fcinfo->context)->parsetree;
	if (!IsA(revoke, GrantStmt) || revoke->is_grant || call_is_restoring() ||
		revoke->targtype != ACL_TARGET_OBJECT || revoke->objtype != OBJECT_TABLE)
		PG_RETURN_VOID();

	foreach(cell, revoke->objects)
		partitions = list_concat(partitions, partitions_of_catalog(RangeVarGetRelid(
												 lfirst(cell), NoLock, true)));
	if (partitions != NIL)
	{
		revoke = copyObjectImpl(revoke);
		revoke->objects = partitions;
		ExecuteGrantStmt(revoke);
	}
	PG_RETURN_VOID();
}
