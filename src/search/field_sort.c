/*
 * field_sort.c
 *		A page sorted by a product field, or by the score.
 *
 * A sort field's index holds the beginning of its key, and then the id.  That settles
 * the sort unless a key is long or more terms follow.  Then PostgreSQL reads the index
 * all the same, and sorts each run of equal beginnings.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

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

static char *
indexed_sql(const SortTerm *head, Args *args)
{
	return psprintf("sku_store.stored_sort_key(search_keys, $%d, %s)",
					args_add_text(args, head->path),
					head->descending ? "true" : "false");
}

static Select
select_by_key(const PageRequest *page, bool by_index_alone)
{
	const Position *after = page->after;
	Select select = {0};
	Args *args = &select.args;
	char *where = page_condition(page, WHOLE_SCOPE, false, args);
	char *indexed = has_index(page) ? indexed_sql(page->sort.head, args) : NULL;
	char *key = by_index_alone ? indexed : sort_key_sql(&page->sort, args);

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
