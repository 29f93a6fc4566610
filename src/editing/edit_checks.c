/*
 * edit_checks.c
 *		Refusing an update that is well formed, and still not what was meant.
 *
 * A slip in a condition makes it match nothing, which the counts then tell.  But in a
 * negated one, it makes the update change every product.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "editing/edit_checks.h"
#include "table/misplaced.h"
#include "vocabulary/vocabulary.h"

typedef struct Checked
{
	const Catalog *catalog;
	bool of_sku; /* a path's first step, whatever its name, is a SKU */
} Checked;

static bool
is_status(const FieldPath *path)
{
	return strcmp(path->steps[0], "skus") == 0 &&
		   (path->nsteps == 2 ||
			(path->nsteps == 3 && path_step_is_index(path->steps[1]))) &&
		   strcmp(path->steps[path->nsteps - 1], "status") == 0;
}

pg_noreturn static void
refuse_value(const JsonbValue *value, const FieldPath *path, const char *hint)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("value %s of \"%s\" is not defined", jv_describe(value),
				   path_to_cstring(path)),
			errdetail("Nothing has it, so the update would leave nothing out."),
			errhint("%s", hint));
}

static void
check_values(const Filter *leaf, const FieldPath *path)
{
	if (leaf->undefined != NULL)
	{
		const char *spelling = attr_value_spelling(leaf->undefined);

		refuse_value(
			leaf->undefined, path,
			spelling != NULL ?
				vocabulary_value_hint(leaf->attr, spelling, (int) strlen(spelling)) :
				"The view sku_store.attr_options lists the values.");
	}
	for (int i = 0; leaf->kind == FILTER_IN && is_status(path) && i < leaf->noperands;
		 i++)
	{
		const JsonbValue *operand = &leaf->operands[i];
		bool known = operand->type != jbvString;

		for (SkuStatus status = 0; status < STATUS_COUNT; status++)
			known |= jv_is_string(operand, status_name(status));
		if (!known)
			refuse_value(operand, path,
						 "A status is in_stock, out_of_stock or off_shelf.");
	}
}

static void
check_leaf(const Filter *leaf, const FieldPath *path, bool negated, void *context)
{
	const Checked *checked = context;
	bool takes_missing = leaf->kind == FILTER_IN && leaf->noperands > 0 &&
						 leaf->operands[0].type == jbvNull;

	if (checked->of_sku)
		path->steps[0] = "skus";
	if (negated != takes_missing)
		misplaced_refuse(checked->catalog, path);
	if (negated)
		check_values(leaf, path);
}

void
edit_check_filters(const Catalog *catalog, const Update *update)
{
	Checked of_sku = {catalog, true};
	ListCell *cell;

	filter_visit_leaves(update->filter, (FieldPath){0}, check_leaf,
						&(Checked){catalog});
	foreach(cell, update->changes)
	{
		const Change *change = lfirst(cell);
		const FieldPath *path = &change->path;

		CHECK_FOR_INTERRUPTS();
		if (strcmp(path->steps[0], "skus") != 0)
			continue;
		if (path->nsteps > 1 && change->step_filters[1] != NULL)
			filter_visit_leaves(change->step_filters[1], (FieldPath){0}, check_leaf,
								&of_sku);
		if (path->nsteps == 1 && change->pulled != NULL)
			filter_visit_leaves(change->pulled,
								filter_tests_value(&change->operand) ? (FieldPath){0} :
																	   *path,
								check_leaf, &of_sku);
	}
}

List *
edit_misplaced_paths(const Catalog *catalog, const Update *update)
{
	List *paths = NIL;
	ListCell *cell;

	foreach(cell, update->changes)
	{
		Change *change = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if ((change->op->creates || change->renamed != NULL) &&
			misplaced_meaning(catalog, &change->path) != NULL)
			paths = lappend(paths, &change->path);
	}
	return paths;
}

static bool
count_present(const JsonbValue *value, void *count)
{
	*(int *) count += value != NULL;
	return false;
}

/* Of a SKU's field, whichever SKU the path picks. */
static int
count_holders(const FieldPath *path, const JsonbValue *product)
{
	FieldPath in_any = {2, (char *[]){path->steps[0], path->steps[path->nsteps - 1]}};
	int count = 0;

	path_walk_ends(path->nsteps > 2 ? &in_any : path, product, count_present, &count);
	return count;
}

void
edit_check_created(const Catalog *catalog, const List *misplaced,
				   const JsonbValue *before, const JsonbValue *after)
{
	ListCell *cell;

	foreach(cell, misplaced)
	{
		const FieldPath *path = lfirst(cell);
		const char *meaning;

		if (count_holders(path, after) <= count_holders(path, before))
			continue;
		meaning = misplaced_meaning(catalog, path);
		if (meaning != NULL)
			misplaced_report(path, psprintf("skus.%s%s",
											path->nsteps > 2 ? path->steps[1] : "$[]",
											strchr(meaning, '.')));
	}
}
