/*
 * fields.c
 *		The free fields of products and SKUs.
 */
#include "postgres.h"

#include "import/read/read.h"

static JsonbValue
typed_value(const Record *record, const Use *use, const char *cell)
{
	CellType type = use->values.type != jbvNull ? AS_TEXT : use->spec->type;
	JsonbValue value =
		cell_read(cell, type, use->separator, &record->level->mapping->amounts);

	if (type == AS_MONEY)
		record_amount(record, use->field, &value, AMOUNT_MONEY);
	if ((type == AS_GRAMS || type == AS_WEIGHT) && value.type == jbvString)
		record_warn(record, "%s %s is kept as text, because it is not clearly a number",
					use->field, jv_describe(&value));
	return words_translate(use, value);
}

/* Rows may repeat what they say of the product, or leave it blank. */
void
fields_read(const Record *row, JsonbValue *product, JsonbValue *sku)
{
	foreach_ptr(Use, use, row->level->uses[ROLE_FIELD])
	{
		const char *cell = record_cell(row, use);
		JsonbValue *object = (use->spec->flags & OF_PRODUCT) ? product : sku;
		JsonbValue value;
		JsonbValue earlier;
		const char *unit;

		if (*cell == '\0' ||
			(use->spec->type == AS_JSON && !(use->spec->flags & OF_PRODUCT)))
			continue;
		value = typed_value(row, use, cell);
		if (use->spec->type == AS_ELEMENT &&
			row->level->mapping->format->layout == LAYOUT_ROWS)
			value_add_once(value_edit_list(object, use->field), value);
		else if (use->spec->type == AS_ELEMENT)
			jv_append(value_edit_list(object, use->field), value);
		else if (!jv_field(object, use->field, &earlier))
			jv_set(object, use->field, value);
		else if (!jv_equal(&earlier, &value))
			record_warn(
				row,
				"%s in column \"%s\" was left out, because the product already has %s",
				jv_describe(&value), clipped(use->column->name), jv_describe(&earlier));
		if ((unit = cell_unit(use->spec->type, use->column->name)) != NULL)
			jv_set(object, "weight_unit", jv_string(unit));
	}
}

/* JSON's fields stay where they are, unless the mapping has another name for them. */
void
fields_rename(const Record *record, JsonbValue *object)
{
	JsonbValue value;

	foreach_ptr(Use, use, record->level->uses[ROLE_IGNORED])
		record_consume(record, use->column, object);
	foreach_ptr(Use, use, record->level->uses[ROLE_FIELD])
	{
		if (!record_value(record, use, &value))
			continue;
		record_consume(record, use->column, object);
		if (use->spec->names != NULL && value_is_blank(&value))
			continue;
		if (value.type == jbvString && use->spec->type != AS_VALUE)
			value = typed_value(record, use, jv_cstring(&value));
		if (use->spec->type == AS_GRAMS)
		{
			jv_remove(object, use->field);
			jv_set(object, "weight_unit", jv_string("g"));
		}
		record_place(record, object, use->field, value);
	}
}
