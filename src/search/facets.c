/*
 * facets.c
 *		facets(): which fields to count, and the order of the result.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "search/facet.h"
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

static List *
make_facets(const Search *search, const List *paths)
{
	List *fields = fields_parse(search->fields);
	List *seen = NIL;
	List *facets = NIL;
	ListCell *cell;

	foreach(cell, paths)
	{
		Facet *facet = palloc0(sizeof(Facet));

		CHECK_FOR_INTERRUPTS();
		facet->path = path_parse(lfirst(cell), (int) strlen(lfirst(cell)));
		place_follow((Place){.kind = PLACE_PRODUCT}, &facet->path);
		seen = list_append_unique(seen, makeString(path_to_cstring(&facet->path)));
		if (list_length(seen) == list_length(facets))
			continue;

		facet->source = filter_without_field(search, &facet->path);
		facet->in_keys =
			terms_for_path(&facet->path, fields, &facet->kind, &facet->name) &&
			facet->kind != TERM_PRODUCT_ID && facet->kind != TERM_SKU_ID;
		facets = lappend(facets, facet);
	}
	return facets;
}

/* The fields that the filter does not mention share one pass over the matches. */
static void
count_all(const Search *search, const List *facets)
{
	List *unmentioned = NIL;
	ListCell *cell;

	foreach(cell, facets)
	{
		Facet *facet = lfirst(cell);
		Search widened = *search;

		if (facet->source == search->source)
		{
			unmentioned = lappend(unmentioned, facet);
			continue;
		}
		widened.source = facet->source;
		widened.filter = filter_compile(facet->source);
		facets_count(&widened, list_make1(facet));
	}
	if (unmentioned != NIL)
		facets_count(search, unmentioned);
}

static void
return_value(const ReturnSetInfo *result, const Facet *facet, Bytes term,
			 const char *label)
{
	int64 products = facet_products(facet, term);
	Bytes spelling = term_text(term);
	Datum values[4];

	CHECK_FOR_INTERRUPTS();
	if (products == 0)
		return;
	values[0] = CStringGetTextDatum(path_to_cstring(&facet->path));
	values[1] = PointerGetDatum(cstring_to_text_with_len(spelling.data, spelling.len));
	values[2] = label != NULL ? CStringGetTextDatum(label) : values[1];
	values[3] = Int64GetDatum(products);
	tuplestore_putvalues(result->setResult, result->setDesc, values,
						 (bool[lengthof(values)]){0});
}

static int
compare_commonest_first(const ListCell *left, const ListCell *right)
{
	const FacetValue *a = lfirst(left);
	const FacetValue *b = lfirst(right);
	int order = memcmp(a->term.data, b->term.data, Min(a->term.len, b->term.len));

	if (a->products != b->products)
		return a->products > b->products ? -1 : 1;
	return order != 0 ? order : a->term.len - b->term.len;
}

static void
return_facet(const ReturnSetInfo *result, const Facet *facet)
{
	ListCell *cell;

	if (facet->kind == TERM_ATTR)
	{
		foreach(cell, vocabulary_values(facet->name.data))
		{
			const AttrValue *value = lfirst(cell);

			return_value(result, facet, bytes_of(value->code), value->label);
		}
	}
	else if (facet->kind == TERM_STATUS)
	{
		for (int status = 0; status < STATUS_COUNT; status++)
			return_value(result, facet, bytes_of(status_name((SkuStatus) status)),
						 NULL);
	}
	else
	{
		List *values = facet_values(facet);

		list_sort(values, compare_commonest_first);
		foreach(cell, values)
			return_value(result, facet, ((const FacetValue *) lfirst(cell))->term,
						 NULL);
	}
}

Datum
sku_facets(PG_FUNCTION_ARGS)
{
	Search search = search_from_call(fcinfo);
	List *facets =
		make_facets(&search, PG_ARGISNULL(2) ? attribute_paths() :
											   named_paths(PG_GETARG_ARRAYTYPE_P(2)));
	ListCell *cell;

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	SPI_connect();
	count_all(&search, facets);
	foreach(cell, facets)
		return_facet((ReturnSetInfo *) fcinfo->resultinfo, lfirst(cell));
	SPI_finish();
	return (Datum) 0;
}
