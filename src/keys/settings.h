/*
 * settings.h
 *		A catalog's format number, and the options that are plain values.
 */
#ifndef SKU_STORE_SETTINGS_H
#define SKU_STORE_SETTINGS_H

#include "utils/relcache.h"

#include "document/options.h"

/* Versions 1.0 and 1.1 stored no number, which counts as 1. */
#define CATALOG_FORMAT 2

/* When the units of a placed or confirmed order leave the shelf */
typedef enum Shipping
{
	SHIPPING_UNDECIDED,
	SHIPPING_REPORTED,
	SHIPPING_AT_SALE
} Shipping;

/* A setting is a member here, and a row and a default in settings.c. */
typedef struct Settings
{
	int format;
	Jsonb *stored;		  /* an object, without the defaults */
	List *listing_fields; /* of char * */
	Shipping shipping;
	List *locations; /* of char * */

	/* No setting, but forgotten with them when the table is altered or analysed. */
	bool is_data_checked;
} Settings;

/* All that configure_catalog() takes.  It fills a Settings. */
extern const OptionTable catalog_option_table;

/*
 * Of a catalog, a partition or a shard.  This is one look-up in a hash table, and the
 * result lasts to the end of the transaction.
 */
extern const Settings *settings_of(Relation table);

/* Whether a CHECK constraint's expression is the one that holds the settings. */
extern bool settings_are_in(const Node *check);

#endif /* SKU_STORE_SETTINGS_H */
