/*
 * picker.c
 *		sku_options(): the option picker of a product page.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "document/product.h"
#include "filter/filter.h"
#include "vocabulary/vocabulary.h"

typedef enum OptionState
{
	NO_SUCH_SKU,
	SOLD_OUT,
	AVAILABLE
} OptionState;

static const char *const availability_names[] = {
	[NO_SUCH_SKU] = "none", [SOLD_OUT] = "sold_out", [AVAILABLE] = "available"};

static const OptionState availability_by_status[STATUS_COUNT] = {
	[STATUS_IN_STOCK] = AVAILABLE,
	[STATUS_OUT_OF_STOCK] = SOLD_OUT,
	[STATUS_OFF_SHELF] = NO_SUCH_SKU};

PG_FUNCTION_INFO_V1(sku_sku_options);

/* As in a filter, an undefined value matches nothing.  A null is no selection. */
static JsonbValue
normalize_selection(const JsonbValue *input)
{
	JsonbValue selection = jv_object();
	JsonbValue name;
	JsonbValue value;
	JvScan scan;

	if (!jv_is_object(input))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("selected must be an object, not %s", jv_describe(input)));
	scan = jv_scan(input);
	while (jv_next(&scan, &name, &value))
	{
		char *step = jv_cstring(&name);
		FieldPath path = {.nsteps = 1, .steps = &step};
		const char *attr = place_follow((Place){.kind = PLACE_ATTRS}, &path).attr;
		char *code = attr_value_spelling(&value);
		bool retired;

		CHECK_FOR_INTERRUPTS();
		if (value.type == jbvNull)
			continue;
		if (code == NULL)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("invalid value %s for attribute \"%s\"", jv_describe(&value),
						   attr));
		code = vocabulary_resolve_value(attr, code, (int) strlen(code), &retired);
		jv_set(&selection, attr, code != NULL ? jv_string(code) : jv_null());
	}
	return selection;
}

/* A document from an old dump, or a copy of one, may have a merged code. */
static void
follow_merges(JsonbValue *skus, int index)
{
	JsonbValue element = jv_element(skus, index);
	Sku sku = sku_read(&element);
	JvScan scan = jv_scan(&sku.attrs);
	JsonbValue name;
	JsonbValue value;

	CHECK_FOR_INTERRUPTS();
	while (jv_next(&scan, &name, &value))
	{
		char *attr = jv_cstring(&name);
		char *code = value.type == jbvString ?
						 vocabulary_resolve_value(attr, JV_BYTES(&value), NULL) :
						 NULL;

		if (code != NULL && !jv_is_string(&value, code))
			jv_set(jv_edit_field(jv_edit_element(skus, index), "attrs"), attr,
				   jv_string(code));
	}
}

static bool
fits_other_selections(const Sku *sku, const JsonbValue *selection, const char *attr)
{
	JvScan scan = jv_scan(selection);
	JsonbValue name;
	JsonbValue selected;
	JsonbValue value;

	while (jv_next(&scan, &name, &selected))
	{
		if (!jv_is_string(&name, attr) &&
			!(jv_field_len(&sku->attrs, JV_BYTES(&name), &value) &&
			  jv_equal(&value, &selected)))
			return false;
	}
	return true;
}

/* An object of each code that a SKU has, with the name of its best availability. */
static JsonbValue
availability_by_code(const JsonbValue *skus, const JsonbValue *selection,
					 const char *attr)
{
	JsonbValue codes = jv_object();
	JvScan scan = jv_scan(skus);
	JsonbValue element;
	JsonbValue code;

	while (jv_next(&scan, NULL, &element))
	{
		Sku sku = sku_read(&element);
		OptionState availability;
		JsonbValue *best;

		CHECK_FOR_INTERRUPTS();
		if (!jv_field(&sku.attrs, attr, &code) || code.type != jbvString)
			continue;
		availability = fits_other_selections(&sku, selection, attr) ?
						   availability_by_status[sku.status] :
						   NO_SUCH_SKU;
		best = jv_edit_field_len(&codes, JV_BYTES(&code));
		if (best == NULL || availability == AVAILABLE ||
			jv_is_string(best, availability_names[NO_SUCH_SKU]))
			jv_set_len(&codes, JV_BYTES(&code),
					   jv_string(availability_names[availability]));
	}
	return codes;
}

static void
return_options(const ReturnSetInfo *result, const char *attr, const JsonbValue *codes)
{
	ListCell *cell;

	foreach(cell, vocabulary_values(attr))
	{
		const AttrValue *value = lfirst(cell);
		JsonbValue availability;

		if (jv_field(codes, value->code, &availability))
			tuplestore_putvalues(
				result->setResult, result->setDesc,
				(Datum[]){CStringGetTextDatum(attr), CStringGetTextDatum(value->code),
						  CStringGetTextDatum(value->label),
						  CStringGetTextDatum(jv_cstring(&availability))},
				(bool[4]){0});
	}
}

Datum
sku_sku_options(PG_FUNCTION_ARGS)
{
	JsonbValue selected = PG_ARGISNULL(1) ? jv_object() : jv_root(PG_GETARG_JSONB_P(1));
	JsonbValue selection = normalize_selection(&selected);
	JsonbValue product;
	JsonbValue skus;
	ListCell *cell;

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	if (PG_ARGISNULL(0))
		return (Datum) 0;
	product = jv_root(PG_GETARG_JSONB_P(0));
	skus = product_skus(&product);
	for (int i = 0; i < jv_length(&skus); i++)
		follow_merges(&skus, i);
	foreach(cell, vocabulary_attrs())
	{
		JsonbValue codes = availability_by_code(&skus, &selection, lfirst(cell));

		if (jv_length(&codes) > 0)
			return_options((ReturnSetInfo *) fcinfo->resultinfo, lfirst(cell), &codes);
	}
	return (Datum) 0;
}
