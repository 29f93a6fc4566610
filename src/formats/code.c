/*
 * code.c
 *		The codes and attribute names that spellings give.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "formats/code.h"
#include "formats/name.h"
#include "vocabulary/vocabulary.h"

#define DIGEST_CHARS 12
#define FNV_OFFSET_BASIS UINT64CONST(0xcbf29ce484222325)
#define FNV_PRIME UINT64CONST(0x100000001b3)

static bool
is_digit(pg_wchar c)
{
	return c >= '0' && c <= '9';
}

char *
code_shorten(char *name, int max_bytes, char joint)
{
	int len = (int) strlen(name);
	uint64 hash = FNV_OFFSET_BASIS;
	int kept;

	if (len <= max_bytes)
		return name;

	/* FNV-1a, because hash_bytes() depends on the machine's byte order. */
	for (int i = 0; i < len; i++)
		hash = (hash ^ (unsigned char) name[i]) * FNV_PRIME;
	kept = pg_mbcliplen(name, len, max_bytes - DIGEST_CHARS - 1);
	while (kept > 0 && strchr("-._", name[kept - 1]) != NULL)
		kept--;
	return psprintf("%.*s%c%0*llx", kept, name, joint, DIGEST_CHARS,
					(unsigned long long) (hash % (UINT64CONST(1) << 4 * DIGEST_CHARS)));
}

/*
 * The word that stands for a symbol in a code: "" where the symbol only parts
 * words, and NULL where it is of no account at all.
 */
static const char *
symbol_word(pg_wchar before, pg_wchar symbol, pg_wchar after)
{
	static const char *const words[] = {
		['+'] = "plus",	 ['/'] = "slash",	['&'] = "and",	  ['%'] = "percent",
		['#'] = "hash",	 ['*'] = "star",	[','] = "comma",  [':'] = "colon",
		['<'] = "under", ['>'] = "over",	['='] = "equals", ['@'] = "at",
		[' '] = "",		 ['\t'] = "",		['\n'] = "",	  ['\r'] = "",
		['_'] = "",		 ['('] = "",		[')'] = "",		  ['['] = "",
		[']'] = "",		 [0xB0] = "degree", [0xD7] = "by"};
	bool after_word = before != 0 && spelling_is_alnum(before);

	if (symbol == '-' || (symbol >= 0x2010 && symbol <= 0x2014))
		return (after_word && after != 0 && spelling_is_alnum(after)) ||
					   (before == ' ' && after == ' ') ?
				   "" :
				   "minus";
	if (symbol == '.')
		return after_word && !is_digit(before) ? "" : "point";
	if (symbol == '"' || symbol == 0x201D)
		return is_digit(before) ? "inch" : "quote";
	if (symbol == '\'' || symbol == 0x2019)
		return is_digit(before) ? "foot" : after_word ? NULL : "quote";
	if (symbol < lengthof(words) && words[symbol] != NULL)
		return words[symbol];
	return psprintf("u%x", symbol);
}

/*
 * Symbols are spelled out rather than dropped, since they carry meaning: A+ is
 * "a-plus" whether or not there is an A.
 */
char *
code_of_value(const char *spelling)
{
	const unsigned char *folded = (unsigned char *) name_fold(spelling);
	StringInfo code = makeStringInfo();
	pg_wchar before = 0;
	bool new_word = false;

	for (const unsigned char *next = folded; *next != '\0'; next += pg_utf_mblen(next))
	{
		pg_wchar c = utf8_to_unicode(next);
		pg_wchar after = utf8_to_unicode(next + pg_utf_mblen(next));
		const char *word;

		CHECK_FOR_INTERRUPTS();
		if (spelling_is_alnum(c) ||
			(c == '.' && before != 0 && after != 0 && spelling_is_alnum(before) &&
			 spelling_is_alnum(after)))
		{
			appendStringInfoString(code, new_word && code->len > 0 ? "-" : "");
			appendBinaryStringInfo(code, (char *) next, pg_utf_mblen(next));
			new_word = false;
		}
		else if ((word = symbol_word(before, c, after)) != NULL)
		{
			appendStringInfo(code, "%s%s", *word && code->len > 0 ? "-" : "", word);
			new_word = true;
		}
		before = c;
	}
	/* Nothing but brackets and the like: these are all that tells it apart. */
	if (code->len == 0)
	{
		appendStringInfoChar(code, 'u');
		for (const unsigned char *next = folded; *next != '\0'; next++)
			appendStringInfo(code, "%02x", *next);
	}
	return code_shorten(code->data, MAX_CODE_BYTES, '-');
}

char *
code_of_attr(const char *spelling)
{
	/* The Latin letters that do not decompose into one of ASCII and an accent */
	static const char *const letters[] = {
		[0xDF] = "ss", [0xE6] = "ae", [0xF0] = "d",	 [0xF8] = "o",	[0xFE] = "th",
		[0x111] = "d", [0x131] = "i", [0x142] = "l", [0x153] = "oe"};
	const unsigned char *next =
		(unsigned char *) TextDatumGetCString(DirectFunctionCall2(
			unicode_normalize_func, CStringGetTextDatum(code_of_value(spelling)),
			CStringGetTextDatum("NFD")));
	StringInfo name = makeStringInfo();

	appendStringInfoString(name, is_digit(*next) ? "option_" : "");
	for (; *next != '\0'; next += pg_utf_mblen(next))
	{
		pg_wchar c = utf8_to_unicode(next);
		bool is_accent = c >= 0x300 && c <= 0x36F;

		if (c < 0x80)
			appendStringInfoChar(name, c == '-' || c == '.' ? '_' : (char) c);
		else if (c < lengthof(letters) && letters[c] != NULL)
			appendStringInfoString(name, letters[c]);
		else if (!is_accent)
			return NULL;
	}
	name->data = code_shorten(name->data, MAX_ATTR_NAME_BYTES, '_');
	return spelling_is_attr_name(name->data) ? name->data : NULL;
}
