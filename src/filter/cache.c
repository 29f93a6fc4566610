/*
 * cache.c
 *		Compiling a function's filter once per query.
 */
#include "postgres.h"

#include "utils/memutils.h"

#include "filter/filter.h"
#include "filter/spellings.h"
#include "support/compat.h"

typedef struct FilterCache
{
	CachedFilter cached;
	uint64 generation;
	Moment checked_at;
} FilterCache;

/* PL/pgSQL keeps an expression's fn_extra from one statement to the next. */
static bool
is_outdated(FilterCache *entry)
{
	return moment_advance(&entry->checked_at) &&
		   entry->generation != spellings_generation();
}

CachedFilter *
filter_cached(FmgrInfo *flinfo, Jsonb *source)
{
	FilterCache *entry = flinfo->fn_extra;
	CachedFilter *cached;
	MemoryContext caller;

	if (entry == NULL)
	{
		entry = MemoryContextAllocZero(flinfo->fn_mcxt, sizeof(FilterCache));
		entry->cached.context = AllocSetContextCreate(
			flinfo->fn_mcxt, "sku_store filter", ALLOCSET_SMALL_SIZES);
		flinfo->fn_extra = entry;
	}
	cached = &entry->cached;

	if (!is_outdated(entry) && cached->filter != NULL &&
		VARSIZE(cached->source) == VARSIZE(source) &&
		memcmp(cached->source, source, VARSIZE(source)) == 0)
		return cached;

	/* The entry stays empty if the filter is refused. */
	cached->filter = NULL;
	cached->derived = NULL;
	entry->generation = spellings_generation();
	MemoryContextReset(cached->context);

	caller = MemoryContextSwitchTo(cached->context);
	cached->source = memcpy(palloc(VARSIZE(source)), source, VARSIZE(source));
	cached->filter = filter_compile(cached->source);
	MemoryContextSwitchTo(caller);
	return cached;
}
