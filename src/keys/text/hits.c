/*
 * hits.c
 *		Finding a query's forms in a product's words.
 *
 * A form begins and ends where tokens do.  Between letters and digits the product may
 * have a space or none, so "dr2400" is in "dr 2400".  A run of letters, or of digits,
 * may also be two tokens, as "smartwatch" is in "smart watch"; or any number, if the
 * form is a SKU's whole code.  index/gin_words.c has an entry for each such join.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"

#include "keys/text/query.h"

/* "AA" is no "USB A/A". */
#define MIN_JOINED_BYTES 3

typedef struct Finder
{
	const TextQuery *query;
	SkuSet present;
	HitVisitor visit;
	void *context;
} Finder;

/* Whether the form is at the hit's start.  If so, fills in the rest of the hit. */
static bool
spaced_form_fits(const TextQuery *query, const TextForm *form, TextHit *hit)
{
	Bytes wanted = form_spelling(query, form);
	Bytes words = hit->value->words;
	int at = hit->start;
	bool run_is_joined = false;
	bool only_as_code = false;

	/* What is spelled the same needs no thought of separators. */
	while (at < words.len && at - hit->start < wanted.len &&
		   words.data[at] == wanted.data[at - hit->start])
		at++;
	for (int i = at - hit->start; i < wanted.len; i++, at++)
	{
		bool at_separator = at < words.len && is_separator(words.data[at]);

		if (is_token_edge(wanted, i))
			run_is_joined = false;
		else if (at_separator)
		{
			only_as_code |=
				run_is_joined || words.data[at] == '.' || wanted.len < MIN_JOINED_BYTES;
			run_is_joined = true;
			hit->exact = false;
		}
		if (at_separator && wanted.data[i] == '.')
			continue;
		at += at_separator;
		if (at >= words.len || words.data[at] != wanted.data[i])
			return false;
	}

	hit->end = at;
	hit->partial = !is_token_edge(words, at);
	if (query->mode == TEXT_LITERAL && !hit->exact)
		return false;
	if (only_as_code)
		return hit->value->sku != NO_SKU && hit->start == 0 && at == words.len &&
			   memchr(wanted.data, '.', wanted.len) == NULL;
	return !hit->partial || (form->begun && !run_is_joined);
}

static bool
form_fits(const TextQuery *query, const TextForm *form, TextHit *hit)
{
	Bytes words = hit->value->words;

	if (!form->unspaced)
		return spaced_form_fits(query, form, hit);
	hit->end = hit->start + form->len;
	return hit->end <= words.len &&
		   memcmp(words.data + hit->start, text_query_at(query, form->offset),
				  form->len) == 0;
}

/* The typed words, from the first one on, that together spell the code; or none. */
static WordSet
words_spelling_code(const TextQuery *query, int first, Bytes code)
{
	int at = query->word_offsets[first];

	for (int i = 0; i < code.len; i++)
	{
		if (!is_separator(code.data[i]) &&
			(at == query->word_offsets[query->nwords] ||
			 *text_query_at(query, at++) != code.data[i]))
			return 0;
	}
	for (int end = first + 1; end <= query->nwords; end++)
	{
		if (query->word_offsets[end] == at)
			return word_set_range(first, end - first);
	}
	return 0;
}

void
hits_in_value(const TextQuery *query, const TextValue *value, HitVisitor visit,
			  void *context)
{
	bool is_first = true;

	for (int at = 0; at < value->words.len; at++)
	{
		int next = query->first_form[(uint8) value->words.data[at]];

		while (next != 0)
		{
			const TextForm *form = &query->forms[next - 1];
			TextHit hit;

			next = form->next;
			if (!form->unspaced && !is_token_edge(value->words, at))
				continue;
			hit = (TextHit){value, form->covers, .start = at, .is_first = is_first,
							.exact = !form->inflected};
			if (!form_fits(query, form, &hit))
				continue;
			if (at == 0 && value->sku != NO_SKU)
				hit.names = words_spelling_code(
					query, pg_rightmost_one_pos32(hit.covers), value->words);
			CHECK_FOR_INTERRUPTS();
			visit(&hit, context);
			is_first = false;
		}
	}
}

static const NamedValue *
find_named_value(const TextQuery *query, Bytes attr, Bytes code)
{
	int low = 0;
	int high = query->nvalues;

	while (low < high)
	{
		int middle = (low + high) / 2;
		const NamedValue *value = &text_query_values(query)[middle];
		int cmp = bytes_compare(bytes_of(value->code), code);

		if (cmp == 0)
			cmp = bytes_compare(bytes_of(value->attr), attr);
		if (cmp == 0)
			return value;
		if (cmp < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

static void
visit_named_value(const Finder *finder, const NamedValue *named, int sku)
{
	TextValue value = {named->field, sku, NO_NAME};
	TextHit hit = {&value,
				   named->covers,
				   named->names,
				   .is_first = true,
				   .partial = named->names == 0,
				   .exact = true};

	finder->visit(&hit, finder->context);
}

static void
search_value(const TextValue *value, void *context)
{
	const Finder *finder = context;

	hits_in_value(finder->query, value, finder->visit, finder->context);
}

static void
search_present_value(const TextValue *value, void *context)
{
	if (value->sku == NO_SKU ||
		sku_set_overlaps(((Finder *) context)->present, sku_set_of(value->sku)))
		search_value(value, context);
}

static void
search_stored_attr(const Finder *finder, const SearchKeys *keys, TermGroup group)
{
	Bytes code;
	SkuSet skus;

	while (keys_next_term(keys, &group, &code, &skus))
	{
		const NamedValue *named = find_named_value(finder->query, group.name, code);

		skus = sku_set_and(skus, finder->present);
		for (int i = 0; named != NULL && i < keys->nskus; i++)
		{
			if (sku_set_overlaps(skus, sku_set_of(i)))
				visit_named_value(finder, named, i);
		}
	}
}

void
hits_in_keys(const TextQuery *query, const SearchKeys *keys, SkuSet present,
			 HitVisitor visit, void *context)
{
	Finder finder = {query, present, visit, context};
	TermGroup group = keys_groups(keys);

	words_of_keys(keys, search_present_value, &finder);
	while (query->nvalues > 0 && keys_next_group(keys, &group))
	{
		if (group.kind == TERM_ATTR)
			search_stored_attr(&finder, keys, group);
	}
}

void
hits_in_product(const TextQuery *query, const JsonbValue *product, const List *fields,
				HitVisitor visit, void *context)
{
	Finder finder = {.query = query, .visit = visit, .context = context};
	JsonbValue skus = product_skus(product);
	JvScan scan = jv_scan(&skus);
	JsonbValue element;

	words_of_product(product, fields, search_value, &finder);
	for (int i = 0; query->nvalues > 0 && jv_next(&scan, NULL, &element); i++)
	{
		Sku sku = sku_read(&element);
		JsonbValue attr;
		JsonbValue code;
		Bytes term;

		for (JvScan attrs = jv_scan(&sku.attrs); jv_next(&attrs, &attr, &code);)
		{
			const NamedValue *named =
				term_encode(&code, &term) ?
					find_named_value(query, (Bytes){JV_BYTES(&attr)}, term) :
					NULL;

			if (named != NULL)
				visit_named_value(&finder, named, i);
		}
	}
}
