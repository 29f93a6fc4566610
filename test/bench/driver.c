/*
 * driver.c
 *		Sends statements to a peer, over and over, and times them.
 *
 *	driver run URI CLIENTS SECONDS CALLS RATE SEED KEYS (TIMES LINES STATEMENT)...
 *		A call runs each STATEMENT so many TIMES, with LINES lines of the file KEYS,
 *		which are "product<tab>sku".  It draws them at random for SECONDS or, if that
 *		is 0, takes them in turn for CALLS.  With LINES -1 a statement gets the
 *		parameters of the one before.  A client makes at most RATE calls a second,
 *		unless that is 0.  Prints the figures as JSON.
 *	driver ask URI STATEMENT [PARAMETER...]
 *		Prints the answer.
 *	driver load URI STATEMENT FILE PART_BYTES
 *		Sends a file of lines in parts, and prints the seconds that it took.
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
#define MAX_STEPS 8
#define SAME_LINES (-1)

typedef struct Key
{
	const char *product;
	const char *sku;
} Key;

typedef struct Step
{
	int times;
	int lines;
	const char *statement;
} Step;

typedef struct Run
{
	const Backend *backend;
	Key *keys;
	size_t nkeys;
	bool keys_in_turn;
	Step steps[MAX_STEPS];
	int nsteps;
	long calls_per_client;
	double rate;
	double timed_from;
	double until;
} Run;

typedef struct Client
{
	const Run *run;
	pthread_t thread;
	void *connections[MAX_STEPS];
	unsigned short random[3];
	size_t next_key;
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

static Key
draw_key(Client *client)
{
	const Run *run = client->run;

	if (run->keys_in_turn)
		return run->keys[client->next_key++ % run->nkeys];
	return run->keys[(size_t) (erand48(client->random) * (double) run->nkeys)];
}

/* Distinct products in id order, so that no peer need sort to avoid deadlocks. */
static void
draw_lines(Client *client, int wanted, const char **params)
{
	Key lines[MAX_LINES];
	int count = 0;

	while (count < wanted)
	{
		Key key = draw_key(client);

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

/* Says whether the last statement made a sale. */
static bool
make_call(Client *client, const char **params)
{
	const Run *run = client->run;
	bool sold = false;

	for (int step = 0; step < run->nsteps; step++)
	{
		for (int i = 0; i < run->steps[step].times; i++)
		{
			draw_lines(client, run->steps[step].lines, params);
			sold = run->backend->execute(client->connections[step], params, false);
		}
	}
	return sold;
}

static void
sleep_until(double time)
{
	double seconds = time - now();

	if (seconds > 0)
		usleep((useconds_t) (1e6 * seconds));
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
	double began = now();
	double end = began;

	params[MAX_PARAMS - 1] = order_key;
	while (client->calls < run->calls_per_client &&
		   (end < run->until || client->ntimed == 0))
	{
		double start;

		if (run->rate > 0)
			sleep_until(began + (double) client->calls / run->rate);
		snprintf(order_key + prefix, sizeof(order_key) - prefix, "%ld",
				 client->calls++);
		start = now();
		client->sales += make_call(client, params);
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

static void
read_steps(Run *run, char **args)
{
	for (; *args != NULL; args += 3)
	{
		Step step = {(int) number(args[0]), (int) number(args[1]), args[2]};

		if (run->nsteps == MAX_STEPS || step.lines < SAME_LINES ||
			step.lines > MAX_LINES)
			fail("there are too many statements or lines");
		run->steps[run->nsteps++] = step;
	}
}

/* "args" start at CLIENTS. */
static void
command_run(const Backend *backend, const char *uri, char **args)
{
	int nclients = (int) number(args[0]);
	double seconds = number(args[1]);
	long calls = (long) number(args[2]);
	Run run = {
		.backend = backend, .keys_in_turn = seconds == 0, .rate = number(args[3])};
	Client *clients;

	read_keys(&run, args[5]);
	read_steps(&run, args + 6);
	if (nclients < 1 || run.nkeys == 0)
		fail("there are no clients or no keys");
	run.calls_per_client = seconds > 0 ? INT32_MAX : calls / nclients;
	clients = reallocate(NULL, nclients * sizeof(Client));
	for (int i = 0; i < nclients; i++)
	{
		clients[i] = (Client){.run = &run,
							  .random = {0x330E, i, (int) number(args[4])},
							  .next_key = i * run.calls_per_client};
		for (int step = 0; step < run.nsteps; step++)
		{
			int lines = run.steps[step].lines;
			int nparams = lines > 1 || lines == SAME_LINES ? MAX_PARAMS : 2 * lines;

			clients[i].connections[step] =
				backend->open(uri, run.steps[step].statement, nparams);
		}
	}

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
		for (int step = 0; step < run.nsteps; step++)
			backend->close(clients[i].connections[step]);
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
	double start = now();

	while (left > 0)
	{
		size_t length = left < limit ? left : limit;

		while (text[length - 1] != '\n')
			length++;
		backend->load(connection, text, length);
		text += length;
		left -= length;
	}
	printf("%f\n", now() - start);
}

int
main(int argc, char **argv)
{
	const Backend *backend;
	void *connection;

	if (argc < 4)
		fail("see driver.c for usage");
	backend = strncmp(argv[2], "mongodb:", 8) == 0 ? &mongo_backend :
			  strncmp(argv[2], "http:", 5) == 0	   ? &http_backend :
													 &postgres_backend;

	if (strcmp(argv[1], "run") == 0 && argc >= 12 && argc % 3 == 0)
	{
		command_run(backend, argv[2], argv + 3);
		return 0;
	}
	if (strcmp(argv[1], "ask") == 0 && argc <= 4 + MAX_PARAMS)
	{
		connection = backend->open(argv[2], argv[3], argc - 4);
		backend->execute(connection, (const char *const *) argv + 4, true);
	}
	else if (strcmp(argv[1], "load") == 0 && backend->load != NULL && argc == 6 &&
			 number(argv[5]) >= 1)
	{
		connection = backend->open(argv[2], argv[3], 1);
		load_in_parts(backend, connection, argv[4], (size_t) number(argv[5]));
	}
	else
		fail("see driver.c for usage");
	backend->close(connection);
	return 0;
}
