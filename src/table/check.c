/*
 * check.c
 *		Checking a stored document without stopping at it, for check_catalog().
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "document/product.h"

PG_FUNCTION_INFO_V1(sku_product_problem);

Datum
sku_product_problem(PG_FUNCTION_ARGS)
{
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(0));
	Problem problem;

	if (product_check(&product, &problem))
		PG_RETURN_NULL();
	PG_RETURN_TEXT_P(cstring_to_text(problem.message));
}
