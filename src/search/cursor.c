/*
 * cursor.c
 *		A position in a sort, as text that is safe in a URL.
 *
 * A cursor is the hex of: a checksum, the id, a zero byte, and whichever of half, rank
 * and key the sort uses.  The checksum covers the sort too.  It catches accidents and
 * is no secret: a forged cursor only starts the same search elsewhere.
 */
#include "postgres.h"

#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "port/pg_crc32c.h"
#include "utils/builtins.h"

#include "search/page.h"

#define CHECKSUM_BYTES ((int) sizeof(pg_crc32c))

static bool
has_plain_key(const PageSort *sort)
{
	return sort->plain && sort->keyed != NIL;
}

static pg_crc32c
checksum(const PageSort *sort, const StringInfoData *cursor)
{
	pg_crc32c crc;
	ListCell *cell;

	INIT_CRC32C(crc);
	foreach(cell, sort->terms)
	{
		const SortTerm *term = lfirst(cell);

		COMP_CRC32C(crc, term->descending ? "-" : "+", 1);
		COMP_CRC32C(crc, term->path, strlen(term->path) + 1);
	}
	if (has_plain_key(sort))
		COMP_CRC32C(crc, "plain", strlen("plain"));
	COMP_CRC32C(crc, cursor->data + CHECKSUM_BYTES, cursor->len - CHECKSUM_BYTES);
	FIN_CRC32C(crc);
	return pg_hton32(crc);
}

text *
cursor_encode(const PageSort *sort, const Position *position)
{
	StringInfoData bytes;
	pg_crc32c crc;
	char *hex;

	initStringInfo(&bytes);
	appendStringInfoSpaces(&bytes, CHECKSUM_BYTES);
	appendBinaryStringInfo(&bytes, position->id, (int) strlen(position->id) + 1);
	if (sort->halves != NULL)
		pq_sendbyte(&bytes, position->half);
	if (sort->head->kind == SORT_BY_PRICE)
		pq_sendint64(&bytes, position->rank);
	if (has_plain_key(sort))
		pq_sendbyte(&bytes, position->indexed_bytes);
	if (sort->keyed != NIL)
		appendBinaryStringInfo(&bytes, VARDATA(position->key),
							   (int) VARSIZE_ANY_EXHDR(position->key));
	crc = checksum(sort, &bytes);
	memcpy(bytes.data, &crc, CHECKSUM_BYTES);

	hex = palloc(2 * (Size) bytes.len);
	return cstring_to_text_with_len(hex, (int) hex_encode(bytes.data, bytes.len, hex));
}

static bool
read_position(const PageSort *sort, StringInfo bytes, Position *position)
{
	pg_crc32c crc = checksum(sort, bytes);
	int id_len = (int) strlen(bytes->data + CHECKSUM_BYTES);
	bool has_rank = sort->head->kind == SORT_BY_PRICE;
	int key_len;

	position->id = bytes->data + CHECKSUM_BYTES;
	bytes->cursor = CHECKSUM_BYTES + id_len + 1;
	key_len = bytes->len - bytes->cursor - (sort->halves != NULL) -
			  (has_rank ? (int) sizeof(Price) : 0) - has_plain_key(sort);
	if (memcmp(bytes->data, &crc, CHECKSUM_BYTES) != 0 || key_len < 0 ||
		(key_len > 0 && sort->keyed == NIL) ||
		!pg_verifymbstr(position->id, id_len, true))
		return false;

	if (sort->halves != NULL)
		position->half = pq_getmsgbyte(bytes);
	if (has_rank)
		position->rank = pq_getmsgint64(bytes);
	if (has_plain_key(sort))
		position->indexed_bytes = pq_getmsgbyte(bytes);
	position->key = cstring_to_text_with_len(bytes->data + bytes->cursor, key_len);
	return position->half <= 1 && position->rank >= MIN_RANK &&
		   position->rank <= MAX_RANK && position->indexed_bytes <= key_len;
}

Position *
cursor_decode(const PageSort *sort, const char *cursor)
{
	Size len = strlen(cursor);
	StringInfoData bytes = {.data = palloc0(len / 2 + 1)};
	Position *position = palloc0(sizeof(Position));

	if (len % 2 == 0 && strspn(cursor, "0123456789abcdef") == len)
		bytes.len = (int) hex_decode(cursor, len, bytes.data);
	if (bytes.len <= CHECKSUM_BYTES || !read_position(sort, &bytes, position))
		ereport(
			ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("invalid cursor"),
			errdetail("It is damaged, or comes from a search with another sort."),
			errhint(
				sort->plain ?
					"Pass a page's \"next\" unchanged, or nothing for the first page." :
					"Pass the column \"cursor\" of a row unchanged, or NULL for the first page."));
	return position;
}
