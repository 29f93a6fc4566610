/*
 * sheet.c
 *		Reading a CSV file: one pass for its keys and values, and one for its products.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/memutils.h"

#include "import/read/read.h"

static const RowLayout *const layouts[] = {[LAYOUT_ROWS] = &rows_layout,
										   [LAYOUT_FEED] = &feed_layout,
										   [LAYOUT_SHOPIFY] = &shopify_layout,
										   [LAYOUT_WOOCOMMERCE] = &woocommerce_layout,
										   [LAYOUT_MAGENTO] = &magento_layout};

typedef struct Sheet
{
	Table table;
	const RowLayout *layout;
	Aliases aliases;
	StringMap *folded_keys; /* to the line where each first appears */
	StringInfo last_key;
} Sheet;

static const char *
key_of(const Sheet *sheet, const Record *row)
{
	const char *id = record_text(row, ROLE_ID);

	if (sheet->layout->key != NULL)
		return sheet->layout->key(&sheet->aliases, row);
	return cell_is_nothing(id) &&
				   column_has_word(level_use(row->level, ROLE_ID)->column, "parent") ?
			   "" :
			   id;
}

/* A blank parent or code is no such sign: that row is a product by itself. */
static bool
continues_product(const Record *row)
{
	const Use *id = level_use(row->level, ROLE_ID);
	const Use *code = level_use(row->level, ROLE_CODE);

	return id != NULL && *record_text(row, ROLE_ID) == '\0' &&
		   (code == NULL || code->column != id->column) &&
		   !column_has_word(id->column, "parent") &&
		   *record_cell(row, level_field(row->level, "name")) == '\0' &&
		   (*record_text(row, ROLE_CODE) ||
			*record_text(row, row->level->uses[ROLE_ATTR] ? ROLE_ATTR : ROLE_PRICE) ||
			*record_text(row, ROLE_LOCATION));
}

/* A slip of the hand would part a product's rows. */
static void
warn_of_similar_key(Sheet *sheet, const Record *row, const char *key)
{
	char *folded = name_fold(key);
	size_t len = strlen(folded);
	int *line =
		string_map_enter(sheet->folded_keys,
						 pnstrdup(folded, len - (len > 0 && folded[len - 1] == '.')));

	if (*line == 0)
		*line = row->line;
	else
		report_warning(
			row->level->mapping->report, row->line, key,
			"the id differs from that on line %d only in letter case, width or a final point, but is another product",
			*line);
}

static void
add_row(Sheet *sheet, const Record *row)
{
	Mapping *mapping = row->level->mapping;
	StringInfo key = sheet->last_key;
	const FilePlace *previous;
	uint32 hash = 0; /* of what tells a product's rows apart */

	for (Role role = ROLE_PRICE; role <= ROLE_FIELD; role++)
		foreach_ptr(Use, use, row->level->uses[role])
			if (role == ROLE_ATTR || role == ROLE_LOCATION)
				hash = hash_combine(hash, string_hash(record_cell(row, use), INT_MAX));
			else if (role <= ROLE_STOCK || role == ROLE_SALE_PRICE ||
					 use->spec->type == AS_MONEY)
				amount_observe(&mapping->amounts, cell_text(record_cell(row, use)));

	if (key->len > 0 && sheet->layout == &rows_layout && continues_product(row))
		record_once(row,
					"a row with neither id nor name belongs to the product above it");
	else
	{
		resetStringInfo(key);
		appendStringInfoString(key, key_of(sheet, row));
	}
	previous = table_add_row(&sheet->table, &row->row, key->data, hash >> 1);
	if (previous == NULL && key->len > 0 && key->len <= MAX_ID_BYTES)
		warn_of_similar_key(sheet, row, key->data);
	if (previous != NULL && sheet->layout == &rows_layout &&
		previous->hash == hash >> 1)
	{
		mapping->twins++;
		table_compare(&sheet->table, previous, &row->row);
	}
}

static Sheet
index_rows(Reading *reading, CsvReader body)
{
	Record row = {reading->mapping.top};
	Sheet sheet = {{body, row.level->columns, places_create(), MAX_COLUMNS},
				   layouts[reading->mapping.format->layout],
				   aliases_create(),
				   string_map_create(),
				   makeStringInfo()};
	MemoryContext caller = MemoryContextSwitchTo(reading->scratch);

	for (; sheet.layout->survey != NULL && sheet_read_row(&body, &row.row);
		 MemoryContextReset(reading->scratch))
		sheet.layout->survey(&sheet.aliases, &row);
	for (body = sheet.table.body; sheet_read_row(&body, &row.row);
		 MemoryContextReset(reading->scratch))
	{
		const char *key = key_of(&sheet, &row);

		row.line = row.row.line;
		if (sheet.table.places.count > 0 &&
			sheet_row_is_totals(body, &row.row,
								*key ? key : record_code(&row, ROLE_CODE)))
			report_warning(reading->mapping.report, row.line, NULL,
						   "the row of totals was left out");
		else
			add_row(&sheet, &row);
	}
	MemoryContextSwitchTo(caller);
	return sheet;
}

/* A row that is cut short would seem to have no stock. */
static void
check_width(const Table *table, const Record *row)
{
	const Use *price = level_use(row->level, ROLE_PRICE);
	const Use *stock = level_use(row->level, ROLE_STOCK);
	int count = list_length(row->row.cells);
	int width = list_length(table->columns); /* with a last one that has no name */
	bool is_shifted = table_is_shifted(table, &row->row, price ? price->column : NULL);

	if (is_shifted || (price != NULL && count <= price->column->index) ||
		(stock != NULL && count <= stock->column->index))
		record_fault(
			row, is_shifted ? "A cell that contains the separator needs quotes." : NULL,
			"the row has %d cells, and the header has %d", count,
			width - (count == width));
	else if (count < width)
		record_once(
			row,
			"some rows are shorter than the header; their missing cells count as blank");
}

static void
read_product(Reading *reading, const Sheet *sheet, const FilePlace *first)
{
	int nrows;
	CsvRow *cells = table_gather(&sheet->table, first, &nrows);
	Record *rows = palloc(nrows * sizeof(Record));
	Draft draft = {reading->mapping.report, first->line, NULL, jv_object()};
	const char *key;

	for (int i = 0; i < nrows; i++)
		rows[i] = (Record){reading->mapping.top, &draft, cells[i].line, cells[i]};
	key = key_of(sheet, rows);
	draft.id = *key != '\0' ? key : NULL;
	jv_set(&draft.doc, "_id", jv_string(key));
	jv_set(&draft.doc, "skus", jv_array());
	for (int i = 0; i < nrows; i++)
		check_width(&sheet->table, &rows[i]);
	if (draft.faulty || sheet->layout->build(&draft, rows, nrows))
		reading->take(reading->taker, &draft);
}

void
sheet_read(Reading *reading)
{
	Mapping *mapping = &reading->mapping;
	CsvReader body = sheet_find_header(reading->text, mapping->wishes->format,
									   detect_header, mapping->wishes);
	MemoryContext caller = CurrentMemoryContext;
	MemoryContext memory =
		AllocSetContextCreate(caller, "rows", ALLOCSET_DEFAULT_SIZES);
	CsvRow header;
	Sheet sheet;

	if (body.next > reading->text.data)
		report_once(mapping->report, 1, "the lines above the header were left out");
	csv_read_row(&body, &header);
	mapping->line = header.line;
	mapping_by_names(mapping, column_of_header(header.cells, QUALIFIERS));

	/* Where commas part the cells, spreadsheets write decimal points. */
	if (body.separator == ',')
		mapping->amounts.usual_mark = '.';
	MemoryContextSwitchTo(memory);
	sheet = index_rows(reading, body);
	if (mapping_doubt_key(mapping))
		sheet = index_rows(reading, body);
	MemoryContextSwitchTo(caller);
	mapping_confirm(mapping);

	MemoryContextSwitchTo(reading->scratch);
	for (int i = 0; i < sheet.table.places.count;
		 i++, MemoryContextReset(reading->scratch))
		if (sheet.table.places.all[i].is_first)
			read_product(reading, &sheet, &sheet.table.places.all[i]);
	MemoryContextSwitchTo(caller);
	MemoryContextDelete(memory);
}
