/*
 * encode.c
 *		Turning a partly open JsonbValue into a datum.
 *
 * JsonbValueToJsonb() needs every level open.  This writes the same bytes, but
 * copies a closed container whole, so a sale encodes one SKU and not them all.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"

#include "jsonb/jv.h"
#include "support/compat.h"

static JEntry encode_value(StringInfo out, const JsonbValue *value);

static void
pad_to_int(StringInfo out)
{
	while (out->len != (int) INTALIGN(out->len))
		appendStringInfoCharMacro(out, '\0');
}

static const JsonbValue *
child_at(const JsonbValue *container, int index)
{
	int npairs;

	if (container->type == jbvArray)
		return &container->val.array.elems[index];
	npairs = container->val.object.nPairs;
	return index < npairs ? &container->val.object.pairs[index].key :
							&container->val.object.pairs[index - npairs].value;
}

static void
encode_container(StringInfo out, const JsonbValue *container, uint32 flags)
{
	int length = jv_length(container);
	int nchildren = container->type == jbvObject ? 2 * length : length;
	uint32 header = length | flags;
	int entries_start;
	int data_start;

	check_stack_depth();
	appendBinaryStringInfoNT(out, (char *) &header, sizeof(header));
	entries_start = out->len;
	enlargeStringInfo(out, nchildren * (int) sizeof(JEntry));
	data_start = out->len += nchildren * (int) sizeof(JEntry);

	for (int i = 0; i < nchildren; i++)
	{
		int start = out->len;
		JEntry entry = encode_value(out, child_at(container, i));

		if (i % JB_OFFSET_STRIDE == 0)
			entry |= JENTRY_HAS_OFF | (out->len - data_start);
		else
			entry |= out->len - start;
		memcpy(out->data + entries_start + i * sizeof(JEntry), &entry, sizeof(JEntry));

		if (out->len > JENTRY_OFFLENMASK)
			ereport(
				ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("document exceeds the maximum of %d bytes", JENTRY_OFFLENMASK));
		CHECK_FOR_INTERRUPTS();
	}
}

/* Appends the value, and returns its JEntry's type bits. */
static JEntry
encode_value(StringInfo out, const JsonbValue *value)
{
	switch (value->type)
	{
		case jbvNull:
			return JENTRY_ISNULL;
		case jbvBool:
			return value->val.boolean ? JENTRY_ISBOOL_TRUE : JENTRY_ISBOOL_FALSE;
		case jbvString:
			appendBinaryStringInfoNT(out, JV_BYTES(value));
			return JENTRY_ISSTRING;
		case jbvNumeric:
			pad_to_int(out);
			appendBinaryStringInfoNT(out, (char *) value->val.numeric,
									 (int) VARSIZE_ANY(value->val.numeric));
			return JENTRY_ISNUMERIC;
		case jbvBinary:
			pad_to_int(out);
			appendBinaryStringInfoNT(out, (char *) value->val.binary.data,
									 value->val.binary.len);
			return JENTRY_ISCONTAINER;
		case jbvArray:
		case jbvObject:
			pad_to_int(out);
			encode_container(out, value,
							 value->type == jbvArray ? JB_FARRAY : JB_FOBJECT);
			return JENTRY_ISCONTAINER;
		default:
			elog(ERROR, "unexpected jsonb value type: %d", (int) value->type);
	}
}

Jsonb *
jv_to_jsonb(const JsonbValue *value)
{
	StringInfoData out;

	if (IsAJsonbScalar(value))
		return JsonbValueToJsonb(unconstify(JsonbValue *, value));

	initStringInfo(&out);
	out.len = VARHDRSZ;
	encode_value(&out, value);
	SET_VARSIZE(out.data, out.len);
	return (Jsonb *) out.data;
}
