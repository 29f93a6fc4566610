/*
 * doubt_stock.c
 *		The columns that may be quantities, or units to take off them.
 */
#include "postgres.h"

#include "import/mapping/doubts.h"

#define STOCK_WORDS                                                                       \
	"stock|stocks|qty|quantity|quantities|inventory|hand|onhand|available|avail|units|"   \
	"left|remaining|balance|qnt|qtd|qtde|qte|qté|qta|qtà|quantité|quantite|quantità|" \
	"quantita|quantidade|cantidad|existencia|existencias|inventario|estoque|giacenza|"    \
	"magazzino|bestand|lagerbestand|lager|menge|anzahl|voorraad|aantal|stok|ilość|"     \
	"stan|lượng|kho|остаток|количество|库存|庫存|在庫|数量|재고"
#define RESERVED_WORDS                                                                 \
	"reserved|committed|allocated|reserviert|reservado|reservados|réservé|"          \
	"riservato|gereserveerd|预占|占用|锁定|引当"
#define DAMAGED_WORDS                                                                    \
	"damaged|defective|faulty|broken|spoiled|expired|quarantine|quarantined|unsellable|" \
	"unsaleable|unfulfillable|beschädigt|defekt|dañados|endommagés|次品|破损"
#define NO_UNITS "price|value|date|at|until|by|for|id|days|minutes|metafields"
#define SELLABLE_WORDS "available|avail|sellable|free"
#define NOT_THE_STOCK                                                                  \
	"min|minimum|minimal|max|maximum|low|safety|threshold|alert|reorder|order|cart|"   \
	"per|sold|step|increment|code|id|date|value|price|cost|forecast|forecasted|"       \
	"incoming|outgoing|prevista|metafields|预警|上限|下限|" RESERVED_WORDS             \
	"|" DAMAGED_WORDS "|" MOVED_WORDS

/* "Net qty" is mostly what a pack holds, but may be the stock if nothing else is. */
#define PACK_WORDS "net|pack|box|case|color|colour|size|sizes"

/* Whole numbers that count no units.  Mongoose gives each document a "__v". */
#define MEASURE_WORDS                                                                  \
	"weight|grams|width|height|length|depth|year|rating|ratings|stars|review|"         \
	"reviews|views|likes|position|rank|sort|priority|version|v|days|months|percent|"   \
	"vat|is|has|featured"
#define OTHER_WORDS PACK_WORDS "|name|title|description|brand|category"
#define NO_QUANTITY NOT_THE_STOCK "|" PRICE_WORDS "|" NOT_THE_PRICE "|" MEASURE_WORDS

#define RANK_SUGGESTED PG_INT32_MAX

/* "count" suggests stock only as a whole name: "review count" does not. */
static const Lookalike like_stock = {
	ROLE_STOCK,
	ANY_NUMBER,
	0,
	STOCK_WORDS,
	.unless = NOT_THE_STOCK "|" PACK_WORDS,
	.names =
		"count|pcs|pieces|saldo|beholdning|stück|stk|unidades|piezas|pezzi|stuks|szt|adet"};
static const Lookalike like_reserved = {
	ROLE_RESERVED, ANY_AMOUNT, 0, RESERVED_WORDS "|held|hold", .unless = NO_UNITS};
static const Lookalike like_damaged = {ROLE_RESERVED, ANY_AMOUNT | ANY_COUNT, 0,
									   DAMAGED_WORDS, .unless = NO_UNITS};
static const Lookalike like_found = {
	.words = "found|counted|actual|physical|ist|istbestand|gezählt|contado|compté|实盘",
	.unless = NOT_THE_STOCK "|" PACK_WORDS "|" MEASURE_WORDS
							"|at|by|last|previous|expected|system|difference",
	.names = "count|newcount|finalcount|recount",
	.needs = ALL_COUNTS};

/* "leeds" for "Stock Leeds" and "Leeds reserved" */
const char *
doubt_location(const Column *column)
{
	const char *ours = STOCK_WORDS "|" RESERVED_WORDS "|" DAMAGED_WORDS;
	char *words = name_snake(column->name);
	char *first = strchr(words, '_');
	char *last = strrchr(words, '_');

	if (first != NULL && name_is_among(ours, pnstrdup(words, first - words)))
		return first + 1;
	if (last != NULL && name_is_among(ours, last + 1))
		*last = '\0';
	return words;
}

/* Is the stock one number for each SKU, or for each row? */
bool
doubt_has_plain_stock(const Level *level)
{
	const Use *stock = level_use(level, ROLE_STOCK);

	return stock != NULL && stock->field == NULL && stock->named_by == NULL &&
		   stock->column->objects == 0 && !stock->column->is_listed;
}

/* A count sheet has what was found beside what the books expected. */
static void
doubt_found(Level *level)
{
	const Use *stock = level_use(level, ROLE_STOCK);
	Column *found = open_column(level, &like_found);

	if (found == NULL ||
		(stock != NULL && (stock->is_given || !doubt_has_plain_stock(level) ||
						   column_has_word(stock->column, like_found.words))))
		return;
	level->uses[ROLE_STOCK] = NIL;
	use_suggest(level, ROLE_STOCK, found, "may be what was counted.");
}

/* "New qty" beside "Qty", or "Free stock" beside "Stock" */
static bool
supersedes(const Level *level, const Column *column, const Column *other)
{
	const char *words = level->mapping->wishes->counts ? "new" : "new|" SELLABLE_WORDS;

	return (column->facts & ALL_COUNTS) &&
		   (!(column->facts & ALL_TRUTHS) ||
			column_has_word(column, "stock|qty|quantity")) &&
		   column_has_word(column, words) && !column_has_word(column, MEASURE_WORDS) &&
		   !column_has_word(other, words) && !columns_have_same_samples(column, other);
}

/* Quantities may be in a list of locations, and several columns are likely such too. */
static void
doubt_quantities(Level *level, Column *column)
{
	Use *first = level_use(level, ROLE_STOCK);
	Use *use;

	column->facts |= LIKE_STOCK;
	if (doubt_has_plain_stock(level) && !column->is_listed &&
		(!first->is_given || first->rank == RANK_SUGGESTED))
	{
		if (supersedes(level, first->column, column))
			return;
		if (supersedes(level, column, first->column))
		{
			level->uses[ROLE_STOCK] = NIL;
			first = NULL;
		}
	}
	if (first != NULL ?
			first->rank != RANK_SUGGESTED :
			!level_has_skus(level) && mapping_has(level->mapping, ROLE_STOCK))
	{
		if (first != NULL && (column->facts & ANY_THING) && !column->is_listed)
			mapping_warn(level->mapping, "\"%s\" does not count as stock",
						 clipped(column->name));
		return;
	}
	use = use_suggest(level, ROLE_STOCK, column, "looks like stock.");
	use->rank = RANK_SUGGESTED;
	if (column->is_listed)
		use->named_by = member_of_words(column->parent, column, false);
	if (first != NULL)
	{
		first->field = doubt_location(first->column);
		use->field = doubt_location(column);
	}
}

void
doubt_stock(Level *level)
{
	if (level->mapping->is_declined[ROLE_STOCK])
		return;
	if (level->mapping->wishes->counts)
		doubt_found(level);
	foreach_ptr(Column, column, level->columns)
		if (resembles(column, &like_stock) && is_open(column, level))
			doubt_quantities(level, column);
}

/*
 * A count is of the shelf, so reserved units belong in it, but damaged ones do not.
 * What is called available has both taken off already.
 */
void
doubt_reserved(Level *level)
{
	const Use *first = level_use(level, ROLE_STOCK);
	bool seeks_reserved =
		!level->mapping->wishes->counts && level->uses[ROLE_RESERVED] == NIL;

	if (first == NULL || level->mapping->is_declined[ROLE_RESERVED] ||
		column_has_word(first->column, SELLABLE_WORDS))
		return;
	foreach_ptr(Column, column, level->columns)
	{
		const char *location;
		Use *use;

		if (!((seeks_reserved && resembles(column, &like_reserved)) ||
			  resembles(column, &like_damaged)) ||
			!is_open(column, level))
			continue;
		use = use_suggest(
			level, ROLE_RESERVED, column,
			"looks like units to take off the stock, unless they are off it already.");
		location = doubt_location(column);
		foreach_ptr(Use, stock, level->uses[ROLE_STOCK])
		{
			CHECK_FOR_INTERRUPTS();
			if (stock->field != NULL && strcmp(stock->field, location) == 0)
				use->field = location;
		}
	}
}

/* Whole numbers, even among words, under a heading that may mean stock; or a "Qty". */
List *
doubt_likely_stock(const Mapping *mapping)
{
	static const Lookalike like = {.unless = NO_QUANTITY};
	static const Lookalike kinds[] = {
		{.needs = ANY_COUNT, .words = STOCK_WORDS},
		{.barred = ANY_NUMBER | ALL_TRUTHS, .words = "qty|quantity"},
		{.needs = ANY_COUNT, ANY_OTHER_NUMBER, .unless = OTHER_WORDS "|" ID_WORDS},
		/* "Number in store" is no id. */
		{.needs = ANY_COUNT, ANY_OTHER_NUMBER, "of|in", .unless = OTHER_WORDS}};
	List *likely = NIL;

	foreach_ptr(Column, column, open_columns(llast(mapping->levels), &like))
		for (size_t i = 0; i < lengthof(kinds); i++)
			if (resembles(column, &kinds[i]) &&
				(likely == NIL || llast(likely) != column))
				likely = lappend(likely, column);
	return likely;
}

/* The first use with a word for availability, or NULL. */
static Use *
find_availability(const Level *level)
{
	for (Role role = ROLE_STATUS; role <= ROLE_SOLD_OUT; role++)
		foreach_ptr(Use, use, level->uses[role])
			foreach_ptr(char, sample, use->column->samples)
				if (words_are_of_stock(use, jv_string(sample)))
					return use;
	return NULL;
}

/*
 * Without a quantity, a word for availability puts a SKU on sale without limit.  But
 * what a platform's export lacks is under no other name in it.
 */
void
doubt_unlimited(Level *level)
{
	const char *why =
		"may be the quantity, without which what is available has no limit.";
	Mapping *mapping = level->mapping;
	bool is_platform = mapping->format->specs != NULL;
	Use *word = find_availability(level);
	List *likely;

	if (word == NULL || mapping->wishes->untracked || mapping->wishes->counts ||
		(is_platform && mapping->format->layout != LAYOUT_FEED) ||
		mapping->may_hide_stock || mapping->is_declined[ROLE_STOCK] ||
		mapping_has(mapping, ROLE_STOCK))
		return;
	likely = mapping->by_code ? NIL : doubt_likely_stock(mapping);
	mapping->may_hide_stock = list_length(likely) > 1;
	for (int i = 0; mapping->may_hide_stock && i < list_length(likely); i++)
		mapping_doubt(mapping, list_nth(likely, i), why);
	if (list_length(likely) == 1)
		use_suggest(llast(mapping->levels), ROLE_STOCK, linitial(likely), why);
	else if (
		likely == NIL && !word->is_given && !is_platform &&
		has_facts(word->column, ALL_BITS | ANY_THING) &&
		column_is(
			word->column,
			"available|instock|disponible|disponivel|disponível|disponibile|lieferbar"))
	{
		use_drop(word);
		use_suggest(
			level, ROLE_STOCK, word->column,
			"has only 0 and 1, which may be units. If 1 means on sale without limit, map it to \"available\".");
	}
}
