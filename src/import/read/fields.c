/*
 * fields.c
 *		The free fields of products and SKUs.
 */
#include "postgres.h"

#include "import/read/record.h"

/* "kg" for "Weight (kg)"; or NULL. */
static const char *
unit_of(const Use *use)
{
	const char *unit;

	if (use->spec->type != AS_WEIGHT)
		return use->spec->type == AS_GRAMS ? "g" : NULL;
	unit = strchr(naming_fold(use->column->name), '(');
	return unit != NULL ? pnstrdup(unit + 1, strcspn(unit + 1, ")")) : NULL;
}

static JsonbValue
typed_value(const Record *record, const Use *use, const char *cell)
{
	AmountStyle *style = &record->mapping->amounts;
	JsonbValue text = jv_string(cell_text(cell));
	Numeric number;

	if (use->values.type != jbvNull)
		return words_translate(use, text);
	switch (use->spec->type)
	{
		case AS_VALUE:
			return cell_value(cell, style);
		case AS_JSON:
			return cell_typed_value(cell, style);
		case AS_CODE:
			return jv_string(cell_code(cell));
		case AS_LIST:
			return cell_list(cell_text(cell),
							 use->separator != 0 ? use->separator : ',');
		case AS_MONEY:
			record_amount(record, use->field, &text, AMOUNT_MONEY);
			break;
		case AS_GRAMS:
		case AS_WEIGHT:
			if (amount_read(style, cell_text(cell), AMOUNT_MEASURE, &number) <=
				AMOUNT_ASSUMED)
				return jv_numeric(number);
			record_warn(record,
						"%s %s is kept as text, because it is not clearly a number",
						use->field, jv_describe(&text));
			break;
		case AS_TEXT:
		case AS_ELEMENT:
			break;
	}
	return text;
}

/* Rows that repeat their product's lists add nothing to them. */
static void
add_element(const Record *row, JsonbValue *object, const Use *use, JsonbValue value)
{
	JsonbValue *list = jv_edit_field(object, use->field);

	if (list == NULL || !jv_is_array(list))
		list = jv_set(object, use->field, jv_array());
	for (int i = 0; row->mapping->format->layout == LAYOUT_ROWS && i < jv_length(list);
		 i++)
		if (jv_equal(jv_edit_element(list, i), &value))
			return;
	jv_append(list, value);
}

/* Rows may repeat what they say of the product, or leave it blank. */
void
fields_read(const Record *row, JsonbValue *product, JsonbValue *sku)
{
	ListCell *item;

	foreach(item, row->level->uses[ROLE_FIELD])
	{
		const Use *use = lfirst(item);
		const char *cell = row_cell(&row->row, use->column->index);
		JsonbValue *object = (use->spec->flags & OF_PRODUCT) ? product : sku;
		JsonbValue value;
		JsonbValue earlier;

		if (*cell == '\0' ||
			(use->spec->type == AS_JSON && !(use->spec->flags & OF_PRODUCT)))
			continue;
		value = typed_value(row, use, cell);
		if (use->spec->type == AS_ELEMENT)
			add_element(row, object, use, value);
		else if (!jv_field(object, use->field, &earlier))
			jv_set(object, use->field, value);
		else if (!jv_equal(&earlier, &value))
			record_warn(
				row,
				"%s in column \"%s\" was left out, because the product already has %s",
				jv_describe(&value), clipped(use->column->name), jv_describe(&earlier));
		if (unit_of(use) != NULL)
			jv_set(object, "weight_unit", jv_string(unit_of(use)));
	}
}

/* Columns such as "sku.weight", whose fields are never moved to the product. */
void
fields_read_typed(const Record *row, JsonbValue *sku)
{
	ListCell *item;

	foreach(item, row->level->uses[ROLE_FIELD])
	{
		const Use *use = lfirst(item);
		const char *cell = row_cell(&row->row, use->column->index);

		if (*cell != '\0' && use->spec->type == AS_JSON &&
			!(use->spec->flags & OF_PRODUCT))
			jv_set(sku, use->field, typed_value(row, use, cell));
	}
}

/* JSON's fields stay where they are, unless the mapping has another name for them. */
void
fields_rename(const Record *record, JsonbValue *object)
{
	ListCell *item;

	foreach(item, record->level->uses[ROLE_IGNORED])
		record_consume(record, ((Use *) lfirst(item))->column, object);
	foreach(item, record->level->uses[ROLE_FIELD])
	{
		const Use *use = lfirst(item);
		JsonbValue value;

		if (!record_value(record, use, &value))
			continue;
		record_consume(record, use->column, object);
		if (use->spec->names != NULL && draft_is_blank(&value))
			continue;
		if (value.type == jbvString && use->spec->type != AS_VALUE)
			value = typed_value(record, use, jv_cstring(&value));
		if (use->spec->type == AS_GRAMS)
		{
			jv_remove(object, use->field);
			jv_set(object, "weight_unit", jv_string(unit_of(use)));
		}
		record_place(record, object, use->field, value);
	}
}

void
fields_unwrap_only_element(JsonbValue *object, const char *field)
{
	JsonbValue *list = jv_edit_field(object, field);

	if (list != NULL && jv_is_array(list) && jv_length(list) == 1)
		*list = jv_element(list, 0);
}
