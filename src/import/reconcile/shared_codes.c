/*
 * shared_codes.c
 *		Reporting a SKU code that two products have, which no feed could then name.
 *
 * A set of all the file's codes would be large.  So a Bloom filter picks out those that
 * may be repeated, and only they are remembered.
 */
#include "postgres.h"

#include "lib/bloomfilter.h"
#include "miscadmin.h"

#include "counts/codes.h"
#include "import/read/places.h"
#include "import/reconcile/reconcile.h"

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
} SharedCodes;

SharedCodes *
shared_codes_create(int file_bytes)
{
	SharedCodes *codes = palloc(sizeof(SharedCodes));

	*codes = (SharedCodes){bloom_create(file_bytes / BYTES_PER_SKU + 1, work_mem, 0),
						   string_map_create(), false, aliases_create()};
	return codes;
}

/* Of char *, with NULL for a SKU that has no code. */
static List *
codes_of(const Draft *draft)
{
	List *codes = NIL;
	JsonbValue skus;
	JsonbValue sku;
	JsonbValue code;

	if (draft->is_of_codes || !jv_field(&draft->doc, "skus", &skus) ||
		!jv_is_array(&skus))
		return NIL;
	for (JvScan scan = jv_scan(&skus); jv_next(&scan, NULL, &sku);)
		codes =
			lappend(codes, jv_field(&sku, "sku_id", &code) && code.type == jbvString ?
							   jv_cstring(&code) :
							   NULL);
	return codes;
}

void
shared_codes_note(Import *import, Draft *draft)
{
	SharedCodes *codes = import->codes;
	ListCell *cell;

	foreach(cell, codes_of(draft))
	{
		char *code = lfirst(cell);

		if (code == NULL)
			continue;
		if (bloom_lacks_element(codes->seen, (unsigned char *) code, strlen(code)))
			bloom_add_element(codes->seen, (unsigned char *) code, strlen(code));
		else
		{
			*string_map_enter(codes->suspects, code) = SUSPECTED;
			codes->has_suspects = true;
		}
	}
}

static void
report_shared(Import *import, Origin origin, const char *code, const char *other)
{
	int *suspicion = string_map_enter(import->codes->suspects, code);

	if (*suspicion != REPORTED)
		report_warning(
			&import->report, origin,
			"product \"%s\" also has SKU \"%s\", so that code alone names neither",
			other, clipped(code));
	*suspicion = REPORTED;
}

void
shared_codes_check_file(Import *import, Draft *draft)
{
	SharedCodes *codes = import->codes;
	ListCell *cell;

	foreach(cell, codes->has_suspects ? codes_of(draft) : NIL)
	{
		const char *code = lfirst(cell);
		const char *owner;

		if (code == NULL || string_map_get(codes->suspects, code) != SUSPECTED)
			continue;
		if ((owner = aliases_get(&codes->owners, code)) == NULL)
			aliases_add(&codes->owners, code, draft->origin.product);
		else if (strcmp(owner, draft->origin.product) != 0)
			report_shared(import, draft_sku_origin(draft, foreach_current_index(cell)),
						  code, owner);
	}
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
shared_codes_check_catalog(Import *import, List *drafts, const JsonbValue *stored)
{
	SkuList known = product_read_skus(stored);
	StringMap *seen = string_map_create();
	List *codes = NIL;
	ListCell *draft;
	ListCell *cell;

	for (int i = 0; i < known.count; i++)
		*string_map_enter(seen, jv_cstring(&known.skus[i].sku_id)) = 1;
	foreach(draft, drafts)
		foreach(cell, codes_of(lfirst(draft)))
			if (lfirst(cell) != NULL &&
				(*string_map_enter(seen, lfirst(cell)))++ == 0 &&
				string_map_get(import->codes->suspects, lfirst(cell)) != REPORTED)
			{
				codes = lappend(codes, palloc(sizeof(NewCode)));
				*(NewCode *) llast(codes) = (NewCode){
					{lfirst(cell)}, lfirst(draft), foreach_current_index(cell)};
			}
	if (codes != NIL)
		codes_locate(import->catalog, codes);

	foreach(cell, codes)
	{
		NewCode *code = lfirst(cell);
		const char *owner = code->address.product_id;
		Origin origin = draft_sku_origin(code->draft, code->index);

		if (owner == NULL || strcmp(owner, origin.product) == 0)
			continue;
		if (stored == NULL && import->file.mapping.has_no_ids &&
			(import->options.mode != MODE_REPLACE ||
			 strcmp(code->address.sku_id, origin.product) == 0))
			draft_fault(
				code->draft, origin.line,
				"To change stored SKUs by their codes, use {\"mode\": \"merge\"}.",
				"SKU \"%s\" belongs to product \"%s\"", code->address.sku_id, owner);
		else
			report_shared(import, origin, code->address.sku_id, owner);
	}
}
