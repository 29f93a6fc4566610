/*
 * levels.c
 *		Which lists of a JSON file hold variants.  They may nest: colours, then sizes.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/mapping/mapping.h"

/* What the objects of a list have, by the usual names. */
typedef struct Traits
{
	bool code;
	bool attr;
	bool stock;
	bool price;
	bool variants;
} Traits;

static bool may_hold_variants(const Column *list);

/* "color" for "colors", "colourVariants" and "colorName"; or NULL. */
const char *
levels_attr_within(const char *name)
{
	static const char *const endings[] = {"",	   "s",		   "name",	  "label",
										  "value", "variants", "options", "stock"};
	int number;
	char *key = naming_compact(name, &number);
	size_t len = strlen(key);

	for (size_t i = 0; i < lengthof(endings); i++)
	{
		size_t stem = len - strlen(endings[i]);
		const char *const *names;

		if (len > strlen(endings[i]) && strcmp(key + stem, endings[i]) == 0 &&
			(names = naming_synonyms(pnstrdup(key, stem))) != NULL)
			return names[0];
	}
	return naming_means_attr(name) ? name : NULL;
}

static bool
is_usual(const Column *column, Role role)
{
	for (const Spec *spec = usual_specs; spec->names != NULL; spec++)
		if (spec->role == role && !(spec->flags & IN_SHEET) &&
			column_rank(column, spec->names) >= 0)
			return true;
	return false;
}

static Traits
traits_of(const Column *list)
{
	Traits traits = {0};
	ListCell *cell;

	foreach(cell, list->members)
	{
		Column *member = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		traits.code |= column_rank(member, "sku|skuid|skucode") >= 0;
		traits.attr |= levels_attr_within(member->key) != NULL;
		traits.stock |= is_usual(member, ROLE_STOCK) ||
						is_usual(member, ROLE_AVAILABLE) ||
						is_usual(member, ROLE_SOLD_OUT) ||
						column_has_word(member, "stock|qty|quantity");
		traits.price |= column_has_word(member, "price|surcharge");
		traits.variants |= may_hold_variants(member);
	}
	return traits;
}

/* Warehouses have quantities and add-ons have prices, yet neither are variants. */
static bool
may_hold_variants(const Column *list)
{
	Traits traits;

	if (list->lists == 0 || column_has_word(list, OTHER_THINGS))
		return false;
	traits = traits_of(list);
	return traits.code || traits.variants ||
		   ((traits.stock || traits.price) &&
			(traits.attr || levels_attr_within(list->key) != NULL));
}

static bool
surely_holds_variants(const Column *list)
{
	Traits traits = traits_of(list);

	return is_usual(list, ROLE_SKUS) || is_usual(list, ROLE_STOCK) ||
		   column_rank(list, "options|combinations") >= 0 ||
		   levels_attr_within(list->key) != NULL || traits.variants ||
		   (traits.attr && traits.stock);
}

/* Until now a column's name was its own key alone. */
static void
name_members(Column *parent, const char *path)
{
	ListCell *cell;

	foreach(cell, parent->members)
	{
		Column *member = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		member->path =
			*path != '\0' ? psprintf("%s%s", path, member->name) : member->name;
		member->kept_as = member->name;
		column_rename(member, member->name);
		if (member->members != NIL)
			name_members(member,
						 psprintf(member->lists > 0 ? "%s[]." : "%s.", member->path));
	}
}

void
levels_name_columns(Column *root)
{
	name_members(root, "");
}

static void
add_columns(Level *level, const Column *parent, size_t prefix)
{
	ListCell *cell;

	foreach(cell, parent->members)
	{
		Column *member = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (parent != level->list)
			column_rename(member, member->path + prefix);
		level->columns = lappend(level->columns, member);
		if (!member->is_consumed)
			add_columns(level, member, prefix);
	}
}

/* Does "fields" name the list for "skus", or else for something other? */
static bool
is_given_as(const Mapping *mapping, Column *list, bool as_skus)
{
	ListCell *cell;

	foreach(cell, mapping->wishes.fields)
	{
		const Given *given = lfirst(cell);

		if ((strcmp(given->ours, "skus") == 0) == as_skus &&
			given_column(list_make1(list), given->from) != NULL)
			return true;
	}
	return false;
}

/* Lists that are named for variants come first.  Beside them, others are summaries. */
static void
choose_lists(Mapping *mapping, Level *level)
{
	bool all_have_one = false;
	ListCell *cell;

	for (int pass = 0; pass < 3 && !all_have_one; pass++)
		foreach(cell, level->list->members)
		{
			Column *list = lfirst(cell);

			if (list->is_consumed || all_have_one ||
				(pass > 0 && (list->lists == 0 || is_given_as(mapping, list, false))))
				continue;
			if (pass == 0 ? is_given_as(mapping, list, true) :
				pass == 1 ? is_usual(list, ROLE_SKUS) :
							may_hold_variants(list))
			{
				if (pass == 2 && !surely_holds_variants(list))
					mapping_doubt(mapping, list, "looks like a list of variants.");
				use_give(mapping, level, ROLE_SKUS, list, NULL);
				list->is_consumed = true;
				all_have_one = list->lists == level->list->objects;
			}
		}
}

static Level *
add_level(Mapping *mapping, Column *list, Level *outer)
{
	Level *level = palloc0(sizeof(Level));
	ListCell *cell;

	level->list = list;
	level->outer = outer;
	mapping->levels = lappend(mapping->levels, level);
	if (mapping_is_json(mapping))
		choose_lists(mapping, level);
	add_columns(level, list, outer != NULL ? strlen(list->path) + strlen("[].") : 0);
	foreach(cell, level->uses[ROLE_SKUS])
		level->inner = lappend(
			level->inner, add_level(mapping, ((Use *) lfirst(cell))->column, level));
	return level;
}

void
levels_find(Mapping *mapping, Column *root)
{
	mapping->top = add_level(mapping, root, NULL);
}

/* Is any of its objects a SKU, for want of a list of variants? */
bool
level_has_skus(const Level *level)
{
	ListCell *cell;

	foreach(cell, level->inner)
		if (((Level *) lfirst(cell))->list->lists == level->list->objects)
			return false;
	return true;
}
