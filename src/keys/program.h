/*
 * program.h
 *		The part of a filter that search keys can answer, ready to run.
 *
 * A program is a tree of nodes, laid out in prefix order without pointers, so
 * that it can be part of a Datum.  Every node yields a set of SKUs.  One that
 * is about the whole product yields all of them or none.
 */
#ifndef SKU_STORE_PROGRAM_H
#define SKU_STORE_PROGRAM_H

#include "lib/stringinfo.h"

#include "filter/filter.h"
#include "keys/keys.h"

typedef enum KeyOp
{
	KEY_AND, /* true if it has no children */
	KEY_OR,
	KEY_NOT,
	KEY_SOME_SKU, /* all SKUs, if its child yields any */
	KEY_PRICE,	  /* a PriceNode */
	KEY_IN,		  /* a TermNode */
	KEY_EXISTS	  /* a TermNode without values */
} KeyOp;

typedef struct KeyNode
{
	KeyOp op;
	int32 size; /* with all that follows it: children or strings; MAXALIGNed */
} KeyNode;

typedef struct PriceRange
{
	Price low;
	Price high;
} PriceRange;

#define ALL_PRICES ((PriceRange){0, MAX_PRICE})

typedef struct PriceNode
{
	KeyNode node;
	PriceRange range; /* inclusive; may be empty */
} PriceNode;

typedef struct TermNode
{
	KeyNode node;
	TermKind kind;
	int32 nvalues;

	/* Where the name starts, each value in bytes_compare()'s order, and the end. */
	int32 offsets[FLEXIBLE_ARRAY_MEMBER];
} TermNode;

#define key_node_after(node) ((const KeyNode *) ((const char *) (node) + (node)->size))
#define foreach_child(child, parent)                                                   \
	for (const KeyNode *child = (parent) + 1; (child) < key_node_after(parent);        \
		 (child) = key_node_after(child))

static inline Bytes
term_node_string(const TermNode *term, int number)
{
	return (Bytes){(const char *) term + term->offsets[number],
				   term->offsets[number + 1] - term->offsets[number]};
}

#define term_node_name(term) term_node_string(term, 0)
#define term_node_value(term, index) term_node_string(term, 1 + (index))

static inline PriceRange
price_range_intersect(PriceRange a, PriceRange b)
{
	return (PriceRange){Max(a.low, b.low), Min(a.high, b.high)};
}

/*
 * program_compile.c: each appends a program to "out", and returns true if it is
 * exact.  One that is not yields too much, never too little.
 */
extern bool program_for_products(StringInfo out, const Filter *filter,
								 const List *fields);
extern bool program_for_one_sku(StringInfo out, const Filter *filter,
								const List *fields);
extern bool program_for_sku_conditions(StringInfo out, const List *conditions,
									   const List *fields);

/* program_compile.c: the terms that hold a path's values; false if none do */
extern bool terms_for_path(const FieldPath *path, const List *fields, TermKind *kind,
						   Bytes *name);

/* program_run.c: runs as if the product had only the SKUs that are "present" */
extern SkuSet program_run(const KeyNode *node, const SearchKeys *keys, SkuSet present);
extern bool program_may_match_summary(const KeyNode *node, const SearchKeys *summary);

#endif /* SKU_STORE_PROGRAM_H */
