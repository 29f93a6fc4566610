/*
 * tally.c
 *		Summing the ledger's recent entries by SKU and location.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "counts/tally.h"
#include "support/receiver.h"
#include "support/string_map.h"

/* The entries of one SKU that name one location, or none. */
typedef struct Sum
{
	char *location; /* or "" */
	Tally tally;
} Sum;

struct Tallies
{
	const Catalog *catalog;
	MemoryContext memory;
	StringMap *numbers; /* of the SKUs, from 1 */
	List *sums;			/* for each SKU, a List of Sum * */
};

static char *
key_of(const char *product_id, const char *lineage)
{
	return psprintf("%zu:%s%s", strlen(product_id), product_id, lineage);
}

/*
 * Units that name no location were the first one's.  A count that names none is
 * of all.
 */
Tally
tallies_find(const Tallies *tallies, const char *product_id, const Sku *sku,
			 int location)
{
	const char *code = catalog_location_code(tallies->catalog, location);
	JsonbValue lineage = sku_lineage(sku);
	int number =
		string_map_get(tallies->numbers, key_of(product_id, jv_cstring(&lineage)));
	List *sums = number > 0 ? list_nth(tallies->sums, number - 1) : NIL;
	Tally total = {.counted_at = DT_NOBEGIN};
	ListCell *cell;

	foreach(cell, sums)
	{
		const Sum *sum = lfirst(cell);
		bool is_here = code == NULL || strcmp(sum->location, code) == 0;
		bool is_nowhere = sum->location[0] == '\0';

		total.moved += sum->tally.moved;
		total.ordered += sum->tally.ordered;
		if (is_here || (is_nowhere && location == 0))
			total.shelved += sum->tally.shelved;
		if (is_here || is_nowhere)
			total.counted_at = Max(total.counted_at, sum->tally.counted_at);
	}
	return total;
}

static void
add_sum(Datum *columns, void *context)
{
	Tallies *tallies = context;
	int *number =
		string_map_enter(tallies->numbers, key_of(TextDatumGetCString(columns[0]),
												  TextDatumGetCString(columns[1])));
	MemoryContext caller = MemoryContextSwitchTo(tallies->memory);
	Sum *sum = palloc(sizeof(Sum));
	ListCell *sums;

	*sum = (Sum){TextDatumGetCString(columns[2]),
				 {DatumGetInt64(columns[3]), DatumGetInt64(columns[4]),
				  -DatumGetInt64(columns[5]), DatumGetTimestampTz(columns[6])}};
	if (*number == 0)
	{
		tallies->sums = lappend(tallies->sums, NIL);
		*number = list_length(tallies->sums);
	}
	sums = list_nth_cell(tallies->sums, *number - 1);
	lfirst(sums) = lappend(lfirst(sums), sum);
	MemoryContextSwitchTo(caller);
}

/* No entry is older than the count that it records, so this finds every later count. */
Tallies *
tallies_read(const Companion *ledger, List *product_ids, TimestampTz since)
{
	Tallies *tallies = palloc(sizeof(Tallies));
	Datum *ids = palloc(list_length(product_ids) * sizeof(Datum));
	Args args = {0};

	*tallies = (Tallies){ledger->catalog, CurrentMemoryContext, string_map_create()};
	for (int i = 0; i < list_length(product_ids); i++)
		ids[i] = CStringGetTextDatum(list_nth(product_ids, i));
	args_add_array(&args, TEXTOID, ids, list_length(product_ids));
	args_add(&args, TIMESTAMPTZOID, TimestampTzGetDatum(since));
	companion_search(
		ledger,
		psprintf(
			"SELECT product_id::pg_catalog.text, COALESCE(lineage, sku_id)::pg_catalog.text, "
			"COALESCE(location, '')::pg_catalog.text, pg_catalog.sum(moved)::pg_catalog.int8, "
			"pg_catalog.sum(shelved)::pg_catalog.int8, COALESCE(pg_catalog.sum(shelved) "
			"FILTER (WHERE reason OPERATOR(pg_catalog.=) ANY ('{order,return}')), 0)::pg_catalog.int8, "
			"COALESCE(pg_catalog.max(counted_at)::pg_catalog.timestamptz, '-infinity') FROM %s "
			"WHERE product_id OPERATOR(pg_catalog.=) ANY ($1) "
			"AND at OPERATOR(pg_catalog.>=) $2 GROUP BY 1, 2, 3",
			ledger->name),
		&args, receiver_visiting(add_sum, tallies));
	return tallies;
}
