/*
 * compile.c
 *		Turning a filter's JSON into a tree.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "document/extended.h"
#include "document/product.h"
#include "filter/filter.h"
#include "filter/regex.h"

/* What a condition is about. */
typedef struct Subject
{
	FieldPath path;
	Place place;
	const JsonbValue *operators; /* all that stand beside the one being compiled */
	int *nconditions;			 /* in the whole filter so far */
} Subject;

typedef struct FilterOperator FilterOperator;

struct FilterOperator
{
	const char *name;
	Filter *(*compile)(const FilterOperator *op, const Subject *subject,
					   const JsonbValue *operand);
	FilterKind kind;
};

static Filter *compile_fields(const Subject *parent, const JsonbValue *object);
static Filter *compile_operators(const Subject *field, const JsonbValue *object);

static Filter *
make_branch(FilterKind kind, List *children)
{
	Filter *filter;

	if ((kind == FILTER_AND || kind == FILTER_OR) && list_length(children) == 1)
		return linitial(children);
	filter = palloc0(sizeof(Filter));
	filter->kind = kind;
	filter->children = children;
	return filter;
}

static Filter *
make_leaf(FilterKind kind, const Subject *subject)
{
	Filter *filter = make_branch(kind, NIL);

	if (++*subject->nconditions > MAX_FILTER_CONDITIONS)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("filter has more than %d conditions", MAX_FILTER_CONDITIONS),
				 errhint("An $in counts as one condition, however long its list.")));
	filter->path = subject->path;
	filter->operands = palloc(sizeof(JsonbValue));
	return filter;
}

static Filter *
negate_if(bool negated, Filter *leaf)
{
	return negated ? make_branch(FILTER_NEGATED, list_make1(leaf)) : leaf;
}

static Filter *
make_choice(const Subject *subject, const JsonbValue *values)
{
	Filter *in = make_leaf(FILTER_IN, subject);

	operands_for_choice(in, subject->place, values);
	return in;
}

static Filter *
make_equality(const Subject *subject, const JsonbValue *value)
{
	JsonbValue values = jv_array();

	jv_append(&values, *value);
	return make_choice(subject, &values);
}

static bool
is_logical(const JsonbValue *key)
{
	return jv_is_string(key, "$and") || jv_is_string(key, "$or") ||
		   jv_is_string(key, "$nor");
}

static bool
has_operator(const JsonbValue *value, bool logical_too)
{
	JvScan scan;
	JsonbValue key, member;

	if (!jv_is_object(value))
		return false;
	scan = jv_scan(value);
	while (jv_next(&scan, &key, &member))
	{
		if (query_is_operator(&key) && (logical_too || !is_logical(&key)))
			return true;
	}
	return false;
}

/* Whether it is a value to compare with, as {"$oid": ...} is. */
static bool
is_operand(const JsonbValue *value)
{
	JsonbValue plain = *value;

	return !has_operator(value, true) ||
		   (jv_length(value) == 1 && extended_unwrap_all(&plain) &&
			IsAJsonbScalar(&plain));
}

bool
filter_tests_value(const JsonbValue *condition)
{
	return has_operator(condition, false);
}

static Filter *
compile_eq(const FilterOperator *op, const Subject *subject, const JsonbValue *operand)
{
	return negate_if(op->kind == FILTER_NEGATED, make_equality(subject, operand));
}

static Filter *
compile_in(const FilterOperator *op, const Subject *subject, const JsonbValue *operand)
{
	JsonbValue choice;

	query_expect_operand(jv_is_array(operand), op->name, "an array", operand);
	for (JvScan scan = jv_scan(operand); jv_next(&scan, NULL, &choice);)
		query_expect_operand(is_operand(&choice), op->name,
							 "an array of values, without operators", &choice);
	return negate_if(op->kind == FILTER_NEGATED, make_choice(subject, operand));
}

static Filter *
compile_range(const FilterOperator *op, const Subject *subject,
			  const JsonbValue *operand)
{
	Filter *range;

	/* Null is the only value of its type. */
	if (operand->type == jbvNull)
		return op->kind == FILTER_LE || op->kind == FILTER_GE ?
				   make_equality(subject, operand) :
				   make_leaf(FILTER_IN, subject);

	range = make_leaf(op->kind, subject);
	operands_for_range(range, subject->place, operand);
	return range;
}

static Filter *
compile_type(const FilterOperator *op, const Subject *subject,
			 const JsonbValue *operand)
{
	Filter *type = make_leaf(op->kind, subject);
	JsonbValue name;

	if (!jv_is_array(operand) || jv_length(operand) == 0)
		type->types = types_named(operand);
	else
		for (JvScan scan = jv_scan(operand); jv_next(&scan, NULL, &name);)
			type->types |= types_named(&name);
	return type;
}

static Filter *
compile_regex(const FilterOperator *op, const Subject *subject,
			  const JsonbValue *operand)
{
	Filter *regex = make_leaf(op->kind, subject);
	JsonbValue options;

	if (!jv_field(subject->operators, "$options", &options))
		options = jv_string("");
	query_expect_operand(operand->type == jbvString, op->name, "a string", operand);
	query_expect_operand(options.type == jbvString, "$options", "a string", &options);
	regex->pattern = regex_translate(operand, jv_cstring(&options));
	return regex;
}

static Filter *
compile_exists(const FilterOperator *op, const Subject *subject,
			   const JsonbValue *operand)
{
	int64 number;
	bool absent = operand->type == jbvNull ||
				  (operand->type == jbvBool && !operand->val.boolean) ||
				  (operand->type == jbvNumeric &&
				   number_to_integer(operand->val.numeric, &number) && number == 0);

	return negate_if(absent, make_leaf(op->kind, subject));
}

static Filter *
compile_size(const FilterOperator *op, const Subject *subject,
			 const JsonbValue *operand)
{
	Filter *size = make_leaf(op->kind, subject);
	int64 length;

	query_expect_operand(operand->type == jbvNumeric &&
							 number_to_integer(operand->val.numeric, &length) &&
							 length >= 0 && length <= PG_INT32_MAX,
						 op->name, "an integer from 0 to 2147483647", operand);
	size->operands[size->noperands++] = *operand;
	return size;
}

static Filter *
compile_elem_match(const FilterOperator *op, const Subject *subject,
				   const JsonbValue *operand)
{
	Subject element = {.place = subject->place, .nconditions = subject->nconditions};
	bool of_value = filter_tests_value(operand);
	Filter *match =
		make_leaf(of_value ? FILTER_ELEM_VALUE : FILTER_ELEM_OBJECT, subject);

	query_expect_operand(jv_is_object(operand), op->name, "an object", operand);
	if (element.place.kind == PLACE_SKUS)
		element.place.kind = PLACE_SKU;
	match->children = list_make1(of_value ? compile_operators(&element, operand) :
											compile_fields(&element, operand));
	return match;
}

static Filter *
compile_all(const FilterOperator *op, const Subject *subject, const JsonbValue *operand)
{
	List *children = NIL;
	bool of_matches = false;
	JvScan scan;
	JsonbValue member, condition;

	query_expect_operand(jv_is_array(operand), op->name, "an array", operand);
	scan = jv_scan(operand);
	while (jv_next(&scan, NULL, &member))
	{
		bool is_match =
			jv_field(&member, "$elemMatch", &condition) && jv_length(&member) == 1;

		if (children == NIL)
			of_matches = is_match;
		query_expect_operand(of_matches ? is_match : is_operand(&member), op->name,
							 "an array of values, or of $elemMatch conditions",
							 &member);
		children = lappend(children, is_match ? compile_operators(subject, &member) :
												make_equality(subject, &member));
	}
	return children == NIL ? make_leaf(FILTER_IN, subject) :
							 make_branch(op->kind, children);
}

static Filter *
compile_not(const FilterOperator *op, const Subject *subject, const JsonbValue *operand)
{
	query_expect_operand(has_operator(operand, true), op->name,
						 "an object of operators", operand);
	return make_branch(op->kind, list_make1(compile_operators(subject, operand)));
}

static const FilterOperator operators[] = {
	{"$eq", compile_eq, FILTER_IN},
	{"$ne", compile_eq, FILTER_NEGATED},
	{"$in", compile_in, FILTER_IN},
	{"$nin", compile_in, FILTER_NEGATED},
	{"$lt", compile_range, FILTER_LT},
	{"$lte", compile_range, FILTER_LE},
	{"$gt", compile_range, FILTER_GT},
	{"$gte", compile_range, FILTER_GE},
	{"$exists", compile_exists, FILTER_EXISTS},
	{"$size", compile_size, FILTER_SIZE},
	{"$type", compile_type, FILTER_TYPE},
	{"$regex", compile_regex, FILTER_REGEX},
	{"$elemMatch", compile_elem_match, FILTER_ELEM_OBJECT},
	{"$all", compile_all, FILTER_AND},
	{"$not", compile_not, FILTER_NOT},
};

static const FilterOperator *
find_operator(const JsonbValue *key)
{
	for (size_t i = 0; i < lengthof(operators); i++)
	{
		if (jv_is_string(key, operators[i].name))
			return &operators[i];
	}
	return NULL;
}

pg_noreturn static void
refuse_key(const JsonbValue *key)
{
	if (!query_is_operator(key))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("field %s cannot stand among operators", jv_describe(key))));
	if (jv_is_string(key, "$options"))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("$options needs a $regex beside it")));
	if (is_logical(key) || find_operator(key) != NULL)
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("filter operator %s is misplaced", jv_describe(key)),
			 errhint(
				 "$and, $or and $nor go around fields; the other operators go under a field.")));
	ereport(
		ERROR,
		(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
		 errmsg("unknown filter operator %s", jv_describe(key)),
		 errhint(
			 "The operators are $eq, $ne, $gt, $gte, $lt, $lte, $in, $nin, $all, $size, $exists, $type, $regex, $elemMatch, $and, $or, $nor and $not.")));
}

static Filter *
compile_operators(const Subject *field, const JsonbValue *object)
{
	Subject subject = *field;
	List *children = NIL;
	JvScan scan = jv_scan(object);
	JsonbValue key, operand;

	check_stack_depth();
	subject.operators = object;
	while (jv_next(&scan, &key, &operand))
	{
		const FilterOperator *op = find_operator(&key);

		if (jv_is_string(&key, "$options") &&
			jv_field(object, "$regex", &(JsonbValue){0}))
			continue;
		if (op == NULL)
			refuse_key(&key);
		if (op->kind >= FILTER_EXISTS && op->kind <= FILTER_TYPE)
			extended_unwrap_all(&operand);
		children = lappend(children, op->compile(op, &subject, &operand));
	}
	return make_branch(FILTER_AND, children);
}

static Filter *
compile_logical(const Subject *parent, const JsonbValue *key, const JsonbValue *operand)
{
	const char *name = jv_cstring(key);
	const char *expected = "a non-empty array of objects";
	List *children = NIL;
	JvScan scan;
	JsonbValue member;
	Filter *branch;

	query_expect_operand(jv_is_array(operand) && jv_length(operand) > 0, name, expected,
						 operand);
	scan = jv_scan(operand);
	while (jv_next(&scan, NULL, &member))
	{
		query_expect_operand(jv_is_object(&member), name, expected, &member);
		children = lappend(children, compile_fields(parent, &member));
	}
	branch = make_branch(strcmp(name, "$and") == 0 ? FILTER_AND : FILTER_OR, children);
	return strcmp(name, "$nor") == 0 ? make_branch(FILTER_NOT, list_make1(branch)) :
									   branch;
}

static Filter *
compile_field(const Subject *parent, const JsonbValue *key, const JsonbValue *condition)
{
	Subject subject = *parent;

	if (is_logical(key))
		return compile_logical(parent, key, condition);
	if (query_is_operator(key))
		refuse_key(key);

	subject.path = path_parse(JV_BYTES(key));
	subject.place = place_follow(parent->place, &subject.path);
	return is_operand(condition) ? make_equality(&subject, condition) :
								   compile_operators(&subject, condition);
}

static Filter *
compile_fields(const Subject *parent, const JsonbValue *object)
{
	List *children = NIL;
	JvScan scan = jv_scan(object);
	JsonbValue key, condition;

	check_stack_depth();
	while (jv_next(&scan, &key, &condition))
		children = lappend(children, compile_field(parent, &key, &condition));

	/* An empty object counts against the limit too. */
	return children == NIL ? make_leaf(FILTER_AND, parent) :
							 make_branch(FILTER_AND, children);
}

Filter *
filter_among(const JsonbValue *values, Place place)
{
	Subject subject = {.place = place, .nconditions = &(int){0}};

	return make_choice(&subject, values);
}

Filter *
filter_compile_at(const JsonbValue *source, PlaceKind place)
{
	int nconditions = 0;
	Subject root = {.place = {.kind = place}, .nconditions = &nconditions};

	query_expect(jv_is_object(source), "filter", "an object", source);
	return compile_fields(&root, source);
}

Filter *
filter_compile(Jsonb *source)
{
	JsonbValue root = query_root(source, "filter");

	return filter_compile_at(&root, PLACE_PRODUCT);
}
