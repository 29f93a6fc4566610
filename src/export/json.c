/*
 * json.c
 *		A value as JSON text, which an import reads back.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "export/export.h"

#define OPENING "{\"$"

/*
 * An import would take a stored {"$oid": ...} for Extended JSON and unwrap it, unless
 * its "$" is escaped.  OPENING cannot occur within a string, whose quotes are escaped.
 */
char *
export_json(Jsonb *value)
{
	char *rest = JsonbToCString(NULL, &value->root, VARSIZE(value));
	StringInfoData text;

	if (strstr(rest, OPENING) == NULL)
		return rest;
	initStringInfo(&text);
	for (char *next; (next = strstr(rest, OPENING)) != NULL;)
	{
		appendBinaryStringInfo(&text, rest, (int) (next - rest));
		appendStringInfoString(&text, "{\"\\u0024");
		rest = next + strlen(OPENING);
	}
	appendStringInfoString(&text, rest);
	return text.data;
}
