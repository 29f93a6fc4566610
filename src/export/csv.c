/*
 * csv.c
 *		Products as a plain sheet, which an import reads back.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "export/export.h"
#include "formats/cell.h"
#include "formats/csv.h"
#include "formats/text.h"
#include "support/string_map.h"

#define MAX_REPEATED_BYTES 100

/* In the order of the columns. */
typedef enum ColumnGroup
{
	GROUP_ID,
	GROUP_NAME,
	GROUP_SKU_ID,
	GROUP_ATTRS,
	GROUP_PRICE,
	GROUP_STOCK,
	GROUP_STATUS,
	GROUP_SKU_FIELDS,
	GROUP_PRODUCT_TEXTS,
	GROUP_PRODUCT_FIELDS
} ColumnGroup;

/* A value, and the column that it goes to. */
typedef struct Cell
{
	ColumnGroup group;
	const char *header;
	JsonbValue value;
} Cell;

struct CsvLayout
{
	MemoryContext context;
	List *columns;		  /* of Cell *, without values */
	StringMap *positions; /* by header, from 1 */
};

static const Cell fixed_columns[] = {{GROUP_ID, "product_id"},
									 {GROUP_SKU_ID, "sku_id"},
									 {GROUP_PRICE, "price"},
									 {GROUP_STOCK, "stock"},
									 {GROUP_STATUS, "status"}};

static List *
add_cell(List *cells, ColumnGroup group, const char *prefix, const JsonbValue *name,
		 JsonbValue value)
{
	Cell *cell = palloc(sizeof(Cell));

	*cell = (Cell){group, psprintf("%s%.*s", prefix, JV_FORMAT(name)), value};
	return lappend(cells, cell);
}

static List *
product_cells(const JsonbValue *product)
{
	JsonbValue id_header = jv_string("product_id");
	JvScan scan = jv_scan(product);
	List *cells = NIL;
	JsonbValue name;
	JsonbValue value;

	while (jv_next(&scan, &name, &value))
	{
		bool is_text = value.type == jbvString;

		if (jv_is_string(&name, "_id"))
			cells = add_cell(cells, GROUP_ID, "", &id_header, value);
		else if (is_text && jv_is_string(&name, "name"))
			cells = add_cell(cells, GROUP_NAME, "", &name, value);
		else if (is_text &&
				 (jv_is_string(&name, "brand") || jv_is_string(&name, "category") ||
				  jv_is_string(&name, "description")))
			cells = add_cell(cells, GROUP_PRODUCT_TEXTS, "", &name, value);
		else if (!jv_is_string(&name, "skus"))
			cells = add_cell(cells, GROUP_PRODUCT_FIELDS, "product.", &name, value);
	}
	return cells;
}

static ColumnGroup
sku_field_group(const JsonbValue *name)
{
	for (size_t i = 0; i < lengthof(fixed_columns); i++)
		if (fixed_columns[i].group != GROUP_ID &&
			jv_is_string(name, fixed_columns[i].header))
			return fixed_columns[i].group;
	return jv_is_string(name, "attrs") ? GROUP_ATTRS : GROUP_SKU_FIELDS;
}

static List *
sku_cells(const JsonbValue *sku)
{
	JvScan scan = jv_scan(sku);
	List *cells = NIL;
	JsonbValue name;
	JsonbValue value;

	while (jv_next(&scan, &name, &value))
	{
		ColumnGroup group = sku_field_group(&name);

		if (group == GROUP_ATTRS)
		{
			JvScan attrs = jv_scan(&value);

			while (jv_next(&attrs, &name, &value))
				cells = add_cell(cells, group, "attrs.", &name, value);
		}
		else
			cells = add_cell(cells, group, group == GROUP_SKU_FIELDS ? "sku." : "",
							 &name, value);
	}
	return cells;
}

static void
add_column(CsvLayout *layout, const Cell *cell)
{
	MemoryContext caller;
	Cell *column;

	if ((*string_map_enter(layout->positions, cell->header)) != 0)
		return;
	if (list_length(layout->columns) == MAX_COLUMNS)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("the products have more than %d different fields", MAX_COLUMNS),
				errhint("Export them in format \"jsonl\"."));

	caller = MemoryContextSwitchTo(layout->context);
	column = palloc(sizeof(Cell));
	*column = (Cell){cell->group, pstrdup(cell->header)};
	layout->columns = lappend(layout->columns, column);
	*string_map_enter(layout->positions, cell->header) = list_length(layout->columns);
	MemoryContextSwitchTo(caller);
}

CsvLayout *
csv_layout_create(void)
{
	CsvLayout *layout = palloc(sizeof(CsvLayout));

	*layout = (CsvLayout){CurrentMemoryContext, NIL, string_map_create()};
	for (size_t i = 0; i < lengthof(fixed_columns); i++)
		add_column(layout, &fixed_columns[i]);
	return layout;
}

void
csv_layout_observe(CsvLayout *layout, const JsonbValue *product)
{
	JsonbValue skus = product_skus(product);
	JvScan scan = jv_scan(&skus);
	List *cells = product_cells(product);
	JsonbValue sku;
	ListCell *cell;

	while (jv_next(&scan, NULL, &sku))
		cells = list_concat(cells, sku_cells(&sku));
	foreach(cell, cells)
		add_column(layout, lfirst(cell));
}

/* Semicolons and tabs are quoted too, since a spreadsheet may split at them. */
static char *
quoted(const char *text)
{
	StringInfoData out;

	if (text[0] != '\'' && strpbrk(text, ",;\t\"\r\n") == NULL)
		return pstrdup(text);

	initStringInfo(&out);
	appendStringInfoChar(&out, '"');
	for (; *text != '\0'; text++)
	{
		if (*text == '"')
			appendStringInfoChar(&out, '"');
		appendStringInfoChar(&out, *text);
	}
	appendStringInfoChar(&out, '"');
	return out.data;
}

static char *
join_cells(const char *prefix, char **texts, int count)
{
	StringInfoData line;

	initStringInfo(&line);
	appendStringInfoString(&line, prefix);
	for (int i = 0; i < count; i++)
	{
		if (i > 0)
			appendStringInfoChar(&line, ',');
		if (texts[i] != NULL)
			appendStringInfoString(&line, texts[i]);
	}
	return line.data;
}

static int
compare_columns(const ListCell *a, const ListCell *b)
{
	const Cell *x = lfirst(a);
	const Cell *y = lfirst(b);

	return x->group != y->group ? (int) x->group - (int) y->group :
								  strcmp(x->header, y->header);
}

char *
csv_layout_header(CsvLayout *layout)
{
	int count = list_length(layout->columns);
	char **texts = palloc(count * sizeof(char *));

	list_sort(layout->columns, compare_columns);
	for (int i = 0; i < count; i++)
	{
		const Cell *column = list_nth(layout->columns, i);

		*string_map_enter(layout->positions, column->header) = i + 1;
		texts[i] = quoted(cell_guard(column->header, false));
	}

	/* Without the mark, Excel reads the file in the computer's legacy encoding. */
	return join_cells(UTF8_MARK, texts, count);
}

static char *
cell_contents(const Cell *cell)
{
	bool typed = cell->group == GROUP_SKU_FIELDS || cell->group == GROUP_PRODUCT_FIELDS;

	if (cell->value.type == jbvString)
		return quoted(cell_guard(jv_cstring(&cell->value), typed));
	if (cell->value.type == jbvNull && !typed)
		return NULL;
	return quoted(export_json(jv_to_jsonb(&cell->value)));
}

static void
place_cells(const CsvLayout *layout, List *cells, char **texts)
{
	ListCell *item;

	foreach(item, cells)
	{
		const Cell *cell = lfirst(item);
		int position = string_map_get(layout->positions, cell->header);

		/* Only a distributed table or a volatile policy can differ between passes. */
		if (position == 0)
			ereport(ERROR, errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
					errmsg("products got new fields during the export"),
					errhint("Export them again."));
		texts[position - 1] = cell_contents(cell);
	}
}

/*
 * Rows repeat the product's fields so that they can be sorted and filtered, but
 * only the first has those that are long.  The id, in column 0, is on every row.
 */
List *
csv_layout_rows(const CsvLayout *layout, const JsonbValue *product)
{
	int count = list_length(layout->columns);
	char **shared = palloc0(count * sizeof(char *));
	char **texts = palloc(count * sizeof(char *));
	JsonbValue skus = product_skus(product);
	JvScan scan = jv_scan(&skus);
	List *rows = NIL;
	JsonbValue sku;

	place_cells(layout, product_cells(product), shared);
	while (jv_next(&scan, NULL, &sku))
	{
		CHECK_FOR_INTERRUPTS();
		memcpy(texts, shared, count * sizeof(char *));
		place_cells(layout, sku_cells(&sku), texts);
		rows = lappend(rows, join_cells("", texts, count));
		for (int i = 1; i < count; i++)
			if (shared[i] != NULL && strlen(shared[i]) > MAX_REPEATED_BYTES)
				shared[i] = NULL;
	}
	return rows;
}
