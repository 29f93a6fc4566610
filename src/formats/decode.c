/*
 * decode.c
 *		From a file's bytes to UTF-8.
 */
#include "postgres.h"

#include <iconv.h>

#include "mb/pg_wchar.h"

#include "formats/text.h"

#define refuse_bytes(...) refuse(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE, __VA_ARGS__)

static bool
starts_with(FileText text, const char *prefix)
{
	return text.len >= (int) strlen(prefix) &&
		   memcmp(text.data, prefix, strlen(prefix)) == 0;
}

FileText
decode_skip_mark(FileText text)
{
	while (starts_with(text, UTF8_MARK))
	{
		text.data += strlen(UTF8_MARK);
		text.len -= strlen(UTF8_MARK);
	}
	return text;
}

static int
line_at(const char *data, int offset)
{
	int line = 1;

	for (int i = 0; i < offset; i++)
		line += data[i] == '\n';
	return line;
}

/* PostgreSQL has no conversion from UTF-16, which is what Excel calls Unicode. */
static FileText
decode_utf16(FileText file, const char *name)
{
	size_t unread = file.len;
	size_t room = unread / 2 * 3;
	char *in = unconstify(char *, file.data);
	char *utf8 = palloc(room + 1);
	char *out = utf8;
	iconv_t converter = iconv_open("UTF-8", name);

	if ((intptr_t) converter == -1)
		ereport(ERROR, errcode(ERRCODE_SYSTEM_ERROR),
				errmsg("could not convert from %s: %m", name));
	iconv(converter, &in, &unread, &out, &room);
	iconv_close(converter);
	if (unread > 0)
		refuse_bytes("Save the file as UTF-8.",
					 "line %d of the file is not valid UTF-16 text",
					 line_at(utf8, (int) (out - utf8)));
	return (FileText){utf8, (int) (out - utf8)};
}

static FileText
decode_server_encoding(FileText file, int encoding)
{
	int valid = pg_encoding_verifymbstr(encoding, file.data, file.len);
	char *utf8;

	if (valid < file.len && file.data[valid] == '\0')
		refuse_bytes(
			"Text cannot hold one. If the file is UTF-16, say so: {\"encoding\": \"UTF-16LE\"}.",
			"line %d of the file has a zero byte", line_at(file.data, valid));
	if (valid < file.len)
		refuse_bytes(
			"Name the file's encoding, as in {\"encoding\": \"WIN1252\"} or {\"encoding\": \"GB18030\"}.",
			"line %d of the file is not valid in encoding \"%s\"",
			line_at(file.data, valid), pg_encoding_to_char(encoding));
	if (encoding == PG_UTF8)
		return file;

	utf8 = pg_any_to_server(file.data, file.len, encoding);
	return utf8 == file.data ? file : (FileText){utf8, (int) strlen(utf8)};
}

static int
encoding_by_name(const char *name)
{
	int encoding = pg_char_to_encoding(name);

	if (encoding < 0 && pg_strncasecmp(name, "cp", 2) == 0)
		encoding = pg_char_to_encoding(psprintf("win%s", name + 2));
	if (encoding < 0)
		refuse_option(
			"Use UTF-16LE, UTF-16BE, or one of PostgreSQL's names, such as UTF8, WIN1252, GB18030 or SJIS.",
			"unknown encoding \"%s\"", clipped(name));
	return encoding;
}

/* A document begins with its length, in little-endian, and ends with a zero. */
static bool
is_bson(FileText file)
{
	const unsigned char *bytes = (const unsigned char *) file.data;
	int len =
		file.len > 4 && bytes[3] == 0 ? bytes[0] | bytes[1] << 8 | bytes[2] << 16 : 0;

	return len > 4 && len <= file.len && bytes[len - 1] == 0 && bytes[4] < ' ' &&
		   bytes[5 % file.len] != 0;
}

static void
refuse_binary_file(FileText file)
{
	static const struct
	{
		const char *start;
		const char *kind;
		const char *hint;
	} kinds[] = {
		{"PK\x03\x04", "a workbook or a ZIP archive",
		 "Save the sheet as CSV, or convert it: xlsx2csv products.xlsx products.csv"},
		{"\xD0\xCF\x11\xE0", "an Excel 97 workbook",
		 "Save the sheet as CSV, or convert it: xls2csv -d utf-8 -b '' products.xls > products.csv"},
		{"\x1F\x8B", "compressed", "Unpack it: gunzip products.csv.gz"},
		{"\x6D\xE2\x99\x81", "an archive of mongodump",
		 "Restore it, and export the collection with mongoexport."}};

	for (size_t i = 0; i < lengthof(kinds); i++)
		if (starts_with(file, kinds[i].start))
			refuse_file(kinds[i].hint, "the file is %s, which import does not read",
						kinds[i].kind);
	if (is_bson(file))
		refuse_file("Convert it: bsondump --outFile products.json products.bson",
					"the file is BSON, which import does not read");
}

/* A byte-order mark overrules the named encoding. */
FileText
decode_bytes(const char *bytes, int len, const char *name)
{
	FileText file = {bytes, len};

	if (starts_with(file, "\xFF\xFE") || starts_with(file, "\xFE\xFF"))
		name = *bytes == '\xFF' ? "UTF-16LE" : "UTF-16BE";
	else if (starts_with(file, UTF8_MARK) || name == NULL)
		name = "UTF8";

	if (pg_strcasecmp(name, "UTF-16LE") == 0 || pg_strcasecmp(name, "UTF-16BE") == 0)
	{
		file = decode_utf16(file, name);
		name = "UTF8";
	}
	refuse_binary_file(file);
	return decode_skip_mark(decode_server_encoding(file, encoding_by_name(name)));
}
