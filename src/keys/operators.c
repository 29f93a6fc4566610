/*
 * operators.c
 *		Testing and ranking search keys with a key_filter.
 */
#include "postgres.h"

#include "document/offer.h"
#include "filter/sku_conditions.h"
#include "keys/key_filter.h"

PG_FUNCTION_INFO_V1(sku_keys_admit);
PG_FUNCTION_INFO_V1(sku_keys_decide);
PG_FUNCTION_INFO_V1(sku_rank_bound);
PG_FUNCTION_INFO_V1(sku_listing_matches);
PG_FUNCTION_INFO_V1(sku_price_rank);
PG_FUNCTION_INFO_V1(sku_match_in_stock);

static bool
keys_give_rank(const KeyFilter *filter, const SearchKeys *keys)
{
	return filter->ranks_exact && keys->form == KEYS_COMPLETE;
}

static SkuSet
skus_with_status(const SearchKeys *keys, Bytes status)
{
	TermGroup group;
	Bytes value;
	SkuSet skus;

	if (!keys_find_group(keys, TERM_STATUS, NO_NAME, &group))
		return NO_SKUS;
	while (keys_next_term(keys, &group, &value, &skus))
	{
		if (bytes_compare(value, status) == 0)
			return skus;
	}
	return NO_SKUS;
}

SkuSet
keys_listed_skus(const SearchKeys *keys)
{
	return sku_set_minus(sku_set_all(keys->nskus),
						 skus_with_status(keys, bytes_of("off_shelf")));
}

/* product_keep_found(), on keys. */
SkuSet
key_filter_present_skus(const KeyFilter *filter, const SearchKeys *keys)
{
	const TextQuery *text = key_filter_text(filter);

	if (!filter->scope.listed_only)
		return sku_set_all(keys->nskus);
	return text != NULL ? text_skus_in_keys(text, keys, keys_listed_skus(keys)) :
						  keys_listed_skus(keys);
}

/* matching_skus(), on keys. */
SkuSet
key_filter_matching_skus(const KeyFilter *filter, const SearchKeys *keys,
						 SkuSet present)
{
	const KeyNode *conditions =
		(const KeyNode *) ((const char *) filter + filter->conditions_offset);
	SkuSet all = present;
	SkuSet any = NO_SKUS;

	foreach_child(condition, conditions)
	{
		SkuSet satisfying = program_run(condition, keys, present);

		all = sku_set_and(all, satisfying);
		any = sku_set_or(any, satisfying);
	}
	if (!sku_set_is_empty(all))
		return all;
	return !sku_set_is_empty(any) ? any : present;
}

static SkuSet
matching_sku_set(const KeyFilter *filter, const SearchKeys *keys)
{
	return key_filter_matching_skus(filter, keys,
									key_filter_present_skus(filter, keys));
}

/* The exact rank if the keys give it, and otherwise a lower bound. */
Price
key_filter_rank_bound(const KeyFilter *filter, const SearchKeys *keys)
{
	bool descending = filter->scope.descending;
	Price rank = MAX_RANK;
	SkuSet matching;

	if (!keys_give_rank(filter, keys))
		return descending ? -keys->max_price : keys->min_price;

	matching = matching_sku_set(filter, keys);
	for (int i = 0; i < keys->nskus; i++)
	{
		if (sku_set_overlaps(matching, sku_set_of(i)))
			rank = Min(rank, descending ? -keys_price(keys, i) : keys_price(keys, i));
	}
	return rank;
}

/* False only if the product does not match. */
bool
key_filter_admits(const KeyFilter *filter, const SearchKeys *keys)
{
	if (!key_filter_reaches(filter, keys))
		return false;
	if (keys->form == KEYS_SUMMARY)
		return program_may_match_summary(filter->program, keys);
	if (filter->scope.summaries_only ||
		sku_set_is_empty(
			program_run(filter->program, keys, key_filter_present_skus(filter, keys))))
		return false;

	if (key_filter_has_rank_limits(filter) && keys_give_rank(filter, keys))
	{
		Price rank = key_filter_rank_bound(filter, keys);

		return rank >= filter->scope.from_rank && rank <= filter->scope.to_rank;
	}
	return true;
}

Datum
sku_keys_admit(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(
		key_filter_admits(PG_GETARG_KEY_FILTER(1), PG_GETARG_SEARCH_KEYS(0)));
}

Datum
sku_keys_decide(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(PG_GETARG_KEY_FILTER(1)->exact &&
				   PG_GETARG_SEARCH_KEYS(0)->form == KEYS_COMPLETE);
}

Datum
sku_rank_bound(PG_FUNCTION_ARGS)
{
	PG_RETURN_FLOAT8((float8) key_filter_rank_bound(PG_GETARG_KEY_FILTER(1),
													PG_GETARG_SEARCH_KEYS(0)));
}

static bool
keep_found(JsonbValue *product, const KeyFilter *filter)
{
	return product_keep_found(product, key_filter_text(filter),
							  key_filter_text_fields(filter));
}

Datum
sku_listing_matches(PG_FUNCTION_ARGS)
{
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(0));

	PG_RETURN_BOOL(keep_found(&product, PG_GETARG_KEY_FILTER(1)) &&
				   filter_matches(filter_cached_on_one_sku(fcinfo, 2), &product));
}

/*
 * The next two take keys, a key_filter, the document and the filter.  They open
 * the document only if the keys cannot tell.
 */
static Offer
offer_in_document(FunctionCallInfo fcinfo)
{
	const KeyScope *scope = &PG_GETARG_KEY_FILTER(1)->scope;
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(2));
	const Filter *filter = scope->listed_only ? filter_cached_on_one_sku(fcinfo, 3) :
												filter_cached(fcinfo, 3, true)->filter;

	if (scope->listed_only)
		(void) keep_found(&product, PG_GETARG_KEY_FILTER(1));
	return product_offer(&product, matching_skus(sku_conditions(filter), &product),
						 scope->descending);
}

Datum
sku_price_rank(PG_FUNCTION_ARGS)
{
	const SearchKeys *keys = PG_GETARG_SEARCH_KEYS(0);
	const KeyFilter *filter = PG_GETARG_KEY_FILTER(1);
	Price price;

	if (keys_give_rank(filter, keys))
		PG_RETURN_INT64(key_filter_rank_bound(filter, keys));
	price = offer_in_document(fcinfo).price;
	PG_RETURN_INT64(filter->scope.descending ? -price : price);
}

Datum
sku_match_in_stock(PG_FUNCTION_ARGS)
{
	const SearchKeys *keys = PG_GETARG_SEARCH_KEYS(0);
	const KeyFilter *filter = PG_GETARG_KEY_FILTER(1);

	if (keys_give_rank(filter, keys))
		PG_RETURN_BOOL(sku_set_overlaps(matching_sku_set(filter, keys),
										skus_with_status(keys, bytes_of("in_stock"))));
	PG_RETURN_BOOL(offer_in_document(fcinfo).in_stock);
}
