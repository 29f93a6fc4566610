/*
 * sku_conditions.h
 *		Which of a product's SKUs a filter is about.
 *
 * A SKU condition is an $elemMatch on skus, or an operator on a path
 * skus.<field>, outside $not and $nor.  It can be judged on one SKU alone.
 */
#ifndef SKU_STORE_SKU_CONDITIONS_H
#define SKU_STORE_SKU_CONDITIONS_H

#include "nodes/bitmapset.h"

#include "filter/filter.h"

extern bool path_is_sku_field(const FieldPath *path);
extern bool is_sku_condition(const Filter *filter);
extern List *sku_conditions(const Filter *filter);

/* {"skus": [sku]}: a product on which a SKU condition judges that SKU. */
typedef struct LoneSku
{
	JsonbValue sku;
	JsonbPair skus;
	JsonbValue product;
} LoneSku;

extern void lone_sku_init(LoneSku *lone);

/* The SKUs that satisfy all conditions; failing that, any; failing that, all SKUs. */
extern Bitmapset *matching_skus(const List *conditions, const JsonbValue *product);

/* The SKUs for which the filter holds if every SKU condition is judged on that one. */
extern Bitmapset *skus_satisfying(const Filter *filter, const JsonbValue *product);

/*
 * A listing's reading of a filter: its SKU conditions become a single one, so that
 * they hold on the same SKU.  The result shares the filter's leaves.
 */
extern Filter *filter_on_one_sku(Filter *filter);
extern Filter *filter_cached_on_one_sku(FunctionCallInfo fcinfo, int argno);

#endif /* SKU_STORE_SKU_CONDITIONS_H */
