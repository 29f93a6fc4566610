/*
 * edit_checks.c
 *		Refusing an update that is well formed, and still not what was meant.
 *
 * A slip in a condition makes it match nothing, which the counts then tell.  But in a
 * negated one, it makes the update change every product.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/window.h"
#include "editing/edit_checks.h"
#include "filter/sku_conditions.h"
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
	{
		misplaced_refuse_id(checked->catalog, path);
		misplaced_refuse(checked->catalog, path);
	}
	if (negated)
		check_values(leaf, path);
}

/* MongoDB refuses the others, but lets $unset and its kin do nothing. */
static void
require_chosen_skus(const FieldPath *path)
{
	FieldPath rest = {path->nsteps - 1, path->steps + 1};

	if (path_is_sku_field(path) && !step_is_positional(path->steps[1]))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("path \"%s\" picks no SKU", path_to_cstring(path)),
			errhint(
				"Use \"skus.$[].%s\" for every SKU, or pick some with $ or $[name].",
				path_to_cstring(&rest)));
}

/* As in {"$set": {"n": {"$inc": 1}}}, which would store the operator. */
static void
refuse_inner_operator(const Change *change)
{
	JsonbValue key, member;

	if (!change->op->creates || !jv_is_object(&change->operand))
		return;
	for (JvScan scan = jv_scan(&change->operand); jv_next(&scan, &key, &member);)
	{
		if (update_operator_named(&key) != NULL)
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("update operator %s is misplaced", jv_describe(&key)),
				errhint(
					"Operators go around fields, as in {\"$inc\": {\"views\": 1}}."));
	}
}

/* An import may have left the product a "status" of its own, which delists nothing. */
static void
refuse_delisting_product(const Catalog *catalog, const Change *change)
{
	if (change->op->creates && change->path.nsteps == 1 &&
		strcmp(change->path.steps[0], "status") == 0 &&
		jv_is_string(&change->operand, status_name(STATUS_OFF_SHELF)) &&
		!catalog_lists_field(catalog, "status"))
		misplaced_report(&change->path, "skus.$[].status");
}

void
edit_check_update(const Catalog *catalog, const Update *update)
{
	Checked of_sku = {catalog, true};
	List *array_filters = NIL;
	ListCell *cell;

	filter_visit_leaves(update->filter, (FieldPath){0}, check_leaf,
						&(Checked){catalog});
	foreach(cell, update->changes)
	{
		const Change *change = lfirst(cell);
		const FieldPath *path = &change->path;

		CHECK_FOR_INTERRUPTS();
		refuse_inner_operator(change);
		refuse_delisting_product(catalog, change);
		if (strcmp(path->steps[0], "skus") != 0)
			continue;
		if (!change->op->creates && !change->op->renames)
			require_chosen_skus(path);
		if (path->nsteps > 1 && change->step_filters[1] != NULL)
			array_filters =
				list_append_unique_ptr(array_filters, change->step_filters[1]);
		if (path->nsteps == 1 && change->pulled != NULL)
			filter_visit_leaves(change->pulled,
								filter_tests_value(&change->operand) ? (FieldPath){0} :
																	   *path,
								check_leaf, &of_sku);
	}
	foreach(cell, array_filters)
		filter_visit_leaves(lfirst(cell), (FieldPath){0}, check_leaf, &of_sku);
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

static bool
sku_has_status(const JsonbValue *product, int index, SkuStatus status)
{
	JsonbValue skus = product_skus(product);
	JsonbValue sku = index < jv_length(&skus) ? jv_element(&skus, index) : jv_null();
	JsonbValue value;

	return jv_field(&sku, "status", &value) &&
		   jv_is_string(&value, status_name(status));
}

static bool
sets_out_of_stock(const Update *update)
{
	ListCell *cell;

	foreach(cell, update->changes)
	{
		const Change *change = lfirst(cell);

		if (change->op->creates && change->path.nsteps == 3 &&
			strcmp(change->path.steps[2], "status") == 0 &&
			jv_is_string(&change->operand, status_name(STATUS_OUT_OF_STOCK)))
			return true;
	}
	return false;
}

static void
check_statuses(const Update *update, const JsonbValue *before, const JsonbValue *asked,
			   const JsonbValue *stored)
{
	JsonbValue skus = product_skus(stored);

	if (!sets_out_of_stock(update))
		return;
	for (int i = 0; i < jv_length(&skus); i++)
	{
		if (sku_has_status(asked, i, STATUS_OUT_OF_STOCK) &&
			!sku_has_status(before, i, STATUS_OUT_OF_STOCK) &&
			sku_has_status(stored, i, STATUS_IN_STOCK))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("a SKU that keeps units cannot be out_of_stock"),
					errhint("Set its stock to 0, or its status to off_shelf."));
	}
}

static bool
has_value(const JsonbValue *object, const char *name, const JsonbValue *wanted)
{
	JsonbValue value;

	return jv_field(object, name, &value) && jv_equal(&value, wanted);
}

static bool
names_price(const FieldPath *path)
{
	return path->nsteps == 3 ?
			   strcmp(path->steps[2], "price") == 0 :
			   path->nsteps == 4 && strcmp(path->steps[2], SALE_WINDOW_FIELD) == 0 &&
				   strcmp(path->steps[3], REGULAR_PRICE_FIELD) == 0;
}

static bool
has_regular_price(const JsonbValue *sku, const JsonbValue *price)
{
	JsonbValue window = jv_null();

	jv_field(sku, SALE_WINDOW_FIELD, &window);
	if (has_value(&window, REGULAR_PRICE_FIELD, price))
		return true;
	return has_value(sku, "price", price) &&
		   !(has_value(&window, "price", price) &&
			 jv_has_field(&window, REGULAR_PRICE_FIELD));
}

/* Settling forgives a stale copy, but must not drop a value that was named. */
static void
check_set_value(const Target *target, const JsonbValue *stored)
{
	const FieldPath *path = &target->path;
	const JsonbValue *value = &target->change->operand;
	JsonbValue skus = product_skus(stored);
	int index = path->nsteps > 2 && strcmp(path->steps[0], "skus") == 0 ?
					path_step_index(path->steps[1]) :
					-1;
	JsonbValue sku;

	if (index < 0 || index >= jv_length(&skus) || value->type != jbvNumeric ||
		strcmp(target->change->op->name, "$set") != 0)
		return;
	sku = jv_element(&skus, index);
	if (names_price(path) && !has_regular_price(&sku, value))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("cannot set \"%s\" to %s beside its sale window",
				   path_to_cstring(path), jv_describe(value)),
			errdetail("That could be a price from an older copy of the SKU."),
			errhint("Send the regular price as \"price\" to sku_store.update_skus()."));
	if (path->nsteps == 3 && strcmp(path->steps[2], "stock") == 0 &&
		!has_value(&sku, "stock", value))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("cannot set \"%s\" beside an $inc of stock", path_to_cstring(path)),
			errdetail("The SKU has a shortfall, which only an $inc pays off."),
			errhint("Send the $set and the $inc as two updates."));
}

void
edit_check_result(const Update *update, const JsonbValue *before,
				  const JsonbValue *asked, const JsonbValue *stored)
{
	List *targets = NIL;
	ListCell *cell;

	check_statuses(update, before, asked, stored);
	(void) update_find_targets(update, before, &targets);
	foreach(cell, targets)
		check_set_value(lfirst(cell), stored);
}
