/*
 * load.c
 *		Checking the queued products and writing them, in id order.
 *
 * New products go in many to a statement.  A stored one is locked only if the
 * file changes it, so that importing the same file again holds up no sale.  Counts
 * are the exception: what they mean is known only under the lock, so such products
 * are locked in their turn, and revised together once their tallies are read.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "import/reconcile/proposal.h"

#define BATCH_PRODUCTS 500
#define BATCH_BYTES (MEGABYTE / 2)
#define LOCKED_BYTES (4 * MEGABYTE)
#define FIRST_LOAD_PRODUCTS 10000
#define PROGRESS_PRODUCTS 10000
#define PROGRESS_STEPS 5

typedef struct Locked
{
	const Draft *draft;
	StoredProduct stored;
} Locked;

typedef struct Batch
{
	Import *import;
	bool is_first_load; /* so no product is stored, and nobody else can store one */
	bool was_empty;
	int count;
	Draft drafts[BATCH_PRODUCTS];
	Datum ids[BATCH_PRODUCTS];
	Proposal *new_products[BATCH_PRODUCTS];
	Datum docs[BATCH_PRODUCTS];

	/* The run of new, valid products that has yet to be inserted. */
	int run_start;
	int run_length;

	/* The stored products that wait for their tallies. */
	List *locked;				 /* of Locked * */
	MemoryContext locked_memory; /* for those products, and the tallies */

	MemoryContext product_memory;
} Batch;

/* After the first error, an import that is bound to abort only checks. */
static bool
is_writing(const Import *import)
{
	return !import->options.dry_run &&
		   (import->options.skip_errors || import->report.errors.count == 0);
}

/* The ids that the last statement returned. */
static StringMap *
returned_ids(uint64 rows)
{
	StringMap *ids = string_map_create();

	for (uint64 row = 0; row < rows; row++)
		*string_map_enter(ids, TextDatumGetCString(result_datum(row, 1))) = 1;
	SPI_freetuptable(SPI_tuptable);
	return ids;
}

/* Only a guess, since nothing is locked; the insert has the last word. */
static StringMap *
find_stored(Batch *batch)
{
	char *sql = psprintf("SELECT id FROM %s WHERE id OPERATOR(pg_catalog.=) ANY ($1)",
						 batch->import->catalog->name);
	Args args = {0};

	args_add_array(&args, TEXTOID, batch->ids, batch->count);
	return returned_ids(statement_search_latest(sql, &args));
}

static void
revise_stored(Batch *batch, const Draft *draft, const StoredProduct *stored)
{
	Import *import = batch->import;
	MemoryContext caller = MemoryContextSwitchTo(batch->product_memory);
	Proposal *proposal;

	import->file.line = draft->origin.line;
	proposal = proposal_make(import, draft, stored->doc);
	proposal_apply_counts(proposal);
	proposal_report(proposal);
	if (proposal->doc && proposal_outcome(proposal) == PUT_UPDATED &&
		is_writing(import))
		catalog_write_product(import->catalog, draft->origin.product, stored,
							  proposal->doc);
	MemoryContextSwitchTo(caller);
	MemoryContextReset(batch->product_memory);
}

static void
read_tallies(Batch *batch)
{
	MemoryContext caller = MemoryContextSwitchTo(batch->locked_memory);
	List *ids = NIL;

	for (int i = 0; i < batch->count; i++)
		ids = lappend(ids, (char *) batch->drafts[i].origin.product);
	stocktake_read(batch->import->stocktake, ids);
	MemoryContextSwitchTo(caller);
}

static void
revise_locked(Batch *batch)
{
	ListCell *cell;

	if (batch->locked != NIL && batch->import->options.counts)
		read_tallies(batch);
	foreach(cell, batch->locked)
	{
		Locked *locked = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		revise_stored(batch, locked->draft, &locked->stored);
	}
	MemoryContextReset(batch->locked_memory);
	batch->locked = NIL;
	batch->import->stocktake->tallies = NULL;
}

/* Reports the product, if it is faulty or unchanged without a lock. */
static bool
needs_no_lock(Batch *batch, const Draft *draft)
{
	Import *import = batch->import;
	MemoryContext caller = MemoryContextSwitchTo(batch->product_memory);
	StoredProduct stored;
	bool is_done = false;

	if (catalog_read_product(import->catalog, draft->origin.product, &stored))
	{
		Proposal *proposal = proposal_make(import, draft, stored.doc);

		if (proposal->counts == NIL)
			proposal_apply_counts(proposal);
		is_done =
			proposal->doc == NULL ||
			(proposal->counts == NIL &&
			 (!is_writing(import) || proposal_outcome(proposal) == PUT_UNCHANGED));
		if (is_done)
			proposal_report(proposal);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(batch->product_memory);
	return is_done;
}

/* An import that writes nothing only reads the product. */
static bool
lock_stored(Batch *batch, const Draft *draft)
{
	Import *import = batch->import;
	MemoryContext caller = MemoryContextSwitchTo(batch->locked_memory);
	Locked *locked = palloc(sizeof(Locked));
	bool found = (is_writing(import) ? catalog_lock_product : catalog_read_product)(
		import->catalog, draft->origin.product, &locked->stored);

	locked->draft = draft;
	if (found)
		batch->locked = lappend(batch->locked, locked);
	MemoryContextSwitchTo(caller);
	return found;
}

/* Returns false if the product is not stored after all. */
static bool
load_stored(Batch *batch, const Draft *draft)
{
	bool takes_counts = batch->import->options.counts;

	batch->import->file.line = draft->origin.line;
	if (!takes_counts && needs_no_lock(batch, draft))
		return true;
	if (!lock_stored(batch, draft))
		return false;
	if (!takes_counts ||
		MemoryContextMemAllocated(batch->locked_memory, false) > LOCKED_BYTES)
		revise_locked(batch);
	return true;
}

/*
 * Another insert came first.  If we still see no row, a policy hides it or a trigger
 * skipped ours, and a plain INSERT tells which.
 */
static void
load_not_inserted(Batch *batch, int index)
{
	const Catalog *catalog = batch->import->catalog;
	const Draft *draft = &batch->drafts[index];
	int64 version;

	if (load_stored(batch, draft))
		return;
	if (!catalog_insert_product(catalog, draft->origin.product,
								batch->new_products[index]->doc, CONFLICT_FAILS,
								&version))
		catalog_report_skipped_write(catalog, draft->origin.product);
	proposal_report(batch->new_products[index]);
}

static void
insert_run(Batch *batch)
{
	Import *import = batch->import;
	int start = batch->run_start;
	int length = batch->run_length;
	StringMap *inserted = NULL;

	batch->run_length = 0;
	import->file.line = 0;
	if (length > 0 && is_writing(import))
		inserted = returned_ids(catalog_insert_products(
			import->catalog, batch->ids + start, batch->docs + start, length,
			batch->is_first_load ? CONFLICT_FAILS : CONFLICT_SKIPS));

	for (int i = start; i < start + length; i++)
	{
		if (inserted == NULL ||
			string_map_get(inserted, batch->drafts[i].origin.product))
			proposal_report(batch->new_products[i]);
		else
			load_not_inserted(batch, i);
	}
}

static void
load_new(Batch *batch, int index)
{
	Import *import = batch->import;
	Proposal *proposal;

	import->file.line = batch->drafts[index].origin.line;
	proposal = proposal_make(import, &batch->drafts[index], NULL);
	if (proposal->doc == NULL)
	{
		proposal_report(proposal);
		insert_run(batch);
		return;
	}

	proposal_apply_counts(proposal);
	batch->new_products[index] = proposal;
	batch->docs[index] = PointerGetDatum(proposal->doc);
	if (batch->run_length++ == 0)
		batch->run_start = index;
}

static void
check_new_codes(Batch *batch, StringMap *stored_ids)
{
	List *new_drafts = NIL;

	for (int i = 0; i < batch->count; i++)
		if (!string_map_get(stored_ids, batch->drafts[i].origin.product))
			new_drafts = lappend(new_drafts, &batch->drafts[i]);
	shared_codes_check_catalog(batch->import, new_drafts, NULL);
}

static void
load_batch(Batch *batch)
{
	Import *import = batch->import;
	StringMap *stored_ids =
		batch->is_first_load ? string_map_create() : find_stored(batch);

	if (!batch->was_empty)
		check_new_codes(batch, stored_ids);

	for (int i = 0; i < batch->count; i++)
	{
		Draft *draft = &batch->drafts[i];

		CHECK_FOR_INTERRUPTS();
		shared_codes_check_file(import, draft);
		if (string_map_get(stored_ids, draft->origin.product))
		{
			insert_run(batch);
			if (load_stored(batch, draft))
				continue;
		}
		load_new(batch, i);
	}
	insert_run(batch);
	revise_locked(batch);
	import->file.line = 0;
}

static bool
fill_batch(Batch *batch)
{
	Import *import = batch->import;
	Size bytes = 0;

	for (batch->count = 0; batch->count < BATCH_PRODUCTS && bytes < BATCH_BYTES &&
						   queue_peek(import->queue);
		 batch->count++)
	{
		Draft *draft = &batch->drafts[batch->count];

		queue_next(import->queue, &import->report, draft);
		batch->ids[batch->count] = CStringGetTextDatum(draft->origin.product);
		bytes += draft->doc.val.binary.len;
	}
	return batch->count > 0;
}

void
load_queue(Import *import)
{
	int64 total = import->report.products - import->report.skipped;
	int64 step = Max(PROGRESS_PRODUCTS, total / PROGRESS_STEPS);
	int64 done = 0;
	Batch *batch = palloc0(sizeof(Batch));
	MemoryContext caller = CurrentMemoryContext;
	List *suspended = NIL;

	if (total >= FIRST_LOAD_PRODUCTS && is_writing(import))
		suspended = first_load_begin(import->catalog);
	batch->import = import;
	batch->locked_memory =
		AllocSetContextCreate(caller, "locked products", ALLOCSET_DEFAULT_SIZES);
	batch->product_memory =
		AllocSetContextCreate(caller, "stored product", ALLOCSET_DEFAULT_SIZES);
	batch->is_first_load = suspended != NIL;
	batch->was_empty =
		batch->is_first_load ||
		statement_search_latest(
			psprintf("SELECT FROM %s LIMIT 1", import->catalog->name), &(Args){0}) == 0;
	queue_sort(import->queue);
	MemoryContextSwitchTo(import->file.scratch);
	while (fill_batch(batch))
	{
		load_batch(batch);
		done += batch->count;
		if (done / step > (done - batch->count) / step)
			ereport(NOTICE,
					errmsg("%s %lld of %lld products",
						   is_writing(import) ? "loaded" : "checked",
						   (long long) (done - done % step), (long long) total));
		MemoryContextReset(import->file.scratch);
	}
	MemoryContextSwitchTo(caller);

	/* If we have stopped writing, the coming error rolls the suspension back. */
	if (is_writing(import))
		first_load_finish(suspended);
}
