/*
 * adjust.c
 *		adjust_stock(): receipts, write-offs and transfers, all or nothing.
 */
#include "postgres.h"

#include "document/sell.h"
#include "stock/basket.h"
#include "stock/request.h"
#include "support/call.h"

PG_FUNCTION_INFO_V1(sku_adjust_stock);

/* An untracked SKU has no number to change. */
static Outcome
adjust_units(Units *units, const Line *line)
{
	if (!units->tracked)
		return OUTCOME_CONFLICT;
	if (line->quantity >= 0)
		units_move(units, STAGE_GONE, STAGE_FREE, line->location, line->quantity);
	else if (units_move(units, STAGE_FREE, STAGE_GONE, line->location,
						-line->quantity) > 0)
		return OUTCOME_INSUFFICIENT_STOCK;
	return OUTCOME_OK;
}

/* Tries the lines on a copy of each SKU's units, so that a refusal shows its stock. */
static Outcome
judge(Basket *basket, List *lines)
{
	const Line *previous = NULL;
	Units units = {0};
	ListCell *cell;
	Pick pick;

	foreach(cell, lines)
	{
		Line *line = lfirst(cell);

		if (!basket_pick(basket, line, &pick))
			continue;
		if (previous == NULL || !lines_name_one_sku(previous, line))
			units = pick.units;
		sku_require_room(&pick.sku, &units, line->quantity);
		line->outcome = adjust_units(&units, line);
		previous = line;
	}
	return lines_outcome(lines);
}

static Outcome
adjust(const Catalog *catalog, List *lines)
{
	Basket *basket = basket_lock(catalog, lines, NULL);
	Outcome outcome = judge(basket, lines);
	ListCell *cell;
	Pick pick;

	if (outcome != OUTCOME_OK)
		return outcome;
	foreach(cell, lines)
	{
		Line *line = lfirst(cell);

		basket_pick(basket, line, &pick);
		if (line->quantity >= 0)
			basket_move(basket, line, &pick, STAGE_GONE, STAGE_FREE, line->quantity);
		else
			basket_move(basket, line, &pick, STAGE_FREE, STAGE_GONE, -line->quantity);
	}

	/* Each line shows the stock that the whole call leaves. */
	foreach(cell, lines)
		basket_pick(basket, lfirst(cell), &pick);
	basket_write(basket);
	return OUTCOME_OK;
}

static LinesAnswer
adjust_once(const Catalog *catalog, List *lines, const char *request_id)
{
	Request *request =
		request_claim(catalog, request_id, &(Call){"adjust_stock", .lines = lines});
	LinesAnswer answer = {.lines = lines};
	ListCell *cell;

	if (request->first_call == NULL)
	{
		answer.outcome = adjust(catalog, lines);
		request_settle(request, answer.outcome, lines, LINE_ANSWER | LINE_CHANGE);
		return answer;
	}
	if (request_permits_replay(request, lines))
		return (LinesAnswer){OUTCOME_OK, request_replay(request), true};
	foreach(cell, lines)
		answer.outcome = ((Line *) lfirst(cell))->outcome = OUTCOME_NO_SUCH_PRODUCT;
	return answer;
}

Datum
sku_adjust_stock(PG_FUNCTION_ARGS)
{
	char *request_id = request_key_arg(fcinfo, 2, "request_id");
	Catalog *catalog;
	List *lines;

	call_require_arg(fcinfo, 0, "catalog");
	call_require_arg(fcinfo, 1, "lines");
	SPI_connect();
	catalog = catalog_open(PG_GETARG_OID(0));
	catalog->cause = (Cause){REASON_ADJUST, request_id};
	lines = lines_from_caller(catalog, PG_GETARG_JSONB_P(1), LINES_TO_ADJUST);
	return lines_call_end(fcinfo,
						  request_id ? adjust_once(catalog, lines, request_id) :
									   (LinesAnswer){adjust(catalog, lines), lines},
						  LINE_ANSWER | LINE_CHANGE);
}
