/*
 * doubt_identity.c
 *		The columns that may tell products apart, or the SKUs of one product.
 */
#include "postgres.h"

#include "import/mapping/doubts.h"

static const Lookalike like_location = {
	.words =
		"location|warehouse|depot|store|branch|site|lagerort|filiale|almacén|entrepôt|仓库|门店"};

/* Returns whether there is now a key, by which a sheet's rows can be compared. */
bool
mapping_doubt_key(Mapping *mapping)
{
	Level *top = mapping->top;
	const Use *code = level_use(top, ROLE_CODE);
	const Use *barcode = level_field(top, "barcode");
	Column *column;

	if (top->uses[ROLE_ID] != NIL || mapping->by_code ||
		mapping->format->layout > LAYOUT_JSON)
		return false;
	column = code ? code->column : open_column(top, &(Lookalike){.words = ID_WORDS});
	if (column == NULL)
		column = barcode != NULL ? barcode->column : open_column(top, &(Lookalike){0});
	if (column == NULL)
		mapping->doubts =
			lappend(mapping->doubts, "Nothing in the file tells products apart.");
	else if (mapping->wishes->whole_products || !level_has_skus(top))
		use_suggest(top, ROLE_ID, column, "may be the product's id.");
	else
		use_suggest(top, ROLE_CODE, column, "may be the SKU's code.");
	return top->uses[ROLE_ID] != NIL;
}

/* A list of pairs, such as [{"group": "Colour", "choice": "Red"}]. */
static void
doubt_pairs(Level *level, Column *list)
{
	Column *name = member_of_words(list, NULL, true);
	Column *value = name != NULL ? member_of_words(list, name, false) : NULL;
	Use *whole = level_use(level, ROLE_ATTR);

	if (value == NULL ||
		(whole != NULL && (whole->column != list || whole->is_given ||
						   (name_is_among(PAIR_NAMES, name->member) &&
							name_is_among(PAIR_VALUES, value->member)))))
		return;
	if (whole != NULL)
		use_drop(whole);
	use_suggest(level, ROLE_ATTR, value, "looks like attributes.")->named_by = name;
}

/* Of the columns that tell SKUs apart, the one with the shortest words. */
static Column *
likely_attr(const Level *level)
{
	static const Lookalike like = {.unless = PRICE_WORDS "|cost|id|image|url|date|at"};
	Column *best = NULL;
	size_t shortest = SIZE_MAX;

	foreach_ptr(Column, column, open_columns(level, &like))
	{
		size_t len = (column->facts & ALL_NUMBERS) ? MAX_NAME_BYTES : 0;

		if (list_length(column->samples) < 2 ||
			column->twins_differ < level->mapping->twins)
			continue;
		len += strlen(linitial(column->samples)) + strlen(lsecond(column->samples));
		best = len < shortest ? column : best;
		shortest = Min(len, shortest);
	}
	return best;
}

/* Two SKUs of a product need an attribute that differs.  Or they are two products. */
static void
doubt_twins(Level *level)
{
	const Mapping *mapping = level->mapping;
	Column *attr = likely_attr(level);
	Column *place = open_column(level, &like_location);
	Use *code = level->uses[ROLE_CODE] != NIL ? level_use(level, ROLE_CODE) :
												level_field(level, "barcode");

	if (place != NULL && mapping->twins > 0 && place->twins_differ == mapping->twins &&
		(code == NULL || code->column->twins_differ == 0) &&
		doubt_has_plain_stock(level) && level->uses[ROLE_LOCATION] == NIL &&
		!mapping->is_declined[ROLE_LOCATION])
		use_suggest(level, ROLE_LOCATION, place,
					"may be the location of a row's stock.");
	else if (mapping->has_no_ids && code != NULL &&
			 code->column->twins_differ == mapping->twins &&
			 (attr == NULL || (attr->facts & ALL_NUMBERS)))
	{
		level->uses[ROLE_ID] = NIL;
		use_suggest(level, ROLE_ID, code->column,
					"may be the product's id, since several rows have one name.");
	}
	else if (attr != NULL)
	{
		Use *use =
			use_suggest(level, ROLE_ATTR, attr,
						"may be the attribute that tells a product's SKUs apart.");

		if (code_of_attr(attr->name) == NULL || name_is_among(NAMES_OF_NAME, attr->key))
			use->field = "variant";
	}
}

void
doubt_attrs(Level *level)
{
	const Mapping *mapping = level->mapping;
	bool has_twins = mapping->twins > 0 || (level->outer != NULL &&
											level->list->objects > level->list->lists);

	foreach_ptr(Column, list, level->outer != NULL ? level->list->members : NIL)
		if (list->lists > 0 && !list->is_consumed)
			doubt_pairs(level, list);
	if (has_twins && mapping->wishes->whole_products &&
		!mapping->is_declined[ROLE_ATTR] &&
		(level->uses[ROLE_ATTR] == NIL ||
		 (!mapping->is_json && !mapping->wishes->skip_errors)))
		doubt_twins(level);
}
