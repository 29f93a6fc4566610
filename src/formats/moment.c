/*
 * moment.c
 *		Dates and times as files write them.
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "common/string.h"
#include "utils/datetime.h"
#include "utils/json.h"

#include "formats/moment.h"
#include "formats/text.h"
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

/* Returns what follows the date's three numbers, or NULL. */
static const char *
take_parts(const char *text, int *parts)
{
	static const char *const endings[DATE_PARTS] = {"年", "月", "日"};

	for (int i = 0; i < DATE_PARTS; i++)
	{
		size_t digits = strspn(text, DIGITS);

		if (digits == 0 || digits > MAX_PART_DIGITS)
			return NULL;
		parts[i] = strtoint(text, NULL, 10);
		text += digits;
		if (strncmp(text, endings[i], strlen(endings[i])) == 0)
			text += strlen(endings[i]);
		else if (i < DATE_PARTS - 1 &&
				 (*text == '\0' || strchr("-/.", *text++) == NULL))
			return NULL;
	}
	return text;
}

void
moment_observe(DayOrder *order, const char *text)
{
	int parts[DATE_PARTS];

	if (strspn(text, DIGITS) == MAX_PART_DIGITS || take_parts(text, parts) == NULL)
		return;
	order->day_first |= parts[0] > MONTHS_PER_YEAR;
	order->month_first |= parts[1] > MONTHS_PER_YEAR;
}

/* The earliest and the latest moment that the text can mean. */
static bool
read_bounds(const DayOrder *order, const char *text, bool is_end, TimestampTz *earliest,
			TimestampTz *latest)
{
	size_t digits = strspn(text, DIGITS);
	int parts[DATE_PARTS];
	const char *time = take_parts(text, parts);

	if (time == NULL)
		return false;
	if (*time == '\0' && is_end)
		time = " 24:00";

	*earliest = DT_NOEND;
	*latest = DT_NOBEGIN;
	if (digits == MAX_PART_DIGITS)
		add_reading(parts[0], parts[1], parts[2], time, earliest, latest);
	else
	{
		int year = parts[2] < 100 ? 2000 + parts[2] : parts[2];

		/* 27-03-15 may be ISO's order too. */
		if (parts[2] < 100 && digits == 2 && strchr("./", text[digits]) == NULL)
			add_reading(2000 + parts[0], parts[1], parts[2], time, earliest, latest);

		/* Those who write points put the day first. */
		if (order->month_first || (!order->day_first && text[digits] != '.'))
			add_reading(year, parts[0], parts[1], time, earliest, latest);
		if (order->day_first || !order->month_first)
			add_reading(year, parts[1], parts[0], time, earliest, latest);
	}
	return *earliest <= *latest;
}

bool
moment_read(const DayOrder *order, const char *text, bool is_end, TimestampTz *moment)
{
	TimestampTz earliest;
	TimestampTz latest;

	*moment = is_end ? DT_NOEND : DT_NOBEGIN;
	if (*text == '\0' || strncmp(text, "0000-00-00", strlen("0000-00-00")) == 0)
		return true;
	if (!read_bounds(order, text, is_end, &earliest, &latest) ||
		(earliest != latest && latest > GetCurrentStatementStartTimestamp()))
		return false;
	if (is_end || earliest == latest)
		*moment = latest;
	return true;
}

bool
moment_is_date(const char *text)
{
	TimestampTz bounds[2];

	return read_bounds(&(DayOrder){0}, text, false, &bounds[0], &bounds[1]);
}

char *
moment_write(TimestampTz moment)
{
	return psprintf(
		"%sZ", JsonEncodeDateTime(NULL, TimestampGetDatum(moment), TIMESTAMPOID, NULL));
}
