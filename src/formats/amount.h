/*
 * amount.h
 *		Numbers as people and spreadsheets write them.
 */
#ifndef SKU_STORE_AMOUNT_H
#define SKU_STORE_AMOUNT_H

#include "mb/pg_wchar.h"
#include "utils/numeric.h"

/* What is known of one file's habits.  Start from zeros. */
typedef struct AmountStyle
{
	char declared_mark; /* by the option "decimal" */
	char usual_mark;	/* in files of this kind */
	bool seen_point;	/* as a decimal mark, beyond doubt */
	bool seen_comma;
	bool plain_measures; /* a point in one is never a thousands separator */
	pg_wchar currency;	 /* the first sign that was read, or the letters of a code */
} AmountStyle;

typedef enum AmountResult
{
	AMOUNT_OK,
	AMOUNT_ASSUMED, /* read with the usual mark, for want of any evidence */
	AMOUNT_INVALID,
	AMOUNT_AMBIGUOUS, /* 1,234 or 1.234 */
	AMOUNT_OTHER_CURRENCY
} AmountResult;

typedef enum AmountKind
{
	AMOUNT_MEASURE,
	AMOUNT_COUNT, /* is expected to be whole */
	AMOUNT_MONEY, /* may have a currency's sign or code */
	AMOUNT_PRICE  /* the same, but the usual mark is never assumed */
} AmountKind;

extern const char *const amount_problems[]; /* by result: the end of a sentence */

/* Notes which decimal mark the text proves, if any. */
extern void amount_observe(AmountStyle *style, const char *text);

/* Sets *result for AMOUNT_OK and AMOUNT_ASSUMED. */
extern AmountResult amount_read(AmountStyle *style, const char *text, AmountKind kind,
								Numeric *result);

extern Numeric amount_divide(Numeric number, int divisor); /* without trailing zeros */
extern Numeric amount_less(Numeric number, Numeric off, bool is_percent);
extern Numeric amount_round(Numeric number, int decimals);
extern int amount_compare(Numeric a, Numeric b);
extern bool amount_is_zero(Numeric number); /* false for NULL */

#endif /* SKU_STORE_AMOUNT_H */
