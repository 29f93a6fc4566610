/*
 * options.c
 *		Reading the options of an import.
 */
#include "postgres.h"

#include "import/import.h"
#include "document/options.h"

#define MAX_RENAMES 100

typedef enum StockChoice
{
	CHOSE_KEEP,
	CHOSE_REPLACE,
	CHOSE_ON_HAND
} StockChoice;

/* The options, and beside them the choices that have yet to be translated. */
typedef struct Given
{
	ImportOptions options;
	int format;	 /* an index of "readers", or -1 */
	int decimal; /* an index of "marks", or -1 */
	StockChoice stock;
} Given;

#define FIELD(name) OPTION_FIELD(Given, name)

static const char *const error_rules[] = {"abort", "skip", NULL};
static const char *const modes[] = {"replace", "merge", NULL};
static const char *const stock_choices[] = {"keep", "replace", "on_hand", NULL};
static const char *const marks[] = {".", ",", NULL};

static const char **
format_names(void)
{
	int count = 0;
	const char **names;

	while (readers[count].name != NULL)
		count++;
	names = palloc0((count + 1) * sizeof(char *));
	for (int i = 0; i < count; i++)
		names[i] = readers[i].name;
	return names;
}

static List *
add_rename(List *renames, const JsonbValue *ours, const JsonbValue *theirs)
{
	Rename *rename = palloc0(sizeof(Rename));

	if (theirs->type != jbvString)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("invalid name %s for field %s in option \"fields\"",
				   jv_describe(theirs), jv_describe(ours)),
			errhint(
				"Give the file's name as a string, or a list of names for \"attrs\"."));
	if (list_length(renames) == MAX_RENAMES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("option \"fields\" has more than %d names", MAX_RENAMES));

	rename->ours = jv_is_string(ours, "id") || jv_is_string(ours, "product_id") ?
					   pstrdup("_id") :
					   jv_cstring(ours);
	rename->theirs = jv_cstring(theirs);
	return lappend(renames, rename);
}

static bool
parse_renames(const JsonbValue *fields, void *field)
{
	List **renames = field;
	JsonbValue ours;
	JsonbValue theirs;

	for (JvScan scan = jv_scan(fields); jv_next(&scan, &ours, &theirs);)
	{
		if (jv_is_string(&ours, "attrs") && jv_is_array(&theirs))
			for (JvScan names = jv_scan(&theirs); jv_next(&names, NULL, &theirs);)
				*renames = add_rename(*renames, &ours, &theirs);
		else
			*renames = add_rename(*renames, &ours, &theirs);
	}
	return true;
}

/* With a time, even "replace" is a stocktake: one of the sellable units. */
static void
settle_stock(ImportOptions *options, StockChoice stock)
{
	if (options->counted_at != NULL && stock == CHOSE_KEEP)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("option \"counted_at\" has no use while \"stock\" is \"keep\""),
				errhint("For a count of the shelf, add \"stock\": \"on_hand\"."));
	options->counts = stock == CHOSE_ON_HAND || options->counted_at != NULL;
	options->stock_rule =
		stock == CHOSE_REPLACE && !options->counts ? REPLACE_STOCK : KEEP_LIVE_STOCK;
	options->stocktake_kind =
		stock == CHOSE_REPLACE ? STOCKTAKE_SELLABLE : STOCKTAKE_ON_HAND;
}

ImportOptions
options_parse(Jsonb *source)
{
	const Option options[] = {
		{"format", OPTION_CHOICE, FIELD(format), .choices = format_names()},
		{"encoding", OPTION_STRING, FIELD(options.encoding),
		 .takes = "a name such as \"GB18030\" or \"WIN1252\""},
		{"learn", OPTION_BOOL, FIELD(options.learn)},
		{"on_error", OPTION_CHOICE, FIELD(options.skip_errors), .choices = error_rules},
		{"mode", OPTION_CHOICE, FIELD(options.merge), .choices = modes},
		{"stock", OPTION_CHOICE, FIELD(stock), .choices = stock_choices},
		{"counted_at", OPTION_TIME, FIELD(options.counted_at)},
		{"dry_run", OPTION_BOOL, FIELD(options.dry_run)},
		{"fields", OPTION_OBJECT, FIELD(options.renames), .parse = parse_renames,
		 .takes = "an object such as {\"skus\": \"variants\"}"},
		{"decimal", OPTION_CHOICE, FIELD(decimal), .choices = marks},
		{NULL}};
	OptionTable table = {options, "options", "option", "{\"mode\": \"merge\"}"};
	JsonbValue root = jv_root(source);
	Given given = {.format = -1, .decimal = -1};

	options_read(&table, &root, 0, &given);
	if (given.format >= 0)
		given.options.format = &readers[given.format];
	if (given.decimal >= 0)
		given.options.decimal_mark = marks[given.decimal][0];
	settle_stock(&given.options, given.stock);
	return given.options;
}
