/*
 * import.c
 *		import() and import_bytes(): taking a file through the stages.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "utils/memutils.h"

#include "import/reconcile/reconcile.h"
#include "support/call.h"
#include "support/trial.h"

#define MAX_FILE_MB 512
#define PROGRESS_PRODUCTS 50000

PG_FUNCTION_INFO_V1(sku_import);
PG_FUNCTION_INFO_V1(sku_import_bytes);

static void
take_draft(void *taker, Draft *draft)
{
	Import *import = taker;
	int *first_line;

	CHECK_FOR_INTERRUPTS();
	if (by_code_postpone(import, draft))
		return;
	import->file.line = draft->line;
	draft_tidy(import, draft);
	import->report.products++;
	import->report.skus += draft_count(draft);
	first_line = draft->id ? string_map_enter(import->id_lines, draft->id) : &(int){0};
	if (*first_line == 0)
		*first_line = draft->line;
	else
		draft_fault(draft, draft->line, NULL, "the product on line %d has the same id",
					*first_line);
	if (!draft->faulty && import->wishes.learn)
		draft_learn(import, draft);

	if (draft->faulty)
		import->report.skipped++;
	else
	{
		shared_codes_note(import, draft);
		queue_add(import->queue, draft);
	}

	import->file.line = 0;
	if (import->report.products % PROGRESS_PRODUCTS == 0)
		ereport(NOTICE,
				errmsg("read %lld products", (long long) import->report.products));
}

/* Beside prices, or where it has changed something, a file need not be a count. */
static void
report_kept_stock(Import *import)
{
	if (import->kept_stock && !mapping_has(&import->file.mapping, ROLE_PRICE) &&
		import->report.created + import->report.updated == 0)
		refuse_option(
			"For a count of the shelf, give {\"stock\": \"on_hand\"}; for the sellable stock, \"replace\".",
			"the file has only quantities to apply, and the option \"stock\" keeps the stored ones");
	if (import->kept_other_stock)
		mapping_warn(
			&import->file.mapping,
			"the file's quantities were left unused, because the option \"stock\" is \"keep\"; \"on_hand\" or \"replace\" applies them");
}

/* Returns whether what it did is to be kept. */
static bool
run_stages(void *argument)
{
	Import *import = argument;
	const char *named = import->wishes.format;
	bool is_json = named == NULL || strcmp(named, "shopify") == 0 ?
					   json_file_detect(import->file.text) :
					   strcmp(named, "json") == 0;

	import->queue = queue_create(import->file.text.len);
	if (is_merge(import))
		import->coded_rows = queue_create(import->file.text.len);
	import->codes = shared_codes_create(import->file.text.len);
	(is_json ? json_read : sheet_read)(&import->file);
	import->file.line = 0;
	if (import->coded_rows != NULL)
		by_code_hand_over(import);
	if (import->report.products == 0)
		report_once(&import->report, 1, "the file has no products");

	learn_finish(import);
	load_queue(import);
	queue_end(import->queue);
	if (import->report.errors.count > 0 && !import->wishes.skip_errors)
		report_raise(&import->report);
	report_kept_stock(import);
	return !import->dry_run;
}

static void
add_line_to_error(void *argument)
{
	const Import *import = argument;

	if (import->file.line > 0)
		errcontext("line %d of the file", import->file.line);
}

static FileText
file_argument(FunctionCallInfo fcinfo, bool is_bytes, const char *encoding)
{
	Size size = toast_raw_datum_size(PG_GETARG_DATUM(1)) - VARHDRSZ;
	struct varlena *data;

	if (size > (Size) MAX_FILE_MB * MEGABYTE)
		refuse_size(
			"Split it between products, and import the parts in one transaction.",
			"the file is larger than %d MB", MAX_FILE_MB);
	data = PG_GETARG_VARLENA_PP(1);
	if (is_bytes)
		return decode_bytes(VARDATA_ANY(data), (int) size, encoding);
	return decode_skip_mark((FileText){VARDATA_ANY(data), (int) size});
}

static Datum
import_file(FunctionCallInfo fcinfo, bool is_bytes)
{
	MemoryContext caller = CurrentMemoryContext;
	Import import;
	ErrorContextCallback callback = {
		.previous = error_context_stack, .callback = add_line_to_error, .arg = &import};
	MemoryContext context;
	Jsonb *report;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "data");
	call_require_arg(fcinfo, 2, "options");

	/* The report has to outlive SPI's own context. */
	context = AllocSetContextCreate(caller, "import", ALLOCSET_DEFAULT_SIZES);
	SPI_connect();
	MemoryContextSwitchTo(context);
	import = import_of_options(PG_GETARG_JSONB_P(2));
	import.catalog = catalog_open(PG_GETARG_OID(0));
	import.max_skus = catalog_max_skus(import.catalog);
	import.file.text = file_argument(fcinfo, is_bytes, import.encoding);
	import.file.take = take_draft;
	import.file.taker = &import;
	import.file.mapping.wishes = &import.wishes;
	import.wishes.locations = import.catalog->settings->locations;
	import.file.mapping.report = &import.report;
	import.id_lines = string_map_create();
	import.file.scratch = AllocSetContextCreate(context, "import product", 64 * 1024,
												64 * 1024, ALLOCSET_DEFAULT_MAXSIZE);
	import.report =
		(Report){context, .said_once = string_map_create(),
				 .lists_changes = is_merge(&import) || import.wishes.counts};
	import.stocktake =
		stocktake_begin(import.catalog, REASON_IMPORT, import.counted_at);
	import.stocktake->dry_run = import.dry_run;

	error_context_stack = &callback;
	if (import.dry_run && import.wishes.learn)
		trial_run(run_stages, &import);
	else
		run_stages(&import);
	error_context_stack = callback.previous;

	SPI_finish();
	report = report_to_jsonb(&import.report);
	MemoryContextDelete(context);
	PG_RETURN_JSONB_P(report);
}

Datum
sku_import(PG_FUNCTION_ARGS)
{
	return import_file(fcinfo, false);
}

Datum
sku_import_bytes(PG_FUNCTION_ARGS)
{
	return import_file(fcinfo, true);
}
