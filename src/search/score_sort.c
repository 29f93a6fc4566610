/*
 * score_sort.c
 *		A page of the best matches, where only the search box narrows the search.
 *
 * The index of words is then the one way to the rows, so the statement needs no
 * planning.  It scores them all, and we keep the best.  A Sort node would copy each
 * document, and have each row tested, though few of them come near the page.
 */
#include "postgres.h"

#include "lib/binaryheap.h"
#include "utils/builtins.h"
#include "utils/datum.h"

#include "search/page.h"
#include "support/receiver.h"

enum
{
	COLUMN_ID,
	COLUMN_DOC,
	COLUMN_VERSION,
	COLUMN_KEY,
	COLUMN_KEYS
};

typedef struct BestRows
{
	const PageRequest *page;
	const KeyFilter *filter;
	binaryheap *rows; /* of PageRow *, with the page's last on top */
	MemoryContext memory;
} BestRows;

static int
compare_positions(const Position *a, const Position *b)
{
	int cmp = DatumGetInt32(DirectFunctionCall2(byteacmp, PointerGetDatum(a->key),
												PointerGetDatum(b->key)));

	return cmp != 0 ? cmp : strcmp(a->id, b->id);
}

static const Position *
position_of(Datum row)
{
	return &((const PageRow *) DatumGetPointer(row))->position;
}

static int
compare_rows(Datum a, Datum b, void *context)
{
	return compare_positions(position_of(a), position_of(b));
}

static bool
is_full(const BestRows *best)
{
	return best->rows->bh_size == best->page->size;
}

static bool
would_be_on_page(const BestRows *best, const Position *position)
{
	const Position *after = best->page->after;

	if (after != NULL && compare_positions(position, after) <= 0)
		return false;
	return !is_full(best) ||
		   compare_positions(position, position_of(binaryheap_first(best->rows))) < 0;
}

static void
drop_last(BestRows *best)
{
	PageRow *row = (PageRow *) DatumGetPointer(binaryheap_remove_first(best->rows));

	pfree(row->position.key);
	pfree(row->position.id);
	pfree(DatumGetPointer(row->doc));
	pfree(row);
}

static void
offer_row(Datum *columns, void *context)
{
	BestRows *best = context;
	Position position;
	MemoryContext caller;
	PageRow *row;

	position = (Position){.key = DatumGetByteaP(columns[COLUMN_KEY]),
						  .id = TextDatumGetCString(columns[COLUMN_ID])};
	if (!would_be_on_page(best, &position) ||
		!key_filter_admits(best->filter, DatumGetSearchKeys(columns[COLUMN_KEYS])))
		return;
	if (is_full(best))
		drop_last(best);

	caller = MemoryContextSwitchTo(best->memory);
	row = palloc(sizeof(PageRow));
	*row = (PageRow){
		{.key = DatumGetByteaPCopy(columns[COLUMN_KEY]), .id = pstrdup(position.id)},
		datumCopy(columns[COLUMN_DOC], false, -1),
		DatumGetInt64(columns[COLUMN_VERSION])};
	binaryheap_add(best->rows, PointerGetDatum(row));
	MemoryContextSwitchTo(caller);
}

static bool
only_words_narrow(const PageRequest *page, const KeyFilter *filter)
{
	const Search *search = &page->search;

	return (search->entries != NULL || search->absent_words != 0) &&
		   !filter->has_terms && !key_filter_has_prices(filter);
}

static void
offer_matches(BestRows *best)
{
	const Search *search = &best->page->search;
	Args args = {0};
	char *where = search_words_condition(search, best->filter, &args);
	char *key = sort_key_sql(&best->page->sort, &args);

	catalog_search_by_index(
		search->catalog,
		psprintf("SELECT id, doc, version, %s, search_keys FROM %s WHERE %s", key,
				 search->catalog->name, where),
		&args, receiver_visiting(offer_row, best));
}

List *
score_sort_rows(const PageRequest *page)
{
	BestRows best = {page, search_key_filter(&page->search, WHOLE_SCOPE),
					 .memory = CurrentMemoryContext};
	List *rows = NIL;

	if (page->sort.ranked || list_length(page->sort.keyed) > 1 ||
		!only_words_narrow(page, best.filter) || !page_may_keep_plan(page))
		return field_sort_rows(page);

	best.rows = binaryheap_allocate(page->size, compare_rows, NULL);
	offer_matches(&best);
	while (!binaryheap_empty(best.rows))
		rows = lcons(DatumGetPointer(binaryheap_remove_first(best.rows)), rows);
	return rows;
}
