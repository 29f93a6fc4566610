/*
 * draft.h
 *		A product on its way from a file to the catalog.
 */
#ifndef SKU_STORE_DRAFT_H
#define SKU_STORE_DRAFT_H

#include "import/draft/report.h"

/* What a file says of a SKU to which it gives no quantity. */
typedef enum Uncounted
{
	UNCOUNTED_NOTHING,
	UNCOUNTED_TRACKED,
	UNCOUNTED_SHARED,	 /* its product has one quantity for all of its SKUs */
	UNCOUNTED_AVAILABLE, /* whether it can be had, which leaves a new SKU untracked */
	UNCOUNTED_EXPORTED	 /* the same, and as export() writes an untracked SKU */
} Uncounted;

#define NOT_GIVEN (-1)

/* What is known of a draft's SKU, and is no field of it. */
typedef struct SkuNote
{
	int line;
	int32 safety_stock;	   /* or NOT_GIVEN */
	int32 backorder_limit; /* or NOT_GIVEN */
	Uncounted uncounted;
	bool has_location; /* so it may have more rows */
	bool says_backorders;
	bool is_backordered; /* the file sells it beyond its stock */
	bool has_only_sale;	 /* its price is a sale's, and the file has no regular one */
	bool has_made_id;	 /* for want of a code */
} SkuNote;

/*
 * A product as the file has it, under our names.  A SKU has "stock" only if the file
 * gives it: units, an object of them by location, or null for untracked.
 */
typedef struct Draft
{
	Report *report;
	Origin origin;
	JsonbValue doc;
	List *notes; /* of SkuNote *; it may end early, if the rest have nothing to note */
	List *hoisted; /* of char *: the fields that came from all of its SKUs */
	bool faulty;
	bool is_of_codes; /* its rows named SKUs, and no product */
} Draft;

/* draft.c */
extern bool draft_is_blank(const JsonbValue *value); /* which may be NULL */
extern bool draft_has_attrs(const JsonbValue *sku);
extern SkuNote draft_note(const Draft *draft, int sku_index);
extern SkuNote *draft_edit_note(Draft *draft, int sku_index);
extern Origin draft_sku_origin(const Draft *draft, int sku_index);
extern JsonbValue *draft_skus(Draft *draft); /* an open array, or NULL */
extern void draft_fault(Draft *draft, int line, const char *hint, const char *format,
						...) pg_attribute_printf(4, 5);
extern void draft_hoist_shared_fields(Draft *draft);
extern void draft_lower_fields(Draft *draft, const List *names);
extern void draft_add_listed(JsonbValue *pairs, JsonbValue name, JsonbValue value);

#endif /* SKU_STORE_DRAFT_H */
