/*
 * driver_http.c
 *		The driver's Meilisearch side.  A statement is a path, a space and a body.
 *
 * A request is one write on a kept connection, so that the client costs no more than
 * libpq does.  The URI is http://127.0.0.1:PORT.
 */
#define _GNU_SOURCE

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "driver.h"

#define LENGTH_HEADER "\r\ncontent-length:"

typedef struct Connection
{
	int socket;
	char *request;
	char response[1 << 20];
} Connection;

static void *
http_open(const char *uri, const char *statement, int nparams __attribute__((unused)))
{
	Connection *connection = reallocate(NULL, sizeof(Connection));
	const char *body = strchr(statement, ' ');
	struct sockaddr_in server = {
		.sin_family = AF_INET,
		.sin_port = htons((uint16_t) strtol(strrchr(uri, ':') + 1, NULL, 10)),
		.sin_addr = {htonl(INADDR_LOOPBACK)}};

	connection->socket = socket(AF_INET, SOCK_STREAM, 0);
	if (connection->socket < 0 ||
		connect(connection->socket, (struct sockaddr *) &server, sizeof(server)) != 0)
		fail("cannot connect");
	setsockopt(connection->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
	if (body == NULL ||
		asprintf(&connection->request,
				 "POST %.*s HTTP/1.1\r\nHost: localhost\r\n"
				 "Content-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
				 (int) (body - statement), statement, strlen(body), body) < 0)
		fail("a statement is a path and a body");
	return connection;
}

/* The body, once the response is whole; and until then NULL. */
static const char *
whole_body(const char *response)
{
	const char *end = strstr(response, "\r\n\r\n");
	const char *length = end != NULL ? strcasestr(response, LENGTH_HEADER) : NULL;

	if (end == NULL)
		return NULL;
	if (length == NULL ||
		strncmp(response, "HTTP/1.1 200", strlen("HTTP/1.1 200")) != 0)
		fail(response);
	return strlen(end + 4) >= strtoul(length + strlen(LENGTH_HEADER), NULL, 10) ?
			   end + 4 :
			   NULL;
}

static bool
http_execute(void *opened, const char *const *params __attribute__((unused)),
			 bool print)
{
	Connection *connection = opened;
	size_t length = strlen(connection->request);
	const char *body = NULL;

	if (write(connection->socket, connection->request, length) != (ssize_t) length)
		fail("cannot send the request");
	for (size_t received = 0; body == NULL; body = whole_body(connection->response))
	{
		ssize_t more = read(connection->socket, connection->response + received,
							sizeof(connection->response) - 1 - received);

		if (more <= 0)
			fail("the response is cut short, or too long");
		received += more;
		connection->response[received] = '\0';
	}
	if (print)
		puts(body);
	return false;
}

static void
http_close(void *opened)
{
	Connection *connection = opened;

	close(connection->socket);
	free(connection->request);
	free(connection);
}

const Backend http_backend = {http_open, http_execute, NULL, http_close};
