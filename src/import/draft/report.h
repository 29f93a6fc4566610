/*
 * report.h
 *		What an import tells its caller.
 */
#ifndef SKU_STORE_REPORT_H
#define SKU_STORE_REPORT_H

#include "miscadmin.h"

#include "document/product.h"
#include "formats/column.h"
#include "formats/text.h"

/* A new struct with those members. */
#define copy_of(type, ...)                                                             \
	((type *) memcpy(palloc(sizeof(type)), &(type){__VA_ARGS__}, sizeof(type)))

typedef struct Remark
{
	int line;
	const char *product; /* or NULL */
	char *message;
	const char *hint; /* or NULL */
	int sequence;
} Remark;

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

/* These free the message. */
extern void report_add(Report *report, Remarks *remarks, Remark remark);
extern void report_add_once(Report *report, int line, char *message);

#define report_warning(report, line, product, ...)                                     \
	report_add(report, &(report)->warnings,                                            \
			   (Remark){line, product, psprintf(__VA_ARGS__)})

#define report_change(draft, line, ...)                                                \
	report_add((draft)->report, &(draft)->report->changes,                             \
			   (Remark){line, (draft)->id, psprintf(__VA_ARGS__)})

/* A warning about the whole file, listed where it first applies. */
#define report_once(report, line, ...)                                                 \
	report_add_once(report, line, psprintf(__VA_ARGS__))

pg_noreturn extern void report_raise(Report *report);
extern Jsonb *report_to_jsonb(Report *report);

#endif /* SKU_STORE_REPORT_H */
