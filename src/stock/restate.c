/*
 * restate.c
 *		Bringing a stored product in line with its catalog's orders or options.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "fmgr.h"
#include "utils/array.h"

#include "document/state.h"

PG_FUNCTION_INFO_V1(sku_with_promises);
PG_FUNCTION_INFO_V1(sku_with_locations);

static int64
count_in(const JsonbValue *value)
{
	int32 count = number_to_stock(value);

	return Max(count, 0);
}

static int64
count_of(const JsonbValue *object, const char *name)
{
	JsonbValue value;

	return jv_field(object, name, &value) ? count_in(&value) : 0;
}

/* Units that were taken for gone are back where they came from, and not for sale. */
static void
put_back(Units *units, int64 count, const JsonbValue *from)
{
	for (int i = 0; jv_is_array(from) && i < Min(jv_length(from), MAX_LOCATIONS); i++)
	{
		JsonbValue element = jv_element(from, i);
		int64 here = Min(count, count_in(&element));

		units_move(units, STAGE_UNDECIDED, STAGE_UNSHIPPED, i, here);
		count -= here;
	}
	units_move(units, STAGE_UNDECIDED, STAGE_UNSHIPPED, ANY_LOCATION, count);
	units->undecided = 0;
}

/* "promises" is {identity: {"held": 1, "unshipped": 2, "from": [2, 0]}}. */
Datum
sku_with_promises(PG_FUNCTION_ARGS)
{
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(0));
	JsonbValue promises = jv_root(PG_GETARG_JSONB_P(1));
	bool were_gone = PG_GETARG_BOOL(2);
	SkuList list = product_read_skus(&product);

	for (int i = 0; i < list.count; i++)
	{
		const char *identity = sku_identity(&list.skus[i]);
		JsonbValue promise = jv_null();
		JsonbValue from = jv_null();
		Units units;

		if (identity == NULL)
			continue;
		jv_field(&promises, identity, &promise);
		jv_field(&promise, "from", &from);
		sku_units(&list.skus[i], &units);
		if (were_gone)
			put_back(&units, Max(count_of(&promise, "unshipped") - units.unshipped, 0),
					 &from);
		units.held = count_of(&promise, "held");
		units.unshipped = count_of(&promise, "unshipped");
		product_set_units(&product, i, &units);
	}
	PG_RETURN_JSONB_P(jv_to_jsonb(&product));
}

/*
 * "places" has the new place of each old location, from 1.  No dropped one has
 * units.
 */
Datum
sku_with_locations(PG_FUNCTION_ARGS)
{
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(0));
	SkuList list = product_read_skus(&product);
	Datum *places;
	bool *dropped;
	int count;

	deconstruct_array(PG_GETARG_ARRAYTYPE_P(1), INT4OID, sizeof(int32), true,
					  TYPALIGN_INT, &places, &dropped, &count);
	for (int i = 0; i < list.count; i++)
	{
		Units before;
		Units after;

		sku_units(&list.skus[i], &before);
		after = before;
		memset(after.at, 0, sizeof(after.at));
		after.at[0] = Min(before.at[0], 0);
		for (int old = 0; old < Min(count, before.locations); old++)
		{
			int place = dropped[old] ? 1 : DatumGetInt32(places[old]);

			if (place < 1 || place > MAX_LOCATIONS)
				ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a place must be from 1 to %d", MAX_LOCATIONS));
			units_move(&after, STAGE_GONE, STAGE_FREE, place - 1,
					   Max(before.at[old], 0));
		}
		if (!units_equal(&before, &after))
			product_set_units(&product, i, &after);
	}
	PG_RETURN_JSONB_P(jv_to_jsonb(&product));
}
