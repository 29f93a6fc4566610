/*
 * gist.c
 *		The GiST index: search keys, clustered by price.
 *
 * A leaf is the row's keys, unchanged, so the index tests a whole filter and
 * answers counts and facets without the table.  An inner key is the range of
 * the prices below it, which prunes price conditions and gives price order.
 */
#include "postgres.h"

#include "access/gist.h"
#include "access/itup.h"
#include "utils/sortsupport.h"

#include "keys/key_filter.h"

PG_FUNCTION_INFO_V1(sku_gist_consistent);
PG_FUNCTION_INFO_V1(sku_gist_distance);
PG_FUNCTION_INFO_V1(sku_gist_union);
PG_FUNCTION_INFO_V1(sku_gist_same);
PG_FUNCTION_INFO_V1(sku_gist_penalty);
PG_FUNCTION_INFO_V1(sku_gist_picksplit);
PG_FUNCTION_INFO_V1(sku_gist_sortsupport);

#define PAGE_FILL_BYTES (BLCKSZ * 95 / 100)

#define ENTRY_KEYS(entry) DatumGetSearchKeys((entry)->key)
#define PG_GETARG_ENTRY_KEYS(n) ENTRY_KEYS((GISTENTRY *) PG_GETARG_POINTER(n))

Datum
sku_gist_consistent(PG_FUNCTION_ARGS)
{
	const SearchKeys *keys = PG_GETARG_ENTRY_KEYS(0);
	const KeyFilter *filter = PG_GETARG_KEY_FILTER(1);
	bool *recheck = (bool *) PG_GETARG_POINTER(4);

	*recheck = false;
	PG_RETURN_BOOL(keys->form == KEYS_PRICES_ONLY ? key_filter_reaches(filter, keys) :
													key_filter_admits(filter, keys));
}

Datum
sku_gist_distance(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8((float8) key_filter_rank_bound(PG_GETARG_KEY_FILTER(1),
													PG_GETARG_ENTRY_KEYS(0)));
}

static SearchKeys *
new_inner_key(void)
{
	SearchKeys *key = palloc(KEYS_HEADER_BYTES);

	*key = (SearchKeys){
		.format = KEYS_FORMAT, .form = KEYS_PRICES_ONLY, .min_price = MAX_PRICE};
	SET_VARSIZE(key, KEYS_HEADER_BYTES);
	return key;
}

static void
widen(SearchKeys *key, const SearchKeys *addition)
{
	key->min_price = Min(key->min_price, addition->min_price);
	key->max_price = Max(key->max_price, addition->max_price);
}

Datum
sku_gist_union(PG_FUNCTION_ARGS)
{
	const GistEntryVector *entries = (GistEntryVector *) PG_GETARG_POINTER(0);
	SearchKeys *key = new_inner_key();

	for (int i = 0; i < entries->n; i++)
		widen(key, ENTRY_KEYS(&entries->vector[i]));
	PG_RETURN_POINTER(key);
}

Datum
sku_gist_same(PG_FUNCTION_ARGS)
{
	const SearchKeys *a = PG_GETARG_SEARCH_KEYS(0);
	const SearchKeys *b = PG_GETARG_SEARCH_KEYS(1);
	bool *same = (bool *) PG_GETARG_POINTER(2);

	*same = a->min_price == b->min_price && a->max_price == b->max_price;
	PG_RETURN_POINTER(same);
}

/* Shops' prices spread by ratio rather than by difference. */
static double
spread(const SearchKeys *keys)
{
	return (double) (keys->max_price + 1) / (double) (keys->min_price + 1);
}

/* Prefers the page that widens least, and of those that need not, the narrowest. */
Datum
sku_gist_penalty(PG_FUNCTION_ARGS)
{
	const SearchKeys *page = PG_GETARG_ENTRY_KEYS(0);
	float *penalty = (float *) PG_GETARG_POINTER(2);
	SearchKeys widened = *page;
	double growth;

	widen(&widened, PG_GETARG_ENTRY_KEYS(1));
	growth = spread(&widened) / spread(page) - 1;
	*penalty = (float) (growth > 0 ? 1 + growth : 1 - 1 / spread(page));
	PG_RETURN_POINTER(penalty);
}

/* A product with a wide price range widens its page, so such products share pages. */
static int
spread_class(const SearchKeys *keys)
{
	if (keys->form == KEYS_PRICES_ONLY || keys->max_price / 2 <= keys->min_price)
		return 0;
	return keys->max_price / 8 <= keys->min_price ? 1 : 2;
}

static int
compare_keys(Datum left, Datum right, SortSupport unused)
{
	const SearchKeys *a = DatumGetSearchKeys(left);
	const SearchKeys *b = DatumGetSearchKeys(right);

	if (spread_class(a) != spread_class(b))
		return spread_class(a) - spread_class(b);
	if (a->min_price != b->min_price)
		return a->min_price < b->min_price ? -1 : 1;
	return (a->max_price > b->max_price) - (a->max_price < b->max_price);
}

Datum
sku_gist_sortsupport(PG_FUNCTION_ARGS)
{
	((SortSupport) PG_GETARG_POINTER(0))->comparator = compare_keys;
	PG_RETURN_VOID();
}

static int
compare_offsets(const void *a, const void *b, void *vector)
{
	const GISTENTRY *entries = vector;

	return compare_keys(entries[*(const OffsetNumber *) a].key,
						entries[*(const OffsetNumber *) b].key, NULL);
}

static Size
entry_space(const GISTENTRY *entry)
{
	return sizeof(ItemIdData) + sizeof(IndexTupleData) +
		   MAXALIGN(VARSIZE(ENTRY_KEYS(entry)));
}

/*
 * An index build splits several pages' worth at once.  Halving that again and
 * again would leave pages half empty, so each side gets whole pages.
 */
static int
count_left(const GISTENTRY *entries, const OffsetNumber *offsets, int count)
{
	Size total = 0;
	Size npages;
	Size left_pages;
	Size taken;
	int nleft = 1;

	for (int i = 0; i < count; i++)
		total += entry_space(&entries[offsets[i]]);
	npages = Max(total / PAGE_FILL_BYTES + 1, 2);
	left_pages = npages / 2;

	for (taken = entry_space(&entries[offsets[0]]);
		 nleft < count - 1 && taken * npages < total * left_pages; nleft++)
		taken += entry_space(&entries[offsets[nleft]]);
	return nleft;
}

/* Fills one side of a split, and returns its inner key. */
static Datum
take_side(const GISTENTRY *entries, const OffsetNumber *offsets, int count,
		  OffsetNumber **side, int *side_count)
{
	SearchKeys *key = new_inner_key();

	/* GiST may add an entry to either side. */
	*side = palloc((count + 1) * sizeof(OffsetNumber));
	memcpy(*side, offsets, count * sizeof(OffsetNumber));
	*side_count = count;
	for (int i = 0; i < count; i++)
		widen(key, ENTRY_KEYS(&entries[offsets[i]]));
	return PointerGetDatum(key);
}

Datum
sku_gist_picksplit(PG_FUNCTION_ARGS)
{
	GistEntryVector *entries = (GistEntryVector *) PG_GETARG_POINTER(0);
	GIST_SPLITVEC *split = (GIST_SPLITVEC *) PG_GETARG_POINTER(1);
	int count = entries->n - FirstOffsetNumber;
	int nleft;
	OffsetNumber *offsets = palloc(count * sizeof(OffsetNumber));

	for (int i = 0; i < count; i++)
		offsets[i] = FirstOffsetNumber + i;
	qsort_arg(offsets, count, sizeof(OffsetNumber), compare_offsets, entries->vector);

	nleft = count_left(entries->vector, offsets, count);
	split->spl_ldatum =
		take_side(entries->vector, offsets, nleft, &split->spl_left, &split->spl_nleft);
	split->spl_rdatum = take_side(entries->vector, offsets + nleft, count - nleft,
								  &split->spl_right, &split->spl_nright);
	PG_RETURN_POINTER(split);
}
