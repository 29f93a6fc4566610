/*
 * word_counts.h
 *		Statistics on the entries of the search box's index.
 */
#ifndef SKU_STORE_WORD_COUNTS_H
#define SKU_STORE_WORD_COUNTS_H

#include "commands/vacuum.h"
#include "tsearch/ts_type.h"
#include "utils/lsyscache.h"

/* Beside that of estimate.c.  It has sorted entries, and their shares of the rows. */
#define STATISTIC_KIND_WORD_COUNTS 17584

/* Fills a slot of the statistics from a shuffled sample of keys. */
extern void word_counts_compute(VacAttrStats *stats, int slot, const Datum *sample,
								int nkeys);

/* The share of the rows that have these entries; 0 if one of them is rare. */
extern double word_counts_share(const AttStatsSlot *counts, TSQuery entries);

#endif /* SKU_STORE_WORD_COUNTS_H */
