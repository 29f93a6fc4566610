/*
 * settle.c
 *		Comparing a product with the stored one that it replaces.
 *
 * Every save comes here: put_product(), the update calls and imports when they
 * normalise, and plain SQL through the catalog's triggers.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/settle.h"
#include "support/string_map.h"

#define SAVE_HINT                                                                      \
	"Save it with sku_store.put_product(), which keeps the live stock, and change stock with sku_store.set_stock()."

#define SAME_CODE 1
#define SAME_ATTRS 2

typedef struct Matching
{
	const Sku **matches;
	int score;
	bool is_exact; /* each pair has both its code and its attrs */
} Matching;

static bool
agrees(const SkuFields *given, const Sku *stored, int how)
{
	return (!(how & SAME_CODE) || jv_equal(&given->value[SKU_ID], &stored->sku_id)) &&
		   (!(how & SAME_ATTRS) || jv_equal(&given->value[SKU_ATTRS], &stored->attrs));
}

static bool
same_identity(const Sku *a, const Sku *b)
{
	const char *identities[] = {sku_identity(a), sku_identity(b)};

	return identities[0] && identities[1] && strcmp(identities[0], identities[1]) == 0;
}

static int
score_pair(const SkuFields *given, const Sku *stored, bool kept_place)
{
	return 4 + 2 * same_identity(&(Sku){.state = given->state}, stored) + kept_place;
}

/* A SKU has mostly kept its place, so the search starts there. */
static Matching
match_by(const SkuFields *given, int count, const SkuList *stored, int first,
		 int second)
{
	const int passes[] = {SAME_CODE | SAME_ATTRS, first, second};
	Matching matching = {palloc0(count * sizeof(Sku *)), .is_exact = true};
	bool *taken = palloc0(stored->count * sizeof(bool));

	for (size_t pass = 0; pass < lengthof(passes); pass++)
		for (int i = 0; i < count; i++)
		{
			CHECK_FOR_INTERRUPTS();
			for (int step = 0; step < stored->count && !matching.matches[i]; step++)
			{
				int place = (i + step) % stored->count;
				const Sku *sku = &stored->skus[place];

				if (taken[place] || !agrees(&given[i], sku, passes[pass]))
					continue;
				taken[place] = true;
				matching.matches[i] = sku;
				matching.score += score_pair(&given[i], sku, place == i);
				matching.is_exact &= pass == 0;
			}
		}
	return matching;
}

/*
 * A SKU may change its code or its attrs.  Where SKUs pass these on to each other, we
 * take the reading that keeps more SKUs, more identities and more places.
 */
const Sku **
skus_match(const JsonbValue *skus, const SkuList *stored)
{
	int count = jv_length(skus);
	SkuFields *given;
	JvScan scan = jv_scan(skus);
	JsonbValue sku;
	Matching by_code;
	Matching by_attrs;

	if (stored->count == 0)
		return palloc0(count * sizeof(Sku *));
	given = palloc(count * sizeof(SkuFields));
	for (int i = 0; jv_next(&scan, NULL, &sku); i++)
		given[i] = sku_fields(&sku);

	by_code = match_by(given, count, stored, SAME_CODE, SAME_ATTRS);
	if (by_code.is_exact)
		return by_code.matches;
	by_attrs = match_by(given, count, stored, SAME_ATTRS, SAME_CODE);
	return by_attrs.score >= by_code.score ? by_attrs.matches : by_code.matches;
}

void
sku_state_stock(const Sku *sku, Units *units, int64 stock)
{
	if (!units_state(units, stock))
		ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				errmsg("SKU \"%.*s\" cannot have a stock of %lld",
					   JV_FORMAT(&sku->sku_id), (long long) stock),
				errdetail("Its backorder_limit of %lld alone gives it more.",
						  (long long) units->backorder_limit),
				errhint("Lower that with sku_store.update_skus(), or set the status "
						"\"off_shelf\"."));
}

static bool
is_edit(StockRule rule)
{
	return rule == EDIT_STOCK || rule == ADD_TO_STOCK;
}

static void
refuse_stale_copy(const JsonbValue *product, const Sku *given, const Sku *stored,
				  const char *hint)
{
	JsonbValue id = product_id(product);

	if (sku_moves(stored) == 0 ||
		(same_identity(given, stored) && sku_moves(given) == sku_moves(stored)))
		return;
	ereport(
		ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
		errmsg("stale copy of product \"%.*s\" would change the stock of SKU \"%.*s\"",
			   JV_FORMAT(&id), JV_FORMAT(&stored->sku_id)),
		errdetail("The stock has moved since the copy was read."), errhint("%s", hint));
}

static void
set_state(JsonbValue *product, int index, const Sku *given, JsonbValue state)
{
	if (jv_same_bytes(&given->state, &state))
		return;
	if (state.type == jbvNull)
		jv_remove(product_edit_sku(product, index), STATE_FIELD);
	else
		jv_set(product_edit_sku(product, index), STATE_FIELD, state);
}

/* With another code and other attrs it is a new SKU, but must not revive sold units. */
static void
refuse_stale_heir(const JsonbValue *product, const Sku *heir, const Sku *stored,
				  const Sku **matches, int count)
{
	for (int i = 0; i < count; i++)
		if (matches[i] == stored)
			return;
	if (heir->stock != stored->stock)
		refuse_stale_copy(
			product, heir, stored,
			"Read the product again, or change the SKU's code and its attrs one at a time.");
}

/*
 * An edit may put back a SKU, or a whole product, that was taken out.  Its state must
 * be of this product, and no other SKU's.  Returns the product's identity, or NULL.
 */
static const char *
judge_newcomers(JsonbValue *product, const SkuList *given, const Sku **matches,
				const SkuList *stored, const char *kin, StockRule rule)
{
	StringMap *known = NULL;

	for (int i = 0; i < given->count; i++)
	{
		char *identity = sku_identity(&given->skus[i]);
		int *number; /* of the stored SKU that has it, from 1; -1 for a newcomer */

		if (matches[i] != NULL || given->skus[i].state.type == jbvNull)
			continue;
		if (known == NULL)
		{
			known = string_map_create();
			for (int j = 0; j < stored->count; j++)
				if (sku_identity(&stored->skus[j]) != NULL)
					*string_map_enter(known, sku_identity(&stored->skus[j])) = j + 1;
		}
		number = identity ? string_map_enter(known, identity) : NULL;
		if (number != NULL && *number > 0)
			refuse_stale_heir(product, &given->skus[i], &stored->skus[*number - 1],
							  matches, given->count);
		if (is_edit(rule) && number != NULL && *number == 0 &&
			(kin ? identity_is_of(identity, kin) : identity_fits_id(identity, product)))
		{
			*number = -1;
			kin = identity;
		}
		else
			set_state(product, i, &given->skus[i], jv_null());
	}
	return kin;
}

static void
follow_stock(JsonbValue *product, int index, int32 stock, const Sku *stored,
			 StockRule rule)
{
	Units units;

	sku_units(stored, &units);
	if (stock == STOCK_UNTRACKED)
		units.tracked = false;
	else if (rule == ADD_TO_STOCK && units.tracked && stock > stored->stock)
		units_move(&units, STAGE_GONE, STAGE_FREE, ANY_LOCATION, stock - stored->stock);
	else if (rule == ADD_TO_STOCK && units.tracked)
		sku_state_stock(stored, &units, units_stock(&units) + stock - stored->stock);
	else
		sku_state_stock(stored, &units, stock);

	/* Moves are counted from the stock that the SKU has.  The given status stays. */
	jv_set(product_edit_sku(product, index), "stock",
		   stored->stock == STOCK_UNTRACKED ? jv_null() : jv_integer(stored->stock));
	product_set_units(product, index, &units);
}

/* A new SKU that takes a renamed one's first code must not take its history too. */
static void
part_lineages(JsonbValue *product, const SkuList *given, const Sku **matches)
{
	for (int i = 0; i < given->count; i++)
	{
		JsonbValue lineage = matches[i] ? sku_lineage(matches[i]) : jv_null();

		if (matches[i] == NULL || jv_equal(&lineage, &given->skus[i].sku_id))
			continue;
		for (int j = 0; j < given->count; j++)
			if (matches[j] == NULL && jv_equal(&lineage, &given->skus[j].sku_id))
				product_set_lineage(
					product, j,
					*jv_edit_field(product_edit_state(product, j, NULL), "id"));
	}
}

void
product_settle(JsonbValue *product, const JsonbValue *stored, StockRule rule)
{
	JsonbValue skus = product_skus(product);
	SkuList before;
	SkuList given;
	const Sku **matches;
	const char *kin;

	if (stored == NULL && !product_has_state(product))
		return;
	before = product_read_skus(stored);
	given = product_read_skus(product);
	matches = skus_match(&skus, &before);
	kin = judge_newcomers(product, &given, matches, &before,
						  stored ? product_identity(stored) : NULL, rule);

	for (int i = 0; i < given.count; i++)
		if (matches[i] != NULL)
			set_state(product, i, &given.skus[i], matches[i]->state);

	/* The product stays the same one, even if none of its SKUs does. */
	if (kin != NULL && product_identity(product) == NULL)
		product_edit_state(product, 0, kin);

	for (int i = 0; i < given.count; i++)
	{
		const Sku *sku = &given.skus[i];

		if (matches[i] == NULL)
			continue;
		if (!jv_equal(&sku->sku_id, &matches[i]->sku_id))
			product_set_lineage(product, i, sku_lineage(matches[i]));
		if (sku->stock == matches[i]->stock)
			continue;
		if (is_edit(rule))
			refuse_stale_copy(product, sku, matches[i], SAVE_HINT);
		follow_stock(product, i, sku->stock, matches[i], rule);
	}
	part_lineages(product, &given, matches);
}
