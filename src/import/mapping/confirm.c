/*
 * confirm.c
 *		Checking a mapping against the file's values, and completing it.
 */
#include "postgres.h"

#include "import/mapping/doubts.h"

#define MAX_UNREAD 1000

/* A column without values is no rival, such as the price in a currency not in use. */
static void
settle_rivals(Mapping *mapping, Use *use, Use *rival)
{
	if (rival->column->samples == NIL)
		rival->column = use->column;
	else if (use->column->samples != NIL && use->role == ROLE_STOCK &&
			 strcmp(use->column->key, rival->column->key) != 0)
	{
		rival->field = doubt_location(rival->column);
		use->field = doubt_location(use->column);
		mapping_doubt(mapping, use->column, "may be the stock of one location.");
		return;
	}
	else if (use->column->samples != NIL)
		mapping_doubt(
			mapping, use->column,
			psprintf("means the same as \"%s\".", clipped(rival->column->name)));
	use_drop(use);
}

/* Of a file of codes, only what is a SKU's counts.  Of a count, less still. */
static bool
is_left_out(const Mapping *mapping, const Use *use)
{
	if (mapping->format->flags & ONLY_COUNTS)
		return use->role == ROLE_FIELD;
	if (mapping->by_code && use->role == ROLE_FIELD && (use->spec->flags & OF_PRODUCT))
		return true;
	return mapping->by_code && mapping->wishes->counts && !use->is_given &&
		   use->spec->type != AS_JSON &&
		   (use->role >= ROLE_AVAILABLE ||
			(use->role == ROLE_PRICE && strcmp(use->column->bare, "price") != 0));
}

static void
leave_out_unwanted(Mapping *mapping)
{
	foreach_ptr(Use, use, mapping_uses(mapping, ROLE_ID, ROLE_IGNORED))
	{
		if (!is_left_out(mapping, use))
			continue;
		use_drop(use);
		use->column->is_read = false;
		use->column->is_settled = use->column->is_consumed = true;
		if (use->column->samples != NIL && mapping->by_code)
			mapping_warn(mapping, "\"%s\" was left out, because the file %s",
						 clipped(use->column->name),
						 mapping->wishes->counts ? "is a count" : "names only SKUs");
	}
}

/* A column of statuses may have words that we do not know, or numbers of units. */
static void
check_words(Mapping *mapping, Use *use)
{
	const Use *stock = level_use(use->level, ROLE_STOCK);
	JsonbValue unclear = jv_object();
	bool has_number = false;
	bool may_be_units;
	SkuStatus status;

	use->may_be_number = use->role >= ROLE_AVAILABLE && stock != NULL && !use->is_given;
	foreach_ptr(char, sample, use->column->samples)
	{
		if (words_status(use, jv_string(sample), &status))
			continue;
		has_number |= isdigit((unsigned char) *sample) != 0;
		if (!use->may_be_number || !words_are_number(jv_string(sample)))
			jv_set(&unclear, sample, jv_string(status_name(STATUS_OFF_SHELF)));
	}
	may_be_units = stock != NULL && !stock->is_given && !use->is_given &&
				   !mapping->wishes->counts && column_is(use->column, "available") &&
				   !columns_have_same_samples(stock->column, use->column) &&
				   ((stock->spec->flags & ON_HAND) ?
						has_number || has_facts(use->column, ALL_BITS | ANY_THING) :
						has_number && (use->column->facts & ALL_COUNTS));

	if (may_be_units)
	{
		use->level->uses[ROLE_STOCK] = NIL;
		use_drop(use);
		use_suggest(use->level, ROLE_STOCK, use->column,
					"may be the part of the units on hand that can be sold.");
	}
	else if (jv_length(&unclear) == 0)
		return;
	else if (use->role == ROLE_AVAILABLE && has_number && !use->may_be_number)
	{
		use_drop(use);
		use_suggest(use->level, ROLE_STOCK, use->column, "looks like stock.");
	}
	else if (jv_length(&unclear) == list_length(use->column->samples) ||
			 !mapping->wishes->skip_errors)
	{
		use->values = unclear;
		mapping_doubt(
			mapping, use->column,
			"has values that do not say whether a SKU is for sale: map each to in_stock, out_of_stock or off_shelf.");
	}
}

static void
check_values(Mapping *mapping)
{
	foreach_ptr(Use, use, mapping_uses(mapping, ROLE_STATUS, ROLE_SOLD_OUT))
	{
		/* Blank cells say no only if the file has whole products, and fills some. */
		if ((use->spec->flags & FILLED_IS_YES) && !mapping->is_json &&
			(use->column->samples == NIL || !mapping->wishes->whole_products))
			use_drop(use);
		else if (use->values.type == jbvNull && (mapping->format->flags & USUAL_TERMS))
			check_words(mapping, use);
	}
	foreach_ptr(Use, use, mapping_uses(mapping, ROLE_SALE_START, ROLE_SALE_END))
		for (int i = 0; i < list_length(use->column->samples); i++)
			moment_observe(&mapping->days, list_nth(use->column->samples, i));
}

/* Even a column that "fields" names: a price 100 times too high is never meant. */
static void
doubt_cents(Mapping *mapping)
{
	foreach_ptr(Use, use, mapping_uses(mapping, ROLE_PRICE, ROLE_DISCOUNT))
	{
		if (!role_is_money(use->role) || use->divisor != 0 ||
			!column_has_word(use->column, CENT_WORDS))
			continue;
		use->divisor = 100;
		mapping_doubt(
			mapping, use->column,
			"looks like cents: \"divide_by\" says how many make one unit of the currency.");
	}
}

/* A sheet's other columns are fields, under their headers in snake_case. */
static void
keep_other_columns(Mapping *mapping)
{
	StringMap *taken = string_map_create();

	foreach_ptr(Use, use, mapping_uses(mapping, ROLE_ID, ROLE_IGNORED))
	{
		use->column->is_read |= use->role != ROLE_IGNORED;
		use->column->is_consumed |= !(use->spec->flags & KEPT);
		if (use->named_by != NULL)
			use->named_by->is_read = use->named_by->is_consumed = true;
		if (use->role == ROLE_FIELD)
			*string_map_enter(taken, use->field) = 1;
	}
	foreach_ptr(Column, column, mapping->is_json ? NIL : mapping->top->columns)
	{
		char *field = name_snake(column->name);
		Use *use;

		if (column->is_consumed)
			continue;
		if (name_is_among("|" PRODUCT_FIELDS "|" SKU_FIELDS, field) ||
			(*string_map_enter(taken, field))++ > 0)
			field = psprintf("%s_%d", *field ? field : "column", column->index + 1);
		use = use_add(mapping->top, ROLE_FIELD, column, NULL);
		use->field = column->member = field;
		use->is_unread = true;
	}
}

static bool
is_read_within(const Column *column)
{
	foreach_ptr(Column, member, column->members)
		if (is_read_within(member))
			return true;
	return column->is_read;
}

static void
report_mapping(const Mapping *mapping, Report *report)
{
	static const char *const always[] = {"_id", "sku_id", "price", "stock", "status"};

	report->format = mapping->format->name;
	report->fields = given_of_mapping(mapping);
	for (size_t i = 0; i < lengthof(always); i++)
		if (!jv_has_field(&report->fields, always[i]))
			jv_set(&report->fields, always[i], jv_array());
	report->unread = jv_array();
	foreach_ptr(Level, level, mapping->levels)
		foreach_ptr(Column, column, level->list->members)
		{
			if (!is_read_within(column) && *column->path != '\0' &&
				jv_length(&report->unread) < MAX_UNREAD)
				jv_append(&report->unread, jv_string(column->path));
		}
	if (mapping->format->remark != NULL)
		mapping_warn(mapping, "%s", mapping->format->remark);
}

void
mapping_confirm(Mapping *mapping)
{
	bool is_empty = mapping->is_json && mapping->top->list->objects == 0;

	for (int i = 0; i < list_length(mapping->levels); i++)
		facts_find(list_nth(mapping->levels, i));
	foreach_ptr(Use, use, mapping_uses(mapping, ROLE_ID, ROLE_IGNORED))
		if (use->rival != NULL)
			settle_rivals(mapping, use, use->rival);
	leave_out_unwanted(mapping);
	check_values(mapping);
	if ((mapping->format->flags & USUAL_TERMS) && !is_empty)
		doubts_find(mapping);
	doubt_cents(mapping);
	mapping_refuse_unfit(mapping, is_empty);

	keep_other_columns(mapping);
	leave_out_unwanted(mapping);
	report_mapping(mapping, mapping->report);
}
