/*
 * accessors.c
 *		Immutable readers of a product, for users' own queries and indexes.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "document/product.h"

PG_FUNCTION_INFO_V1(sku_attr_values);
PG_FUNCTION_INFO_V1(sku_statuses);
PG_FUNCTION_INFO_V1(sku_min_price);
PG_FUNCTION_INFO_V1(sku_max_price);

static JvScan
scan_skus(Jsonb *doc)
{
	JsonbValue product = jv_root(doc);
	JsonbValue skus = product_skus(&product);

	return jv_scan(&skus);
}

static Datum
distinct_text_array(char **strings, int count)
{
	Datum *elements = palloc(count * sizeof(Datum));
	int nelements = 0;

	qsort(strings, count, sizeof(char *), pg_qsort_strcmp);
	for (int i = 0; i < count; i++)
	{
		if (i == 0 || strcmp(strings[i - 1], strings[i]) != 0)
			elements[nelements++] = CStringGetTextDatum(strings[i]);
	}
	PG_RETURN_ARRAYTYPE_P(
		construct_array(elements, nelements, TEXTOID, -1, false, TYPALIGN_INT));
}

Datum
sku_attr_values(PG_FUNCTION_ARGS)
{
	JvScan scan = scan_skus(PG_GETARG_JSONB_P(0));
	char *attr = text_to_cstring(PG_GETARG_TEXT_PP(1));
	char **codes = palloc(scan.length * sizeof(char *));
	int count = 0;
	JsonbValue element;

	while (jv_next(&scan, NULL, &element))
	{
		Sku sku = sku_read(&element);
		JsonbValue code;

		if (jv_field(&sku.attrs, attr, &code) && code.type == jbvString)
			codes[count++] = jv_cstring(&code);
	}
	return distinct_text_array(codes, count);
}

Datum
sku_statuses(PG_FUNCTION_ARGS)
{
	JvScan scan = scan_skus(PG_GETARG_JSONB_P(0));
	char **names = palloc(scan.length * sizeof(char *));
	JsonbValue element;

	for (int i = 0; jv_next(&scan, NULL, &element); i++)
		names[i] = unconstify(char *, status_name(sku_read(&element).status));
	return distinct_text_array(names, scan.length);
}

/* Gives the value alone, without its spelling, as the search keys do. */
static Datum
extreme_price(Jsonb *doc, bool highest)
{
	JvScan scan = scan_skus(doc);
	Price extreme = highest ? 0 : MAX_PRICE;
	JsonbValue element;

	while (jv_next(&scan, NULL, &element))
	{
		Sku sku = sku_read(&element);
		Price price = sku_price(&sku);

		extreme = highest ? Max(extreme, price) : Min(extreme, price);
	}
	PG_RETURN_NUMERIC(price_to_number(extreme));
}

Datum
sku_min_price(PG_FUNCTION_ARGS)
{
	return extreme_price(PG_GETARG_JSONB_P(0), false);
}

Datum
sku_max_price(PG_FUNCTION_ARGS)
{
	return extreme_price(PG_GETARG_JSONB_P(0), true);
}
