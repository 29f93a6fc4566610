/*
 * driver.c
 *		Sends one statement to PostgreSQL or MongoDB, over and over, and times it.
 *
 *	driver run URI STATEMENT CLIENTS SECONDS CALLS SEED LINES KEYS
 *		Stops after SECONDS or CALLS, and prints its figures as JSON.  Each call gets
 *		LINES random lines of the file KEYS, which are "product<tab>sku".
 *	driver ask URI STATEMENT [PARAMETER...]
 *		Prints the answer.
 *	driver load URI STATEMENT FILE PART_BYTES
 *		Sends a file of JSON Lines in parts.
 */
#include <fcntl.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "driver.h"

/* A run starts with this share of its time again, untimed, to fill caches. */
#define WARM_UP_SHARE 0.15

typedef struct Key
{
	const char *product;
	const char *sku;
} Key;

typedef struct Run
{
	const Backend *backend;
	Key *keys;
	size_t nkeys;
	int lines;
	long calls_per_client;
	double timed_from;
	double until;
} Run;

typedef struct Client
{
	const Run *run;
	pthread_t thread;
	void *connection;
	unsigned short random[3];
	long calls;
	long sales;
	double *latencies;
	size_t ntimed;
	double rate;
} Client;

void
fail(const char *message)
{
	fprintf(stderr, "driver: %s\n", message);
	_exit(1);
}

void *
reallocate(void *old, size_t size)
{
	void *memory = realloc(old, size);

	if (memory == NULL)
		fail("out of memory");
	return memory;
}

static double
now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (double) time.tv_sec + (double) time.tv_nsec / 1e9;
}

static double
number(const char *text)
{
	char *end;
	double value = strtod(text, &end);

	if (end == text || *end != '\0')
		fail("an argument is not a number");
	return value;
}

static char *
map_file(const char *path, size_t *length)
{
	int file = open(path, O_RDONLY);
	struct stat status;
	char *text;

	if (file < 0 || fstat(file, &status) != 0)
		fail("cannot open the input file");
	*length = status.st_size;
	text = mmap(NULL, *length, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
	if (text == MAP_FAILED || text[*length - 1] != '\n')
		fail("the input file is not made of lines");
	close(file);
	return text;
}

/* Makes room for item number "count" of an array that grows by doubling. */
static void *
grow(void *array, size_t count, size_t item_size)
{
	if ((count & (count - 1)) != 0)
		return array;
	return reallocate(array, (2 * count + 1) * item_size);
}

static void
read_keys(Run *run, const char *path)
{
	size_t length;
	char *text = map_file(path, &length);
	const char *end = text + length;

	while (text != NULL && text < end)
	{
		run->keys = grow(run->keys, run->nkeys, sizeof(Key));
		run->keys[run->nkeys].product = strsep(&text, "\t");
		run->keys[run->nkeys++].sku = strsep(&text, "\n");
	}
}

static int
compare_keys(const void *a, const void *b)
{
	return strcmp(((const Key *) a)->product, ((const Key *) b)->product);
}

static int
compare_doubles(const void *a, const void *b)
{
	double difference = *(const double *) a - *(const double *) b;

	return (difference > 0) - (difference < 0);
}

/* Distinct products in id order, so that no peer need sort to avoid deadlocks. */
static void
draw_lines(Client *client, const char **params)
{
	const Run *run = client->run;
	Key lines[MAX_LINES];
	int count = 0;

	while (count < run->lines)
	{
		Key key = run->keys[(size_t) (erand48(client->random) * (double) run->nkeys)];

		if (bsearch(&key, lines, count, sizeof(Key), compare_keys) != NULL)
			continue;
		lines[count++] = key;
		qsort(lines, count, sizeof(Key), compare_keys);
	}
	for (int i = 0; i < count; i++)
	{
		params[2 * i] = lines[i].product;
		params[2 * i + 1] = lines[i].sku;
	}
}

static void *
run_client(void *argument)
{
	Client *client = argument;
	const Run *run = client->run;
	const char *params[MAX_PARAMS];
	char order_key[64];
	int prefix = snprintf(order_key, sizeof(order_key), "order-%d-%d-",
						  client->random[2], client->random[1]);
	double first = 0;
	double end = now();

	params[MAX_PARAMS - 1] = order_key;
	while (client->calls < run->calls_per_client &&
		   (end < run->until || client->ntimed == 0))
	{
		double start;

		draw_lines(client, params);
		snprintf(order_key + prefix, sizeof(order_key) - prefix, "%ld",
				 client->calls++);
		start = now();
		client->sales += run->backend->execute(client->connection, params, false);
		end = now();
		if (start < run->timed_from)
			continue;
		if (client->ntimed == 0)
			first = start;
		client->latencies = grow(client->latencies, client->ntimed, sizeof(double));
		client->latencies[client->ntimed++] = end - start;
	}
	client->rate = (double) client->ntimed / (end - first);
	return NULL;
}

static void
print_figures(const Client *clients, int nclients)
{
	double *latencies = NULL;
	size_t count = 0;
	long calls = 0;
	long sales = 0;
	double rate = 0;

	for (const Client *client = clients; client < clients + nclients; client++)
	{
		latencies = reallocate(latencies, (count + client->ntimed) * sizeof(double));
		memcpy(latencies + count, client->latencies, client->ntimed * sizeof(double));
		count += client->ntimed;
		calls += client->calls;
		sales += client->sales;
		rate += client->rate;
	}
	if (count == 0)
		fail("no call was timed");
	qsort(latencies, count, sizeof(double), compare_doubles);
	printf("{\"calls\": %ld, \"sales\": %ld, \"rate\": %f, "
		   "\"median_ms\": %f, \"p99_ms\": %f}\n",
		   calls, sales, rate, 1000 * latencies[count / 2],
		   1000 * latencies[count * 99 / 100]);
	free(latencies);
}

/* "args" are CLIENTS to KEYS.  With SECONDS 0, it times all of the CALLS. */
static void
command_run(const Backend *backend, const char *uri, const char *statement, char **args)
{
	int nclients = (int) number(args[0]);
	double seconds = number(args[1]);
	long calls = (long) number(args[2]);
	Run run = {.backend = backend, .lines = (int) number(args[4])};
	Client *clients;

	if (nclients < 1 || run.lines < 0 || run.lines > MAX_LINES)
		fail("CLIENTS or LINES is out of range");
	read_keys(&run, args[5]);
	if (run.nkeys == 0)
		fail("there are no keys");
	clients = reallocate(NULL, nclients * sizeof(Client));
	for (int i = 0; i < nclients; i++)
	{
		int nparams = run.lines > 1 ? MAX_PARAMS : 2 * run.lines;

		clients[i] =
			(Client){.run = &run, .random = {0x330E, i, (int) number(args[3])}};
		clients[i].connection = backend->open(uri, statement, nparams);
	}

	run.calls_per_client = seconds > 0 ? INT32_MAX : (calls + nclients - 1) / nclients;
	run.timed_from = now() + seconds * WARM_UP_SHARE;
	run.until = run.timed_from + (seconds > 0 ? seconds : INT32_MAX);
	for (int i = 0; i < nclients; i++)
		if (pthread_create(&clients[i].thread, NULL, run_client, &clients[i]) != 0)
			fail("cannot start a thread");
	for (int i = 0; i < nclients; i++)
		pthread_join(clients[i].thread, NULL);

	print_figures(clients, nclients);
	for (int i = 0; i < nclients; i++)
	{
		backend->close(clients[i].connection);
		free(clients[i].latencies);
	}
	free(clients);
	free(run.keys);
}

static void
load_in_parts(const Backend *backend, void *connection, const char *path, size_t limit)
{
	size_t left;
	const char *text = map_file(path, &left);

	while (left > 0)
	{
		size_t length = left < limit ? left : limit;

		while (text[length - 1] != '\n')
			length++;
		backend->load(connection, text, length);
		text += length;
		left -= length;
	}
}

int
main(int argc, char **argv)
{
	const Backend *backend;
	void *connection;

	if (argc < 4)
		fail("see driver.c for usage");
	backend = strncmp(argv[2], "mongodb:", 8) == 0 ? &mongo_backend : &postgres_backend;

	if (strcmp(argv[1], "run") == 0 && argc == 10)
	{
		command_run(backend, argv[2], argv[3], argv + 4);
		return 0;
	}
	if (strcmp(argv[1], "ask") == 0 && argc <= 4 + MAX_PARAMS)
	{
		connection = backend->open(argv[2], argv[3], argc - 4);
		backend->execute(connection, (const char *const *) argv + 4, true);
	}
	else if (strcmp(argv[1], "load") == 0 && argc == 6 && number(argv[5]) >= 1)
	{
		connection = backend->open(argv[2], argv[3], 1);
		load_in_parts(backend, connection, argv[4], (size_t) number(argv[5]));
	}
	else
		fail("see driver.c for usage");
	backend->close(connection);
	return 0;
}
