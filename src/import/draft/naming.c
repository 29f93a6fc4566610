/*
 * naming.c
 *		Codes, attribute names and SKU ids made from a file's spellings.
 */
#include "postgres.h"

#include "common/string.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "document/product.h"
#include "formats/cell.h"
#include "import/draft/naming.h"
#include "vocabulary/vocabulary.h"

#define DIGEST_CHARS 12
#define FNV_OFFSET_BASIS UINT64CONST(0xcbf29ce484222325)
#define FNV_PRIME UINT64CONST(0x100000001b3)

static const char *const synonyms[][24] = {
	{"color",  "colour", "colors", "colours", "颜色", "顏色",	 "颜色分类", "顏色分類",
	 "色",	   "色彩",	 "カラー", "색상",	  "màu",  "màu sắc", "farbe",	 "couleur",
	 "colore", "cor",	 "kleur",  "kolor",	  "renk", "цвет"},
	{"size",   "sizes",	 "尺码",	"尺碼",		  "尺寸",	 "大小",   "鞋码",
	 "サイズ", "사이즈", "kích cỡ", "kích thước", "größe",	 "grösse", "taille",
	 "talla",  "taglia", "tamanho", "maat",		  "rozmiar", "beden",  "размер"},
	{"capacity", "storage", "storage capacity", "容量", "存储容量", "儲存容量", "용량",
	 "dung lượng", "kapazität", "capacité", "capacidad", "capacità", "capacidade"},
};

static pg_wchar
first_character(const char *text)
{
	return utf8_to_unicode((const unsigned char *) text);
}

static int
character_bytes(const char *text)
{
	return pg_utf_mblen((const unsigned char *) text);
}

char *
naming_fold(const char *spelling)
{
	return spelling_fold(spelling, (int) strlen(spelling));
}

static bool
is_digit(pg_wchar c)
{
	return c >= '0' && c <= '9';
}

/* Cuts a name down to size, and keeps it distinct with a hash of the whole. */
static char *
shorten(char *name, int max_bytes, char joint)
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
naming_code(const char *spelling)
{
	char *folded = naming_fold(spelling);
	pg_wchar before = 0;
	bool new_word = false;
	StringInfoData code;

	initStringInfo(&code);
	for (const char *next = folded; *next != '\0'; next += character_bytes(next))
	{
		pg_wchar c = first_character(next);
		pg_wchar after = first_character(next + character_bytes(next));
		const char *word;

		CHECK_FOR_INTERRUPTS();
		if (spelling_is_alnum(c) ||
			(c == '.' && before != 0 && after != 0 && spelling_is_alnum(before) &&
			 spelling_is_alnum(after)))
		{
			if (new_word && code.len > 0)
				appendStringInfoChar(&code, '-');
			appendBinaryStringInfo(&code, next, character_bytes(next));
			new_word = false;
		}
		else if ((word = symbol_word(before, c, after)) != NULL)
		{
			if (*word != '\0')
				appendStringInfo(&code, "%s%s", code.len > 0 ? "-" : "", word);
			new_word = true;
		}
		before = c;
	}
	/* Nothing but brackets and the like: these are all that tells it apart. */
	if (code.len == 0)
	{
		appendStringInfoChar(&code, 'u');
		for (const char *next = folded; *next != '\0'; next++)
			appendStringInfo(&code, "%02x", (unsigned char) *next);
	}
	return shorten(code.data, MAX_CODE_BYTES, '-');
}

char *
naming_field(const char *spelling)
{
	char *name = naming_fold(spelling);
	char *end = name;
	bool new_word = false;

	/* In place, since "_" is no longer than what it stands for. */
	for (const char *next = name; *next != '\0';)
	{
		int bytes = character_bytes(next);
		bool in_word = spelling_is_alnum(first_character(next));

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
naming_compact(const char *spelling, int *number)
{
	char *key = naming_field(spelling);
	char *end = key;

	for (char *next = key; *next != '\0';)
	{
		if (*next >= '0' && *next <= '9')
		{
			*number = strtoint(next, &next, 10);
			*end++ = '#';
		}
		else if (*next++ != '_')
			*end++ = next[-1];
	}
	*end = '\0';
	return key;
}

int
naming_rank(const char *words, const char *key)
{
	size_t len = strlen(key);

	for (int rank = 0; *words != '\0'; rank++)
	{
		size_t found = strcspn(words, "|");

		if (found > 0 && words[found - 1] == '*' ?
				strncmp(words, key, found - 1) == 0 :
				found == len && strncmp(words, key, len) == 0)
			return rank;
		words += found + (words[found] == '|');
	}
	return -1;
}

bool
naming_says(const char *cell, const char *words)
{
	return naming_is_among(words, naming_fold(cell_text(cell)));
}

const char *const *
naming_synonyms(const char *spelling)
{
	char *folded = naming_fold(spelling);

	for (size_t i = 0; i < lengthof(synonyms); i++)
		for (const char *const *name = synonyms[i]; *name != NULL; name++)
			if (strcmp(*name, folded) == 0)
				return synonyms[i];
	return NULL;
}

bool
naming_means_attr(const char *spelling)
{
	return naming_synonyms(spelling) != NULL ||
		   vocabulary_resolve_attr(spelling, (int) strlen(spelling)) != NULL;
}

bool
naming_means_name(const char *spelling)
{
	int number;

	return naming_is_among("name|title|productname|producttitle|itemname|商品名称|名称",
						   naming_compact(spelling, &number));
}

/* The ASCII for a Latin letter that does not decompose into one and an accent. */
static const char *
latin_letter(pg_wchar c)
{
	static const char *const letters[] = {
		[0xDF] = "ss", [0xE6] = "ae", [0xF0] = "d",	 [0xF8] = "o",	[0xFE] = "th",
		[0x111] = "d", [0x131] = "i", [0x142] = "l", [0x153] = "oe"};

	return c < lengthof(letters) ? letters[c] : NULL;
}

char *
naming_attr(const char *spelling)
{
	char *decomposed = TextDatumGetCString(DirectFunctionCall2(
		unicode_normalize_func, CStringGetTextDatum(naming_code(spelling)),
		CStringGetTextDatum("NFD")));
	StringInfoData name;

	initStringInfo(&name);
	if (is_digit(first_character(decomposed)))
		appendStringInfoString(&name, "option_");
	for (const char *next = decomposed; *next != '\0'; next += character_bytes(next))
	{
		pg_wchar c = first_character(next);
		bool is_accent = c >= 0x300 && c <= 0x36F;

		if (c < 0x80)
			appendStringInfoChar(&name, c == '-' || c == '.' ? '_' : (char) c);
		else if (latin_letter(c) != NULL)
			appendStringInfoString(&name, latin_letter(c));
		else if (!is_accent)
			return NULL;
	}
	name.data = shorten(name.data, MAX_ATTR_NAME_BYTES, '_');
	return spelling_is_attr_name(name.data) ? name.data : NULL;
}

/* The id is the same whatever the order and the letter case of the options. */
char *
naming_sku_id(const char *product_id, const JsonbValue *attrs)
{
	JsonbValue codes = jv_object();
	JsonbValue name;
	JsonbValue value;
	JvScan scan = jv_scan(attrs);
	StringInfoData id;

	while (jv_next(&scan, &name, &value))
	{
		const char *const *names = naming_synonyms(jv_cstring(&name));
		char *spelling = attr_value_spelling(&value);

		if (spelling != NULL)
			jv_set(&codes, names != NULL ? names[0] : spelling_fold(JV_BYTES(&name)),
				   jv_string(naming_code(spelling)));
	}

	initStringInfo(&id);
	appendStringInfoString(&id, product_id);
	scan = jv_scan(&codes);
	while (jv_next(&scan, &name, &value))
		appendStringInfo(&id, "_%.*s", JV_FORMAT(&value));
	return shorten(id.data, MAX_ID_BYTES, '_');
}
