/*
 * format.h
 *		The tables that say what the names in a file mean.
 */
#ifndef SKU_STORE_IMPORT_FORMAT_H
#define SKU_STORE_IMPORT_FORMAT_H

#include "formats/cell.h"

/* What a column can be for, and the name for that in the option "fields". */
#define EACH_ROLE(X)                                                                   \
	X(ROLE_NONE, NULL)                                                                 \
	X(ROLE_ID, "_id")                                                                  \
	X(ROLE_SKUS, "skus")                                                               \
	X(ROLE_CODE, "sku_id")                                                             \
	X(ROLE_PRICE, "price")                                                             \
	X(ROLE_STOCK, "stock")                                                             \
	X(ROLE_RESERVED, "reserved") /* units on hand that are not for sale */             \
	X(ROLE_LOCATION, "location")                                                       \
	X(ROLE_SAFETY_STOCK, "safety_stock")                                               \
	X(ROLE_BACKORDER_LIMIT, "backorder_limit")                                         \
	X(ROLE_TRACKED, "tracked")                                                         \
	X(ROLE_BACKORDER, "backorder")                                                     \
	X(ROLE_STATUS, "status")                                                           \
	X(ROLE_PUBLISHED, "published")                                                     \
	X(ROLE_HIDDEN, "hidden")                                                           \
	X(ROLE_AVAILABLE, "available")                                                     \
	X(ROLE_SOLD_OUT, "sold_out")                                                       \
	X(ROLE_SALE_PRICE, "sale_price")                                                   \
	X(ROLE_DISCOUNT, "discount_amount")                                                \
	X(ROLE_DISCOUNT_PERCENT, "discount_percent")                                       \
	X(ROLE_SALE_START, "sale_starts")                                                  \
	X(ROLE_SALE_END, "sale_ends")                                                      \
	X(ROLE_SALE_PERIOD, "sale_period")                                                 \
	X(ROLE_ON_SALE, "on_sale")                                                         \
	X(ROLE_ATTR, "attrs")                                                              \
	X(ROLE_FIELD, NULL)                                                                \
	/* Only some layouts have a use for these. */                                      \
	X(ROLE_TYPE, "type")                                                               \
	X(ROLE_PARENT, "parent")                                                           \
	X(ROLE_CHILDREN, NULL)                                                             \
	X(ROLE_STORE_VIEW, NULL)                                                           \
	X(ROLE_PAIRS, NULL)                                                                \
	X(ROLE_IMAGE_ALT, NULL)                                                            \
	X(ROLE_IGNORED, NULL)

#define ROLE_CONSTANT(role, name) role,
typedef enum Role
{
	EACH_ROLE(ROLE_CONSTANT) ROLES
} Role;

/* Do all columns in the role count, and not just the best? */
static inline bool
role_takes_many(Role role)
{
	return role == ROLE_RESERVED || (role >= ROLE_STATUS && role <= ROLE_SOLD_OUT) ||
		   role == ROLE_ATTR || role == ROLE_FIELD || role == ROLE_IGNORED;
}

static inline bool
role_is_money(Role role)
{
	return role == ROLE_PRICE || role == ROLE_SALE_PRICE || role == ROLE_DISCOUNT;
}

typedef enum SpecFlag
{
	/* Where the names apply.  With none of these, they apply everywhere. */
	IN_SHEET = 1 << 0,
	IN_PRODUCT = 1 << 1,
	IN_VARIANT = 1 << 2,

	OF_PRODUCT = 1 << 3,	/* the field describes the product */
	KEPT = 1 << 4,			/* the column stays as a field too */
	FALLBACK = 1 << 5,		/* for rows in which better columns are blank */
	ON_HAND = 1 << 6,		/* units with the reserved ones; the best for a count */
	FILLED_IS_YES = 1 << 7, /* and blank is no */
	LITERAL = 1 << 8,		/* a sale price of 0, or at the regular price, is meant */
	MAY_LIST_CHOICES = 1 << 9, /* such as "S, M, L", which is no attribute's value */
	DATE_IS_YES = 1 << 10
} SpecFlag;

/*
 * Lists of names stand between "|", the best first, as name_compact() spells them:
 * in lower case and run together, with "#" for a number.  A "*" at the end stands for
 * any more words, which in a column of stock name its location.
 */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the tables' order */
typedef struct Spec
{
	Role role;
	const char *names;
	int flags;
	const char *field; /* of ours, or the attribute */
	CellType type;	   /* of a field */

	/* The column with each value's attribute or location. */
	const char *named_by;

	/* A column whose "yes" says that this one does not count in that row. */
	const char *unless;

	/* Cells beside the usual words.  For stock, "no" is untracked, and "yes" is 0. */
	const char *yes;
	const char *no;
} Spec;

/* How a file makes products.  Those after JSON know by themselves what the id is. */
typedef enum Layout
{
	LAYOUT_ROWS, /* a row for each SKU */
	LAYOUT_JSON,
	LAYOUT_FEED,
	LAYOUT_SHOPIFY,
	LAYOUT_WOOCOMMERCE,
	LAYOUT_MAGENTO
} Layout;

typedef enum FormatFlag
{
	USUAL_TERMS = 1 << 0, /* the usual names for stock, status and sales apply too */
	USUAL_NAMES = 1 << 1 | USUAL_TERMS, /* all of them do */
	OBEYS_SOLD_OUT = 1 << 2, /* a SKU so marked is not for sale, whatever its units */
	BLANK_IS_UNTRACKED = 1 << 3,
	ONLY_COUNTS = 1 << 4 /* its other columns only say which SKU is meant */
} FormatFlag;

#define MAX_MARKS 3

typedef struct Format
{
	const char *name; /* for the option "format"; or the platform's, if it is refused */
	Layout layout;
	int flags;
	const Spec *specs; /* ends with NULL names; or NULL */

	/* A file has this format if it has a name of each mark, and none of "unless". */
	const char *marks[MAX_MARKS];
	const char *unless;

	char separator;		/* of a list in one cell */
	const char *remark; /* a warning for each such file */
	const char *trap;	/* why the format is refused; or NULL */
	const char *advice; /* or NULL, to make a plain sheet of it */
} Format;

/* Do the usual names for the role apply in the format? */
static inline bool
format_borrows(const Format *format, Role role)
{
	int needed = role >= ROLE_PRICE && role <= ROLE_ON_SALE ? USUAL_TERMS : USUAL_NAMES;

	return (format->flags & needed) == needed;
}

/* platforms.c: in the order of detection, and ending with a NULL name */
extern const Format formats[];

/* usual.c */
extern const Spec usual_specs[];

#endif /* SKU_STORE_IMPORT_FORMAT_H */
