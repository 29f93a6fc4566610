/*
 * operators.c
 *		The table of update operators, and those that change a single value.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/builtins.h"
#include "utils/timestamp.h"

#include "document/extended.h"
#include "document/product.h"
#include "update/update.h"

void
update_expect_target(bool holds, const Target *target, const char *expected,
					 const JsonbValue *found)
{
	if (!holds)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("cannot apply %s to \"%s\", which is not %s",
							   target->change->op->name, path_to_cstring(&target->path),
							   expected),
						errdetail("It is %s.", jv_describe(found))));
}

static void
set_apply(const Target *target, JsonbValue *value, bool created)
{
	*value = target->change->operand;
}

static void
arithmetic_prepare(Change *change, Place place)
{
	query_expect_operand(change->operand.type == jbvNumeric, change->op->name,
						 "a number", &change->operand);
}

/* A missing value counts as zero. */
static Datum
calculate(PGFunction function, const Target *target, const JsonbValue *value,
		  bool created)
{
	JsonbValue number = created ? jv_integer(0) : *value;

	update_expect_target(number.type == jbvNumeric, target, "a number", &number);
	return DirectFunctionCall2(function, NumericGetDatum(number.val.numeric),
							   NumericGetDatum(target->change->operand.val.numeric));
}

static void
inc_apply(const Target *target, JsonbValue *value, bool created)
{
	*value =
		jv_numeric(DatumGetNumeric(calculate(numeric_add, target, value, created)));
}

static bool
is_sku_price(const FieldPath *path)
{
	return path->nsteps == 3 && strcmp(path->steps[0], "skus") == 0 &&
		   strcmp(path->steps[2], "price") == 0;
}

static void
mul_apply(const Target *target, JsonbValue *value, bool created)
{
	Datum product = calculate(numeric_mul, target, value, created);

	if (is_sku_price(&target->path))
		product =
			DirectFunctionCall2(numeric_round, product, Int32GetDatum(PRICE_DECIMALS));

	/* Else each multiplication would leave more trailing zeros. */
	product = DirectFunctionCall1(numeric_trim_scale, product);
	*value = jv_numeric(DatumGetNumeric(product));
}

/* An undefined attribute value stays, for the check of the result to name. */
static void
bound_prepare(Change *change, Place place)
{
	query_expect_operand(!extended_is_ordered(&change->operand), change->op->name,
						 "a value that JSON can hold", &change->operand);
	place_normalize(place, &change->operand);
}

static int
compare_operand(const Target *target, const JsonbValue *value)
{
	JsonbValue operand = extended_sortable(&target->change->operand);
	JsonbValue stored = extended_sortable(value);

	return value_compare(&operand, &stored);
}

static void
min_apply(const Target *target, JsonbValue *value, bool created)
{
	if (created || compare_operand(target, value) < 0)
		*value = target->change->operand;
}

static void
max_apply(const Target *target, JsonbValue *value, bool created)
{
	if (created || compare_operand(target, value) > 0)
		*value = target->change->operand;
}

/* All products get one time.  It always has milliseconds, so that it sorts as text. */
static void
current_date_prepare(Change *change, Place place)
{
	const JsonbValue *operand = &change->operand;
	JsonbValue type;

	query_expect_operand(operand->type == jbvBool ||
							 (jv_field(operand, "$type", &type) &&
							  jv_length(operand) == 1 && jv_is_string(&type, "date")),
						 change->op->name, "true or {\"$type\": \"date\"}", operand);
	change->operand = jv_string(TextDatumGetCString(DirectFunctionCall2(
		timestamp_to_char, TimestampGetDatum(GetCurrentStatementStartTimestamp()),
		CStringGetTextDatum("YYYY-MM-DD\"T\"HH24:MI:SS.MS\"Z\""))));
}

static const UpdateOperator operators[] = {
	{"$set", true, false, false, NULL, set_apply},
	{"$unset", false, false, false, NULL, NULL},
	{"$inc", true, false, true, arithmetic_prepare, inc_apply},
	{"$mul", true, false, true, arithmetic_prepare, mul_apply},
	{"$min", true, false, true, bound_prepare, min_apply},
	{"$max", true, false, true, bound_prepare, max_apply},
	{"$push", true, false, false, push_prepare, push_apply},
	{"$addToSet", true, false, false, add_to_set_prepare, add_to_set_apply},
	{"$pull", false, false, false, pull_prepare, pull_apply},
	{"$pullAll", false, false, false, pull_all_prepare, pull_apply},
	{"$pop", false, false, false, pop_prepare, pop_apply},
	{"$currentDate", true, false, false, current_date_prepare, set_apply},
	{"$rename", .renames = true},
};

const UpdateOperator *
update_operator_named(const JsonbValue *name)
{
	for (size_t i = 0; i < lengthof(operators); i++)
	{
		if (jv_is_string(name, operators[i].name))
			return &operators[i];
	}
	return NULL;
}

const UpdateOperator *
update_operator(const JsonbValue *name)
{
	const UpdateOperator *op = update_operator_named(name);

	if (op != NULL)
		return op;
	if (!query_is_operator(name))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("field %s in update is not under an operator", jv_describe(name)),
			 errhint(
				 "Put it under $set, or replace the whole product with put_product().")));
	ereport(
		ERROR,
		(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		 errmsg("unknown update operator %s", jv_describe(name)),
		 errhint(
			 "The operators are $set, $unset, $inc, $mul, $min, $max, $rename, $currentDate, $push, $addToSet, $pop, $pull and $pullAll.")));
}
