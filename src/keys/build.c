/*
 * build.c
 *		Making a product's search keys.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "port/pg_bitutils.h"
#include "utils/datum.h"

#include "document/window.h"
#include "filter/filter.h"
#include "keys/text/words.h"

/* A byte for each id of the largest product: some 3% false positives. */
#define MIN_SUMMARY_BYTES 64
#define MAX_SUMMARY_BYTES MAX_SKUS

#define GROUP_HEADER_BYTES 4
#define TURN_BYTES (GROUP_HEADER_BYTES + sizeof(TimestampTz))

/* What a summary has for its sort keys, beside the smallest Bloom filter. */
#define MAX_SORTING_BYTES                                                              \
	((int) (MAX_KEYS_BYTES - KEYS_HEADER_BYTES - BLOOM_UNIT - TURN_BYTES))

StaticAssertDecl(MAX_SORT_FIELDS *(MAX_SORT_PATH_BYTES +
								   2 * (GROUP_HEADER_BYTES + MAX_STORED_KEY_BYTES)) <=
					 MAX_SORTING_BYTES,
				 "a summary must hold both keys of each sort field, and its name once");

typedef struct KeyTerm
{
	TermKind kind;
	Bytes name;
	Bytes value;
	int sku; /* 0 for the product's own */
} KeyTerm;

/* Every occurrence of a term in a product. */
typedef struct Terms
{
	KeyTerm *items;
	int count;
	int capacity;
	Bytes field;	   /* the one being walked */
	List *long_hashes; /* of uint64 *: the terms that only a summary can hold */
} Terms;

/* The argument "fields", parsed once for all the rows of a statement. */
typedef struct ParsedFields
{
	Datum source;
	List *of_use[FOR_TEXT + 1];
} ParsedFields;

PG_FUNCTION_INFO_V1(sku_make_search_keys);

static void
add_term(Terms *terms, KeyTerm term)
{
	if (terms->count == terms->capacity)
	{
		CHECK_FOR_INTERRUPTS();
		terms->capacity *= 2;
		terms->items = repalloc_huge(terms->items, terms->capacity * sizeof(KeyTerm));
	}
	terms->items[terms->count++] = term;
}

static bool
add_field_value(const JsonbValue *value, void *context)
{
	Terms *terms = context;
	Bytes term;
	uint64 *hash;

	if (value == NULL || !term_encode(value, &term))
		return false;
	if (term.len <= MAX_TERM_BYTES)
	{
		add_term(terms, (KeyTerm){TERM_FIELD, terms->field, term, 0});
		return false;
	}

	/* Keep only a hash: a number such as 1e100000 is small, but its digits are not. */
	hash = palloc(sizeof(uint64));
	*hash = term_hash(TERM_FIELD, terms->field, term);
	terms->long_hashes = lappend(terms->long_hashes, hash);
	if (value->type == jbvNumeric)
		pfree(unconstify(char *, term.data));
	return false;
}

static void
add_sku_terms(Terms *terms, const Sku *sku, int index)
{
	JvScan scan = jv_scan(&sku->attrs);
	JsonbValue name;
	JsonbValue code;
	Bytes term;

	add_term(terms, (KeyTerm){TERM_STATUS, NO_NAME, bytes_of(status_name(sku->status)),
							  index});
	while (jv_next(&scan, &name, &code))
	{
		if (term_encode(&code, &term))
			add_term(terms, (KeyTerm){TERM_ATTR, {JV_BYTES(&name)}, term, index});
	}
}

static inline int
compare_groups(const KeyTerm *a, const KeyTerm *b)
{
	return a->kind != b->kind ? (int) a->kind - (int) b->kind :
								bytes_compare(a->name, b->name);
}

static inline int
compare_terms(const KeyTerm *a, const KeyTerm *b)
{
	int cmp = compare_groups(a, b);

	return cmp != 0 ? cmp : bytes_compare(a->value, b->value);
}

#define ST_SORT sort_terms
#define ST_ELEMENT_TYPE KeyTerm
#define ST_COMPARE(a, b) compare_terms(a, b)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static bool
append_short_string(StringInfo out, Bytes string)
{
	if (string.len > MAX_TERM_BYTES)
		return false;
	appendStringInfoCharMacro(out, (char) string.len);
	appendBinaryStringInfoNT(out, string.data, string.len);
	return true;
}

/* Returns where the group's content starts. */
static int
begin_group(StringInfo out, TermKind kind, Bytes name)
{
	appendStringInfoCharMacro(out, (char) kind);
	append_short_string(out, name);
	appendBinaryStringInfoNT(out, (char *) &(uint16){0}, sizeof(uint16));
	return out->len;
}

static void
end_group(StringInfo out, int start)
{
	uint16 length = out->len - start;

	memcpy(out->data + start - sizeof(length), &length, sizeof(length));
}

static void
append_plain_group(StringInfo out, TermKind kind, Bytes name, Bytes content, int limit)
{
	int start = begin_group(out, kind, name);

	appendBinaryStringInfoNT(out, content.data, Min(content.len, limit));
	end_group(out, start);
}

static bool
is_inverse(Bytes a, Bytes b)
{
	for (int i = 0; i < Min(a.len, b.len); i++)
	{
		if (a.data[i] != (char) ~b.data[i])
			return false;
	}
	return a.len == b.len;
}

static Bytes
sort_groups(const JsonbValue *product, const List *fields, bool repeat_names)
{
	StringInfoData out;
	ListCell *cell;

	if (fields == NIL)
		return NO_NAME;
	initStringInfo(&out);
	foreach(cell, fields)
	{
		const KeyField *field = lfirst(cell);
		Bytes ascending = sort_key_of(product, field->path, false, true);
		Bytes descending = sort_key_of(product, field->path, true, true);

		append_plain_group(&out, TERM_ASCENDING, field->name, ascending,
						   MAX_STORED_KEY_BYTES);
		if (!is_inverse(ascending, descending))
			append_plain_group(&out, TERM_DESCENDING,
							   repeat_names ? field->name : NO_NAME, descending,
							   MAX_STORED_KEY_BYTES);
	}
	if (repeat_names && out.len > MAX_SORTING_BYTES)
		return sort_groups(product, fields, false);
	return (Bytes){out.data, out.len};
}

static Bytes
with_next_turn(Bytes groups, const JsonbValue *product)
{
	TimestampTz turn = product_next_turn(product);
	StringInfoData out;

	if (turn == DT_NOEND)
		return groups;
	initStringInfo(&out);
	appendBinaryStringInfoNT(&out, groups.data, groups.len);
	append_plain_group(&out, TERM_NEXT_TURN, NO_NAME,
					   (Bytes){(char *) &turn, sizeof(turn)}, sizeof(turn));
	return (Bytes){out.data, out.len};
}

/* Appends the group that begins at *term, and steps over it; false if too large. */
static bool
append_group(StringInfo out, const KeyTerm **term, const KeyTerm *end, int nskus)
{
	const KeyTerm *first = *term;
	int bitmap_bytes = first->kind == TERM_FIELD ? 0 : sku_set_bytes(nskus);
	int start;

	if (first->name.len > MAX_TERM_BYTES)
		return false;
	start = begin_group(out, first->kind, first->name);
	while (*term < end && compare_groups(*term, first) == 0)
	{
		const KeyTerm *distinct = *term;
		SkuSet skus = NO_SKUS;
		char bitmap[sizeof(SkuSet)];

		for (; *term < end && compare_terms(*term, distinct) == 0; (*term)++)
			skus = sku_set_or(skus, sku_set_of((*term)->sku));
		if (!append_short_string(out, distinct->value))
			return false;
		sku_set_store(skus, bitmap, bitmap_bytes);
		appendBinaryStringInfoNT(out, bitmap, bitmap_bytes);
		if (out->len > MAX_KEYS_BYTES)
			return false;
	}
	end_group(out, start);
	return true;
}

/* Returns NULL if the product does not fit. */
static SearchKeys *
build_complete(const SearchKeys *header, const Price *prices, const Bytes *ids,
			   int nskus, Terms *terms, Bytes sorting, Bytes words)
{
	const KeyTerm *end = terms->items + terms->count;
	Price span = header->max_price - header->min_price;
	int price_bytes = span > 0 ? pg_leftmost_one_pos64(span) / BITS_PER_BYTE + 1 : 0;
	StringInfoData out;
	SearchKeys *keys;

	if (nskus > SKU_SET_CAPACITY || terms->long_hashes != NIL)
		return NULL;

	initStringInfo(&out);
	appendBinaryStringInfoNT(&out, (const char *) header, KEYS_HEADER_BYTES);
	for (int i = 0; i < nskus; i++)
	{
		for (int byte = price_bytes - 1; byte >= 0; byte--)
			appendStringInfoCharMacro(&out, (char) ((prices[i] - header->min_price) >>
													(byte * BITS_PER_BYTE)));
	}
	for (int i = 0; i <= nskus; i++)
		appendBinaryStringInfoNT(&out, ids[i].data, ids[i].len);

	sort_terms(terms->items, terms->count);
	for (const KeyTerm *term = terms->items; term < end;)
	{
		if (!append_group(&out, &term, end, nskus))
			return NULL;
	}
	appendBinaryStringInfoNT(&out, sorting.data, sorting.len);
	if (words.len > 0)
		append_plain_group(&out, TERM_WORDS, NO_NAME, words, MAX_KEYS_BYTES);
	if (out.len > MAX_KEYS_BYTES)
		return NULL;

	keys = (SearchKeys *) out.data;
	SET_VARSIZE(keys, out.len);
	keys->form = KEYS_COMPLETE;
	keys->nskus = nskus;
	keys->price_bytes = price_bytes;
	return keys;
}

static SearchKeys *
build_summary(const SearchKeys *header, const Bytes *ids, int nskus, const Terms *terms,
			  Bytes sorting)
{
	Size bloom = Min(MIN_SUMMARY_BYTES + terms->count + list_length(terms->long_hashes),
					 MAX_SUMMARY_BYTES);
	SearchKeys *keys = memcpy(palloc0(MAX_KEYS_BYTES), header, KEYS_HEADER_BYTES);
	ListCell *cell;

	keys->form = KEYS_SUMMARY;
	if (sorting.len > 0)
	{
		keys->bloom_units =
			Min(bloom, MAX_KEYS_BYTES - KEYS_HEADER_BYTES - sorting.len) / BLOOM_UNIT;
		bloom = summary_bloom_bytes(keys);
		memcpy(keys->data + bloom, sorting.data, sorting.len);
	}
	SET_VARSIZE(keys, KEYS_HEADER_BYTES + bloom + sorting.len);
	for (int i = 0; i <= nskus; i++)
		summary_add(keys,
					term_hash(i == 0 ? TERM_PRODUCT_ID : TERM_SKU_ID, NO_NAME, ids[i]));
	for (const KeyTerm *term = terms->items; term < terms->items + terms->count; term++)
		summary_add(keys, term_hash(term->kind, term->name, term->value));
	foreach(cell, terms->long_hashes)
		summary_add(keys, *(uint64 *) lfirst(cell));
	return keys;
}

static SearchKeys *
keys_build(const JsonbValue *product, const ParsedFields *fields)
{
	Bytes sorting = with_next_turn(
		sort_groups(product, fields->of_use[FOR_SORTING], true), product);
	Bytes words = words_to_store(product, fields->of_use[FOR_TEXT]);
	JsonbValue id = product_id(product);
	JsonbValue skus = product_skus(product);
	JvScan scan = jv_scan(&skus);
	Price *prices = palloc(scan.length * sizeof(Price));
	Bytes *ids = palloc((1 + scan.length) * sizeof(Bytes));
	Terms terms = {.items = palloc(64 * sizeof(KeyTerm)), .capacity = 64};
	SearchKeys header = {.format = KEYS_FORMAT, .min_price = MAX_PRICE};
	SearchKeys *keys;
	JsonbValue element;
	ListCell *cell;

	ids[0] = term_of_id(&id);
	for (int i = 0; jv_next(&scan, NULL, &element); i++)
	{
		Sku sku = sku_read(&element);

		prices[i] = sku_price(&sku);
		header.min_price = Min(header.min_price, prices[i]);
		header.max_price = Max(header.max_price, prices[i]);
		ids[1 + i] = term_of_id(&sku.sku_id);
		add_sku_terms(&terms, &sku, i);
	}
	foreach(cell, fields->of_use[FOR_FILTERS])
	{
		const KeyField *field = lfirst(cell);

		terms.field = field->name;
		path_walk(field->path, product, add_field_value, &terms);
	}

	keys = build_complete(&header, prices, ids, scan.length, &terms, sorting, words);
	return keys != NULL ? keys :
						  build_summary(&header, ids, scan.length, &terms, sorting);
}

/* Only the first array is kept, since a generated column has just one. */
static const ParsedFields *
parsed_fields(FmgrInfo *function, ArrayType *names)
{
	ParsedFields *parsed = function->fn_extra;
	MemoryContext caller;

	if (parsed != NULL &&
		datumIsEqual(parsed->source, PointerGetDatum(names), false, -1))
		return parsed;

	caller = MemoryContextSwitchTo(parsed == NULL ? function->fn_mcxt :
													CurrentMemoryContext);
	parsed = palloc(sizeof(ParsedFields));
	parsed->source = datumCopy(PointerGetDatum(names), false, -1);
	for (FieldUse use = FOR_FILTERS; use <= FOR_TEXT; use++)
		parsed->of_use[use] = fields_parse(names, use);
	MemoryContextSwitchTo(caller);
	if (function->fn_extra == NULL)
		function->fn_extra = parsed;
	return parsed;
}

Datum
sku_make_search_keys(PG_FUNCTION_ARGS)
{
	JsonbValue product = jv_root(PG_GETARG_JSONB_P(0));

	PG_RETURN_POINTER(
		keys_build(&product, parsed_fields(fcinfo->flinfo, PG_GETARG_ARRAYTYPE_P(1))));
}
