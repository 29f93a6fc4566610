/*
 * gin_words.c
 *		The entries of the search box's GIN index.
 *
 * A query is taken apart as for a tsvector.
 */
#include "postgres.h"

#include "access/gin.h"
#include "lib/qunique.h"
#include "miscadmin.h"
#include "tsearch/ts_utils.h"
#include "utils/builtins.h"

#include "index/gin_words.h"

/* Enough to see where entry_clip() cuts. */
#define JOIN_BYTES (MAX_ENTRY_BYTES + 1)

typedef struct EntryWalk
{
	void (*visit)(Bytes entry, void *context);
	void *context;
} EntryWalk;

typedef struct WordJoin
{
	int tokens;
	int len;
	char data[JOIN_BYTES];
} WordJoin;

typedef struct Entries
{
	Datum *items;
	int count;
	int capacity;
} Entries;

typedef struct OperandSearch
{
	const SearchKeys *keys;
	const char *operands;
	const QueryOperand *operand;
	bool found;
} OperandSearch;

PG_FUNCTION_INFO_V1(sku_gin_compare_words);
PG_FUNCTION_INFO_V1(sku_gin_extract_words);
PG_FUNCTION_INFO_V1(sku_gin_words_consistent);
PG_FUNCTION_INFO_V1(sku_keys_have_words);

static bool
continues_character(char c)
{
	return ((uint8) c & 0xC0) == 0x80;
}

Bytes
entry_clip(Bytes spelling)
{
	int len = Min(spelling.len, MAX_ENTRY_BYTES);

	while (len > 0 && len < spelling.len && continues_character(spelling.data[len]))
		len--;
	return (Bytes){spelling.data, len};
}

static void
visit_marked(const EntryWalk *walk, const char *mark, Bytes spelling)
{
	char entry[1 + MAX_ENTRY_BYTES];

	spelling = entry_clip(spelling);
	entry[0] = mark[0];
	memcpy(entry + 1, spelling.data, spelling.len);
	walk->visit((Bytes){entry, 1 + spelling.len}, walk->context);
}

static int
after_character(Bytes run, int at)
{
	return at < run.len ?
			   Min(at + pg_utf_mblen((const uint8 *) run.data + at), run.len) :
			   at;
}

static void
visit_unspaced(const EntryWalk *walk, Bytes run)
{
	for (int at = 0; at < run.len; at = after_character(run, at))
		walk->visit(
			(Bytes){run.data + at, after_character(run, after_character(run, at)) - at},
			walk->context);
}

static void
join_add(WordJoin *join, Bytes token)
{
	int len = Min(token.len, JOIN_BYTES - join->len);

	memcpy(join->data + join->len, token.data, len);
	join->len += len;
	join->tokens++;
}

/* Ends a row of tokens that are all letters, or all digits. */
static void
end_row(const EntryWalk *walk, const TextValue *value, WordJoin *row)
{
	if (value->sku != NO_SKU && row->tokens > 2)
		visit_marked(walk, JOIN_MARK, (Bytes){row->data, row->len});
	row->tokens = row->len = 0;
}

static void
visit_value(const TextValue *value, void *context)
{
	const EntryWalk *walk = context;
	Bytes words = value->words;
	Bytes previous = NO_NAME;
	Bytes token;
	WordJoin row = {0};

	for (; words_next_token(&words, &token); previous = token)
	{
		bool unspaced = words_start_unspaced(token);

		if (unspaced || is_digit(previous.data[0]) != is_digit(token.data[0]))
			end_row(walk, value, &row);
		if (unspaced)
		{
			visit_unspaced(walk, token);
			continue;
		}
		walk->visit(entry_clip(token), walk->context);
		if (row.tokens > 0)
		{
			WordJoin pair = {0};

			join_add(&pair, previous);
			join_add(&pair, token);
			visit_marked(walk, JOIN_MARK, (Bytes){pair.data, pair.len});
		}
		join_add(&row, token);
	}
	end_row(walk, value, &row);
}

static void
walk_entries(const SearchKeys *keys, EntryWalk walk)
{
	TermGroup group = keys_groups(keys);
	Bytes code;
	SkuSet skus;

	if (keys->form != KEYS_COMPLETE)
	{
		walk.visit(bytes_of(UNKNOWN_WORDS), walk.context);
		return;
	}
	words_of_keys(keys, visit_value, &walk);
	while (keys_next_group(keys, &group))
	{
		while (group.kind == TERM_ATTR && keys_next_term(keys, &group, &code, &skus))
			visit_marked(&walk, ATTR_MARK, code);
	}
}

static void
collect_entry(Bytes entry, void *context)
{
	Entries *entries = context;

	if (entries->count == entries->capacity)
	{
		entries->capacity *= 2;
		entries->items = repalloc(entries->items, entries->capacity * sizeof(Datum));
	}
	entries->items[entries->count++] =
		PointerGetDatum(cstring_to_text_with_len(entry.data, entry.len));
}

static inline int
compare_entry_pointers(const void *a, const void *b)
{
	return entry_order(bytes_of_entry(*(const Datum *) a),
					   bytes_of_entry(*(const Datum *) b));
}

#define ST_SORT sort_entries
#define ST_ELEMENT_TYPE Datum
#define ST_COMPARE(a, b) compare_entry_pointers(a, b)
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

Datum *
entries_of_keys(const SearchKeys *keys, int *count)
{
	Entries entries = {.items = palloc(64 * sizeof(Datum)), .capacity = 64};

	walk_entries(keys, (EntryWalk){collect_entry, &entries});
	sort_entries(entries.items, entries.count);
	*count = (int) qunique(entries.items, entries.count, sizeof(Datum),
						   compare_entry_pointers);
	return entries.items;
}

Datum
sku_gin_extract_words(PG_FUNCTION_ARGS)
{
	PG_RETURN_POINTER(
		entries_of_keys(PG_GETARG_SEARCH_KEYS(0), (int32 *) PG_GETARG_POINTER(1)));
}

Datum
sku_gin_compare_words(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT32(entry_order(bytes_of_entry(PG_GETARG_DATUM(0)),
								bytes_of_entry(PG_GETARG_DATUM(1))));
}

/* "found" is of the item's operands.  Those on the right come first. */
static GinTernaryValue
formula_holds(const QueryItem *item, const GinTernaryValue *found)
{
	GinTernaryValue decisive = item->qoperator.oper == OP_OR ? GIN_TRUE : GIN_FALSE;
	int left = (int) item->qoperator.left;
	GinTernaryValue first = found[0];
	GinTernaryValue second = found[left / 2];

	check_stack_depth();
	if (item->qoperator.oper == OP_PHRASE)
		return GIN_MAYBE;
	if (item[1].type != QI_VAL)
		first = formula_holds(item + 1, found);
	if (first == decisive)
		return first;
	if (item[left].type != QI_VAL)
		second = formula_holds(item + left, found + left / 2);
	return second == decisive || first != GIN_MAYBE ? second : GIN_MAYBE;
}

/*
 * GIN asks this of each row that has the rarest word, and tsvector's is slower.  We
 * never ask for a NOT or a phrase, so those are left to the recheck.
 */
Datum
sku_gin_words_consistent(PG_FUNCTION_ARGS)
{
	const GinTernaryValue *found = (GinTernaryValue *) PG_GETARG_POINTER(0);
	TSQuery query = PG_GETARG_TSQUERY(2);

	if (query->size != 2 * PG_GETARG_INT32(3) - 1)
		PG_RETURN_GIN_TERNARY_VALUE(GIN_MAYBE);
	PG_RETURN_GIN_TERNARY_VALUE(
		query->size == 1 ? found[0] : formula_holds(GETQUERY(query), found));
}

static void
compare_with_operand(Bytes entry, void *context)
{
	OperandSearch *search = context;
	const QueryOperand *operand = search->operand;
	int len = operand->length;

	search->found |= (operand->prefix ? entry.len >= len : entry.len == len) &&
					 memcmp(entry.data, search->operands + operand->distance, len) == 0;
}

static TSTernaryValue
has_operand(void *context, QueryOperand *operand, ExecPhraseData *positions)
{
	OperandSearch *search = context;

	search->operand = operand;
	search->found = false;
	walk_entries(search->keys, (EntryWalk){compare_with_operand, search});
	return search->found ? TS_YES : TS_NO;
}

Datum
sku_keys_have_words(PG_FUNCTION_ARGS)
{
	TSQuery query = PG_GETARG_TSQUERY(1);
	OperandSearch search = {PG_GETARG_SEARCH_KEYS(0), GETOPERAND(query)};

	PG_RETURN_BOOL(query->size > 0 &&
				   TS_execute(GETQUERY(query), &search, TS_EXEC_EMPTY, has_operand));
}
