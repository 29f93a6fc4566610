/*
 * record.c
 *		The values of a row or of a JSON object, by column and by role.
 */
#include "postgres.h"

#include "import/read/read.h"

bool
record_column(const Record *record, const Column *column, JsonbValue *value)
{
	if (column->index < 0)
		return value_find(&record->object, column->name, value);
	*value = jv_string(row_cell(&record->row, column->index));
	return true;
}

/* With the meaning that "fields" gives it. */
bool
record_value(const Record *record, const Use *use, JsonbValue *value)
{
	if ((use->unless != NULL && record_column(record, use->unless, value) &&
		 words_truth(use, *value) == SAYS_YES) ||
		!record_column(record, use->column, value))
		return false;
	if (use->column->index >= 0)
		*value = jv_string(cell_text(value->val.string.val));
	if (use->values.type != jbvNull)
		*value = words_translate(use, *value);
	return true;
}

/* The best use whose column the object has, or whose cell the row fills; or NULL. */
const Use *
record_find(const Record *record, Role role, JsonbValue *value)
{
	foreach_ptr(Use, use, record->level->uses[role])
		if (record_value(record, use, value) &&
			(use->column->index < 0 ||
			 (value->type != jbvNull && !jv_is_string(value, ""))))
			return use;
	return NULL;
}

/* These return "" if there is none, or if "use" is NULL. */
const char *
record_cell(const Record *row, const Use *use)
{
	return use != NULL ? row_cell(&row->row, use->column->index) : "";
}

const char *
record_text(const Record *row, Role role)
{
	JsonbValue value;
	char *text = record_find(row, role, &value) ? attr_value_spelling(&value) : NULL;

	return text != NULL ? text : "";
}

const char *
record_code(const Record *row, Role role)
{
	JsonbValue value;
	const Use *use = record_find(row, role, &value);

	if (use == NULL || use->values.type != jbvNull)
		return record_text(row, role);
	return cell_code(record_cell(row, use));
}

/* In JSON, a product says so for its variants. */
Truth
record_truth(const Record *record, Role role)
{
	JsonbValue value;
	Truth truth;

	foreach_ptr(Use, use, record->level->uses[role])
	{
		if (!record_value(record, use, &value))
			continue;
		if ((truth = words_truth(use, value)) != UNSAID)
			return truth;
		if (!value_is_blank(&value))
			record_fault(record, NULL, "%s in \"%s\" is neither true nor false",
						 jv_describe(&value), clipped(use->column->name));
	}
	return record->level->outer != NULL ? record_truth(record->parent, role) : UNSAID;
}

/* Leaves a number, turns a string into the one that it spells, or reports why not. */
bool
record_amount(const Record *record, const char *name, JsonbValue *value,
			  AmountKind kind)
{
	const char *hint =
		"Name the file's decimal mark: {\"decimal\": \".\"} or {\"decimal\": \",\"}.";
	AmountStyle *style = &record->level->mapping->amounts;
	bool had_currency = style->currency != 0;
	AmountResult result = AMOUNT_INVALID;
	Numeric number;

	if (value->type == jbvNumeric)
		return true;
	if (value->type == jbvString)
		result = amount_read(style, jv_cstring(value), kind, &number);
	if (result > AMOUNT_ASSUMED)
	{
		record_fault(record, result == AMOUNT_AMBIGUOUS ? hint : NULL, "%s %s %s", name,
					 jv_describe(value), amount_problems[result]);
		return false;
	}
	if (result == AMOUNT_ASSUMED)
		record_once(
			record,
			"nothing shows which decimal mark the file has, so check numbers such as this line's %s, or give the option \"decimal\"",
			name);
	if (!had_currency && style->currency != 0)
		record_once(record, "currencies, as in %s, are left out of prices",
					jv_describe(value));
	*value = jv_numeric(number);
	return true;
}

/* Takes a column that has been read out of the fields.  An object around it stays. */
void
record_consume(const Record *record, const Column *column, JsonbValue *rest)
{
	if (column->parent != record->level->list && column->parent->lists > 0)
		column = column->parent;
	if (column->parent == record->level->list && column->member != NULL)
		jv_remove(rest, column->member);
}

/* Sets a field of ours, and moves aside what the file had under that name. */
void
record_place(const Record *record, JsonbValue *object, const char *field,
			 JsonbValue value)
{
	JsonbValue own;

	if (record->level->mapping->is_json && jv_field(object, field, &own) &&
		!value_is_blank(&own))
	{
		char *spare = psprintf("original_%s", field + (*field == '_'));

		jv_set(object, spare, own);
		record_once(record, "the file's own field \"%s\" is kept as \"%s\"", field,
					spare);
	}
	jv_set(object, field, value);
}
