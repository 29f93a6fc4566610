/*
 * doubts.c
 *		What a file may mean by the columns that no table knows.
 *
 * A resemblance never acts.  It refuses the file, even with "skip", and suggests the
 * entry for "fields" that would settle it.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "import/mapping/mapping.h"

/* A name resembles a thing if it has a word of each list, and none of "unless". */
typedef struct Resemblance
{
	const char *words[2];
	const char *unless;
} Resemblance;

#define PRICE_WORDS                                                                    \
	"price|prices|preis|prix|precio|preço|preco|prezzo|prijs|cena|pris|fiyat|giá|"   \
	"цена|价|價|価|가격|판매가|netto|brutto"
#define SALE_WORDS                                                                     \
	"sale|special|promo|promotion|offer|discount|discounted|deal|oferta|offerta|"      \
	"promocional|promoção|promocao|promocyjna|aktion|aktions|angebot|actie|促销|"  \
	"活动|特价|折扣|优惠|秒杀|セール"
#define NOT_THE_PRICE                                                                  \
	"min|max|member|wholesale|history|cost|purchase|compare|old|original|was|ek|tax|"  \
	"shipping|metafields|currency|成本|进货|采购|会员|批发|原价"

/* These suggest stock only as a whole name: "review count" does not. */
#define COUNT_NAMES                                                                    \
	"count|pcs|pieces|saldo|beholdning|stück|stk|unidades|piezas|pezzi|stuks|szt|adet"

#define RESERVED_WORDS                                                                 \
	"reserved|committed|allocated|reserviert|reservado|reservados|réservé|"          \
	"riservato|gereserveerd|预占|占用|锁定|引当"
#define MOVED_WORDS                                                                    \
	"received|delivered|shipped|returned|ordered|added|adjustment|change|delta|入库|出库"
#define NOT_THE_STOCK                                                                    \
	"min|minimum|minimal|max|maximum|low|safety|threshold|alert|reorder|order|pack|box|" \
	"case|cart|per|net|sold|step|increment|code|id|date|value|price|cost|color|colour|"  \
	"size|sizes|forecast|forecasted|incoming|outgoing|prevista|metafields|预警|上限|下限"

/* Whole numbers that count no units.  Mongoose gives each document a "__v". */
#define MEASURE_WORDS                                                                  \
	"weight|grams|width|height|length|depth|year|rating|ratings|stars|review|"         \
	"reviews|views|likes|position|rank|sort|priority|version|v|days|months|percent|"   \
	"vat|is|has|featured"

/* Objects within a product whose flags are their own */
#define OTHER_OWNERS                                                                   \
	SALE_WORDS                                                                         \
	"|brand|category|collection|vendor|supplier|seller|manufacturer|owner|user|"       \
	"author|by|image|images|media|video|coupon|badge|banner|seo|subscription|"         \
	"warranty"

static const Resemblance of_stock = {
	{"stock|stocks|qty|quantity|quantities|inventory|hand|onhand|available|avail|units|"
	 "left|remaining|balance|qnt|qtd|qtde|qte|qté|qta|qtà|quantité|quantite|quantità|"
	 "quantita|quantidade|cantidad|existencia|existencias|inventario|estoque|giacenza|"
	 "magazzino|bestand|lagerbestand|lager|menge|anzahl|voorraad|aantal|stok|ilość|"
	 "stan|lượng|kho|остаток|количество|库存|庫存|在庫|数量|재고"},
	NOT_THE_STOCK "|" RESERVED_WORDS "|" MOVED_WORDS};
static const Resemblance of_reserved = {
	{RESERVED_WORDS "|held|hold"},
	"price|value|date|at|until|by|for|id|days|minutes|metafields"};
static const Resemblance of_movement = {{MOVED_WORDS},
										PRICE_WORDS "|cost|value|date|at|id|days"};
static const Resemblance of_found = {
	{"found|counted|actual|physical|ist|istbestand|gezählt|contado|compté|实盘"},
	NOT_THE_STOCK "|" MEASURE_WORDS "|at|by|last|previous|expected|system|difference"};
static const Resemblance of_location = {
	{"location|warehouse|depot|store|branch|site|lagerort|filiale|almacén|entrepôt|仓库|门店"}};
static const Resemblance of_price = {{PRICE_WORDS "|retail|rrp|msrp|mrp|pvp|vk"},
									 NOT_THE_PRICE};
static const Resemblance of_sale_price = {
	{SALE_WORDS "|sales|final|current|selling|new|now|reduced|rebajado|indirimli|"
				"soldé|réduit|scontato",
	 PRICE_WORDS},
	NOT_THE_PRICE};
static const Resemblance of_sale_alone = {
	{"aktionspreis|actieprijs|aanbiedingsprijs|promo|oferta|offerta|promocional"},
	"code|id|" NOT_THE_PRICE};
static const Resemblance of_sale_start = {
	{SALE_WORDS "|valid", "start|starts|from|begin|begins|von|ab|beginn|inicio|início|"
						  "desde|début|debut|开始|開始"}};
static const Resemblance of_sale_end = {
	{SALE_WORDS "|valid",
	 "end|ends|to|until|till|expires|expiry|bis|ende|fin|fim|hasta|"
	 "结束|截止|終了"}};
static const Resemblance of_discount = {{"discount|descuento|desconto|rabatt|折扣"},
										NOT_THE_PRICE};
static const Resemblance of_surcharge = {
	{"surcharge|additional|extra|modifier|adjustment|delta|diff", "price|surcharge"}};

#define NOT_THE_PRODUCT                                                                \
	"tax|review|reviews|shipping|delivery|pickup|alert|price|attribute|only|home|"     \
	"homepage|metafields"

static const Resemblance of_publishing = {
	{"active|enabled|published|publish|visible|listed|sellable|purchasable|online|"
	 "live|show|上架"},
	NOT_THE_PRODUCT};
static const Resemblance of_hiding = {
	{"deleted|removed|trashed|archived|discontinued|retired|withdrawn|delisted|"
	 "unpublished|deactivated|disabled|inactive|hidden|hide|draft"},
	NOT_THE_PRODUCT "|" SALE_WORDS "|by|not|stock|when|if"};
static const Resemblance of_id = {
	{"id|no|nr|number|code|ref|reference|item|article|key|"
	 "model|código|codigo|codice|kod|编号|编码"}};

static bool
resembles(const Column *column, const Resemblance *thing)
{
	return column_has_word(column, thing->words[0]) &&
		   (thing->words[1] == NULL || column_has_word(column, thing->words[1])) &&
		   !column_has_word(column, thing->unless);
}

/* What all of a column's samples are, and what some are. */
typedef struct Evidence
{
	bool numbers;
	bool counts; /* whole numbers, too short for codes */
	bool truths;
	bool statuses;		/* other than yes and no */
	bool any_something; /* other than the ways in which files say "none" */
	bool any_number;
	bool any_unsold; /* a "no", or such a status */
} Evidence;

#define MAX_LIKELY_UNITS 1000000
#define RANK_SUGGESTED PG_INT32_MAX

static Evidence
evidence_of(const Column *column)
{
	MemoryContext memory =
		AllocSetContextCreate(CurrentMemoryContext, "samples", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	bool has_any = column->samples != NIL;
	Evidence all = {has_any, has_any, has_any, has_any};
	Use as_status = {ROLE_STATUS, .spec = &(Spec){0}};
	ListCell *cell;

	foreach(cell, column->samples)
	{
		JsonbValue text = jv_string(lfirst(cell));
		AmountStyle style = {.usual_mark = '.'};
		Numeric number = NULL;
		AmountResult read = amount_read(&style, lfirst(cell), AMOUNT_MONEY, &number);
		SkuStatus status = STATUS_IN_STOCK;
		bool truth;
		bool is_truth = words_truth(&as_status, &text, &truth);
		bool is_status = words_status(&as_status, &text, &status);
		int64 units;

		all.numbers &= read != AMOUNT_INVALID;
		all.any_number |= read != AMOUNT_INVALID;
		all.counts &= number != NULL && number_to_integer(number, &units) &&
					  units < MAX_LIKELY_UNITS;
		all.truths &= is_truth;
		all.statuses &= is_status && !is_truth;
		all.any_unsold |= status != STATUS_IN_STOCK;
		all.any_something |= !amount_is_zero(number) && !(is_truth && !truth) &&
							 !naming_says(lfirst(cell), "none|null|n/a|-|[]|{}");
	}
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
	return all;
}

/* Not yet used, and not within something that is. */
static bool
is_open(const Column *column, const Level *level)
{
	for (const Column *part = column; part != level->list; part = part->parent)
		if (part->is_settled || part->is_read ||
			(part != column && column_has_word(part, OTHER_THINGS)))
			return false;
	return *column->key != '\0';
}

static bool
lacks(const Mapping *mapping, const Level *level, Role role)
{
	return level->uses[role] == NIL && !mapping->is_declined[role];
}

static bool
has_same_samples(const Column *a, const Column *b)
{
	ListCell *x;
	ListCell *y;

	forboth(x, a->samples, y, b->samples)
		if (strcmp(lfirst(x), lfirst(y)) != 0)
			return false;
	return list_length(a->samples) == list_length(b->samples);
}

/* The member of a list's objects that has words, and names an attribute if "of_attr".
 */
static Column *
member_of_words(const Column *list, const Column *other, bool of_attr)
{
	ListCell *cell;

	foreach(cell, list->members)
	{
		Column *member = lfirst(cell);

		if (member != other && member->samples != NIL &&
			!column_has_word(member, "id|image|img|url") &&
			(of_attr ? naming_means_attr(linitial(member->samples)) :
					   !evidence_of(member).numbers))
			return member;
	}
	return NULL;
}

/* "leeds" for "Stock Leeds" and "Leeds qty" */
const char *
doubts_location(const Column *column)
{
	char *words = naming_field(column->name);
	char *first = strchr(words, '_');
	char *last = strrchr(words, '_');

	if (first != NULL &&
		naming_is_among(of_stock.words[0], pnstrdup(words, first - words)))
		return first + 1;
	if (last != NULL && naming_is_among(of_stock.words[0], last + 1))
		*last = '\0';
	return words;
}

/* Quantities may be within an object, or in a list with one for each location. */
static bool
doubt_stock(Mapping *mapping, Level *level, Column *column, Evidence evidence)
{
	const Use *first = level_use(level, ROLE_STOCK);
	bool is_listed = column_is_listed(column, level);
	Use *use;

	if (!evidence.any_number ||
		!(resembles(column, &of_stock) ||
		  (column->parent == level->list && column_rank(column, COUNT_NAMES) >= 0)) ||
		mapping->is_declined[ROLE_STOCK])
		return false;
	if (first != NULL ? first->rank != RANK_SUGGESTED :
						!level_has_skus(level) && mapping_has(mapping, ROLE_STOCK))
	{
		if (first != NULL && evidence.any_something && !is_listed)
			report_once(mapping->report, mapping->line,
						"\"%s\" does not count as stock", clipped(column->name));
		return true;
	}

	/* Several such columns are most likely locations. */
	use = use_suggest(mapping, level, ROLE_STOCK, column, NULL, "looks like stock.");
	use->rank = RANK_SUGGESTED;
	if (is_listed)
		use->named_by = member_of_words(column->parent, column, false);
	if (first != NULL)
	{
		level_use(level, ROLE_STOCK)->field = doubts_location(first->column);
		use->field = doubts_location(column);
	}
	return true;
}

static void
doubt_price(Mapping *mapping, Level *level, Column *column, Evidence evidence)
{
	const Use *price = level_use(level, ROLE_PRICE);

	if (!evidence.any_number || !evidence.any_something ||
		(price != NULL && has_same_samples(price->column, column)))
		return;
	if (resembles(column, &of_surcharge))
		use_suggest(
			mapping, level, ROLE_FIELD, column, NULL,
			"looks like a change of price, which is not read: give each SKU its whole price.");
	else if ((mapping->by_code || column_has_word(column, CENT_WORDS)) &&
			 !mapping->wishes.counts && lacks(mapping, level, ROLE_PRICE) &&
			 resembles(column, &of_price) && !column_has_word(column, SALE_WORDS))
		use_suggest(mapping, level, ROLE_PRICE, column, NULL, "may be the price.");
	else if (resembles(column, &of_sale_price) ||
			 ((resembles(column, &of_sale_alone) || column_rank(column, "sale") >= 0) &&
			  !evidence.truths))
	{
		if (lacks(mapping, level, ROLE_SALE_PRICE) && !mapping->wishes.counts &&
			(mapping_has(mapping, ROLE_PRICE) || !mapping->wishes.whole_products))
			use_suggest(mapping, level, ROLE_SALE_PRICE, column, NULL,
						"looks like a sale price.");
	}
	else if (resembles(column, &of_discount))
		report_once(mapping->report, mapping->line, "\"%s\" is not taken off the price",
					clipped(column->name));
}

/* A platform's own status is complete.  A shop's may have any other flag beside it. */
static bool
may_have_flag(const Mapping *mapping, const Level *level, Role role)
{
	return !mapping->is_declined[role] &&
		   ((mapping->format->flags & USUAL_NAMES) == USUAL_NAMES ||
			(level->uses[role] == NIL && level->uses[ROLE_STATUS] == NIL));
}

/* "deletedAt" with a date, or JSON's "publishedAt" without one */
static void
doubt_status_date(Mapping *mapping, Level *level, Column *column, Evidence evidence)
{
	if ((evidence.any_something || column->objects > 0) &&
		resembles(column, &of_hiding) && may_have_flag(mapping, level, ROLE_HIDDEN))
		use_suggest(mapping, level, ROLE_HIDDEN, column, NULL,
					"may say, by any date, that a product is not for sale.");
	else if (column->has_blank && column_has_word(column, "published") &&
			 resembles(column, &of_publishing) &&
			 may_have_flag(mapping, level, ROLE_PUBLISHED))
		use_suggest(mapping, level, ROLE_PUBLISHED, column, NULL,
					"may say, by having no date, that a product is not for sale.");
}

static void
doubt_status(Mapping *mapping, Level *level, Column *column, Evidence evidence)
{
	if (evidence.statuses && evidence.any_unsold &&
		!mapping->is_declined[ROLE_STATUS] &&
		!column_has_word(column, "metafields|shopping"))
		use_suggest(mapping, level, ROLE_STATUS, column, NULL, "looks like a status.");
	else if (!evidence.truths)
	{
		if (column_is_dated(column))
			doubt_status_date(mapping, level, column, evidence);
	}
	else if (evidence.any_something &&
			 (column_rank(column,
						  "draft|delisted|blocked|notactive|notforsale|unpublished") >=
				  0 ||
			  (resembles(column, &of_hiding) &&
			   may_have_flag(mapping, level, ROLE_HIDDEN))))
		use_suggest(mapping, level, ROLE_HIDDEN, column, NULL,
					"may say that a product is not for sale.");
	else if (evidence.any_unsold && resembles(column, &of_publishing) &&
			 !resembles(column, &of_hiding) &&
			 may_have_flag(mapping, level, ROLE_PUBLISHED))
		use_suggest(mapping, level, ROLE_PUBLISHED, column, NULL,
					"may say whether a product is for sale.");
}

/* These cannot be mapped, only kept as they are. */
static const char *
unreadable_shape(const Mapping *mapping, const Level *level, const Column *column,
				 Evidence evidence)
{
	ListCell *cell;

	if (evidence.any_something &&
		column_rank(column, "parent|parentid|parentsku|parentproductid|itemgroupid") >=
			0)
		return "looks like the product that a variant belongs to: a sheet needs that in product_id, and JSON its variants within it.";
	if (level->inner == NIL &&
		(column->objects > 0 ?
			 column->lists == 0 &&
				 column_rank(column, "sizes|colors|colours|variants|variations") >= 0 :
			 evidence.any_something && !evidence.numbers &&
				 level->uses[ROLE_ATTR] == NIL &&
				 column_rank(column, "variants|variations|combinations|optionvalues|"
									 "variation#values") >= 0))
		return "looks like variants: give each a row, or an object in \"skus\", of its own.";
	foreach(cell, mapping_is_json(mapping) ? NIL : column->samples)
		if (naming_is_among("variation|configurable", lfirst(cell)))
			return "looks like the type of a row in WooCommerce's or Magento's export: export it with English headers.";
	return NULL;
}

static void
doubt_column(Mapping *mapping, Level *level, Column *column)
{
	Evidence evidence = evidence_of(column);
	const char *why = unreadable_shape(mapping, level, column, evidence);

	if (why != NULL && column->parent == level->list)
		use_suggest(mapping, level, ROLE_FIELD, column, NULL, why);
	else if (!doubt_stock(mapping, level, column, evidence) &&
			 !column_is_listed(column, level))
	{
		doubt_price(mapping, level, column, evidence);
		if (!column->is_settled && (column->parent == level->list ||
									!column_has_word(column->parent, OTHER_OWNERS)))
			doubt_status(mapping, level, column, evidence);
	}
}

typedef enum Wanted
{
	WANT_ANY,
	WANT_NUMBERS,
	WANT_FRACTIONS,
	WANT_COUNTS
} Wanted;

/* The open columns with such values, which resemble the thing unless it is NULL. */
static List *
all_open(const Level *level, const Resemblance *thing, Wanted wanted)
{
	List *found = NIL;
	ListCell *cell;

	foreach(cell, level->columns)
	{
		Column *column = lfirst(cell);
		Evidence evidence;

		CHECK_FOR_INTERRUPTS();
		if (column->samples == NIL || (thing != NULL && !resembles(column, thing)) ||
			!is_open(column, level) || column_is_listed(column, level))
			continue;
		evidence = evidence_of(column);
		if (wanted == WANT_ANY || (wanted == WANT_NUMBERS && evidence.any_number) ||
			(wanted == WANT_FRACTIONS && evidence.numbers && !evidence.counts) ||
			(wanted == WANT_COUNTS && evidence.counts))
			found = lappend(found, column);
	}
	return found;
}

static Column *
find_open(const Level *level, const Resemblance *thing, Wanted wanted)
{
	List *found = all_open(level, thing, wanted);

	return found != NIL ? linitial(found) : NULL;
}

List *
doubts_likely_stock(const Mapping *mapping)
{
	List *likely = NIL;
	ListCell *cell;

	foreach(cell, all_open(llast(mapping->levels), NULL, WANT_COUNTS))
	{
		Column *column = lfirst(cell);

		/* "Number in store" is no id. */
		if ((!resembles(column, &of_id) || column_has_word(column, "of|in")) &&
			!column_has_word(column, PRICE_WORDS "|" NOT_THE_PRICE "|" MEASURE_WORDS) &&
			!column_has_word(column, of_stock.unless))
			likely = lappend(likely, column);
	}
	return likely;
}

/* Is the stock one number for each SKU, or for each row? */
static bool
has_plain_stock(const Level *level)
{
	const Use *stock = level_use(level, ROLE_STOCK);

	return stock != NULL && stock->field == NULL && stock->named_by == NULL &&
		   stock->column->objects == 0 && !column_is_listed(stock->column, level);
}

/* A count sheet has what was found beside what the books expected. */
static void
doubt_found(Mapping *mapping, Level *level)
{
	const Use *stock = level_use(level, ROLE_STOCK);
	List *found = all_open(level, &of_found, WANT_COUNTS);
	Column *count = columns_find(level->columns, "count|newcount|finalcount|recount");

	if (found == NIL && count != NULL && is_open(count, level) &&
		evidence_of(count).counts)
		found = list_make1(count);
	if (list_length(found) != 1 || mapping->is_declined[ROLE_STOCK] ||
		(stock != NULL && (stock->is_given || !has_plain_stock(level) ||
						   resembles(stock->column, &of_found))))
		return;
	level->uses[ROLE_STOCK] = NIL;
	use_suggest(mapping, level, ROLE_STOCK, linitial(found), NULL,
				"may be what was counted.");
}

/* A count is of the shelf, and what is called available has them taken off already. */
static void
doubt_reserved(Mapping *mapping, Level *level)
{
	const Use *stock = level_use(level, ROLE_STOCK);
	ListCell *cell;

	if (stock == NULL || mapping->wishes.counts ||
		!lacks(mapping, level, ROLE_RESERVED) ||
		column_has_word(stock->column, "available|avail|sellable|free"))
		return;
	foreach(cell, level->columns)
	{
		Column *column = lfirst(cell);
		Evidence evidence;

		CHECK_FOR_INTERRUPTS();
		if (!resembles(column, &of_reserved) || !is_open(column, level))
			continue;
		evidence = evidence_of(column);
		if (!evidence.any_number || !evidence.any_something)
			continue;
		if (has_plain_stock(level) && !column_is_listed(column, level))
			use_suggest(
				mapping, level, ROLE_RESERVED, column, NULL,
				"looks like units to take off the stock, unless they are off it already.");
		else
		{
			mapping->is_declined[ROLE_RESERVED] = true;
			mapping_doubt(
				mapping, column,
				"looks like reserved units, which are not taken off several locations: take them off in the file first.");
		}
	}
}

/* The first use with a word for availability, or NULL. */
static Use *
find_availability(const Level *level)
{
	ListCell *use;
	ListCell *sample;

	for (Role role = ROLE_STATUS; role <= ROLE_SOLD_OUT; role++)
		foreach(use, level->uses[role])
			foreach(sample, ((Use *) lfirst(use))->column->samples)
			{
				JsonbValue word = jv_string(lfirst(sample));

				if (words_are_of_stock(lfirst(use), &word))
					return lfirst(use);
			}
	return NULL;
}

/* Without a quantity, a word for availability puts a SKU on sale without limit. */
static void
doubt_unlimited(Mapping *mapping, Level *level)
{
	Use *word = find_availability(level);
	List *likely =
		word != NULL && !mapping->by_code ? doubts_likely_stock(mapping) : NIL;
	const char *why =
		"may be the quantity, without which what is available has no limit.";
	ListCell *cell;

	if (list_length(likely) == 1)
		use_suggest(mapping, llast(mapping->levels), ROLE_STOCK, linitial(likely), NULL,
					why);
	else if (likely != NIL)
	{
		mapping->may_hide_stock = true;
		foreach(cell, likely)
			mapping_doubt(mapping, lfirst(cell), why);
	}
	else if (
		word != NULL && !word->is_given && mapping->format->specs == NULL &&
		column_rank(
			word->column,
			"available|instock|disponible|disponivel|disponível|disponibile|lieferbar") >=
			0 &&
		column_is_binary(word->column))
	{
		use_drop(level, word);
		use_suggest(
			mapping, level, ROLE_STOCK, word->column, NULL,
			"has only 0 and 1, which may be units. If 1 means on sale without limit, map it to \"available\".");
	}
}

/* What a platform's export lacks is under no other name in it. */
static void
doubt_missing_stock(Mapping *mapping)
{
	bool may_be_unlimited =
		!mapping->wishes.untracked && !mapping->wishes.counts &&
		(mapping->format->specs == NULL || mapping->format->layout == LAYOUT_FEED);
	ListCell *cell;

	if (mapping->is_declined[ROLE_STOCK] || mapping_has(mapping, ROLE_STOCK))
		return;
	foreach(cell, all_open(llast(mapping->levels), &of_movement, WANT_COUNTS))
		use_suggest(
			mapping, llast(mapping->levels), ROLE_FIELD, lfirst(cell), NULL,
			"looks like a change of stock, which is not read: record that with adjust_stock().");
	foreach(cell, mapping->levels)
		if (may_be_unlimited && !mapping->may_hide_stock &&
			!mapping_has(mapping, ROLE_STOCK))
			doubt_unlimited(mapping, lfirst(cell));
}

/* Where a file has only a "salePrice", that is the price. */
static void
doubt_missing_price(Mapping *mapping)
{
	ListCell *cell;

	foreach(cell, mapping->levels)
	{
		Level *level = lfirst(cell);
		Use *sale = level_use(level, ROLE_SALE_PRICE);
		Column *column = find_open(level, &of_price, WANT_NUMBERS);

		if (column == NULL && sale != NULL)
		{
			column = sale->column;
			use_drop(level, sale);
		}
		if (column == NULL && level == llast(mapping->levels) &&
			!mapping_has(mapping, ROLE_PRICE))
			column = find_open(level, NULL, WANT_FRACTIONS);
		if (column != NULL)
			use_suggest(mapping, level, ROLE_PRICE, column, NULL, "may be the price.");
	}
}

/* Returns whether there is now a key, by which a sheet's rows can be compared. */
bool
doubts_find_key(Mapping *mapping)
{
	Level *top = mapping->top;
	const Use *code = level_use(top, ROLE_CODE);
	const Use *barcode = level_field(top, "barcode");
	Column *column;

	if (top->uses[ROLE_ID] != NIL || mapping->by_code ||
		(mapping->format->layout != LAYOUT_ROWS && !mapping_is_json(mapping)))
		return false;
	column = code != NULL ? code->column : find_open(top, &of_id, WANT_ANY);
	if (column == NULL)
		column = barcode != NULL ? barcode->column : find_open(top, NULL, WANT_ANY);
	if (column == NULL)
		mapping_doubt(mapping, NULL, "Nothing in the file tells products apart.");
	else if (mapping->wishes.whole_products || !level_has_skus(top))
		use_suggest(mapping, top, ROLE_ID, column, NULL, "may be the product's id.");
	else
		use_suggest(mapping, top, ROLE_CODE, column, NULL, "may be the SKU's code.");
	return top->uses[ROLE_ID] != NIL;
}

/* A list of pairs, such as [{"group": "Colour", "choice": "Red"}]. */
static void
doubt_pairs(Mapping *mapping, Level *level, Column *list)
{
	Column *name = member_of_words(list, NULL, true);
	Column *value = name != NULL ? member_of_words(list, name, false) : NULL;
	Use *whole = level_use(level, ROLE_ATTR);

	if (value == NULL ||
		(whole != NULL && (whole->column != list || whole->is_given ||
						   (naming_is_among(PAIR_NAMES, name->kept_as) &&
							naming_is_among(PAIR_VALUES, value->kept_as)))))
		return;
	if (whole != NULL)
		use_drop(level, whole);
	use_suggest(mapping, level, ROLE_ATTR, value, NULL, "looks like attributes.")
		->named_by = name;
}

/* Of the columns that tell SKUs apart, the one with the shortest words. */
static Column *
likely_attr(const Mapping *mapping, const Level *level)
{
	Column *best = NULL;
	size_t shortest = SIZE_MAX;
	ListCell *cell;

	foreach(cell, level->columns)
	{
		Column *column = lfirst(cell);
		size_t len;

		if (list_length(column->samples) < 2 || column->twins_differ < mapping->twins ||
			!is_open(column, level) || column_is_listed(column, level) ||
			column_has_word(column, PRICE_WORDS "|cost|id|image|url|date|at"))
			continue;
		len = strlen(linitial(column->samples)) + strlen(lsecond(column->samples)) +
			  (evidence_of(column).numbers ? MAX_NAME_BYTES : 0);
		if (len < shortest)
		{
			best = column;
			shortest = len;
		}
	}
	return best;
}

/* Two SKUs of a product need an attribute that differs.  Or they are two products. */
static void
doubt_twins(Mapping *mapping, Level *level)
{
	Column *attr = likely_attr(mapping, level);
	Use *code = level->uses[ROLE_CODE] != NIL ? level_use(level, ROLE_CODE) :
												level_field(level, "barcode");
	Column *place = find_open(level, &of_location, WANT_ANY);

	if (place != NULL && mapping->twins > 0 && place->twins_differ == mapping->twins &&
		(code == NULL || code->column->twins_differ == 0) && has_plain_stock(level) &&
		lacks(mapping, level, ROLE_LOCATION))
		use_suggest(mapping, level, ROLE_LOCATION, place, NULL,
					"may be the location of a row's stock.");
	else if (mapping->has_no_ids && code != NULL &&
			 code->column->twins_differ == mapping->twins &&
			 (attr == NULL || evidence_of(attr).numbers))
	{
		level->uses[ROLE_ID] = NIL;
		use_suggest(mapping, level, ROLE_ID, code->column, NULL,
					"may be the product's id, since several rows have one name.");
	}
	else if (attr != NULL)
		use_suggest(mapping, level, ROLE_ATTR, attr,
					naming_attr(attr->name) == NULL || naming_means_name(attr->name) ?
						"variant" :
						NULL,
					"may be the attribute that tells a product's SKUs apart.");
}

static void
doubt_attrs(Mapping *mapping, Level *level)
{
	ListCell *cell;

	foreach(cell, level != mapping->top ? level->list->members : NIL)
		if (((Column *) lfirst(cell))->lists > 0 &&
			!((Column *) lfirst(cell))->is_consumed)
			doubt_pairs(mapping, level, lfirst(cell));
	if (!mapping->wishes.whole_products || mapping->is_declined[ROLE_ATTR])
		return;
	if (mapping_is_json(mapping) ?
			level != mapping->top && level->list->objects > level->list->lists &&
				level->uses[ROLE_ATTR] == NIL :
			mapping->twins > 0 &&
				(level->uses[ROLE_ATTR] == NIL || !mapping->wishes.skip_errors))
		doubt_twins(mapping, level);
}

/* Beside a sale price, the plain "names" need no word for a sale. */
static void
doubt_sale_dates(Mapping *mapping, Level *level, Role role, const Resemblance *thing,
				 const char *names)
{
	Column *column;

	if (level->uses[ROLE_SALE_PRICE] == NIL || !lacks(mapping, level, role))
		return;
	if ((column = find_open(level, thing, WANT_ANY)) == NULL)
		column = columns_find(level->columns, names);
	if (column != NULL && column->samples != NIL && is_open(column, level))
		use_suggest(mapping, level, role, column, NULL, "looks like a sale's date.");
}

void
doubts_find(Mapping *mapping)
{
	ListCell *cell;

	if (mapping->wishes.whole_products && !mapping_has(mapping, ROLE_PRICE))
		doubt_missing_price(mapping);

	/* From within, since a product's quantity beside its variants' is only their sum.
	 */
	for (int i = list_length(mapping->levels) - 1; i >= 0; i--)
	{
		Level *level = list_nth(mapping->levels, i);

		if (mapping->wishes.counts)
			doubt_found(mapping, level);
		foreach(cell, level->columns)
		{
			CHECK_FOR_INTERRUPTS();
			if (is_open(lfirst(cell), level))
				doubt_column(mapping, level, lfirst(cell));
		}
		doubt_reserved(mapping, level);
		doubt_sale_dates(mapping, level, ROLE_SALE_START, &of_sale_start,
						 "start|starts|startdate|from|fromdate|datefrom|von");
		doubt_sale_dates(mapping, level, ROLE_SALE_END, &of_sale_end,
						 "end|ends|enddate|to|todate|dateto|until|bis");
		doubt_attrs(mapping, level);
	}
	if (mapping_is_json(mapping))
		doubts_find_key(mapping);
	doubt_missing_stock(mapping);
}
