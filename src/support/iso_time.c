/*
 * iso_time.c
 *		Times in documents.
 *
 * PostgreSQL's own reader depends on the session's settings and on the clock, which
 * nothing that goes into an index may do.
 */
#include "postgres.h"

#include "utils/datetime.h"

#include "support/iso_time.h"

typedef struct Cursor
{
	const char *next;
	const char *end;
} Cursor;

static bool
take(Cursor *cursor, char wanted)
{
	if (cursor->next == cursor->end || *cursor->next != wanted)
		return false;
	cursor->next++;
	return true;
}

static bool
take_number(Cursor *cursor, int digits, int least, int most, int *number)
{
	if (cursor->end - cursor->next < digits)
		return false;
	*number = 0;
	for (int i = 0; i < digits; i++)
	{
		if (!isdigit((unsigned char) cursor->next[i]))
			return false;
		*number = *number * 10 + cursor->next[i] - '0';
	}
	cursor->next += digits;
	return *number >= least && *number <= most;
}

static bool
take_date(Cursor *cursor, struct pg_tm *tm)
{
	return take_number(cursor, 4, 1, 9999, &tm->tm_year) && take(cursor, '-') &&
		   take_number(cursor, 2, 1, MONTHS_PER_YEAR, &tm->tm_mon) &&
		   take(cursor, '-') &&
		   take_number(cursor, 2, 1, day_tab[isleap(tm->tm_year)][tm->tm_mon - 1],
					   &tm->tm_mday);
}

/* Digits beyond the microsecond are passed over. */
static bool
take_time(Cursor *cursor, struct pg_tm *tm, fsec_t *fraction)
{
	int unit = USECS_PER_SEC;
	int digit;

	if (!take_number(cursor, 2, 0, HOURS_PER_DAY - 1, &tm->tm_hour) ||
		!take(cursor, ':') ||
		!take_number(cursor, 2, 0, MINS_PER_HOUR - 1, &tm->tm_min))
		return false;
	if (!take(cursor, ':'))
		return true;
	if (!take_number(cursor, 2, 0, SECS_PER_MINUTE - 1, &tm->tm_sec))
		return false;
	if (!take(cursor, '.'))
		return true;
	while (take_number(cursor, 1, 0, 9, &digit))
	{
		unit /= 10;
		*fraction += digit * unit;
	}
	return unit < USECS_PER_SEC;
}

static bool
take_zone(Cursor *cursor, int *seconds_west)
{
	bool is_east = take(cursor, '+');
	int hours;
	int minutes = 0;

	if (!is_east && !take(cursor, '-'))
		return take(cursor, 'Z');
	if (!take_number(cursor, 2, 0, MAX_TZDISP_HOUR, &hours) ||
		((take(cursor, ':') || cursor->next < cursor->end) &&
		 !take_number(cursor, 2, 0, MINS_PER_HOUR - 1, &minutes)))
		return false;
	*seconds_west =
		(hours * SECS_PER_HOUR + minutes * SECS_PER_MINUTE) * (is_east ? -1 : 1);
	return true;
}

bool
iso_time_parse(const char *text, int len, TimestampTz *result)
{
	Cursor cursor = {text, text + len};
	struct pg_tm tm = {0};
	fsec_t fraction = 0;
	int zone = 0;

	return take_date(&cursor, &tm) && (take(&cursor, 'T') || take(&cursor, ' ')) &&
		   take_time(&cursor, &tm, &fraction) && take_zone(&cursor, &zone) &&
		   cursor.next == cursor.end && tm2timestamp(&tm, fraction, &zone, result) == 0;
}
