/*
 * read.h
 *		Making drafts of a file's products, as its mapping says.
 *
 * Readers know nothing of modes or of stored products.
 */
#ifndef SKU_STORE_READ_H
#define SKU_STORE_READ_H

#include "formats/places.h"
#include "import/mapping/mapping.h"

/* One file on its way through a reader. */
typedef struct Reading
{
	FileText text;
	Mapping mapping;
	MemoryContext scratch; /* for one product */
	int line;			   /* being worked on, or 0; for the context of errors */
	void (*take)(void *taker, Draft *draft);
	void *taker;
} Reading;

/* A pass over the products of a JSON file. */
typedef struct JsonWalk
{
	Reading *reading;
	void (*visit)(struct JsonWalk *walk, JsonbValue *product);
	void *state;
	Report *report;		   /* NULL if a later pass will report what is odd */
	const char *start;	   /* of the product */
	MemoryContext scratch; /* which is reset after each */
} JsonWalk;

/* What a record's own columns say about selling. */
typedef struct Said
{
	bool is_read;
	bool is_said;
	bool is_of_stock;	/* by a word for availability */
	bool is_ours;		/* one of our statuses, in a column of them */
	bool is_overruling; /* hidden by a column that "fields" names */
	bool is_backordered;
	SkuStatus status;
} Said;

/* A row or a JSON object. */
typedef struct Record
{
	const Level *level;
	Draft *draft; /* NULL while the file is surveyed */
	int line;
	CsvRow row;					/* of a sheet */
	JsonbValue object;			/* of JSON */
	struct Record *parent;		/* that describes the product, or a group of its SKUs */
	const struct Record *first; /* the row that names its options, or NULL */
	bool shares_stock;			/* its parent's quantity is for it too */
	int sharers;				/* of its own quantity */
	Said said;
} Record;

/* How a sheet's rows make products.  Aliases are what rows call their keys. */
typedef struct RowLayout
{
	/* Fills in a draft that has its id and no SKUs; false if it is no product. */
	bool (*build)(Draft *draft, Record *rows, int nrows);

	/* What the rows of one product share, or "" for none.  By default, their id. */
	const char *(*key)(const Aliases *aliases, const Record *row);

	/* Sees every row before any is asked for its key.  May be NULL. */
	void (*survey)(Aliases *aliases, const Record *row);
} RowLayout;

/* One pass notes where a sheet's rows are, and then each product's are read again. */
typedef struct Sheet
{
	CsvReader body; /* at the first row below the header */
	const RowLayout *layout;
	Places places;
	Aliases aliases;
	int fewest_cells;		/* in any row */
	StringMap *folded_keys; /* to the line where each first appears */
	StringInfo last_key;
} Sheet;

extern const RowLayout rows_layout;
extern const RowLayout feed_layout;
extern const RowLayout shopify_layout;
extern const RowLayout woocommerce_layout;
extern const RowLayout magento_layout;

#define record_fault(record, hint, ...)                                                \
	draft_fault((record)->draft, (record)->line, hint, __VA_ARGS__)
#define record_warn(record, ...)                                                       \
	draft_warn((record)->draft, (record)->line, __VA_ARGS__)
#define record_once(record, ...)                                                       \
	report_once((record)->level->mapping->report, (record)->line, __VA_ARGS__)

/* json.c, sheet.c: these decide the mapping first */
extern void json_read(Reading *reading);
extern void sheet_read(Reading *reading);

/* sheet_index.c */
extern Sheet sheet_index(Reading *reading, CsvReader body, const RowLayout *layout);
extern const char *sheet_key(const Sheet *sheet, const Record *row);
extern int64 sheet_row_at(const Sheet *sheet, const FilePlace *place, CsvRow *row);

/* json_product.c: turns the draft's document from the file's shape into ours */
extern void json_product_shape(Mapping *mapping, Draft *draft);

/* json_file.c */
extern bool json_file_detect(FileText text);
extern void json_file_walk(JsonWalk walk);

/* shopify_json.c, shopify_bulk.c */
extern JsonbValue shopify_image(JsonbValue image);
extern void shopify_simplify(JsonbValue *product);
extern void shopify_walk(JsonWalk walk);

/* record.c: a value is absent, and so false, only from JSON */
extern bool record_column(const Record *record, const Column *column,
						  JsonbValue *value);
extern bool record_value(const Record *record, const Use *use, JsonbValue *value);
extern const Use *record_find(const Record *record, Role role, JsonbValue *value);
extern const char *record_cell(const Record *row, const Use *use);
extern const char *record_text(const Record *row, Role role);
extern const char *record_code(const Record *row, Role role);
extern Truth record_truth(const Record *record, Role role);
extern bool record_amount(const Record *record, const char *name, JsonbValue *value,
						  AmountKind kind);
extern void record_consume(const Record *record, const Column *column,
						   JsonbValue *rest);
extern void record_place(const Record *record, JsonbValue *object, const char *field,
						 JsonbValue value);

/* fields.c, attrs.c: "product" and "sku" may be one object */
extern void fields_read(const Record *row, JsonbValue *product, JsonbValue *sku);
extern void fields_rename(const Record *record, JsonbValue *object);
extern void attrs_read(const Record *record, JsonbValue *sku);

/* price.c, units.c, sku.c: "rest" is the object that has the record's other fields */
extern void price_read(const Record *record, JsonbValue *rest, JsonbValue *sku,
					   SkuNote *note);
extern void units_read(const Record *record, Said said, JsonbValue *rest,
					   JsonbValue *sku, SkuNote *note);
extern void sku_add(Record *record, JsonbValue *rest, JsonbValue *sku);
extern void sku_add_row(Record *row, JsonbValue *product);

#endif /* SKU_STORE_READ_H */
