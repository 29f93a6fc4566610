/*
 * keys.h
 *		A product's search keys: all that the indexes know of it.
 *
 * The keys leave stock out, so most sales leave them as they were and are HOT.
 * They are small enough never to be compressed, and to be a GiST leaf as they
 * are.  A product too large for that gets a summary, which can only rule it out.
 *
 * Complete keys hold, after the header:
 *
 *		prices[nskus]					each above min_price, in price_bytes bytes
 *		uint32 id_hashes[1 + nskus]		of _id, then of each sku_id
 *		groups, one for each attribute, the status, and each filter field:
 *			uint8 kind, uint8 length, name, uint16 length, and terms:
 *				uint8 length, value, a bitmap of the SKUs that have it
 *		groups of plain bytes: the keys of each sort field, and the text fields' words
 *
 * A filter field belongs to the product, so its terms have no bitmap.  A summary
 * holds a Bloom filter of the same terms and ids, and then the groups of its sort
 * fields.  This is a stored format.
 */
#ifndef SKU_STORE_KEYS_H
#define SKU_STORE_KEYS_H

#include "nodes/pg_list.h"
#include "utils/array.h"

#include "document/product.h"
#include "keys/sku_set.h"

#define KEYS_FORMAT 1
#define MAX_KEYS_BYTES 2600
#define MAX_TERM_BYTES PG_UINT8_MAX

#define MAX_SORT_FIELDS 8
#define MAX_SORT_PATH_BYTES 63

/* A stored sort key is cut here, so one of this length may not be whole. */
#define MAX_STORED_KEY_BYTES 100

/* The length of a Bloom filter that groups follow is a multiple of this. */
#define BLOOM_UNIT 16

typedef enum KeysForm
{
	KEYS_COMPLETE = 1,
	KEYS_SUMMARY = 2,
	KEYS_PRICES_ONLY = 3 /* just the header, on an inner GiST page */
} KeysForm;

typedef struct SearchKeys
{
	int32 vl_len_;
	uint8 format;
	uint8 form;
	uint8 nskus; /* 0 unless complete */
	union
	{
		uint8 price_bytes;
		uint8 bloom_units; /* of a summary; 0 if it has no groups */
	};
	Price min_price;
	Price max_price;
	char data[FLEXIBLE_ARRAY_MEMBER];
} SearchKeys;

#define KEYS_HEADER_BYTES offsetof(SearchKeys, data)
#define DatumGetSearchKeys(datum) ((SearchKeys *) varlena_aligned(datum))
#define PG_GETARG_SEARCH_KEYS(n) DatumGetSearchKeys(PG_GETARG_DATUM(n))

typedef enum TermKind
{
	TERM_ATTR = 'a',
	TERM_STATUS = 's',
	TERM_FIELD = 'f',

	/* The groups of these come last, and hold plain bytes. */
	TERM_ASCENDING = 'u',
	TERM_DESCENDING = 'v', /* follows its ascending key, unless it is the inverse */
	TERM_OLD_WORDS = 'w',  /* of version 1.1, until upgrade_catalog(); never read */
	TERM_NEXT_TURN = 'x', /* when a sale window next starts or ends; in a summary too */
	TERM_WORDS = 'y',

	/* These are kept as hashes, and not in groups. */
	TERM_PRODUCT_ID = 'i',
	TERM_SKU_ID = 'k'
} TermKind;

typedef struct Bytes
{
	const char *data;
	int len;
} Bytes;

/* The terms of one attribute or field; reading them uses the group up. */
typedef struct TermGroup
{
	TermKind kind;
	Bytes name;
	int bitmap_bytes;
	const char *next;
	const char *end;
} TermGroup;

#define NO_NAME ((Bytes){"", 0})

static inline struct varlena *
varlena_aligned(Datum datum)
{
	struct varlena *value = (struct varlena *) DatumGetPointer(datum);

	return likely(!VARATT_IS_EXTENDED(value)) ? value : pg_detoast_datum(value);
}

static inline Bytes
bytes_of(const char *string)
{
	return (Bytes){string, (int) strlen(string)};
}

/* Shorter first.  Terms are short and differ early, so a loop beats memcmp(). */
static inline int
bytes_compare(Bytes a, Bytes b)
{
	if (a.len != b.len)
		return a.len - b.len;
	for (int i = 0; i < a.len; i++)
	{
		if (a.data[i] != b.data[i])
			return (uint8) a.data[i] - (uint8) b.data[i];
	}
	return 0;
}

static inline Price
keys_price(const SearchKeys *keys, int sku)
{
	const uint8 *bytes = (const uint8 *) keys->data + (Size) sku * keys->price_bytes;
	uint64 above_min = 0;

	for (int i = 0; i < keys->price_bytes; i++)
		above_min = above_min << BITS_PER_BYTE | bytes[i];
	return (Price) (keys->min_price + above_min);
}

/* Number 0 is the product's, and 1 is the first SKU's. */
static inline Bytes
keys_id_hash(const SearchKeys *keys, int number)
{
	return (Bytes){keys->data + (Size) keys->nskus * keys->price_bytes +
					   number * sizeof(uint32),
				   sizeof(uint32)};
}

static inline Size
summary_bloom_bytes(const SearchKeys *summary)
{
	return summary->bloom_units > 0 ? (Size) summary->bloom_units * BLOOM_UNIT :
									  VARSIZE(summary) - KEYS_HEADER_BYTES;
}

/* Stands before the first group. */
static inline TermGroup
keys_groups(const SearchKeys *keys)
{
	return (TermGroup){.end = likely(keys->form == KEYS_COMPLETE) ?
								  keys_id_hash(keys, 1 + keys->nskus).data :
								  keys->data + summary_bloom_bytes(keys)};
}

static inline bool
group_has_terms(const TermGroup *group)
{
	return group->kind < TERM_ASCENDING;
}

static inline Bytes
group_bytes(const TermGroup *group)
{
	return (Bytes){group->next, (int) (group->end - group->next)};
}

static inline bool
keys_next_group(const SearchKeys *keys, TermGroup *group)
{
	const char *start = group->end;
	uint16 length;

	if (start >= (const char *) keys + VARSIZE(keys))
		return false;
	group->kind = (TermKind) start[0];
	group->name = (Bytes){start + 2, (uint8) start[1]};
	group->bitmap_bytes = group->kind == TERM_FIELD ? 0 : sku_set_bytes(keys->nskus);
	memcpy(&length, group->name.data + group->name.len, sizeof(length));
	group->next = group->name.data + group->name.len + sizeof(length);
	group->end = group->next + length;
	return true;
}

static inline bool
keys_find_group(const SearchKeys *keys, TermKind kind, Bytes name, TermGroup *group)
{
	*group = keys_groups(keys);
	while (keys_next_group(keys, group))
	{
		if (group->kind == kind && bytes_compare(group->name, name) == 0)
			return true;
	}
	return false;
}

static inline bool
keys_next_term(const SearchKeys *keys, TermGroup *group, Bytes *value, SkuSet *skus)
{
	if (group->next >= group->end)
		return false;
	*value = (Bytes){group->next + 1, (uint8) group->next[0]};
	group->next = value->data + value->len + group->bitmap_bytes;
	*skus = group->kind == TERM_FIELD ?
				sku_set_all(keys->nskus) :
				sku_set_load(value->data + value->len, group->bitmap_bytes);
	return true;
}

/* terms.c */
extern bool term_encode(const JsonbValue *value, Bytes *term); /* false if no scalar */
extern Bytes term_text(Bytes term);
extern bool term_status(Bytes term, SkuStatus *status);
extern Bytes term_of_id(const JsonbValue *id);
extern uint64 term_hash(TermKind kind, Bytes name, Bytes value);
extern void summary_add(SearchKeys *summary, uint64 hash);
extern bool summary_may_hold(const SearchKeys *summary, uint64 hash);

/* fields.c: "names" is the argument of make_search_keys() */
typedef enum FieldUse
{
	FOR_FILTERS,
	FOR_SORTING,
	FOR_TEXT
} FieldUse;

typedef struct KeyField
{
	Bytes name;
	struct FieldPath *path;
} KeyField;

extern List *fields_parse(ArrayType *names, FieldUse use);		/* of KeyField * */
extern char *field_marked(const KeyField *field, FieldUse use); /* as in "names" */
extern bool fields_contain(const List *fields, const char *name);

/* sort_key.c: with "plain", text sorts without its case and accents */
extern Bytes sort_key_of(const JsonbValue *product, const struct FieldPath *path,
						 bool descending, bool plain);

#endif /* SKU_STORE_KEYS_H */
