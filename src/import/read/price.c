/*
 * price.c
 *		A SKU's price, and its sale.
 *
 * A sale that is on and has no end becomes the price.  One that will start or end
 * becomes a window.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "utils/datetime.h"
#include "utils/fmgrprotos.h"
#include "utils/json.h"

#include "import/read/record.h"

typedef struct Sale
{
	const Record *record; /* that has it */
	const Use *use;
	JsonbValue price;
	TimestampTz from;  /* or DT_NOBEGIN */
	TimestampTz until; /* or DT_NOEND */
} Sale;

static Numeric
calculate(PGFunction function, Numeric a, Numeric b)
{
	return DatumGetNumeric(
		DirectFunctionCall2(function, NumericGetDatum(a), NumericGetDatum(b)));
}

/* A price that a program computed may have more decimals than any currency. */
static bool
read_money(const Record *record, const char *name, int divisor, JsonbValue *value)
{
	Price exact;

	if (!record_amount(record, name, value, AMOUNT_MONEY))
		return false;
	if (divisor > 1)
		*value = jv_numeric(DatumGetNumeric(DirectFunctionCall1(
			numeric_trim_scale,
			NumericGetDatum(calculate(numeric_div, value->val.numeric,
									  int64_to_numeric(divisor))))));
	if (!number_to_price(value->val.numeric, &exact) &&
		number_to_price(DatumGetNumeric(DirectFunctionCall2(
							numeric_round, NumericGetDatum(value->val.numeric),
							Int32GetDatum(PRICE_DECIMALS))),
						&exact))
	{
		JsonbValue rounded = jv_numeric(price_to_number(exact));

		record_warn(record, "%s %s was rounded to %s", name, jv_describe(value),
					jv_describe(&rounded));
		*value = rounded;
	}
	return true;
}

/* Files have 0 or false where there is no sale. */
static bool
find_sale(const Record *record, Sale *sale)
{
	for (Role role = ROLE_SALE_PRICE; role <= ROLE_DISCOUNT_PERCENT; role++)
	{
		*sale = (Sale){record, NULL, .from = DT_NOBEGIN, .until = DT_NOEND};
		sale->use = record_find(record, role, &sale->price);
		if (sale->use != NULL && !draft_is_blank(&sale->price) &&
			sale->price.type != jbvBool &&
			read_money(record, "sale price", sale->use->divisor, &sale->price) &&
			((sale->use->spec->flags & LITERAL) ||
			 !amount_is_zero(sale->price.val.numeric)))
			return true;
	}
	return false;
}

/* The order of day and month does not matter if either way the date has passed. */
static void
read_date(const Record *record, const char *date, bool is_end, TimestampTz *moment)
{
	TimestampTz now = GetCurrentStatementStartTimestamp();
	TimestampTz earliest;
	TimestampTz latest;

	if (*date == '\0' || strncmp(date, "0000-00-00", strlen("0000-00-00")) == 0)
		return;
	if (!moment_read(&record->mapping->days, date, is_end, &earliest, &latest) ||
		(earliest != latest && latest > now))
		draft_fault(record->draft, record->line, NULL,
					"sale date \"%s\" is not written as YYYY-MM-DD", clipped(date));
	else if (is_end || earliest == latest)
		*moment = latest;
}

/* A feed gives both ends in one field: "2024-02-24T13:00Z/2024-02-29T15:30Z". */
static void
read_dates(Sale *sale)
{
	const Record *record = sale->record;
	const char *period = record_text(record, ROLE_SALE_PERIOD);
	size_t len = strcspn(period, "/");

	read_date(record,
			  *period ? pnstrdup(period, len) : record_text(record, ROLE_SALE_START),
			  false, &sale->from);
	read_date(record,
			  period[len] ? period + len + 1 : record_text(record, ROLE_SALE_END), true,
			  &sale->until);
}

static void
set_moment(JsonbValue *window, const char *name, TimestampTz moment)
{
	if (!TIMESTAMP_NOT_FINITE(moment))
		jv_set(window, name,
			   jv_string(
				   psprintf("%sZ", JsonEncodeDateTime(NULL, TimestampGetDatum(moment),
													  TIMESTAMPOID, NULL))));
}

static void
take_off_discount(Sale *sale, Numeric regular)
{
	Numeric off = sale->price.val.numeric;

	if (sale->use->role == ROLE_DISCOUNT_PERCENT)
		off = calculate(numeric_mul, calculate(numeric_mul, off, regular),
						jv_numeric_from("0.01").val.numeric);
	sale->price = jv_numeric(calculate(numeric_sub, regular, off));
	read_money(sale->record, "sale price", 1, &sale->price);
}

/* "regular" is null if the file has none.  Returns whether the sale was used. */
static bool
apply_sale(Sale *sale, JsonbValue regular, JsonbValue *sku, SkuNote *note)
{
	const Record *record = sale->record;
	bool has_regular = regular.type == jbvNumeric;
	JsonbValue window = jv_object();
	int comparison = -1;

	if (sale->use->role != ROLE_SALE_PRICE && !has_regular)
	{
		draft_fault(record->draft, record->line, NULL,
					"the discount has no price beside it");
		return false;
	}
	if (sale->use->role != ROLE_SALE_PRICE)
		take_off_discount(sale, regular.val.numeric);
	if (has_regular)
		comparison = amount_compare(sale->price.val.numeric, regular.val.numeric);
	read_dates(sale);

	if (sale->until <= Max(sale->from, GetCurrentStatementStartTimestamp()) ||
		comparison > 0)
	{
		record_warn(record, "sale price %s was left out, because %s",
					jv_describe(&sale->price),
					comparison > 0 ? "it is above the price" : "the sale is over");
		return false;
	}
	if (comparison == 0 && !(sale->use->spec->flags & LITERAL))
		return false;

	if (sale->from > GetCurrentStatementStartTimestamp() || sale->until != DT_NOEND)
	{
		set_moment(&window, "from", sale->from);
		set_moment(&window, "until", sale->until);
		jv_set(&window, "price", sale->price);
		jv_set(sku, "sale_window", window);
		return true;
	}
	report_once(record->draft->report, record->line,
				"a sale price becomes the price, and the regular one compare_at_price");
	jv_set(sku, "price", sale->price);
	if (has_regular)
		jv_set(sku, "compare_at_price", regular);
	note->has_only_sale = !has_regular;
	return true;
}

/* In JSON, a variant takes from the objects around it what it lacks. */
static const Record *
outer_of(const Record *record)
{
	return record->level->outer != NULL ? record->parent : NULL;
}

static const Use *
find_price(const Record **record, JsonbValue *price)
{
	const Use *use = NULL;

	while (*record != NULL &&
		   ((use = record_find(*record, ROLE_PRICE, price)) == NULL ||
			price->type == jbvNull))
		*record = outer_of(*record);
	return *record != NULL ? use : NULL;
}

/* A product's sale price is for the SKUs that have the product's price. */
static bool
sale_reaches(const Sale *sale, const Record *record, JsonbValue price)
{
	const Record *owner = sale->record;
	JsonbValue usual;

	if (owner == record || owner->sharers == 1 ||
		(find_price(&owner, &usual) != NULL && jv_equal(&usual, &price)))
		return true;
	record_warn(record,
				"sale price %s was left out for a SKU that has a price of its own",
				jv_describe(&sale->price));
	return false;
}

void
price_read(const Record *record, JsonbValue *rest, JsonbValue *sku, SkuNote *note)
{
	const Record *owner = record;
	JsonbValue given;
	const Use *use = find_price(&owner, &given);
	JsonbValue price = use != NULL && !draft_is_blank(&given) ? given : jv_null();
	bool is_on = true;
	Sale sale;

	if (use != NULL && (owner == record || owner->level->outer != NULL))
		record_consume(owner, use->column, rest);
	if (use != NULL && price.type != jbvNull &&
		!read_money(record, "price", use->divisor, &price))
		return;
	if (price.type != jbvNull)
		record_place(record, sku, "price", price);
	else
		jv_remove(sku, "price");

	if (record_truth(record, ROLE_ON_SALE, &is_on) && !is_on)
		return;
	for (owner = record; owner != NULL && !find_sale(owner, &sale);)
		owner = outer_of(owner);
	if (owner != NULL && sale_reaches(&sale, record, use != NULL ? given : price) &&
		apply_sale(&sale, price, sku, note) && owner == record && rest == sku)
		record_consume(record, sale.use->column, rest);
}
