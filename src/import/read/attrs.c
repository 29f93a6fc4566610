/*
 * attrs.c
 *		A SKU's attributes: from columns, from pairs of them, and from JSON's lists.
 */
#include "postgres.h"

#include "import/read/read.h"

static void
add_attr(const Record *record, JsonbValue *attrs, JsonbValue name, JsonbValue value)
{
	JsonbValue earlier;

	if (jv_field_len(attrs, JV_BYTES(&name), &earlier) && !jv_equal(&earlier, &value))
		record_fault(record, NULL, "a SKU has attribute %s twice, as %s and as %s",
					 jv_describe(&name), jv_describe(&earlier), jv_describe(&value));
	value_add_listed(attrs, name, value);
}

/* {"color": "red"}, or [{"key": "color", "value": "red"}]; false for anything else. */
static bool
add_members(const Record *record, const Use *use, JsonbValue *attrs,
			const JsonbValue *all)
{
	JsonbValue value;

	foreach_field(attr, *all)
		add_attr(record, attrs, attr.name, words_translate(use, attr.value));
	foreach_element(pair, *all)
	{
		if (!value_first(&pair.value, PAIR_NAMES, &pair.name) ||
			pair.name.type != jbvString ||
			!value_first(&pair.value, PAIR_VALUES, &value))
			return false;
		if (jv_length(&pair.value) > 2)
			record_once(
				record,
				"only the name and the value of each listed attribute are kept");
		add_attr(record, attrs, pair.name, words_translate(use, value));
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
	if (!value_is_blank(&value))
		jv_append(&list, value);
	return list;
}

/* Where a row does not name its options, the product's first row does. */
static void
add_pairs(const Record *record, const Use *use, JsonbValue *attrs, JsonbValue value)
{
	JsonbValue names = jv_null();

	record_column(record, use->named_by, &names);
	if (value_is_blank(&names) && record->first != NULL)
		record_column(record->first, use->named_by, &names);
	names = as_list(use, names);
	foreach_element(each, as_list(use, value))
	{
		JsonbValue name = value_at(&names, each.index);

		value = words_translate(use, each.value);
		if (name.type == jbvString)
			add_attr(record, attrs, jv_string(cell_text(jv_cstring(&name))), value);
		else
			record_fault(record, NULL, "value %s in \"%s\" has no option name",
						 jv_describe(&value), clipped(use->column->name));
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
	return strcmp(names[0], "size") == 0 || cell_says(use->field, "colors|colours");
}

/* Returns whether the value has been read, and so is no field any more. */
static bool
add_value(const Record *record, const Use *use, JsonbValue *attrs, JsonbValue value)
{
	const char *text = value.type == jbvString ? jv_cstring(&value) : "-";

	if (value_is_blank(&value) || strcmp(text, "Default Title") == 0 ||
		(use->spec->no != NULL && cell_says(text, use->spec->no)))
		return true;
	if (use->named_by != NULL)
		add_pairs(record, use, attrs, value);
	else if (IsAJsonbScalar(&value) && !lists_choices(use, text))
		add_attr(record, attrs, jv_string(use->field), value);
	else if (use->spec->flags & MAY_LIST_CHOICES)
	{
		record_once(
			record,
			"\"%s\" lists choices without a price or stock for each, so it is kept as a field and makes no SKUs",
			clipped(use->column->name));
		return false;
	}
	else if (!add_members(record, use, attrs, &value))
		record_fault(
			record,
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
	JsonbValue value;

	foreach_ptr(Use, use, record->level->uses[ROLE_ATTR])
	{
		/* Of the usual names for all of a SKU's attributes, only the best counts. */
		if ((has_own && !use->is_given &&
			 (use->column->index < 0 || (use->spec->flags & FALLBACK))) ||
			!record_value(record, use, &value))
			continue;
		if (add_value(record, use, &attrs, value))
			record_consume(record, use->column, sku);
		else if (use->column->index >= 0)
			jv_set(sku, name_snake(use->column->name), value);
		if (!(use->spec->flags & FALLBACK))
			has_own |= use->column->index < 0 ? !IsAJsonbScalar(&value) :
												jv_length(&attrs) > 0;
	}
	record_place(record, sku, "attrs", attrs);
}
