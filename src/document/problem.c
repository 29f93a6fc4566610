/*
 * problem.c
 *		Describing what is wrong with a document, and where.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "document/problem.h"
#include "vocabulary/vocabulary.h"

/* The object's id for a message, or NULL if it has no usable one. */
static char *
describe_id(const JsonbValue *object, const char *field)
{
	JsonbValue id;

	if (object == NULL || !jv_field(object, field, &id) || id.type != jbvString ||
		id.val.string.len == 0 || id.val.string.len > MAX_ID_BYTES)
		return NULL;
	return psprintf("\"%.*s\"", JV_FORMAT(&id));
}

static char *
describe_location(const Location *location)
{
	char *product = describe_id(location->product, "_id");
	char *sku = describe_id(location->sku, "sku_id");

	if (sku == NULL && location->sku != NULL && location->product != NULL)
		sku = psprintf("number %d", location->sku_index + 1);

	if (product != NULL && sku != NULL)
		return psprintf("In product %s, SKU %s.", product, sku);
	if (product != NULL)
		return psprintf("In product %s.", product);
	return sku != NULL ? psprintf("In SKU %s.", sku) : NULL;
}

bool
problem_at(const Location *location, const char *hint, const char *format, ...)
{
	StringInfoData message;
	int needed = 0;

	initStringInfo(&message);
	do
	{
		va_list args;

		enlargeStringInfo(&message, needed);
		va_start(args, format);
		needed = appendStringInfoVA(&message, format, args);
		va_end(args);
	} while (needed > 0);

	*location->problem = (Problem){.sqlstate = ERRCODE_CHECK_VIOLATION,
								   .message = message.data,
								   .detail = describe_location(location),
								   .hint = hint != NULL ? pstrdup(hint) : NULL};
	return false;
}

bool
problem_unknown_attr(const Location *location, const JsonbValue *name)
{
	return problem_at(location, vocabulary_attr_hint(JV_BYTES(name)),
					  "attribute %s is not defined", jv_describe(name));
}

bool
problem_invalid_value(const Location *location, const char *attr,
					  const JsonbValue *value)
{
	const char *hint = "Attributes are flat: each value is one string.";

	if (value->type == jbvString)
		hint = vocabulary_value_hint(attr, JV_BYTES(value));
	return problem_at(location, hint, "invalid value %s for attribute \"%s\"",
					  jv_describe(value), attr);
}

bool
problem_attrs_not_object(const Location *location, const JsonbValue *attrs)
{
	return problem_at(location,
					  "Attributes are a flat object, such as {\"color\": \"black\"}.",
					  "invalid value %s for field \"attrs\"", jv_describe(attrs));
}

void
problem_raise(const Problem *problem)
{
	ereport(ERROR, errcode(problem->sqlstate), errmsg_internal("%s", problem->message),
			problem->detail != NULL ? errdetail_internal("%s", problem->detail) : 0,
			problem->hint != NULL ? errhint("%s", problem->hint) : 0);
}
