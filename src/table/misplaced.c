/*
 * misplaced.c
 *		Paths that miss the field they mean, such as "status" for "skus.status".
 *
 * A product may have any field, so such a path is valid.  But a filter on it finds
 * nothing, and an update of it changes nothing that sells.  A catalog whose products do
 * have such a field says so by listing it.
 */
#include "postgres.h"

#include "filter/spellings.h"
#include "keys/keys.h"
#include "table/misplaced.h"

/* Names match in any case. */
static const struct
{
	const char *name;
	const char *meaning;
} sku_names[] = {{"sku_id", "skus.sku_id"},
				 {"skuId", "skus.sku_id"},
				 {"attrs", "skus.attrs"},
				 {"price", "skus.price"},
				 {"compare_at_price", "skus.compare_at_price"},
				 {"sale_window", "skus.sale_window"},
				 {"stock", "skus.stock"},
				 {"status", "skus.status"},
				 {"in_stock", "skus.status"},
				 {"inStock", "skus.status"}};

/* What update_skus() sets, and stock_levels() shows, but no document has. */
static const struct
{
	const char *name;
	const char *members; /* of the row that is meant */
	bool needs_locations;
} unit_names[] = {{"on_hand", "\"on_hand\""},
				  {"safety_stock", "\"safety_stock\""},
				  {"backorder_limit", "\"backorder_limit\""},
				  {"locations", "\"location\" and \"on_hand\"", true}};

bool
catalog_lists_field(const Catalog *catalog, const char *path)
{
	ArrayType *fields = catalog_key_fields(catalog);
	ListCell *cell;

	foreach(cell, catalog->settings->listing_fields)
	{
		if (strcmp(lfirst(cell), path) == 0)
			return true;
	}
	for (FieldUse use = FOR_FILTERS; use <= FOR_TEXT; use++)
	{
		if (fields_contain(fields_parse(fields, use), path))
			return true;
	}
	return false;
}

static char *
meaning_of_name(const char *name)
{
	char *attr;

	for (size_t i = 0; i < lengthof(sku_names); i++)
	{
		if (pg_strcasecmp(name, sku_names[i].name) == 0)
			return pstrdup(sku_names[i].meaning);
	}
	attr = spellings_resolve(NULL, name, (int) strlen(name));
	return attr != NULL ? psprintf("skus.attrs.%s", attr) : NULL;
}

char *
misplaced_meaning(const Catalog *catalog, const FieldPath *path)
{
	bool in_skus = strcmp(path->steps[0], "skus") == 0;
	const char *last = path->steps[path->nsteps - 1];
	bool picks_sku = path->nsteps == 3 &&
					 (path->steps[1][0] == '$' || path_step_is_index(path->steps[1]));
	char *meaning = NULL;
	char *given;

	if (in_skus ? path->nsteps == 2 || picks_sku : path->nsteps == 1)
		meaning = meaning_of_name(last);
	else if (path->nsteps == 2 && (strcmp(path->steps[0], "attrs") == 0 ||
								   strcmp(path->steps[0], "sale_window") == 0))
		meaning = psprintf("skus.%s.%s", path->steps[0], last);
	if (meaning == NULL)
		return NULL;

	given = in_skus ? psprintf("skus.%s", last) : path_to_cstring(path);
	return strcmp(given, meaning) == 0 || catalog_lists_field(catalog, given) ? NULL :
																				meaning;
}

void
misplaced_report(const FieldPath *path, const char *meaning)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("field \"%s\" is misplaced", path_to_cstring(path)),
			errdetail("It is none of the catalog's filter_fields, sort_fields, "
					  "text_fields and listing_fields."),
			errhint("Use \"%s\".", meaning));
}

void
misplaced_refuse(const Catalog *catalog, const FieldPath *path)
{
	const char *meaning = misplaced_meaning(catalog, path);

	if (meaning != NULL)
		misplaced_report(path, meaning);
}

void
misplaced_refuse_id(const Catalog *catalog, const FieldPath *path)
{
	if (path->nsteps == 1 && strcmp(path->steps[0], "id") == 0 &&
		!catalog_lists_field(catalog, "id"))
		misplaced_report(path, "_id");
}

void
misplaced_refuse_internal(const FieldPath *path)
{
	for (int i = 0; i < path->nsteps; i++)
	{
		if (strcmp(path->steps[i], STATE_FIELD) == 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("field \"%s\" is internal", path_to_cstring(path)),
					errhint("sku_store.stock_levels() shows a SKU's units."));
	}
}

/* A bit for each of unit_names that the object has. */
static int
unit_fields_of(const JsonbValue *object)
{
	int found = 0;

	for (size_t i = 0; i < lengthof(unit_names); i++)
		found |= jv_has_field(object, unit_names[i].name) << i;
	return found;
}

static int
unit_fields_within(const JsonbValue *product)
{
	JsonbValue skus = product_skus(product);
	int found = unit_fields_of(product);
	JsonbValue sku;

	for (JvScan scan = jv_scan(&skus); jv_next(&scan, NULL, &sku);)
		found |= unit_fields_of(&sku);
	return found;
}

void
misplaced_refuse_units(const Catalog *catalog, const JsonbValue *product,
					   const JsonbValue *stored)
{
	int created = unit_fields_within(product);

	if (created != 0 && stored != NULL)
		created &= ~unit_fields_within(stored);
	for (size_t i = 0; i < lengthof(unit_names); i++)
	{
		const char *name = unit_names[i].name;

		if (!(created & (1 << i)) ||
			(unit_names[i].needs_locations && catalog->settings->locations == NIL) ||
			catalog_lists_field(catalog, name) ||
			catalog_lists_field(catalog, psprintf("skus.%s", name)))
			continue;
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("field \"%s\" of a document would move no stock", name),
				errhint("Send a row with %s to sku_store.update_skus(). Give a field "
						"of your own another name.",
						unit_names[i].members));
	}
}
