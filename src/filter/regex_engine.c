/*
 * regex_engine.c
 *		Compiling translated patterns once, and running them.
 *
 * PostgreSQL's own cache holds 32 patterns, so a filter with 33 would compile each
 * of them again for each row.  Ours has room for all of a statement's patterns.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_collation.h"
#include "miscadmin.h"
#include "regex/regex.h"
#include "regex/regexport.h"
#include "utils/memutils.h"

#include "filter/regex.h"
#include "support/string_map.h"

/* The cache is weighed in states of automata, which take some 50 bytes each. */
#define OVERHEAD_OF_PATTERN 100
#define MAX_WEIGHT_IN_STATEMENT 2000000
#define MAX_WEIGHT_BETWEEN_STATEMENTS 20000

typedef struct Compiled
{
	regex_t regex;
	MemoryContextCallback cleanup;
} Compiled;

static MemoryContext cache_context;
static StringMap *positions; /* in "cache", from 1 */
static List *cache;			 /* of Compiled * */
static int64 weight;
static TimestampTz last_filled; /* the start of that statement */

static void
require_success(int result, const regex_t *regex)
{
	char message[100];

	if (result == REG_OKAY)
		return;
	CHECK_FOR_INTERRUPTS(); /* PostgreSQL 15 reports a cancel as a failure */
	pg_regerror(result, regex, message, sizeof(message));
	ereport(ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
			errmsg("invalid regular expression: %s", message));
}

static pg_wchar *
to_characters(const char *string, int len, int *count)
{
	pg_wchar *characters = palloc((len + 1) * sizeof(pg_wchar));

	*count = pg_mb2wchar_with_len(string, characters, len);
	return characters;
}

static void
free_regex(void *regex)
{
	pg_regfree(regex);
}

/* The result lives as long as its own context, a child of the current one. */
static Compiled *
compile(const char *translated)
{
	MemoryContext caller = MemoryContextSwitchTo(AllocSetContextCreate(
		CurrentMemoryContext, "sku_store pattern", ALLOCSET_SMALL_SIZES));
	Compiled *compiled = palloc(sizeof(Compiled));
	int count;
	pg_wchar *pattern = to_characters(translated, (int) strlen(translated), &count);

	require_success(pg_regcomp(&compiled->regex, pattern, count,
							   REG_ADVANCED | REG_NOSUB, C_COLLATION_OID),
					&compiled->regex);
	compiled->cleanup = (MemoryContextCallback){free_regex, &compiled->regex};
	MemoryContextRegisterResetCallback(CurrentMemoryContext, &compiled->cleanup);
	pfree(pattern);
	MemoryContextSwitchTo(caller);
	return compiled;
}

static void
keep(const char *translated, Compiled *compiled)
{
	TimestampTz statement = GetCurrentStatementStartTimestamp();
	MemoryContext caller;

	if (cache_context == NULL)
		cache_context = AllocSetContextCreate(TopMemoryContext, "sku_store patterns",
											  ALLOCSET_DEFAULT_SIZES);
	caller = MemoryContextSwitchTo(cache_context);
	if (positions == NULL ||
		weight > (statement == last_filled ? MAX_WEIGHT_IN_STATEMENT :
											 MAX_WEIGHT_BETWEEN_STATEMENTS))
	{
		positions = NULL;
		cache = NIL;
		weight = 0;
		MemoryContextReset(cache_context);
		positions = string_map_create();
	}
	last_filled = statement;
	weight += OVERHEAD_OF_PATTERN + pg_reg_getnumstates(&compiled->regex);
	MemoryContextSetParent(GetMemoryChunkContext(compiled), cache_context);
	cache = lappend(cache, compiled);
	*string_map_enter(positions, translated) = list_length(cache);
	MemoryContextSwitchTo(caller);
}

/* Good until the next look-up. */
static regex_t *
look_up(const char *translated)
{
	int position = positions != NULL ? string_map_get(positions, translated) : 0;
	Compiled *compiled = position > 0 ? list_nth(cache, position - 1) : NULL;

	if (compiled == NULL)
		keep(translated, compiled = compile(translated));
	return &compiled->regex;
}

void
regex_check(const char *translated)
{
	(void) look_up(translated);
}

bool
regex_matches(const char *translated, const JsonbValue *string)
{
	regex_t *regex = look_up(translated);
	int count;
	pg_wchar *characters = to_characters(JV_BYTES(string), &count);
	int result = pg_regexec(regex, characters, count, 0, NULL, 0, NULL, 0);

	pfree(characters);
	if (result == REG_NOMATCH)
		return false;
	require_success(result, regex);
	return true;
}
