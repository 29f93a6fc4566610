/*
 * edit.c
 *		update_one() and update_many().
 *
 * Candidates are found without locks.  Each is then locked, in id order as
 * everywhere else, and tested again as it now is: that is what makes a guard in
 * the filter hold under concurrency.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "document/units.h"
#include "editing/edit_checks.h"
#include "filter/spellings.h"
#include "support/call.h"
#include "table/ledger.h"
#include "table/misplaced.h"
#include "update/update.h"
#include "vocabulary/vocabulary.h"

#define MAX_BATCH 10000
#define BATCH_GROWTH 10

typedef struct Edit
{
	Catalog *catalog;
	Jsonb *filter_source;
	Jsonb *update_source;
	Jsonb *array_filters;
	uint64 generation; /* of the vocabulary with which these two were compiled */
	Filter *filter;
	Update *update;
	List *misplaced;
	bool only_one;

	int64 matched;
	int64 modified;
	StoredProduct result; /* if only_one */
	MemoryContext result_context;
} Edit;

static bool
is_finished(const Edit *edit)
{
	return edit->only_one && edit->matched > 0;
}

static void
compile_edit(Edit *edit)
{
	MemoryContext caller = MemoryContextSwitchTo(edit->result_context);

	edit->generation = vocabulary_generation();
	edit->filter = filter_compile(edit->filter_source);
	edit->update =
		update_compile(edit->update_source, edit->filter, edit->array_filters);
	edit_check_update(edit->catalog, edit->update);
	edit->misplaced = edit_misplaced_paths(edit->catalog, edit->update);
	MemoryContextSwitchTo(caller);
}

/* If we waited for merge_value(), the filter's codes may now mean other values. */
static bool
still_matches(Edit *edit, const StoredProduct *stored)
{
	JsonbValue doc = jv_root(stored->doc);

	if (edit->generation != vocabulary_generation())
	{
		spellings_renew();
		compile_edit(edit);
	}
	return filter_matches(edit->filter, &doc);
}

static bool
is_stock_path(const FieldPath *path)
{
	return path->nsteps == 3 && strcmp(path->steps[0], "skus") == 0 &&
		   strcmp(path->steps[2], "stock") == 0;
}

static StockRule
stock_rule_of(const Update *update)
{
	ListCell *cell;

	foreach(cell, update->changes)
	{
		const Change *change = lfirst(cell);

		if (strcmp(change->op->name, "$inc") == 0 && is_stock_path(&change->path))
			return ADD_TO_STOCK;
	}
	return EDIT_STOCK;
}

static Jsonb *
checked_result(const JsonbValue *after, const JsonbValue *before, StockRule stock_rule)
{
	JsonbValue id = product_id(before);
	JsonbValue new_id;
	Problem problem;
	Jsonb *doc;

	if (!jv_field(after, "_id", &new_id) || !jv_equal(&new_id, &id))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("cannot change \"_id\" of product %s", jv_describe(&id)),
			 errhint("Store a copy under the new id, and delete the old product.")));
	doc = product_normalize(after, before, stock_rule, &problem);
	if (doc == NULL)
		problem_raise(&problem);
	return doc;
}

/*
 * The ledger's trigger cannot tell that a stock was stated if it is set to what it was,
 * or if the same update has an $inc of another SKU's.
 */
static void
note_stated_stocks(const Edit *edit, const char *id, const JsonbValue *before,
				   const JsonbValue *after)
{
	const Companion *ledger = ledger_open(edit->catalog);
	JsonbValue skus = product_skus(before);
	List *targets = NIL;
	ListCell *cell;

	if (ledger == NULL || !update_find_targets(edit->update, before, &targets))
		return;
	foreach(cell, targets)
	{
		const Target *target = lfirst(cell);
		int index =
			is_stock_path(&target->path) ? path_step_index(target->path.steps[1]) : -1;
		const char *op = target->change->op->name;
		Sku sku;

		if (index < 0 || index >= jv_length(&skus) || strcmp(op, "$inc") == 0)
			continue;
		sku = product_sku(before, index);
		if (sku.stock == product_sku(after, index).stock ?
				strcmp(op, "$set") == 0 :
				edit->catalog->cause.reason == REASON_INCREMENT)
			ledger_note_count(ledger, id, &sku, ANY_LOCATION);
	}
}

static void
edit_locked_product(Edit *edit, const char *id, StoredProduct stored)
{
	JsonbValue before = jv_root(stored.doc);
	JsonbValue after = before;
	JsonbValue result;
	Jsonb *doc;

	if (!update_apply(edit->update, &after))
		return;
	edit->matched++;
	edit_check_created(edit->catalog, edit->misplaced, &before, &after);

	doc = checked_result(&after, &before, stock_rule_of(edit->update));
	result = jv_root(doc);
	edit_check_result(edit->update, &before, &after, &result);
	misplaced_refuse_units(edit->catalog, &result, &before);
	note_stated_stocks(edit, id, &before, &result);
	if (!jv_equal(&result, &before))
	{
		stored.version = catalog_write_product(edit->catalog, id, &stored, doc);
		stored.doc = doc;
		edit->modified++;
	}
	if (edit->only_one)
	{
		edit->result.version = stored.version;
		edit->result.doc =
			memcpy(MemoryContextAlloc(edit->result_context, VARSIZE(stored.doc)),
				   stored.doc, VARSIZE(stored.doc));
	}
}

static void
name_product(void *id)
{
	errcontext("update of product \"%s\"", (const char *) id);
}

/* Has an SPI connection of its own, to free its memory after each product. */
static void
edit_candidate(Edit *edit, const char *id)
{
	ErrorContextCallback context = {error_context_stack, name_product,
									unconstify(char *, id)};
	StoredProduct stored;

	CHECK_FOR_INTERRUPTS();
	error_context_stack = &context;
	SPI_connect();
	if (catalog_lock_product(edit->catalog, id, &stored) &&
		still_matches(edit, &stored))
		edit_locked_product(edit, id, stored);
	SPI_finish();
	error_context_stack = context.previous;
}

/* The one id that the filter allows, or NULL. */
static char *
only_id(const Filter *filter)
{
	ListCell *cell;
	char *id = NULL;

	if (filter->kind == FILTER_IN && filter->noperands == 1 &&
		filter->operands[0].type == jbvString && path_is_id(&filter->path))
		return jv_cstring(&filter->operands[0]);
	if (filter->kind != FILTER_AND)
		return NULL;
	foreach(cell, filter->children)
	{
		if (id == NULL)
			id = only_id(lfirst(cell));
	}
	return id;
}

/* Leaves the next candidates' ids in SPI_tuptable.  No id is empty. */
static uint64
find_candidates(const Edit *edit, const char *after, int limit)
{
	Args args = {0};
	char *condition = catalog_condition(edit->filter_source, edit->filter, &args);
	int after_arg = args_add_text(&args, after);

	return statement_search_latest(
		psprintf("SELECT id FROM %s WHERE (%s) AND id OPERATOR(pg_catalog.>) $%d"
				 " ORDER BY id LIMIT %d",
				 edit->catalog->name, condition, after_arg, limit),
		&args);
}

/* Batches bound the memory, and spare update_one() a search for every match. */
static void
edit_all_candidates(Edit *edit)
{
	int limit = edit->only_one ? 1 : MAX_BATCH;
	StringInfoData last;
	bool more = true;

	initStringInfo(&last);
	while (more && !is_finished(edit))
	{
		uint64 count;

		SPI_connect();
		count = find_candidates(edit, last.data, limit);
		for (uint64 row = 0; row < count && !is_finished(edit); row++)
		{
			resetStringInfo(&last);
			appendStringInfoString(&last, TextDatumGetCString(result_datum(row, 1)));
			edit_candidate(edit, last.data);
		}
		SPI_finish();
		more = count == (uint64) limit;
		limit = Min(limit * BATCH_GROWTH, MAX_BATCH);
	}
}

/* The usual call names its product, and needs no plan of its own. */
static void
edit_by_id(Edit *edit, const char *id)
{
	StoredProduct stored;

	SPI_connect();
	if (catalog_read_product(edit->catalog, id, &stored) &&
		still_matches(edit, &stored))
		edit_candidate(edit, id);
	SPI_finish();
}

static Datum
run_edit(FunctionCallInfo fcinfo, bool only_one)
{
	Edit edit = {.only_one = only_one, .result_context = CurrentMemoryContext};
	Datum values[4];
	bool nulls[4] = {0};
	char *id;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "filter");
	call_require_arg(fcinfo, 2, "update");
	edit.catalog = catalog_open(PG_GETARG_OID(0));
	edit.filter_source = PG_GETARG_JSONB_P(1);
	edit.update_source = PG_GETARG_JSONB_P(2);
	edit.array_filters = PG_ARGISNULL(3) ? NULL : PG_GETARG_JSONB_P(3);
	compile_edit(&edit);
	if (stock_rule_of(edit.update) == ADD_TO_STOCK)
		edit.catalog->cause.reason = REASON_INCREMENT;

	id = only_id(edit.filter);
	if (id != NULL)
		edit_by_id(&edit, id);
	else
		edit_all_candidates(&edit);

	/* update_many() has only the first two columns. */
	values[0] = Int64GetDatum(edit.matched);
	values[1] = Int64GetDatum(edit.modified);
	values[2] = PointerGetDatum(edit.result.doc);
	values[3] = Int64GetDatum(edit.result.version);
	nulls[2] = nulls[3] = edit.result.doc == NULL;
	return call_return_row(fcinfo, values, nulls);
}

PG_FUNCTION_INFO_V1(sku_update_one);

Datum
sku_update_one(PG_FUNCTION_ARGS)
{
	return run_edit(fcinfo, true);
}

PG_FUNCTION_INFO_V1(sku_update_many);

Datum
sku_update_many(PG_FUNCTION_ARGS)
{
	return run_edit(fcinfo, false);
}
