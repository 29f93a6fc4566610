/*
 * field_sort.c
 *		A page sorted by a product field, or by a score that score_sort.c leaves to it.
 *
 * A sort field's index holds the beginning of its key, and then the id.  That settles
 * the sort unless a key is long or more terms follow.  Then PostgreSQL reads the index
 * all the same, and sorts each run of equal beginnings.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "keys/marks.h"
#include "planner/estimate.h"
#include "search/page.h"

static bool
has_index(const PageRequest *page)
{
	return page->sort.plain && page->sort.head->kind == SORT_BY_FIELD &&
		   fields_contain(fields_parse(page->search.fields, FOR_SORTING),
						  page->sort.head->path);
}

static bool
index_may_suffice(const PageRequest *page)
{
	return list_length(page->sort.keyed) == 1 && has_index(page) &&
		   (page->after == NULL ||
			VARSIZE(page->after->key) - VARHDRSZ < MAX_STORED_KEY_BYTES);
}

/* A kept plan can match an index's expression only if the path is a literal. */
static char *
indexed_sql(const char *function, const char *path, bool flag)
{
	return psprintf("sku_store.%s(search_keys, %s, %s)", function,
					quote_literal_cstr(path), flag ? "true" : "false");
}

/*
 * Decides whether to read the index without planning.  If so, returns "where" with
 * what the index can test.  The planner is not shown that, as it would count it twice.
 */
static char *
choose_index_order(const PageRequest *page, Select *select, char *where)
{
	const KeyFilter *filter = page_estimable_filter(page, select);
	const TermNode *marked;
	int mark;

	if (filter == NULL)
		return where;
	marked = marked_condition(filter->program, page->search.fields);
	select->in_index_order = estimate_favours_index_order(
		page->search.catalog->relid, filter, (const KeyNode *) marked, page->size);
	if (!select->in_index_order || marked == NULL)
		return where;

	mark = args_add(&select->args, INT2OID, Int16GetDatum(marked_value(marked)));
	return psprintf(
		"%s AND %s OPERATOR(pg_catalog.<=) $%d AND %s OPERATOR(pg_catalog.>=) $%d",
		where, indexed_sql("field_mark", marked_field(marked), false), mark,
		indexed_sql("field_mark", marked_field(marked), true), mark);
}

static Select
select_by_key(const PageRequest *page, bool by_index_alone)
{
	const SortTerm *head = page->sort.head;
	const Position *after = page->after;
	Select select = {0};
	Args *args = &select.args;
	char *where = page_condition(page, WHOLE_SCOPE, false, args);
	char *indexed = has_index(page) ?
						indexed_sql("stored_sort_key", head->path, head->descending) :
						NULL;
	char *key = by_index_alone ? indexed : sort_key_sql(&page->sort, args);

	if (by_index_alone)
		where = choose_index_order(page, &select, where);
	if (after != NULL)
	{
		int number = args_add(args, BYTEAOID, PointerGetDatum(after->key));

		where = psprintf("%s AND (ROW(%s, id) OPERATOR(pg_catalog.>) ROW($%d, $%d))",
						 where, key, number, args_add_text(args, after->id));
	}
	if (after != NULL && indexed != NULL && !by_index_alone)
		where = psprintf("%s AND %s OPERATOR(pg_catalog.>=) $%d", where, indexed,
						 args_add(args, BYTEAOID,
								  PointerGetDatum(cstring_to_text_with_len(
									  VARDATA(after->key), after->indexed_bytes))));

	select.sql = psprintf(
		"SELECT id, doc, version, %s AS key%s FROM %s WHERE %s ORDER BY %skey, id LIMIT $%d",
		key, indexed != NULL ? psprintf(", %s AS indexed", indexed) : "",
		page->search.catalog->name, where,
		indexed != NULL && !by_index_alone ? "indexed, " : "",
		args_add_int64(args, page->size));
	return select;
}

Select
field_sort_select(const PageRequest *page)
{
	return select_by_key(page, index_may_suffice(page));
}

static bool
has_cut_key(const List *rows)
{
	ListCell *cell;

	foreach(cell, rows)
	{
		if (((PageRow *) lfirst(cell))->position.indexed_bytes == MAX_STORED_KEY_BYTES)
			return true;
	}
	return false;
}

List *
field_sort_rows(const PageRequest *page)
{
	Select select = field_sort_select(page);
	List *rows = page_fetch(page, &select);

	if (!has_cut_key(rows) || !index_may_suffice(page))
		return rows;
	select = select_by_key(page, false);
	return page_fetch(page, &select);
}
