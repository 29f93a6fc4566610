/*
 * report.h
 *		What an import tells its caller.
 */
#ifndef SKU_STORE_REPORT_H
#define SKU_STORE_REPORT_H

#include "nodes/pg_list.h"

#include "document/product.h"
#include "formats/text.h"
#include "support/string_map.h"

/* Where in the file something is. */
typedef struct Origin
{
	int line;
	const char *product; /* or NULL */
} Origin;

typedef struct Remarks
{
	List *listed;
	int64 count; /* with those that found no room in the list */
} Remarks;

typedef struct Report
{
	MemoryContext context;
	const char *format;
	int64 products;
	int64 skus;
	int64 created;
	int64 updated;
	int64 unchanged;
	int64 skipped;
	int64 removed_skus;
	Remarks errors;
	Remarks warnings;
	Remarks changes;
	bool lists_changes;
	StringMap *said_once;
	JsonbValue fields; /* the mapping */
	JsonbValue unread;
	const char *advice; /* for the hint of the error, or NULL */
} Report;

extern void report_init(Report *report);
extern void report_error(Report *report, Origin origin, const char *message,
						 const char *hint);
extern void report_warning(Report *report, Origin origin, const char *format, ...)
	pg_attribute_printf(3, 4);
extern void report_change(Report *report, Origin origin, const char *format, ...)
	pg_attribute_printf(3, 4);

/* A warning about the whole file, listed where it first applies. */
extern void report_once(Report *report, int line, const char *format, ...)
	pg_attribute_printf(3, 4);

pg_noreturn extern void report_raise(Report *report);
extern Jsonb *report_to_jsonb(Report *report);

/* Sets the char pointer "result" to a printf-like function's formatted arguments. */
#define FORMAT_ARGUMENTS(result, format)                                               \
	do                                                                                 \
	{                                                                                  \
		StringInfoData buffer_;                                                        \
		int needed_ = 0;                                                               \
		initStringInfo(&buffer_);                                                      \
		do                                                                             \
		{                                                                              \
			va_list arguments_;                                                        \
			enlargeStringInfo(&buffer_, needed_);                                      \
			va_start(arguments_, format);                                              \
			needed_ = appendStringInfoVA(&buffer_, format, arguments_);                \
			va_end(arguments_);                                                        \
		} while (needed_ != 0);                                                        \
		(result) = buffer_.data;                                                       \
	} while (0)

#endif /* SKU_STORE_REPORT_H */
