/*
 * text.c
 *		The limits on what is read from a file, and quoted from it.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "formats/text.h"

#define MAX_PRODUCT_MB 16
#define MAX_CLIPPED_BYTES 80

void
text_check_size(int line, int64 bytes)
{
	if (bytes > MAX_PRODUCT_MB * MEGABYTE)
		refuse_size(
			"If that is a list of products, give it as an array or as JSON Lines.",
			"the product on line %d of the file is larger than %d MB", line,
			MAX_PRODUCT_MB);
}

char *
clipped(const char *text)
{
	int len = (int) strnlen(text, MAX_CLIPPED_BYTES + 1);
	int kept = pg_mbcliplen(text, len, MAX_CLIPPED_BYTES);

	return psprintf("%.*s%s", kept, text, kept < len ? "..." : "");
}
