/*
 * uses.c
 *		Giving columns their roles.
 */
#include "postgres.h"

#include "import/mapping/mapping.h"

static const Spec no_spec = {0};

/* For a flag under such a name as "deletedAt" or "publishedAt" */
static const Spec since = {ROLE_NONE, "", KEPT | DATE_IS_YES};

/* The first row in the role with the column's name, or that fills the same field. */
const Spec *
spec_find(const Spec *specs, Role role, const Column *column, const char *field,
		  int unwanted)
{
	for (const Spec *spec = specs; spec != NULL && spec->names != NULL; spec++)
		if ((role == ROLE_NONE || spec->role == role) && !(spec->flags & unwanted) &&
			(role == ROLE_FIELD ? strcmp(spec->field, field) == 0 :
								  column_is(column, spec->names)))
			return spec;
	return NULL;
}

Use *
use_add(Level *level, Role role, Column *column, const Spec *spec)
{
	Use *use = copy_of(Use, level, role, column, spec != NULL ? spec : &no_spec,
					   .values = jv_null(), .place = list_length(level->uses[role]),
					   .separator = level->mapping->format->separator);

	CHECK_FOR_INTERRUPTS();
	spec = use->spec;
	use->field = spec->field;
	if (role == ROLE_ATTR && use->field == NULL)
		use->field =
			pnstrdup(column->name, strcspn(column->name, column->index < 0 ? "." : ""));
	foreach_ptr(Column, other, spec->named_by || spec->unless ? level->columns : NIL)
		if (spec->unless != NULL && use->unless == NULL &&
			column_is(other, spec->unless))
			use->unless = other;
		else if (spec->named_by != NULL && other->number == column->number &&
				 column_is(other, spec->named_by))
			use->named_by = other;
	level->uses[role] = lappend(level->uses[role], use);
	return use;
}

/* A use that no table asked for still takes the table's words and types. */
Use *
use_give(Level *level, Role role, Column *column, const char *field)
{
	const Format *format = level->mapping->format;
	int unwanted = column->index < 0 ? IN_SHEET : 0;
	const Spec *spec = spec_find(format->specs, role, column, field, unwanted);
	Use *use;

	if (spec == NULL && (format->flags & USUAL_TERMS))
		spec = spec_find(usual_specs, role, column, field, unwanted);
	if (spec == NULL && (role == ROLE_HIDDEN || role == ROLE_PUBLISHED) &&
		column_is_dated(column))
		spec = &since;
	use = use_add(level, role, column, spec);
	use->is_given = true;
	use->field = field != NULL ? field : use->field;

	/* A name or a code that serves as the id is still the name or the code. */
	column->is_settled |= role != ROLE_ID;
	column->is_read = true;
	return use;
}

void
use_drop(Use *use)
{
	CHECK_FOR_INTERRUPTS();
	use->level->uses[use->role] = list_delete_ptr(use->level->uses[use->role], use);
}

void
mapping_doubt(Mapping *mapping, Column *column, const char *why)
{
	if (!column->is_in_doubt)
		mapping->in_doubt = lappend(mapping->in_doubt, column);
	column->is_in_doubt = true;
	mapping->doubts =
		lappend(mapping->doubts, psprintf("\"%s\" %s", clipped(column->path), why));
}

/*
 * The use serves only the hint, since the doubt refuses the file.  But deciding goes on
 * as if it held, so that the hint is complete.
 */
Use *
use_suggest(Level *level, Role role, Column *column, const char *why)
{
	const char *field = column->index >= 0 ? name_snake(column->name) : column->name;

	mapping_doubt(level->mapping, column, why);
	return use_give(level, role, column, role == ROLE_FIELD ? field : NULL);
}

Use *
level_field(const Level *level, const char *field)
{
	foreach_ptr(Use, use, level->uses[ROLE_FIELD])
		if (strcmp(use->field, field) == 0 && use->spec->type != AS_JSON)
			return use;
	return NULL;
}

bool
mapping_has(const Mapping *mapping, Role role)
{
	foreach_ptr(Level, level, mapping->levels)
		if (level->uses[role] != NIL)
			return true;
	return false;
}

List *
mapping_uses(const Mapping *mapping, Role first, Role last)
{
	List *uses = NIL;

	for (Role role = first; role <= last; role++)
		foreach_ptr(Level, level, mapping->levels)
			uses = list_concat(uses, level->uses[role]);
	return uses;
}
