/*
 * uses.c
 *		Giving columns their roles.
 */
#include "postgres.h"

#include "import/mapping/mapping.h"

static const Spec no_spec = {0};

/* For such names as "deletedAt" and "publishedAt" */
static const Spec hidden_since = {ROLE_HIDDEN, "", KEPT | DATE_IS_YES};
static const Spec published_since = {ROLE_PUBLISHED, "", KEPT | DATE_IS_YES};

Use *
use_add(Mapping *mapping, Level *level, Role role, Column *column, const Spec *spec)
{
	Use *use = palloc(sizeof(Use));
	ListCell *cell;

	*use = (Use){.role = role,
				 .column = column,
				 .spec = spec != NULL ? spec : &no_spec,
				 .values = jv_null(),
				 .place = list_length(level->uses[role]),
				 .separator = mapping->format->separator};
	use->field = use->spec->field;
	if (role == ROLE_ATTR && use->field == NULL)
		use->field = column->index >= 0 ?
						 column->name :
						 pnstrdup(column->name, strcspn(column->name, "."));
	if (use->spec->unless != NULL)
		use->unless = columns_find(level->columns, use->spec->unless);
	foreach(cell, use->spec->named_by != NULL ? level->columns : NIL)
		if (((Column *) lfirst(cell))->number == column->number &&
			column_rank(lfirst(cell), use->spec->named_by) >= 0)
			use->named_by = lfirst(cell);
	level->uses[role] = lappend(level->uses[role], use);
	return use;
}

/* The spec for such a column in the role, or else any that fills the same field. */
static const Spec *
spec_for(const Spec *specs, Role role, const Column *column, const char *field)
{
	const Spec *found = NULL;

	for (const Spec *spec = specs; spec != NULL && spec->names != NULL; spec++)
	{
		if (spec->role != role || (column->index < 0 && (spec->flags & IN_SHEET)))
			continue;
		if (role == ROLE_FIELD ? strcmp(spec->field, field) == 0 :
								 column_rank(column, spec->names) >= 0)
			found = found != NULL ? found : spec;
	}
	return found;
}

/* A use that no table asked for still takes the table's words and types. */
Use *
use_give(Mapping *mapping, Level *level, Role role, Column *column, const char *field)
{
	const Spec *spec = spec_for(mapping->format->specs, role, column, field);
	Use *use;

	if (spec == NULL && (mapping->format->flags & USUAL_TERMS))
		spec = spec_for(usual_specs, role, column, field);
	if (spec == NULL && (role == ROLE_HIDDEN || role == ROLE_PUBLISHED) &&
		column_is_dated(column))
		spec = role == ROLE_HIDDEN ? &hidden_since : &published_since;
	use = use_add(mapping, level, role, column, spec);
	use->is_given = true;
	use->field = field != NULL ? field : use->field;

	/* A name or a code that serves as the id is still the name or the code. */
	column->is_settled |= role != ROLE_ID;
	column->is_read = true;
	return use;
}

void
use_drop(Level *level, Use *use)
{
	level->uses[use->role] = list_delete_ptr(level->uses[use->role], use);
}

/* "column" may be NULL. */
void
mapping_doubt(Mapping *mapping, Column *column, const char *why)
{
	if (column != NULL)
	{
		if (!column->is_in_doubt)
			mapping->in_doubt = lappend(mapping->in_doubt, clipped(column->path));
		column->is_in_doubt = true;
		why = psprintf("\"%s\" %s", clipped(column->path), why);
	}
	mapping->doubts = lappend(mapping->doubts, (char *) why);
}

/*
 * The use serves only the hint, since the doubt refuses the file.  But deciding goes on
 * as if it held, so that the hint is complete.
 */
Use *
use_suggest(Mapping *mapping, Level *level, Role role, Column *column,
			const char *field, const char *why)
{
	mapping_doubt(mapping, column, why);
	if (role == ROLE_FIELD)
		field = column->index >= 0 ? naming_field(column->name) : column->name;
	return use_give(mapping, level, role, column, field);
}

Use *
level_field(const Level *level, const char *field)
{
	ListCell *cell;

	foreach(cell, level->uses[ROLE_FIELD])
		if (strcmp(((Use *) lfirst(cell))->field, field) == 0 &&
			((Use *) lfirst(cell))->spec->type != AS_JSON)
			return lfirst(cell);
	return NULL;
}

bool
mapping_has(const Mapping *mapping, Role role)
{
	ListCell *cell;

	foreach(cell, mapping->levels)
		if (((Level *) lfirst(cell))->uses[role] != NIL)
			return true;
	return false;
}
