/*
 * price.c
 *		A SKU's price, and its sale.
 *
 * A sale that is on and has no end becomes the price.  One that will start or end
 * becomes a window.
 */
#include "postgres.h"

#include "access/xact.h"

#include "import/read/read.h"

typedef struct Sale
{
	const Record *record; /* that has it */
	const Use *use;
	JsonbValue price;
} Sale;

/* Has the row one of our statuses, under the headers that export() writes? */
static bool
is_exported(const Record *record)
{
	const Use *id = level_use(record->level, ROLE_ID);
	const Use *code = level_use(record->level, ROLE_CODE);

	return record->said.is_ours && id != NULL && code != NULL &&
		   strcmp(id->column->name, "product_id") == 0 &&
		   strcmp(code->column->name, "sku_id") == 0;
}

/* A price that a program computed may have more decimals than any currency. */
static bool
read_money(const Record *record, const char *name, int divisor, JsonbValue *value)
{
	/* 45.000 may be dong, unless a platform wrote it, or export() did. */
	bool is_by_hand =
		format_borrows(record->level->mapping->format, ROLE_ID) && !is_exported(record);
	Price exact;

	if (!record_amount(record, name, value, is_by_hand ? AMOUNT_PRICE : AMOUNT_MONEY))
		return false;
	if (divisor > 1)
		*value = jv_numeric(amount_divide(value->val.numeric, divisor));
	if (!number_to_price(value->val.numeric, &exact) &&
		number_to_price(amount_round(value->val.numeric, PRICE_DECIMALS), &exact))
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
		sale->record = record;
		sale->use = record_find(record, role, &sale->price);
		if (sale->use != NULL && !value_is_blank(&sale->price) &&
			sale->price.type != jbvBool &&
			read_money(record, "sale price", sale->use->divisor, &sale->price) &&
			((sale->use->spec->flags & LITERAL) ||
			 !amount_is_zero(sale->price.val.numeric)))
			return true;
	}
	return false;
}

/* A feed gives both ends in one field: "2024-02-24T13:00Z/2024-02-29T15:30Z". */
static TimestampTz
read_date(const Record *record, Role role)
{
	const char *period = record_text(record, ROLE_SALE_PERIOD);
	const char *date = record_text(record, role);
	size_t len = strcspn(period, "/");
	TimestampTz moment;

	if (role == ROLE_SALE_START ? *period != '\0' : period[len] != '\0')
		date = role == ROLE_SALE_START ? pnstrdup(period, len) : period + len + 1;
	if (!moment_read(&record->level->mapping->days, date, role == ROLE_SALE_END,
					 &moment))
		record_fault(record, NULL, "sale date \"%s\" is not written as YYYY-MM-DD",
					 clipped(date));
	return moment;
}

/* "regular" is null if the file has none.  Returns whether the sale was used. */
static bool
apply_sale(Sale *sale, JsonbValue regular, JsonbValue *sku, SkuNote *note)
{
	const Record *record = sale->record;
	bool has_regular = regular.type == jbvNumeric;
	JsonbValue window = jv_object();
	int comparison = -1;
	TimestampTz from = read_date(record, ROLE_SALE_START);
	TimestampTz until = read_date(record, ROLE_SALE_END);

	if (sale->use->role != ROLE_SALE_PRICE && !has_regular)
	{
		record_fault(record, NULL, "the discount has no price beside it");
		return false;
	}
	if (sale->use->role != ROLE_SALE_PRICE)
	{
		sale->price =
			jv_numeric(amount_less(regular.val.numeric, sale->price.val.numeric,
								   sale->use->role == ROLE_DISCOUNT_PERCENT));
		read_money(record, "sale price", 1, &sale->price);
	}
	if (has_regular)
		comparison = amount_compare(sale->price.val.numeric, regular.val.numeric);

	if (until <= Max(from, GetCurrentStatementStartTimestamp()) || comparison > 0)
	{
		record_warn(record, "sale price %s was left out, because %s",
					jv_describe(&sale->price),
					comparison > 0 ? "it is above the price" : "the sale is over");
		return false;
	}
	if (comparison == 0 && !(sale->use->spec->flags & LITERAL))
		return false;

	if (from > GetCurrentStatementStartTimestamp() || until != DT_NOEND)
	{
		if (from != DT_NOBEGIN)
			jv_set(&window, "from", jv_string(moment_write(from)));
		if (until != DT_NOEND)
			jv_set(&window, "until", jv_string(moment_write(until)));
		jv_set(&window, "price", sale->price);
		jv_set(sku, "sale_window", window);
		return true;
	}
	record_once(record,
				"a sale price becomes the price, and the regular one compare_at_price");
	jv_set(sku, "price", sale->price);
	if (has_regular)
		jv_set(sku, "compare_at_price", regular);
	note->has_only_sale = !has_regular;
	return true;
}

/* In JSON, a variant takes from the objects around it what it lacks. */
#define outer_of(record) ((record)->level->outer != NULL ? (record)->parent : NULL)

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
	JsonbValue price = use != NULL && !value_is_blank(&given) ? given : jv_null();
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

	if (record_truth(record, ROLE_ON_SALE) == SAYS_NO)
		return;
	for (owner = record; owner != NULL && !find_sale(owner, &sale);)
		owner = outer_of(owner);
	if (owner != NULL && sale_reaches(&sale, record, use != NULL ? given : price) &&
		apply_sale(&sale, price, sku, note) && owner == record && rest == sku)
		record_consume(record, sale.use->column, rest);
}
