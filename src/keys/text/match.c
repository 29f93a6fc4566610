/*
 * match.c
 *		Which of a product's SKUs the search box finds.
 *
 * A word that names some SKU, as its code or its attribute's value, holds for such SKUs
 * alone, even if the product's name has it too.  If that leaves no SKU, the name
 * counts again: "black decker yellow" finds the yellow one of a drill's two colours.
 */
#include "postgres.h"

#include "document/offer.h"
#include "keys/text/query.h"

typedef struct SkuWords
{
	WordSet covered;
	WordSet naming;
	bool matches;
} SkuWords;

typedef struct Coverage
{
	WordSet by_product;
	SkuWords *skus;
} Coverage;

static void
note_hit(const TextHit *hit, void *context)
{
	Coverage *coverage = context;

	if (hit->value->sku == NO_SKU)
		coverage->by_product |= hit->covers;
	else
	{
		coverage->skus[hit->value->sku].covered |= hit->covers;
		coverage->skus[hit->value->sku].naming |= hit->names;
	}
}

/* Returns whether any matches.  The words in "reserved" must name the SKU. */
static bool
mark_matches(const TextQuery *query, const Coverage *coverage, int nskus,
			 WordSet reserved)
{
	bool any = false;

	for (SkuWords *sku = coverage->skus; sku < coverage->skus + nskus; sku++)
	{
		sku->matches = ((coverage->by_product | sku->covered) &
						(~reserved | sku->naming)) == word_set_range(0, query->nwords);
		any |= sku->matches;
	}
	return any;
}

static void
judge_skus(const TextQuery *query, const Coverage *coverage, int nskus)
{
	WordSet naming = 0;

	for (int i = 0; i < nskus; i++)
		naming |= coverage->skus[i].naming;
	if (!mark_matches(query, coverage, nskus, naming) && naming != 0)
		(void) mark_matches(query, coverage, nskus, 0);
}

SkuSet
text_skus_in_keys(const TextQuery *query, const SearchKeys *keys, SkuSet present)
{
	SkuWords skus[SKU_SET_CAPACITY];
	Coverage coverage = {.skus = memset(skus, 0, keys->nskus * sizeof(SkuWords))};
	SkuSet matching = NO_SKUS;

	hits_in_keys(query, keys, present, note_hit, &coverage);
	judge_skus(query, &coverage, keys->nskus);
	for (int i = 0; i < keys->nskus; i++)
	{
		if (skus[i].matches)
			matching = sku_set_or(matching, sku_set_of(i));
	}
	return sku_set_and(matching, present);
}

static bool
keep_matching(JsonbValue *product, const TextQuery *query, const List *fields)
{
	JsonbValue skus = product_skus(product);
	JvScan scan = jv_scan(&skus);
	Coverage coverage = {.skus = palloc0(scan.length * sizeof(SkuWords))};
	JsonbValue kept = jv_array();
	JsonbValue sku;

	hits_in_product(query, product, fields, note_hit, &coverage);
	judge_skus(query, &coverage, scan.length);
	for (int i = 0; jv_next(&scan, NULL, &sku); i++)
	{
		if (coverage.skus[i].matches)
			jv_append(&kept, sku);
	}
	if (jv_length(&kept) == 0)
		return false;
	if (jv_length(&kept) < scan.length)
	{
		*product = jv_copy_level(product);
		jv_set(product, "skus", kept);
	}
	return true;
}

bool
product_keep_found(JsonbValue *product, const TextQuery *query, const List *fields)
{
	return product_keep_listed(product) &&
		   (query == NULL || keep_matching(product, query, fields));
}
