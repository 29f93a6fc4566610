/*
 * lines.h
 *		A line: some units of one SKU, and the answer that was given for them.
 */
#ifndef SKU_STORE_LINES_H
#define SKU_STORE_LINES_H

#include "nodes/pg_list.h"

#include "document/state.h"
#include "table/table.h"

#define MAX_ORDER_LINES 10000

typedef enum Outcome
{
	OUTCOME_OK,
	OUTCOME_INSUFFICIENT_STOCK,
	OUTCOME_NOT_FOR_SALE,
	OUTCOME_NO_SUCH_PRODUCT,
	OUTCOME_NO_SUCH_SKU,
	OUTCOME_CONFLICT,
	OUTCOME_PRICE_CHANGED,
	OUTCOME_NO_SUCH_ORDER,
	OUTCOME_EXPIRED,
	OUTCOME_CANCELLED
} Outcome;

typedef struct Line
{
	char *product_id;
	char *sku_id;
	char *identity;			/* if set, it names the SKU, whatever the code is now */
	int64 quantity;			/* of an adjustment, the change */
	Numeric expected_price; /* or NULL */
	int64 written_off;		/* units of a return that do not go back on sale */
	bool was_shipped;		/* a return is of shipped units only */
	int location;			/* or ANY_LOCATION */
	const char *location_code;

	/* What an order remembers.  The units that it has kept are promised or shipped. */
	int64 returned;
	int64 promised;
	int64 taken;		 /* of the shipped ones, those that left a tracked shelf */
	struct Line *placed; /* the line before its first amendment, or NULL */

	Outcome outcome;
	int64 version; /* 0 if the product was not found */
	Numeric price; /* NULL if the SKU was not found */
	int32 stock;
	SkuStatus status;
	int64 held; /* of the SKU, by all orders */
	int64 backordered;
	int64 shipped;	 /* in the answer of ship_order() */
	JsonbValue from; /* an object of the units taken by location, or jbvNull */
} Line;

/* The row that a call with lines returns. */
typedef struct LinesAnswer
{
	Outcome outcome;
	List *lines;
	bool replayed;
} LinesAnswer;

/* Which of a line's fields go into its JSON: one of the first two, and any others. */
typedef int LineFormat;

#define LINE_QUESTION 0		 /* product_id, sku_id, quantity, and any conditions */
#define LINE_ANSWER (1 << 0) /* the first three, outcome, price, stock, any "from" */
#define LINE_BACKORDERED (1 << 1)
#define LINE_SHIPPED (1 << 2)
#define LINE_PROGRESS (1 << 3) /* returned, and shipped as the order counts it */
#define LINE_STATUS (1 << 4)   /* status and version */
#define LINE_CHANGE (1 << 5)   /* "change" in the place of "quantity" */
#define LINE_IDENTITY (1 << 6)
#define LINE_MEMORY (1 << 7) /* all else that an order remembers */

#define LINE_SOLD (LINE_ANSWER | LINE_BACKORDERED)

/* Which fields a caller's lines may have. */
typedef enum LinesPurpose
{
	LINES_TO_BUY,
	LINES_TO_RETURN,
	LINES_TO_SHIP,
	LINES_TO_ADJUST
} LinesPurpose;

static inline int64
line_kept(const Line *sold)
{
	return sold->quantity - sold->returned;
}

static inline int64
line_shipped(const Line *sold)
{
	return line_kept(sold) - sold->promised;
}

static inline Line *
line_as_placed(Line *sold)
{
	return sold->placed ? sold->placed : sold;
}

/*
 * Lists of lines are sorted bytewise by product and SKU.  They name a SKU once, but for
 * a caller's lines that differ in their location or in "was_shipped".
 */

/* lines.c */
extern const char *outcome_name(Outcome outcome);
extern Line *line_new(char *product_id, char *sku_id, int64 quantity);
extern Line *line_copy(const Line *line);
extern Line *line_part(const Line *sold, int64 quantity); /* a new one for its SKU */
extern bool prices_differ(Numeric a, Numeric b);		  /* false if either is NULL */
extern void line_describe_sku(Line *line, const Sku *sku);
extern void line_judge_sale(Line *line, const Sku *sku, const Units *units, Stage to,
							int64 count);
extern void line_add_from(Line *line, const char *location, int64 count);
extern bool lines_name_one_sku(const Line *a, const Line *b);
extern Line *lines_find(List *lines, const Line *sought); /* or NULL */
extern List *lines_combine(List *unsorted);
extern Outcome lines_outcome(List *lines); /* the first refusal, or ok */

/* lines_input.c */
extern List *lines_from_caller(const Catalog *catalog, Jsonb *input,
							   LinesPurpose purpose);

/* lines_json.c */
extern List *lines_from_record(Jsonb *record);
extern Jsonb *lines_to_jsonb(List *lines, LineFormat format);

/* lines_json.c: finishes SPI, and returns the row */
extern Datum lines_call_end(FunctionCallInfo fcinfo, LinesAnswer answer,
							LineFormat format);

#endif /* SKU_STORE_LINES_H */
