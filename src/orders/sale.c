/*
 * sale.c
 *		decrement_stock() and increment_stock().
 */
#include "postgres.h"

#include "document/sell.h"
#include "orders/expiry.h"
#include "orders/sale.h"
#include "stock/durable.h"
#include "stock/request.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_decrement_stock);
PG_FUNCTION_INFO_V1(sku_increment_stock);

static bool
is_sale(const Catalog *catalog)
{
	return catalog->cause.reason == REASON_SALE;
}

/* If it fails, it may leave the product that it saw in "stored". */
static bool
move_by_guarded_update(const Catalog *catalog, Line *line, StoredProduct *stored)
{
	int64 units = is_sale(catalog) ? -line->quantity : line->quantity;
	JsonbValue product;
	Sku sku;

	if (!catalog_move_stock(catalog, line->product_id, line->sku_id, units, stored))
		return false;

	product = jv_root(stored->doc);
	line->version = stored->version;

	/* A user's trigger may have removed the SKU that it sold. */
	if (product_find_sku(&product, line->sku_id, strlen(line->sku_id), &sku) >= 0)
		line_describe_sku(line, &sku);
	return true;
}

/* Takes no lock, so that buyers of a sold-out SKU do not queue. */
static Line
judge_on_sight(const Catalog *catalog, const Line *line, StoredProduct stored)
{
	Line answer = *line;
	JsonbValue product;
	Sku sku;
	Units units;

	if (stored.doc == NULL && !catalog_read_product(catalog, line->product_id, &stored))
	{
		answer.outcome = OUTCOME_NO_SUCH_PRODUCT;
		return answer;
	}
	product = jv_root(stored.doc);
	answer.version = stored.version;
	if (product_find_sku(&product, line->sku_id, strlen(line->sku_id), &sku) < 0)
		answer.outcome = OUTCOME_NO_SUCH_SKU;
	else if (is_sale(catalog))
	{
		sku_units(&sku, &units);
		line_describe_sku(&answer, &sku);
		line_judge_sale(&answer, &sku, &units, STAGE_GONE, line->quantity);
	}
	return answer;
}

static void
move_under_lock(const Catalog *catalog, Line *line)
{
	List *lines = list_make1(line);
	Basket *basket;
	Pick pick;

	do
	{
		basket = basket_lock(catalog, lines, NULL);
		if (basket_pick(basket, line, &pick) && is_sale(catalog))
			line_judge_sale(line, &pick.sku, &pick.units, STAGE_GONE, line->quantity);
	} while (holds_reclaim(catalog, lines, NULL));

	if (line->outcome == OUTCOME_OK && is_sale(catalog))
		basket_move(basket, line, &pick, STAGE_FREE, STAGE_GONE, line->quantity);
	else if (line->outcome == OUTCOME_OK)
	{
		sku_require_room(&pick.sku, &pick.units, line->quantity);
		basket_move(basket, line, &pick, STAGE_GONE, STAGE_FREE, line->quantity);
	}
	basket_write(basket);
	line->version = basket_version(basket, line);
}

/*
 * If the UPDATE passed over a row that gives no reason to refuse, the SKU is
 * untracked or has a shortfall, or was restocked just now, or a policy forbids the
 * write.
 */
static void
move(const Catalog *catalog, Line *line)
{
	StoredProduct seen = {0};
	Line answer;

	if (move_by_guarded_update(catalog, line, &seen))
		return;
	answer = judge_on_sight(catalog, line, seen);
	if (line_lacks_held_units(&answer))
	{
		/* If none is overdue now, another may have given it back since we looked. */
		if (holds_may_be_reclaimed(catalog, line))
			answer.outcome = OUTCOME_OK;
		else if (move_by_guarded_update(catalog, line, &seen))
			return;
	}
	if (answer.outcome == OUTCOME_OK)
		move_under_lock(catalog, line);
	else
		*line = answer;
}

/* Returns whether the answer is a replay. */
static bool
move_once(const Catalog *catalog, Line *line, const char *request_id)
{
	List *lines = list_make1(line);
	Call call = {is_sale(catalog) ? "decrement_stock" : "increment_stock",
				 .lines = lines};
	Request *request = request_claim(catalog, request_id, &call);

	if (request->first_call == NULL)
	{
		move(catalog, line);
		request_settle(request, line->outcome, lines, LINE_ANSWER | LINE_STATUS);
		return false;
	}
	if (!request_permits_replay(request, lines))
	{
		line->outcome = OUTCOME_NO_SUCH_PRODUCT;
		return false;
	}
	*line = *(Line *) linitial(request_replay(request));

	/* The first call may be a flash sale that is visible but not yet durable. */
	durable_wait(durable_end_of_wal());
	return true;
}

StockResult
sale_run(FunctionCallInfo fcinfo, Reason reason)
{
	Line *line = sale_line_from_args(
		fcinfo, sale_units_arg(fcinfo, 3, "quantity", 1, PG_INT64_MAX));
	char *request_id = request_key_arg(fcinfo, 4, "request_id");
	Catalog *catalog = catalog_open(PG_GETARG_OID(0));
	bool replayed = false;

	catalog->cause = (Cause){reason, request_id};
	if (request_id)
		replayed = move_once(catalog, line, request_id);
	else
		move(catalog, line);
	return sale_result(line, replayed);
}

static Datum
sale_function(FunctionCallInfo fcinfo, Reason reason)
{
	StockResult result;

	SPI_connect();
	result = sale_run(fcinfo, reason);
	SPI_finish();
	return call_return_row(fcinfo, result.values, result.nulls);
}

Datum
sku_decrement_stock(PG_FUNCTION_ARGS)
{
	return sale_function(fcinfo, REASON_SALE);
}

Datum
sku_increment_stock(PG_FUNCTION_ARGS)
{
	return sale_function(fcinfo, REASON_RESTOCK);
}
