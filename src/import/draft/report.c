/*
 * report.c
 *		Collecting an import's errors and warnings, and handing them over.
 */
#include "postgres.h"

#include "import/draft/report.h"

#define MAX_LISTED 10000
#define MAX_RAISED 100
#define USUAL_ADVICE                                                                   \
	"The option \"on_error\": \"skip\" leaves out the bad products, and \"learn\": true defines missing attributes and values."

void
report_add(Report *report, Remarks *remarks, Remark remark)
{
	MemoryContext caller = MemoryContextSwitchTo(report->context);
	const char *id = remark.product;

	if (remarks->count++ < MAX_LISTED)
	{
		if (id != NULL)
			id = strlen(id) > MAX_ID_BYTES ? clipped(id) : pstrdup(id);
		remarks->listed = lappend(
			remarks->listed,
			copy_of(Remark, remark.line, id, pstrdup(remark.message),
					remark.hint ? pstrdup(remark.hint) : NULL, (int) remarks->count));
	}
	pfree(remark.message);
	MemoryContextSwitchTo(caller);
}

void
report_add_once(Report *report, int line, char *message)
{
	if ((*string_map_enter(report->said_once, message))++ == 0)
		report_add(report, &report->warnings, (Remark){line, NULL, message});
	else
		pfree(message);
}

static int
compare_remarks(const ListCell *a, const ListCell *b)
{
	const Remark *x = lfirst(a);
	const Remark *y = lfirst(b);

	return x->line != y->line ? x->line - y->line : x->sequence - y->sequence;
}

void
report_raise(Report *report)
{
	long long count = report->errors.count;
	StringMap *hints_given = string_map_create();
	StringInfo detail = makeStringInfo();

	list_sort(report->errors.listed, compare_remarks);
	foreach_ptr(Remark, error, list_truncate(report->errors.listed, MAX_RAISED))
	{
		appendStringInfo(detail, "%sLine %d", detail->len > 0 ? "\n" : "", error->line);
		if (error->product != NULL)
			appendStringInfo(detail, ", product \"%s\"", error->product);
		appendStringInfo(detail, ": %s", error->message);
		if (detail->data[detail->len - 1] != '.')
			appendStringInfoChar(detail, '.');
		if (error->hint != NULL && (*string_map_enter(hints_given, error->hint))++ == 0)
			appendStringInfo(detail, " %s", error->hint);
	}
	if (count > MAX_RAISED)
		appendStringInfo(detail, "\nAnd %lld more.", count - MAX_RAISED);
	ereport(ERROR, errcode(ERRCODE_CHECK_VIOLATION),
			errmsg_plural("the file has %lld problem, so nothing was imported",
						  "the file has %lld problems, so nothing was imported", count,
						  count),
			errdetail_internal("%s", detail->data),
			errhint("%s", report->advice != NULL ? report->advice : USUAL_ADVICE));
}

static void
set_remarks(JsonbValue *result, const char *name, Remarks *remarks)
{
	JsonbValue *array = jv_set(result, name, jv_array());

	list_sort(remarks->listed, compare_remarks);
	foreach_ptr(Remark, remark, remarks->listed)
	{
		JsonbValue *entry = jv_append(array, jv_object());

		jv_set(entry, "line", jv_integer(remark->line));
		jv_set(entry, "product",
			   remark->product ? jv_string(remark->product) : jv_null());
		jv_set(entry, "message", jv_string(remark->message));
		if (remark->hint != NULL)
			jv_set(entry, "hint", jv_string(remark->hint));
	}
	if (remarks->count > MAX_LISTED)
		jv_set(result, psprintf("more_%s", name),
			   jv_integer(remarks->count - MAX_LISTED));
}

Jsonb *
report_to_jsonb(Report *report)
{
	JsonbValue result = jv_object();

	jv_set(&result, "format", jv_string(report->format));
	jv_set(&result, "fields", report->fields);
	jv_set(&result, "unread", report->unread);
	jv_set(&result, "products", jv_integer(report->products));
	jv_set(&result, "skus", jv_integer(report->skus));
	jv_set(&result, "created", jv_integer(report->created));
	jv_set(&result, "updated", jv_integer(report->updated));
	jv_set(&result, "unchanged", jv_integer(report->unchanged));
	jv_set(&result, "skipped", jv_integer(report->skipped));
	jv_set(&result, "removed_skus", jv_integer(report->removed_skus));
	set_remarks(&result, "errors", &report->errors);
	set_remarks(&result, "warnings", &report->warnings);
	if (report->lists_changes)
		set_remarks(&result, "changes", &report->changes);
	return jv_to_jsonb(&result);
}
