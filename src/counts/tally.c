/*
 * tally.c
 *		Summing the open holds and the ledger by SKU.
 *
 * No index leads from a product to its holds: every order would pay for it.  The open
 * holds are few, and have an index of their own, so we read them all.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "counts/tally.h"
#include "support/receiver.h"
#include "support/string_map.h"

struct Tallies
{
	MemoryContext memory;
	StringMap *numbers; /* from 1 */
	List *items;
};

static const Tally empty_tally = {.counted_at = DT_NOBEGIN};

static char *
key_of(const char *product_id, const char *sku_id)
{
	return psprintf("%zu:%s%s", strlen(product_id), product_id, sku_id);
}

static Tally *
enter(Tallies *tallies, const char *product_id, const char *sku_id)
{
	int *number = string_map_enter(tallies->numbers, key_of(product_id, sku_id));

	if (*number == 0)
	{
		MemoryContext caller = MemoryContextSwitchTo(tallies->memory);
		Tally *tally = palloc(sizeof(Tally));

		*tally = empty_tally;
		tallies->items = lappend(tallies->items, tally);
		*number = list_length(tallies->items);
		MemoryContextSwitchTo(caller);
	}
	return list_nth(tallies->items, *number - 1);
}

Tally
tallies_find(const Tallies *tallies, const char *product_id, const char *sku_id)
{
	int number = tallies->items == NIL ?
					 0 :
					 string_map_get(tallies->numbers, key_of(product_id, sku_id));

	return number > 0 ? *(Tally *) list_nth(tallies->items, number - 1) : empty_tally;
}

static void
add_hold(Datum *columns, void *tallies)
{
	ListCell *cell;

	foreach(cell, lines_from_record(DatumGetJsonbP(columns[0])))
	{
		const Line *line = lfirst(cell);
		Tally *tally = enter(tallies, line->product_id, line->sku_id);

		tally->held += line_kept(line);
		tally->untracked_holds |= line->taken < line_kept(line);
	}
}

Tallies *
tallies_of_holds(const Catalog *catalog)
{
	Companion *orders = companion_open(catalog, "orders", ACCESS_RECORD);
	Tallies *tallies = palloc(sizeof(Tallies));

	*tallies = (Tallies){CurrentMemoryContext, string_map_create(), NIL};
	companion_search(
		orders,
		psprintf("SELECT lines::pg_catalog.jsonb FROM %s WHERE expires_at IS NOT NULL",
				 orders->name),
		&(Args){0}, receiver_visiting(add_hold, tallies));
	return tallies;
}

static void
add_entry(Datum *columns, void *tallies)
{
	Tally *tally = enter(tallies, TextDatumGetCString(columns[0]),
						 TextDatumGetCString(columns[1]));

	tally->moved += DatumGetInt64(columns[2]);
	tally->shelved += DatumGetInt64(columns[3]);
	tally->counted_at = Max(tally->counted_at, DatumGetTimestampTz(columns[4]));
}

/* No entry is older than the count that it records, so this finds every later count. */
void
tallies_add_past(Tallies *tallies, const Companion *ledger, List *product_ids,
				 TimestampTz since)
{
	Datum *ids = palloc(list_length(product_ids) * sizeof(Datum));
	Args args = {0};

	for (int i = 0; i < list_length(product_ids); i++)
		ids[i] = CStringGetTextDatum(list_nth(product_ids, i));
	args_add_array(&args, TEXTOID, ids, list_length(product_ids));
	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(since));
	companion_search(
		ledger,
		psprintf("SELECT product_id::pg_catalog.text, sku_id::pg_catalog.text, "
				 "moved::pg_catalog.int8, shelved::pg_catalog.int8, "
				 "COALESCE(counted_at::pg_catalog.timestamptz, '-infinity') FROM %s "
				 "WHERE product_id OPERATOR(pg_catalog.=) ANY ($1) "
				 "AND at OPERATOR(pg_catalog.>=) $2",
				 ledger->name),
		&args, receiver_visiting(add_entry, tallies));
}
