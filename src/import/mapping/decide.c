/*
 * decide.c
 *		Deciding the use of each column by its name.
 *
 * The option "fields" comes first, then the format's table, then the usual names.
 */
#include "postgres.h"

#include "import/mapping/mapping.h"

/* Ranks order the columns for one role: by table, by row of it, and by name. */
#define RANK_STEP 1000
#define RANK_USUAL (1000 * RANK_STEP)

#define LEARNED_ATTRS                                                                  \
	"material|style|pattern|fit|finish|flavor|flavour|scent|edition|variant|option"

/* The headers that export() writes for whatever has no usual name. */
static void
match_prefixes(Level *level)
{
	static const Spec prefixes[] = {
		{ROLE_ATTR, "attrs."},
		{ROLE_FIELD, "sku.", .type = AS_JSON, .no = SKU_FIELDS},
		{ROLE_FIELD, "product.", OF_PRODUCT, .type = AS_JSON, .no = PRODUCT_FIELDS}};

	for (const Spec *spec = prefixes; spec < prefixes + lengthof(prefixes); spec++)
		foreach_ptr(Column, column, level->columns)
		{
			size_t len = strlen(spec->names);

			if (pg_strncasecmp(column->name, spec->names, len) != 0 ||
				(spec->no != NULL && name_is_among(spec->no, column->name + len)))
				continue;
			use_add(level, spec->role, column, spec)->field = column->name + len;
			column->is_settled = column->is_consumed = true;
		}
}

/* "Depot" for "Current Quantity Depot", which matched "currentquantity*". */
static const char *
location_in_name(const Column *column, const Spec *spec, int rank)
{
	const char *pattern = spec->names;
	const char *rest = column->name;

	while (rank-- > 0)
		pattern = strchr(pattern, '|') + 1;
	for (; *pattern != '*' && *rest != '\0'; rest++)
		pattern += pg_ascii_tolower((unsigned char) *rest) == (unsigned char) *pattern;
	rest += strspn(rest, " _:-");
	return *rest != '\0' ? rest : NULL;
}

/* May the level take a column by this row of a table? */
static bool
suits(const Level *level, const Spec *spec, bool is_usual)
{
	const Mapping *mapping = level->mapping;
	Role role = spec->role;
	int places = spec->flags & (IN_SHEET | IN_PRODUCT | IN_VARIANT);
	int place = !mapping->is_json ? IN_SHEET : level->outer ? IN_VARIANT : IN_PRODUCT;
	const Use *first = level_use(level, role);

	if ((places != 0 && !(places & place)) || role == ROLE_SKUS ||
		mapping->is_declined[role] ||
		(first != NULL && first->is_given && !role_takes_many(role)) ||
		(place == IN_PRODUCT && (role == ROLE_CODE || role == ROLE_ATTR) &&
		 !level_has_skus(level)))
		return false;

	/* A column of locations may be any field, unless stock is known to have them. */
	if (is_usual && role == ROLE_LOCATION && !mapping->wishes->counts &&
		mapping->wishes->locations == NIL)
		return false;
	return !is_usual || format_borrows(mapping->format, role);
}

/* The name "*" stands for the columns that no earlier row has taken. */
static bool
fits(const Spec *spec, const Column *column)
{
	if (strcmp(spec->names, "*") == 0)
		return !column->is_read && *column->key != '\0' &&
			   !column_is(column, "option#name");
	if (column->is_listed)
		return spec->named_by != NULL;
	return column->objects == 0 || column->samples != NIL || spec->role >= ROLE_ATTR;
}

static void
match_column(Level *level, Column *column, const Spec *specs)
{
	bool is_usual = specs == usual_specs;
	bool is_own_id = strcmp(column->name, "_id") == 0;

	for (const Spec *spec = specs; spec != NULL && spec->names != NULL; spec++)
	{
		int rank = column_rank(column, spec->names);
		Use *use;

		if (rank < 0 || (is_own_id && spec->role == ROLE_FIELD) ||
			!suits(level, spec, is_usual) || !fits(spec, column))
			continue;
		use = use_add(level, spec->role, column, spec);
		column->is_read = true;
		if (spec->role == ROLE_STOCK && strchr(spec->names, '*') != NULL)
			use->field = location_in_name(column, spec, rank);
		use->rank = is_usual * RANK_USUAL + (int) (spec - specs) * RANK_STEP + rank;
		if (is_own_id && spec->role == ROLE_ID)
			use->rank = -1;
		if ((spec->flags & ON_HAND) && level->mapping->wishes->counts)
			use->rank -= 2 * RANK_USUAL;
	}
}

static void
match_table(Level *level, const Spec *specs)
{
	foreach_ptr(Column, column, level->columns)
		if (!column->is_settled)
			match_column(level, column, specs);
	for (Role role = 0; role < ROLES; role++)
		foreach_ptr(Use, use, level->uses[role])
		{
			use->column->is_settled |= role != ROLE_ID || !use->is_given;
			if (use->named_by != NULL)
				use->named_by->is_settled = use->named_by->is_read = true;
		}
}

/* In a list "colors", the members "name" and "colorName" both mean "color". */
static const char *
attr_of_variant(const Level *level, const Column *column)
{
	const char *of_list = level_attr_within(level->list->key);
	const Column *parent = column->parent;
	bool is_label = name_is_among("name|label|value|title", column->member);

	if (parent != level->list)
		return parent->parent == level->list &&
					   (is_label || strcmp(column->member, parent->name) == 0) ?
				   level_attr_within(parent->name) :
				   NULL;
	if (naming_means_attr(column->name))
		return column->name;
	if (of_list != NULL && level->uses[ROLE_ATTR] == NIL && is_label)
		return of_list;
	return column_has_word(column, "name|label") ? level_attr_within(column->name) :
												   NULL;
}

/* A product's own fields may well be named like attributes, so only the usual count. */
static const char *
attr_of(const Level *level, const Column *column)
{
	bool is_learned = level->mapping->wishes->learn && column_is(column, LEARNED_ATTRS);

	if (!level->mapping->is_json)
		return is_learned || naming_means_attr(column->name) ? column->name : NULL;
	if (column->samples == NIL || column->is_listed ||
		name_is_among(SKU_FIELDS "|barcode|image", column->name))
		return NULL;
	if (level->outer != NULL)
		return attr_of_variant(level, column);
	return level_has_skus(level) && naming_synonyms(column->name) ? column->name : NULL;
}

static void
match_attrs(Level *level)
{
	static const Spec of_sheet = {ROLE_ATTR, "", MAY_LIST_CHOICES};
	static const Spec of_json = {ROLE_ATTR, "", FALLBACK | MAY_LIST_CHOICES};

	foreach_ptr(Column, column, level->columns)
	{
		Column *object = column->parent != level->list ? column->parent : NULL;
		const char *attr;
		Use *use;

		if (column->is_settled || column->is_read || *column->key == '\0' ||
			(object != NULL && object->is_read) ||
			(attr = attr_of(level, column)) == NULL)
			continue;
		use =
			use_add(level, ROLE_ATTR, column, column->index < 0 ? &of_json : &of_sheet);
		use->field = attr;
		use->rank = 2 * RANK_USUAL;
		column->is_settled = column->is_read = true;
		if (object != NULL)
			use_give(level, ROLE_FIELD, object, psprintf("%s_details", object->name))
				->is_unread = true;
	}
}

static int
compare_uses(const ListCell *a, const ListCell *b)
{
	const Use *x = lfirst(a);
	const Use *y = lfirst(b);

	if (x->is_given != y->is_given)
		return x->is_given ? -1 : 1;
	return x->rank != y->rank ? x->rank - y->rank : x->place - y->place;
}

/* The best column for a thing has it alone.  Equals wait for their values. */
static void
drop_worse_rivals(Level *level, Role role)
{
	StringMap *best = string_map_create(); /* by field: the place of its use + 1 */
	List *sorted = list_copy(level->uses[role]);

	foreach_ptr(Use, use, sorted)
	{
		const char *thing = use->spec->type == AS_JSON ? use->column->name : use->field;
		int *place = string_map_enter(best, thing != NULL ? thing : "");

		if (*place == 0)
			*place = foreach_current_index(use) + 1;
		else if (!use->is_given && !(use->spec->flags & FALLBACK) &&
				 use->spec->type != AS_ELEMENT && use->named_by == NULL)
			use->rival = list_nth(sorted, *place - 1);
		if (use->rival != NULL &&
			(use->rival->is_given || use->rival->rank < use->rank))
		{
			use->column->is_read = use->column->is_settled = false;
			use_drop(use);
		}
	}
}

/* Without ids, rows go together by name; without names, each SKU is a product. */
static void
choose_key(Mapping *mapping)
{
	const Use *code = level_use(mapping->top, ROLE_CODE);
	const Use *name = level_field(mapping->top, "name");
	const Use *key = name != NULL ? name : code;

	mapping->by_code = !mapping->wishes->whole_products && code != NULL;
	if (mapping->by_code || key == NULL || mapping->is_json)
		return;
	mapping->has_no_ids = true;
	use_add(mapping->top, ROLE_ID, key->column, NULL);
	mapping_warn(
		mapping,
		"there is no column product_id, so \"%s\" gives the products their ids",
		clipped(key->column->name));
}

void
mapping_by_names(Mapping *mapping, Column *root)
{
	mapping->format = detect_format(mapping->wishes, root, mapping->is_json);
	mapping->top = level_add(mapping, root, NULL);
	if (!mapping->is_json)
		match_prefixes(mapping->top);
	given_apply(mapping);
	foreach_ptr(Level, level, mapping->levels)
	{
		match_table(level, mapping->format->specs);
		match_table(level, usual_specs);
		if (format_borrows(mapping->format, ROLE_ATTR) &&
			!mapping->is_declined[ROLE_ATTR])
			match_attrs(level);
		for (Role role = 0; role < ROLES; role++)
		{
			list_sort(level->uses[role], compare_uses);
			if (!mapping->is_json &&
				(!role_takes_many(role) || role == ROLE_ATTR || role == ROLE_FIELD))
				drop_worse_rivals(level, role);
		}
	}
	if (mapping->top->uses[ROLE_ID] == NIL && mapping->format->layout <= LAYOUT_JSON)
		choose_key(mapping);
}
