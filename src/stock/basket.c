/*
 * basket.c
 *		Locking several products, and writing those that changed.
 *
 * Nothing is written before every line has been judged, so a refused order has
 * nothing to undo and needs no subtransaction.
 */
#include "postgres.h"

#include "lib/qunique.h"
#include "miscadmin.h"

#include "stock/basket.h"

typedef struct BasketItem
{
	const char *id;
	bool found;
	bool skipped;
	StoredProduct stored;
	JsonbValue product; /* open once it has changed */
} BasketItem;

typedef struct Note
{
	const char *product_id;
	Sku sku;
	LedgerEntry entry;
} Note;

struct Basket
{
	Catalog catalog;
	List *notes; /* for the ledger, with the next write */
	int count;
	BasketItem items[FLEXIBLE_ARRAY_MEMBER];
};

static int
compare_items(const void *a, const void *b)
{
	return strcmp(((const BasketItem *) a)->id, ((const BasketItem *) b)->id);
}

static BasketItem *
item_of(const Basket *basket, const Line *line)
{
	BasketItem sought = {.id = line->product_id};

	return bsearch(&sought, basket->items, basket->count, sizeof(BasketItem),
				   compare_items);
}

static bool
locked_by_another(const Catalog *catalog, const char *id)
{
	Args args = {0};
	StoredProduct stored;

	args_add_text(&args, id);
	return statement_run(psprintf("SELECT 1 FROM %s WHERE id OPERATOR(pg_catalog.=) $1 "
								  "FOR NO KEY UPDATE SKIP LOCKED",
								  catalog->name),
						 &args) == 0 &&
		   catalog_read_product(catalog, id, &stored);
}

static void
lock_item(const Catalog *catalog, BasketItem *item, ShouldWait should_wait)
{
	if (should_wait && locked_by_another(catalog, item->id) && !should_wait(catalog))
		item->skipped = true;
	else if (catalog_lock_product(catalog, item->id, &item->stored))
	{
		item->found = true;
		item->product = jv_root(item->stored.doc);
	}
}

Basket *
basket_lock(const Catalog *catalog, List *lines, ShouldWait should_wait)
{
	Basket *basket =
		palloc0(offsetof(Basket, items) + list_length(lines) * sizeof(BasketItem));
	ListCell *cell;

	basket->catalog = *catalog;
	foreach(cell, lines)
		basket->items[basket->count++].id = ((Line *) lfirst(cell))->product_id;
	qsort(basket->items, basket->count, sizeof(BasketItem), compare_items);
	basket->count =
		qunique(basket->items, basket->count, sizeof(BasketItem), compare_items);

	for (int i = 0; i < basket->count; i++)
		lock_item(catalog, &basket->items[i], should_wait);
	return basket;
}

bool
basket_skipped_any(const Basket *basket, List *lines)
{
	ListCell *cell;

	foreach(cell, lines)
		if (item_of(basket, lfirst(cell))->skipped)
			return true;
	return false;
}

Catalog *
basket_catalog(Basket *basket)
{
	return &basket->catalog;
}

bool
basket_pick(Basket *basket, Line *line, Pick *pick)
{
	BasketItem *item = item_of(basket, line);

	CHECK_FOR_INTERRUPTS();
	pick->product = &item->product;
	pick->index = item->found ? product_find_identity(pick->product, line->identity,
													  line->sku_id, &pick->sku) :
								-1;
	if (pick->index < 0)
	{
		line->outcome = item->found ? OUTCOME_NO_SUCH_SKU : OUTCOME_NO_SUCH_PRODUCT;
		return false;
	}
	sku_units(&pick->sku, &pick->units);
	line_describe_sku(line, &pick->sku);
	return true;
}

/*
 * The line keeps its price, though a sale window may have turned since it was
 * judged.
 */
void
basket_store(Line *line, Pick *pick)
{
	Numeric price = line->price;

	product_set_units(pick->product, pick->index, &pick->units);
	pick->sku = product_sku(pick->product, pick->index);
	line_describe_sku(line, &pick->sku);
	line->price = price;
}

void
basket_note(Basket *basket, const Line *line, const Pick *pick, LedgerEntry entry)
{
	Note *note = palloc(sizeof(Note));

	*note = (Note){line->product_id, pick->sku, entry};
	basket->notes = lappend(basket->notes, note);
}

void
basket_move(Basket *basket, Line *line, Pick *pick, Stage from, Stage to, int64 count)
{
	Units before = pick->units;
	LedgerEntry unseen = {line->location, .is_note = true};

	if (count == 0 || from == to)
		return;

	/* A late count must know of units that the document's shelf did not gain or lose.
	 */
	unseen.shelved = -units_move(&pick->units, from, to, line->location, count);
	if (!before.tracked)
	{
		unseen.moved = count * ((to == STAGE_FREE) - (from == STAGE_FREE));
		unseen.shelved = count * (stage_is_on_shelf(to) - stage_is_on_shelf(from));
	}
	if (unseen.moved != 0 || unseen.shelved != 0)
		basket_note(basket, line, pick, unseen);

	for (int i = 0; i < before.locations; i++)
		if (pick->units.at[i] < before.at[i] &&
			catalog_location_code(&basket->catalog, i))
			line_add_from(line, catalog_location_code(&basket->catalog, i),
						  before.at[i] - pick->units.at[i]);
	if (!units_equal(&before, &pick->units))
		basket_store(line, pick);
}

void
basket_write(Basket *basket)
{
	const Companion *ledger =
		basket->notes != NIL ? ledger_open(&basket->catalog) : NULL;
	ListCell *cell;

	foreach(cell, ledger ? basket->notes : NIL)
	{
		const Note *note = lfirst(cell);

		ledger_append(ledger, note->product_id, &note->sku, &note->entry);
	}
	basket->notes = NIL;

	for (int i = 0; i < basket->count; i++)
	{
		BasketItem *item = &basket->items[i];
		Jsonb *doc;

		if (!item->found || item->product.type == jbvBinary)
			continue;
		doc = jv_to_jsonb(&item->product);
		item->product = jv_root(doc);
		item->stored.version =
			catalog_write_product(&basket->catalog, item->id, &item->stored, doc);
		item->stored.doc = doc;
	}
}

int64
basket_version(const Basket *basket, const Line *line)
{
	return item_of(basket, line)->stored.version;
}
