/*
 * moment.h
 *		Dates and times as files write them.
 */
#ifndef SKU_STORE_MOMENT_H
#define SKU_STORE_MOMENT_H

#include "datatype/timestamp.h"

/* What a file's dates prove of 01/02/24.  Start from zeros. */
typedef struct DayOrder
{
	bool day_first;
	bool month_first;
} DayOrder;

extern bool moment_is_date(const char *text);
extern void moment_observe(DayOrder *order, const char *text);

/*
 * A date without a time is its day's start, or if "is_end", its end.  For a blank date,
 * that is DT_NOBEGIN or DT_NOEND.  The order of day and month may be in doubt only if
 * either way the date has passed.
 */
extern bool moment_read(const DayOrder *order, const char *text, bool is_end,
						TimestampTz *moment);

extern char *moment_write(TimestampTz moment); /* as ISO 8601, in UTC */

#endif /* SKU_STORE_MOMENT_H */
