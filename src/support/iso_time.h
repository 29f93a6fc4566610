/*
 * iso_time.h
 *		Times in documents.
 */
#ifndef SKU_STORE_ISO_TIME_H
#define SKU_STORE_ISO_TIME_H

#include "datatype/timestamp.h"

/* Reads "2027-01-01T08:00:00.5+08:00" and its shorter forms.  It must have a zone. */
extern bool iso_time_parse(const char *text, int len, TimestampTz *result);

#endif /* SKU_STORE_ISO_TIME_H */
