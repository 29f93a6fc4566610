/*
 * refuse.c
 *		Refusing a file that is unclear or incomplete, with a hint that works.
 */
#include "postgres.h"

#include "import/mapping/doubts.h"

#define MAX_LISTED_DOUBTS 100
#define MAX_NAMED_COLUMNS 5
#define WOOCOMMERCE_TYPES "simple|variable|variation|grouped|external|subscription"

bool
mapping_says_stock(const Mapping *mapping)
{
	return mapping_has(mapping, ROLE_STOCK) || mapping_has(mapping, ROLE_TRACKED) ||
		   mapping_has(mapping, ROLE_AVAILABLE) || mapping_has(mapping, ROLE_SOLD_OUT);
}

/* As one would write it, with no list around a single name. */
static char *
fields_as_option(const Mapping *mapping)
{
	JsonbValue option = jv_object();
	JsonbValue *fields = jv_set(&option, "fields", given_of_mapping(mapping));

	for (int i = 0; i < jv_length(fields); i++)
	{
		JsonbValue *list = &fields->val.object.pairs[i].value;

		if (jv_is_array(list) && jv_length(list) == 1)
			*list = jv_element(list, 0);
	}
	return JsonbToCString(NULL, &jv_to_jsonb(&option)->root, 0);
}

/* The first few of a list of sentences, or of columns. */
static char *
join_first(List *items, bool are_columns)
{
	int limit = are_columns ? MAX_NAMED_COLUMNS : MAX_LISTED_DOUBTS;
	const char *joint = are_columns ? ", " : "\n";
	char *text = "";

	for (int i = 0; i < Min(list_length(items), limit); i++)
	{
		void *item = list_nth(items, i);

		if (are_columns)
			item = psprintf("\"%s\"", clipped(((Column *) item)->path));
		text = psprintf("%s%s%s", text, i > 0 ? joint : "", (char *) item);
	}
	if (list_length(items) > limit)
		text = psprintf("%s%sand %d more", text, joint, list_length(items) - limit);
	return text;
}

pg_noreturn static void
refuse_doubts(Mapping *mapping)
{
	bool is_silent = mapping->wishes->whole_products && !mapping->wishes->untracked &&
					 !mapping_says_stock(mapping);
	List *likely = is_silent ? doubt_likely_stock(mapping) : NIL;
	const char *more = "";

	if (list_length(likely) == 1)
		use_suggest(llast(mapping->levels), ROLE_STOCK, linitial(likely),
					"may be stock, of which nothing else speaks.");
	else if (is_silent)
		more =
			" The file says nothing of stock, so new SKUs also need fields.stock, or the option \"untracked\": true.";
	else if (mapping->may_hide_stock)
		more =
			" Add the column of quantities as \"stock\", or the option \"untracked\": true if there is none.";
	ereport(
		ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
		mapping->in_doubt == NIL ? errmsg("it is unclear how to read the file") :
								   errmsg("it is unclear what the file means by %s",
										  join_first(mapping->in_doubt, true)),
		errdetail_internal("%s", join_first(mapping->doubts, false)),
		errhint(
			"Check this mapping, and add it to the options: %s. To keep a column as a plain field, map its name to itself.%s",
			fields_as_option(mapping), more));
}

static char *
stock_example(const Mapping *mapping)
{
	List *likely = doubt_likely_stock(mapping);
	bool is_one = list_length(likely) == 1;
	JsonbValue name =
		jv_string(is_one ? ((Column *) linitial(likely))->name : "Quantity");
	char *example = psprintf("{\"fields\": {\"stock\": %s}}", jv_describe(&name));

	if (is_one || likely == NIL)
		return example;
	return psprintf("%s but with one of %s", example, join_first(likely, true));
}

void
mapping_refuse_silence(const Mapping *mapping)
{
	ereport(
		ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
		errmsg("the file says nothing of stock, and would create SKUs"),
		errdetail("They would be on sale without limit."),
		errhint(
			"Name its quantities in fields.stock, as in %s. If nobody counts these SKUs, give the option \"untracked\": true.",
			stock_example(mapping)));
}

void
mapping_refuse_unfit(Mapping *mapping, bool is_empty)
{
	bool needs_prices = mapping->wishes->whole_products && !is_empty;
	const Use *type = level_use(mapping->top, ROLE_TYPE);
	bool has_types = type == NULL || type->is_given || type->column->samples == NIL;
	bool has_quantities = false;

	foreach_ptr(char, sample, has_types ? NIL : type->column->samples)
		has_types |= name_has_word(name_words(sample), WOOCOMMERCE_TYPES);

	if (mapping->format->layout == LAYOUT_WOOCOMMERCE && !mapping->wishes->format &&
		!has_types)
		refuse_file(
			"For a plain sheet, give {\"format\": \"csv\"}.",
			"the file has WooCommerce's headers, but none of its types of product");
	if (needs_prices && (mapping->format->flags & ONLY_COUNTS))
		refuse_file(
			"Import the products first, and then this file with {\"mode\": \"merge\", \"stock\": \"on_hand\"}.",
			"the file is Shopify's inventory, which has no products");
	if (needs_prices && !mapping_has(mapping, ROLE_PRICE))
		refuse_file(
			"To change stored products, give {\"mode\": \"merge\"}. If the price has another name, give that as in {\"fields\": {\"price\": \"Retail\"}}.",
			"the file has no prices, so it cannot make or replace products");
	if (mapping->doubts != NIL)
		refuse_doubts(mapping);
	foreach_ptr(Use, use, mapping_uses(mapping, ROLE_STOCK, ROLE_STOCK))
		has_quantities |= use->column->samples || (use->is_given && mapping->is_json);
	if (mapping->wishes->counts && !has_quantities)
		refuse_file(psprintf("Name them, as in %s, or leave out the option \"stock\".",
							 stock_example(mapping)),
					"the file has no quantities to take as counts");
}
