/*
 * functions.c
 *		What the install script's definition functions need from C.
 */
#include "postgres.h"

#include "commands/trigger.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/inval.h"

#include "support/compat.h"
#include "vocabulary/storage.h"
#include "vocabulary/vocabulary.h"

PG_FUNCTION_INFO_V1(sku_fold_spelling);
PG_FUNCTION_INFO_V1(sku_is_term);
PG_FUNCTION_INFO_V1(sku_term_exists);
PG_FUNCTION_INFO_V1(sku_resolve_term);
PG_FUNCTION_INFO_V1(sku_vocabulary_changed);

static char *
cstring_arg(FunctionCallInfo fcinfo, int argno)
{
	return text_to_cstring(PG_GETARG_TEXT_PP(argno));
}

Datum
sku_fold_spelling(PG_FUNCTION_ARGS)
{
	char *spelling = cstring_arg(fcinfo, 0);

	PG_RETURN_TEXT_P(cstring_to_text(spelling_fold(spelling, strlen(spelling))));
}

Datum
sku_is_term(PG_FUNCTION_ARGS)
{
	char *code = cstring_arg(fcinfo, 1);

	PG_RETURN_BOOL(is_attr_scope(cstring_arg(fcinfo, 0)) ? spelling_is_attr_name(code) :
														   spelling_is_code(code));
}

Datum
sku_term_exists(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(enums_have_term(cstring_arg(fcinfo, 0), cstring_arg(fcinfo, 1)));
}

Datum
sku_resolve_term(PG_FUNCTION_ARGS)
{
	char *scope = cstring_arg(fcinfo, 0);
	char *spelling = cstring_arg(fcinfo, 1);
	int len = strlen(spelling);
	int shown = pg_mbcliplen(spelling, len, MAX_CODE_BYTES);
	char *code = is_attr_scope(scope) ?
					 vocabulary_resolve_attr(spelling, len) :
					 vocabulary_resolve_value(scope, spelling, len, NULL);
	char *hint;

	if (code != NULL)
		PG_RETURN_TEXT_P(cstring_to_text(code));

	hint = is_attr_scope(scope) ? vocabulary_attr_hint(spelling, len) :
								  vocabulary_value_hint(scope, spelling, len);
	ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			is_attr_scope(scope) ?
				errmsg("attribute \"%.*s\" is not defined", shown, spelling) :
				errmsg("value \"%.*s\" of attribute \"%s\" is not defined", shown,
					   spelling, scope),
			errhint("%s", hint));
}

/* Tells this backend at the end of the command, and the others at commit. */
Datum
sku_vocabulary_changed(PG_FUNCTION_ARGS)
{
	if (!CALLED_AS_TRIGGER(fcinfo))
		ereport(ERROR, errcode(ERRCODE_E_R_I_E_TRIGGER_PROTOCOL_VIOLATED),
				errmsg("vocabulary_changed() must be called as a trigger"));
	CacheInvalidateRelcacheByRelid(tables_terms_relid());
	return PointerGetDatum(NULL);
}
