/*
 * word_counts.c
 *		Statistics on the entries of the search box's index.
 *
 * Looking for words in the sample of keys would take longer than most searches do.  So
 * ANALYZE counts them, and we take them to be independent.  Words that go together are
 * then thought too rare, which leads to their index: the plan that is never far wrong.
 * Alternatives are mostly forms of one word, as in a jacket of the category "jackets",
 * so only the commonest counts.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/datum.h"

#include "index/gin_words.h"
#include "planner/word_counts.h"

#define MAX_COUNTED_KEYS 3000

static int
compare_entry_cells(const ListCell *left, const ListCell *right)
{
	return entry_order(bytes_of_entry(PointerGetDatum(lfirst(left))),
					   bytes_of_entry(PointerGetDatum(lfirst(right))));
}

/* Each is there once for each of the keys that have it. */
static List *
sorted_entries(const Datum *sample, int nkeys)
{
	List *all = NIL;

	for (int i = 0; i < nkeys; i++)
	{
		int count;
		Datum *entries = entries_of_keys(DatumGetSearchKeys(sample[i]), &count);

		CHECK_FOR_INTERRUPTS();
		for (int j = 0; j < count; j++)
			all = lappend(all, DatumGetPointer(entries[j]));
	}
	list_sort(all, compare_entry_cells);
	return all;
}

void
word_counts_compute(VacAttrStats *stats, int slot, const Datum *sample, int nkeys)
{
	int counted = Min(nkeys, MAX_COUNTED_KEYS);
	List *all = sorted_entries(sample, counted);
	MemoryContext caller = MemoryContextSwitchTo(stats->anl_context);
	Datum *entries = palloc(list_length(all) * sizeof(Datum));
	float4 *shares = palloc(list_length(all) * sizeof(float4));
	int count = 0;

	for (int first = 0, end = 0; first < list_length(all); first = end)
	{
		while (end < list_length(all) &&
			   compare_entry_cells(list_nth_cell(all, first),
								   list_nth_cell(all, end)) == 0)
			end++;

		/* What one product has, such as a code, may be as rare as can be. */
		if (end - first == 1)
			continue;
		entries[count] = datumCopy(PointerGetDatum(list_nth(all, first)), false, -1);
		shares[count++] = (float4) (end - first) / (float4) counted;
	}
	MemoryContextSwitchTo(caller);
	if (count == 0)
		return;

	stats->stakind[slot] = STATISTIC_KIND_WORD_COUNTS;
	stats->stavalues[slot] = entries;
	stats->stanumbers[slot] = shares;
	stats->numvalues[slot] = stats->numnumbers[slot] = count;
	stats->statypid[slot] = TEXTOID;
	stats->statypalign[slot] = TYPALIGN_INT;
}

static double
share_of_entry(const AttStatsSlot *counts, Bytes wanted, bool as_prefix)
{
	double share = 0;
	int low = 0;

	for (int high = counts->nvalues; low < high;)
	{
		int middle = (low + high) / 2;

		if (entry_order(bytes_of_entry(counts->values[middle]), wanted) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	for (int i = low; i < counts->nvalues; i++)
	{
		Bytes entry = bytes_of_entry(counts->values[i]);

		if (as_prefix)
			entry.len = Min(entry.len, wanted.len);
		if (entry_order(entry, wanted) != 0)
			break;
		share += (1 - share) * counts->numbers[i];
	}
	return share;
}

static double
share_of_item(const AttStatsSlot *counts, TSQuery entries, const QueryItem *item)
{
	double right;
	double left;

	check_stack_depth();
	if (item->type == QI_VAL)
		return share_of_entry(counts,
							  (Bytes){GETOPERAND(entries) + item->qoperand.distance,
									  item->qoperand.length},
							  item->qoperand.prefix);

	right = share_of_item(counts, entries, item + 1);
	if (item->qoperator.oper == OP_NOT)
		return 1 - right;
	left = share_of_item(counts, entries, item + item->qoperator.left);
	return item->qoperator.oper == OP_OR ? Max(left, right) : left * right;
}

double
word_counts_share(const AttStatsSlot *counts, TSQuery entries)
{
	return entries->size > 0 ? share_of_item(counts, entries, GETQUERY(entries)) : 0;
}
