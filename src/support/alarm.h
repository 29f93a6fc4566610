/*
 * alarm.h
 *		When the clock must next visit each database.
 */
#ifndef SKU_STORE_ALARM_H
#define SKU_STORE_ALARM_H

#include "utils/timestamp.h"

/* The least time between two visits, which lets a busy shop's work gather. */
#define ALARM_GAP_MS 1000

/* How long the clock leaves alone what has failed. */
#define ALARM_RETRY_MS 10000

typedef struct Alarm
{
	Oid database;
	Oid tablespace;
	TimestampTz due;
	bool is_visited; /* a worker is at it */
} Alarm;

/* sku_store.clock */
extern bool clock_is_on;
extern void alarm_define_setting(void);

/* Something in this database is due then, if the transaction commits. */
extern void alarm_set(TimestampTz due);

/* For every call, since a restart forgets all alarms. */
extern void alarm_note_call(void);

/* Asks for a visit soon; false if no worker can be had. */
extern bool alarm_ask_for_visit(void);

/* For the worker: sleeps until a visit is its to make; false if it is not needed. */
extern bool alarm_await(Alarm *visit);

/* For the worker: false if it must be restarted, since no other can follow it. */
extern bool alarm_end_visit(TimestampTz next);

static inline TimestampTz
alarm_after(int milliseconds)
{
	return TimestampTzPlusMilliseconds(GetCurrentTimestamp(), milliseconds);
}

#endif /* SKU_STORE_ALARM_H */
