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
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "import/draft/naming.h"
#include "import/reconcile/proposal.h"
#include "support/trial.h"
#include "table/companion.h"
#include "vocabulary/vocabulary.h"

/* Returns false to end the walk. */
typedef bool (*AttrVisitor)(Import *import, Draft *draft, int line, const char *name,
							const char *value);

typedef struct Lesson
{
	Import *import;
	Draft *draft;
} Lesson;

static bool
walk_attrs(Import *import, Draft *draft, AttrVisitor visit)
{
	JsonbValue *skus = draft_skus(draft);

	for (int i = 0; skus != NULL && i < jv_length(skus); i++)
	{
		JsonbValue attrs;
		JsonbValue name;
		JsonbValue value;
		JvScan scan;

		if (!jv_field(jv_edit_element(skus, i), "attrs", &attrs) ||
			!jv_is_object(&attrs))
			continue;
		scan = jv_scan(&attrs);
		while (jv_next(&scan, &name, &value))
		{
			char *spelling = attr_value_spelling(&value);

			CHECK_FOR_INTERRUPTS();
			if (spelling != NULL &&
				!visit(import, draft, draft_sku_origin(draft, i).line,
					   jv_cstring(&name), spelling))
				return false;
		}
	}
	return true;
}

static char *
resolve_attr(const char *spelling)
{
	return vocabulary_resolve_attr(spelling, (int) strlen(spelling));
}

static bool
is_known(Import *import, Draft *draft, int line, const char *name, const char *value)
{
	char *attr = resolve_attr(name);
	bool retired;

	return attr != NULL &&
		   vocabulary_resolve_value(attr, value, (int) strlen(value), &retired) != NULL;
}

/* Binds the label, which only a new entry gets, and the alias if one is needed. */
static void
add_spelling(Args *args, const char *code, const char *spelling, bool is_new)
{
	bool is_code = strcmp(spelling_fold(spelling, (int) strlen(spelling)), code) == 0;

	args_add_text(args, is_new ? spelling : NULL);
	args_add_text(args, is_code ? NULL : spelling);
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
	name = naming_attr(spelling);
	return name != NULL && resolve_attr(name) != NULL ? resolve_attr(name) : name;
}

static const char *
learn_attr(Draft *draft, int line, const char *spelling)
{
	const char *attr = choose_attr(spelling);
	Args args = {0};

	if (attr == NULL)
	{
		draft_fault(
			draft, line,
			psprintf(
				"Give it one: SELECT sku_store.define_attr('my_name', label => %s, aliases => ARRAY[%s]);",
				quote_literal_cstr(spelling), quote_literal_cstr(spelling)),
			"attribute \"%s\" has no ASCII name", spelling);
		return NULL;
	}

	args_add_text(&args, attr);
	add_spelling(&args, attr, spelling, resolve_attr(attr) == NULL);
	statement_run("SELECT sku_store.define_attr($1, label => $2, "
				  "aliases => pg_catalog.array_remove(ARRAY[$3], NULL))",
				  &args);
	SPI_freetuptable(SPI_tuptable);
	return attr;
}

static void
remember_value(Import *import, const char *attr, const char *code)
{
	import->learned = accumArrayResult(
		import->learned, CStringGetTextDatum(psprintf("%s %s", attr, code)), false,
		TEXTOID, MemoryContextGetParent(import->file.scratch));
}

static bool
learn_value(Import *import, Draft *draft, int line, const char *attr,
			const char *spelling)
{
	char *code = naming_code(spelling);
	bool retired = false;
	char *existing = vocabulary_resolve_value(attr, code, (int) strlen(code), &retired);
	Args args = {0};

	/* Defining it again would bring it back, which is not a file's decision. */
	if (existing != NULL && retired)
	{
		draft_fault(draft, line, "sku_store.define_value() brings it back.",
					"value \"%s\" of attribute \"%s\" is retired", existing, attr);
		return false;
	}

	if (existing != NULL)
		code = existing;
	else
		remember_value(import, attr, code);
	args_add_text(&args, attr);
	args_add_text(&args, code);
	add_spelling(&args, code, spelling, existing == NULL);
	statement_run("SELECT sku_store.define_value($1, $2, label => $3, "
				  "aliases => pg_catalog.array_remove(ARRAY[$4], NULL))",
				  &args);
	SPI_freetuptable(SPI_tuptable);
	return true;
}

static bool
is_learnable(Draft *draft, int line, const char *spelling)
{
	int len = (int) strlen(spelling);
	size_t folded_len =
		len <= MAX_SPELLING_BYTES ? strlen(spelling_fold(spelling, len)) : 0;

	if (folded_len > 0 && folded_len <= MAX_SPELLING_BYTES)
		return true;
	draft_fault(draft, line, NULL,
				"option name or value \"%s\" is blank or longer than %d bytes",
				clipped(spelling), MAX_SPELLING_BYTES);
	return false;
}

static bool
learn_pair(Import *import, Draft *draft, int line, const char *name, const char *value)
{
	const char *attr = resolve_attr(name);

	if (attr == NULL && is_learnable(draft, line, name))
		attr = learn_attr(draft, line, name);
	if (attr == NULL)
		return false;
	return is_known(import, draft, line, name, value) ||
		   (is_learnable(draft, line, value) &&
			learn_value(import, draft, line, attr, value));
}

/* Returns whether the product is valid with what it taught. */
static bool
learn_if_valid(void *argument)
{
	Import *import = ((Lesson *) argument)->import;
	Draft *draft = ((Lesson *) argument)->draft;
	StoredProduct stored;

	if (!walk_attrs(import, draft, learn_pair))
		return false;
	if (!catalog_read_product(import->catalog, draft->origin.product, &stored))
		stored.doc = NULL;
	draft->faulty = proposal_make(import, draft, stored.doc)->doc == NULL;
	return !draft->faulty;
}

void
draft_learn(Import *import, Draft *draft)
{
	if (walk_attrs(import, draft, is_known))
		return;

	/* Without "skip", a bad product undoes the whole import anyway. */
	if (import->options.skip_errors)
		trial_run(learn_if_valid, &(Lesson){import, draft});
	else
		walk_attrs(import, draft, learn_pair);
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
