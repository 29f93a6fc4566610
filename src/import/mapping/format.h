/*
 * format.h
 *		The tables that say what the names in a file mean.
 */
#ifndef SKU_STORE_IMPORT_FORMAT_H
#define SKU_STORE_IMPORT_FORMAT_H

/* What a column can be for.  given.c has the names that the option "fields" uses. */
typedef enum Role
{
	ROLE_ID,
	ROLE_SKUS,
	ROLE_CODE,
	ROLE_PRICE,

	ROLE_STOCK,
	ROLE_RESERVED, /* units on hand that are not for sale */
	ROLE_LOCATION,
	ROLE_SAFETY_STOCK,
	ROLE_BACKORDER_LIMIT,
	ROLE_TRACKED,
	ROLE_BACKORDER,

	ROLE_STATUS,
	ROLE_PUBLISHED,
	ROLE_HIDDEN,
	ROLE_AVAILABLE,
	ROLE_SOLD_OUT,

	ROLE_SALE_PRICE,
	ROLE_DISCOUNT,
	ROLE_DISCOUNT_PERCENT,
	ROLE_SALE_START,
	ROLE_SALE_END,
	ROLE_SALE_PERIOD,
	ROLE_ON_SALE,

	ROLE_ATTR,
	ROLE_FIELD,

	/* Only some layouts have a use for these. */
	ROLE_TYPE,
	ROLE_PARENT,
	ROLE_CHILDREN,
	ROLE_STORE_VIEW,
	ROLE_PAIRS,
	ROLE_IMAGE_ALT,

	ROLE_IGNORED
} Role;

#define ROLES (ROLE_IGNORED + 1)

/* Do all columns in the role count, and not just the best? */
static inline bool
role_takes_many(Role role)
{
	return role == ROLE_RESERVED || (role >= ROLE_STATUS && role <= ROLE_SOLD_OUT) ||
		   role == ROLE_ATTR || role == ROLE_FIELD || role == ROLE_IGNORED;
}

/* How the text for a ROLE_FIELD is read. */
typedef enum FieldType
{
	AS_VALUE, /* a number or a boolean, if it plainly is one */
	AS_JSON,
	AS_TEXT,
	AS_CODE,
	AS_MONEY,
	AS_LIST,	/* between commas, or the format's separator */
	AS_ELEMENT, /* of a list that several rows or columns fill */
	AS_GRAMS,
	AS_WEIGHT /* in the unit that the header has in brackets */
} FieldType;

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
 * Lists of names stand between "|", the best first, as naming_compact() spells them:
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
	FieldType type;

	/* The column with each value's attribute or location. */
	const char *named_by;

	/* A column whose "yes" says that this one does not count in that row. */
	const char *unless;

	/* Cells beside the usual words.  For stock, "no" is untracked, and "yes" is 0. */
	const char *yes;
	const char *no;
} Spec;

/* How the rows or objects of a file make products. */
typedef enum Layout
{
	LAYOUT_ROWS, /* a row for each SKU */
	LAYOUT_FEED,
	LAYOUT_SHOPIFY,
	LAYOUT_WOOCOMMERCE,
	LAYOUT_MAGENTO,
	LAYOUT_JSON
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
	const char *advice;
} Format;

/* platforms.c: in the order of detection, and ending with a NULL name */
extern const Format formats[];

/* usual.c */
extern const Spec usual_specs[];

/* woocommerce.c */
#define WOOCOMMERCE_TYPE "type|类型|typ|tipo|тип|tür"
#define WOOCOMMERCE_ID "id|kimlik"
#define WOOCOMMERCE_CODE "sku|ugs|artikelnummer|артикул|stokkodusku"
#define WOOCOMMERCE_PRICE                                                              \
	"regularprice|常规售价|tarifrégulier|regulärerpreis|preço|preçonormal|"    \
	"базоваяцена|precionormal|normalfiyat"

extern const Spec woocommerce_specs[];

#endif /* SKU_STORE_IMPORT_FORMAT_H */
