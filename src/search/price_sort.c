/*
 * price_sort.c
 *		A page sorted by price, without visiting every match.
 *
 * A product's rank is the price that it sorts by.  The GiST index returns rows sorted
 * by a lower bound of their rank, as a float, and does not break ties by id.  So we
 * read one row more than the page holds.
 *
 * For a page of 3, say the bounds are 10, 12, 15, 18.  No unread row ranks below 18, so
 * rows that do are in their place, and usually they fill the page.  With 10, 12, 15,
 * 15, an unread row may also cost 15 and have a lower id.  We then keep the first two,
 * and a second statement sorts the ranks that are still in doubt.
 */
#include "postgres.h"

#include <math.h>

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "planner/estimate.h"
#include "search/page.h"

#define BOUND "search_keys OPERATOR(sku_store.<->) $1"

/* Integers beyond this are rounded when they become floats. */
#define MAX_EXACT_FLOAT 0x1p53

static KeyScope
page_scope(const PageRequest *page)
{
	KeyScope scope = WHOLE_SCOPE;

	if (page->after != NULL)
		scope.from_rank = page->after->rank;
	return scope;
}

/* The exact test for rows after the cursor; the index can only narrow by rank. */
static char *
condition_from(const PageRequest *page, Price rank, const char *key, Args *args)
{
	Position start = {.rank = rank, .key = cstring_to_text(""), .id = ""};
	const Position *after =
		page->after != NULL && page->after->rank == rank ? page->after : &start;
	int first = args_add_int64(args, rank);

	args_add_text(args, after->id);
	if (key == NULL)
		return psprintf("(ROW(" RANK ", id) OPERATOR(pg_catalog.>) ROW($%d, $%d))",
						first, first + 1);
	return psprintf("(ROW(" RANK ", %s, id) OPERATOR(pg_catalog.>) ROW($%d, $%d, $%d))",
					key, first, args_add(args, BYTEAOID, PointerGetDatum(after->key)),
					first + 1);
}

static Select
select_in_scope(const PageRequest *page, KeyScope scope, bool by_bound, int limit)
{
	Select select = {0};
	char *where = page_condition(page, scope, by_bound, &select.args);
	char *key = sort_key_sql(&page->sort, &select.args);
	StringInfoData sql;

	initStringInfo(&sql);
	appendStringInfoString(&sql, "SELECT id, doc, version, " RANK " AS rank, " BOUND
								 " AS bound");
	if (key != NULL)
		appendStringInfo(&sql, ", %s AS key", key);
	appendStringInfo(&sql, " FROM %s WHERE %s", page->search.catalog->name, where);
	if (!by_bound || page->after != NULL)
		appendStringInfo(&sql, " AND %s",
						 condition_from(page, scope.from_rank, key, &select.args));

	/* Within one rank, the primary key can end a long tie early. */
	if (by_bound)
		appendStringInfoString(&sql, " ORDER BY bound");
	else
		appendStringInfo(&sql,
						 " AND " RANK " OPERATOR(pg_catalog.<=) $%d ORDER BY %s%sid",
						 args_add_int64(&select.args, scope.to_rank),
						 scope.from_rank == scope.to_rank ? "" : "rank, ",
						 key == NULL ? "" : "key, ");
	appendStringInfo(&sql, " LIMIT $%d", args_add_int64(&select.args, limit));
	select.sql = sql.data;
	return select;
}

Select
price_sort_select(const PageRequest *page)
{
	Select select = select_in_scope(page, page_scope(page), true, page->size + 1);
	const KeyFilter *filter = page_estimable_filter(page, &select);

	select.in_index_order = filter != NULL && estimate_favours_index_order(
												  page->search.catalog->relid, filter,
												  filter->program, page->size + 1);
	return select;
}

static int
compare_rows(const ListCell *left, const ListCell *right)
{
	const Position *a = &((const PageRow *) lfirst(left))->position;
	const Position *b = &((const PageRow *) lfirst(right))->position;
	int sort = (a->rank > b->rank) - (a->rank < b->rank);

	if (sort == 0 && a->key != NULL)
		sort = DatumGetInt32(DirectFunctionCall2(byteacmp, PointerGetDatum(a->key),
												 PointerGetDatum(b->key)));
	return sort != 0 ? sort : strcmp(a->id, b->id);
}

static Price
rank_of(const List *rows, int index)
{
	return ((const PageRow *) list_nth(rows, index))->position.rank;
}

/* The lowest rank whose bound can be this float. */
static Price
lowest_rank_at(float8 bound)
{
	return Max(
		(Price) (fabs(bound) < MAX_EXACT_FLOAT ? bound : nextafter(bound, -INFINITY)),
		MIN_RANK);
}

List *
price_sort_rows(const PageRequest *page)
{
	Select select = price_sort_select(page);
	List *rows = page_fetch(page, &select);
	KeyScope doubt = page_scope(page);
	int nsettled = 0;

	list_sort(rows, compare_rows);
	if (list_length(rows) <= page->size)
		return rows;

	doubt.from_rank = Max(doubt.from_rank,
						  lowest_rank_at(DatumGetFloat8(result_datum(page->size, 5))));
	doubt.to_rank = rank_of(rows, page->size - 1);
	while (nsettled < page->size && rank_of(rows, nsettled) < doubt.from_rank)
		nsettled++;
	rows = list_truncate(rows, nsettled);
	if (nsettled == page->size)
		return rows;

	select = select_in_scope(page, doubt, false, page->size - nsettled);
	return list_concat(rows, page_fetch(page, &select));
}
