/*
 * spellings.c
 *		The vocabulary as filters see it: the same throughout a statement.
 *
 * The vocabulary is read as of now, but matches() is STABLE, and one statement
 * may compile a filter many times: for each partition, branch or row.  So the
 * first answer for a spelling stands until the next statement.
 */
#include "postgres.h"

#include "access/xact.h"
#include "tcop/pquery.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "filter/spellings.h"
#include "support/string_map.h"
#include "vocabulary/vocabulary.h"

#define MAX_ANSWERS 20000

static MemoryContext context;
static StringMap *positions; /* in "answers", from 1 */
static List *answers;		 /* a code or NULL; or a list of merged values */
static uint64 generation;
static Moment asked_at;

bool
moment_advance(Moment *moment)
{
	Moment last = *moment;

	*moment =
		(Moment){.began = ActivePortal != NULL ? ActivePortal->creation_time :
												 GetCurrentStatementStartTimestamp()};
	if (ActiveSnapshotSet())
	{
		Snapshot snapshot = GetActiveSnapshot();

		moment->xmax = snapshot->xmax;
		moment->running = (int64) snapshot->xcnt + snapshot->subxcnt;
		moment->command = snapshot->curcid;
	}
	return moment->began != last.began || moment->xmax != last.xmax ||
		   moment->running != last.running || moment->command != last.command;
}

static void
forget_answers(void)
{
	MemoryContext caller;

	if (context == NULL)
		context = AllocSetContextCreate(TopMemoryContext, "sku_store spellings",
										ALLOCSET_DEFAULT_SIZES);
	positions = NULL;
	answers = NIL;
	MemoryContextReset(context);
	caller = MemoryContextSwitchTo(context);
	positions = string_map_create();
	MemoryContextSwitchTo(caller);
}

uint64
spellings_generation(void)
{
	uint64 latest = vocabulary_generation();

	if (moment_advance(&asked_at) &&
		(latest != generation || list_length(answers) >= MAX_ANSWERS))
	{
		generation = latest;
		positions = NULL;
	}
	if (positions == NULL)
		forget_answers();
	return generation;
}

void
spellings_renew(void)
{
	asked_at = (Moment){0};
}

static void
keep_answer(const char *question, const char *code)
{
	MemoryContext caller = MemoryContextSwitchTo(context);

	answers = lappend(answers, code != NULL ? pstrdup(code) : NULL);
	*string_map_enter(positions, question) = list_length(answers);
	MemoryContextSwitchTo(caller);
}

char *
spellings_resolve(const char *attr, const char *spelling, int len)
{
	char *question;
	char *code;
	int position;

	if (len > MAX_SPELLING_BYTES)
		return NULL;
	(void) spellings_generation();
	question = psprintf("%s:%.*s", attr != NULL ? attr : "", len, spelling);
	position = string_map_get(positions, question);
	if (position > 0)
	{
		code = list_nth(answers, position - 1);
		code = code != NULL ? pstrdup(code) : NULL;
	}
	else
	{
		code = attr != NULL ? vocabulary_resolve_value(attr, spelling, len, NULL) :
							  vocabulary_resolve_attr(spelling, len);
		if (list_length(answers) < MAX_ANSWERS)
			keep_answer(question, code);
	}
	pfree(question);
	return code;
}

const List *
spellings_merged(const char *attr)
{
	(void) spellings_generation();
	if (string_map_get(positions, attr) == 0)
	{
		MemoryContext caller = MemoryContextSwitchTo(context);
		List *merged = vocabulary_merged_values(attr);

		answers = lappend(answers, merged);
		*string_map_enter(positions, attr) = list_length(answers);
		MemoryContextSwitchTo(caller);
	}
	return list_nth(answers, string_map_get(positions, attr) - 1);
}
