/*
 * import.c
 *		import() and import_bytes(): taking a file through the stages.
 */
#include "postgres.h"

#include "access/detoast.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "import/options.h"
#include "support/call.h"
#include "support/trial.h"

#define MAX_FILE_MB 512
#define PROGRESS_PRODUCTS 50000

PG_FUNCTION_INFO_V1(sku_import);
PG_FUNCTION_INFO_V1(sku_import_bytes);

static void
refuse_repeated_id(Import *import, Draft *draft)
{
	int *first_line = string_map_enter(import->id_lines, draft->origin.product);

	if (*first_line == 0)
		*first_line = draft->origin.line;
	else
		draft_fault(draft, draft->origin.line, NULL,
					"the product on line %d has the same id", *first_line);
}

static void
queue_draft(Import *import, Draft *draft)
{
	CHECK_FOR_INTERRUPTS();
	import->file.line = draft->origin.line;
	draft_tidy(import, draft);
	import->report.products++;
	import->report.skus += draft_skus(draft) != NULL ? jv_length(draft_skus(draft)) : 0;
	if (draft->origin.product != NULL)
		refuse_repeated_id(import, draft);
	if (!draft->faulty && import->options.learn)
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

static void
take_draft(Draft *draft, void *import)
{
	if (!by_code_postpone(import, draft))
		queue_draft(import, draft);
}

/* Shopify has both JSON and sheets. */
static bool
is_json(const Reading *file)
{
	const char *named = file->mapping.wishes.format;

	if (named != NULL && strcmp(named, "shopify") != 0)
		return strcmp(named, "json") == 0;
	return json_file_detect(file->text);
}

/* Beside prices, or where it has changed something, a file need not be meant as a
 * count. */
static void
report_kept_stock(Import *import)
{
	const Mapping *mapping = &import->file.mapping;

	if (import->kept_stock && !mapping_has(mapping, ROLE_PRICE) &&
		import->report.created + import->report.updated == 0)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg(
				"the file has only quantities to apply, and the option \"stock\" keeps the stored ones"),
			errhint(
				"For a count of the shelf, give {\"stock\": \"on_hand\"}; for the sellable stock, \"replace\"."));
	if (import->kept_other_stock)
		report_once(
			&import->report, mapping->line,
			"the file's quantities were left unused, because the option \"stock\" is \"keep\"; \"on_hand\" or \"replace\" applies them");
}

/* Returns whether what it did is to be kept. */
static bool
run_stages(void *argument)
{
	Import *import = argument;

	import->queue = queue_create(import->file.text.len);
	if (import->options.mode == MODE_MERGE)
		import->coded_rows = queue_create(import->file.text.len);
	import->codes = shared_codes_create(import->file.text.len);
	(is_json(&import->file) ? json_read : sheet_read)(&import->file);
	import->file.line = 0;
	if (import->coded_rows != NULL)
		by_code_hand_over(import, queue_draft);
	if (import->report.products == 0)
		report_once(&import->report, 1, "the file has no products");

	learn_finish(import);
	load_queue(import);
	queue_end(import->queue);
	if (import->report.errors.count > 0 && !import->options.skip_errors)
		report_raise(&import->report);
	report_kept_stock(import);
	return !import->options.dry_run;
}

static void
add_line_to_error(void *argument)
{
	const Import *import = argument;

	if (import->file.line > 0)
		errcontext("line %d of the file", import->file.line);
}

static FileText
file_argument(FunctionCallInfo fcinfo, bool is_bytes, const ImportOptions *options)
{
	Size size = toast_raw_datum_size(PG_GETARG_DATUM(1)) - VARHDRSZ;
	struct varlena *data;

	if (size > (Size) MAX_FILE_MB * MEGABYTE)
		ereport(
			ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("the file is larger than %d MB", MAX_FILE_MB),
			errhint(
				"Split it between products, and import the parts in one transaction."));

	data = PG_GETARG_VARLENA_PP(1);
	if (is_bytes)
		return decode_bytes(VARDATA_ANY(data), (int) size, options->encoding);
	return decode_skip_mark((FileText){VARDATA_ANY(data), (int) size});
}

static Datum
import_file(FunctionCallInfo fcinfo, bool is_bytes)
{
	MemoryContext caller = CurrentMemoryContext;
	Import import = {.file = {.take = take_draft, .taker = &import}};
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
	import.options = options_parse(PG_GETARG_JSONB_P(2), &import.file.mapping.wishes);
	import.catalog = catalog_open(PG_GETARG_OID(0));
	import.max_skus = catalog_max_skus(import.catalog);
	import.file.text = file_argument(fcinfo, is_bytes, &import.options);
	import.file.mapping.wishes.locations = import.catalog->settings->locations;
	import.file.mapping.report = &import.report;
	import.file.mapping.amounts.declared_mark = import.options.decimal_mark;
	import.id_lines = string_map_create();
	import.file.scratch = AllocSetContextCreate(context, "import product", 64 * 1024,
												64 * 1024, ALLOCSET_DEFAULT_MAXSIZE);
	report_init(&import.report);
	import.report.lists_changes =
		import.options.mode == MODE_MERGE || import.options.counts;
	import.stocktake =
		stocktake_begin(import.catalog, REASON_IMPORT, import.options.counted_at);
	import.stocktake->dry_run = import.options.dry_run;

	error_context_stack = &callback;
	if (import.options.dry_run && import.options.learn)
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
