/*
 * learn.c
 *		Defining the attributes and values that a product uses.
 *
 * This calls define_attr() and define_value() as the user would, so it needs the
 * same grants.  A spelling that is not the code becomes an alias, which is how
 * the product, later files and filters find the value.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"

#include "import/reconcile/reconcile.h"
#include "support/trial.h"
#include "table/companion.h"
#include "vocabulary/vocabulary.h"

/* A pair of a draft that the vocabulary lacks. */
typedef struct Lesson
{
	Import *import;
	Draft *draft;
	int line;
	const char *name;
	const char *value;
} Lesson;

static char *
resolve_attr(const char *spelling)
{
	return vocabulary_resolve_attr(spelling, (int) strlen(spelling));
}

static char *
resolve_value(const char *attr, const char *spelling, bool *retired)
{
	return attr != NULL ? vocabulary_resolve_value(attr, spelling,
												   (int) strlen(spelling), retired) :
						  NULL;
}

/* Adds the label, which only a new entry gets, and the alias if one is needed. */
static void
define(const char *call, Args *args, const char *code, const char *spelling,
	   bool is_new)
{
	args_add_text(args, code);
	args_add_text(args, is_new ? spelling : NULL);
	args_add_text(args, strcmp(name_fold(spelling), code) == 0 ? NULL : spelling);
	statement_run(call, args);
	SPI_freetuptable(SPI_tuptable);
}

/* The attribute that the spelling is to mean, whether it exists yet or not. */
static const char *
choose_attr(const char *spelling)
{
	const char *const *synonyms = naming_synonyms(spelling);
	char *name;

	if (synonyms != NULL)
	{
		for (const char *const *synonym = synonyms; *synonym != NULL; synonym++)
			if ((name = resolve_attr(*synonym)) != NULL)
				return name;
		return synonyms[0];
	}
	name = code_of_attr(spelling);
	return name != NULL && resolve_attr(name) != NULL ? resolve_attr(name) : name;
}

static bool
is_learnable(const Lesson *lesson, const char *spelling)
{
	size_t len =
		strlen(spelling) <= MAX_SPELLING_BYTES ? strlen(name_fold(spelling)) : 0;

	if (len == 0 || len > MAX_SPELLING_BYTES)
		draft_fault(lesson->draft, lesson->line, NULL,
					"option name or value \"%s\" is blank or longer than %d bytes",
					clipped(spelling), MAX_SPELLING_BYTES);
	return !lesson->draft->faulty;
}

/* NULL after a fault. */
static const char *
learn_attr(const Lesson *lesson)
{
	const char *attr = resolve_attr(lesson->name);
	const char *literal = quote_literal_cstr(lesson->name);

	if (attr != NULL || !is_learnable(lesson, lesson->name))
		return attr;
	if ((attr = choose_attr(lesson->name)) == NULL)
		draft_fault(
			lesson->draft, lesson->line,
			psprintf(
				"Give it one: SELECT sku_store.define_attr('my_name', label => %s, aliases => ARRAY[%s]);",
				literal, literal),
			"attribute \"%s\" has no ASCII name", lesson->name);
	else
		define("SELECT sku_store.define_attr($1, label => $2, "
			   "aliases => pg_catalog.array_remove(ARRAY[$3], NULL))",
			   &(Args){0}, attr, lesson->name, resolve_attr(attr) == NULL);
	return attr;
}

static void
learn_value(const Lesson *lesson, const char *attr)
{
	Import *import = lesson->import;
	char *code = code_of_value(lesson->value);
	bool retired = false;
	char *existing = resolve_value(attr, code, &retired);
	Args args = {0};

	/* Defining it again would bring it back, which is not a file's decision. */
	if (existing != NULL && retired)
	{
		draft_fault(lesson->draft, lesson->line,
					"sku_store.define_value() brings it back.",
					"value \"%s\" of attribute \"%s\" is retired", existing, attr);
		return;
	}
	if (existing == NULL)
		import->learned = accumArrayResult(
			import->learned, CStringGetTextDatum(psprintf("%s %s", attr, code)), false,
			TEXTOID, import->report.context);
	args_add_text(&args, attr);
	define("SELECT sku_store.define_value($1, $2, label => $3, "
		   "aliases => pg_catalog.array_remove(ARRAY[$4], NULL))",
		   &args, existing != NULL ? existing : code, lesson->value, existing == NULL);
}

/* Returns whether the product is valid so far; with "skip", whether it is at all. */
static bool
learn_all(void *lessons)
{
	Import *import = ((Lesson *) linitial(lessons))->import;
	Draft *draft = ((Lesson *) linitial(lessons))->draft;
	StoredProduct stored;

	foreach_ptr(Lesson, lesson, lessons)
	{
		const char *attr = learn_attr(lesson);

		if (attr != NULL && !resolve_value(attr, lesson->value, &(bool){false}) &&
			is_learnable(lesson, lesson->value))
			learn_value(lesson, attr);
		if (draft->faulty)
			return false;
	}
	if (!import->wishes.skip_errors)
		return true;
	if (!catalog_read_product(import->catalog, draft->id, &stored))
		stored.doc = NULL;
	draft->faulty = proposal_make(import, draft, stored.doc)->doc == NULL;
	return !draft->faulty;
}

void
draft_learn(Import *import, Draft *draft)
{
	List *lessons = NIL;

	foreach_element(sku, value_of(&draft->doc, "skus"))
		foreach_field(attr, value_of(&sku.value, "attrs"))
		{
			char *name = jv_cstring(&attr.name);
			char *value = attr_value_spelling(&attr.value);

			if (value != NULL &&
				!resolve_value(resolve_attr(name), value, &(bool){false}))
				lessons = lappend(lessons, copy_of(Lesson, import, draft,
												   draft_note(draft, sku.index).line,
												   name, value));
		}

	/* Without "skip", a bad product undoes the whole import anyway. */
	if (lessons != NIL && import->wishes.skip_errors)
		trial_run(learn_all, lessons);
	else if (lessons != NIL)
		learn_all(lessons);
}

/*
 * New values are sorted in all at once, because each would renumber those after it.
 * Whoever could define them may also place them.
 */
void
learn_finish(Import *import)
{
	Args args = {0};

	if (import->learned == NULL)
		return;
	args_add(&args, TEXTARRAYOID,
			 makeArrayResult(import->learned, CurrentMemoryContext));
	access_run_as(vocabulary_owner(), "SELECT sku_store.place_learned($1)", &args);
}
