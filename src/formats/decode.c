/*
 * decode.c
 *		From a file's bytes to UTF-8.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "formats/text.h"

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

static pg_wchar
utf16_unit(const char *bytes, bool big_endian)
{
	const unsigned char *pair = (const unsigned char *) bytes;

	return big_endian ? pair[0] << 8 | pair[1] : pair[1] << 8 | pair[0];
}

/* PostgreSQL has no conversion from UTF-16, which is what Excel calls Unicode. */
static FileText
decode_utf16(FileText file, bool big_endian)
{
	char *utf8 = palloc((Size) file.len / 2 * 3 + 1);
	int len = 0;

	for (int i = 0; i < file.len; i += 2)
	{
		pg_wchar c = i + 1 < file.len ? utf16_unit(file.data + i, big_endian) : 0;

		CHECK_FOR_INTERRUPTS();
		if (is_utf16_surrogate_first(c) && i + 3 < file.len &&
			is_utf16_surrogate_second(utf16_unit(file.data + i + 2, big_endian)))
		{
			i += 2;
			c = surrogate_pair_to_codepoint(c, utf16_unit(file.data + i, big_endian));
		}
		if (c == 0 || is_utf16_surrogate_first(c) || is_utf16_surrogate_second(c))
			ereport(ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
					errmsg("line %d of the file is not valid UTF-16 text",
						   line_at(utf8, len)),
					errhint("Save the file as UTF-8."));
		unicode_to_utf8(c, (unsigned char *) utf8 + len);
		len += pg_utf_mblen((unsigned char *) utf8 + len);
	}
	return (FileText){utf8, len};
}

static FileText
decode_server_encoding(FileText file, int encoding)
{
	int valid = pg_encoding_verifymbstr(encoding, file.data, file.len);
	char *utf8;

	if (valid < file.len && file.data[valid] == '\0')
		ereport(
			ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
			errmsg("line %d of the file has a zero byte", line_at(file.data, valid)),
			errhint("Text cannot hold one. Remove it, or save the file as UTF-8."));
	if (valid < file.len)
		ereport(
			ERROR, errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
			errmsg("line %d of the file is not valid in encoding \"%s\"",
				   line_at(file.data, valid), pg_encoding_to_char(encoding)),
			errhint(
				"Name the file's encoding, as in {\"encoding\": \"WIN1252\"} or {\"encoding\": \"GB18030\"}."));
	if (encoding == PG_UTF8)
		return file;

	utf8 = pg_any_to_server(file.data, file.len, encoding);
	return utf8 == file.data ? file : (FileText){utf8, (int) strlen(utf8)};
}

/* The server's number for the encoding; -1 for UTF-16. */
static int
encoding_by_name(const char *name)
{
	int encoding = pg_char_to_encoding(name);

	if (pg_strncasecmp(name, "utf-16", 6) == 0 || pg_strncasecmp(name, "utf16", 5) == 0)
		return -1;
	if (encoding < 0 && pg_strncasecmp(name, "cp", 2) == 0)
		encoding = pg_char_to_encoding(psprintf("win%s", name + 2));
	if (encoding < 0)
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			errmsg("unknown encoding \"%s\"", clipped(name)),
			errhint(
				"Use one of PostgreSQL's names, such as UTF8, WIN1252, GB18030 or SJIS."));
	return encoding;
}

static void
refuse_packed_file(FileText file)
{
	if (starts_with(file, "PK\x03\x04") || starts_with(file, "\xD0\xCF\x11\xE0") ||
		starts_with(file, "\x1F\x8B"))
		ereport(ERROR, errcode(ERRCODE_BAD_COPY_FILE_FORMAT),
				errmsg("the file is a workbook or an archive, not text"),
				errhint("Save the sheet as CSV, or unpack the archive."));
}

/* Goes by the byte-order mark; or else by the encoding's name; or else guesses. */
static bool
is_big_endian(FileText file, const char *name)
{
	const char *suffix = name != NULL ? name + strlen(name) - 2 : "";

	if (starts_with(file, "\xFE\xFF") || starts_with(file, "\xFF\xFE"))
		return file.data[0] == '\xFE';
	if (pg_strcasecmp(suffix, "be") == 0 || pg_strcasecmp(suffix, "le") == 0)
		return pg_strcasecmp(suffix, "be") == 0;
	return file.len > 1 && file.data[0] == '\0';
}

/* A byte-order mark overrules the named encoding. */
FileText
decode_bytes(const char *bytes, int len, const char *encoding_name)
{
	FileText file = {bytes, len};
	int encoding = encoding_name != NULL ? encoding_by_name(encoding_name) : PG_UTF8;

	refuse_packed_file(file);
	if (starts_with(file, UTF8_MARK))
		return decode_skip_mark(decode_server_encoding(file, PG_UTF8));
	if (encoding < 0 || starts_with(file, "\xFE\xFF") ||
		starts_with(file, "\xFF\xFE") ||
		(len > 1 && (bytes[0] == '\0' || bytes[1] == '\0')))
		return decode_skip_mark(decode_utf16(file, is_big_endian(file, encoding_name)));
	return decode_skip_mark(decode_server_encoding(file, encoding));
}
