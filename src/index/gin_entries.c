/*
 * gin_entries.c
 *		The entries of the GIN index, and which of them a product has.
 */
#include "postgres.h"

#include "lib/qunique.h"
#include "port/pg_bitutils.h"

#include "index/gin_entries.h"

#define ENTRY_UNLISTED '*'
#define ENTRY_PRICE 'p'
#define ENTRY_FIRST_STATUS '0'

#define MAX_ENTRIES 2000

/* Each doubling of the price has 8 buckets. */
#define BUCKET_BITS 3

typedef struct Entries
{
	Datum items[MAX_ENTRIES];
	int count; /* counts on past the last that fits */
} Entries;

typedef struct AttrOfSkus
{
	AttrTerm term;
	SkuSet skus;
} AttrOfSkus;

PG_FUNCTION_INFO_V1(sku_gin_compare);
PG_FUNCTION_INFO_V1(sku_gin_extract_value);

/* The tag, then the parts with a zero byte between them. */
static Datum
make_entry(char tag, const Bytes *parts, int nparts)
{
	Size size = VARHDRSZ + 1;
	bytea *entry;
	char *next;

	for (int i = 0; i < nparts; i++)
		size += (i > 0) + parts[i].len;
	entry = palloc(size);
	SET_VARSIZE(entry, size);

	next = VARDATA(entry);
	*next++ = tag;
	for (int i = 0; i < nparts; i++)
	{
		if (i > 0)
			*next++ = '\0';
		memcpy(next, parts[i].data, parts[i].len);
		next += parts[i].len;
	}
	return PointerGetDatum(entry);
}

Datum
entry_unlisted(void)
{
	return make_entry(ENTRY_UNLISTED, NULL, 0);
}

Datum
entry_of_sku(SkuStatus status, const AttrTerm *first, const AttrTerm *second)
{
	char tag = (char) (ENTRY_FIRST_STATUS + status);

	if (first == NULL)
		return make_entry(tag, NULL, 0);
	if (second == NULL)
		return make_entry(tag, (Bytes[]){first->name, first->value}, 2);
	if (bytes_compare(first->name, second->name) > 0)
		return entry_of_sku(status, second, first);
	return make_entry(
		tag, (Bytes[]){first->name, first->value, second->name, second->value}, 4);
}

Datum
entry_of_term(TermKind kind, Bytes name, Bytes value)
{
	return kind == TERM_FIELD ? make_entry((char) kind, (Bytes[]){name, value}, 2) :
								make_entry((char) kind, &value, 1);
}

Datum
entry_of_price(Price price)
{
	int shift = Max(pg_leftmost_one_pos64(price | 1) - BUCKET_BITS, 0);
	char bucket[] = {(char) shift, (char) (price >> shift)};

	return make_entry(ENTRY_PRICE, &(Bytes){bucket, sizeof(bucket)}, 1);
}

/*
 * Price buckets share a length and a tag, so they sort together and a range can be
 * read.
 */
int
entry_compare(Datum left, Datum right)
{
	return bytes_compare(bytes_of_entry(left), bytes_of_entry(right));
}

Datum
sku_gin_compare(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(bytes_compare(bytes_of_entry(PG_GETARG_DATUM(0)),
								  bytes_of_entry(PG_GETARG_DATUM(1))));
}

static inline int
compare_entry_pointers(const void *a, const void *b)
{
	return bytes_compare(bytes_of_entry(*(const Datum *) a),
						 bytes_of_entry(*(const Datum *) b));
}

#define ST_SORT sort_entries
#define ST_ELEMENT_TYPE Datum
#define ST_COMPARE(a, b) compare_entry_pointers(a, b)
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static void
add_entry(Entries *entries, Datum entry)
{
	if (entries->count < MAX_ENTRIES)
		entries->items[entries->count] = entry;
	entries->count++;
}

static void
add_status_entries(Entries *entries, SkuStatus status, SkuSet skus,
				   const AttrOfSkus *attrs, int nattrs)
{
	add_entry(entries, entry_of_sku(status, NULL, NULL));
	for (int i = 0; i < nattrs && entries->count <= MAX_ENTRIES; i++)
	{
		SkuSet both = sku_set_and(skus, attrs[i].skus);

		if (sku_set_is_empty(both))
			continue;
		add_entry(entries, entry_of_sku(status, &attrs[i].term, NULL));
		for (int j = i + 1; j < nattrs; j++)
		{
			if (sku_set_overlaps(both, attrs[j].skus))
				add_entry(entries,
						  entry_of_sku(status, &attrs[i].term, &attrs[j].term));
		}
	}
}

static void
add_entries(Entries *entries, const SearchKeys *keys)
{
	/* A stored attribute takes at least its length and its bitmap. */
	AttrOfSkus *attrs = palloc(VARSIZE(keys) / 2 * sizeof(AttrOfSkus));
	int nattrs = 0;
	TermGroup group = keys_groups(keys);
	Bytes value;
	SkuSet skus;
	SkuStatus status;

	add_entry(entries, entry_of_term(TERM_PRODUCT_ID, NO_NAME, keys_id_hash(keys, 0)));
	for (int i = 0; i < keys->nskus; i++)
	{
		add_entry(entries,
				  entry_of_term(TERM_SKU_ID, NO_NAME, keys_id_hash(keys, 1 + i)));
		add_entry(entries, entry_of_price(keys_price(keys, i)));
	}

	/* Groups are sorted by kind, so the attributes come before the statuses. */
	while (keys_next_group(keys, &group) && group_has_terms(&group))
	{
		while (keys_next_term(keys, &group, &value, &skus))
		{
			if (group.kind == TERM_FIELD)
				add_entry(entries, entry_of_term(TERM_FIELD, group.name, value));
			else if (group.kind == TERM_ATTR)
				attrs[nattrs++] = (AttrOfSkus){{group.name, value}, skus};
			else if (term_status(value, &status))
				add_status_entries(entries, status, skus, attrs, nattrs);
		}
	}
	pfree(attrs);
}

Datum
sku_gin_extract_value(PG_FUNCTION_ARGS)
{
	const SearchKeys *keys = PG_GETARG_SEARCH_KEYS(0);
	int32 *nentries = (int32 *) PG_GETARG_POINTER(1);
	Entries entries;

	entries.count = 0;
	if (keys->form == KEYS_COMPLETE)
		add_entries(&entries, keys);
	if (entries.count == 0 || entries.count > MAX_ENTRIES)
	{
		entries.count = 0;
		add_entry(&entries, entry_unlisted());
	}

	/* GIN would do this too, but slowly, unless it finds it done. */
	sort_entries(entries.items, entries.count);
	entries.count = (int) qunique(entries.items, entries.count, sizeof(Datum),
								  compare_entry_pointers);

	*nentries = entries.count;
	PG_RETURN_POINTER(memcpy(palloc(entries.count * sizeof(Datum)), entries.items,
							 entries.count * sizeof(Datum)));
}
