/*
 * text.h
 *		A file's text, and the limits on what is read from it.
 */
#ifndef SKU_STORE_TEXT_H
#define SKU_STORE_TEXT_H

#define MEGABYTE (1024 * 1024)
#define DIGITS "0123456789"
#define NO_BREAK_SPACE "\xC2\xA0"
#define UTF8_MARK "\xEF\xBB\xBF"

/* Errors that end the reading of a file */
#define refuse(code, hint, ...)                                                        \
	ereport(ERROR, errcode(code), errmsg(__VA_ARGS__), errhint("%s", hint))
#define refuse_file(...) refuse(ERRCODE_BAD_COPY_FILE_FORMAT, __VA_ARGS__)
#define refuse_size(...) refuse(ERRCODE_PROGRAM_LIMIT_EXCEEDED, __VA_ARGS__)
#define refuse_option(...) refuse(ERRCODE_INVALID_PARAMETER_VALUE, __VA_ARGS__)

/* Valid UTF-8, without a terminator. */
typedef struct FileText
{
	const char *data;
	int len;
} FileText;

/* decode.c */
extern FileText decode_bytes(const char *bytes, int len, const char *encoding);
extern FileText decode_skip_mark(FileText text);

/* text.c: without the white space at both ends, no-break spaces included */
extern FileText text_trim(const char *start, const char *end);

/* text.c: refuses a row or a JSON value that is too large to hold in memory */
extern void text_check_size(int line, int64 bytes);

/* text.c: text from the file, shortened for a message */
extern char *clipped(const char *text);

#endif /* SKU_STORE_TEXT_H */
