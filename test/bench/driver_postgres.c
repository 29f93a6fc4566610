/*
 * driver_postgres.c
 *		The driver's libpq side.  A statement is SQL; a sale answers "ok" first.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <libpq-fe.h>

#include "driver.h"

#define TEXTOID 25

typedef struct Connection
{
	PGconn *server;
	int nparams;
} Connection;

static PGresult *
checked(const Connection *connection, PGresult *result)
{
	ExecStatusType status = PQresultStatus(result);

	if (status != PGRES_TUPLES_OK && status != PGRES_COMMAND_OK)
		fail(PQerrorMessage(connection->server));
	return result;
}

static void *
postgres_open(const char *uri, const char *statement, int nparams)
{
	Connection *connection = reallocate(NULL, sizeof(Connection));
	Oid types[MAX_PARAMS];

	for (int i = 0; i < MAX_PARAMS; i++)
		types[i] = TEXTOID;
	connection->nparams = nparams;
	connection->server = PQconnectdb(uri);
	if (PQstatus(connection->server) != CONNECTION_OK)
		fail(PQerrorMessage(connection->server));
	PQclear(checked(connection,
					PQprepare(connection->server, "work", statement, nparams, types)));
	return connection;
}

static bool
postgres_execute(void *opened, const char *const *params, bool print)
{
	Connection *connection = opened;
	PGresult *result =
		checked(connection, PQexecPrepared(connection->server, "work",
										   connection->nparams, params, NULL, NULL, 0));
	bool sold = PQntuples(result) == 1 && strcmp(PQgetvalue(result, 0, 0), "ok") == 0;

	for (int row = 0; print && row < PQntuples(result); row++)
		for (int column = 0; column < PQnfields(result); column++)
			printf("%s%c", PQgetvalue(result, row, column),
				   column + 1 < PQnfields(result) ? '\t' : '\n');
	PQclear(result);
	return sold;
}

static void
postgres_load(void *opened, const char *lines, size_t length)
{
	Connection *connection = opened;
	int size = (int) length;
	int binary = 1;

	PQclear(checked(connection, PQexecPrepared(connection->server, "work", 1, &lines,
											   &size, &binary, 0)));
}

static void
postgres_close(void *opened)
{
	PQfinish(((Connection *) opened)->server);
	free(opened);
}

const Backend postgres_backend = {postgres_open, postgres_execute, postgres_load,
								  postgres_close};
