/*
 * publications.c
 *		Whether logical replication lets a table be updated.
 */
#include "postgres.h"

#include "access/relation.h"
#include "fmgr.h"
#include "utils/rel.h"

#include "support/compat.h"
#include "table/publications.h"

PG_FUNCTION_INFO_V1(sku_publications_allow_update);

/* The test of CheckCmdReplicaIdentity(), without its errors. */
bool
publications_allow_update(Relation table)
{
	PublicationDesc published;

	RelationBuildPublicationDesc(table, &published);
	return compat_publishes_identity(&published) &&
		   (!published.pubactions.pubupdate ||
			table->rd_rel->relreplident == REPLICA_IDENTITY_FULL ||
			OidIsValid(RelationGetReplicaIndex(table)));
}

Datum
sku_publications_allow_update(PG_FUNCTION_ARGS)
{
	Relation table = try_relation_open(PG_GETARG_OID(0), AccessShareLock);
	bool allowed;

	if (table == NULL)
		PG_RETURN_NULL();
	allowed = publications_allow_update(table);
	relation_close(table, AccessShareLock);
	PG_RETURN_BOOL(allowed);
}
