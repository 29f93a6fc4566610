/*
 * page.h
 *		One page of a search: its sort, where it starts, and its rows.
 */
#ifndef SKU_STORE_PAGE_H
#define SKU_STORE_PAGE_H

#include "document/offer.h"
#include "search/search.h"

#define DEFAULT_PAGE_SIZE 20
#define MAX_PAGE_SIZE 1000

/* For a statement with search_ranked_condition(). */
#define RANK "sku_store.price_rank(search_keys, $1, doc, $2)"
#define IN_STOCK "sku_store.match_in_stock(search_keys, $1, doc, $2)"

typedef enum SortKind
{
	SORT_BY_ID,
	SORT_BY_PRICE,
	SORT_BY_STOCK,
	SORT_BY_FIELD,
	SORT_BY_SCORE
} SortKind;

typedef struct SortTerm
{
	SortKind kind;
	char *path;
	bool descending;
} SortTerm;

static inline bool
sort_is_by_key(const SortTerm *term)
{
	return term->kind == SORT_BY_FIELD || term->kind == SORT_BY_SCORE;
}

/*
 * A sort, split by how each term is served.  Take in_stock, price, name, brand.  A
 * leading in_stock divides the products into two "halves", read one after the other.
 * The next term, price, is the "head": an index may return a half sorted by it.  The
 * rest, name and brand, are "keyed": joined into one string of bytes that breaks ties.
 */
typedef struct PageSort
{
	List *terms;			/* of SortTerm * */
	const SortTerm *halves; /* or NULL */
	const SortTerm *head;
	List *keyed;  /* the terms after the head, and the head too if it is a field or the
					 score */
	bool plain;	  /* text sorts without its case and accents */
	bool ranked;  /* some term is about the matching SKUs */
	bool highest; /* a product's price is that of its dearest matching SKU */
} PageSort;

/*
 * A place in a sort.  Rows compare by half, rank and key, where used, and then by id.
 */
typedef struct Position
{
	uint8 half;
	Price rank;
	bytea *key;
	uint8 indexed_bytes; /* how much of the key the head's index holds */
	char *id;
} Position;

typedef struct PageRequest
{
	Search search;
	PageSort sort;
	int size;
	Position *after; /* NULL for the first page */
	uint8 half;		 /* the one being read */
} PageRequest;

typedef struct PageRow
{
	Position position;
	Datum doc; /* maybe toasted */
	int64 version;
} PageRow;

/* sort.c: "sort" is NULL for the default */
extern PageSort sort_parse(const JsonbValue *sort, const Search *search);
extern char *sort_key_sql(const PageSort *sort, Args *args);

/* page.c: lists are of PageRow *, and last until SPI_finish() */
extern int page_size_check(int64 size);
extern List *page_rows(const PageRequest *page);
extern Select page_first_select(const PageRequest *page);

/* page.c: for the sorts below.  A statement selects id, doc and version first. */
extern char *page_condition(const PageRequest *page, KeyScope scope,
							bool sorted_by_price, Args *args);
extern bool page_may_keep_plan(const PageRequest *page);
extern const KeyFilter *page_estimable_filter(const PageRequest *page,
											  const Select *select);
extern List *page_fetch(const PageRequest *page, const Select *select);

/* cursor.c */
extern text *cursor_encode(const PageSort *sort, const Position *position);
extern Position *cursor_decode(const PageSort *sort, const char *cursor);

/* price_sort.c */
extern Select price_sort_select(const PageRequest *page);
extern List *price_sort_rows(const PageRequest *page);

/* field_sort.c */
extern Select field_sort_select(const PageRequest *page);
extern List *field_sort_rows(const PageRequest *page);

/* score_sort.c */
extern List *score_sort_rows(const PageRequest *page);

#endif /* SKU_STORE_PAGE_H */
