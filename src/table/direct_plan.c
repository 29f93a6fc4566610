/*
 * direct_plan.c
 *		Whether a table's definition lets us write its rows without the executor.
 *
 * It does if we know all that an UPDATE of "doc" would set off.  Anything else is an
 * obstacle.  Every DDL that matters here invalidates the table's relcache entry.
 */
#include "postgres.h"

#include "access/genam.h"
#include "access/sysattr.h"
#include "access/table.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "utils/builtins.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/partcache.h"
#include "utils/rel.h"

#include "support/citus.h"
#include "table/direct.h"
#include "table/publications.h"

PG_FUNCTION_INFO_V1(sku_direct_write_obstacle);

typedef enum Freshness
{
	PLAN_STALE,
	PLAN_BEING_MADE,
	PLAN_CURRENT
} Freshness;

typedef struct KeptPlan
{
	Oid relid;
	Freshness state;
	MemoryContext memory;
	DirectPlan plan;
} KeptPlan;

static HTAB *kept_plans;
static bool some_are_stale;

/* Assumes that session_replication_role is not "replica". */
static bool
fires_on_update(const Trigger *trigger)
{
	return TRIGGER_FOR_UPDATE(trigger->tgtype) &&
		   (trigger->tgenabled == TRIGGER_FIRES_ON_ORIGIN ||
			trigger->tgenabled == TRIGGER_FIRES_ALWAYS);
}

bool
direct_trigger_fires(const Trigger *trigger)
{
	return fires_on_update(trigger) && TRIGGER_FOR_AFTER(trigger->tgtype) &&
		   !OidIsValid(trigger->tgconstraint);
}

static bool
is_plain_and_ours(const Trigger *trigger)
{
	return TRIGGER_FOR_ROW(trigger->tgtype) && trigger->tgnattr == 0 &&
		   trigger->tgqual == NULL && !OidIsValid(trigger->tgconstraint) &&
		   trigger->tgoldtable == NULL && trigger->tgnewtable == NULL &&
		   get_func_namespace(trigger->tgfoid) == get_namespace_oid("sku_store", false);
}

/*
 * A foreign key that points here has nothing to do, since no key changes.  Nor has the
 * guard of promises, since a write that would wake it is declined.
 */
static const char *
examine_triggers(Relation table, DirectPlan *plan)
{
	const TriggerDesc *triggers = CopyTriggerDesc(table->trigdesc);
	bool raises_version = false;

	for (int i = 0; triggers && i < triggers->numtriggers; i++)
	{
		const Trigger *trigger = &triggers->triggers[i];
		bool is_ours = is_plain_and_ours(trigger);

		if (!fires_on_update(trigger) ||
			(trigger->tgisinternal &&
			 RI_FKey_trigger_type(trigger->tgfoid) == RI_TRIGGER_PK))
			continue;
		if (trigger->tgfoid == own_function("guard_promises", 0, NULL))
			continue;
		if (is_ours && direct_trigger_fires(trigger))
			plan->fires_triggers = true;
		else if (is_ours && TRIGGER_FOR_BEFORE(trigger->tgtype) &&
				 trigger->tgfoid == own_function("raise_version", 0, NULL))
			raises_version = true;
		else if (trigger->tgisinternal && OidIsValid(trigger->tgconstraint))
			return psprintf("has constraint %s", quote_identifier(get_constraint_name(
													 trigger->tgconstraint)));
		else
			return psprintf("has trigger %s", quote_identifier(trigger->tgname));
	}
	return raises_version ? NULL : "does not raise its versions";
}

static bool
is_column(const Node *node, AttrNumber column)
{
	return IsA(node, Var) && ((const Var *) node)->varattno == column;
}

static const char *
examine_constraints(Relation table, DirectPlan *plan)
{
	const TupleConstr *constraints = RelationGetDescr(table)->constr;

	for (int i = 0; i < constraints->num_check; i++)
	{
		const FuncExpr *call = stringToNode(constraints->check[i].ccbin);
		const Const *limit =
			IsA(call, FuncExpr) && call->funcid == plan->check_row.fn_oid ?
				lthird(call->args) :
				NULL;

		if (settings_are_in((const Node *) call))
			continue;
		if (limit == NULL || !IsA(limit, Const) || limit->constisnull ||
			!is_column(linitial(call->args), plan->layout.id) ||
			!is_column(lsecond(call->args), plan->layout.doc) || plan->max_skus > 0 ||
			!compat_check_is_enforced(&constraints->check[i]))
			return psprintf("has constraint %s",
							quote_identifier(constraints->check[i].ccname));
		plan->max_skus = DatumGetInt32(limit->constvalue);
	}
	return plan->max_skus > 0 ? NULL : "has no limit of SKUs";
}

static const char *
examine_columns(Relation table, DirectPlan *plan)
{
	TupleDesc columns = RelationGetDescr(table);
	Bitmapset *keys = RelationGetIndexAttrBitmap(table, INDEX_ATTR_BITMAP_KEY);
	const Layout *layout = &plan->layout;

	plan->fields = layout_filter_fields(table, layout);
	for (int attnum = 1; attnum <= columns->natts; attnum++)
	{
		Form_pg_attribute column = TupleDescAttr(columns, attnum - 1);
		const char *name = quote_identifier(NameStr(column->attname));
		bool is_our_keys = attnum == layout->search_keys && plan->fields != NULL &&
						   column->attgenerated == ATTRIBUTE_GENERATED_STORED;

		if (column->attgenerated && !column->attisdropped && !is_our_keys)
			return psprintf("has generated column %s", name);
		if ((attnum == layout->doc || attnum == layout->version || is_our_keys) &&
			bms_is_member(attnum - FirstLowInvalidHeapAttributeNumber, keys))
			return psprintf("has a unique index on %s", name);
	}
	return NULL;
}

static const char *
examine_primary_key(Relation table, DirectPlan *plan)
{
	Bitmapset *key = RelationGetIndexAttrBitmap(table, INDEX_ATTR_BITMAP_PRIMARY_KEY);
	int id = plan->layout.id - FirstLowInvalidHeapAttributeNumber;

	plan->primary_key = compat_primary_key_index(table);
	if (OidIsValid(plan->primary_key) && bms_equal(key, bms_make_singleton(id)))
		return NULL;
	return "has no primary key on id alone";
}

static const char *
examine_publications(Relation table, DirectPlan *plan)
{
	return publications_allow_update(table) ?
			   NULL :
			   "has a replica identity that does not suit its publications";
}

/* A parent's row triggers, constraints and indexes are examined in its partitions. */
static const char *
examine_partitioned(Relation table, const DirectPlan *plan)
{
	PartitionKey key = RelationGetPartitionKey(table);

	if (key->strategy != PARTITION_STRATEGY_HASH || key->partnatts != 1 ||
		key->partattrs[0] != plan->layout.id)
		return "is not partitioned by a hash of id";
	for (int i = 0; table->trigdesc && i < table->trigdesc->numtriggers; i++)
	{
		const Trigger *trigger = &table->trigdesc->triggers[i];

		if (fires_on_update(trigger) && !TRIGGER_FOR_ROW(trigger->tgtype))
			return psprintf("has trigger %s", quote_identifier(trigger->tgname));
	}
	return NULL;
}

static void
find_function(FmgrInfo *function, const char *name, int nargs, const Oid *types)
{
	fmgr_info(own_function(name, nargs, types), function);
}

static const char *
examine(Relation table, DirectPlan *plan)
{
	static const char *(*const examiners[])(Relation, DirectPlan *) = {
		examine_primary_key, examine_columns, examine_constraints, examine_triggers,
		examine_publications};
	Oid product = own_type(OWN_PRODUCT);
	Oid movement[] = {product, TEXTOID, INT8OID};
	const char *obstacle = NULL;

	if (citus_is_installed())
		return "is in a database with Citus";
	if (!layout_read(table, &plan->layout))
		return "is not an ordinary table";
	if (table->rd_rules != NULL)
		return "has a rule";
	if (table->rd_rel->relkind == RELKIND_PARTITIONED_TABLE)
		return examine_partitioned(table, plan);
	if (table->rd_rel->relhassubclass)
		return "has tables that inherit from it";

	plan->can_move_stock = own_function("can_move_stock", 3, movement);
	plan->move_stock = own_function("move_stock", 3, movement);
	find_function(&plan->check_row, "check_row", 3, (Oid[]){TEXTOID, product, INT4OID});
	find_function(&plan->make_search_keys, "make_search_keys", 2,
				  (Oid[]){product, TEXTARRAYOID});
	for (int i = 0; obstacle == NULL && i < (int) lengthof(examiners); i++)
		obstacle = examiners[i](table, plan);
	return obstacle;
}

/* Frees nothing, since the plan may be in use. */
static void
forget_plans(Datum arg, Oid relid)
{
	HASH_SEQ_STATUS scan;
	KeptPlan *kept;

	hash_seq_init(&scan, kept_plans);
	while ((kept = hash_seq_search(&scan)) != NULL)
	{
		if (kept->relid == relid || !OidIsValid(relid))
		{
			kept->state = PLAN_STALE;
			some_are_stale = true;
		}
	}
}

/* No plan is in use when a transaction ends.  A dropped table's is among the stale. */
static void
free_stale_plans(XactEvent event, void *arg)
{
	HASH_SEQ_STATUS scan;
	KeptPlan *kept;

	if (!some_are_stale || (event != XACT_EVENT_COMMIT && event != XACT_EVENT_ABORT))
		return;
	hash_seq_init(&scan, kept_plans);
	while ((kept = hash_seq_search(&scan)) != NULL)
	{
		if (kept->state == PLAN_CURRENT)
			continue;
		if (kept->memory != NULL)
			MemoryContextDelete(kept->memory);
		hash_search(kept_plans, &kept->relid, HASH_REMOVE, NULL);
	}
	some_are_stale = false;
}

static KeptPlan *
kept_plan(Oid relid)
{
	KeptPlan *kept;
	bool found;

	if (kept_plans == NULL)
	{
		HASHCTL options = {.keysize = sizeof(Oid), .entrysize = sizeof(KeptPlan)};

		kept_plans =
			hash_create("sku_store direct plans", 8, &options, HASH_ELEM | HASH_BLOBS);
		CacheRegisterRelcacheCallback(forget_plans, (Datum) 0);
		RegisterXactCallback(free_stale_plans, NULL);
	}
	kept = hash_search(kept_plans, &relid, HASH_ENTER, &found);
	if (!found)
		*kept = (KeptPlan){.relid = relid, .state = PLAN_STALE};
	if (kept->memory == NULL)
		kept->memory = AllocSetContextCreate(
			CacheMemoryContext, "sku_store direct plan", ALLOCSET_SMALL_SIZES);
	return kept;
}

DirectPlan *
direct_plan(Relation table)
{
	KeptPlan *kept = kept_plan(RelationGetRelid(table));

	if (kept->state != PLAN_CURRENT)
	{
		MemoryContext caller = MemoryContextSwitchTo(kept->memory);

		kept->state = PLAN_BEING_MADE;
		MemoryContextReset(kept->memory);
		kept->plan = (DirectPlan){0};
		kept->plan.obstacle = examine(table, &kept->plan);
		if (kept->state == PLAN_BEING_MADE)
			kept->state = PLAN_CURRENT;
		MemoryContextSwitchTo(caller);
	}
	return &kept->plan;
}

/* The first obstacle in a catalog or its partitions, as a sentence. */
Datum
sku_direct_write_obstacle(PG_FUNCTION_ARGS)
{
	Catalog *catalog = catalog_open(PG_GETARG_OID(0));
	ListCell *cell;

	foreach(cell, find_all_inheritors(catalog->relid, AccessShareLock, NULL))
	{
		Relation table = table_open(lfirst_oid(cell), NoLock);
		const char *obstacle = direct_plan(table)->obstacle;
		const char *subject =
			lfirst_oid(cell) == catalog->relid ?
				"the catalog" :
				psprintf("partition %s", RelationGetRelationName(table));

		table_close(table, NoLock);
		if (obstacle != NULL)
			PG_RETURN_TEXT_P(cstring_to_text(psprintf("%s %s", subject, obstacle)));
	}
	PG_RETURN_NULL();
}
