/*
 * levels.c
 *		Which lists of a JSON file hold variants.  They may nest: colours, then sizes.
 */
#include "postgres.h"

#include "import/mapping/mapping.h"

/* How sure it is that a list holds variants, from the least to the most. */
typedef enum Claim
{
	CLAIM_NONE,
	CLAIM_DOUBTFUL, /* by its members */
	CLAIM_SURE,
	CLAIM_USUAL, /* by its name */
	CLAIM_GIVEN
} Claim;

/* "color" for "colors", "colourVariants" and "colorName"; or NULL. */
const char *
level_attr_within(const char *name)
{
	static const char *const endings[] = {"",	   "s",		   "name",	  "label",
										  "value", "variants", "options", "stock"};
	char *key = name_compact(name, NULL);

	for (size_t i = 0; i < lengthof(endings); i++)
	{
		int stem = (int) strlen(key) - (int) strlen(endings[i]);
		const char *const *names;

		if (stem > 0 && strcmp(key + stem, endings[i]) == 0 &&
			(names = naming_synonyms(pnstrdup(key, stem))) != NULL)
			return names[0];
	}
	return naming_means_attr(name) ? name : NULL;
}

static bool
is_usual(const Column *column, Role role)
{
	return spec_find(usual_specs, role, column, NULL, IN_SHEET) != NULL;
}

/* Warehouses have quantities and add-ons have prices, yet neither are variants. */
static Claim
claim_by_members(const Column *list)
{
	bool code = false;
	bool attr = false;
	bool stock = false;
	bool price = false;
	bool is_of_attr;

	if (list->lists == 0 || column_has_word(list, OTHER_THINGS))
		return CLAIM_NONE;
	foreach_ptr(Column, member, list->members)
	{
		if (claim_by_members(member) != CLAIM_NONE)
			return CLAIM_SURE;
		code |= column_is(member, "sku|skuid|skucode");
		attr |= level_attr_within(member->key) != NULL;
		stock |= is_usual(member, ROLE_STOCK) || is_usual(member, ROLE_AVAILABLE) ||
				 is_usual(member, ROLE_SOLD_OUT) ||
				 column_has_word(member, "stock|qty|quantity");
		price |= column_has_word(member, "price|surcharge");
	}
	is_of_attr = level_attr_within(list->key) != NULL;
	if (!code && !((stock || price) && (attr || is_of_attr)))
		return CLAIM_NONE;
	if (is_of_attr || (attr && stock) || is_usual(list, ROLE_STOCK) ||
		column_is(list, "options|combinations"))
		return CLAIM_SURE;
	return CLAIM_DOUBTFUL;
}

static Claim
claim_of(const Mapping *mapping, Column *list)
{
	bool is_other = list->lists == 0;

	foreach_ptr(Given, given, mapping->wishes->fields)
	{
		if (given->from == NULL || (strcmp(given->from, list->name) != 0 &&
									strcmp(given->from, list->path) != 0))
			continue;
		if (strcmp(given->ours, "skus") == 0)
			return CLAIM_GIVEN;
		is_other = true;
	}
	if (is_other)
		return CLAIM_NONE;
	return is_usual(list, ROLE_SKUS) ? CLAIM_USUAL : claim_by_members(list);
}

/* Beside a list that all objects have, those with a lesser claim are summaries. */
static void
choose_lists(Level *level)
{
	for (Claim least = CLAIM_GIVEN; least >= CLAIM_SURE; least--)
		foreach_ptr(Column, list, level->list->members)
		{
			Claim claim =
				list->is_consumed ? CLAIM_NONE : claim_of(level->mapping, list);

			if (claim == CLAIM_DOUBTFUL && least == CLAIM_SURE)
				mapping_doubt(level->mapping, list, "looks like a list of variants.");
			else if (claim < least)
				continue;
			use_give(level, ROLE_SKUS, list, NULL);
			list->is_consumed = true;
			if (list->lists == level->list->objects)
				return;
		}
}

/* Their names leave out the first "prefix" bytes of their paths. */
static void
add_columns(Level *level, const Column *parent, size_t prefix)
{
	foreach_ptr(Column, member, parent->members)
	{
		if (parent != level->list)
		{
			column_rename(member, member->path + prefix);
			member->is_listed = parent->is_listed || parent->lists > 0;
		}
		level->columns = lappend(level->columns, member);
		if (!member->is_consumed)
			add_columns(level, member, prefix);
	}
}

/* Adds those within it too. */
Level *
level_add(Mapping *mapping, Column *list, Level *outer)
{
	Level *level = copy_of(Level, mapping, list, outer);

	mapping->levels = lappend(mapping->levels, level);
	if (mapping->is_json)
		choose_lists(level);
	add_columns(level, list, outer != NULL ? strlen(list->path) + strlen("[].") : 0);
	foreach_ptr(Use, use, level->uses[ROLE_SKUS])
		level->inner = lappend(level->inner, level_add(mapping, use->column, level));
	return level;
}

/* Is any of its objects a SKU, for want of a list of variants? */
bool
level_has_skus(const Level *level)
{
	const Level *last = level->inner != NIL ? llast(level->inner) : NULL;

	return last == NULL || last->list->lists != level->list->objects;
}
