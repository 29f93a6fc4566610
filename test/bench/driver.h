/*
 * driver.h
 *		What the benchmark's driver needs of a database.
 */
#ifndef BENCH_DRIVER_H
#define BENCH_DRIVER_H

#include <stdbool.h>
#include <stddef.h>

/* $1 to $6 are up to three pairs of product and SKU; $7 is an order's key. */
#define MAX_LINES 3
#define MAX_PARAMS (2 * MAX_LINES + 1)

typedef struct Backend
{
	/* Connects, and prepares a statement with this many text parameters. */
	void *(*open)(const char *uri, const char *statement, int nparams);

	/* Runs it, and says whether it made a sale.  Any error ends the program. */
	bool (*execute)(void *connection, const char *const *params, bool print);

	/* Runs it on some lines of a file: products to store, or counts to apply. */
	void (*load)(void *connection, const char *lines, size_t length);

	void (*close)(void *connection);
} Backend;

extern const Backend postgres_backend;
extern const Backend mongo_backend;
extern const Backend http_backend; /* which cannot load */

extern void fail(const char *message) __attribute__((noreturn));
extern void *reallocate(void *old, size_t size);

#endif
