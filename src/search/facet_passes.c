/*
 * facet_passes.c
 *		Reading the matches for all counts, in as few passes as can be.
 *
 * Each field that the filter mentions is counted under a filter of its own.  Those
 * that search keys can answer share one pass, over the rows that any of them admits.
 * Rows stream to us and are not kept.  An index-only scan may supply the keys.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "search/facet.h"
#include "support/receiver.h"

/* A shared pass holds all of its filters at once, so they must be small. */
#define MAX_SHARED_FILTER_BYTES 4096

typedef struct Pass
{
	DestReceiver *receiver;
	const List *tallies; /* those being counted */
	List *shared;		 /* those that wait for the shared pass */
	bool from_keys;		 /* or else from documents */
	const Search *search;
	List *text_fields;
	bool met_summary;
	uint64 row_number;
} Pass;

static void
count_keys(Pass *pass, Datum row)
{
	const SearchKeys *keys = DatumGetSearchKeys(row);
	bool shared = list_length(pass->tallies) > 1;
	SkuSet present;
	ListCell *cell;

	if (keys->form != KEYS_COMPLETE)
	{
		pass->met_summary = true;
		return;
	}
	present =
		key_filter_present_skus(((FacetTally *) linitial(pass->tallies))->filter, keys);
	foreach(cell, pass->tallies)
	{
		const FacetTally *tally = lfirst(cell);

		if (!shared ||
			!sku_set_is_empty(program_run(tally->filter->program, keys, present)))
			tally_keys(tally, keys, present, pass->row_number);
	}
}

static void
count_document(Pass *pass, Datum row)
{
	JsonbValue product = jv_root(DatumGetJsonbP(row));

	if (!pass->search->listed_only ||
		product_keep_found(&product, pass->search->text, pass->text_fields))
		tally_document(linitial(pass->tallies), &product, pass->row_number);
}

static void
count_row(Datum *columns, void *context)
{
	Pass *pass = context;

	pass->row_number++;
	if (pass->from_keys)
		count_keys(pass, columns[0]);
	else
		count_document(pass, columns[0]);
}

static void
run_pass(Pass *pass, const List *tallies, bool from_keys, const char *condition,
		 const Args *args)
{
	Catalog *catalog = ((FacetTally *) linitial(tallies))->search.catalog;

	pass->tallies = tallies;
	pass->from_keys = from_keys;
	catalog_search(catalog,
				   psprintf("SELECT %s FROM %s WHERE %s",
							from_keys ? "search_keys" : "doc", catalog->name,
							condition),
				   args, pass->receiver);
}

/* An $or of the tallies' filters, less the search's own, which the others cover. */
static KeyFilter *
any_of(const Search *search, const List *tallies)
{
	Search any = *search;
	JsonbValue sources = jv_array();
	JsonbValue source = jv_object();
	Filter either = {.kind = FILTER_OR};
	ListCell *cell;

	foreach(cell, tallies)
	{
		const FacetTally *tally = lfirst(cell);

		if (tally->search.source == search->source && list_length(tallies) > 1)
			continue;
		any = tally->search;
		jv_append(&sources, jv_root(any.source));
		either.children = lappend(either.children, any.filter);
	}
	if (list_length(either.children) > 1)
	{
		jv_set(&source, "$or", sources);
		any.source = jv_to_jsonb(&source);
		any.filter = &either;
	}
	return search_key_filter(&any, WHOLE_SCOPE);
}

static void
count_by_keys(Pass *pass, const Search *search, const List *tallies)
{
	Args args = {0};
	ListCell *cell;

	pass->met_summary = false;
	run_pass(pass, tallies, true,
			 search_covered_condition(search, any_of(search, tallies), &args), &args);
	if (!pass->met_summary)
		return;

	foreach(cell, tallies)
	{
		FacetTally *tally = lfirst(cell);

		args = (Args){0};
		run_pass(pass, list_make1(tally), false,
				 search_summaries_condition(&tally->search, true, &args), &args);
	}
}

/* Returns true if complete keys can answer. */
static bool
compile_for_keys(FacetTally *tally)
{
	const Search *search = &tally->search;
	StringInfoData program;
	bool answer;
	ListCell *cell;

	initStringInfo(&program);
	answer = program_for_one_sku(&program, search->filter,
								 fields_parse(search->fields, FOR_FILTERS));
	tally->one_sku = (const KeyNode *) program.data;
	tally->filter = search_key_filter(search, WHOLE_SCOPE);
	foreach(cell, tally->counts.facets)
		answer &= ((Facet *) lfirst(cell))->in_keys;
	return answer && tally->filter->exact && tally->filter->ranks_exact;
}

/* Counts now, or returns true to leave that to the shared pass. */
static bool
count_unless_shared(Pass *pass, const Search *search, FacetTally *tally)
{
	Args args = {0};

	if (!compile_for_keys(tally))
		run_pass(pass, list_make1(tally), false,
				 search_condition(&tally->search, &args), &args);
	else if (VARSIZE(search->source) > MAX_SHARED_FILTER_BYTES)
		count_by_keys(pass, search, list_make1(tally));
	else
		return true;
	return false;
}

/* Returns false if the filter has no condition of the field's own. */
static bool
count_mentioned(Pass *pass, const Search *search, const FieldPath *field,
				const Counts *counts)
{
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "sku_store facet", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(context);
	FacetTally *tally = palloc0(sizeof(FacetTally));
	bool mentioned;
	bool shared;

	tally->search = search_with_filter(search, filter_without_field(search, field));
	tally->counts = *counts;
	mentioned = tally->search.source != search->source;
	shared = mentioned && count_unless_shared(pass, search, tally);

	MemoryContextSwitchTo(caller);
	if (shared)
		pass->shared = lappend(pass->shared, tally);
	else
		MemoryContextDelete(context);
	return mentioned;
}

void
facets_count(const Search *search, const Counts *counts)
{
	Pass pass = {.search = search,
				 .text_fields = fields_parse(search->fields, FOR_TEXT)};
	FacetTally rest = {.search = *search, .counts.total = counts->total};
	FieldPath price = {2, (char *[]){"skus", "price"}};
	ListCell *cell;

	pass.receiver = receiver_visiting(count_row, &pass);
	foreach(cell, counts->facets)
	{
		Facet *facet = lfirst(cell);

		facet_begin(facet);
		if (!count_mentioned(&pass, search, &facet->path,
							 &(Counts){.facets = list_make1(facet)}))
			rest.counts.facets = lappend(rest.counts.facets, facet);
	}
	if (counts->prices != NULL &&
		!count_mentioned(&pass, search, &price, &(Counts){.prices = counts->prices}))
		rest.counts.prices = counts->prices;

	if ((rest.counts.facets != NIL || rest.counts.prices != NULL ||
		 counts->total != NULL) &&
		count_unless_shared(&pass, search, &rest))
		pass.shared = lappend(pass.shared, &rest);
	if (pass.shared != NIL)
		count_by_keys(&pass, search, pass.shared);
}
