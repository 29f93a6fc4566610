/*
 * attrs.c
 *		A SKU's attributes: from columns, from pairs of them, and from JSON's lists.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "import/read/record.h"

static void
add_attr(const Record *record, JsonbValue *attrs, JsonbValue name, JsonbValue value)
{
	JsonbValue earlier;

	CHECK_FOR_INTERRUPTS();
	if (jv_field_len(attrs, JV_BYTES(&name), &earlier) && !jv_equal(&earlier, &value))
		draft_fault(record->draft, record->line, NULL,
					"a SKU has attribute %s twice, as %s and as %s", jv_describe(&name),
					jv_describe(&earlier), jv_describe(&value));
	draft_add_listed(attrs, name, value);
}

static bool
first_member(const JsonbValue *object, const char *names, JsonbValue *value)
{
	for (size_t len; *names != '\0'; names += len + (names[len] == '|'))
		if (jv_field_len(object, names, (int) (len = strcspn(names, "|")), value))
			return true;
	return false;
}

/* {"color": "red"}, or [{"key": "color", "value": "red"}]; false for anything else. */
static bool
add_members(const Record *record, const Use *use, JsonbValue *attrs,
			const JsonbValue *all)
{
	bool is_list = jv_is_array(all);
	JsonbValue name;
	JsonbValue value;

	for (JvScan scan = jv_scan(all); jv_next(&scan, is_list ? NULL : &name, &value);)
	{
		JsonbValue pair = value;

		if (is_list &&
			(!first_member(&pair, PAIR_NAMES, &name) || name.type != jbvString ||
			 !first_member(&pair, PAIR_VALUES, &value)))
			return false;
		if (is_list && jv_length(&pair) > 2)
			report_once(
				record->draft->report, record->line,
				"only the name and the value of each listed attribute are kept");
		add_attr(record, attrs, name, words_translate(use, value));
	}
	return true;
}

static JsonbValue
as_list(const Use *use, JsonbValue value)
{
	JsonbValue list = jv_array();

	if (jv_is_array(&value))
		return value;
	if (value.type == jbvString && use->separator != 0)
		return cell_list(jv_cstring(&value), use->separator);
	if (!draft_is_blank(&value))
		jv_append(&list, value);
	return list;
}

/* Where a row does not name its options, the product's first row does. */
static void
add_pairs(const Record *record, const Use *use, JsonbValue *attrs, JsonbValue value)
{
	JsonbValue values = as_list(use, value);
	JsonbValue names = jv_null();

	record_column(record, use->named_by, &names);
	if (draft_is_blank(&names) && record->first != NULL)
		record_column(record->first, use->named_by, &names);
	names = as_list(use, names);
	for (int i = 0; i < jv_length(&values); i++)
	{
		JsonbValue name = i < jv_length(&names) ? jv_element(&names, i) : jv_null();

		value = words_translate(use, jv_element(&values, i));
		if (name.type == jbvString)
			add_attr(record, attrs, jv_string(cell_text(jv_cstring(&name))), value);
		else
			draft_fault(record->draft, record->line, NULL,
						"value %s in \"%s\" has no option name", jv_describe(&value),
						clipped(use->column->name));
	}
}

/* "S, M, L" in a column of sizes, but not "7,5". */
static bool
lists_choices(const Use *use, const char *text)
{
	const char *mark = strpbrk(text, ",;|\n");
	const char *const *names;

	if (mark == NULL || !(use->spec->flags & MAY_LIST_CHOICES) ||
		(names = naming_synonyms(use->field)) == NULL ||
		(*mark == ',' && isdigit((unsigned char) mark[1]) &&
		 !isdigit((unsigned char) mark[2])))
		return false;
	return strcmp(names[0], "size") == 0 || naming_says(use->field, "colors|colours");
}

/* Returns whether the value has been read, and so is no field any more. */
static bool
add_value(const Record *record, const Use *use, JsonbValue *attrs, JsonbValue value)
{
	const char *text = value.type == jbvString ? jv_cstring(&value) : "-";

	if (draft_is_blank(&value) || strcmp(text, "Default Title") == 0 ||
		(use->spec->no != NULL && naming_says(text, use->spec->no)))
		return true;
	if (use->named_by != NULL)
		add_pairs(record, use, attrs, value);
	else if (IsAJsonbScalar(&value) && !lists_choices(use, text))
		add_attr(record, attrs, jv_string(use->field), value);
	else if (use->spec->flags & MAY_LIST_CHOICES)
	{
		report_once(
			record->draft->report, record->line,
			"\"%s\" lists choices without a price or stock for each, so it is kept as a field and makes no SKUs",
			clipped(use->column->name));
		return false;
	}
	else if (!add_members(record, use, attrs, &value))
		draft_fault(
			record->draft, record->line,
			"Name the members of its pairs, as in {\"fields\": {\"attrs\": {\"name\": \"specs[].title\", \"value\": \"specs[].text\"}}}.",
			"%s is no list of attributes", jv_describe(&value));
	return true;
}

/* In JSON, "sku" is the object that has the record's fields. */
void
attrs_read(const Record *record, JsonbValue *sku)
{
	JsonbValue attrs = jv_object();
	bool has_own = false;
	ListCell *cell;

	foreach(cell, record->level->uses[ROLE_ATTR])
	{
		const Use *use = lfirst(cell);
		JsonbValue value;

		/* Of the usual names for all of a SKU's attributes, only the best counts. */
		if ((has_own && !use->is_given &&
			 (use->column->index < 0 || (use->spec->flags & FALLBACK))) ||
			!record_value(record, use, &value))
			continue;
		if (add_value(record, use, &attrs, value))
			record_consume(record, use->column, sku);
		else if (use->column->index >= 0)
			jv_set(sku, naming_field(use->column->name), value);
		if (!(use->spec->flags & FALLBACK))
			has_own |= use->column->index < 0 ? !IsAJsonbScalar(&value) :
												jv_length(&attrs) > 0;
	}
	record_place(record, sku, "attrs", attrs);
}
