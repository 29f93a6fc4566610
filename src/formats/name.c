/*
 * name.c
 *		Comparing names and words, however a file spells them.
 */
#include "postgres.h"

#include "common/string.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "formats/name.h"
#include "vocabulary/vocabulary.h"

/* The first byte of the scripts that put no spaces between words. */
#define CJK_LEAD_BYTE 0xE3

char *
name_fold(const char *spelling)
{
	return spelling_fold(spelling, (int) strlen(spelling));
}

char *
name_snake(const char *spelling)
{
	char *name = name_fold(spelling);
	char *end = name;
	bool new_word = false;

	/* In place, since "_" is no longer than what it stands for. */
	for (const unsigned char *next = (unsigned char *) name; *next != '\0';)
	{
		int bytes = pg_utf_mblen(next);
		bool in_word = spelling_is_alnum(utf8_to_unicode(next));

		if (in_word && new_word && end > name)
			*end++ = '_';
		if (in_word)
			end = (char *) memmove(end, next, bytes) + bytes;
		new_word = !in_word;
		next += bytes;
	}
	*end = '\0';
	return name;
}

char *
name_compact(const char *spelling, int *number)
{
	char *key = name_snake(spelling);
	char *end = key;

	for (char *next = key; *next != '\0';)
	{
		if (*next >= '0' && *next <= '9')
		{
			if (number != NULL)
				*number = strtoint(next, NULL, 10);
			next += strspn(next, "0123456789");
			*end++ = '#';
		}
		else if (*next++ != '_')
			*end++ = next[-1];
	}
	*end = '\0';
	return key;
}

static bool
is_between(char c, const char *ends)
{
	return c >= ends[0] && c <= ends[1];
}

char *
name_words(const char *spelling)
{
	char parted[2 * MAX_NAME_BYTES + 1];
	char *end = parted;

	if (strlen(spelling) > MAX_NAME_BYTES)
		return "_";
	for (const char *c = spelling; *c != '\0'; c++)
	{
		*end++ = *c;
		if ((is_between(c[1], "AZ") &&
			 (is_between(*c, "az") || is_between(c[2], "az"))) ||
			is_between(*c, "09") != is_between(c[1], "09"))
			*end++ = ' ';
	}
	*end = '\0';
	snprintf(parted, sizeof(parted), "_%s_", name_snake(parted));
	return pstrdup(parted);
}

/* Only whole words count: "Stockist" has no "stock". */
bool
name_has_word(const char *own_words, const char *words)
{
	CHECK_FOR_INTERRUPTS();
	for (size_t len; *words != '\0'; words += len + (words[len] == '|'))
	{
		len = strcspn(words, "|");
		for (const char *at = own_words; (at = strchr(at + 1, *words)) != NULL;)
			if (strncmp(at, words, len) == 0 &&
				((unsigned char) *words >= CJK_LEAD_BYTE ||
				 (at[-1] == '_' && at[len] == '_')))
				return true;
	}
	return false;
}

int
name_rank(const char *names, const char *key)
{
	size_t len = strlen(key);

	CHECK_FOR_INTERRUPTS();
	for (int rank = 0; *names != '\0'; rank++)
	{
		size_t found = strcspn(names, "|");

		if (found > 0 && names[found - 1] == '*' ?
				strncmp(names, key, found - 1) == 0 :
				found == len && strncmp(names, key, len) == 0)
			return rank;
		names += found + (names[found] == '|');
	}
	return -1;
}
