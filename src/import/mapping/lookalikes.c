/*
 * lookalikes.c
 *		The columns that look like variants, prices, sales or statuses.
 */
#include "postgres.h"

#include "import/mapping/doubts.h"

#define LIKE_PRICE .words = PRICE_WORDS "|retail|rrp|msrp|mrp|pvp|vk"
#define NOT_THE_PRODUCT                                                                \
	"tax|review|reviews|shipping|delivery|pickup|alert|price|attribute|only|home|"     \
	"homepage|metafields"
#define PUBLISHING_WORDS                                                               \
	"active|enabled|published|publish|visible|listed|sellable|purchasable|online|"     \
	"live|show|上架"
#define HIDING_WORDS                                                                   \
	"deleted|removed|trashed|archived|discontinued|retired|withdrawn|delisted|"        \
	"unpublished|deactivated|disabled|inactive|hidden|hide|draft"
#define LIKE_HIDING                                                                    \
	.words = HIDING_WORDS,                                                             \
	.unless = NOT_THE_PRODUCT "|" SALE_WORDS "|by|not|stock|when|if"

#define WHY_VARIANTS                                                                   \
	"looks like variants: give each a row, or an object in \"skus\", of its own."
#define WHY_PRICE "may be the price."
#define WHY_SALE "looks like a sale price."
#define WHY_SALE_DATE "looks like a sale's date."
#define WHY_HIDDEN "may say that a product is not for sale."
#define WHY_HIDDEN_SINCE "may say, by any date, that a product is not for sale."

/* Each rule takes the columns that earlier ones have left. */
static const Lookalike rules[] = {
	{ROLE_FIELD, ANY_THING, NESTED,
	 .names = "parent|parentid|parentsku|parentproductid|itemgroupid",
	 .why =
		 "looks like the product that a variant belongs to: a sheet needs that in product_id, and JSON its variants within it."},
	{ROLE_FIELD, ANY_OBJECT, NESTED | OUTER | ANY_LIST,
	 .names = "sizes|colors|colours|variants|variations", .why = WHY_VARIANTS},
	{ROLE_FIELD, ANY_THING, NESTED | OUTER | ANY_OBJECT | ALL_NUMBERS | HAS_ATTRS,
	 .names = "variants|variations|combinations|optionvalues|variation#values",
	 .why = WHY_VARIANTS},
	{ROLE_FIELD, ANY_THING | VARIED,
	 .names = "currency|currencycode|pricecurrency|währung|devise|moneda|币种",
	 .why = "names several currencies, and a catalog has one."},
	{ROLE_FIELD, ANY_ROW_TYPE,
	 .why =
		 "looks like the type of a row in WooCommerce's or Magento's export: export it with English headers."},

	{ROLE_FIELD, ANY_AMOUNT, AS_PRICE,
	 "surcharge|additional|extra|modifier|adjustment|delta|diff", "price|surcharge",
	 .why =
		 "looks like a change of price, which is not read: give each SKU its whole price."},
	{ROLE_PRICE, ANY_AMOUNT, TAKEN | COUNTING | NOT_BY_CODE, LIKE_PRICE,
	 .unless = NOT_THE_PRICE "|" SALE_WORDS, .why = WHY_PRICE},
	{ROLE_PRICE, ANY_AMOUNT, TAKEN | COUNTING, LIKE_PRICE, .with = CENT_WORDS,
	 .unless = NOT_THE_PRICE "|" SALE_WORDS, .why = WHY_PRICE},
	{ROLE_PRICE, ANY_AMOUNT, COUNTING | AS_PRICE | NOT_BY_CODE, "new", PRICE_WORDS,
	 NOT_THE_PRICE "|" SALE_WORDS, .why = WHY_PRICE},
	{ROLE_SALE_PRICE, ANY_AMOUNT, TAKEN | COUNTING | AS_PRICE,
	 SALE_WORDS "|sales|final|current|selling|new|now|reduced|rebajado|indirimli|"
				"soldé|réduit|scontato",
	 PRICE_WORDS, NOT_THE_PRICE, .why = WHY_SALE},
	{ROLE_SALE_PRICE, ANY_AMOUNT, TAKEN | COUNTING | AS_PRICE | ALL_TRUTHS,
	 "aktionspreis|actieprijs|aanbiedingsprijs|promo|oferta|offerta|promocional",
	 .unless = "code|id|" NOT_THE_PRICE, .names = "sale", .why = WHY_SALE},
	{ROLE_NONE, ANY_AMOUNT, AS_PRICE, "discount|descuento|desconto|rabatt|折扣",
	 .unless = NOT_THE_PRICE "|" PRICE_WORDS, .why = "is not taken off the price"},

	{ROLE_STATUS, ALL_STATUSES | ANY_UNSOLD, FOREIGN, .unless = "metafields|shopping",
	 .why = "looks like a status."},
	{ROLE_HIDDEN, DATED | ANY_THING, ALL_TRUTHS | FOREIGN | FLAGGED, LIKE_HIDING,
	 .why = WHY_HIDDEN_SINCE},
	{ROLE_HIDDEN, DATED | ANY_OBJECT, FOREIGN | FLAGGED, LIKE_HIDING,
	 .why = WHY_HIDDEN_SINCE},
	{ROLE_PUBLISHED, DATED | ANY_NULL, ALL_TRUTHS | FOREIGN | FLAGGED, "published",
	 .unless = NOT_THE_PRODUCT,
	 .why = "may say, by having no date, that a product is not for sale."},
	{ROLE_HIDDEN, ALL_TRUTHS | ANY_THING, FOREIGN,
	 .names = "draft|delisted|blocked|notactive|notforsale|unpublished",
	 .why = WHY_HIDDEN},
	{ROLE_HIDDEN, ALL_TRUTHS | ANY_THING, FOREIGN | FLAGGED, LIKE_HIDING,
	 .why = WHY_HIDDEN},
	{ROLE_PUBLISHED, ALL_TRUTHS | ANY_UNSOLD, FOREIGN | FLAGGED, PUBLISHING_WORDS,
	 .unless = NOT_THE_PRODUCT "|" HIDING_WORDS,
	 .why = "may say whether a product is for sale."},

	{ROLE_SALE_START, 0, TAKEN | NO_SALE, SALE_WORDS "|valid",
	 "start|starts|from|begin|begins|von|ab|beginn|inicio|início|desde|début|debut|开始|開始",
	 .names = "start|starts|startdate|from|fromdate|datefrom|von",
	 .why = WHY_SALE_DATE},
	{ROLE_SALE_END, 0, TAKEN | NO_SALE, SALE_WORDS "|valid",
	 "end|ends|to|until|till|expires|expiry|bis|ende|fin|fim|hasta|结束|截止|終了",
	 .names = "end|ends|enddate|to|todate|dateto|until|bis", .why = WHY_SALE_DATE},

	{ROLE_FIELD, ALL_COUNTS, OUTER | HAS_STOCK, MOVED_WORDS,
	 .unless = PRICE_WORDS "|cost|value|date|at|id|days",
	 .why =
		 "looks like a change of stock, which is not read: record that with adjust_stock()."}};

static int
facts_of_mapping(const Level *level, const Column *column, Role role)
{
	const Mapping *mapping = level->mapping;
	const Use *price = level_use(level, ROLE_PRICE);
	bool has_flag = level->uses[role] != NIL || level->uses[ROLE_STATUS] != NIL;
	bool has_stock =
		mapping->is_declined[ROLE_STOCK] || mapping_has(mapping, ROLE_STOCK);

	return (level->uses[role] != NIL ? TAKEN : 0) |
		   (has_flag && !format_borrows(mapping->format, ROLE_ID) ? FLAGGED : 0) |
		   (price && columns_have_same_samples(price->column, column) ? AS_PRICE : 0) |
		   (level->inner != NIL ? OUTER : 0) | (has_stock ? HAS_STOCK : 0) |
		   (level->uses[ROLE_ATTR] != NIL ? HAS_ATTRS : 0) |
		   (level->uses[ROLE_SALE_PRICE] == NIL ? NO_SALE : 0) |
		   (mapping->wishes->counts ? COUNTING : 0) |
		   (mapping->by_code ? 0 : NOT_BY_CODE);
}

static void
apply_rule(Level *level, const Lookalike *rule)
{
	foreach_ptr(Column, column, open_columns(level, rule))
	{
		if ((column->facts & LIKE_STOCK) || !is_open(column, level) ||
			(rule->barred & facts_of_mapping(level, column, rule->role)))
			continue;
		if (rule->role == ROLE_PRICE)
			level->uses[ROLE_PRICE] = NIL;
		if (rule->role == ROLE_NONE)
			mapping_warn(level->mapping, "\"%s\" %s", clipped(column->name), rule->why);
		else if (!level->mapping->is_declined[rule->role])
			use_suggest(level, rule->role, column, rule->why);
	}
}

/* Where a file has only a "salePrice", that is the price. */
static void
doubt_missing_price(Mapping *mapping)
{
	foreach_ptr(Level, level, mapping->levels)
	{
		Use *sale = level_use(level, ROLE_SALE_PRICE);
		Column *column = open_column(
			level,
			&(Lookalike){.needs = ANY_NUMBER, LIKE_PRICE, .unless = NOT_THE_PRICE});

		if (column == NULL && sale != NULL)
		{
			column = sale->column;
			use_drop(sale);
		}
		if (column == NULL && level == llast(mapping->levels) &&
			!mapping_has(mapping, ROLE_PRICE))
			column = open_column(level,
								 &(Lookalike){.needs = ALL_NUMBERS | ANY_OTHER_NUMBER});
		if (column != NULL)
			use_suggest(level, ROLE_PRICE, column, WHY_PRICE);
	}
}

void
doubts_find(Mapping *mapping)
{
	if (mapping->wishes->whole_products && !mapping_has(mapping, ROLE_PRICE))
		doubt_missing_price(mapping);

	/* From within, since a product's quantity beside its variants' is their sum. */
	for (int i = list_length(mapping->levels) - 1; i >= 0; i--)
	{
		Level *level = list_nth(mapping->levels, i);

		doubt_stock(level);
		for (const Lookalike *rule = rules; rule < rules + lengthof(rules); rule++)
			apply_rule(level, rule);
		doubt_reserved(level);
		doubt_attrs(level);
	}
	if (mapping->is_json)
		mapping_doubt_key(mapping);
	for (int i = 0; i < list_length(mapping->levels); i++)
		doubt_unlimited(list_nth(mapping->levels, i));
}
