/*
 * options.c
 *		Reading the options of an import.
 */
#include "postgres.h"

#include "document/options.h"
#include "import/reconcile/reconcile.h"

typedef enum StockChoice
{
	CHOSE_KEEP,
	CHOSE_REPLACE,
	CHOSE_ON_HAND
} StockChoice;

/* The import, and beside it the choices that have yet to be translated. */
typedef struct Chosen
{
	Import import;
	int format;
	int decimal;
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
	const char **names = palloc0(sizeof(char *));

	for (const Format *format = formats; format->name != NULL; format++)
		if (!format->trap &&
			(count == 0 || strcmp(names[count - 1], format->name) != 0))
		{
			names = repalloc(names, (count + 2) * sizeof(char *));
			names[count++] = format->name;
		}
	names[count] = NULL;
	return names;
}

Import
import_of_options(Jsonb *source)
{
	const char **names = format_names();
	const Option options[] = {
		{"format", OPTION_CHOICE, FIELD(format), .choices = names},
		{"encoding", OPTION_STRING, FIELD(import.encoding),
		 .takes = "a name such as \"GB18030\" or \"WIN1252\""},
		{"learn", OPTION_BOOL, FIELD(import.wishes.learn)},
		{"on_error", OPTION_CHOICE, FIELD(import.wishes.skip_errors),
		 .choices = error_rules},
		{"mode", OPTION_CHOICE, FIELD(import.mode), .choices = modes},
		{"stock", OPTION_CHOICE, FIELD(stock), .choices = stock_choices},
		{"counted_at", OPTION_TIME, FIELD(import.counted_at)},
		{"untracked", OPTION_BOOL, FIELD(import.wishes.untracked)},
		{"backorders", OPTION_INT, FIELD(import.backorders), .max = MAX_STOCK},
		{"dry_run", OPTION_BOOL, FIELD(import.dry_run)},
		{"fields", OPTION_OBJECT, FIELD(import.wishes.fields), .parse = given_parse,
		 .takes = "an object such as {\"skus\": \"variants\"}"},
		{"decimal", OPTION_CHOICE, FIELD(decimal), .choices = marks},
		{NULL}};
	OptionTable table = {options, "options", "option", "{\"mode\": \"merge\"}"};
	JsonbValue root = jv_root(source);
	Chosen chosen = {{.mode = MODE_LOSSLESS, .backorders = NOT_GIVEN}, -1, -1};
	Import *import = &chosen.import;

	options_read(&table, &root, 0, &chosen);
	if (import->counted_at != NULL && chosen.stock == CHOSE_KEEP)
		refuse_option("For a count of the shelf, add \"stock\": \"on_hand\".",
					  "option \"counted_at\" has no use while \"stock\" is \"keep\"");
	if (chosen.decimal >= 0)
		import->file.mapping.amounts.declared_mark = *marks[chosen.decimal];
	import->wishes.format = chosen.format >= 0 ? names[chosen.format] : NULL;
	import->wishes.whole_products = !is_merge(import);

	/* With a time, even "replace" is a stocktake: one of the sellable units. */
	import->wishes.counts = chosen.stock == CHOSE_ON_HAND || import->counted_at != NULL;
	import->stock_rule = chosen.stock == CHOSE_REPLACE && !import->wishes.counts ?
							 REPLACE_STOCK :
							 KEEP_LIVE_STOCK;
	import->stocktake_kind =
		chosen.stock == CHOSE_REPLACE ? STOCKTAKE_SELLABLE : STOCKTAKE_ON_HAND;
	return *import;
}
