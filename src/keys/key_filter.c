/*
 * key_filter.c
 *		Making a key_filter, and its text form.
 *
 * The text form is the JSON that it was made from.  So it reads well in a plan,
 * it can travel to another server, and no input can forge a program.
 */
#include "postgres.h"

#include "catalog/pg_type.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "filter/sku_conditions.h"
#include "keys/key_filter.h"

PG_FUNCTION_INFO_V1(sku_make_key_filter);
PG_FUNCTION_INFO_V1(sku_key_filter_in);
PG_FUNCTION_INFO_V1(sku_key_filter_out);

static PriceRange
price_reach(const KeyNode *node)
{
	PriceRange reach =
		node->op == KEY_OR ? (PriceRange){MAX_PRICE + 1, -1} : ALL_PRICES;

	if (node->op == KEY_PRICE)
		return ((const PriceNode *) node)->range;
	if (node->op != KEY_AND && node->op != KEY_OR && node->op != KEY_SOME_SKU)
		return reach;

	foreach_child(child, node)
	{
		PriceRange part = price_reach(child);

		reach = node->op == KEY_OR ?
					(PriceRange){Min(reach.low, part.low), Max(reach.high, part.high)} :
					price_range_intersect(reach, part);
	}
	return reach;
}

static bool
asks_only_for_prices(const KeyNode *node)
{
	if (node->op != KEY_AND && node->op != KEY_SOME_SKU)
		return node->op == KEY_PRICE;
	foreach_child(child, node)
	{
		if (!asks_only_for_prices(child))
			return false;
	}
	return true;
}

static void
append_varlena(StringInfo out, const void *value)
{
	appendBinaryStringInfoNT(out, value, (int) VARSIZE(value));
	appendStringInfoSpaces(out, (int) MAXALIGN(out->len) - out->len);
}

KeyFilter *
key_filter_make(const Jsonb *source, const Filter *filter, ArrayType *fields,
				KeyScope scope, const TextQuery *text)
{
	List *filter_fields = fields_parse(fields, FOR_FILTERS);
	KeyFilter header;
	KeyFilter *result;
	StringInfoData out;

	memset(&header, 0, sizeof(header));
	initStringInfo(&out);
	appendStringInfoSpaces(&out, offsetof(KeyFilter, program));
	header.exact = program_for_products(&out, filter, filter_fields);
	header.conditions_offset = out.len;
	header.ranks_exact =
		program_for_sku_conditions(&out, sku_conditions(filter), filter_fields);
	header.source_offset = out.len;
	append_varlena(&out, source);
	header.fields_offset = out.len;
	append_varlena(&out, fields);
	if (text != NULL)
	{
		header.text_offset = out.len;
		append_varlena(&out, text);
	}

	result = memcpy(out.data, &header, offsetof(KeyFilter, program));
	SET_VARSIZE(result, out.len);
	result->scope = scope;
	result->has_terms = scope.summaries_only || !asks_only_for_prices(result->program);
	result->reach = price_range_intersect(
		price_reach(result->program),
		scope.descending ? (PriceRange){-scope.to_rank, -scope.from_rank} :
						   (PriceRange){scope.from_rank, scope.to_rank});
	return result;
}

static const Jsonb *
source_of(const KeyFilter *filter)
{
	return (const Jsonb *) ((const char *) filter + filter->source_offset);
}

static ArrayType *
fields_of(const KeyFilter *filter)
{
	return (ArrayType *) ((const char *) filter + filter->fields_offset);
}

List *
key_filter_text_fields(const KeyFilter *filter)
{
	return filter->text_offset > 0 ? fields_parse(fields_of(filter), FOR_TEXT) : NIL;
}

/* A plan may call this for every row, so the result is kept and not copied. */
Datum
sku_make_key_filter(PG_FUNCTION_ARGS)
{
	CachedFilter *cached = filter_cached(fcinfo, 0, true);
	ArrayType *fields = PG_GETARG_ARRAYTYPE_P(1);
	const ArrayType *cached_fields =
		cached->derived ? fields_of(cached->derived) : NULL;
	KeyFilter *filter;

	if (cached_fields != NULL && VARSIZE(cached_fields) == VARSIZE(fields) &&
		memcmp(cached_fields, fields, VARSIZE(fields)) == 0)
		PG_RETURN_POINTER(cached->derived);

	filter = key_filter_make(cached->source, cached->filter, fields, WHOLE_SCOPE, NULL);
	if (cached->derived == NULL)
		cached->derived = memcpy(MemoryContextAlloc(cached->context, VARSIZE(filter)),
								 filter, VARSIZE(filter));
	PG_RETURN_POINTER(filter);
}

Datum
sku_key_filter_out(PG_FUNCTION_ARGS)
{
	const KeyFilter *filter = PG_GETARG_KEY_FILTER(0);
	const TextQuery *text = key_filter_text(filter);
	JsonbValue form = jv_object();
	JsonbValue names = jv_array();
	ListCell *cell;

	foreach(cell, fields_parse(fields_of(filter), FOR_FILTERS))
		jv_append(&names, jv_string(((KeyField *) lfirst(cell))->name.data));
	foreach(cell, key_filter_text_fields(filter))
		jv_append(&names, jv_string(field_marked(lfirst(cell), FOR_TEXT)));
	jv_set(&form, "fields", names);
	if (text != NULL)
	{
		jv_set(&form, "text", jv_string(text_query_typed(text)));
		jv_set(&form, "text_mode", jv_integer(text->mode));
	}
	jv_set(&form, "match", jv_root(unconstify(Jsonb *, source_of(filter))));
	if (filter->scope.summaries_only)
		jv_set(&form, "summaries_only", jv_bool(true));
	if (filter->scope.listed_only)
		jv_set(&form, "listed_only", jv_bool(true));
	if (filter->scope.descending)
		jv_set(&form, "descending", jv_bool(true));
	if (filter->scope.from_rank > MIN_RANK)
		jv_set(&form, "from_rank", jv_integer(filter->scope.from_rank));
	if (filter->scope.to_rank < MAX_RANK)
		jv_set(&form, "to_rank", jv_integer(filter->scope.to_rank));
	return DirectFunctionCall1(jsonb_out, JsonbPGetDatum(jv_to_jsonb(&form)));
}

static void
require_syntax(bool holds)
{
	if (!holds)
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid input syntax for type %s", "sku_store.key_filter"));
}

static bool
read_flag(const JsonbValue *form, const char *name)
{
	JsonbValue flag = jv_bool(false);

	jv_field(form, name, &flag);
	require_syntax(flag.type == jbvBool);
	return flag.val.boolean;
}

static int64
read_integer(const JsonbValue *form, const char *name, int64 value)
{
	JsonbValue number;

	if (jv_field(form, name, &number))
		require_syntax(number.type == jbvNumeric &&
					   number_to_integer(number.val.numeric, &value));
	return value;
}

static ArrayType *
read_fields(const JsonbValue *form)
{
	ArrayBuildState *fields = initArrayResult(TEXTOID, CurrentMemoryContext, false);
	JsonbValue names;
	JsonbValue name;
	JvScan scan;

	require_syntax(jv_field(form, "fields", &names) && jv_is_array(&names));
	scan = jv_scan(&names);
	while (jv_next(&scan, NULL, &name))
	{
		require_syntax(name.type == jbvString);
		accumArrayResult(fields,
						 PointerGetDatum(cstring_to_text_with_len(JV_BYTES(&name))),
						 false, TEXTOID, CurrentMemoryContext);
	}
	return DatumGetArrayTypeP(makeArrayResult(fields, CurrentMemoryContext));
}

static const TextQuery *
read_text(const JsonbValue *form, ArrayType *fields, KeyScope scope)
{
	int64 mode = read_integer(form, "text_mode", TEXT_BEGUN);
	JsonbValue typed;

	if (!jv_field(form, "text", &typed))
		return NULL;
	require_syntax(scope.listed_only && typed.type == jbvString && mode >= TEXT_BEGUN &&
				   mode <= TEXT_LITERAL);
	return text_query_make(jv_cstring(&typed), (TextMode) mode,
						   fields_parse(fields, FOR_TEXT));
}

Datum
sku_key_filter_in(PG_FUNCTION_ARGS)
{
	JsonbValue form =
		jv_root(DatumGetJsonbP(DirectFunctionCall1(jsonb_in, PG_GETARG_DATUM(0))));
	KeyScope scope = {.summaries_only = read_flag(&form, "summaries_only"),
					  .listed_only = read_flag(&form, "listed_only"),
					  .descending = read_flag(&form, "descending"),
					  .from_rank = read_integer(&form, "from_rank", MIN_RANK),
					  .to_rank = read_integer(&form, "to_rank", MAX_RANK)};
	JsonbValue match;
	Jsonb *source;
	ArrayType *fields = read_fields(&form);
	Filter *filter;

	require_syntax(jv_field(&form, "match", &match));
	source = jv_to_jsonb(&match);
	filter = filter_compile(source);
	PG_RETURN_POINTER(
		key_filter_make(source, scope.listed_only ? filter_on_one_sku(filter) : filter,
						fields, scope, read_text(&form, fields, scope)));
}
