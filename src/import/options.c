/*
 * options.c
 *		Reading the options of an import.
 */
#include "postgres.h"

#include "document/options.h"
#include "import/options.h"

typedef enum StockChoice
{
	CHOSE_KEEP,
	CHOSE_REPLACE,
	CHOSE_ON_HAND
} StockChoice;

/* The options, and beside them the choices that have yet to be translated. */
typedef struct Chosen
{
	ImportOptions options;
	List *fields;
	int format;	 /* an index of format_names(), or -1 */
	int decimal; /* an index of "marks", or -1 */
	StockChoice stock;
} Chosen;

#define FIELD(name) OPTION_FIELD(Chosen, name)

static const char *const error_rules[] = {"abort", "skip", NULL};
static const char *const modes[] = {"replace", "merge", NULL};
static const char *const stock_choices[] = {"keep", "replace", "on_hand", NULL};
static const char *const marks[] = {".", ",", NULL};

/* A format may have several rows, one after the other. */
static const char **
format_names(void)
{
	int count = 0;
	const char **names;

	while (formats[count].name != NULL)
		count++;
	names = palloc0((count + 1) * sizeof(char *));
	count = 0;
	for (const Format *format = formats; format->name != NULL; format++)
		if (format->trap == NULL &&
			(count == 0 || strcmp(names[count - 1], format->name) != 0))
			names[count++] = format->name;
	return names;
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
options_parse(Jsonb *source, Wishes *wishes)
{
	const char **names = format_names();
	const Option options[] = {
		{"format", OPTION_CHOICE, FIELD(format), .choices = names},
		{"encoding", OPTION_STRING, FIELD(options.encoding),
		 .takes = "a name such as \"GB18030\" or \"WIN1252\""},
		{"learn", OPTION_BOOL, FIELD(options.learn)},
		{"on_error", OPTION_CHOICE, FIELD(options.skip_errors), .choices = error_rules},
		{"mode", OPTION_CHOICE, FIELD(options.mode), .choices = modes},
		{"stock", OPTION_CHOICE, FIELD(stock), .choices = stock_choices},
		{"counted_at", OPTION_TIME, FIELD(options.counted_at)},
		{"untracked", OPTION_BOOL, FIELD(options.untracked)},
		{"backorders", OPTION_INT, FIELD(options.backorders), .min = 0,
		 .max = MAX_STOCK},
		{"dry_run", OPTION_BOOL, FIELD(options.dry_run)},
		{"fields", OPTION_OBJECT, FIELD(fields), .parse = given_parse,
		 .takes = "an object such as {\"skus\": \"variants\"}"},
		{"decimal", OPTION_CHOICE, FIELD(decimal), .choices = marks},
		{NULL}};
	OptionTable table = {options, "options", "option", "{\"mode\": \"merge\"}"};
	JsonbValue root = jv_root(source);
	Chosen given = {
		{.mode = MODE_LOSSLESS, .backorders = NOT_GIVEN}, .format = -1, .decimal = -1};

	options_read(&table, &root, 0, &given);
	if (given.decimal >= 0)
		given.options.decimal_mark = marks[given.decimal][0];
	settle_stock(&given.options, given.stock);
	*wishes = (Wishes){.format = given.format >= 0 ? names[given.format] : NULL,
					   .fields = given.fields,
					   .whole_products = given.options.mode != MODE_MERGE,
					   .counts = given.options.counts,
					   .learn = given.options.learn,
					   .skip_errors = given.options.skip_errors,
					   .untracked = given.options.untracked};
	return given.options;
}
