/*
 * codes.c
 *		Finding the products that have some SKU codes.
 *
 * The GIN index has a hash of each code.  A product that it finds is searched for all
 * the codes at once, so no document is read twice, and a code that is known to be
 * ambiguous is not looked up.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/builtins.h"
#include "utils/snapmgr.h"

#include "counts/codes.h"
#include "search/search.h"
#include "support/receiver.h"
#include "support/string_map.h"

/* GIN takes quadratic time in the entries of one scan. */
#define CODES_PER_SCAN 200

typedef struct Locator
{
	List *addresses;
	StringMap *numbers; /* of the addresses by code, from 1 */
	StringMap *products_seen;
	MemoryContext memory;
} Locator;

static void
visit_product(Datum *columns, void *context)
{
	Locator *locator = context;
	char *id = TextDatumGetCString(columns[0]);
	int *seen = string_map_enter(locator->products_seen, id);
	JsonbValue product;
	JsonbValue skus;
	JsonbValue sku;
	JsonbValue code;
	JvScan scan;

	if (*seen)
		return;
	*seen = true;
	id = MemoryContextStrdup(locator->memory, id);
	product = jv_root(DatumGetJsonbP(columns[1]));
	skus = product_skus(&product);
	scan = jv_scan(&skus);
	while (jv_next(&scan, NULL, &sku) && jv_field(&sku, "sku_id", &code))
	{
		int number = string_map_get(locator->numbers, jv_cstring(&code));
		SkuAddress *address;

		if (number == 0)
			continue;
		address = list_nth(locator->addresses, number - 1);
		address->ambiguous = address->product_id != NULL;
		address->product_id = id;
	}
}

/* Looks up some codes from number "next" on, and returns where to go on. */
static int
scan_for_codes(Locator *locator, Search search, int next)
{
	JsonbValue filter = jv_object();
	JsonbValue *codes =
		jv_set(jv_set(&filter, "skus.sku_id", jv_object()), "$in", jv_array());
	Args args = {0};
	char *condition;

	while (next < list_length(locator->addresses) && jv_length(codes) < CODES_PER_SCAN)
	{
		const SkuAddress *address = list_nth(locator->addresses, next++);

		if (!address->ambiguous)
			jv_append(codes, jv_string(address->sku_id));
	}
	search = search_with_filter(&search, jv_to_jsonb(&filter));
	condition =
		search_keys_condition(&search, search_key_filter(&search, WHOLE_SCOPE), &args);
	catalog_search(
		search.catalog,
		psprintf("SELECT id, doc FROM %s WHERE %s", search.catalog->name, condition),
		&args, receiver_visiting(visit_product, locator));
	return next;
}

void
codes_locate(Catalog *catalog, List *addresses)
{
	Search search = {.catalog = catalog, .fields = catalog_key_fields(catalog)};
	Locator locator = {addresses, string_map_create(), string_map_create(),
					   CurrentMemoryContext};
	int next = 0;

	for (int i = 0; i < list_length(addresses); i++)
		*string_map_enter(locator.numbers,
						  ((SkuAddress *) list_nth(addresses, i))->sku_id) = i + 1;

	/* As a volatile function, see what the calling statement has already written. */
	CommandCounterIncrement();
	PushActiveSnapshot(GetTransactionSnapshot());
	while (next < list_length(addresses))
	{
		SPI_connect();
		next = scan_for_codes(&locator, search, next);
		SPI_finish();
	}
	PopActiveSnapshot();
}
