/*
 * shared_codes.c
 *		Reporting a SKU code that two products have, which no feed could then name.
 *
 * A set of all the file's codes would be large.  So a Bloom filter picks out those that
 * may be repeated, and only they are remembered.
 */
#include "postgres.h"

#include "lib/bloomfilter.h"
#include "utils/builtins.h"

#include "counts/codes.h"
#include "import/reconcile/reconcile.h"
#include "support/receiver.h"

#define BYTES_PER_SKU 100

/* What is known of a code that may be repeated. */
typedef enum Suspicion
{
	SUSPECTED = 1,
	REPORTED
} Suspicion;

typedef struct SharedCodes
{
	bloom_filter *seen;
	StringMap *suspects;
	bool has_suspects;
	Aliases owners; /* of the suspects */
	int lookups;
	bool has_read_catalog;
	Aliases stored_owners; /* of the file's codes, once it has */
} SharedCodes;

SharedCodes *
shared_codes_create(int file_bytes)
{
	return copy_of(SharedCodes,
				   bloom_create(file_bytes / BYTES_PER_SKU + 1, work_mem, 0),
				   string_map_create(), false, aliases_create(),
				   .stored_owners = aliases_create());
}

/* Those of a file of codes are all stored already. */
static JsonbValue
skus_of(const Draft *draft)
{
	return draft->is_of_codes ? jv_null() : value_of(&draft->doc, "skus");
}

void
shared_codes_note(Import *import, Draft *draft)
{
	SharedCodes *codes = import->codes;

	foreach_element(sku, skus_of(draft))
	{
		char *code = value_text(&sku.value, "sku_id");

		if (bloom_lacks_element(codes->seen, (unsigned char *) code, strlen(code)))
			bloom_add_element(codes->seen, (unsigned char *) code, strlen(code));
		else if (*code != '\0')
		{
			*string_map_enter(codes->suspects, code) = SUSPECTED;
			codes->has_suspects = true;
		}
	}
}

static void
report_shared(Import *import, Draft *draft, int index, const char *code,
			  const char *other)
{
	int *suspicion = string_map_enter(import->codes->suspects, code);

	if (*suspicion != REPORTED)
		draft_warn(
			draft, draft_note(draft, index).line,
			"product \"%s\" also has SKU \"%s\", so that code alone names neither",
			other, clipped(code));
	*suspicion = REPORTED;
}

void
shared_codes_check_file(Import *import, Draft *draft)
{
	SharedCodes *codes = import->codes;

	foreach_element(sku, codes->has_suspects ? skus_of(draft) : jv_null())
	{
		const char *code = value_text(&sku.value, "sku_id");
		const char *owner;

		if (string_map_get(codes->suspects, code) != SUSPECTED)
			continue;
		if ((owner = aliases_get(&codes->owners, code)) == NULL)
			aliases_add(&codes->owners, code, draft->id);
		else if (strcmp(owner, draft->id) != 0)
			report_shared(import, draft, sku.index, code, owner);
	}
}

static void
note_stored_codes(Datum *columns, void *context)
{
	SharedCodes *codes = context;
	JsonbValue product = jv_root(DatumGetJsonbP(columns[1]));

	foreach_element(sku, product_skus(&product))
	{
		char *code = value_text(&sku.value, "sku_id");

		if (!bloom_lacks_element(codes->seen, (unsigned char *) code, strlen(code)))
			aliases_add(&codes->stored_owners, code, TextDatumGetCString(columns[0]));
	}
}

/*
 * A load in parts drops the index, and each lookup would then read the whole catalog.
 * An import that needs only one lookup is spared the question.
 */
static void
locate(Import *import, List *addresses)
{
	SharedCodes *codes = import->codes;

	if (++codes->lookups == 2 && !codes_are_indexed(import->catalog))
	{
		catalog_search(import->catalog,
					   psprintf("SELECT id, doc FROM %s", import->catalog->name),
					   &(Args){0}, receiver_visiting(note_stored_codes, codes));
		codes->has_read_catalog = true;
	}
	if (codes->has_read_catalog)
		foreach_ptr(SkuAddress, address, addresses)
			address->product_id = aliases_get(&codes->stored_owners, address->sku_id);
	else
		codes_locate(import->catalog, addresses);
}

typedef struct NewCode
{
	SkuAddress address;
	Draft *draft;
	int index;
} NewCode;

/*
 * For drafts of new products, or one that replaces "stored".  A sheet without ids makes
 * a product of each name or code, which for a stored code would put its units on sale
 * twice.
 */
void
shared_codes_check_catalog(Import *import, List *drafts, const SkuList *stored)
{
	StringMap *seen = string_map_create();
	List *codes = NIL;

	for (int i = 0; stored != NULL && i < stored->count; i++)
		*string_map_enter(seen, jv_cstring(&stored->skus[i].sku_id)) = 1;
	foreach_ptr(Draft, draft, drafts)
		foreach_element(sku, skus_of(draft))
		{
			char *code = value_text(&sku.value, "sku_id");

			if (*code != '\0' && (*string_map_enter(seen, code))++ == 0 &&
				string_map_get(import->codes->suspects, code) != REPORTED)
				codes = lappend(codes, copy_of(NewCode, {code}, draft, sku.index));
		}
	if (codes != NIL)
		locate(import, codes);

	foreach_ptr(NewCode, added, codes)
	{
		const char *code = added->address.sku_id;
		const char *owner = added->address.product_id;

		if (owner == NULL || strcmp(owner, added->draft->id) == 0)
			continue;
		if (stored == NULL && import->file.mapping.has_no_ids &&
			(import->mode != MODE_REPLACE || strcmp(code, added->draft->id) == 0))
			draft_fault(
				added->draft, draft_note(added->draft, added->index).line,
				"To change stored SKUs by their codes, use {\"mode\": \"merge\"}.",
				"SKU \"%s\" belongs to product \"%s\"", code, owner);
		else
			report_shared(import, added->draft, added->index, code, owner);
	}
}
