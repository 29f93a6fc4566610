/*
 * doubts.h
 *		What a file may mean by the columns that no table knows.
 *
 * A resemblance never acts.  It refuses the file, even with "skip", and suggests the
 * entry for "fields" that would settle it.
 */
#ifndef SKU_STORE_DOUBTS_H
#define SKU_STORE_DOUBTS_H

#include "import/mapping/mapping.h"

/* What a column's samples, its shape and its name show. */
typedef enum Fact
{
	ALL_NUMBERS = 1 << 0,
	ALL_COUNTS = 1 << 1, /* whole, and too short for codes; or such as "10+" */
	ALL_TRUTHS = 1 << 2,
	ALL_BITS = 1 << 3,	   /* 0 and 1, which may be numbers, or no and yes */
	ALL_STATUSES = 1 << 4, /* other than yes and no */
	ANY_NUMBER = 1 << 5,
	ANY_COUNT = 1 << 6,
	ANY_OTHER_NUMBER = 1 << 7,
	ANY_THING = 1 << 8, /* other than the ways in which files say "none" */
	ANY_AMOUNT = ANY_NUMBER | ANY_THING,
	ANY_UNSOLD = 1 << 9, /* a "no", or such a status */
	ANY_ROW_TYPE = 1 << 10,
	ANY_NULL = 1 << 11,
	ANY_OBJECT = 1 << 12,
	ANY_LIST = 1 << 13,
	DATED = 1 << 14,
	VARIED = 1 << 15,
	NESTED = 1 << 16,
	FOREIGN = 1 << 17, /* within such a thing as a brand, whose flags are its own */
	LIKE_STOCK = 1 << 18,

	/* Of the mapping so far.  These can only bar a rule. */
	TAKEN = 1 << 19,	/* another column has the role */
	FLAGGED = 1 << 20,	/* by a platform, whose own status is complete */
	AS_PRICE = 1 << 21, /* it has the price's values */
	OUTER = 1 << 22,	/* its level has variants within it */
	HAS_ATTRS = 1 << 23,
	HAS_STOCK = 1 << 24,
	NO_SALE = 1 << 25,
	COUNTING = 1 << 26,
	NOT_BY_CODE = 1 << 27
} Fact;

/*
 * A column is like this if its name has one of "words" and one of "with", but none of
 * "unless"; or is one of "names".  It must have all facts of "needs" and none of
 * "barred".  What is left out asks nothing.
 */
typedef struct Lookalike
{
	Role role; /* to suggest; ROLE_FIELD keeps it as it is, and ROLE_NONE only warns */
	int needs;
	int barred;
	const char *words;
	const char *with;
	const char *unless;
	const char *names;
	const char *why;
} Lookalike;

#define PRICE_WORDS                                                                    \
	"price|prices|preis|prix|precio|preço|preco|prezzo|prijs|cena|pris|fiyat|giá|"   \
	"цена|价|價|価|가격|판매가|netto|brutto"
#define SALE_WORDS                                                                     \
	"sale|special|promo|promotion|offer|discount|discounted|deal|oferta|offerta|"      \
	"promocional|promoção|promocao|promocyjna|aktion|aktions|angebot|actie|促销|"  \
	"活动|特价|折扣|优惠|秒杀|セール"
#define NOT_THE_PRICE                                                                  \
	"min|max|member|wholesale|history|cost|purchase|compare|old|original|was|ek|tax|"  \
	"shipping|metafields|currency|成本|进货|采购|会员|批发|原价"
#define MOVED_WORDS                                                                    \
	"received|delivered|shipped|returned|ordered|added|adjustment|change|delta|入库|出库"
#define ID_WORDS                                                                       \
	"id|no|nr|number|code|ref|reference|item|article|key|model|código|codigo|codice|" \
	"kod|编号|编码"

#define has_facts(column, wanted) (((column)->facts & (wanted)) == (wanted))

/* facts.c: an open column is not yet used, nor within something that is */
extern void facts_find(Level *level);
extern bool resembles(const Column *column, const Lookalike *like);
extern bool is_open(const Column *column, const Level *level);
extern List *open_columns(const Level *level, const Lookalike *like);  /* none listed */
extern Column *open_column(const Level *level, const Lookalike *like); /* or NULL */
extern Column *member_of_words(const Column *list, const Column *other, bool of_attr);

/* doubt_stock.c */
extern const char *doubt_location(const Column *column);
extern bool doubt_has_plain_stock(const Level *level);
extern List *doubt_likely_stock(const Mapping *mapping); /* of Column * */
extern void doubt_stock(Level *level);
extern void doubt_reserved(Level *level);
extern void doubt_unlimited(Level *level);

/* doubt_identity.c, lookalikes.c */
extern void doubt_attrs(Level *level);
extern void doubts_find(Mapping *mapping);

/* refuse.c: if the file is unclear, or lacks what its options need */
extern void mapping_refuse_unfit(Mapping *mapping, bool is_empty);

#endif /* SKU_STORE_DOUBTS_H */
