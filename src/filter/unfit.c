/*
 * unfit.c
 *		Operands that a SKU's field can never have.
 *
 * A query string gives "25" for 25, and ["red", "blue"] for a choice of two.  Such a
 * condition holds for no product, and its negation for all.
 */
#include "postgres.h"

#include "document/extended.h"
#include "document/product.h"
#include "filter/filter.h"

static bool
is_sku_field(const FieldPath *path, const char *name)
{
	return strcmp(path->steps[0], "skus") == 0 &&
		   (path->nsteps == 2 ||
			(path->nsteps == 3 && path_step_is_index(path->steps[1]))) &&
		   strcmp(path->steps[path->nsteps - 1], name) == 0;
}

static bool
is_status(const JsonbValue *operand)
{
	for (SkuStatus status = 0; status < STATUS_COUNT; status++)
	{
		if (jv_is_string(operand, status_name(status)))
			return true;
	}
	return false;
}

/* NULL if it fits.  Extended JSON stands among the operands both wrapped and plain. */
static const char *
hint_for(const Filter *leaf, const FieldPath *path, const JsonbValue *operand)
{
	bool of_number = is_sku_field(path, "price") || is_sku_field(path, "stock");
	bool of_status = is_sku_field(path, "status");
	JsonbValue plain = *operand;

	if (!of_number && !of_status && leaf->attr == NULL)
		return NULL;
	if (jv_is_array(operand))
		return "Put a choice of values under $in.";
	if (of_number && operand->type == jbvString)
		return "Give it as a number.";
	if (of_number && jv_is_object(operand) && !extended_unwrap_all(&plain) &&
		!extended_is_ordered(operand))
		return "Give a range with $gte and $lte.";
	if (of_status && leaf->kind == FILTER_IN && operand->type != jbvNull &&
		!is_status(operand))
		return "A status is in_stock, out_of_stock or off_shelf.";
	return NULL;
}

void
unfit_refuse(const Filter *leaf, const FieldPath *path)
{
	for (int i = 0; i < leaf->noperands; i++)
	{
		const char *hint = hint_for(leaf, path, &leaf->operands[i]);

		if (hint != NULL)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("cannot compare \"%s\" with %s", path_to_cstring(path),
						   jv_describe(&leaf->operands[i])),
					errhint("%s", hint));
	}
}
