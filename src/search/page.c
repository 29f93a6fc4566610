/*
 * page.c
 *		The rows of a page, under any sort.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/rls.h"

#include "search/page.h"
#include "support/citus.h"
#include "support/own_objects.h"

int
page_size_check(int64 size)
{
	if (size < 1 || size > MAX_PAGE_SIZE)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("page_size must be from 1 to %d, not %lld", MAX_PAGE_SIZE,
					   (long long) size),
				errhint("For further rows, pass the last row's cursor as \"after\"."));
	return (int) size;
}

char *
page_condition(const PageRequest *page, KeyScope scope, bool sorted_by_price,
			   Args *args)
{
	const SortTerm *halves = page->sort.halves;
	char *condition;

	if (!page->sort.ranked)
		return search_condition(&page->search, args);

	scope.descending = page->sort.highest;
	condition = search_ranked_condition(&page->search, scope, sorted_by_price, args);
	if (halves == NULL)
		return condition;
	return psprintf("%s AND %s" IN_STOCK, condition,
					(page->half == 0) == halves->descending ? "" : "NOT ");
}

/* Policies and shards are for the planner to weigh. */
bool
page_may_keep_plan(const PageRequest *page)
{
	Oid relid = page->search.catalog->relid;

	return !citus_is_installed() &&
		   check_enable_rls(relid, InvalidOid, true) != RLS_ENABLED;
}

/* The key_filter of page_condition(), or NULL if more than that decides on the plan. */
const KeyFilter *
page_estimable_filter(const PageRequest *page, const Select *select)
{
	const KeyFilter *filter;

	if (select->args.types[0] != own_type(OWN_KEY_FILTER) ||
		page->search.text != NULL || !page_may_keep_plan(page))
		return NULL;
	filter = DatumGetKeyFilter(select->args.values[0]);
	return filter->exact ? filter : NULL;
}

List *
page_fetch(const PageRequest *page, const Select *select)
{
	Catalog *catalog = page->search.catalog;
	uint64 count = select->in_index_order ?
					   catalog_search_in_order(catalog, select->sql, &select->args) :
					   catalog_search(catalog, select->sql, &select->args, NULL);
	int rank = SPI_fnumber(SPI_tuptable->tupdesc, "rank");
	int key = SPI_fnumber(SPI_tuptable->tupdesc, "key");
	int indexed = SPI_fnumber(SPI_tuptable->tupdesc, "indexed");
	List *rows = NIL;

	for (uint64 i = 0; i < count; i++)
	{
		PageRow *row = palloc0(sizeof(PageRow));

		row->position.half = page->half;
		row->position.id = TextDatumGetCString(result_datum(i, 1));
		row->doc = result_datum(i, 2);
		row->version = DatumGetInt64(result_datum(i, 3));
		if (rank > 0)
			row->position.rank = DatumGetInt64(result_datum(i, rank));
		if (key > 0)
			row->position.key = DatumGetByteaP(result_datum(i, key));
		if (indexed > 0)
			row->position.indexed_bytes =
				VARSIZE_ANY_EXHDR(DatumGetByteaPP(result_datum(i, indexed)));
		rows = lappend(rows, row);
	}
	return rows;
}

static Select
id_sort_select(const PageRequest *page)
{
	bool descending = page->sort.head->descending;
	Select select = {0};
	char *where = page_condition(page, WHOLE_SCOPE, false, &select.args);

	if (page->after != NULL)
		where = psprintf("%s AND id OPERATOR(pg_catalog.%c) $%d", where,
						 descending ? '<' : '>',
						 args_add_text(&select.args, page->after->id));
	select.sql =
		psprintf("SELECT id, doc, version FROM %s WHERE %s ORDER BY id%s LIMIT $%d",
				 page->search.catalog->name, where, descending ? " DESC" : "",
				 args_add_int64(&select.args, page->size));
	return select;
}

static List *
rows_of_half(const PageRequest *page)
{
	Select select;

	if (page->sort.head->kind == SORT_BY_PRICE)
		return price_sort_rows(page);
	if (page->sort.head->kind == SORT_BY_SCORE)
		return score_sort_rows(page);
	if (page->sort.head->kind == SORT_BY_FIELD)
		return field_sort_rows(page);
	select = id_sort_select(page);
	return page_fetch(page, &select);
}

static PageRequest
first_half(const PageRequest *page)
{
	PageRequest half = *page;

	half.half = page->after != NULL ? page->after->half : 0;
	return half;
}

Select
page_first_select(const PageRequest *page)
{
	PageRequest half = first_half(page);

	if (page->sort.head->kind == SORT_BY_PRICE)
		return price_sort_select(&half);
	return sort_is_by_key(page->sort.head) ? field_sort_select(&half) :
											 id_sort_select(&half);
}

List *
page_rows(const PageRequest *page)
{
	PageRequest half = first_half(page);
	List *rows = rows_of_half(&half);

	if (page->sort.halves == NULL || half.half > 0 || list_length(rows) == page->size)
		return rows;
	half.half = 1;
	half.after = NULL;
	half.size -= list_length(rows);
	return list_concat(rows, rows_of_half(&half));
}
