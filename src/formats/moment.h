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

extern void moment_observe(DayOrder *order, const char *text);

/*
 * The earliest and the latest moment that the text can mean, which differ while the
 * order is in doubt.  A date without a time is its day's start, or if "is_end", its
 * end.
 */
extern bool moment_read(const DayOrder *order, const char *text, bool is_end,
						TimestampTz *earliest, TimestampTz *latest);

#endif /* SKU_STORE_MOMENT_H */
