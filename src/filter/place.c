/*
 * place.c
 *		Normalising attributes wherever a filter or an update reaches them.
 */
#include "postgres.h"

#include "document/product.h"
#include "filter/filter.h"
#include "filter/spellings.h"
#include "vocabulary/vocabulary.h"

static char *
defined_attr(JsonbValue spelling)
{
	char *attr = spellings_resolve(NULL, JV_BYTES(&spelling));

	if (attr == NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("attribute %s is not defined", jv_describe(&spelling)),
						errhint("%s", vocabulary_attr_hint(JV_BYTES(&spelling)))));
	return attr;
}

static PlaceKind
kind_after(PlaceKind kind, const char *step)
{
	if (kind == PLACE_PRODUCT && strcmp(step, "skus") == 0)
		return PLACE_SKUS;
	if (kind == PLACE_NAMED_SKU)
		return PLACE_SKU;
	/* An update's positional steps start with a dollar sign. */
	if (kind == PLACE_SKUS && (step[0] == '$' || path_step_is_index(step)))
		return PLACE_SKU;
	if ((kind == PLACE_SKUS || kind == PLACE_SKU) && strcmp(step, "attrs") == 0)
		return PLACE_ATTRS;
	if (kind == PLACE_PRODUCT ?
			strcmp(step, "_id") == 0 :
			(kind == PLACE_SKUS || kind == PLACE_SKU) && strcmp(step, "sku_id") == 0)
		return PLACE_ID;
	return kind == PLACE_ATTRS ? PLACE_ATTR_VALUE : PLACE_OTHER;
}

Place
place_follow(Place place, FieldPath *path)
{
	for (int i = 0; i < path->nsteps; i++)
	{
		place.kind = kind_after(place.kind, path->steps[i]);
		if (place.kind == PLACE_ATTR_VALUE)
			place.attr = path->steps[i] = defined_attr(jv_string(path->steps[i]));
	}
	return place;
}

static bool
normalize_attr_value(const char *attr, JsonbValue *value)
{
	char *spelling = attr_value_spelling(value);
	char *code;

	/* Null asks for a missing attribute, and a container equals no code. */
	if (spelling == NULL)
		return true;
	code = spellings_resolve(attr, spelling, strlen(spelling));
	pfree(spelling);
	if (code != NULL)
		*value = jv_string(code);
	return code != NULL;
}

static bool
normalize_attrs(JsonbValue *attrs)
{
	JsonbValue normal = jv_object();
	JvScan scan = jv_scan(attrs);
	JsonbValue name, value, earlier;
	bool defined = true;

	while (jv_next(&scan, &name, &value))
	{
		char *attr = defined_attr(name);

		if (!normalize_attr_value(attr, &value) ||
			(jv_field(&normal, attr, &earlier) && !jv_equal(&earlier, &value)))
			defined = false;
		jv_set(&normal, attr, value);
	}
	if (defined)
		*attrs = normal;
	return defined;
}

static bool
normalize_sku(JsonbValue *sku)
{
	JsonbValue *attrs = jv_is_object(sku) ? jv_edit_field(sku, "attrs") : NULL;

	return attrs == NULL || !jv_is_object(attrs) || normalize_attrs(attrs);
}

bool
place_normalize(Place place, JsonbValue *value)
{
	bool defined = true;

	if (place.kind == PLACE_ATTR_VALUE)
		return normalize_attr_value(place.attr, value);
	if (place.kind == PLACE_ATTRS && jv_is_object(value))
		return normalize_attrs(value);
	if (place.kind == PLACE_SKUS && jv_is_array(value))
	{
		for (int i = 0; i < jv_length(value); i++)
			defined &= normalize_sku(jv_edit_element(value, i));
	}
	else if (place.kind == PLACE_SKUS || place.kind == PLACE_SKU)
		defined = normalize_sku(value);
	return defined;
}
