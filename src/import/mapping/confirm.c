/*
 * confirm.c
 *		Checking a mapping against the file's values, and completing it or refusing.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/mapping/mapping.h"

#define MAX_LISTED_DOUBTS 100
#define MAX_NAMED_DOUBTS 5
#define MAX_UNREAD 1000

/* A column without values is no rival, such as the price in a currency not in use. */
static void
settle_rivals(Mapping *mapping, Level *level, Role role)
{
	ListCell *cell;

	foreach(cell, list_copy(level->uses[role]))
	{
		Use *use = lfirst(cell);
		Use *rival = use->rival;

		CHECK_FOR_INTERRUPTS();
		if (rival == NULL)
			continue;
		if (rival->column->samples == NIL)
			rival->column = use->column;
		else if (use->column->samples != NIL && role == ROLE_STOCK &&
				 strcmp(use->column->key, rival->column->key) != 0)
		{
			rival->field = doubts_location(rival->column);
			use->field = doubts_location(use->column);
			mapping_doubt(mapping, use->column, "may be the stock of one location.");
			continue;
		}
		else if (use->column->samples != NIL)
			mapping_doubt(
				mapping, use->column,
				psprintf("means the same as \"%s\".", clipped(rival->column->name)));
		use_drop(level, use);
	}
}

/* The samples that are no status, each as off_shelf; and whether any is one. */
static JsonbValue
unclear_words(const Use *use, bool *knows_any, bool *has_number)
{
	JsonbValue unclear = jv_object();
	ListCell *cell;

	foreach(cell, use->column->samples)
	{
		JsonbValue value = words_translate(use, jv_string(lfirst(cell)));
		SkuStatus status;

		if (value.type == jbvNull || words_status(use, &value, &status))
			*knows_any = true;
		else
		{
			jv_set(&unclear, lfirst(cell), jv_string(status_name(STATUS_OFF_SHELF)));
			*has_number |= isdigit(*(unsigned char *) lfirst(cell)) != 0;
		}
	}
	return unclear;
}

static void
check_words(Mapping *mapping, Level *level, Use *use)
{
	const Use *stock = level_use(level, ROLE_STOCK);
	bool knows_any = false;
	bool has_number = false;
	JsonbValue unclear = unclear_words(use, &knows_any, &has_number);
	bool may_be_units = stock != NULL && !stock->is_given && !use->is_given &&
						(stock->spec->flags & ON_HAND) && !mapping->wishes.counts &&
						column_rank(use->column, "available") >= 0 &&
						(has_number || column_is_binary(use->column));

	/* Blank cells say no only where the file describes whole products, and fills some.
	 */
	if ((use->spec->flags & FILLED_IS_YES) && !mapping_is_json(mapping) &&
		(use->column->samples == NIL || !mapping->wishes.whole_products))
		use_drop(level, use);
	if ((jv_length(&unclear) == 0 && !may_be_units) || use->values.type != jbvNull ||
		!(mapping->format->flags & USUAL_TERMS))
		return;

	if (may_be_units)
	{
		level->uses[ROLE_STOCK] = NIL;
		use_drop(level, use);
		use_suggest(mapping, level, ROLE_STOCK, use->column, NULL,
					"may be the part of the units on hand that can be sold.");
	}
	else if (use->role >= ROLE_AVAILABLE && stock != NULL && !use->is_given)
		use->may_be_unclear = true;
	else if (use->role == ROLE_AVAILABLE && has_number)
	{
		use_drop(level, use);
		use_suggest(mapping, level, ROLE_STOCK, use->column, NULL, "looks like stock.");
	}
	else if (!knows_any || !mapping->wishes.skip_errors)
	{
		use->values = unclear;
		mapping_doubt(
			mapping, use->column,
			"has values that do not say whether a SKU is for sale: map each to in_stock, out_of_stock or off_shelf.");
	}
}

static bool
says_stock(const Mapping *mapping)
{
	return mapping_has(mapping, ROLE_STOCK) || mapping_has(mapping, ROLE_TRACKED) ||
		   mapping_has(mapping, ROLE_AVAILABLE) || mapping_has(mapping, ROLE_SOLD_OUT);
}

/* Of a file of codes, only what is a SKU's counts.  Of a count, less still. */
static bool
is_left_out(const Mapping *mapping, const Use *use)
{
	if (mapping->format->flags & ONLY_COUNTS)
		return use->role == ROLE_FIELD;
	if (!mapping->by_code)
		return false;
	if (use->role == ROLE_FIELD && (use->spec->flags & OF_PRODUCT))
		return true;
	if (!mapping->wishes.counts || use->is_given || use->spec->type == AS_JSON)
		return false;
	return use->role >= ROLE_AVAILABLE ||
		   (use->role == ROLE_PRICE && strcmp(use->column->bare, "price") != 0);
}

static void
leave_out(Mapping *mapping, Level *level, Role role)
{
	List *kept = NIL;
	ListCell *cell;

	foreach(cell, level->uses[role])
	{
		Use *use = lfirst(cell);

		if (!is_left_out(mapping, use))
		{
			kept = lappend(kept, use);
			continue;
		}
		use->column->is_read = false;
		use->column->is_settled = use->column->is_consumed = true;
		if (use->column->samples != NIL && mapping->by_code)
			report_once(mapping->report, mapping->line,
						"\"%s\" was left out, because the file %s",
						clipped(use->column->name),
						mapping->wishes.counts ? "is a count" : "names only SKUs");
	}
	level->uses[role] = kept;
}

static void
mark_consumed(const Level *level)
{
	ListCell *cell;

	for (Role role = 0; role < ROLES; role++)
		foreach(cell, level->uses[role])
		{
			Use *use = lfirst(cell);

			use->column->is_read = role != ROLE_IGNORED || use->column->is_read;
			use->column->is_consumed |= !(use->spec->flags & KEPT);
			if (use->named_by != NULL)
				use->named_by->is_read = use->named_by->is_consumed = true;
		}
}

/* A sheet's other columns are fields, under their headers in snake_case. */
static void
keep_other_columns(Mapping *mapping)
{
	Level *level = mapping->top;
	StringMap *taken = string_map_create();
	ListCell *cell;

	foreach(cell, level->uses[ROLE_FIELD])
		*string_map_enter(taken, ((Use *) lfirst(cell))->field) = 1;
	foreach(cell, level->columns)
	{
		Column *column = lfirst(cell);
		char *field = naming_field(column->name);
		Use *use;

		CHECK_FOR_INTERRUPTS();
		if (column->is_consumed)
			continue;
		if (*field == '\0' || naming_is_among(PRODUCT_FIELDS "|" SKU_FIELDS, field) ||
			(*string_map_enter(taken, field))++ > 0)
			field = psprintf("%s_%d", *field ? field : "column", column->index + 1);
		use = use_add(mapping, level, ROLE_FIELD, column, NULL);
		use->field = column->kept_as = field;
		use->is_unread = true;
	}
}

static bool
is_read_within(const Column *column)
{
	ListCell *cell;

	foreach(cell, column->members)
		if (is_read_within(lfirst(cell)))
			return true;
	return column->is_read;
}

static JsonbValue
list_unread(const Mapping *mapping)
{
	JsonbValue names = jv_array();
	ListCell *level;
	ListCell *cell;

	foreach(level, mapping->levels)
		foreach(cell, ((Level *) lfirst(level))->list->members)
		{
			const Column *column = lfirst(cell);

			if (!is_read_within(column) && *column->path != '\0' &&
				jv_length(&names) < MAX_UNREAD)
				jv_append(&names, jv_string(column->path));
		}
	return names;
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

static char *
join_first(List *texts, int limit, const char *quote, const char *joint)
{
	StringInfoData joined;

	initStringInfo(&joined);
	for (int i = 0; i < Min(list_length(texts), limit); i++)
		appendStringInfo(&joined, "%s%s%s%s", i > 0 ? joint : "", quote,
						 (char *) list_nth(texts, i), quote);
	if (list_length(texts) > limit)
		appendStringInfo(&joined, "%sand %d more", joint, list_length(texts) - limit);
	return joined.data;
}

pg_noreturn static void
refuse_doubts(Mapping *mapping)
{
	bool is_silent = mapping->wishes.whole_products && !mapping->wishes.untracked &&
					 !says_stock(mapping);
	List *likely = is_silent ? doubts_likely_stock(mapping) : NIL;
	const char *more = "";

	if (list_length(likely) == 1)
		use_suggest(mapping, llast(mapping->levels), ROLE_STOCK, linitial(likely), NULL,
					"may be stock, of which nothing else speaks.");
	else if (is_silent)
		more =
			" The file says nothing of stock, so new SKUs also need fields.stock, or the option \"untracked\": true.";
	else if (mapping->may_hide_stock)
		more =
			" Add the column of quantities as \"stock\", or the option \"untracked\": true if there is none.";
	ereport(
		ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
		mapping->in_doubt == NIL ?
			errmsg("it is unclear how to read the file") :
			errmsg("it is unclear what the file means by %s",
				   join_first(mapping->in_doubt, MAX_NAMED_DOUBTS, "\"", ", ")),
		errdetail_internal("%s",
						   join_first(mapping->doubts, MAX_LISTED_DOUBTS, "", "\n")),
		errhint(
			"Check this mapping, and add it to the options: %s. To keep a column as a plain field, map its name to itself.%s",
			fields_as_option(mapping), more));
}

static char *
stock_example(const Mapping *mapping)
{
	List *names = NIL;
	JsonbValue name;
	ListCell *cell;

	foreach(cell, doubts_likely_stock(mapping))
		names = lappend(names, (char *) ((Column *) lfirst(cell))->name);
	name = jv_string(list_length(names) == 1 ? linitial(names) : "Quantity");
	return psprintf(
		"{\"fields\": {\"stock\": %s}}%s%s", jv_describe(&name),
		list_length(names) > 1 ? " but with one of " : "",
		list_length(names) > 1 ? join_first(names, MAX_NAMED_DOUBTS, "\"", ", ") : "");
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

static void
require_prices(const Mapping *mapping)
{
	if (mapping->format->flags & ONLY_COUNTS)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the file is Shopify's inventory, which has no products"),
				errhint("Import the products first, and then this file with "
						"{\"mode\": \"merge\", \"stock\": \"on_hand\"}."));
	if (!mapping_has(mapping, ROLE_PRICE))
		ereport(
			ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("the file has no prices, so it cannot make or replace products"),
			errhint(
				"To change stored products, give {\"mode\": \"merge\"}. If the price has another name, give that as in {\"fields\": {\"price\": \"Retail\"}}."));
}

static void
require_quantities(const Mapping *mapping)
{
	ListCell *level;
	ListCell *cell;

	foreach(level, mapping->levels)
		foreach(cell, ((Level *) lfirst(level))->uses[ROLE_STOCK])
		{
			const Use *use = lfirst(cell);

			if (use->column->samples != NIL ||
				(use->is_given && mapping_is_json(mapping)))
				return;
		}
	ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
			errmsg("the file has no quantities to take as counts"),
			errhint("Name them, as in %s, or leave out the option \"stock\".",
					stock_example(mapping)));
}

static void
check_level(Mapping *mapping, Level *level)
{
	ListCell *use;
	ListCell *sample;

	for (Role role = 0; role < ROLES; role++)
	{
		settle_rivals(mapping, level, role);
		leave_out(mapping, level, role);
	}
	for (Role role = ROLE_STATUS; role <= ROLE_SOLD_OUT; role++)
		foreach(use, list_copy(level->uses[role]))
			check_words(mapping, level, lfirst(use));
	foreach(use,
			list_concat_copy(level->uses[ROLE_SALE_START], level->uses[ROLE_SALE_END]))
		foreach(sample, ((Use *) lfirst(use))->column->samples)
			moment_observe(&mapping->days, lfirst(sample));
}

/* Even a column that "fields" names: a price 100 times too high is never meant. */
static void
doubt_cents(Mapping *mapping, const Level *level)
{
	ListCell *cell;

	for (Role role = 0; role < ROLES; role++)
		foreach(cell, role_is_money(role) ? level->uses[role] : NIL)
		{
			Use *use = lfirst(cell);

			if (use->divisor != 0 || !column_has_word(use->column, CENT_WORDS))
				continue;
			use->divisor = 100;
			mapping_doubt(
				mapping, use->column,
				"looks like cents: \"divide_by\" says how many make one unit of the currency.");
		}
}

void
mapping_confirm(Mapping *mapping)
{
	static const char *const always_listed[] = {"_id", "sku_id", "price", "stock",
												"status"};
	Report *report = mapping->report;
	bool is_empty = mapping_is_json(mapping) && mapping->top->list->objects == 0;
	ListCell *cell;

	foreach(cell, mapping->levels)
		check_level(mapping, lfirst(cell));
	if ((mapping->format->flags & USUAL_TERMS) && !is_empty)
		doubts_find(mapping);
	foreach(cell, mapping->levels)
		doubt_cents(mapping, lfirst(cell));
	if (mapping->wishes.whole_products && !is_empty)
		require_prices(mapping);
	if (mapping->doubts != NIL)
		refuse_doubts(mapping);
	if (mapping->wishes.counts)
		require_quantities(mapping);

	foreach(cell, mapping->levels)
		mark_consumed(lfirst(cell));
	if (!mapping_is_json(mapping))
	{
		keep_other_columns(mapping);
		leave_out(mapping, mapping->top, ROLE_FIELD);
	}
	if (mapping->format->remark != NULL)
		report_once(report, mapping->line, "%s", mapping->format->remark);
	mapping->says_stock = says_stock(mapping);
	report->format = mapping->format->name;
	report->fields = given_of_mapping(mapping);
	for (size_t i = 0; i < lengthof(always_listed); i++)
		if (!jv_has_field(&report->fields, always_listed[i]))
			jv_set(&report->fields, always_listed[i], jv_array());
	report->unread = list_unread(mapping);
}
