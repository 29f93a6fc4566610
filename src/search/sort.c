/*
 * sort.c
 *		Reading a sort, and the SQL for the key that its terms make.
 */
#include "postgres.h"

#include "search/listing.h"

#define MAX_SORT_TERMS 5

#define SORT_HINT                                                                      \
	"Sort by {\"price\": 1}, {\"in_stock\": -1}, {\"_id\": 1} or a product field; -1 reverses."

static const SortTerm by_id = {.kind = SORT_BY_ID, .path = "_id"};
static const SortTerm best_first = {SORT_BY_SCORE, "_score", true};

static SortTerm *
parse_term(const JsonbValue *object)
{
	SortTerm *term = palloc(sizeof(SortTerm));
	JsonbValue key;
	JsonbValue value;
	JvScan scan;
	int64 direction;

	if (!jv_is_object(object) || jv_length(object) != 1)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("sort must be an object with exactly one key, not %s",
				   jv_describe(object)),
			errhint(
				SORT_HINT
				" An array of such objects sorts by several, as jsonb keeps no order of keys."));
	scan = jv_scan(object);
	jv_next(&scan, &key, &value);
	if (value.type != jbvNumeric || !number_to_integer(value.val.numeric, &direction) ||
		(direction != 1 && direction != -1))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("sort direction must be 1 or -1, not %s", jv_describe(&value)),
				errhint(SORT_HINT));

	*term = (SortTerm){SORT_BY_FIELD, jv_cstring(&key), direction < 0};
	if (strcmp(term->path, "price") == 0)
		term->path = "skus.price";
	if (strcmp(term->path, "skus.price") == 0)
		term->kind = SORT_BY_PRICE;
	else if (strcmp(term->path, "_id") == 0)
		term->kind = SORT_BY_ID;
	else if (strcmp(term->path, "in_stock") == 0)
		term->kind = SORT_BY_STOCK;
	else if (term->path[0] == '\0' || term->path[0] == '$' ||
			 strcmp(path_parse(JV_BYTES(&key)).steps[0], "skus") == 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("cannot sort by %s", jv_describe(&key)), errhint(SORT_HINT));
	return term;
}

static List *
parse_terms(const JsonbValue *array)
{
	JvScan scan = jv_scan(array);
	JsonbValue element;
	List *terms = NIL;

	if (scan.length > MAX_SORT_TERMS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("sort can have at most %d keys", MAX_SORT_TERMS));
	while (jv_next(&scan, NULL, &element))
	{
		SortTerm *term = parse_term(&element);
		ListCell *cell;

		foreach(cell, terms)
		{
			if (strcmp(((SortTerm *) lfirst(cell))->path, term->path) == 0)
				ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("sort names \"%s\" twice", term->path));
		}
		terms = lappend(terms, term);
	}
	return terms;
}

static void
place_term(PageSort *sort, SortTerm *term)
{
	if (term->kind == SORT_BY_STOCK && term == linitial(sort->terms))
		sort->halves = term;
	else if (sort->head == NULL && !sort_is_by_key(term))
		sort->head = term;
	else if (term->kind != SORT_BY_ID || term->descending)
	{
		sort->head = sort->head != NULL ? sort->head : term;
		sort->keyed = lappend(sort->keyed, term);
	}
}

/* To find(), _score is a field.  With an empty search box, all scores are equal. */
static List *
with_score(List *terms, const Search *search)
{
	ListCell *cell;

	foreach(cell, terms)
	{
		SortTerm *term = lfirst(cell);

		if (strcmp(term->path, best_first.path) != 0)
			continue;
		term->kind = SORT_BY_SCORE;
		if (search->text == NULL)
			terms = foreach_delete_current(terms, cell);
	}
	return terms;
}

/* A field that no product has would leave the order to the ids. */
static void
check_field(const Catalog *catalog, const char *name)
{
	FieldPath path = path_parse(name, (int) strlen(name));

	listing_check_path(catalog, &path);
}

/* "source" is one term or an array. */
PageSort
sort_parse(const JsonbValue *source, const Search *search)
{
	PageSort sort = {.plain = search->listed_only};
	bool past_id = false;
	ListCell *cell;

	if (source != NULL)
		sort.terms =
			jv_is_array(source) ? parse_terms(source) : list_make1(parse_term(source));
	if (search->listed_only)
		sort.terms = with_score(sort.terms, search);
	if (sort.terms == NIL)
		sort.terms = list_make1(
			unconstify(SortTerm *, search->text != NULL ? &best_first : &by_id));

	foreach(cell, sort.terms)
	{
		SortTerm *term = lfirst(cell);

		if (term->kind == SORT_BY_FIELD)
			check_field(search->catalog, term->path);
		if (!past_id)
			place_term(&sort, term);
		past_id |= term->kind == SORT_BY_ID;
		sort.ranked |= term->kind == SORT_BY_PRICE || term->kind == SORT_BY_STOCK;
		sort.highest |= term->kind == SORT_BY_PRICE && term->descending;
	}
	if (sort.head == NULL)
		sort.head = &by_id;
	return sort;
}

/* No term's bytes are the beginning of another's, so they can simply be joined. */
static char *
term_sql(const SortTerm *term, bool plain, Args *args)
{
	if (term->kind == SORT_BY_PRICE)
		return psprintf("pg_catalog.int8send(" RANK
						" OPERATOR(pg_catalog.+) " INT64_FORMAT ")",
						-MIN_RANK);
	if (term->kind == SORT_BY_SCORE)
		return psprintf("sku_store.score_key(search_keys, $1, doc, %s)",
						term->descending ? "true" : "false");
	if (term->kind == SORT_BY_STOCK)
		return term->descending ? "pg_catalog.boolsend(NOT " IN_STOCK ")" :
								  "pg_catalog.boolsend(" IN_STOCK ")";
	return psprintf(
		"sku_store.%s, $%d, %s)",
		plain && term->kind == SORT_BY_FIELD ? "listing_sort_key(search_keys, doc" :
											   "sort_key(doc",
		args_add_text(args, term->path), term->descending ? "true" : "false");
}

char *
sort_key_sql(const PageSort *sort, Args *args)
{
	char *key = NULL;
	ListCell *cell;

	foreach(cell, sort->keyed)
	{
		char *part = term_sql(lfirst(cell), sort->plain, args);

		key =
			key == NULL ? part : psprintf("(%s OPERATOR(pg_catalog.||) %s)", key, part);
	}
	return key;
}
