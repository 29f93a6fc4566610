/*
 * product.h
 *		The product document: its rules, and what the functions forgive.
 */
#ifndef SKU_STORE_PRODUCT_H
#define SKU_STORE_PRODUCT_H

#include "jsonb/jv.h"
#include "support/compat.h"

#define MAX_ID_BYTES 255
#define MAX_SKUS 2048
#define MAX_STOCK PG_INT32_MAX

/* A Price counts ten-thousandths, so that every valid price is an integer. */
typedef int64 Price;

#define PRICE_DECIMALS 4
#define MAX_PRICE INT64CONST(999999999999999999)

#define STOCK_UNTRACKED (-1)
#define STOCK_INVALID (-2)

/* From the most sellable to the least. */
typedef enum SkuStatus
{
	STATUS_IN_STOCK,
	STATUS_OUT_OF_STOCK,
	STATUS_OFF_SHELF
} SkuStatus;

#define STATUS_COUNT 3

/* The fixed fields of a SKU as they were given, in jsonb's order. */
typedef enum SkuField
{
	SKU_ATTRS,
	SKU_PRICE,
	SKU_STOCK,
	SKU_ID,
	SKU_STATUS
} SkuField;

#define SKU_FIELD_COUNT 5

/* What the extension keeps in a SKU for itself; see state.h. */
#define STATE_FIELD "_sku_store"

typedef struct SkuFields
{
	bool present[SKU_FIELD_COUNT];
	JsonbValue value[SKU_FIELD_COUNT];
	JsonbValue state;
} SkuFields;

/* The fixed fields of one SKU of a valid product. */
typedef struct Sku
{
	JsonbValue whole;
	JsonbValue sku_id;
	JsonbValue attrs;
	Numeric price;
	int32 stock; /* or STOCK_UNTRACKED */
	SkuStatus status;
	JsonbValue state; /* jbvNull if it has none */
} Sku;

typedef struct SkuList
{
	int count;
	Sku *skus;
} SkuList;

/* An error not yet raised, so that an import can report many at once. */
typedef struct Problem
{
	int sqlstate;
	char *message;
	char *detail; /* or NULL */
	char *hint;	  /* or NULL */
} Problem;

/* What becomes of the stock of a SKU that is already stored. */
typedef enum StockRule
{
	KEEP_LIVE_STOCK, /* though a number starts the tracking of an untracked SKU */
	REPLACE_STOCK,
	EDIT_STOCK,	 /* replaced too, but not by a copy from before it last moved */
	ADD_TO_STOCK /* edited, and what it gains pays off a shortfall first */
} StockRule;

/* product.c: these raise an error if what they read is not as in a product */
extern JsonbValue product_id(const JsonbValue *product);
extern JsonbValue product_skus(const JsonbValue *product);
extern int product_find_sku(const JsonbValue *product, const char *sku_id, int len,
							Sku *sku); /* its index, or -1 */
extern Sku product_sku(const JsonbValue *product, int sku_index);
extern SkuList product_read_skus(const JsonbValue *product); /* none for NULL */
extern JsonbValue *product_edit_sku(JsonbValue *product, int sku_index);
extern SkuFields sku_fields(const JsonbValue *sku);
extern Sku sku_read(const JsonbValue *value);
extern Price sku_price(const Sku *sku);
extern const char *status_name(SkuStatus status);
extern bool status_parse(const JsonbValue *value, SkuStatus *status);
extern SkuStatus status_following(SkuStatus status, int32 stock);

/* number.c */
extern bool number_is_short(Numeric number);				  /* at most 320 digits */
extern bool number_to_integer(Numeric number, int64 *result); /* whole, under 10^18 */
extern bool number_to_price(Numeric number, Price *result);	  /* a valid price */
extern int32 number_to_stock(const JsonbValue *value);		  /* or STOCK_INVALID */
extern Numeric price_to_number(Price price);

/* validate.c */
extern bool product_check(const JsonbValue *product, Problem *problem);
extern bool sku_check(const JsonbValue *sku, Problem *problem);
extern bool attrs_check(const JsonbValue *attrs, Problem *problem);

/* problem.c */
pg_noreturn extern void problem_raise(const Problem *problem);

/*
 * normalize.c: the valid product that "input" means, or NULL and a problem.
 * "stored" is the product that it replaces, or NULL.  "input" is left alone.
 */
extern Jsonb *product_normalize(const JsonbValue *input, const JsonbValue *stored,
								StockRule stock_rule, Problem *problem);

/* normalize.c: the same for attributes alone, or for a stored SKU's new ones */
extern Jsonb *attrs_normalize(const JsonbValue *input, Problem *problem);
extern Jsonb *attrs_normalize_for(const Sku *stored, const JsonbValue *input,
								  Problem *problem);

/* normalize.c: a string, number or boolean as an attribute's value; else NULL */
extern char *attr_value_spelling(const JsonbValue *value);

/* revision.c */
extern char *product_revision(const JsonbValue *product);

#endif /* SKU_STORE_PRODUCT_H */
