/*
 * facets.c
 *		Which fields to count, how their values are sorted, and facets().
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "search/facet.h"
#include "table/misplaced.h"
#include "vocabulary/vocabulary.h"

#define MAX_FACET_FIELDS 100

PG_FUNCTION_INFO_V1(sku_facets);

static List *
named_paths(ArrayType *names)
{
	ArrayIterator iterator = array_create_iterator(names, 0, NULL);
	List *paths = NIL;
	Datum element;
	bool isnull;

	while (array_iterate(iterator, &element, &isnull))
	{
		char *path = isnull ? "" : TextDatumGetCString(element);

		if (list_length(paths) == MAX_FACET_FIELDS)
			ereport(
				ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("facets can count at most %d fields at once", MAX_FACET_FIELDS));
		if (path[0] == '\0' || path[0] == '$')
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("invalid facet field \"%s\"", path),
				errhint(
					"A field is a path, such as skus.attrs.color, skus.status or brand."));
		paths = lappend(paths, path);
	}
	return paths;
}

static List *
attribute_paths(void)
{
	List *paths = vocabulary_attrs();
	ListCell *cell;

	foreach(cell, paths)
		lfirst(cell) = psprintf("skus.attrs.%s", (char *) lfirst(cell));
	return paths;
}

List *
facets_make(const Search *search, const List *paths)
{
	List *fields = fields_parse(search->fields, FOR_FILTERS);
	List *seen = NIL;
	List *facets = NIL;
	ListCell *cell;

	foreach(cell, paths)
	{
		Facet *facet = palloc0(sizeof(Facet));

		CHECK_FOR_INTERRUPTS();
		facet->asked = lfirst(cell);
		facet->path = path_parse(lfirst(cell), (int) strlen(lfirst(cell)));
		place_follow((Place){.kind = PLACE_PRODUCT}, &facet->path);
		seen = list_append_unique(seen, makeString(path_to_cstring(&facet->path)));
		if (list_length(seen) == list_length(facets))
			continue;

		facet->in_keys =
			terms_for_path(&facet->path, fields, &facet->kind, &facet->name) &&
			facet->kind != TERM_PRODUCT_ID && facet->kind != TERM_SKU_ID;
		facets = lappend(facets, facet);
	}
	return facets;
}

static int
compare_commonest_first(const ListCell *left, const ListCell *right)
{
	const FacetValue *a = lfirst(left);
	const FacetValue *b = lfirst(right);
	int cmp = memcmp(a->term.data, b->term.data, Min(a->term.len, b->term.len));

	if (a->products != b->products)
		return a->products > b->products ? -1 : 1;
	return cmp != 0 ? cmp : a->term.len - b->term.len;
}

static List *
append_if_counted(List *values, const Facet *facet, const char *term, const char *label)
{
	FacetValue *value = facet_value(facet, bytes_of(term));

	if (value == NULL)
		return values;
	value->label = label;
	return lappend(values, value);
}

List *
facet_sorted_values(const Facet *facet, const char *locale)
{
	List *values = NIL;
	ListCell *cell;

	if (facet->kind == TERM_ATTR)
	{
		List *defined = vocabulary_values_in(facet->name.data, locale);

		foreach(cell, defined)
		{
			const AttrValue *value = lfirst(cell);

			values = append_if_counted(values, facet, value->code, value->label);
		}
	}
	else if (facet->kind == TERM_STATUS)
	{
		for (int status = 0; status < STATUS_COUNT; status++)
			values =
				append_if_counted(values, facet, status_name((SkuStatus) status), NULL);
	}
	else
	{
		values = facet_values(facet);
		list_sort(values, compare_commonest_first);
	}
	return values;
}

static void
return_facet(const ReturnSetInfo *result, const Facet *facet)
{
	List *values = facet_sorted_values(facet, NULL);
	Datum row[4] = {CStringGetTextDatum(path_to_cstring(&facet->path))};
	ListCell *cell;

	foreach(cell, values)
	{
		const FacetValue *value = lfirst(cell);
		Bytes spelling = term_text(value->term);

		CHECK_FOR_INTERRUPTS();
		row[1] = PointerGetDatum(cstring_to_text_with_len(spelling.data, spelling.len));
		row[2] = value->label != NULL ? CStringGetTextDatum(value->label) : row[1];
		row[3] = Int64GetDatum(value->products);
		tuplestore_putvalues(result->setResult, result->setDesc, row,
							 (bool[lengthof(row)]){0});
	}
}

Datum
sku_facets(PG_FUNCTION_ARGS)
{
	Search search = search_from_call(fcinfo);
	List *facets =
		facets_make(&search, PG_ARGISNULL(2) ? attribute_paths() :
											   named_paths(PG_GETARG_ARRAYTYPE_P(2)));
	ListCell *cell;

	foreach(cell, facets)
	{
		const Facet *facet = lfirst(cell);

		misplaced_refuse_internal(&facet->path);
		misplaced_refuse(search.catalog, &facet->path);
	}
	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	SPI_connect();
	facets_count(&search, &(Counts){.facets = facets});
	foreach(cell, facets)
		return_facet((ReturnSetInfo *) fcinfo->resultinfo, lfirst(cell));
	SPI_finish();
	return (Datum) 0;
}
