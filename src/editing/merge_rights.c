/*
 * merge_rights.c
 *		Whose rights a merge uses on each catalog.
 *
 * It changes only what its caller could, and is refused if that is not all.  To find
 * out, the catalog's owner does the looking where the caller might miss a product.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/lsyscache.h"

#include "editing/merge.h"

void
merge_refuse(const Merge *merge, const Catalog *catalog, const char *reason)
{
	ereport(
		ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
		errmsg("permission denied to merge values of attribute \"%s\" in catalog %s",
			   merge->attr, catalog->name),
		errdetail_internal("%s", reason),
		errhint(
			"A merge changes every catalog or none. Run it as a role that can update them all."));
}

static FormerRole
become_owner(const Catalog *catalog)
{
	return access_become(catalog->owner, get_rel_namespace(catalog->relid),
						 SECURITY_NOFORCE_RLS | SECURITY_RESTRICTED_OPERATION);
}

/*
 * A merge visits catalogs that its caller never named.  So a superuser steps down,
 * as for VACUUM, and lends nothing to their triggers and index expressions.
 */
FormerRole
merge_become_writer(const Catalog *catalog)
{
	if (superuser() && !superuser_arg(catalog->owner) && access_owner_sees_all(catalog))
		return become_owner(catalog);
	return access_become(GetUserId(), InvalidOid, 0);
}

FormerRole
merge_become_seeker(const Merge *merge, const Catalog *catalog)
{
	if (access_can_update(catalog) && !access_has_policies(catalog))
		return merge_become_writer(catalog);
	if (!access_owner_sees_all(catalog))
		merge_refuse(merge, catalog,
					 "Its row-level security is forced, so products may be hidden.");
	return become_owner(catalog);
}
