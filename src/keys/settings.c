/*
 * settings.c
 *		Reading a catalog's format and settings from its definition.
 *
 * They are the arguments of a constraint that every row passes:
 *
 *		CHECK (sku_store.has_settings(2, '{...}')) NOT VALID
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/rel.h"

#include "document/product.h"
#include "document/units.h"
#include "keys/settings.h"
#include "support/own_objects.h"
#include "support/string_map.h"

#define MAX_LISTING_FIELDS 100
#define FIELD_NAMES "an array of field names"

static bool
parse_shipping(const JsonbValue *value, void *field)
{
	*(Shipping *) field =
		jv_is_string(value, "reported") ? SHIPPING_REPORTED : SHIPPING_AT_SALE;
	return true;
}

static bool
parse_locations(const JsonbValue *value, void *field)
{
	List **locations = field;
	StringMap *seen = string_map_create();
	JsonbValue code;

	for (JvScan scan = jv_scan(value); jv_next(&scan, NULL, &code);)
	{
		*locations = lappend(*locations, jv_cstring(&code));
		if (code.val.string.len == 0 || code.val.string.len > MAX_ID_BYTES ||
			(*string_map_enter(seen, llast(*locations)))++ > 0)
			return false;
	}
	return true;
}

static const char *const shipping_choices[] = {"reported", "at_sale", NULL};

/* A row with an OPTION_FIELD() of Settings is a setting.  The others are DDL. */
static const Option catalog_options[] = {
	{"max_skus", OPTION_INT, .min = 1, .max = MAX_SKUS},
	{"filter_fields", OPTION_STRINGS, .takes = FIELD_NAMES},
	{"sort_fields", OPTION_STRINGS, .takes = FIELD_NAMES},
	{"text_fields", OPTION_STRINGS, .takes = FIELD_NAMES},
	{"listing_fields", OPTION_STRINGS, OPTION_FIELD(Settings, listing_fields),
	 .max = MAX_LISTING_FIELDS, .takes = FIELD_NAMES,
	 .limit_hint = "Name an object, such as \"specs\", to show all that it holds."},
	{"shipping", OPTION_CHOICE, OPTION_FIELD(Settings, shipping),
	 .choices = shipping_choices, .parse = parse_shipping},
	{"locations", OPTION_STRINGS, OPTION_FIELD(Settings, locations),
	 .max = MAX_LOCATIONS, .parse = parse_locations,
	 .takes = "an array of distinct codes of 1 to " CppAsString2(MAX_ID_BYTES) " bytes",
	 .limit_hint = "Count neighbouring locations as one."},
	{"notify", OPTION_BOOL},
	{"ledger", OPTION_BOOL},
	{NULL}};

const OptionTable catalog_option_table = {catalog_options, "options", "option",
										  "{\"max_skus\": 20}"};

/* Every setting has a member here.  A catalog stores only those that it was given. */
static const char *const default_settings =
	"{\"listing_fields\": [\"_id\", \"name\", \"title\", \"description\", \"brand\","
	" \"category\", \"tags\", \"images\", \"image\", \"skus.sku_id\", \"skus.attrs\","
	" \"skus.price\", \"skus.compare_at_price\", \"skus.stock\", \"skus.status\","
	" \"skus.image\"]"
	", \"shipping\": null, \"locations\": []}";

PG_FUNCTION_INFO_V1(sku_has_settings);
PG_FUNCTION_INFO_V1(sku_default_settings);

typedef struct KeptSettings
{
	Oid relid;
	Settings *settings; /* in a memory context of its own */
} KeptSettings;

static HTAB *kept_settings;

/* Being in C, this also stops the writes of a session that has an older library. */
Datum
sku_has_settings(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(true);
}

Datum
sku_default_settings(PG_FUNCTION_ARGS)
{
	return DirectFunctionCall1(jsonb_in, CStringGetDatum(default_settings));
}

static bool
is_value(const Node *node)
{
	return IsA(node, Const) && !((const Const *) node)->constisnull;
}

bool
settings_are_in(const Node *check)
{
	const FuncExpr *call = (const FuncExpr *) check;

	return IsA(check, FuncExpr) &&
		   call->funcid ==
			   own_function("has_settings", 2, (Oid[]){INT4OID, JSONBOID}) &&
		   is_value(linitial(call->args)) && is_value(lsecond(call->args));
}

static Settings *
parse_settings(int format, Jsonb *stored)
{
	Settings *settings = palloc0(sizeof(Settings));
	OptionTable lenient = catalog_option_table;
	JsonbValue all = jv_root(DatumGetJsonbP(DirectFunctionCall2(
		jsonb_concat, sku_default_settings(NULL), JsonbPGetDatum(stored))));

	settings->format = format;
	settings->stored = stored;

	/* Another format may have other settings. */
	lenient.ignores_unknown = true;
	options_read(&lenient, &all, 0, settings);
	return settings;
}

static Settings *
read_settings(Relation table)
{
	JsonbValue none = jv_object();

	/* A look-up may rebuild the descriptor, so hold no pointer into it. */
	for (int i = 0; table->rd_att->constr && i < table->rd_att->constr->num_check; i++)
	{
		Node *check = stringToNode(table->rd_att->constr->check[i].ccbin);
		const List *args;

		if (!settings_are_in(check))
			continue;
		args = ((FuncExpr *) check)->args;
		return parse_settings(DatumGetInt32(linitial_node(Const, args)->constvalue),
							  DatumGetJsonbP(lsecond_node(Const, args)->constvalue));
	}
	return parse_settings(1, jv_to_jsonb(&none));
}

/* They may be in use, so they go with the transaction. */
static void
forget_settings(Datum arg, Oid relid)
{
	HASH_SEQ_STATUS scan;
	KeptSettings *kept;

	hash_seq_init(&scan, kept_settings);
	while ((kept = hash_seq_search(&scan)) != NULL)
	{
		if (kept->relid != relid && OidIsValid(relid))
			continue;
		MemoryContextSetParent(GetMemoryChunkContext(kept->settings),
							   TopTransactionContext);
		hash_search(kept_settings, &kept->relid, HASH_REMOVE, NULL);
	}
}

/* The caller's lock keeps the constraint from changing meanwhile. */
static KeptSettings *
keep_settings(Relation table)
{
	MemoryContext memory = AllocSetContextCreate(
		CurrentMemoryContext, "sku_store settings", ALLOCSET_SMALL_SIZES);
	MemoryContext caller = MemoryContextSwitchTo(memory);
	Settings *settings = read_settings(table);
	KeptSettings *kept = hash_search(kept_settings, &table->rd_id, HASH_ENTER, NULL);

	kept->settings = settings;
	MemoryContextSetParent(memory, CacheMemoryContext);
	MemoryContextSwitchTo(caller);
	return kept;
}

const Settings *
settings_of(Relation table)
{
	const KeptSettings *kept;

	if (kept_settings == NULL)
	{
		HASHCTL options = {.keysize = sizeof(Oid), .entrysize = sizeof(KeptSettings)};

		kept_settings =
			hash_create("sku_store settings", 8, &options, HASH_ELEM | HASH_BLOBS);
		CacheRegisterRelcacheCallback(forget_settings, (Datum) 0);
	}
	kept = hash_search(kept_settings, &table->rd_id, HASH_FIND, NULL);
	return (kept != NULL ? kept : keep_settings(table))->settings;
}
