/*
 * by_code.c
 *		Files that name SKUs by their codes, and no products.
 *
 * In a merge, each such row arrives as a draft without an id.  Once the file is read,
 * the rows' products are looked up, and the rows of each are joined into one draft,
 * which goes the way of any other.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "counts/codes.h"
#include "import/reconcile/reconcile.h"

#define ROWS_PER_LOOKUP 20000
#define BYTES_PER_LOOKUP (8 * MEGABYTE)

bool
by_code_postpone(Import *import, Draft *draft)
{
	JsonbValue id = value_of(&draft->doc, "_id");
	JsonbValue code;

	if (import->coded_rows == NULL || !value_is_blank(&id) || draft_count(draft) != 1)
		return false;
	code = value_of(draft_sku(draft, 0), "sku_id");
	if (value_is_blank(&code) || attr_value_spelling(&code) == NULL)
		return false;
	draft->id = attr_value_spelling(&code);
	queue_add(import->coded_rows, draft);
	return true;
}

static void
place_row(Draft *row, const SkuAddress *address, Queue *placed)
{
	row->id = address->ambiguous ? NULL : address->product_id;
	if (row->id != NULL)
	{
		queue_add(placed, row);
		return;
	}
	if (address->ambiguous)
		draft_fault(row, row->line, "Add a column product_id.",
					"several products have SKU \"%s\"", clipped(address->sku_id));
	else
		draft_fault(row, row->line,
					"A new SKU needs a file with the id of its product.",
					"no product has SKU \"%s\"", clipped(address->sku_id));
	row->report->products++;
	row->report->skus++;
	row->report->skipped++;
}

/* The rows of one code come together.  */
static void
place_some_rows(Import *import, Queue *placed)
{
	List *rows = NIL;
	List *addresses = NIL;
	List *distinct = NIL;
	Size bytes = 0;

	while (list_length(rows) < ROWS_PER_LOOKUP && bytes < BYTES_PER_LOOKUP &&
		   queue_peek(import->coded_rows))
	{
		Draft *row = queue_next(import->coded_rows, &import->report);

		bytes += row->doc.val.binary.len;
		if (rows == NIL || strcmp(((Draft *) llast(rows))->id, row->id) != 0)
			distinct = lappend(distinct, copy_of(SkuAddress, .sku_id = row->id));
		rows = lappend(rows, row);
		addresses = lappend(addresses, llast(distinct));
	}
	codes_locate(import->catalog, distinct);
	for (int i = 0; i < list_length(rows); i++)
		place_row(list_nth(rows, i), list_nth(addresses, i), placed);
}

static void
join_rows(Import *import, Queue *placed)
{
	Draft product = {&import->report, 0, pstrdup(queue_peek(placed)), jv_object(),
					 .is_of_codes = true};

	jv_set(&product.doc, "_id", jv_string(product.id));
	jv_set(&product.doc, "skus", jv_array());
	while (queue_peek(placed) && strcmp(queue_peek(placed), product.id) == 0)
	{
		Draft *row = queue_next(placed, &import->report);

		product.line = product.line > 0 ? product.line : row->line;
		product.faulty |= row->faulty;
		*draft_edit_note(&product, draft_count(&product)) = draft_note(row, 0);
		jv_append(draft_skus(&product), *draft_sku(row, 0));
	}
	import->file.take(import, &product);
}

void
by_code_hand_over(Import *import)
{
	Queue *placed = queue_create(import->file.text.len);
	MemoryContext caller = MemoryContextSwitchTo(import->file.scratch);

	for (; queue_peek(import->coded_rows); MemoryContextReset(import->file.scratch))
		place_some_rows(import, placed);
	queue_end(import->coded_rows);
	for (; queue_peek(placed); MemoryContextReset(import->file.scratch))
		join_rows(import, placed);
	queue_end(placed);
	MemoryContextSwitchTo(caller);
}
