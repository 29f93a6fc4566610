/*
 * decide.c
 *		Deciding by a file's names: its format, and then the use of each column.
 *
 * The option "fields" comes first, then the format's table, then the usual names.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/mapping/mapping.h"
#include "vocabulary/vocabulary.h"

/* Ranks order the columns for one role: by table, by row of it, and by name. */
#define RANK_STEP 1000
#define RANK_USUAL (1000 * RANK_STEP)

#define LEARNED_ATTRS                                                                  \
	"material|style|pattern|fit|finish|flavor|flavour|scent|edition|variant|option"

static bool
has_name(const Column *root, const char *names)
{
	ListCell *cell;

	foreach(cell, root->members)
	{
		const Column *column = lfirst(cell);
		int number;

		CHECK_FOR_INTERRUPTS();
		if ((root->parent == NULL ?
				 column_rank(column, names) >= 0 :
				 naming_is_among(names, naming_compact(column->path, &number))) ||
			has_name(column, names))
			return true;
	}
	return false;
}

static bool
has_marks(const Format *format, const Column *root)
{
	for (int i = 0; i < MAX_MARKS && format->marks[i] != NULL; i++)
		if (!has_name(root, format->marks[i]))
			return false;
	return format->unless == NULL || !has_name(root, format->unless);
}

/* A format that was named needs no marks, but they still choose among its layouts. */
static const Format *
detect_format(const Wishes *wishes, const Column *root, bool is_json)
{
	const char *named = is_json ? NULL : wishes->format;
	const Format *last = NULL;

	for (const Format *format = formats; format->name != NULL; format++)
	{
		if ((format->layout == LAYOUT_JSON) != is_json ||
			(named != NULL && strcmp(named, format->name) != 0))
			continue;
		last = format;
		if (has_marks(format, root))
			break;
	}
	Assert(last != NULL);
	if (last->trap != NULL)
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the file is in the format of %s, which import does not read",
					   last->name),
				errdetail_internal("%s", last->trap), errhint("%s", last->advice));
	return last;
}

static bool
borrows(const Format *format, Role role)
{
	if (role >= ROLE_PRICE && role <= ROLE_ON_SALE)
		return (format->flags & USUAL_TERMS) != 0;
	return (format->flags & USUAL_NAMES) == USUAL_NAMES;
}

static bool
is_known(const Spec *specs, const Column *column, bool *is_key)
{
	for (const Spec *spec = specs; spec != NULL && spec->names != NULL; spec++)
		if (!(spec->flags & (IN_PRODUCT | IN_VARIANT)) &&
			column_rank(column, spec->names) >= 0)
		{
			*is_key |= spec->role == ROLE_ID || spec->role == ROLE_CODE ||
					   (spec->role == ROLE_FIELD && strcmp(spec->field, "name") == 0);
			return true;
		}
	return false;
}

/* How many names of a row would mean something, if it were a sheet's header. */
int
mapping_score(const Wishes *wishes, Column *root, bool *has_key)
{
	const Format *format = detect_format(wishes, root, false);
	int score = 0;
	ListCell *cell;

	*has_key = false;
	foreach(cell, root->members)
	{
		CHECK_FOR_INTERRUPTS();
		score +=
			is_known(format->specs, lfirst(cell), has_key) ||
			(borrows(format, ROLE_ID) && is_known(usual_specs, lfirst(cell), has_key));
	}
	foreach(cell, wishes->fields)
	{
		const Given *given = lfirst(cell);

		if (given_column(root->members, given->from) == NULL)
			continue;
		score++;
		*has_key |= naming_is_among("_id|sku_id|name", given->ours);
	}
	return score;
}

/* The headers that export() writes for whatever has no usual name. */
static void
match_prefix(Mapping *mapping, Column *column)
{
	static const Spec prefixes[] = {
		{ROLE_ATTR, "attrs."},
		{ROLE_FIELD, "sku.", .type = AS_JSON},
		{ROLE_FIELD, "product.", OF_PRODUCT, .type = AS_JSON}};

	for (const Spec *spec = prefixes; spec < prefixes + lengthof(prefixes); spec++)
	{
		size_t len = strlen(spec->names);
		const char *ours = (spec->flags & OF_PRODUCT) ? PRODUCT_FIELDS : SKU_FIELDS;
		Use *use;

		if (pg_strncasecmp(column->name, spec->names, len) != 0 ||
			(spec->role == ROLE_FIELD && naming_is_among(ours, column->name + len)))
			continue;
		use = use_add(mapping, mapping->top, spec->role, column, spec);
		use->field = column->name + len;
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

/* Some roles are too weighty for a usual name alone, unless the file is a count. */
static bool
suits(const Mapping *mapping, const Level *level, const Spec *spec, bool is_usual)
{
	int places = spec->flags & (IN_SHEET | IN_PRODUCT | IN_VARIANT);
	int place = !mapping_is_json(mapping) ? IN_SHEET :
				level == mapping->top	  ? IN_PRODUCT :
											IN_VARIANT;
	const Use *first = level_use(level, spec->role);

	if ((places != 0 && !(places & place)) || spec->role == ROLE_SKUS ||
		mapping->is_declined[spec->role] ||
		(first != NULL && first->is_given && !role_takes_many(spec->role)))
		return false;
	if (place == IN_PRODUCT && !level_has_skus(level) &&
		(spec->role == ROLE_CODE || spec->role == ROLE_ATTR))
		return false;
	if (!is_usual)
		return true;
	if (spec->role == ROLE_LOCATION && !mapping->wishes.counts &&
		mapping->wishes.locations == NIL)
		return false;
	return borrows(mapping->format, spec->role);
}

static bool
has_fitting_values(const Column *column, const Level *level, const Spec *spec)
{
	if (column_is_listed(column, level))
		return spec->named_by != NULL;
	return column->objects == 0 || column->samples != NIL || spec->role >= ROLE_ATTR;
}

static void
match_column(Mapping *mapping, Level *level, Column *column, const Spec *specs)
{
	bool is_usual = specs == usual_specs;
	bool is_own_id = strcmp(column->name, "_id") == 0;

	for (const Spec *spec = specs; spec->names != NULL; spec++)
	{
		bool is_any = strcmp(spec->names, "*") == 0;
		int rank = column_rank(column, spec->names);
		Use *use;

		if (rank < 0 || (is_own_id && spec->role == ROLE_FIELD) ||
			!suits(mapping, level, spec, is_usual) ||
			!has_fitting_values(column, level, spec) ||
			(is_any && (column->is_read || *column->key == '\0' ||
						column_rank(column, "option#name") >= 0)))
			continue;
		use = use_add(mapping, level, spec->role, column, spec);
		column->is_read = true;
		if (spec->role == ROLE_STOCK && strchr(spec->names, '*') != NULL)
			use->field = location_in_name(column, spec, rank);
		use->rank =
			(is_usual ? RANK_USUAL : 0) + (int) (spec - specs) * RANK_STEP + rank;
		if (is_own_id && spec->role == ROLE_ID)
			use->rank = -1;
		if ((spec->flags & ON_HAND) && mapping->wishes.counts)
			use->rank -= 2 * RANK_USUAL;
	}
}

static void
match_table(Mapping *mapping, Level *level, const Spec *specs)
{
	ListCell *cell;

	foreach(cell, specs != NULL ? level->columns : NIL)
	{
		Column *column = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (!column->is_settled)
			match_column(mapping, level, column, specs);
	}
	for (Role role = 0; role < ROLES; role++)
		foreach(cell, level->uses[role])
		{
			Use *use = lfirst(cell);

			use->column->is_settled |= role != ROLE_ID || !use->is_given;
			if (use->named_by != NULL)
				use->named_by->is_settled = use->named_by->is_read = true;
		}
}

/* In a list "colors", the members "name" and "colorName" both mean "color". */
static const char *
attr_of_member(const Level *level, const Column *column)
{
	const char *of_list = levels_attr_within(level->list->key);
	const Column *parent = column->parent;

	if (parent != level->list)
		return parent->parent == level->list &&
					   (naming_is_among("name|label|value|title", column->kept_as) ||
						strcmp(column->kept_as, parent->name) == 0) ?
				   levels_attr_within(parent->name) :
				   NULL;
	if (naming_means_attr(column->name))
		return column->name;
	if (of_list != NULL && level->uses[ROLE_ATTR] == NIL &&
		naming_is_among("name|label|value|title", column->name))
		return of_list;
	return naming_synonyms(column->name) == NULL &&
				   column_has_word(column, "name|label") ?
			   levels_attr_within(column->name) :
			   NULL;
}

/* A product's own fields may well be named like attributes, so only the usual count. */
static const char *
attr_of(const Mapping *mapping, const Level *level, const Column *column)
{
	if (!mapping_is_json(mapping))
		return naming_means_attr(column->name) ||
					   (mapping->wishes.learn &&
						column_rank(column, LEARNED_ATTRS) >= 0) ?
				   column->name :
				   NULL;
	if (column->samples == NIL || column_is_listed(column, level) ||
		naming_is_among(SKU_FIELDS "|barcode|image", column->name))
		return NULL;
	if (level != mapping->top)
		return attr_of_member(level, column);
	return level_has_skus(level) && naming_synonyms(column->name) ? column->name : NULL;
}

static void
match_attrs(Mapping *mapping, Level *level)
{
	static const Spec of_sheet = {ROLE_ATTR, "", MAY_LIST_CHOICES};
	static const Spec of_json = {ROLE_ATTR, "", FALLBACK | MAY_LIST_CHOICES};
	ListCell *cell;

	foreach(cell, level->columns)
	{
		Column *column = lfirst(cell);
		const char *attr;
		Use *use;

		CHECK_FOR_INTERRUPTS();
		if (column->is_settled || column->is_read || *column->key == '\0' ||
			(column->parent != level->list && column->parent->is_read) ||
			(attr = attr_of(mapping, level, column)) == NULL)
			continue;
		use = use_add(mapping, level, ROLE_ATTR, column,
					  mapping_is_json(mapping) ? &of_json : &of_sheet);
		use->field = attr;
		use->rank = 2 * RANK_USUAL;
		column->is_settled = column->is_read = true;
		if (column->parent != level->list)
			use_give(mapping, level, ROLE_FIELD, column->parent,
					 psprintf("%s_details", column->parent->name))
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

/* In a sheet, the best column for a thing has it alone.  Equals wait for their values.
 */
static void
drop_worse_rivals(Level *level, Role role)
{
	StringMap *best = string_map_create(); /* by field: the place of its use + 1 */
	List *kept = NIL;
	ListCell *cell;

	foreach(cell, level->uses[role])
	{
		Use *use = lfirst(cell);
		const char *thing = use->spec->type == AS_JSON ? use->column->name : use->field;
		int *place = string_map_enter(best, thing != NULL ? thing : "");
		Use *rival = kept != NIL && *place > 0 ? list_nth(kept, *place - 1) : NULL;

		if (rival != NULL && !use->is_given && !(use->spec->flags & FALLBACK) &&
			use->spec->type != AS_ELEMENT && use->named_by == NULL)
		{
			if (rival->is_given || rival->rank < use->rank)
			{
				use->column->is_read = use->column->is_settled = false;
				continue;
			}
			use->rival = rival;
		}
		kept = lappend(kept, use);
		*place = *place > 0 ? *place : list_length(kept);
	}
	level->uses[role] = kept;
}

/* Without ids, rows go together by name; without names, each SKU is a product. */
static void
choose_key(Mapping *mapping)
{
	Level *top = mapping->top;
	const Use *name = level_field(top, "name");
	const Use *key = name != NULL ? name : level_use(top, ROLE_CODE);

	if (top->uses[ROLE_ID] != NIL ||
		(mapping->format->layout != LAYOUT_ROWS && !mapping_is_json(mapping)))
		return;
	mapping->by_code = !mapping->wishes.whole_products && top->uses[ROLE_CODE] != NIL;
	if (mapping->by_code || key == NULL || mapping_is_json(mapping))
		return;
	mapping->has_no_ids = true;
	use_add(mapping, top, ROLE_ID, key->column, NULL);
	report_once(mapping->report, mapping->line,
				"there is no column product_id, so \"%s\" gives the products their ids",
				clipped(key->column->name));
}

void
mapping_by_names(Mapping *mapping, Column *root, bool is_json)
{
	ListCell *cell;

	if (is_json)
		levels_name_columns(root);
	mapping->format = detect_format(&mapping->wishes, root, is_json);
	levels_find(mapping, root);
	foreach(cell, is_json ? NIL : root->members)
		match_prefix(mapping, lfirst(cell));
	given_apply(mapping);

	foreach(cell, mapping->levels)
	{
		Level *level = lfirst(cell);

		match_table(mapping, level, mapping->format->specs);
		match_table(mapping, level, usual_specs);
		if (borrows(mapping->format, ROLE_ATTR) && !mapping->is_declined[ROLE_ATTR])
			match_attrs(mapping, level);
		for (Role role = 0; role < ROLES; role++)
		{
			list_sort(level->uses[role], compare_uses);
			if (!is_json &&
				(!role_takes_many(role) || role == ROLE_ATTR || role == ROLE_FIELD))
				drop_worse_rivals(level, role);
		}
	}
	choose_key(mapping);
}
