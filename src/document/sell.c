/*
 * sell.c
 *		Selling and restocking one SKU, for a direct write and for the guarded UPDATE.
 */
#include "postgres.h"

#include "fmgr.h"
#include "utils/builtins.h"

#include "document/sell.h"

PG_FUNCTION_INFO_V1(sku_can_move_stock);
PG_FUNCTION_INFO_V1(sku_move_stock);

bool
sku_can_sell(const Sku *sku, const Units *units, Stage to, int64 count)
{
	return sku->status == STATUS_IN_STOCK && units_can_sell(units, to, count);
}

void
sku_require_room(const Sku *sku, const Units *units, int64 count)
{
	if (units->tracked && count > Max(MAX_STOCK - units_balance(units), 0))
		ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
				errmsg("stock of SKU \"%.*s\" would exceed %d", JV_FORMAT(&sku->sku_id),
					   MAX_STOCK),
				errdetail("It is %d, and the quantity is %lld.", sku->stock,
						  (long long) count));
}

/*
 * Returns the SKU's index and its new units; or -1.  A shortfall or a surplus is left
 * to the slower way, so that the new stock says all.
 */
static int
plan_move(const JsonbValue *product, const char *sku_id, int64 count, Units *units)
{
	Sku sku;
	int index = product_find_sku(product, sku_id, strlen(sku_id), &sku);

	if (index < 0 || sku.stock == STOCK_UNTRACKED || count < -MAX_STOCK)
		return -1;
	sku_units(&sku, units);
	if (units_balance(units) != sku.stock ||
		(count < 0 && !sku_can_sell(&sku, units, STAGE_GONE, -count)))
		return -1;
	sku_require_room(&sku, units, count);
	units_state(units, sku.stock + count);
	return index;
}

Jsonb *
product_move_stock(Jsonb *doc, const char *sku_id, int64 count, bool *keeps_status)
{
	JsonbValue product = jv_root(doc);
	Units units;
	int index = plan_move(&product, sku_id, count, &units);

	if (index < 0)
		return NULL;
	*keeps_status = Min(units_stock(&units), units_stock(&units) - count) > 0;
	product_set_units(&product, index, &units);
	return jv_to_jsonb(&product);
}

Datum
sku_can_move_stock(PG_FUNCTION_ARGS)
{
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(0));
	Units units;

	PG_RETURN_BOOL(plan_move(&product, text_to_cstring(PG_GETARG_TEXT_PP(1)),
							 PG_GETARG_INT64(2), &units) >= 0);
}

/*
 * This edits the stock as plain SQL would, and the trigger settles the rest.  It takes
 * and returns the domain, so the UPDATE does not check the whole document again.
 */
Datum
sku_move_stock(PG_FUNCTION_ARGS)
{
	Jsonb *doc = PG_GETARG_JSONB_P(0);
	JsonbValue product = jv_root(doc);
	Units units;
	int index = plan_move(&product, text_to_cstring(PG_GETARG_TEXT_PP(1)),
						  PG_GETARG_INT64(2), &units);

	if (index < 0)
		PG_RETURN_JSONB_P(doc);
	sku_write_stock(product_edit_sku(&product, index), (int32) units_stock(&units));
	PG_RETURN_JSONB_P(jv_to_jsonb(&product));
}
