/*
 * gin_entries.h
 *		The entries of the GIN index.
 *
 * An attribute's value is entered with the status of its SKU, and again with
 * each other attribute of that SKU.  So "black, size m, in stock" is one entry,
 * which finds exactly the products that have such a SKU.  Entries hold the
 * strings themselves and not hashes, so those products need no recheck.
 * This is a stored format.
 */
#ifndef SKU_STORE_GIN_ENTRIES_H
#define SKU_STORE_GIN_ENTRIES_H

#include "keys/keys.h"

typedef struct AttrTerm
{
	Bytes name;
	Bytes value;
} AttrTerm;

/* Of either GIN index. */
static inline Bytes
bytes_of_entry(Datum datum)
{
	struct varlena *entry = (struct varlena *) DatumGetPointer(datum);

	if (unlikely(VARATT_IS_COMPRESSED(entry) || VARATT_IS_EXTERNAL(entry)))
		entry = pg_detoast_datum(entry);
	return (Bytes){VARDATA_ANY(entry), (int) VARSIZE_ANY_EXHDR(entry)};
}

/* The only entry of a product that has too many to list; every search reads it. */
extern Datum entry_unlisted(void);

/* A SKU with this status and these 0, 1 or 2 attributes. */
extern Datum entry_of_sku(SkuStatus status, const AttrTerm *first,
						  const AttrTerm *second);

/* A filter field's value, or an id's hash. */
extern Datum entry_of_term(TermKind kind, Bytes name, Bytes value);

/* The bucket of a price; buckets sort as their prices do. */
extern Datum entry_of_price(Price price);

extern int entry_compare(Datum left, Datum right);

#endif /* SKU_STORE_GIN_ENTRIES_H */
