/*
 * woocommerce.c
 *		WooCommerce's product CSV.
 *
 * A simple product is a row with one SKU.  A variable one is a row of its own, and
 * a row for each variation that names it, by SKU or as "id:123", in column Parent.
 */
#include "postgres.h"

#include "import/read/read.h"

/* A type is a list such as "simple, downloadable, virtual". */
static const char *
row_type(const Record *row)
{
	foreach_element(word, cell_list(record_text(row, ROLE_TYPE), ','))
		if (!cell_says(jv_cstring(&word.value), "downloadable|virtual"))
			return jv_cstring(&word.value);
	return "simple";
}

static bool
is_variation(const Record *row)
{
	return cell_says(row_type(row), "variation|subscription_variation");
}

/* Programs that take ids for numbers save 10 as 10.0. */
static const char *
row_id(const Record *row)
{
	const char *id = record_text(row, ROLE_ID);
	size_t digits = strspn(id, DIGITS);

	return strcmp(id + digits, ".0") == 0 ? pnstrdup(id, digits) : id;
}

/* A product without a code goes by its ID, unless that is another product's code. */
static const char *
product_key(const Aliases *aliases, const char *code, const char *id)
{
	if (*code != '\0')
		return code;
	return aliases_get(aliases, psprintf("sku:%s", id)) ? psprintf("id:%s", id) : id;
}

static void
woocommerce_survey(Aliases *aliases, const Record *row)
{
	const char *id = row_id(row);
	const char *code = record_code(row, ROLE_CODE);

	/* WooCommerce writes prices in the shop's way, and other numbers in PHP's. */
	row->level->mapping->amounts.plain_measures = true;
	if (is_variation(row))
		return;
	if (*id != '\0')
		aliases_add(aliases, psprintf("id:%s", id), code);
	if (*code != '\0')
		aliases_add(aliases, psprintf("sku:%s", code), code);
}

static const char *
woocommerce_key(const Aliases *aliases, const Record *row)
{
	const char *parent = record_code(row, ROLE_PARENT);
	const char *code = aliases_get(aliases, parent);

	if (!is_variation(row))
		return product_key(aliases, record_code(row, ROLE_CODE), row_id(row));
	return code != NULL ? product_key(aliases, code, strchr(parent, ':') + 1) : parent;
}

static void
add_fields(const Record *row, JsonbValue *described, JsonbValue *sold)
{
	fields_read(row, described, sold);
	if (*row_id(row) != '\0')
		jv_set(sold, "woocommerce_id", jv_string(row_id(row)));
}

/* An attribute with one value goes to "attrs"; with several, to the product. */
static JsonbValue
read_attributes(const Record *row, bool is_sku)
{
	JsonbValue attrs = jv_object();
	JsonbValue choices = jv_object();

	foreach_ptr(Use, use, row->level->uses[ROLE_ATTR])
	{
		const char *name = use->named_by ?
							   cell_text(row_cell(&row->row, use->named_by->index)) :
							   use->field;
		const char *text = cell_text(record_cell(row, use));
		JsonbValue values = cell_list(text, ',');

		if (*name == '\0')
			continue;
		if (is_sku && jv_length(&values) == 1)
			jv_set(&attrs, name, words_translate(use, jv_element(&values, 0)));
		else if (is_variation(row) && jv_length(&values) > 1)
			jv_set(&attrs, name, jv_string(text));
		else if (is_variation(row))
			record_warn(
				row, "the variation is for any \"%s\", so its SKU lacks that attribute",
				clipped(name));
		else if (jv_length(&values) > 0)
			jv_set(&choices, name, values);
	}
	if (jv_length(&choices) > 0)
		jv_set(&row->draft->doc, "options", choices);
	return attrs;
}

/* A variation's name, description and image stay on its SKU. */
static void
add_sku(Record *row)
{
	JsonbValue sku = jv_object();

	if (row->level->mapping->wishes->whole_products &&
		*record_text(row, ROLE_PRICE) == '\0' &&
		*record_text(row, ROLE_SALE_PRICE) == '\0')
	{
		record_warn(
			row,
			"the row was left out, because WooCommerce does not sell what has no price");
		return;
	}
	jv_set(&sku, "attrs", read_attributes(row, true));
	add_fields(row, is_variation(row) ? &sku : &row->draft->doc, &sku);
	if (value_count(jv_edit_field(&sku, "images")) == 1)
	{
		JsonbValue images = value_take(&sku, "images");

		jv_set(&sku, "image", jv_element(&images, 0));
	}
	sku_add(row, &sku, &sku);
}

/* A variation that does not count its own units sells those of its parent. */
static void
add_variable_product(Record *parent, Record *rows, int nrows)
{
	Draft *draft = parent->draft;

	add_fields(parent, &draft->doc, &draft->doc);
	read_attributes(parent, false);
	if (nrows == 1)
		record_fault(parent, NULL, "the variable product has no variations");
	for (Record *row = rows; row < rows + nrows; row++)
	{
		row->parent = row != parent ? parent : NULL;
		row->shares_stock =
			row != parent && cell_says(record_text(row, ROLE_STOCK), "|parent");
		parent->sharers += row->shares_stock;
	}
	for (Record *row = rows; row < rows + nrows; row++)
		if (row != parent)
			add_sku(row);
}

/* The one row that is no variation, or NULL. */
static Record *
find_parent(Draft *draft, Record *rows, int nrows)
{
	Record *parent = NULL;

	for (Record *row = rows; row < rows + nrows; row++)
		if (parent == NULL)
			parent = is_variation(row) ? NULL : row;
		else if (!is_variation(row))
			record_fault(row, NULL, "the product on line %d has the same id",
						 parent->line);
	if (parent == NULL)
		draft_fault(draft, draft->line, NULL,
					"the variation's parent is not in the file");
	return draft->faulty ? NULL : parent;
}

static bool
woocommerce_build(Draft *draft, Record *rows, int nrows)
{
	Record *parent = find_parent(draft, rows, nrows);
	const char *type;

	if (parent == NULL)
		return true;
	draft->line = parent->line;
	type = row_type(parent);
	if (cell_says(type, "grouped|external"))
		return draft_leave_out(draft, type);

	if (nrows > 1 || cell_says(type, "variable|variable-subscription"))
		add_variable_product(parent, rows, nrows);
	else
		add_sku(parent);
	draft_hoist_shared_fields(draft);
	return draft->faulty || draft_count(draft) > 0;
}

const RowLayout woocommerce_layout = {woocommerce_build, woocommerce_key,
									  woocommerce_survey};
