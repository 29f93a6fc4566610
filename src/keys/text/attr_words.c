/*
 * attr_words.c
 *		The words of the attributes' values: their codes, labels and aliases.
 *
 * Search keys hold only the codes, so a new label or alias is found at once.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "filter/filter.h"
#include "keys/text/query.h"

typedef struct Spelling
{
	const char *attr;
	const char *code;
	Bytes words;
} Spelling;

static MemoryContext cache_context;
static List *cached; /* of Spelling *, those of an attribute together */
static uint64 cached_generation;

static void
remember(const char *attr, const char *code, const char *spelling, void *buffer)
{
	const Spelling *last = cached != NIL ? llast(cached) : NULL;
	bool same_attr = last != NULL && strcmp(last->attr, attr) == 0;
	StringInfo words = buffer;
	MemoryContext caller;
	Spelling *entry;

	resetStringInfo(words);
	words_append(words, spelling, (int) strlen(spelling));
	if (same_attr && strcmp(last->code, code) == 0 &&
		strcmp(last->words.data, words->data) == 0)
		return;

	caller = MemoryContextSwitchTo(cache_context);
	entry = palloc(sizeof(Spelling));
	*entry = (Spelling){same_attr ? last->attr : pstrdup(attr),
						pstrdup(code),
						{pstrdup(words->data), words->len}};
	cached = lappend(cached, entry);
	MemoryContextSwitchTo(caller);
}

static const List *
all_spellings(void)
{
	uint64 generation = vocabulary_generation();
	StringInfoData buffer;

	if (generation == cached_generation)
		return cached;
	if (cache_context == NULL)
		cache_context = AllocSetContextCreate(
			TopMemoryContext, "sku_store attribute words", ALLOCSET_DEFAULT_SIZES);
	MemoryContextReset(cache_context);
	cached = NIL;
	initStringInfo(&buffer);
	vocabulary_visit_spellings(remember, &buffer);
	cached_generation = generation;
	return cached;
}

/* The first of "skus.attrs" and "skus.attrs.NAME" among the fields, or -1. */
static int
field_of_attr(const List *fields, const char *attr)
{
	ListCell *cell;

	foreach(cell, fields)
	{
		const KeyField *field = lfirst(cell);
		const char *name;

		if (!field_is_attrs(field))
			continue;
		if (field->path->nsteps == 2)
			return foreach_current_index(cell);
		name = vocabulary_resolve_attr(field->path->steps[2],
									   (int) strlen(field->path->steps[2]));
		if (name != NULL && strcmp(name, attr) == 0)
			return foreach_current_index(cell);
	}
	return -1;
}

void
words_of_attrs(const List *fields, SpellingVisitor visit, void *context)
{
	const List *spellings = all_spellings();
	TextValue value = {.sku = NO_SKU};
	const char *attr = "";
	ListCell *cell;

	foreach(cell, spellings)
	{
		const Spelling *spelling = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (spelling->attr != attr)
			value.field = field_of_attr(fields, spelling->attr);
		attr = spelling->attr;
		value.words = spelling->words;
		if (value.field >= 0)
			visit(&value, attr, spelling->code, context);
	}
}
