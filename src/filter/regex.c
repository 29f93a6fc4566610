/*
 * regex.c
 *		MongoDB's patterns, run by PostgreSQL's regular expressions.
 *
 * The dialects give the same text other meanings (\b, $, \Z, a line end), so
 * nothing is passed on unread: each construct is spelled out, or refused.  Under
 * the C collation \w and its kin are ASCII, as they are in MongoDB.  Case is
 * spelled out too, and so needs no locale.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "nodes/bitmapset.h"
#include "utils/memutils.h"

#include "filter/regex.h"
#include "support/compat.h"
#include "vocabulary/vocabulary.h"

#define DIGITS "0123456789"
#define DOTTED_CAPITAL_I 0x130
#define LAST_CASED_LETTER 0x1E943
#define NO_CHARACTER PG_UINT32_MAX

/* A mode's bit is its letter's place here. */
static const char mode_letters[] = "imsxu";

typedef enum PatternMode
{
	IGNORE_CASE = 1 << 0,
	MULTILINE = 1 << 1,
	DOT_ALL = 1 << 2,
	EXTENDED = 1 << 3
} PatternMode;

typedef struct Translation
{
	const JsonbValue *pattern;
	const char *next;
	StringInfoData out;
	int depth;
	List *groups; /* of int: our number for each group, or 0 if it cannot be recalled */
	int ncaptured;
} Translation;

static void translate_branches(Translation *t, int modes);

pg_noreturn static void
refuse(const Translation *t, const char *construct)
{
	ereport(
		ERROR, errcode(ERRCODE_INVALID_REGULAR_EXPRESSION),
		errmsg("pattern %s has %s", jv_describe(t->pattern), construct),
		errhint("Write it without that. A backslash makes punctuation plain text."));
}

static bool
take(Translation *t, const char *expected)
{
	bool found = strncmp(t->next, expected, strlen(expected)) == 0;

	if (found)
		t->next += strlen(expected);
	return found;
}

static pg_wchar
take_character(Translation *t)
{
	const unsigned char *start = (const unsigned char *) t->next;

	if (*start == '\0')
		refuse(t, "an unfinished class or escape");
	t->next += pg_utf_mblen(start);
	return utf8_to_unicode(start);
}

/* The modes of the letters at *letters, which it steps over. */
static int
take_modes(const char **letters)
{
	int modes = 0;

	for (size_t count = strspn(*letters, mode_letters); count > 0; count--)
		modes |= 1 << (strchr(mode_letters, *(*letters)++) - mode_letters);
	return modes;
}

/* Each letter that folds to another, followed by that one. */
static List *
case_pairs(void)
{
	static List *pairs = NIL;

	if (pairs == NIL)
	{
		MemoryContext caller = MemoryContextSwitchTo(TopMemoryContext);

		for (pg_wchar c = 'A'; c <= LAST_CASED_LETTER; c++)
			if (spelling_lower(c) != c && c != DOTTED_CAPITAL_I)
				pairs = lappend_int(lappend_int(pairs, c), spelling_lower(c));
		MemoryContextSwitchTo(caller);
	}
	return pairs;
}

/* Writes a range for use in brackets, and its other cases if the mode wants them. */
static void
emit_range(Translation *t, int low, int high, int modes)
{
	List *pairs = modes & IGNORE_CASE ? case_pairs() : NIL;
	Bitmapset *folded = NULL;

	appendStringInfo(&t->out, low == high ? "\\U%08X" : "\\U%08X-\\U%08X", low, high);
	for (int i = 0; i < list_length(pairs); i++)
		if (list_nth_int(pairs, i) >= low && list_nth_int(pairs, i) <= high)
			folded = bms_add_member(folded, list_nth_int(pairs, i | 1));
	for (int i = 0; folded != NULL && i < list_length(pairs); i++)
	{
		int c = list_nth_int(pairs, i);

		if ((c < low || c > high) && bms_is_member(list_nth_int(pairs, i | 1), folded))
			appendStringInfo(&t->out, "\\U%08X", c);
	}
	bms_free(folded);
}

static void
emit_character(Translation *t, pg_wchar c, int modes)
{
	appendStringInfoChar(&t->out, '[');
	emit_range(t, c, c, modes);
	appendStringInfoChar(&t->out, ']');
}

static pg_wchar
take_hexadecimal(Translation *t)
{
	bool braced = take(t, "{");
	size_t len = Min(strspn(t->next, DIGITS "abcdefABCDEF"), braced ? 6 : 2);
	pg_wchar c = strtoul(pnstrdup(t->next, len), NULL, 16);

	t->next += len;
	if (len == 0 || (braced && !take(t, "}")) || !is_valid_unicode_codepoint(c))
		refuse(t, "an invalid \\x escape");
	return c;
}

/* After a backslash: the character meant, or none once \d or such is written. */
static pg_wchar
take_escape(Translation *t)
{
	static const char letters[] = "tnrfea";
	pg_wchar c = take_character(t);

	if (c >= 0x80 || !spelling_is_alnum(c))
		return c;
	if (c == 'x')
		return take_hexadecimal(t);
	if (strchr(letters, c) != NULL)
		return "\t\n\r\f\033\a"[strchr(letters, c) - letters];
	if (strchr("dDsSwW", c) == NULL)
		refuse(t, psprintf("the unsupported escape \\%c", c));
	appendStringInfo(&t->out, "\\%c", c);
	return NO_CHARACTER;
}

static pg_wchar
take_class_member(Translation *t, int modes)
{
	size_t len = strncmp(t->next, "[:", 2) == 0 ? strcspn(t->next, "]") : 0;

	if (len > 2 && strncmp(t->next + len - 1, ":]", 2) == 0)
	{
		if ((modes & IGNORE_CASE) && (take(t, "[:upper:]") || take(t, "[:lower:]")))
			appendStringInfoString(&t->out, "[:alpha:]");
		else
		{
			appendBinaryStringInfo(&t->out, t->next, len + 1);
			t->next += len + 1;
		}
		return NO_CHARACTER;
	}
	return take(t, "\\") ? take_escape(t) : take_character(t);
}

static void
translate_class(Translation *t, int modes)
{
	appendStringInfoString(&t->out, take(t, "^") ? "[^" : "[");
	do
	{
		pg_wchar low = take_class_member(t, modes);
		pg_wchar high = low;

		CHECK_FOR_INTERRUPTS();
		if (strncmp(t->next, "-]", 2) != 0 && take(t, "-"))
		{
			high = take_class_member(t, modes);
			if (high < low || high == NO_CHARACTER)
				refuse(t, "an invalid range");
		}
		if (low != NO_CHARACTER)
			emit_range(t, low, high, modes);
	} while (!take(t, "]"));
	appendStringInfoChar(&t->out, ']');
}

/* The dialects disagree on what a group within another has captured. */
static void
open_capture(Translation *t)
{
	t->groups = lappend_int(t->groups, t->depth == 0 ? ++t->ncaptured : 0);
	appendStringInfoString(&t->out, t->depth == 0 ? "(" : "(?:");
}

static void
translate_backreference(Translation *t, int modes)
{
	int number = *t->next++ - '0';

	if (number > list_length(t->groups) || list_nth_int(t->groups, number - 1) == 0 ||
		(modes & IGNORE_CASE) || strspn(t->next, DIGITS) > 0)
		refuse(t, "an unsupported back reference");

	/* Bare, it would fail for a group that took no part, even under ? or *. */
	appendStringInfo(&t->out, "(?:\\%d)", list_nth_int(t->groups, number - 1));
}

/* After "(".  Returns false for one such as (?i), which only changes *modes. */
static bool
translate_group(Translation *t, int *modes)
{
	const char *start = t->next - 1;
	int inner = *modes;

	if (take(t, "?=") || take(t, "?!") || take(t, "?<=") || take(t, "?<!"))
		appendBinaryStringInfo(&t->out, start, t->next - start);
	else if (take(t, "?<") || take(t, "?P<"))
	{
		while (!take(t, ">"))
			take_character(t);
		open_capture(t);
	}
	else if (take(t, "?"))
	{
		inner |= take_modes(&t->next);
		if (take(t, "-"))
			inner &= ~take_modes(&t->next);
		if (take(t, ")"))
		{
			*modes = inner;
			return false;
		}
		if (!take(t, ":"))
			refuse(t, "an unsupported kind of group");
		appendStringInfoString(&t->out, "(?:");
	}
	else if (*t->next == '*')
		refuse(t, "an unsupported (*...) setting");
	else
		open_capture(t);

	t->depth++;
	translate_branches(t, inner);
	t->depth--;
	if (!take(t, ")"))
		refuse(t, "an unmatched parenthesis");
	appendStringInfoChar(&t->out, ')');
	return true;
}

/* A brace that starts no count is plain text. */
static size_t
quantifier_length(const Translation *t)
{
	const char *end = t->next + 1;

	if (*t->next != '{')
		return strchr("*+?", *t->next) != NULL;
	end += strspn(end, DIGITS ", ");
	if (*end != '}' || strcspn(t->next, DIGITS "}") == (size_t) (end - t->next))
		return 0;
	if (strspn(t->next + 1, DIGITS) == 0 || memchr(t->next, ' ', end - t->next))
		refuse(t, "a count that versions of MongoDB read differently");
	return end + 1 - t->next;
}

/*
 * Writes an anchor or a dot if one is next.  Each is a single constraint, since a run
 * of alternatives between constraints takes the engine exponential time.
 */
static bool
translate_symbol(Translation *t, int modes)
{
	static const struct
	{
		const char *theirs;
		int mode;
		const char *ours;
	} symbols[] = {
		{".", DOT_ALL, "."},
		{".", 0, "[^\\n]"},
		{"^", MULTILINE, "(?=^|(?<=\\n).)"},
		{"^", 0, "^"},
		{"$", MULTILINE, "(?=\\n|$)"},
		{"$", 0, "(?=\\n?$)"},
		{"\\Z", 0, "(?=\\n?$)"},
		{"\\z", 0, "$"},
		{"\\A", 0, "^"},
		{"\\b", 0, "\\y"},
		{"\\B", 0, "\\Y"},
		{"|", 0, "|"},
	};

	for (size_t i = 0; i < lengthof(symbols); i++)
	{
		if ((modes & symbols[i].mode) == symbols[i].mode && take(t, symbols[i].theirs))
		{
			appendStringInfoString(&t->out, symbols[i].ours);
			return true;
		}
	}
	return false;
}

/* Returns whether a quantifier may follow. */
static bool
translate_atom(Translation *t, int *modes)
{
	bool is_dot = *t->next == '.';

	if (translate_symbol(t, *modes))
		return is_dot;
	if (take(t, "("))
		return translate_group(t, modes);

	if (take(t, "["))
		translate_class(t, *modes);
	else if (take(t, "\\Q"))
	{
		while (*t->next != '\0' && !take(t, "\\E"))
			emit_character(t, take_character(t), *modes);
	}
	else if (!take(t, "\\"))
		emit_character(t, take_character(t), *modes);
	else if (*t->next >= '1' && *t->next <= '9')
		translate_backreference(t, *modes);
	else
	{
		pg_wchar c = take_escape(t);

		if (c != NO_CHARACTER)
			emit_character(t, c, *modes);
	}
	return true;
}

/* Up to the end of the group or the pattern. */
static void
translate_branches(Translation *t, int modes)
{
	bool can_repeat = false;

	check_stack_depth();
	while (*t->next != '\0' && *t->next != ')')
	{
		size_t quantifier = quantifier_length(t);

		CHECK_FOR_INTERRUPTS();
		if ((modes & EXTENDED) && strchr(" \t\n\v\f\r#", *t->next) != NULL)
			t->next += *t->next == '#' ? strcspn(t->next, "\n") : 1;
		else if (quantifier == 0)
			can_repeat = translate_atom(t, &modes);
		else if (!can_repeat)
			refuse(t, "a possessive quantifier, or one with nothing to repeat");
		else
		{
			appendBinaryStringInfo(&t->out, t->next, quantifier);
			t->next += quantifier;
			take(t, "?"); /* a lazy one matches the same strings */
			can_repeat = false;
		}
	}
}

char *
regex_translate(const JsonbValue *pattern, const char *options)
{
	Translation t = {.pattern = pattern, .next = jv_cstring(pattern)};
	int modes = take_modes(&options);

	if (*options != '\0')
		ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				errmsg("$options has an unknown letter"),
				errhint("The letters are i, m, s, x and u."));
	if (pattern->val.string.len > MAX_PATTERN_BYTES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("pattern is longer than %d bytes", MAX_PATTERN_BYTES));

	initStringInfo(&t.out);
	translate_branches(&t, modes);
	if (*t.next != '\0')
		refuse(&t, "an unmatched parenthesis");

	/* The engine's own refusals must not wait for a row. */
	regex_check(t.out.data);
	return t.out.data;
}
