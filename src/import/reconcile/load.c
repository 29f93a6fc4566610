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

#include "utils/builtins.h"
#include "utils/memutils.h"

#include "import/reconcile/reconcile.h"

#define BATCH_PRODUCTS 500
#define BATCH_BYTES (MEGABYTE / 2)
#define LOCKED_BYTES (4 * MEGABYTE)
#define FIRST_LOAD_PRODUCTS 10000
#define FIRST_LOAD_BYTES (10 * MEGABYTE)
#define PROGRESS_PRODUCTS 10000
#define PROGRESS_STEPS 5

typedef struct Locked
{
	const Draft *draft;
	StoredProduct stored;
	Proposal *proposal; /* if one was made for that very document, without the lock */
} Locked;

typedef struct Batch
{
	Import *import;
	bool is_first_load; /* so no product is stored, and nobody else can store one */
	bool was_empty;
	List *drafts;
	List *run;	  /* of Proposal *: new, valid products that have yet to be inserted */
	List *locked; /* of Locked *: stored products that wait for their tallies */
	MemoryContext locked_memory; /* for those products, and the tallies */
	MemoryContext product_memory;
} Batch;

/* After the first error, an import that is bound to abort only checks. */
static bool
is_writing(const Import *import)
{
	return !import->dry_run &&
		   (import->wishes.skip_errors || import->report.errors.count == 0);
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
	Datum ids[BATCH_PRODUCTS];
	Args args = {0};

	foreach_ptr(Draft, draft, batch->drafts)
		ids[foreach_current_index(draft)] = CStringGetTextDatum(draft->id);
	args_add_array(&args, TEXTOID, ids, list_length(batch->drafts));
	return returned_ids(statement_search_latest(sql, &args));
}

static bool
is_update(const Proposal *proposal)
{
	return proposal->doc != NULL && proposal_outcome(proposal) == PUT_UPDATED;
}

static void
revise_locked(Batch *batch)
{
	Import *import = batch->import;
	MemoryContext caller = MemoryContextSwitchTo(batch->locked_memory);
	List *ids = NIL;

	foreach_ptr(Locked, locked, batch->locked)
		ids = lappend(ids, (char *) locked->draft->id);
	if (ids != NIL)
		stocktake_read(import->stocktake, ids);
	MemoryContextSwitchTo(batch->product_memory);
	foreach_ptr(Locked, locked, batch->locked)
	{
		Proposal *proposal = locked->proposal;

		if (proposal == NULL)
			proposal = proposal_make(import, locked->draft, locked->stored.doc);
		proposal_apply_counts(proposal);
		proposal_report(proposal);
		if (is_update(proposal) && is_writing(import))
			catalog_write_product(import->catalog, locked->draft->id, &locked->stored,
								  proposal->doc);
		MemoryContextReset(batch->product_memory);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(batch->locked_memory);
	batch->locked = NIL;
	import->stocktake->tallies = NULL;
}

/* False if it is not stored after all.  An import that writes nothing only reads it. */
static bool
load_stored(Batch *batch, const Draft *draft)
{
	Import *import = batch->import;
	MemoryContext caller = MemoryContextSwitchTo(batch->locked_memory);
	Locked *locked = copy_of(Locked, draft);
	Proposal *early = NULL;
	bool found = true;

	import->file.line = draft->line;
	if (!import->wishes.counts && is_writing(import) &&
		catalog_read_product(import->catalog, draft->id, &locked->stored))
		early = proposal_make(import, draft, locked->stored.doc);
	if (early != NULL && !early->has_counts)
		proposal_apply_counts(early);
	if (early == NULL || (early->doc != NULL && early->has_counts) || is_update(early))
		found = (is_writing(import) ? catalog_lock_product : catalog_read_product)(
			import->catalog, draft->id, &locked->stored);
	if (found)
	{
		JsonbValue latest = jv_root(locked->stored.doc);

		locked->proposal =
			early && jv_same_bytes(&early->before, &latest) ? early : NULL;
		batch->locked = lappend(batch->locked, locked);
	}
	MemoryContextSwitchTo(caller);
	if (!import->wishes.counts ||
		MemoryContextMemAllocated(batch->locked_memory, false) > LOCKED_BYTES)
		revise_locked(batch);
	return found;
}

/*
 * Another insert came first.  If we still see no row, a policy hides it or a trigger
 * skipped ours, and a plain INSERT tells which.
 */
static void
load_not_inserted(Batch *batch, Proposal *proposal)
{
	const Catalog *catalog = batch->import->catalog;
	const char *id = proposal->draft.id;

	foreach_ptr(Draft, draft, batch->drafts)
		if (draft->id == id && load_stored(batch, draft))
			return;
	if (!catalog_insert_product(catalog, id, proposal->doc, CONFLICT_FAILS,
								&(int64){0}))
		catalog_report_skipped_write(catalog, id);
	proposal_report(proposal);
}

static void
insert_run(Batch *batch)
{
	Import *import = batch->import;
	Datum ids[BATCH_PRODUCTS];
	Datum docs[BATCH_PRODUCTS];
	StringMap *inserted = NULL;

	import->file.line = 0;
	foreach_ptr(Proposal, proposal, batch->run)
	{
		ids[foreach_current_index(proposal)] = CStringGetTextDatum(proposal->draft.id);
		docs[foreach_current_index(proposal)] = PointerGetDatum(proposal->doc);
	}
	if (batch->run != NIL && is_writing(import))
		inserted = returned_ids(catalog_insert_products(
			import->catalog, ids, docs, list_length(batch->run),
			batch->is_first_load ? CONFLICT_FAILS : CONFLICT_SKIPS));
	foreach_ptr(Proposal, proposal, batch->run)
		if (inserted == NULL || string_map_get(inserted, proposal->draft.id))
			proposal_report(proposal);
		else
			load_not_inserted(batch, proposal);
	batch->run = NIL;
}

static void
load_batch(Batch *batch)
{
	Import *import = batch->import;
	StringMap *stored_ids = batch->was_empty ? string_map_create() : find_stored(batch);
	List *new_drafts = NIL;

	foreach_ptr(Draft, draft, batch->was_empty ? NIL : batch->drafts)
		if (!string_map_get(stored_ids, draft->id))
			new_drafts = lappend(new_drafts, draft);
	shared_codes_check_catalog(import, new_drafts, NULL);

	foreach_ptr(Draft, draft, batch->drafts)
	{
		Proposal *proposal;

		shared_codes_check_file(import, draft);
		if (string_map_get(stored_ids, draft->id))
		{
			insert_run(batch);
			if (load_stored(batch, draft))
				continue;
		}
		proposal = proposal_make(import, draft, NULL);
		proposal_apply_counts(proposal);
		if (proposal->doc != NULL)
			batch->run = lappend(batch->run, proposal);
		else
			proposal_report(proposal);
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

	batch->drafts = NIL;
	while (list_length(batch->drafts) < BATCH_PRODUCTS && bytes < BATCH_BYTES &&
		   queue_peek(import->queue))
	{
		batch->drafts =
			lappend(batch->drafts, queue_next(import->queue, &import->report));
		bytes += ((Draft *) llast(batch->drafts))->doc.val.binary.len;
	}
	return batch->drafts != NIL;
}

void
load_queue(Import *import)
{
	int64 total = import->report.products - import->report.skipped;
	int64 step = Max(PROGRESS_PRODUCTS, total / PROGRESS_STEPS);
	int64 done = 0;
	Batch *batch = copy_of(Batch, import);
	MemoryContext caller = CurrentMemoryContext;
	List *suspended = NIL;

	if ((total >= FIRST_LOAD_PRODUCTS || import->file.text.len >= FIRST_LOAD_BYTES) &&
		is_writing(import))
		suspended = first_load_begin(import->catalog);
	batch->locked_memory =
		AllocSetContextCreate(caller, "locked products", ALLOCSET_DEFAULT_SIZES);
	batch->product_memory =
		AllocSetContextCreate(caller, "stored product", ALLOCSET_DEFAULT_SIZES);
	batch->is_first_load = suspended != NIL;
	batch->was_empty =
		batch->is_first_load ||
		statement_search_latest(
			psprintf("SELECT FROM %s LIMIT 1", import->catalog->name), &(Args){0}) == 0;
	MemoryContextSwitchTo(import->file.scratch);
	while (fill_batch(batch))
	{
		load_batch(batch);
		done += list_length(batch->drafts);
		if (done / step > (done - list_length(batch->drafts)) / step)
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
