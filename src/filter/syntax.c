/*
 * syntax.c
 *		The checks of form that filters and updates share.
 */
#include "postgres.h"

#include "filter/filter.h"
#include "support/compat.h"

static bool
is_deeper_than(const JsonbValue *value, int levels)
{
	JvScan scan;
	JsonbValue member;

	if (IsAJsonbScalar(value))
		return false;
	if (levels == 0)
		return true;
	scan = jv_scan(value);
	while (jv_next(&scan, NULL, &member))
	{
		if (is_deeper_than(&member, levels - 1))
			return true;
	}
	return false;
}

JsonbValue
query_root(Jsonb *source, const char *what)
{
	JsonbValue root = jv_root(source);

	if (VARSIZE(source) > MAX_QUERY_BYTES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("%s is larger than %d bytes", what, MAX_QUERY_BYTES)));
	if (is_deeper_than(&root, MAX_QUERY_DEPTH))
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("%s is nested deeper than %d levels", what, MAX_QUERY_DEPTH)));
	return root;
}

bool
query_is_operator(const JsonbValue *key)
{
	return key->val.string.len > 0 && key->val.string.val[0] == '$';
}

void
query_expect(bool holds, const char *subject, const char *expected,
			 const JsonbValue *found)
{
	if (!holds)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("%s must be %s", subject, expected),
						errdetail("Found %s.", jv_describe(found))));
}

void
query_expect_operand(bool holds, const char *name, const char *expected,
					 const JsonbValue *found)
{
	if (!holds)
		query_expect(false, psprintf("operand of %s", name), expected, found);
}
