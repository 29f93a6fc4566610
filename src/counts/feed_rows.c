/*
 * feed_rows.c
 *		What the rows of update_skus() say.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "counts/feed.h"
#include "document/options.h"
#include "document/window.h"

#define ROW_EXAMPLE "{\"sku_id\": \"s\", \"on_hand\": 9, \"price\": 21}"
#define AN_ID                                                                          \
	.min = 1, .max = MAX_ID_BYTES,                                                     \
	.takes = "a string of 1 to " CppAsString2(MAX_ID_BYTES) " bytes"

/* What a row says, while it is checked.  A FeedRow keeps less, as there are many. */
typedef struct Given
{
	SkuAddress address;
	int32 on_hand; /* or -1 */
	int32 stock;   /* or -1 */
	int32 backorder_limit;
	int32 safety_stock;
	char *location;
	Numeric price;
	bool has_status;
	JsonbValue set;
} Given;

#define FIELD(name) OPTION_FIELD(Given, name)

/* These are the SKU's, at whichever location. */
static const char *const shared_fields[] = {"backorder_limit", "safety_stock", "price",
											"status", "set"};

static bool
parse_status(const JsonbValue *value, void *has_status)
{
	SkuStatus status;

	*(bool *) has_status = true;
	return status_parse(value, &status);
}

static const Option row_fields[] = {
	{"sku_id", OPTION_STRING, FIELD(address.sku_id), AN_ID, .required = true},
	{"product_id", OPTION_STRING, FIELD(address.product_id), AN_ID},
	{"on_hand", OPTION_INT, FIELD(on_hand), .max = MAX_STOCK},
	/* In a document, a null stock means untracked, so it cannot say nothing here. */
	{"stock", OPTION_INT, FIELD(stock), .max = MAX_STOCK, .null = NULL_IS_REFUSED},
	{"location", OPTION_STRING, FIELD(location), AN_ID},
	{"backorder_limit", OPTION_INT, FIELD(backorder_limit), .max = MAX_STOCK},
	{"safety_stock", OPTION_INT, FIELD(safety_stock), .max = MAX_STOCK},
	{"price", OPTION_PRICE, FIELD(price)},
	{"status", OPTION_STRING, FIELD(has_status), .parse = parse_status,
	 .takes = "\"in_stock\", \"out_of_stock\" or \"off_shelf\""},
	{"set", OPTION_OBJECT, FIELD(set)},
	{NULL}};

static const OptionTable row_table = {
	row_fields, "row", "field", ROW_EXAMPLE,
	.unknown_hint =
		"A row has sku_id, product_id, on_hand, location, stock, backorder_limit, safety_stock, price and status. A SKU's other fields go under \"set\"."};

static void
check_set(const FeedRow *row, const JsonbValue *set)
{
	JsonbValue name;
	JsonbValue value;

	for (JvScan scan = jv_scan(set); jv_next(&scan, &name, &value);)
	{
		char *text = jv_cstring(&name);

		if (options_find(&row_table, &name) || jv_is_string(&name, STATE_FIELD) ||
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
read_row(const Stocktake *stocktake, FeedRow *row, const JsonbValue *object)
{
	Given given = {.on_hand = -1,
				   .stock = -1,
				   .backorder_limit = -1,
				   .safety_stock = -1,
				   .set = jv_null()};

	options_read(&row_table, object, row->item, &given);
	if (given.on_hand >= 0 && given.stock >= 0)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("row %d has both \"on_hand\" and \"stock\"", row->item),
			errhint("Send \"on_hand\" for a count of the shelf, or else \"stock\"."));
	if (given.location != NULL && given.stock >= 0)
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("row %d has both \"location\" and \"stock\"", row->item),
				errdetail("The sellable stock is that of all locations."),
				errhint("Send a location's count as \"on_hand\"."));
	if (given.location != NULL && !jv_has_field(object, "on_hand"))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("row %d has \"location\" and no \"on_hand\"", row->item),
				errdetail("Only a count is a location's own. All else is the SKU's."),
				errhint("Add the count, or leave out the location."));
	if (given.set.type != jbvNull)
		check_set(row, &given.set);

	row->address = given.address;
	row->count = (Count){given.on_hand >= 0 ? STOCKTAKE_ON_HAND : STOCKTAKE_SELLABLE,
						 Max(given.on_hand, given.stock), ANY_LOCATION};
	if (given.on_hand >= 0 || given.location != NULL)
		row->count.location = stocktake_location(stocktake, given.location);
	row->is_count = row->count.units >= 0;
	row->backorder_limit = given.backorder_limit;
	row->safety_stock = given.safety_stock;
	if (given.price != NULL || given.has_status || given.set.type != jbvNull)
		row->edits = object->val.binary.data;
}

List *
feed_rows_read(const Stocktake *stocktake, Jsonb *input)
{
	JsonbValue array = jv_root(input);
	JsonbValue object;
	JvScan scan;
	FeedRow *row;
	List *rows = NIL;

	if (!jv_is_array(&array))
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("rows must be an array"),
				errdetail("They are %s.", jv_describe(&array)),
				errhint("Rows look like [%s].", ROW_EXAMPLE));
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
		read_row(stocktake, row, &object);
	}
	return rows;
}

static int
compare_addresses(const SkuAddress *a, const SkuAddress *b)
{
	int cmp =
		strcmp(a->product_id ? a->product_id : "", b->product_id ? b->product_id : "");

	return cmp != 0 ? cmp : strcmp(a->sku_id, b->sku_id);
}

/* A SKU's row that names no location comes after its counts of locations. */
static int
place_of(const FeedRow *row)
{
	return row->count.location == ANY_LOCATION ? MAX_LOCATIONS : row->count.location;
}

static int
compare_rows(const ListCell *left, const ListCell *right)
{
	const FeedRow *a = lfirst(left);
	const FeedRow *b = lfirst(right);
	int cmp = compare_addresses(&a->address, &b->address);

	CHECK_FOR_INTERRUPTS();
	if (cmp == 0)
		cmp = place_of(a) - place_of(b);
	return cmp != 0 ? cmp : a->item - b->item;
}

static bool
row_says(const FeedRow *row, const char *name, JsonbValue *value)
{
	int32 limit = strcmp(name, "backorder_limit") == 0 ? row->backorder_limit :
				  strcmp(name, "safety_stock") == 0	   ? row->safety_stock :
														 -1;

	if (limit >= 0)
		*value = jv_integer(limit);
	return limit >= 0 || (row->edits != NULL &&
						  jv_given_field(&(JsonbValue){.type = jbvBinary,
													   .val.binary.data = row->edits},
										 name, value));
}

/* Compares a sorted row with the last one before it that has this field of its SKU. */
static void
require_agreement(List *rows, int index, const char *name)
{
	const FeedRow *row = list_nth(rows, index);
	JsonbValue value;
	JsonbValue earlier;

	if (!row_says(row, name, &value))
		return;
	while (--index >= 0)
	{
		const FeedRow *other = list_nth(rows, index);

		if (compare_addresses(&other->address, &row->address) != 0)
			return;
		if (!row_says(other, name, &earlier))
			continue;
		if (jv_equal(&earlier, &value))
			return;
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("rows %d and %d of SKU \"%s\" differ in \"%s\"",
					   Min(other->item, row->item), Max(other->item, row->item),
					   row->address.sku_id, name),
				errdetail("A SKU has one for all its locations."),
				errhint("Send it in one of the rows, or the same in each."));
	}
}

void
feed_rows_sort(List *rows)
{
	list_sort(rows, compare_rows);
	for (int i = 1; i < list_length(rows); i++)
	{
		const FeedRow *first = list_nth(rows, i - 1);
		const FeedRow *second = list_nth(rows, i);

		CHECK_FOR_INTERRUPTS();
		if (compare_addresses(&first->address, &second->address) != 0)
			continue;
		if (place_of(first) == place_of(second) ||
			(second->is_count && second->count.kind == STOCKTAKE_SELLABLE))
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("row %d names SKU \"%s\" again, after row %d", second->item,
					   second->address.sku_id, first->item),
				errhint(
					"Send one row for each SKU and location, with the sum of its counts."));
		for (size_t j = 0; j < lengthof(shared_fields); j++)
			require_agreement(rows, i, shared_fields[j]);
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
normalized_attrs(const FeedRow *row, const JsonbValue *sku, const JsonbValue *given)
{
	Sku stored = sku_read(sku);
	Problem problem;
	Jsonb *attrs = attrs_normalize_for(&stored, given, &problem);

	if (attrs == NULL)
	{
		problem.message = psprintf("row %d: %s", row->item, problem.message);
		problem_raise(&problem);
	}
	return jv_root(attrs);
}

static bool
apply_edits(const FeedRow *row, JsonbValue *sku)
{
	JsonbValue edits = {.type = jbvBinary, .val.binary.data = row->edits};
	JsonbValue value;
	SkuStatus status;
	bool changed = false;

	if (jv_given_field(&edits, "price", &value))
		changed |= set_field(sku, "price", value);
	if (jv_field(&edits, "status", &value) && status_parse(&value, &status))
	{
		if (status == STATUS_OUT_OF_STOCK && sku_read(sku).stock > 0)
			ereport(
				ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg(
					"row %d makes SKU \"%s\" \"out_of_stock\", but it has a stock of %d",
					row->item, row->address.sku_id, sku_read(sku).stock),
				errhint("Send \"stock\": 0 if the units are gone, or the status "
						"\"off_shelf\" to stop selling them."));
		status = status_following(status, sku_read(sku).stock);
		changed |= set_field(sku, "status", jv_string(status_name(status)));
	}
	if (jv_given_field(&edits, "set", &value))
	{
		JvScan scan = jv_scan(&value);
		JsonbValue name;

		while (jv_next(&scan, &name, &value))
			changed |= set_field(sku, jv_cstring(&name),
								 jv_is_string(&name, "attrs") ?
									 normalized_attrs(row, sku, &value) :
									 value);
	}
	return changed;
}

/* A row speaks of the regular price, so a sale is taken off for it and put back. */
bool
feed_row_edit(const FeedRow *row, JsonbValue *sku)
{
	JsonbValue before = jv_copy_level(sku);
	bool had_window = sku_undo_sale(sku);
	bool changed = apply_edits(row, sku);
	Problem problem;

	if (!jv_has_field(sku, SALE_WINDOW_FIELD))
		return changed;
	if (!sku_settle_window(&(Location){&problem, .sku = sku}, sku,
						   had_window ? NULL : &before))
	{
		problem.message = psprintf("row %d: %s", row->item, problem.message);
		problem_raise(&problem);
	}
	return !jv_equal(&before, sku);
}
