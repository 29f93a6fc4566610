/*
 * draft.h
 *		A product on its way from a file to the catalog.
 */
#ifndef SKU_STORE_DRAFT_H
#define SKU_STORE_DRAFT_H

#include "formats/cell.h"
#include "import/draft/report.h"

typedef enum Truth
{
	UNSAID,
	SAYS_NO,
	SAYS_YES
} Truth;

/* What a file says of a SKU to which it gives no quantity. */
typedef enum Uncounted
{
	UNCOUNTED_NOTHING,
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
	Truth backorders;	/* does the file sell it beyond its stock? */
	bool has_location;	/* so it may have more rows */
	bool has_only_sale; /* its price is a sale's, and the file has no regular one */
	bool has_made_id;	/* for want of a code */
} SkuNote;

/*
 * A product as the file has it, under our names.  A SKU has "stock" only if the file
 * gives it: units, an object of them by location, or null for untracked.
 */
typedef struct Draft
{
	Report *report;
	int line;
	const char *id; /* or NULL */
	JsonbValue doc;
	List *notes; /* of SkuNote *; it may end early, if the rest have nothing to note */
	List *hoisted; /* of char *: the fields that came from all of its SKUs */
	bool faulty;
	bool is_of_codes; /* its rows named SKUs, and no product */
} Draft;

/* A fault keeps the product out. */
#define draft_fault(draft, line, hint, ...)                                            \
	((draft)->faulty = true,                                                           \
	 report_add((draft)->report, &(draft)->report->errors,                             \
				(Remark){line, (draft)->id, psprintf(__VA_ARGS__), hint}))
#define draft_warn(draft, line, ...)                                                   \
	report_warning((draft)->report, line, (draft)->id, __VA_ARGS__)

/* Its "skus", or NULL; whether that is an array; how many it has, and one of them. */
#define draft_skus(draft) jv_edit_field(&(draft)->doc, "skus")
#define draft_has_list(draft) (draft_skus(draft) && jv_is_array(draft_skus(draft)))
#define draft_count(draft) value_count(draft_skus(draft))
#define draft_sku(draft, index) jv_edit_element(draft_skus(draft), index)

/* Is false, as a layout's "build" is for what is no product. */
#define draft_leave_out(draft, type)                                                   \
	(draft_warn(                                                                       \
		 draft, (draft)->line,                                                         \
		 "the %s product was left out, because it has no SKU of its own to sell",      \
		 type),                                                                        \
	 false)

extern bool draft_has_attrs(const JsonbValue *sku);
extern SkuNote draft_note(const Draft *draft, int sku_index);
extern SkuNote *draft_edit_note(Draft *draft, int sku_index);
extern void draft_hoist_shared_fields(Draft *draft);

#endif /* SKU_STORE_DRAFT_H */
