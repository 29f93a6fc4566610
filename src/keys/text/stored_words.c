/*
 * stored_words.c
 *		How search keys hold the words of the text fields.
 *
 * Each value is three bytes, its words and a newline.  The bytes are its field, its SKU
 * (0 for the product's own, and else from 1), and how many bytes at its start are left
 * out because the value before has the same.  So "tee blue m" after "tee blue s" takes
 * five bytes.  This is a stored format.
 */
#include "postgres.h"

#include "keys/text/words.h"

#define VALUE_HEADER_BYTES 3
#define MAX_SHARED_BYTES PG_UINT8_MAX

typedef struct Writer
{
	StringInfoData out;
	char previous[MAX_SHARED_BYTES];
	int previous_len;
} Writer;

static void
write_value(const TextValue *value, void *context)
{
	Writer *writer = context;
	Bytes words = value->words;
	int shared = 0;

	if (writer->out.len > MAX_KEYS_BYTES)
		return;
	while (shared < Min(words.len, writer->previous_len) &&
		   words.data[shared] == writer->previous[shared])
		shared++;
	appendStringInfoCharMacro(&writer->out, (char) value->field);
	appendStringInfoCharMacro(&writer->out, (char) (value->sku + 1));
	appendStringInfoCharMacro(&writer->out, (char) shared);
	appendBinaryStringInfoNT(&writer->out, words.data + shared, words.len - shared);
	appendStringInfoCharMacro(&writer->out, '\n');

	writer->previous_len = Min(words.len, MAX_SHARED_BYTES);
	memcpy(writer->previous, words.data, writer->previous_len);
}

Bytes
words_to_store(const JsonbValue *product, const List *fields)
{
	Writer writer = {.previous_len = 0};

	if (fields == NIL)
		return NO_NAME;
	initStringInfo(&writer.out);
	words_of_product(product, fields, write_value, &writer);
	return (Bytes){writer.out.data, writer.out.len};
}

/* Keys can come from their input function, so this stops at what makes no sense. */
void
words_of_keys(const SearchKeys *keys, ValueVisitor visit, void *context)
{
	char buffer[MAX_SHARED_BYTES + MAX_KEYS_BYTES];
	TextValue value = {.words = NO_NAME};
	TermGroup group;

	if (!keys_find_group(keys, TERM_WORDS, NO_NAME, &group))
		return;
	while (group.end - group.next > VALUE_HEADER_BYTES)
	{
		const uint8 *header = (const uint8 *) group.next;
		const char *start = group.next + VALUE_HEADER_BYTES;
		const char *end = memchr(start, '\n', group.end - start);
		int shared = header[2];

		if (end == NULL || header[1] > keys->nskus || shared > value.words.len)
			return;
		if (shared > 0)
		{
			memmove(buffer, value.words.data, shared);
			memcpy(buffer + shared, start, end - start);
		}
		value =
			(TextValue){header[0],
						header[1] - 1,
						{shared > 0 ? buffer : start, shared + (int) (end - start)}};
		visit(&value, context);
		group.next = end + 1;
	}
}
