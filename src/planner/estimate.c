/*
 * estimate.c
 *		Statistics on search keys, and the selectivity of the operators on them.
 *
 * ANALYZE keeps a sample of whole keys, and we run the filter on it.  Unlike a
 * product of frequencies, that knows that phones have no shoe size.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/table.h"
#include "catalog/pg_statistic.h"
#include "commands/vacuum.h"
#include "common/pg_prng.h"
#include "nodes/supportnodes.h"
#include "optimizer/optimizer.h"
#include "utils/datum.h"
#include "utils/inval.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/rel.h"
#include "utils/selfuncs.h"
#include "utils/syscache.h"

#include "keys/layout.h"
#include "planner/estimate.h"
#include "planner/word_counts.h"

/* From the range that pg_statistic.h leaves for private use. */
#define STATISTIC_KIND_KEY_SAMPLE 17583

/* ANALYZE reads 300 rows for each unit of the statistics target; we keep 10. */
#define ROWS_PER_SAMPLED_KEY 30

/* That many hits put an estimate within about a fifth, so we stop there. */
#define ENOUGH_HITS 25

/* A filter that matches none of the sample is rare, but may still match some rows. */
#define FEWEST_HITS 0.2

#define DEFAULT_SELECTIVITY 0.005

/* Reading in sort order must win by this factor, so a rougher estimate will do. */
#define CLEAR_LEAD 2
#define ROUGHLY_ENOUGH_HITS 10

/* Of an entry that an index rejects, where a visit to a row costs 1. */
#define PASSING_COST 0.05

/* A sample is compressed in pg_statistic, and too slow to unpack for each plan. */
typedef struct Sample
{
	Oid relid;
	AttrNumber attnum;
	AttStatsSlot keys;
	AttStatsSlot word_counts;
} Sample;

static MemoryContext sample_context;
static List *samples;

PG_FUNCTION_INFO_V1(sku_search_keys_analyze);
PG_FUNCTION_INFO_V1(sku_terms_selectivity);
PG_FUNCTION_INFO_V1(sku_prices_selectivity);
PG_FUNCTION_INFO_V1(sku_words_selectivity);
PG_FUNCTION_INFO_V1(sku_keys_decide_support);

static void
compute_sample(VacAttrStats *stats, AnalyzeAttrFetchFunc fetch, int nrows,
			   double total_rows)
{
	int wanted = Min(nrows, stats->minrows / ROWS_PER_SAMPLED_KEY);
	MemoryContext previous = MemoryContextSwitchTo(stats->anl_context);
	Datum *sample = palloc0(wanted * sizeof(Datum));
	int count = 0;
	int64 bytes = 0;
	pg_prng_state random;

	pg_prng_seed(&random, nrows);
	for (int i = 0; i < wanted; i++)
	{
		int position;
		bool isnull;
		Datum keys = fetch(stats, (int) ((int64) i * nrows / wanted), &isnull);

		if (isnull)
			continue;

		/* Shuffled, so that any beginning of the sample is a sample too. */
		position = (int) pg_prng_uint64_range(&random, 0, count);
		sample[count++] = sample[position];
		sample[position] = datumCopy(keys, false, -1);
		bytes += VARSIZE_ANY(DatumGetPointer(keys));
	}
	MemoryContextSwitchTo(previous);
	if (count == 0)
		return;

	stats->stats_valid = true;
	stats->stanullfrac = (float4) (wanted - count) / (float4) wanted;
	stats->stawidth = (int32) (bytes / count);
	stats->stadistinct = -1;
	stats->stakind[0] = STATISTIC_KIND_KEY_SAMPLE;
	stats->stavalues[0] = sample;
	stats->numvalues[0] = count;
	word_counts_compute(stats, 1, sample, count);
}

Datum
sku_search_keys_analyze(PG_FUNCTION_ARGS)
{
	VacAttrStats *stats = (VacAttrStats *) PG_GETARG_POINTER(0);

	if (!std_typanalyze(stats))
		PG_RETURN_BOOL(false);
	stats->compute_stats = compute_sample;
	PG_RETURN_BOOL(true);
}

/* The memory may be in use just now, so the next look-up frees it. */
static void
forget_samples(Datum arg, int cache_id, uint32 hash)
{
	samples = NIL;
}

static const Sample *
find_sample(HeapTuple statistics)
{
	Form_pg_statistic form = (Form_pg_statistic) GETSTRUCT(statistics);
	MemoryContext previous;
	Sample *sample;
	ListCell *cell;

	if (sample_context == NULL)
	{
		sample_context = AllocSetContextCreate(TopMemoryContext, "sku_store samples",
											   ALLOCSET_DEFAULT_SIZES);
		CacheRegisterSyscacheCallback(STATRELATTINH, forget_samples, (Datum) 0);
	}
	if (samples == NIL)
		MemoryContextReset(sample_context);
	foreach(cell, samples)
	{
		sample = lfirst(cell);
		if (sample->relid == form->starelid && sample->attnum == form->staattnum)
			return sample;
	}

	previous = MemoryContextSwitchTo(sample_context);
	sample = palloc(sizeof(Sample));
	*sample = (Sample){.relid = form->starelid, .attnum = form->staattnum};
	get_attstatsslot(&sample->keys, statistics, STATISTIC_KIND_KEY_SAMPLE, InvalidOid,
					 ATTSTATSSLOT_VALUES);
	get_attstatsslot(&sample->word_counts, statistics, STATISTIC_KIND_WORD_COUNTS,
					 InvalidOid, ATTSTATSSLOT_VALUES | ATTSTATSSLOT_NUMBERS);
	samples = lappend(samples, sample);
	MemoryContextSwitchTo(previous);
	return sample;
}

/*
 * A filter on both terms and prices is in the plan twice, once for each index.
 * Each copy estimates the part that its index narrows by, so that either scan
 * gets its true cost, and the product of the two is the whole.
 */
static double
sampled_selectivity(const AttStatsSlot *sample, const KeyFilter *filter,
					bool for_prices)
{
	bool only_reach = for_prices && filter->has_terms;
	int tried = 0;
	double reached = 0;
	double admitted = 0;

	while (tried < sample->nvalues && admitted < ENOUGH_HITS)
	{
		const SearchKeys *keys = DatumGetSearchKeys(sample->values[tried++]);

		if (!key_filter_reaches(filter, keys))
			continue;
		reached++;
		admitted += only_reach || key_filter_admits(filter, keys);
	}

	if (!for_prices && filter->has_terms && key_filter_has_prices(filter))
		return reached > 0 ? Max(admitted, FEWEST_HITS) / reached : DEFAULT_SELECTIVITY;
	return Max(admitted, FEWEST_HITS) / tried;
}

/* "work" is what the sample's first "tried" keys would cost an index scan. */
static bool
index_order_leads(double rows, int size, int tried, int hits, double work)
{
	return hits > 0 && CLEAR_LEAD * size * work / hits <= rows * hits / tried;
}

static bool
sample_favours_index_order(const AttStatsSlot *sample, double rows,
						   const KeyFilter *filter, const KeyNode *in_index, int size)
{
	int tried = 0;
	int hits = 0;
	double work = 0;

	while (tried < sample->nvalues && hits < ROUGHLY_ENOUGH_HITS)
	{
		const SearchKeys *keys = DatumGetSearchKeys(sample->values[tried++]);

		if (in_index != NULL && keys->form == KEYS_COMPLETE &&
			sku_set_is_empty(program_run(in_index, keys, sku_set_all(keys->nskus))))
			work += PASSING_COST;
		else
		{
			work++;
			hits += key_filter_admits(filter, keys);
		}
		if (!index_order_leads(rows, size, tried, ROUGHLY_ENOUGH_HITS, work))
			return false;
	}
	return index_order_leads(rows, size, tried, hits, work);
}

bool
estimate_favours_index_order(Oid relid, const KeyFilter *filter,
							 const KeyNode *in_index, int size)
{
	Relation table = table_open(relid, NoLock);
	double rows = table->rd_rel->reltuples;
	HeapTuple statistics =
		SearchSysCache3(STATRELATTINH, ObjectIdGetDatum(relid),
						Int16GetDatum(layout_require(table).search_keys),
						BoolGetDatum(table->rd_rel->relhassubclass));
	const AttStatsSlot *sample;

	table_close(table, NoLock);
	if (!HeapTupleIsValid(statistics))
		return false;
	sample = &find_sample(statistics)->keys;
	ReleaseSysCache(statistics);
	return sample_favours_index_order(sample, rows, filter, in_index, size);
}

static Datum
known_value(Node *expression)
{
	const Const *constant = (Const *) expression;

	return IsA(constant, Const) && !constant->constisnull ? constant->constvalue :
															(Datum) 0;
}

/*
 * From the arguments of a restriction estimator: the constant right of the keys,
 * or 0; and their sample, or NULL.
 */
static Datum
examine_restriction(FunctionCallInfo fcinfo, const Sample **sample)
{
	VariableStatData column;
	Node *other;
	bool column_is_left;

	*sample = NULL;
	if (!get_restriction_variable((PlannerInfo *) PG_GETARG_POINTER(0),
								  (List *) PG_GETARG_POINTER(2), PG_GETARG_INT32(3),
								  &column, &other, &column_is_left))
		return (Datum) 0;
	if (HeapTupleIsValid(column.statsTuple))
		*sample = find_sample(column.statsTuple);
	if (*sample != NULL && (*sample)->keys.nvalues == 0)
		*sample = NULL;
	ReleaseVariableStats(column);
	return column_is_left ? known_value(other) : (Datum) 0;
}

/* The search box has an operator of its own to estimate it. */
static const KeyFilter *
without_text(const KeyFilter *filter)
{
	KeyFilter *copy;

	if (key_filter_text(filter) == NULL)
		return filter;
	copy = memcpy(palloc(filter->text_offset), filter, filter->text_offset);
	SET_VARSIZE(copy, filter->text_offset);
	copy->text_offset = 0;
	return copy;
}

static double
filter_selectivity(FunctionCallInfo fcinfo, bool for_prices)
{
	const Sample *sample;
	Datum filter = examine_restriction(fcinfo, &sample);

	if (filter == (Datum) 0)
		return DEFAULT_SELECTIVITY;
	if (sample != NULL)
		return sampled_selectivity(&sample->keys,
								   without_text(DatumGetKeyFilter(filter)), for_prices);
	return for_prices && !key_filter_has_prices(DatumGetKeyFilter(filter)) ?
			   1 :
			   DEFAULT_SELECTIVITY;
}

Datum
sku_terms_selectivity(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(filter_selectivity(fcinfo, false));
}

Datum
sku_prices_selectivity(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8(filter_selectivity(fcinfo, true));
}

Datum
sku_words_selectivity(PG_FUNCTION_ARGS)
{
	const Sample *sample;
	Datum query = examine_restriction(fcinfo, &sample);
	double share;

	if (query == (Datum) 0 || sample == NULL)
		PG_RETURN_FLOAT8(DEFAULT_SELECTIVITY);
	share = word_counts_share(&sample->word_counts, DatumGetTSQuery(query));
	PG_RETURN_FLOAT8(Max(share, FEWEST_HITS / sample->keys.nvalues));
}

/* Nearly all keys are complete, so it is the filter that matters. */
Datum
sku_keys_decide_support(PG_FUNCTION_ARGS)
{
	SupportRequestSelectivity *request =
		(SupportRequestSelectivity *) PG_GETARG_POINTER(0);
	Datum filter;

	if (!IsA(request, SupportRequestSelectivity))
		PG_RETURN_POINTER(NULL);
	filter =
		known_value(estimate_expression_value(request->root, lsecond(request->args)));
	request->selectivity =
		filter == (Datum) 0 || DatumGetKeyFilter(filter)->exact ? 1 : 0;
	PG_RETURN_POINTER(request);
}
