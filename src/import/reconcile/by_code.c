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

/* The code of a draft's only SKU, or NULL. */
static char *
only_code(const Draft *draft)
{
	JsonbValue skus;
	JsonbValue sku;
	JsonbValue code;

	if (!jv_field(&draft->doc, "skus", &skus) || !jv_is_array(&skus) ||
		jv_length(&skus) != 1)
		return NULL;
	sku = jv_element(&skus, 0);
	return jv_field(&sku, "sku_id", &code) && !draft_is_blank(&code) ?
			   attr_value_spelling(&code) :
			   NULL;
}

bool
by_code_postpone(Import *import, const Draft *draft)
{
	Draft row = *draft;
	JsonbValue id;

	if (import->coded_rows == NULL ||
		(jv_field(&draft->doc, "_id", &id) && !draft_is_blank(&id)) ||
		(row.origin.product = only_code(draft)) == NULL)
		return false;
	queue_add(import->coded_rows, &row);
	return true;
}

static SkuAddress *
address_of(const char *code)
{
	SkuAddress *address = palloc0(sizeof(SkuAddress));

	address->sku_id = code;
	return address;
}

static void
place_row(Draft *row, const SkuAddress *address, struct Queue *placed)
{
	row->origin.product = address->ambiguous ? NULL : address->product_id;
	if (row->origin.product != NULL)
	{
		queue_add(placed, row);
		return;
	}
	if (address->ambiguous)
		draft_fault(row, row->origin.line, "Add a column product_id.",
					"several products have SKU \"%s\"", clipped(address->sku_id));
	else
		draft_fault(row, row->origin.line,
					"A new SKU needs a file with the id of its product.",
					"no product has SKU \"%s\"", clipped(address->sku_id));
	row->report->products++;
	row->report->skus++;
	row->report->skipped++;
}

/* The rows come in the order of their codes, so those of one code are together. */
static void
place_some_rows(Import *import, struct Queue *placed)
{
	List *rows = NIL;
	List *addresses = NIL;
	List *distinct = NIL;
	Size bytes = 0;

	while (list_length(rows) < ROWS_PER_LOOKUP && bytes < BYTES_PER_LOOKUP &&
		   queue_peek(import->coded_rows))
	{
		Draft *row = palloc(sizeof(Draft));

		queue_next(import->coded_rows, &import->report, row);
		bytes += row->doc.val.binary.len;
		if (distinct == NIL ||
			strcmp(((SkuAddress *) llast(distinct))->sku_id, row->origin.product) != 0)
			distinct = lappend(distinct, address_of(row->origin.product));
		rows = lappend(rows, row);
		addresses = lappend(addresses, llast(distinct));
	}

	codes_locate(import->catalog, distinct);
	for (int i = 0; i < list_length(rows); i++)
		place_row(list_nth(rows, i), list_nth(addresses, i), placed);
}

static int
compare_lines(const ListCell *a, const ListCell *b)
{
	return ((Draft *) lfirst(a))->origin.line - ((Draft *) lfirst(b))->origin.line;
}

static void
join_rows(Import *import, struct Queue *placed, DraftTaker take)
{
	const char *id = queue_peek(placed);
	Draft product = {
		.report = &import->report, .doc = jv_object(), .is_of_codes = true};
	List *rows = NIL;
	ListCell *cell;

	while (queue_peek(placed) && strcmp(queue_peek(placed), id) == 0)
	{
		rows = lappend(rows, palloc(sizeof(Draft)));
		queue_next(placed, &import->report, llast(rows));
	}
	list_sort(rows, compare_lines);

	product.origin = ((Draft *) linitial(rows))->origin;
	jv_set(&product.doc, "_id", jv_string(id));
	jv_set(&product.doc, "skus", jv_array());
	foreach(cell, rows)
	{
		product.faulty |= ((Draft *) lfirst(cell))->faulty;
		jv_append(draft_skus(&product), jv_element(draft_skus(lfirst(cell)), 0));
		*draft_edit_note(&product, foreach_current_index(cell)) =
			draft_note(lfirst(cell), 0);
	}
	take(import, &product);
}

void
by_code_hand_over(Import *import, DraftTaker take)
{
	struct Queue *placed = queue_create(import->file.text.len);
	MemoryContext caller = MemoryContextSwitchTo(import->file.scratch);

	queue_sort(import->coded_rows);
	for (; queue_peek(import->coded_rows); MemoryContextReset(import->file.scratch))
		place_some_rows(import, placed);
	queue_end(import->coded_rows);
	import->coded_rows = NULL;

	queue_sort(placed);
	for (; queue_peek(placed); MemoryContextReset(import->file.scratch))
		join_rows(import, placed, take);
	queue_end(placed);
	MemoryContextSwitchTo(caller);
}
