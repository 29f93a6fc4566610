/*
 * ledger.c
 *		Writing the ledger.
 *
 * Beside the change of stock, an entry says what a count that arrives late must add:
 * "moved" to a count of the sellable units, and "shelved" to one of the shelf.  A hold
 * moves units that stay on the shelf, its confirmation takes them off it, and another
 * count does neither.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "lib/ilist.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#include "utils/timestamp.h"

#include "stock/ledger.h"
#include "support/call.h"
#include "support/own_objects.h"

typedef struct LedgerEntry
{
	const char *product_id;
	const char *sku_id;
	bool is_note; /* has no change or stock, and is no part of the history */
	int32 change;
	int32 stock; /* or STOCK_UNTRACKED */
	int64 moved;
	int64 shelved;
} LedgerEntry;

typedef struct NamedCause
{
	Cause cause;
	Oid catalog;
	int trigger_depth;
	dlist_node node;
	MemoryContextCallback forget;
} NamedCause;

/* The latest first.  Calls nest through users' triggers. */
static dlist_head causes = DLIST_STATIC_INIT(causes);

static const char *const reason_names[] = {
	[REASON_EDIT] = "edit",		[REASON_SALE] = "sale",
	[REASON_ORDER] = "order",	[REASON_RETURN] = "return",
	[REASON_EXPIRY] = "expiry", [REASON_RESTOCK] = "restock",
	[REASON_COUNT] = "count",	[REASON_IMPORT] = "import",
};

static void
forget_cause(void *named)
{
	dlist_delete(&((NamedCause *) named)->node);
}

void
ledger_set_cause(const Catalog *catalog, Cause cause)
{
	NamedCause *named = palloc(sizeof(NamedCause));

	*named = (NamedCause){cause, catalog->relid, call_trigger_depth(),
						  .forget = {forget_cause, named}};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &named->forget);
	dlist_push_head(&causes, &named->node);
}

/* Our statement's triggers are one level down; what they write fires others below. */
static const Cause *
cause_for(const Companion *ledger)
{
	static const Cause edit = {REASON_EDIT};
	const NamedCause *named =
		dlist_is_empty(&causes) ? NULL : dlist_head_element(NamedCause, node, &causes);

	if (named && named->catalog == ledger->catalog->relid &&
		call_trigger_depth() <= named->trigger_depth + 1)
		return &named->cause;
	return &edit;
}

static bool
is_recording(const Catalog *catalog)
{
	Relation table = relation_open(catalog->relid, NoLock);
	const TriggerDesc *triggers = table->trigdesc;
	bool found = false;

	if (triggers && triggers->trig_update_after_row)
	{
		Oid function = own_function("record_stock", 0, NULL);

		for (int i = 0; i < triggers->numtriggers; i++)
			found |= triggers->triggers[i].tgfoid == function &&
					 TRIGGER_FOR_ROW(triggers->triggers[i].tgtype) &&
					 triggers->triggers[i].tgenabled != TRIGGER_DISABLED;
	}
	relation_close(table, NoLock);
	return found;
}

Companion *
ledger_open(const Catalog *catalog)
{
	return is_recording(catalog) ? companion_open(catalog, "ledger", ACCESS_RECORD) :
								   NULL;
}

Companion *
ledger_require(const Catalog *catalog, const char *what)
{
	if (!is_recording(catalog))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("%s needs the ledger of catalog %s", what, catalog->name),
				errhint("Turn it on with sku_store.configure_catalog(%s, "
						"'{\"ledger\": true}').",
						quote_literal_cstr(catalog->name)));
	return companion_open(catalog, "ledger", ACCESS_READ);
}

/*
 * The clock's time, not the transaction's: under a product's lock that is the order of
 * its changes.  With the process id it makes a key, which a sequence would not do on a
 * logical replica that takes over.
 */
static TimestampTz
next_time(void)
{
	static TimestampTz last = 0;
	TimestampTz now = GetCurrentTimestamp();

	last = Max(now, last + 1);
	return last;
}

static void
add_optional(Args *args, bool present, Oid type, Datum value)
{
	args->nulls[args_add(args, type, value) - 1] = !present;
}

static void
append(const Companion *ledger, TimestampTz at, const LedgerEntry *entry)
{
	const Cause *cause = cause_for(ledger);
	bool gives_back = cause->reason == REASON_ORDER && entry->moved > 0;
	Args args = {0};

	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(at));
	add_optional(&args, cause->is_count, TIMESTAMPTZOID,
				 TimestampTzGetDatum(Min(cause->counted_at, at)));
	args_add_int64(&args, entry->moved);
	args_add_int64(&args, entry->shelved);
	args_add(&args, INT4OID, Int32GetDatum(MyProcPid));
	add_optional(&args, !entry->is_note, INT4OID, Int32GetDatum(entry->change));
	add_optional(&args, !entry->is_note && entry->stock != STOCK_UNTRACKED, INT4OID,
				 Int32GetDatum(entry->stock));
	args_add_text(&args, entry->product_id);
	args_add_text(&args, entry->sku_id);
	args_add_text(&args, reason_names[gives_back ? REASON_RETURN : cause->reason]);
	args_add_text(&args, cause->key);
	args_add_text(&args, GetUserNameFromId(GetUserId(), false));
	companion_run(
		ledger,
		psprintf("INSERT INTO %s (at, counted_at, moved, shelved, pid, change, "
				 "stock, product_id, sku_id, reason, key, role) "
				 "VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
				 ledger->name),
		&args);
}

static bool
is_tracked(const Sku *sku)
{
	return sku != NULL && sku->stock != STOCK_UNTRACKED;
}

/* False if the SKU's stock is as it was.  One that comes or goes moves no unit. */
static bool
describe_change(const Sku *before, const Sku *after, const Cause *cause,
				LedgerEntry *entry)
{
	int64 gain = 0;

	if (is_tracked(before) && is_tracked(after))
		gain = sku_balance(after) - sku_balance(before);
	if (gain == 0 && is_tracked(before) == is_tracked(after))
		return false;

	entry->sku_id = jv_cstring(before ? &before->sku_id : &after->sku_id);
	entry->stock = after ? after->stock : STOCK_UNTRACKED;
	entry->change = Max(entry->stock, 0) - (is_tracked(before) ? before->stock : 0);
	entry->moved = cause->is_count ? 0 : gain;
	entry->shelved = cause->is_hold ? 0 : entry->moved;
	return true;
}

static SortedSkus
skus_of(Jsonb *doc)
{
	JsonbValue product;

	if (doc == NULL)
		return (SortedSkus){0};
	product = jv_root(doc);
	return product_sorted_skus(&product);
}

void
ledger_record(const Companion *ledger, const char *id, Jsonb *old_doc, Jsonb *new_doc)
{
	const Cause *cause = cause_for(ledger);
	SortedSkus before = skus_of(old_doc);
	SortedSkus after = skus_of(new_doc);
	TimestampTz at = next_time();
	LedgerEntry entry = {.product_id = id};

	for (const Sku *sku = after.skus; sku < after.skus + after.count; sku++)
		if (describe_change(sorted_skus_find(&before, &sku->sku_id), sku, cause,
							&entry))
			append(ledger, at, &entry);
	for (const Sku *sku = before.skus; sku < before.skus + before.count; sku++)
		if (sorted_skus_find(&after, &sku->sku_id) == NULL &&
			describe_change(sku, NULL, cause, &entry))
			append(ledger, at, &entry);
}

/* Without this, an older count that came later would not be known to be stale. */
void
ledger_note_count(const Companion *ledger, const char *id, const char *sku_id)
{
	if (ledger)
		append(ledger, next_time(), &(LedgerEntry){id, sku_id, .is_note = true});
}

void
ledger_note_confirmed(const Companion *ledger, List *held_lines)
{
	ListCell *cell;

	foreach(cell, ledger ? held_lines : NIL)
	{
		const Line *line = lfirst(cell);

		append(ledger, next_time(),
			   &(LedgerEntry){line->product_id, line->sku_id, .is_note = true,
							  .shelved = -line->quantity});
	}
}

/* Such units of a hold leave the shelf; those of a sale never reach it again. */
void
ledger_note_written_off(const Companion *ledger, List *returned_lines)
{
	ListCell *cell;

	foreach(cell, ledger ? returned_lines : NIL)
	{
		const Line *line = lfirst(cell);

		if (line->written_off > 0)
			append(ledger, next_time(),
				   &(LedgerEntry){
					   line->product_id, line->sku_id,
					   .is_note = line->stock == STOCK_UNTRACKED, .stock = line->stock,
					   .shelved = cause_for(ledger)->is_hold ? -line->written_off : 0});
	}
}
