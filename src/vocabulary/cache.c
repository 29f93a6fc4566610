/*
 * cache.c
 *		What spellings mean, remembered until the vocabulary changes.
 *
 * The cache is filled one answer at a time, so an import that defines thousands
 * of values between its look-ups never reloads the whole vocabulary.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"
#include "utils/hsearch.h"
#include "utils/inval.h"
#include "utils/memutils.h"
#include "utils/plancache.h"
#include "utils/syscache.h"

#include "vocabulary/storage.h"
#include "vocabulary/vocabulary.h"

/* Callers choose the spellings, so start afresh rather than grow without end. */
#define MAX_CACHED_MEANINGS 20000

typedef struct Spelling
{
	const char *scope;
	const char *text;
	int len;
} Spelling;

typedef struct CachedMeaning
{
	Spelling spelling;
	char *code; /* NULL if it means nothing */
	bool retired;
} CachedMeaning;

typedef struct CachedTerms
{
	char scope[NAMEDATALEN];
	List *terms;  /* of Term *, in display order */
	List *merged; /* of MergedValue * */
} CachedTerms;

static MemoryContext cache_context = NULL;
static MemoryContext scratch_context = NULL;
static HTAB *meanings;
static HTAB *listings;
static Oid terms_relid = InvalidOid;
static bool cache_is_valid = false;
static bool was_consulted = false; /* since the plans were last discarded */
static uint64 generation = 1;

/* This can run in the middle of a look-up, so it frees nothing. */
static void
invalidate(void)
{
	cache_is_valid = false;
	generation++;
}

static void
relation_changed(Datum arg, Oid relid)
{
	if (relid != terms_relid && OidIsValid(relid))
		return;
	invalidate();
	if (was_consulted)
		ResetPlanCache();
	was_consulted = false;
}

/*
 * Called for a change of any enum, ours or not, so it must be cheap and discard no
 * plans.
 */
static void
enum_changed(Datum arg, int cache_id, uint32 hash)
{
	invalidate();
}

static uint32
hash_spelling(const void *key, Size size)
{
	const Spelling *s = key;

	return hash_combine(hash_bytes((const unsigned char *) s->scope, strlen(s->scope)),
						hash_bytes((const unsigned char *) s->text, s->len));
}

static int
compare_spellings(const void *key1, const void *key2, Size size)
{
	const Spelling *a = key1;
	const Spelling *b = key2;

	return a->len != b->len || memcmp(a->text, b->text, a->len) != 0 ||
		   strcmp(a->scope, b->scope) != 0;
}

static void
empty_cache(void)
{
	HASHCTL meanings_ctl = {.keysize = sizeof(Spelling),
							.entrysize = sizeof(CachedMeaning),
							.hash = hash_spelling,
							.match = compare_spellings,
							.hcxt = cache_context};
	HASHCTL listings_ctl = {.keysize = NAMEDATALEN,
							.entrysize = sizeof(CachedTerms),
							.hcxt = cache_context};

	meanings = NULL;
	MemoryContextReset(cache_context);
	listings = hash_create("sku_store listings", 16, &listings_ctl,
						   HASH_ELEM | HASH_STRINGS | HASH_CONTEXT);
	meanings = hash_create("sku_store meanings", 64, &meanings_ctl,
						   HASH_ELEM | HASH_FUNCTION | HASH_COMPARE | HASH_CONTEXT);
}

static void
refresh_cache(void)
{
	if (cache_context == NULL)
	{
		scratch_context = AllocSetContextCreate(
			TopMemoryContext, "sku_store vocabulary look-up", ALLOCSET_DEFAULT_SIZES);
		cache_context = AllocSetContextCreate(TopMemoryContext, "sku_store vocabulary",
											  ALLOCSET_DEFAULT_SIZES);
		CacheRegisterRelcacheCallback(relation_changed, 0);
		CacheRegisterSyscacheCallback(ENUMOID, enum_changed, 0);
	}

	AcceptInvalidationMessages();
	was_consulted = true;
	if (!cache_is_valid)
	{
		terms_relid = tables_terms_relid();
		empty_cache();
		cache_is_valid = true;
	}
	else if (meanings == NULL || hash_get_num_entries(meanings) >= MAX_CACHED_MEANINGS)
		empty_cache();
}

uint64
vocabulary_generation(void)
{
	refresh_cache();
	return generation;
}

/* A code wins over an alias, and an alias over a label. */
static char *
find_code(const char *scope, char *folded)
{
	char *code;

	if (enums_have_term(scope, folded))
		return folded;
	code = tables_find_alias(scope, folded);
	if (code == NULL)
		code = tables_find_label(scope, folded);
	return code != NULL && enums_have_term(scope, code) ? code : NULL;
}

static CachedMeaning *
load_meaning(Spelling spelling)
{
	MemoryContext caller = MemoryContextSwitchTo(scratch_context);
	char *code = find_code(spelling.scope, spelling_fold(spelling.text, spelling.len));
	Term term = code != NULL ? tables_read_term(spelling.scope, code) : (Term){0};
	CachedMeaning *meaning;

	if (term.merged_into != NULL)
		term = tables_read_term(spelling.scope, term.merged_into);

	MemoryContextSwitchTo(cache_context);
	spelling.scope = pstrdup(spelling.scope);
	spelling.text = pnstrdup(spelling.text, spelling.len);
	code = code ? pstrdup(term.code) : NULL;
	meaning = hash_search(meanings, &spelling, HASH_ENTER, NULL);
	meaning->code = code;
	meaning->retired = term.retired;

	MemoryContextSwitchTo(caller);
	MemoryContextReset(scratch_context);
	return meaning;
}

static char *
resolve(const char *scope, const char *text, int len, bool *retired)
{
	Spelling spelling = {scope, text, len};
	CachedMeaning *meaning = NULL;

	refresh_cache();
	if (len <= MAX_SPELLING_BYTES)
	{
		meaning = hash_search(meanings, &spelling, HASH_FIND, NULL);
		if (meaning == NULL)
			meaning = load_meaning(spelling);
	}
	if (retired != NULL)
		*retired = meaning != NULL && meaning->retired;
	return meaning != NULL && meaning->code != NULL ? pstrdup(meaning->code) : NULL;
}

char *
vocabulary_resolve_attr(const char *spelling, int len)
{
	return resolve(ATTR_SCOPE, spelling, len, NULL);
}

char *
vocabulary_resolve_value(const char *attr, const char *spelling, int len, bool *retired)
{
	return resolve(attr, spelling, len, retired);
}

static int
compare_for_display(const ListCell *cell1, const ListCell *cell2)
{
	const Term *a = lfirst(cell1);
	const Term *b = lfirst(cell2);

	if (a->position != b->position)
		return a->position < b->position ? -1 : 1;
	return strcmp(a->code, b->code);
}

static void
keep_term(CachedTerms *loaded, Term term)
{
	if (term.merged_into != NULL)
	{
		MergedValue *merged = palloc(sizeof(MergedValue));

		strlcpy(merged->code, term.code, sizeof(merged->code));
		strlcpy(merged->into, term.merged_into, sizeof(merged->into));
		loaded->merged = lappend(loaded->merged, merged);
		return;
	}
	term.code = pstrdup(term.code);
	term.label = pstrdup(term.label);
	if (term.labels != NULL)
		term.labels = DatumGetJsonbPCopy(JsonbPGetDatum(term.labels));
	loaded->terms =
		lappend(loaded->terms, memcpy(palloc(sizeof(Term)), &term, sizeof(Term)));
}

static CachedTerms
load_terms(const char *scope)
{
	MemoryContext caller = MemoryContextSwitchTo(scratch_context);
	List *codes = enums_list_terms(scope);
	CachedTerms loaded = {0};
	ListCell *cell;

	foreach(cell, codes)
	{
		Term term = tables_read_term(scope, lfirst(cell));

		CHECK_FOR_INTERRUPTS();
		MemoryContextSwitchTo(cache_context);
		keep_term(&loaded, term);
		MemoryContextSwitchTo(scratch_context);
	}
	MemoryContextSwitchTo(caller);
	MemoryContextReset(scratch_context);

	list_sort(loaded.terms, compare_for_display);
	return loaded;
}

/* Good until the next look-up. */
static const CachedTerms *
cached_terms(const char *scope)
{
	CachedTerms *listing;

	refresh_cache();
	listing = hash_search(listings, scope, HASH_FIND, NULL);
	if (listing == NULL)
	{
		CachedTerms loaded = load_terms(scope);

		listing = hash_search(listings, scope, HASH_ENTER, NULL);
		listing->terms = loaded.terms;
		listing->merged = loaded.merged;
	}
	return listing;
}

List *
vocabulary_attrs(void)
{
	List *terms = cached_terms(ATTR_SCOPE)->terms;
	List *names = NIL;
	ListCell *cell;

	foreach(cell, terms)
		names = lappend(names, pstrdup(((Term *) lfirst(cell))->code));
	return names;
}

List *
vocabulary_values(const char *attr)
{
	return vocabulary_values_in(attr, NULL);
}

List *
vocabulary_values_in(const char *attr, const char *locale)
{
	List *terms = enums_have_term(ATTR_SCOPE, attr) ? cached_terms(attr)->terms : NIL;
	List *values = NIL;
	ListCell *cell;

	foreach(cell, terms)
	{
		const Term *term = lfirst(cell);
		AttrValue *value = palloc(sizeof(AttrValue));
		char *translation = locale_choose_label(term->labels, locale);

		value->code = pstrdup(term->code);
		value->label = translation != NULL ? translation : pstrdup(term->label);
		value->retired = term->retired;
		values = lappend(values, value);
	}
	return values;
}

List *
vocabulary_merged_values(const char *attr)
{
	List *merged =
		enums_have_term(ATTR_SCOPE, attr) ? list_copy(cached_terms(attr)->merged) : NIL;
	ListCell *cell;

	foreach(cell, merged)
		lfirst(cell) =
			memcpy(palloc(sizeof(MergedValue)), lfirst(cell), sizeof(MergedValue));
	return merged;
}

List *
cache_current_codes(const char *scope)
{
	List *terms = cached_terms(scope)->terms;
	List *codes = NIL;
	ListCell *cell;

	foreach(cell, terms)
		if (!((Term *) lfirst(cell))->retired)
			codes = lappend(codes, ((Term *) lfirst(cell))->code);
	return codes;
}
