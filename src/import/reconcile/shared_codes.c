/*
 * shared_codes.c
 *		Reporting a SKU code that two products have, which no feed could then name.
 *
 * All the file's codes would take much memory.  So each is kept as a bit, and a code
 * is remembered only if its bit was already set.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "counts/codes.h"
#include "import/reconcile/reconcile.h"

#define LEAST_BITS (1 << 23)

/* What is known of a code that may be repeated. */
typedef enum Suspicion
{
	SUSPECTED = 1,
	REPORTED
} Suspicion;

typedef struct SharedCodes
{
	CodeSet *seen;
	StringMap *suspects;
	Aliases owners;		   /* of the suspects */
	Aliases stored_owners; /* of the file's codes, if the catalog has no index */
	Truth is_indexed;
} SharedCodes;

typedef struct NewCode
{
	SkuAddress address;
	Draft *draft;
	int line;
} NewCode;

SharedCodes *
shared_codes_create(int file_bytes)
{
	return copy_of(SharedCodes, code_set_create(Max(file_bytes / 2, LEAST_BITS)),
				   string_map_create(), aliases_create(), aliases_create());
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
	foreach_element(sku, skus_of(draft))
	{
		JsonbValue code = value_of(&sku.value, "sku_id");

		if (code.type == jbvString && !code_set_add(import->codes->seen, &code))
			*string_map_enter(import->codes->suspects, jv_cstring(&code)) = SUSPECTED;
	}
}

static void
report_shared(Import *import, Draft *draft, int line, const char *code,
			  const char *other)
{
	int *suspicion = string_map_enter(import->codes->suspects, code);

	if (*suspicion != REPORTED)
		draft_warn(
			draft, line,
			"product \"%s\" also has SKU \"%s\", so that code alone names neither",
			other, clipped(code));
	*suspicion = REPORTED;
}

void
shared_codes_check_file(Import *import, Draft *draft)
{
	SharedCodes *codes = import->codes;

	foreach_element(sku, skus_of(draft))
	{
		const char *code = value_text(&sku.value, "sku_id");
		const char *owner;

		if (string_map_get(codes->suspects, code) != SUSPECTED)
			continue;
		if ((owner = aliases_get(&codes->owners, code)) == NULL)
			aliases_add(&codes->owners, code, draft->id);
		else if (strcmp(owner, draft->id) != 0)
			report_shared(import, draft, draft_note(draft, sku.index).line, code,
						  owner);
	}
}

static void
note_stored_codes(Datum *columns, void *context)
{
	SharedCodes *codes = context;
	JsonbValue product = jv_root(DatumGetJsonbP(columns[1]));

	foreach_element(sku, product_skus(&product))
	{
		JsonbValue code = sku_read(&sku.value).sku_id;

		if (code_set_may_have(codes->seen, &code))
			aliases_add(&codes->stored_owners, jv_cstring(&code),
						TextDatumGetCString(columns[0]));
	}
}

/*
 * A load in parts drops the index, and each lookup would then read the whole catalog.
 * An import of one product is spared the question.
 */
static void
locate(Import *import, List *addresses)
{
	SharedCodes *codes = import->codes;

	if (codes->is_indexed == UNSAID && import->report.products > 1)
	{
		codes->is_indexed = codes_are_indexed(import->catalog) ? SAYS_YES : SAYS_NO;
		if (codes->is_indexed == SAYS_NO)
			code_set_visit(codes->seen, import->catalog, note_stored_codes, codes);
	}
	if (codes->is_indexed == SAYS_NO)
		foreach_ptr(SkuAddress, address, addresses)
			address->product_id = aliases_get(&codes->stored_owners, address->sku_id);
	else
		codes_locate(import->catalog, addresses);
}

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

			if (*code != '\0' && (*string_map_enter(seen, code))++ == 0)
				codes = lappend(codes, copy_of(NewCode, {code}, draft,
											   draft_note(draft, sku.index).line));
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
				added->draft, added->line,
				"To change stored SKUs by their codes, use {\"mode\": \"merge\"}.",
				"SKU \"%s\" belongs to product \"%s\"", code, owner);
		else
			report_shared(import, added->draft, added->line, code, owner);
	}
}
