/*
 * feed_rows.c
 *		What the rows of update_skus() say.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "counts/feed.h"
#include "support/choices.h"

#define ROWS_HINT "Rows look like [{\"sku_id\": \"s\", \"on_hand\": 9, \"price\": 21}]."

static const char *const field_names[] = {"sku_id", "product_id", "on_hand", "stock",
										  "price",	"status",	  "set"};

pg_noreturn static void
refuse_field(const FeedRow *row, const char *name, const JsonbValue *value,
			 const char *rule)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("\"%s\" of row %d must be %s", name, row->item, rule),
			errdetail("It is %s.", value ? jv_describe(value) : "missing"),
			errhint(ROWS_HINT));
}

static bool
is_row_field(const JsonbValue *name)
{
	for (size_t i = 0; i < lengthof(field_names); i++)
		if (jv_is_string(name, field_names[i]))
			return true;
	return false;
}

pg_noreturn static void
refuse_unknown_field(const FeedRow *row, const JsonbValue *name)
{
	List *known = NIL;

	for (size_t i = 0; i < lengthof(field_names); i++)
		known = lappend(known, unconstify(char *, field_names[i]));
	if (choices_nearest(known, jv_cstring(name)) == NULL)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown field of row %d: %s", row->item, jv_describe(name)),
			errhint(
				"A row has sku_id, product_id, on_hand, stock, price and status. A SKU's other fields go under \"set\"."));
	choices_refuse(psprintf("field of row %d:", row->item), known, jv_cstring(name));
}

static char *
read_id(const FeedRow *row, const char *name, const JsonbValue *value)
{
	if (value->type != jbvString || value->val.string.len == 0 ||
		value->val.string.len > MAX_ID_BYTES)
		refuse_field(row, name, value,
					 "a string of 1 to " CppAsString2(MAX_ID_BYTES) " bytes");
	return jv_cstring(value);
}

static void
read_count(FeedRow *row, const char *name, const JsonbValue *value, StocktakeKind kind)
{
	if (row->is_count)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("row %d has both \"on_hand\" and \"stock\"", row->item),
			errhint("Send \"on_hand\" for a count of the shelf, or else \"stock\"."));
	row->is_count = true;
	row->kind = kind;
	row->units = number_to_stock(value);
	if (row->units < 0)
		refuse_field(row, name, value, "a whole number from 0 to 2147483647");
}

static void
check_set(const FeedRow *row, const JsonbValue *set)
{
	JsonbValue name;
	JsonbValue value;
	JvScan scan;

	if (!jv_is_object(set))
		refuse_field(row, "set", set, "an object");
	scan = jv_scan(set);
	while (jv_next(&scan, &name, &value))
	{
		char *text = jv_cstring(&name);

		if (is_row_field(&name) || jv_is_string(&name, COUNT_STATE_FIELD) ||
			text[0] == '$' || strchr(text, '.'))
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("\"set\" of row %d cannot have the field %s", row->item,
						   jv_describe(&name)),
					errhint("It takes whole fields that a row has no name for. "
							"sku_store.update_one() takes paths and operators."));
		pfree(text);
	}
}

static void
check_edit(const FeedRow *row, const JsonbValue *name, const JsonbValue *value)
{
	SkuStatus status;
	Price price;

	if (jv_is_string(name, "set"))
		check_set(row, value);
	else if (jv_is_string(name, "status"))
	{
		if (!status_parse(value, &status))
			refuse_field(row, "status", value,
						 "\"in_stock\", \"out_of_stock\" or \"off_shelf\"");
	}
	else if (value->type != jbvNumeric || !number_to_price(value->val.numeric, &price))
		refuse_field(row, "price", value,
					 "a number from 0 to below 10^14, with at most 4 decimals");
}

/* A null says nothing.  A null stock is refused, as it could mean untracked. */
static void
read_row(FeedRow *row, const JsonbValue *object)
{
	JsonbValue name;
	JsonbValue value;
	JvScan scan;

	if (!jv_is_object(object))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("row %d must be an object", row->item),
				errdetail("It is %s.", jv_describe(object)), errhint(ROWS_HINT));
	scan = jv_scan(object);
	while (jv_next(&scan, &name, &value))
	{
		if (!is_row_field(&name))
			refuse_unknown_field(row, &name);
		else if (jv_is_string(&name, "stock"))
			read_count(row, "stock", &value, STOCKTAKE_SELLABLE);
		else if (value.type == jbvNull)
			continue;
		else if (jv_is_string(&name, "on_hand"))
			read_count(row, "on_hand", &value, STOCKTAKE_ON_HAND);
		else if (jv_is_string(&name, "sku_id"))
			row->address.sku_id = read_id(row, "sku_id", &value);
		else if (jv_is_string(&name, "product_id"))
			row->address.product_id = read_id(row, "product_id", &value);
		else
		{
			check_edit(row, &name, &value);
			row->edits = object->val.binary.data;
		}
	}
	if (row->address.sku_id == NULL)
		refuse_field(row, "sku_id", NULL, "a string");
}

List *
feed_rows_read(Jsonb *input)
{
	JsonbValue array = jv_root(input);
	JsonbValue object;
	JvScan scan;
	FeedRow *row;
	List *rows = NIL;

	if (!jv_is_array(&array))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("rows must be an array"),
				errdetail("They are %s.", jv_describe(&array)), errhint(ROWS_HINT));
	if (jv_length(&array) > MAX_FEED_ROWS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("a feed can have at most %d rows", MAX_FEED_ROWS),
				errdetail("This one has %d.", jv_length(&array)),
				errhint("Send it in slices."));

	scan = jv_scan(&array);
	for (row = palloc0(scan.length * sizeof(FeedRow)); jv_next(&scan, NULL, &object);
		 row++)
	{
		CHECK_FOR_INTERRUPTS();
		rows = lappend(rows, row);
		row->item = list_length(rows);
		read_row(row, &object);
	}
	return rows;
}

static int
compare_addresses(const SkuAddress *a, const SkuAddress *b)
{
	int order =
		strcmp(a->product_id ? a->product_id : "", b->product_id ? b->product_id : "");

	return order != 0 ? order : strcmp(a->sku_id, b->sku_id);
}

static int
compare_rows(const ListCell *left, const ListCell *right)
{
	const FeedRow *a = lfirst(left);
	const FeedRow *b = lfirst(right);
	int order = compare_addresses(&a->address, &b->address);

	CHECK_FOR_INTERRUPTS();
	return order != 0 ? order : a->item - b->item;
}

void
feed_rows_sort(List *rows)
{
	list_sort(rows, compare_rows);
	for (int i = 1; i < list_length(rows); i++)
	{
		const FeedRow *first = list_nth(rows, i - 1);
		const FeedRow *second = list_nth(rows, i);

		if (compare_addresses(&first->address, &second->address) == 0)
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("row %d names SKU \"%s\" again, after row %d", second->item,
						   second->address.sku_id, first->item),
					errhint("Send one row for each SKU, with the sum of its counts."));
	}
}

static bool
set_field(JsonbValue *sku, const char *name, JsonbValue value)
{
	JsonbValue present;

	if (jv_field(sku, name, &present) && jv_equal(&present, &value))
		return false;
	jv_set(sku, name, value);
	return true;
}

static JsonbValue
normalized_attrs(const FeedRow *row, const JsonbValue *given)
{
	Problem problem;
	Jsonb *attrs = attrs_normalize(given, &problem);

	if (attrs == NULL)
	{
		problem.message = psprintf("row %d: %s", row->item, problem.message);
		problem_raise(&problem);
	}
	return jv_root(attrs);
}

bool
feed_row_edit(const FeedRow *row, JsonbValue *sku)
{
	JsonbValue edits = {.type = jbvBinary, .val.binary.data = row->edits};
	JsonbValue value;
	SkuStatus status;
	bool changed = false;

	if (jv_given_field(&edits, "price", &value))
		changed |= set_field(sku, "price", value);
	if (jv_field(&edits, "status", &value) && status_parse(&value, &status))
	{
		status = status_following(status, sku_read(sku).stock);
		changed |= set_field(sku, "status", jv_string(status_name(status)));
	}
	if (jv_given_field(&edits, "set", &value))
	{
		JvScan scan = jv_scan(&value);
		JsonbValue name;

		while (jv_next(&scan, &name, &value))
			changed |= set_field(
				sku, jv_cstring(&name),
				jv_is_string(&name, "attrs") ? normalized_attrs(row, &value) : value);
	}
	return changed;
}
