/*
 * report.c
 *		Collecting an import's errors and warnings, and handing them over.
 */
#include "postgres.h"

#include "import/draft/report.h"

#define MAX_LISTED 10000
#define MAX_RAISED 100

typedef struct Remark
{
	Origin origin;
	int sequence;
	char *message;
	char *hint; /* or NULL */
} Remark;

void
report_init(Report *report)
{
	*report =
		(Report){.context = CurrentMemoryContext, .said_once = string_map_create()};
}

static void
add_remark(Report *report, Remarks *remarks, Origin origin, const char *message,
		   const char *hint)
{
	MemoryContext caller;
	Remark *remark;

	if (remarks->count++ >= MAX_LISTED)
		return;

	caller = MemoryContextSwitchTo(report->context);
	if (origin.product != NULL)
		origin.product = strlen(origin.product) > MAX_ID_BYTES ?
							 clipped(origin.product) :
							 pstrdup(origin.product);
	remark = palloc(sizeof(Remark));
	*remark = (Remark){.origin = origin,
					   .sequence = list_length(remarks->listed),
					   .message = pstrdup(message),
					   .hint = hint != NULL ? pstrdup(hint) : NULL};
	remarks->listed = lappend(remarks->listed, remark);
	MemoryContextSwitchTo(caller);
}

void
report_error(Report *report, Origin origin, const char *message, const char *hint)
{
	add_remark(report, &report->errors, origin, message, hint);
}

void
report_warning(Report *report, Origin origin, const char *format, ...)
{
	char *message;

	FORMAT_ARGUMENTS(message, format);
	add_remark(report, &report->warnings, origin, message, NULL);
	pfree(message);
}

void
report_change(Report *report, Origin origin, const char *format, ...)
{
	char *message;

	FORMAT_ARGUMENTS(message, format);
	add_remark(report, &report->changes, origin, message, NULL);
	pfree(message);
}

void
report_once(Report *report, int line, const char *format, ...)
{
	char *message;

	FORMAT_ARGUMENTS(message, format);
	if ((*string_map_enter(report->said_once, message))++ == 0)
		add_remark(report, &report->warnings, (Origin){.line = line}, message, NULL);
	pfree(message);
}

static int
compare_remarks(const ListCell *a, const ListCell *b)
{
	const Remark *x = lfirst(a);
	const Remark *y = lfirst(b);

	if (x->origin.line != y->origin.line)
		return x->origin.line - y->origin.line;
	return x->sequence - y->sequence;
}

static void
describe_remark(StringInfo out, const Remark *remark, StringMap *hints_given)
{
	appendStringInfo(out, "%sLine %d", out->len > 0 ? "\n" : "", remark->origin.line);
	if (remark->origin.product != NULL)
		appendStringInfo(out, ", product \"%s\"", remark->origin.product);
	appendStringInfo(out, ": %s", remark->message);
	if (out->data[out->len - 1] != '.')
		appendStringInfoChar(out, '.');
	if (remark->hint != NULL && (*string_map_enter(hints_given, remark->hint))++ == 0)
		appendStringInfo(out, " %s", remark->hint);
}

void
report_raise(Report *report)
{
	Remarks *errors = &report->errors;
	StringMap *hints_given = string_map_create();
	StringInfoData detail;

	initStringInfo(&detail);
	list_sort(errors->listed, compare_remarks);
	for (int i = 0; i < Min(errors->count, MAX_RAISED); i++)
		describe_remark(&detail, list_nth(errors->listed, i), hints_given);
	if (errors->count > MAX_RAISED)
		appendStringInfo(&detail, "\nAnd %lld more.",
						 (long long) errors->count - MAX_RAISED);

	ereport(
		ERROR, errcode(ERRCODE_CHECK_VIOLATION),
		errmsg_plural("the file has %lld problem, so nothing was imported",
					  "the file has %lld problems, so nothing was imported",
					  errors->count, (long long) errors->count),
		errdetail_internal("%s", detail.data),
		errhint(
			"%s",
			report->advice != NULL ?
				report->advice :
				"The option \"on_error\": \"skip\" leaves out the bad products, and \"learn\": true defines missing attributes and values."));
}

static void
set_remarks(JsonbValue *result, const char *name, Remarks *remarks)
{
	JsonbValue array = jv_array();
	ListCell *cell;

	list_sort(remarks->listed, compare_remarks);
	foreach(cell, remarks->listed)
	{
		const Remark *remark = lfirst(cell);
		const char *product = remark->origin.product;
		JsonbValue *entry = jv_append(&array, jv_object());

		jv_set(entry, "line", jv_integer(remark->origin.line));
		jv_set(entry, "product", product != NULL ? jv_string(product) : jv_null());
		jv_set(entry, "message", jv_string(remark->message));
		if (remark->hint != NULL)
			jv_set(entry, "hint", jv_string(remark->hint));
	}
	jv_set(result, name, array);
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
