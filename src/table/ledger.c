/*
 * ledger.c
 *		Writing the ledger.
 *
 * Beside the change of stock, an entry says what a count that arrives late must add:
 * "shelved" to a count of that location, and "moved" to one of the sellable units.  A
 * write that states a stock adds neither.  Its "counted_at" makes older counts stale.
 */
#include "postgres.h"

#include "access/relation.h"
#include "catalog/pg_trigger.h"
#include "catalog/pg_type.h"
#include "commands/trigger.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#include "utils/timestamp.h"

#include "document/state.h"
#include "support/own_objects.h"
#include "table/ledger.h"

static const char *const reason_names[] = {
	[REASON_EDIT] = "edit",		 [REASON_COUNT] = "count", [REASON_IMPORT] = "import",
	[REASON_INCREMENT] = "edit", [REASON_SALE] = "sale",   [REASON_RESTOCK] = "restock",
	[REASON_ADJUST] = "adjust",	 [REASON_ORDER] = "order", [REASON_RETURN] = "return",
	[REASON_EXPIRY] = "expiry",	 [REASON_SHIP] = "ship",
};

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

void
ledger_append(const Companion *ledger, const char *id, const Sku *sku,
			  const LedgerEntry *entry)
{
	const Cause *cause = &ledger->catalog->cause;
	bool gives_back = cause->reason == REASON_ORDER && entry->moved > 0;
	Reason reason = gives_back ? REASON_RETURN : cause->reason;
	JsonbValue lineage = sku_lineage(sku);
	TimestampTz at = next_time();
	Args args = {0};

	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(at));
	add_optional(&args, entry->is_count, TIMESTAMPTZOID,
				 TimestampTzGetDatum(cause->counted_at ? *cause->counted_at : at));
	args_add_int64(&args, entry->moved);
	args_add_int64(&args, entry->shelved);
	args_add(&args, INT4OID, Int32GetDatum(MyProcPid));
	add_optional(&args, !entry->is_note, INT4OID, Int32GetDatum(entry->change));
	add_optional(&args, !entry->is_note && sku->stock != STOCK_UNTRACKED, INT4OID,
				 Int32GetDatum(sku->stock));
	args_add_text(&args, id);
	args_add_text(&args, jv_cstring(&sku->sku_id));
	args_add_text(&args, reason_names[entry->is_discard ? REASON_ADJUST : reason]);
	args_add_text(&args, cause->key);
	args_add_text(&args, GetUserNameFromId(GetUserId(), false));
	args_add_text(&args,
				  jv_equal(&lineage, &sku->sku_id) ? NULL : jv_cstring(&lineage));
	args_add_text(&args, catalog_location_code(ledger->catalog, entry->location));
	companion_run(
		ledger,
		psprintf("INSERT INTO %s (at, counted_at, moved, shelved, pid, change, stock, "
				 "product_id, sku_id, reason, key, role, lineage, location) VALUES "
				 "($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)",
				 ledger->name),
		&args);
}

/* Without this, an older count that came later would not be known to be stale. */
void
ledger_note_count(const Companion *ledger, const char *id, const Sku *sku, int location)
{
	if (ledger)
		ledger_append(ledger, id, sku,
					  &(LedgerEntry){location, .is_note = true, .is_count = true});
}

/*
 * Where the shelf changed by just what the stock did, each location has its own share
 * of that.  Otherwise the first entry has it all.
 */
static void
append_by_location(const Companion *ledger, const char *id, const Sku *sku,
				   const Units *before, const Units *after, LedgerEntry whole,
				   bool moves)
{
	bool is_shared = whole.change == units_on_hand(after) - units_on_hand(before);
	bool is_written = false;

	for (int i = 0; i < Max(before->locations, after->locations); i++)
	{
		int64 gain = after->at[i] - before->at[i];
		LedgerEntry entry = whole;

		if (gain == 0)
			continue;
		entry.location = i;
		entry.shelved = moves ? gain : 0;
		entry.change = is_shared ? (int32) gain : is_written ? 0 : whole.change;
		entry.moved = is_written ? 0 : whole.moved;
		ledger_append(ledger, id, sku, &entry);
		is_written = true;
	}
	if (!is_written)
		ledger_append(ledger, id, sku, &whole);
}

/* A SKU that is not there counts as an untracked one. */
static void
record_sku(const Companion *ledger, const char *id, const Sku *old, const Sku *new)
{
	Reason reason = ledger->catalog->cause.reason;
	bool has_locations = ledger->catalog->settings->locations != NIL;
	Sku absent = {.stock = STOCK_UNTRACKED};
	LedgerEntry entry = {ANY_LOCATION};
	Units before;
	Units after;
	bool same_shelf;
	bool is_stated;

	if (new == NULL)
	{
		absent.sku_id = old->sku_id;
		absent.state = old->state;
		new = &absent;
	}
	sku_units(old ? old : &absent, &before);
	sku_units(new, &after);
	same_shelf = units_same_shelf(&before, &after);
	if (same_shelf &&
		(!after.tracked || units_balance(&before) == units_balance(&after)))
		return;

	is_stated =
		!same_shelf && (reason <= REASON_IMPORT || before.tracked != after.tracked);
	entry.change = Max(new->stock, 0) - (before.tracked ? old->stock : 0);
	entry.moved = is_stated ? 0 : units_balance(&after) - units_balance(&before);
	entry.is_count = is_stated && !has_locations;
	entry.is_note = reason == REASON_ORDER && entry.moved == 0; /* a confirmation */
	append_by_location(ledger, id, new, &before, &after, entry, !is_stated);

	/* A stocktake knows which locations it has counted, and notes them itself. */
	if (is_stated && has_locations &&
		(old == NULL || (reason != REASON_COUNT && reason != REASON_IMPORT)))
		ledger_note_count(ledger, id, new, ANY_LOCATION);
}

/*
 * Finds the SKU of that lineage, which has mostly kept its place, and strikes
 * it off.
 */
static const Sku *
take_forebear(SkuList *before, bool *taken, const Sku *sku, int place)
{
	JsonbValue lineage = sku_lineage(sku);

	CHECK_FOR_INTERRUPTS();
	for (int step = 0; step < before->count; step++)
	{
		int i = (place + step) % before->count;
		JsonbValue other = taken[i] ? jv_null() : sku_lineage(&before->skus[i]);

		if (jv_equal(&lineage, &other))
		{
			taken[i] = true;
			return &before->skus[i];
		}
	}
	return NULL;
}

/* The history of a later product with this id begins after the note. */
static void
note_deletion(const Companion *ledger, const char *id, const JsonbValue *product)
{
	Args args = {0};

	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(next_time()));
	args_add(&args, INT4OID, Int32GetDatum(MyProcPid));
	args_add_text(&args, id);
	args_add_text(&args, product_identity(product));
	args_add_text(&args, GetUserNameFromId(GetUserId(), false));
	companion_run(
		ledger,
		psprintf("INSERT INTO %s (at, pid, product_id, sku_id, reason, key, role) "
				 "VALUES ($1, $2, $3, '', 'deletion', $4, $5)",
				 ledger->name),
		&args);
}

void
ledger_record(const Companion *ledger, const char *id, const JsonbValue *old,
			  const JsonbValue *new)
{
	SkuList before = product_read_skus(old);
	SkuList after = product_read_skus(new);
	bool *taken = palloc0(before.count * sizeof(bool));

	for (int i = 0; i < after.count; i++)
	{
		const Sku *sku = &after.skus[i];
		const Sku *forebear = take_forebear(&before, taken, sku, i);

		if (forebear == NULL || !jv_same_bytes(&forebear->whole, &sku->whole))
			record_sku(ledger, id, forebear, sku);
	}
	for (int i = 0; i < before.count; i++)
		if (!taken[i])
			record_sku(ledger, id, &before.skus[i], NULL);
	if (new == NULL)
		note_deletion(ledger, id, old);
}
