/*
 * record.c
 *		The values of a row or of a JSON object, by column and by role.
 */
#include "postgres.h"

#include "common/string.h"
#include "miscadmin.h"

#include "import/read/record.h"

static bool path_find(const JsonbValue *object, const char *path, JsonbValue *value);

static JsonbValue
path_in_each(const JsonbValue *list, const char *path)
{
	JsonbValue values = jv_array();
	JsonbValue element;

	check_stack_depth();
	for (JvScan scan = jv_scan(list); jv_next(&scan, NULL, &element);)
		jv_append(&values, path_find(&element, path, &element) ? element : jv_null());
	return values;
}

/* "prices.0.amount", or "stock[].units" for a list; unless a field has that very name.
 */
static bool
path_find(const JsonbValue *object, const char *path, JsonbValue *value)
{
	JsonbValue parent = *object;

	while (!jv_field(&parent, path, value))
	{
		size_t len = strcspn(path, ".[");
		int index = len > 0 && strspn(path, "0123456789") == len ?
						strtoint(path, NULL, 10) :
						-1;

		if (jv_is_array(&parent) && index >= 0 && index < jv_length(&parent))
			*value = jv_element(&parent, index);
		else if (path[len] == '\0' || !jv_field_len(&parent, path, (int) len, value))
			return false;
		if (path[len] == '\0')
			break;
		if (path[len] == '[')
		{
			if (strncmp(path + len, "[].", strlen("[].")) != 0 || !jv_is_array(value))
				return false;
			*value = path_in_each(value, path + len + strlen("[]."));
			break;
		}
		parent = *value;
		path += len + 1;
	}
	return true;
}

bool
record_column(const Record *record, const Column *column, JsonbValue *value)
{
	if (column->index < 0)
		return path_find(&record->object, column->name, value);
	*value = jv_string(row_cell(&record->row, column->index));
	return true;
}

/* With the meaning that "fields" gives it. */
bool
record_value(const Record *record, const Use *use, JsonbValue *value)
{
	JsonbValue overruled;
	bool truth;

	if ((use->unless != NULL && record_column(record, use->unless, &overruled) &&
		 words_truth(use, &overruled, &truth) && truth) ||
		!record_column(record, use->column, value))
		return false;
	if (use->column->index >= 0)
		*value = jv_string(cell_text(value->val.string.val));
	*value = words_translate(use, *value);
	return true;
}

/* The best use whose column the object has, or whose cell the row fills; or NULL. */
const Use *
record_find(const Record *record, Role role, JsonbValue *value)
{
	ListCell *cell;

	foreach(cell, record->level->uses[role])
	{
		const Use *use = lfirst(cell);

		if (record_value(record, use, value) &&
			(use->column->index < 0 ||
			 (value->type != jbvNull && !jv_is_string(value, ""))))
			return use;
	}
	return NULL;
}

/* "" if there is none. */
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
	return cell_code(row_cell(&row->row, use->column->index));
}

/* False if the record does not say.  In JSON, a product says so for its variants. */
bool
record_truth(const Record *record, Role role, bool *truth)
{
	ListCell *cell;

	foreach(cell, record->level->uses[role])
	{
		const Use *use = lfirst(cell);
		JsonbValue value;

		if (!record_value(record, use, &value))
			continue;
		if (words_truth(use, &value, truth))
			return true;
		if (!draft_is_blank(&value))
			draft_fault(record->draft, record->line, NULL,
						"%s in \"%s\" is neither true nor false", jv_describe(&value),
						clipped(use->column->name));
	}
	return record->level->outer != NULL && record_truth(record->parent, role, truth);
}

/* Leaves a number, turns a string into the one that it spells, or reports why not. */
bool
record_amount(const Record *record, const char *name, JsonbValue *value,
			  AmountKind kind)
{
	AmountStyle *style = &record->mapping->amounts;
	Draft *draft = record->draft;
	bool had_currency = style->currency != 0;
	Numeric number;

	if (value->type == jbvNumeric)
		return true;
	switch (value->type == jbvString ?
				amount_read(style, jv_cstring(value), kind, &number) :
				AMOUNT_INVALID)
	{
		case AMOUNT_ASSUMED:
			report_once(
				draft->report, record->line,
				"nothing shows which decimal mark the file has, so check numbers such as this line's %s, or give the option \"decimal\"",
				name);
			/* fall through */
		case AMOUNT_OK:
			if (!had_currency && style->currency != 0)
				report_once(draft->report, record->line,
							"currencies, as in %s, are left out of prices",
							jv_describe(value));
			*value = jv_numeric(number);
			return true;
		case AMOUNT_INVALID:
			draft_fault(draft, record->line, NULL, "%s %s is not a number", name,
						jv_describe(value));
			break;
		case AMOUNT_AMBIGUOUS:
			draft_fault(
				draft, record->line,
				"Name the file's decimal mark: {\"decimal\": \".\"} or {\"decimal\": \",\"}.",
				"%s %s is ambiguous: it may have decimals or a thousands separator",
				name, jv_describe(value));
			break;
		case AMOUNT_OTHER_CURRENCY:
			draft_fault(draft, record->line, NULL,
						"%s %s is in another currency than earlier prices", name,
						jv_describe(value));
			break;
	}
	return false;
}

/* Takes a column that has been read out of the fields.  An object around it stays. */
void
record_consume(const Record *record, const Column *column, JsonbValue *rest)
{
	if (column->parent != record->level->list && column->parent->lists > 0)
		column = column->parent;
	if (column->parent == record->level->list && column->kept_as != NULL)
		jv_remove(rest, column->kept_as);
}

/* Sets a field of ours, and moves aside what the file had under that name. */
void
record_place(const Record *record, JsonbValue *object, const char *field,
			 JsonbValue value)
{
	JsonbValue own;

	if (mapping_is_json(record->mapping) && jv_field(object, field, &own) &&
		!draft_is_blank(&own))
	{
		char *spare = psprintf("original_%s", field + (*field == '_'));

		jv_set(object, spare, own);
		report_once(record->draft->report, record->line,
					"the file's own field \"%s\" is kept as \"%s\"", field, spare);
	}
	jv_set(object, field, value);
}

void
record_warn(const Record *record, const char *format, ...)
{
	char *message;

	FORMAT_ARGUMENTS(message, format);
	report_warning(record->draft->report,
				   (Origin){record->line, record->draft->origin.product}, "%s",
				   message);
}
