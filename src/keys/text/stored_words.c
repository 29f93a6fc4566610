/*
 * stored_words.c
 *		How search keys hold the words of the text fields.
 *
 * Words have no bytes below the space, so those are steps.  A step leads from one value
 * to the next, and the words that follow it, if any, complete that value.  The first
 * value is the product's own, in the first field.  So "tee blue m" after "tee blue s"
 * takes two bytes: a step to the next SKU that drops one byte, and the "m".  This is a
 * stored format.
 */
#include "postgres.h"

#include "keys/text/words.h"

/* A lower step goes to the next SKU, and drops that many bytes from the value's end. */
typedef enum Step
{
	STEP_NEXT_SKU = 0x1D, /* these drop all of them */
	STEP_NEXT_VALUE = 0x1E,
	STEP_NEXT_FIELD = 0x1F
} Step;

typedef struct Writer
{
	StringInfoData out;
	int field;
	int sku;
	StringInfoData previous;
} Writer;

static void
write_step(Writer *writer, int step)
{
	appendStringInfoCharMacro(&writer->out, (char) step);
	if (step >= STEP_NEXT_SKU)
		resetStringInfo(&writer->previous);
}

/* Returns how many bytes the words keep of the previous ones: never all their own. */
static int
write_step_to_sku(Writer *writer, Bytes words)
{
	int shared = 0;
	int dropped;

	while (shared < Min(words.len - 1, writer->previous.len) &&
		   words.data[shared] == writer->previous.data[shared])
		shared++;
	dropped = writer->previous.len - shared;
	write_step(writer, Min(dropped, STEP_NEXT_SKU));
	return dropped < STEP_NEXT_SKU ? shared : 0;
}

static void
write_value(const TextValue *value, void *context)
{
	Writer *writer = context;
	Bytes words = value->words;
	int shared = 0;

	if (writer->out.len > MAX_KEYS_BYTES)
		return;
	for (; writer->field < value->field; writer->field++)
	{
		write_step(writer, STEP_NEXT_FIELD);
		writer->sku = NO_SKU;
	}
	if (writer->sku == value->sku && writer->previous.len > 0)
		write_step(writer, STEP_NEXT_VALUE);
	while (writer->sku < value->sku)
	{
		if (++writer->sku < value->sku)
			write_step(writer, 0);
		else
			shared = write_step_to_sku(writer, words);
	}
	appendBinaryStringInfoNT(&writer->out, words.data + shared, words.len - shared);
	resetStringInfo(&writer->previous);
	appendBinaryStringInfoNT(&writer->previous, words.data, words.len);
}

Bytes
words_to_store(const JsonbValue *product, const List *fields)
{
	Writer writer = {.sku = NO_SKU};

	if (fields == NIL)
		return NO_NAME;
	initStringInfo(&writer.out);
	initStringInfo(&writer.previous);
	words_of_product(product, fields, write_value, &writer);
	pfree(writer.previous.data);
	return (Bytes){writer.out.data, writer.out.len};
}

static void
take_step(TextValue *value, int step)
{
	value->words.len = step < STEP_NEXT_SKU ? Max(value->words.len - step, 0) : 0;
	if (step == STEP_NEXT_FIELD)
	{
		value->field++;
		value->sku = NO_SKU;
	}
	else if (step != STEP_NEXT_VALUE)
		value->sku++;
}

/* Keys can come from their input function, so this stops at a SKU that they lack. */
void
words_of_keys(const SearchKeys *keys, ValueVisitor visit, void *context)
{
	char buffer[MAX_KEYS_BYTES];
	TextValue value = {0, NO_SKU, {buffer, 0}};
	TermGroup group;
	const uint8 *next;
	const uint8 *end;

	if (!keys_find_group(keys, TERM_WORDS, NO_NAME, &group))
		return;
	next = (const uint8 *) group.next;
	end = (const uint8 *) group.end;
	while (next < end && value.sku < keys->nskus)
	{
		int len = value.words.len;

		if (*next <= STEP_NEXT_FIELD)
		{
			take_step(&value, *next++);
			continue;
		}
		while (next != end && *next > STEP_NEXT_FIELD)
			buffer[len++] = (char) *next++;
		value.words.len = len;
		visit(&value, context);
	}
}
