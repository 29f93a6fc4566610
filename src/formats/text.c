/*
 * text.c
 *		Pieces of a file's text: trimming, limiting and quoting them.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "formats/text.h"

#define MAX_PRODUCT_MB 16
#define MAX_CLIPPED_BYTES 80

static bool
is_space(char c)
{
	return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

FileText
text_trim(const char *start, const char *end)
{
	while (start < end && (is_space(*start) ||
						   (end - start > 1 && memcmp(start, NO_BREAK_SPACE, 2) == 0)))
		start += is_space(*start) ? 1 : 2;
	while (start < end &&
		   (is_space(end[-1]) ||
			(end - start > 1 && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0)))
		end -= is_space(end[-1]) ? 1 : 2;
	return (FileText){start, (int) (end - start)};
}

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
