/*
 * codes.c
 *		Finding the products that have some SKU codes.
 *
 * The GIN index has a hash of each code.  A product that it finds is searched for all
 * the codes at once, so no document is read twice, and a code that is known to be
 * ambiguous is not looked up.  For many codes, one pass over the same hashes in all
 * products' search keys is quicker.
 */
#include "postgres.h"

#include "access/relation.h"
#include "access/xact.h"
#include "catalog/pg_inherits.h"
#include "catalog/pg_type.h"
#include "storage/bufmgr.h"
#include "utils/builtins.h"
#include "utils/rel.h"
#include "utils/snapmgr.h"

#include "counts/codes.h"
#include "keys/keys.h"
#include "search/search.h"
#include "support/string_map.h"

/* GIN takes quadratic time in the entries of one scan. */
#define CODES_PER_SCAN 200

/* Asking GIN for a code takes as long as passing over this many pages of the table. */
#define PAGES_PER_CODE 4

/* A chance hit in a set of codes only opens a document in vain. */
#define BITS_PER_CODE 512
#define MAX_BITS (1 << 27)

struct CodeSet
{
	uint32 bits;
	bits8 map[FLEXIBLE_ARRAY_MEMBER];
};

/* A pass over the table. */
typedef struct Pass
{
	const CodeSet *codes;
	RowVisitor visit;
	void *context;
} Pass;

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

CodeSet *
code_set_create(int64 bits)
{
	CodeSet *set;

	bits = Min(bits, MAX_BITS);
	set = palloc0(sizeof(CodeSet) + bits / BITS_PER_BYTE + 1);
	set->bits = (uint32) bits;
	return set;
}

static uint32
bit_of(const CodeSet *set, Bytes id_hash)
{
	uint32 hash;

	memcpy(&hash, id_hash.data, sizeof(hash));
	return hash % set->bits;
}

static bool
has_bit(const CodeSet *set, uint32 bit)
{
	return (set->map[bit / BITS_PER_BYTE] >> (bit % BITS_PER_BYTE)) & 1;
}

bool
code_set_may_have(const CodeSet *set, const JsonbValue *code)
{
	return has_bit(set, bit_of(set, term_of_id(code)));
}

bool
code_set_add(CodeSet *set, const JsonbValue *code)
{
	uint32 bit = bit_of(set, term_of_id(code));
	bool is_new = !has_bit(set, bit);

	set->map[bit / BITS_PER_BYTE] |= 1 << (bit % BITS_PER_BYTE);
	return is_new;
}

static void
visit_keys(Datum *columns, void *context)
{
	const Pass *pass = context;
	const SearchKeys *keys = DatumGetSearchKeys(columns[2]);
	bool may_match = keys->form != KEYS_COMPLETE;

	for (int i = 1; i <= keys->nskus && !may_match; i++)
		may_match = has_bit(pass->codes, bit_of(pass->codes, keys_id_hash(keys, i)));
	if (may_match)
		pass->visit(columns, pass->context);
}

void
code_set_visit(const CodeSet *set, Catalog *catalog, RowVisitor visit, void *context)
{
	catalog_search(
		catalog, psprintf("SELECT id, doc, search_keys FROM %s", catalog->name),
		&(Args){0}, receiver_visiting(visit_keys, &(Pass){set, visit, context}));
}

static void
pass_over_table(Locator *locator, Catalog *catalog)
{
	CodeSet *set =
		code_set_create((int64) list_length(locator->addresses) * BITS_PER_CODE);

	foreach_ptr(SkuAddress, address, locator->addresses)
	{
		JsonbValue code = jv_string(address->sku_id);

		(void) code_set_add(set, &code);
	}
	code_set_visit(set, catalog, visit_product, locator);
}

/* A table that Citus has distributed has no pages here, and keeps to the index. */
static bool
pass_is_quicker(const Catalog *catalog, int codes)
{
	int64 pages = 0;
	ListCell *cell;

	if (codes <= CODES_PER_SCAN)
		return false;
	foreach(cell, find_all_inheritors(catalog->relid, AccessShareLock, NULL))
	{
		Relation table = relation_open(lfirst_oid(cell), NoLock);

		if (RELKIND_HAS_STORAGE(table->rd_rel->relkind))
			pages += RelationGetNumberOfBlocks(table);
		relation_close(table, NoLock);
	}
	return pages > 0 && pages <= (int64) codes * PAGES_PER_CODE;
}

void
codes_locate(Catalog *catalog, List *addresses)
{
	Search search = {.catalog = catalog, .fields = catalog_key_fields(catalog)};
	Locator locator = {addresses, string_map_create(), string_map_create(),
					   CurrentMemoryContext};
	bool in_one_pass = pass_is_quicker(catalog, list_length(addresses));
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
		if (in_one_pass)
		{
			pass_over_table(&locator, catalog);
			next = list_length(addresses);
		}
		else
			next = scan_for_codes(&locator, search, next);
		SPI_finish();
	}
	PopActiveSnapshot();
}

bool
codes_are_indexed(const Catalog *catalog)
{
	Args args = {0};

	args_add(&args, REGCLASSOID, ObjectIdGetDatum(catalog->relid));
	return statement_search_latest("SELECT FROM sku_store.missing_search_indexes($1) "
								   "WHERE suffix OPERATOR(pg_catalog.=) 'terms_idx'",
								   &args) == 0;
}
