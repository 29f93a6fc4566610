/*
 * record.h
 *		A row or a JSON object, and the SKU that is read from it.
 */
#ifndef SKU_STORE_RECORD_H
#define SKU_STORE_RECORD_H

#include "formats/cell.h"
#include "formats/csv.h"
#include "import/read/read.h"

/* What a record's own columns say about selling. */
typedef struct Said
{
	bool is_read;
	bool is_said;
	bool is_of_stock; /* by a word for availability */
	bool is_ours;	  /* one of our statuses, in a column of them */
	bool is_backordered;
	SkuStatus status;
} Said;

typedef struct Record
{
	Mapping *mapping;
	const Level *level;
	Draft *draft; /* NULL while the file is surveyed */
	int line;
	CsvRow row;		   /* of a sheet */
	JsonbValue object; /* of JSON */

	struct Record *parent;		/* that describes the product, or a group of its SKUs */
	const struct Record *first; /* the row that names its options, or NULL */
	bool is_withdrawn;			/* whatever its columns say */
	bool shares_stock;			/* its parent's quantity is for it too */
	int sharers;				/* of its own quantity */
	Said said;
} Record;

/* record.c: a value is absent, and so false, only from JSON */
extern bool record_column(const Record *record, const Column *column,
						  JsonbValue *value);
extern bool record_value(const Record *record, const Use *use, JsonbValue *value);
extern const Use *record_find(const Record *record, Role role, JsonbValue *value);
extern const char *record_text(const Record *row, Role role);
extern const char *record_code(const Record *row, Role role);
extern bool record_truth(const Record *record, Role role, bool *truth);
extern bool record_amount(const Record *record, const char *name, JsonbValue *value,
						  AmountKind kind);
extern void record_consume(const Record *record, const Column *column,
						   JsonbValue *rest);
extern void record_place(const Record *record, JsonbValue *object, const char *field,
						 JsonbValue value);
extern void record_warn(const Record *record, const char *format, ...)
	pg_attribute_printf(2, 3);

/* fields.c: "product" and "sku" may be one object */
extern void fields_read(const Record *row, JsonbValue *product, JsonbValue *sku);
extern void fields_read_typed(const Record *row, JsonbValue *sku);
extern void fields_rename(const Record *record, JsonbValue *object);
extern void fields_unwrap_only_element(JsonbValue *object, const char *field);

/* attrs.c */
extern void attrs_read(const Record *record, JsonbValue *sku);

/* price.c, units.c: "rest" is the object that has the record's other fields */
extern void price_read(const Record *record, JsonbValue *rest, JsonbValue *sku,
					   SkuNote *note);
extern void units_read(const Record *record, JsonbValue *rest, JsonbValue *sku,
					   SkuNote *note);

/* sku.c: adds the code, price, stock and status to the SKU, and that to the draft */
extern void sku_read_into(Record *record, JsonbValue *sku);
extern void sku_read_from(Record *record, JsonbValue *rest, JsonbValue *sku);
extern bool sku_leave_out(Draft *draft, const char *type);

#endif /* SKU_STORE_RECORD_H */
