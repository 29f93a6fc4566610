/*
 * domains.c
 *		SQL functions that check a document, or make one that passes.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "document/product.h"

PG_FUNCTION_INFO_V1(sku_check_attrs);
PG_FUNCTION_INFO_V1(sku_check_sku);
PG_FUNCTION_INFO_V1(sku_check_product);
PG_FUNCTION_INFO_V1(sku_normalize_attrs);
PG_FUNCTION_INFO_V1(sku_revision);

/* A CHECK that is merely false could not say what is wrong, so we raise. */
static Datum
check_or_raise(FunctionCallInfo fcinfo, bool (*check)(const JsonbValue *, Problem *))
{
	JsonbValue value = jv_root(PG_GETARG_JSONB_P(0));
	Problem problem;

	if (!check(&value, &problem))
		problem_raise(&problem);
	PG_RETURN_BOOL(true);
}

Datum
sku_check_attrs(PG_FUNCTION_ARGS)
{
	return check_or_raise(fcinfo, attrs_check);
}

Datum
sku_check_sku(PG_FUNCTION_ARGS)
{
	return check_or_raise(fcinfo, sku_check);
}

Datum
sku_check_product(PG_FUNCTION_ARGS)
{
	return check_or_raise(fcinfo, product_check);
}

Datum
sku_normalize_attrs(PG_FUNCTION_ARGS)
{
	JsonbValue input = jv_root(PG_GETARG_JSONB_P(0));
	Problem problem;
	Jsonb *attrs = attrs_normalize(&input, &problem);

	if (attrs == NULL)
		problem_raise(&problem);
	PG_RETURN_JSONB_P(attrs);
}

Datum
sku_revision(PG_FUNCTION_ARGS)
{
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(0));

	PG_RETURN_TEXT_P(cstring_to_text(product_revision(&product)));
}
