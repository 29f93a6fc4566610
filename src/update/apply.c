/*
 * apply.c
 *		Following each target's path through a document, and changing its end.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/window.h"
#include "support/compat.h"
#include "update/update.h"

/*
 * What an update has added so far.  It is limited, as $[] can multiply it without end.
 */
typedef struct Growth
{
	int padding;
	int objects;
	int64 bytes;
} Growth;

bool
update_can_hold(const JsonbValue *parent, const char *step)
{
	return jv_is_object(parent) || (jv_is_array(parent) && path_step_is_index(step));
}

static JsonbValue *
edit_member(JsonbValue *parent, const char *step)
{
	int index;

	if (jv_is_object(parent))
		return jv_edit_field(parent, step);
	index = path_step_index(step);
	return index < jv_length(parent) ? jv_edit_element(parent, index) : NULL;
}

/* Nulls fill any gap that this leaves in an array. */
static JsonbValue *
add_member(JsonbValue *parent, const char *step, JsonbValue value, int *padding)
{
	int gap;

	if (jv_is_object(parent))
		return jv_set(parent, step, value);

	gap = path_step_index(step) - jv_length(parent);
	if (gap > MAX_ARRAY_PADDING - *padding)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("update would pad arrays with more than %d nulls",
							   MAX_ARRAY_PADDING)));
	*padding += gap;
	while (gap-- > 0)
		jv_append(parent, jv_null());
	return jv_append(parent, value);
}

static int64
bytes_in(const JsonbValue *value)
{
	if (value->type == jbvNumeric)
		return VARSIZE_ANY(value->val.numeric);
	if (value->type == jbvString)
		return value->val.string.len;
	if (value->type == jbvBinary)
		return value->val.binary.len;
	return IsAJsonbScalar(value) ? 0 : VARSIZE(jv_to_jsonb(value));
}

static void
check_growth(const Growth *growth)
{
	if (growth->objects > MAX_UPDATE_VALUES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("update would add more than %d objects to one product",
					   MAX_UPDATE_VALUES));
	if (growth->bytes > MAX_UPDATE_MB * 1024 * 1024)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("update would write more than %d MB into one product",
					   MAX_UPDATE_MB));
}

static void
apply_target(const Target *target, JsonbValue *document, Growth *growth)
{
	const UpdateOperator *op = target->change->op;
	const FieldPath *path = &target->path;
	bool unsets = op->apply == NULL;
	JsonbValue *parent = document;
	JsonbValue *value = document;
	bool created = false;

	for (int i = 0; i < path->nsteps; i++)
	{
		const char *step = path->steps[i];

		parent = value;
		if (!update_can_hold(parent, step))
		{
			FieldPath reached = {i, path->steps};

			if (unsets)
				return;
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("cannot reach \"%s\", as \"%s\" is not an object",
						path_to_cstring(path), path_to_cstring(&reached)),
				 errdetail("It is %s.", jv_describe(parent)),
				 jv_is_array(parent) ?
					 errhint("Pick its elements with an index, $, $[] or $[name].") :
					 0));
		}
		value = edit_member(parent, step);
		created = value == NULL;
		if (created && !op->creates)
			return;
		if (created)
		{
			value = add_member(parent, step, jv_object(), &growth->padding);
			growth->objects += i < path->nsteps - 1;
			growth->bytes += (int64) strlen(step);
		}
	}

	if (!unsets)
		op->apply(target, value, created);
	else if (jv_is_array(parent))
		*value = jv_null();
	else
		jv_remove(parent, path->steps[path->nsteps - 1]);

	/* A sum can be far longer than its terms. */
	if (op->creates)
		growth->bytes +=
			bytes_in(value->type == jbvNumeric ? value : &target->change->operand);
	check_growth(growth);
}

/*
 * A new price is the regular one, so it must be derived from that and not from a sale
 * price.  The write puts the sale on again.
 */
static void
undo_sale_under(const Target *target, JsonbValue *product)
{
	char **steps = target->path.steps;
	JsonbValue skus;
	int index;

	if (!target->change->op->derives || target->path.nsteps != 3 ||
		strcmp(steps[0], "skus") != 0 ||
		(strcmp(steps[2], "price") != 0 && strcmp(steps[2], "compare_at_price") != 0))
		return;
	skus = product_skus(product);
	index = path_step_index(steps[1]);
	if (index >= 0 && index < jv_length(&skus))
		(void) sku_undo_sale(product_edit_sku(product, index));
}

bool
update_apply(const Update *update, JsonbValue *document)
{
	List *targets;
	ListCell *cell;
	Growth growth = {0};

	if (!update_find_targets(update, document, &targets))
		return false;
	foreach(cell, targets)
		undo_sale_under(lfirst(cell), document);
	foreach(cell, targets)
	{
		const Target *target = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (!target->change->op->renames)
			apply_target(target, document, &growth);
		else if (target->change->renamed != NULL)
			rename_apply(target->change->renamed, &target->path, document);
	}
	return true;
}
