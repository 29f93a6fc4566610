/*
 * program_compile.c
 *		From a filter to a program over search keys.
 *
 * What the keys cannot answer becomes "true", or "false" under a NOT, so that
 * the program never rules out a product that matches.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "filter/sku_conditions.h"
#include "keys/program.h"

/* A program tries prices one by one, where the filter itself would bisect them. */
#define MAX_PRICE_CHOICES 256

typedef struct Compiler
{
	StringInfo out;
	const List *fields;
	bool on_one_sku; /* judge SKU conditions as skus_satisfying() does */
	bool negated;	 /* under an odd number of NOTs */
	bool exact;
} Compiler;

typedef void (*NodeCompiler)(Compiler *compiler, const Filter *filter);

static void compile_product(Compiler *compiler, const Filter *filter);

static int
begin_node(Compiler *compiler, KeyOp op)
{
	KeyNode node = {.op = op};

	CHECK_FOR_INTERRUPTS();
	appendBinaryStringInfoNT(compiler->out, (char *) &node, sizeof(node));
	return compiler->out->len - (int) sizeof(node);
}

static void
end_node(Compiler *compiler, int start)
{
	StringInfo out = compiler->out;

	while (out->len != (int) MAXALIGN(out->len))
		appendStringInfoCharMacro(out, '\0');
	((KeyNode *) (out->data + start))->size = out->len - start;
}

static void
emit_unknown(Compiler *compiler)
{
	compiler->exact = false;
	end_node(compiler, begin_node(compiler, compiler->negated ? KEY_OR : KEY_AND));
}

static int
compare_values(const void *a, const void *b)
{
	return bytes_compare(*(const Bytes *) a, *(const Bytes *) b);
}

static void
emit_terms(Compiler *compiler, KeyOp op, TermKind kind, Bytes name, Bytes *values,
		   int32 nvalues)
{
	StringInfo out = compiler->out;
	int start = begin_node(compiler, op);
	int32 offset =
		(int32) (offsetof(TermNode, offsets) + (nvalues + 2) * sizeof(int32));

	if (nvalues > 1)
		qsort(values, nvalues, sizeof(Bytes), compare_values);
	appendBinaryStringInfoNT(out, (char *) &kind, sizeof(kind));
	appendBinaryStringInfoNT(out, (char *) &nvalues, sizeof(nvalues));
	appendBinaryStringInfoNT(out, (char *) &offset, sizeof(offset));
	for (int i = 0; i <= nvalues; i++)
	{
		offset += i == 0 ? name.len : values[i - 1].len;
		appendBinaryStringInfoNT(out, (char *) &offset, sizeof(offset));
	}
	appendBinaryStringInfoNT(out, name.data, name.len);
	for (int i = 0; i < nvalues; i++)
		appendBinaryStringInfoNT(out, values[i].data, values[i].len);
	end_node(compiler, start);
}

/* Operands that no term of this kind can equal are left out. */
static void
emit_in(Compiler *compiler, const Filter *filter, TermKind kind, Bytes name)
{
	Bytes *values = palloc(filter->noperands * sizeof(Bytes));
	int nvalues = 0;

	for (int i = 0; i < filter->noperands; i++)
	{
		const JsonbValue *operand = &filter->operands[i];

		if (kind != TERM_FIELD && operand->type != jbvString)
			continue;
		if (kind == TERM_PRODUCT_ID || kind == TERM_SKU_ID)
			values[nvalues++] = term_of_id(operand);
		else if (term_encode(operand, &values[nvalues]))
			nvalues++;
	}
	emit_terms(compiler, KEY_IN, kind, name, values, nvalues);
}

/* A time has many spellings, and that of 1e100000 would take a hundred kilobytes. */
static bool
operands_are_terms(const Filter *filter)
{
	for (int i = 0; i < filter->noperands; i++)
	{
		const JsonbValue *operand = &filter->operands[i];

		if (operand->type == jbvNumeric ?
				!number_is_short(operand->val.numeric) :
				operand->type != jbvString && operand->type != jbvBool)
			return false;
	}
	return filter->ntimes == 0;
}

/* Null also matches a SKU that lacks the attribute. */
static void
emit_in_or_missing(Compiler *compiler, const Filter *filter, Bytes attr)
{
	int either = begin_node(compiler, KEY_OR);
	int missing = begin_node(compiler, KEY_NOT);

	emit_terms(compiler, KEY_EXISTS, TERM_ATTR, attr, NULL, 0);
	end_node(compiler, missing);
	emit_in(compiler, filter, TERM_ATTR, attr);
	end_node(compiler, either);
}

static void
compile_term_leaf(Compiler *compiler, const Filter *filter, TermKind kind, Bytes name)
{
	bool hashed = kind == TERM_PRODUCT_ID || kind == TERM_SKU_ID;
	/* Null sorts before all other operands. */
	bool has_null = filter->noperands > 0 && filter->operands[0].type == jbvNull;

	if (filter->kind == FILTER_EXISTS && kind == TERM_ATTR)
		emit_terms(compiler, KEY_EXISTS, kind, name, NULL, 0);
	else if (filter->kind != FILTER_IN ||
			 (kind == TERM_FIELD && !operands_are_terms(filter)) ||
			 (hashed && compiler->negated))
		emit_unknown(compiler);
	else if (kind == TERM_ATTR && has_null)
		emit_in_or_missing(compiler, filter, name);
	else
		emit_in(compiler, filter, kind, name);

	if (hashed)
		compiler->exact = false;
}

/* The nearest prices at or below and at or above a number; maybe out of range. */
static PriceRange
prices_around(Numeric number)
{
	Datum datum = NumericGetDatum(number);
	Price price;

	if (number_to_price(number, &price))
		return (PriceRange){price, price};
	if (DatumGetBool(DirectFunctionCall2(numeric_lt, datum,
										 NumericGetDatum(price_to_number(0)))))
		return (PriceRange){-1, 0};
	datum = DirectFunctionCall2(numeric_trunc, datum, Int32GetDatum(PRICE_DECIMALS));
	if (!number_to_price(DatumGetNumeric(datum), &price))
		price = MAX_PRICE;
	return (PriceRange){price, price + 1};
}

static void
emit_price(Compiler *compiler, FilterKind comparison, const JsonbValue *operand)
{
	int start = begin_node(compiler, KEY_PRICE);
	PriceRange range = {MAX_PRICE + 1, -1};

	if (operand->type == jbvNumeric)
	{
		PriceRange around = prices_around(operand->val.numeric);

		range = ALL_PRICES;
		if (comparison == FILTER_IN || comparison == FILTER_GE)
			range.low = around.high;
		if (comparison == FILTER_IN || comparison == FILTER_LE)
			range.high = around.low;
		if (comparison == FILTER_GT)
			range.low = around.low + 1;
		if (comparison == FILTER_LT)
			range.high = around.high - 1;
	}
	appendBinaryStringInfoNT(compiler->out, (char *) &range, sizeof(range));
	end_node(compiler, start);
}

static void
compile_price_leaf(Compiler *compiler, const Filter *filter)
{
	if (filter->kind < FILTER_IN || filter->kind > FILTER_GE ||
		filter->noperands > MAX_PRICE_CHOICES)
		emit_unknown(compiler);
	else if (filter->noperands == 1)
		emit_price(compiler, filter->kind, &filter->operands[0]);
	else
	{
		int start = begin_node(compiler, KEY_OR);

		for (int i = 0; i < filter->noperands; i++)
			emit_price(compiler, filter->kind, &filter->operands[i]);
		end_node(compiler, start);
	}
}

static bool
path_is(const FieldPath *path, const char *step)
{
	return path->nsteps == 1 && strcmp(path->steps[0], step) == 0;
}

static FieldPath
path_within_sku(const FieldPath *path)
{
	return (FieldPath){path->nsteps - 1, path->steps + 1};
}

static bool
terms_for_sku_path(const FieldPath *path, TermKind *kind, Bytes *name)
{
	bool is_attr = path->nsteps == 2 && strcmp(path->steps[0], "attrs") == 0;

	*name = is_attr ? bytes_of(path->steps[1]) : NO_NAME;
	*kind = is_attr ? TERM_ATTR : path_is(path, "status") ? TERM_STATUS : TERM_SKU_ID;
	return *kind != TERM_SKU_ID || path_is(path, "sku_id");
}

bool
terms_for_path(const FieldPath *path, const List *fields, TermKind *kind, Bytes *name)
{
	if (path_is_sku_field(path))
	{
		FieldPath within = path_within_sku(path);

		return terms_for_sku_path(&within, kind, name);
	}
	*kind = path_is(path, "_id") ? TERM_PRODUCT_ID : TERM_FIELD;
	*name = *kind == TERM_FIELD ? bytes_of(path_to_cstring(path)) : NO_NAME;
	return *kind == TERM_PRODUCT_ID || fields_contain(fields, name->data);
}

/* Compiles AND, OR and the negations, whose children go to "compile_child". */
static bool
compile_logic(Compiler *compiler, const Filter *filter, NodeCompiler compile_child)
{
	bool negates = filter->kind == FILTER_NOT || filter->kind == FILTER_NEGATED;
	bool on_one_sku = compiler->on_one_sku;
	ListCell *cell;
	int start;

	check_stack_depth();
	if (filter->kind >= FILTER_ONE_SKU)
		return false;

	start = begin_node(compiler, negates				   ? KEY_NOT :
								 filter->kind == FILTER_OR ? KEY_OR :
															 KEY_AND);
	compiler->negated ^= negates;
	compiler->on_one_sku &= !negates;
	foreach(cell, filter->children)
		compile_child(compiler, lfirst(cell));
	compiler->negated ^= negates;
	compiler->on_one_sku = on_one_sku;
	end_node(compiler, start);
	return true;
}

static void
compile_sku_leaf(Compiler *compiler, const Filter *filter, const FieldPath *path)
{
	TermKind kind;
	Bytes name;

	if (path_is(path, "price"))
		compile_price_leaf(compiler, filter);
	else if (terms_for_sku_path(path, &kind, &name))
		compile_term_leaf(compiler, filter, kind, name);
	else
		emit_unknown(compiler);
}

static void
compile_elem_match(Compiler *compiler, const Filter *filter)
{
	if (!compile_logic(compiler, filter, compile_elem_match))
		compile_sku_leaf(compiler, filter, &filter->path);
}

static void
compile_sku_condition(Compiler *compiler, const Filter *filter)
{
	if (compile_logic(compiler, filter, compile_sku_condition))
		return;
	if (filter->kind == FILTER_ONE_SKU)
	{
		bool on_one_sku = compiler->on_one_sku;

		compiler->on_one_sku = true;
		compile_product(compiler, linitial(filter->children));
		compiler->on_one_sku = on_one_sku;
	}
	else if (filter->kind == FILTER_ELEM_OBJECT && path_is(&filter->path, "skus"))
		compile_elem_match(compiler, linitial(filter->children));
	else
	{
		FieldPath within = path_within_sku(&filter->path);

		compile_sku_leaf(compiler, filter, &within);
	}
}

static void
compile_product(Compiler *compiler, const Filter *filter)
{
	TermKind kind;
	Bytes name;

	if (compiler->on_one_sku && is_sku_condition(filter))
		compile_sku_condition(compiler, filter);
	else if (compile_logic(compiler, filter, compile_product))
		return;
	else if (is_sku_condition(filter))
	{
		int start = begin_node(compiler, KEY_SOME_SKU);

		compile_sku_condition(compiler, filter);
		end_node(compiler, start);
	}
	else if (terms_for_path(&filter->path, compiler->fields, &kind, &name))
		compile_term_leaf(compiler, filter, kind, name);
	else
		emit_unknown(compiler);
}

bool
program_for_products(StringInfo out, const Filter *filter, const List *fields)
{
	Compiler compiler = {.out = out, .fields = fields, .exact = true};

	compile_product(&compiler, filter);
	return compiler.exact;
}

bool
program_for_one_sku(StringInfo out, const Filter *filter, const List *fields)
{
	Compiler compiler = {
		.out = out, .fields = fields, .on_one_sku = true, .exact = true};

	compile_product(&compiler, filter);
	return compiler.exact;
}

/* The program is an AND with a child for each condition. */
bool
program_for_sku_conditions(StringInfo out, const List *conditions, const List *fields)
{
	Compiler compiler = {.out = out, .fields = fields, .exact = true};
	int start = begin_node(&compiler, KEY_AND);
	ListCell *cell;

	foreach(cell, conditions)
		compile_sku_condition(&compiler, lfirst(cell));
	end_node(&compiler, start);
	return compiler.exact;
}
