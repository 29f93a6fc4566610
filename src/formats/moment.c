/*
 * moment.c
 *		Dates and times as files write them.
 */
#include "postgres.h"

#include "common/string.h"
#include "utils/datetime.h"

#include "formats/moment.h"
#include "support/compat.h"

#define DATE_PARTS 3
#define MAX_PART_DIGITS 4

/* Widens the range by the moment, if there is such a date. */
static void
add_reading(int year, int month, int day, const char *time, TimestampTz *earliest,
			TimestampTz *latest)
{
	char buffer[MAXDATELEN + MAXDATEFIELDS];
	char *fields[MAXDATEFIELDS];
	int types[MAXDATEFIELDS];
	int count;
	int kind;
	int zone;
	struct pg_tm tm;
	fsec_t fraction;
	TimestampTz moment;

	if (ParseDateTime(psprintf("%04d-%02d-%02d%s", year, month, day, time), buffer,
					  sizeof(buffer), fields, types, MAXDATEFIELDS, &count) != 0 ||
		compat_decode_datetime(fields, types, count, &kind, &tm, &fraction, &zone) !=
			0 ||
		kind != DTK_DATE || tm2timestamp(&tm, fraction, &zone, &moment) != 0)
		return;
	*earliest = Min(*earliest, moment);
	*latest = Max(*latest, moment);
}

bool
moment_read(const char *text, bool is_end, TimestampTz *earliest, TimestampTz *latest)
{
	bool year_first = strspn(text, "0123456789") == MAX_PART_DIGITS;
	int parts[DATE_PARTS];

	for (int i = 0; i < DATE_PARTS; i++)
	{
		size_t digits;

		if (i > 0 && (*text == '\0' || strchr("-/.", *text++) == NULL))
			return false;
		digits = strspn(text, "0123456789");
		if (digits == 0 || digits > MAX_PART_DIGITS)
			return false;
		parts[i] = strtoint(text, NULL, 10);
		text += digits;
	}
	if (*text == '\0' && is_end)
		text = " 24:00";

	*earliest = DT_NOEND;
	*latest = DT_NOBEGIN;
	if (year_first)
		add_reading(parts[0], parts[1], parts[2], text, earliest, latest);
	else
	{
		int year = parts[2] < 100 ? 2000 + parts[2] : parts[2];

		add_reading(year, parts[0], parts[1], text, earliest, latest);
		add_reading(year, parts[1], parts[0], text, earliest, latest);
	}
	return *earliest <= *latest;
}
