/*
 * search.h
 *		A filter on a catalog, and the SQL that finds its matches by their keys.
 *
 * Every search is plain SQL with the caller's rights, so policies, partitions
 * and parallel plans apply as they would to the caller's own.
 */
#ifndef SKU_STORE_SEARCH_H
#define SKU_STORE_SEARCH_H

#include "tsearch/ts_type.h"

#include "keys/key_filter.h"
#include "table/table.h"

typedef struct Search
{
	Catalog *catalog;
	ArrayType *fields;
	Jsonb *source;
	Filter *filter;
	bool listed_only; /* a listing: no SKU is off_shelf, and conditions hold on one */

	/* From search_with_text(), or NULL.  SKUs that the text does not find do not exist.
	 */
	const TextQuery *text;
	TSQuery entries;	  /* what the index of words narrows by, or NULL */
	WordSet absent_words; /* those that no product has, as that index has shown */
} Search;

/* A statement not yet run. */
typedef struct Select
{
	char *sql;
	Args args;
	bool in_index_order; /* known to be best, so it needs no planning */
} Select;

extern Search search_open(Oid relid, Jsonb *source);
extern Search search_with_filter(const Search *search, Jsonb *source);

/* From the arguments "catalog" and "filter", which most searches begin with. */
extern Search search_from_call(FunctionCallInfo fcinfo);

extern KeyFilter *search_key_filter(const Search *search, KeyScope scope);

/* SQL that holds for the rows that match.  For all of these, "args" must be empty. */
extern char *search_condition(const Search *search, Args *args);

/* The same, which binds the key_filter as $1 and the filter as $2. */
extern char *search_ranked_condition(const Search *search, KeyScope scope,
									 bool sorted_by_price, Args *args);

/* For the rows whose keys are admitted; it does not name the document. */
extern char *search_keys_condition(const Search *search, const KeyFilter *filter,
								   Args *args);

/* The same, in a form that lets the facets' index supply the keys. */
extern char *search_covered_condition(const Search *search, const KeyFilter *filter,
									  Args *args);

/*
 * For the rows that the index of words finds.  Those match whose keys the key_filter
 * admits.  It is bound as $1, and the filter as $2.
 */
extern char *search_words_condition(const Search *search, const KeyFilter *filter,
									Args *args);

/* For the admitted rows that have a summary, and that do or do not match. */
extern char *search_summaries_condition(const Search *search, bool matching,
										Args *args);

/* total.c: needs an SPI connection */
extern int64 search_total(const Search *search);

#endif /* SKU_STORE_SEARCH_H */
