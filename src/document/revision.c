/*
 * revision.c
 *		A digest of what an editor can change in a product.
 */
#include "postgres.h"

#include "common/cryptohash.h"
#include "common/sha2.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "document/product.h"

#define REVISION_BYTES 16

static void
check_hashing(pg_cryptohash_ctx *hash, int result)
{
	if (result < 0)
		elog(ERROR, "could not compute SHA-256: %s", pg_cryptohash_error(hash));
}

static void
digest(pg_cryptohash_ctx *hash, const char *data, size_t len)
{
	check_hashing(hash, pg_cryptohash_update(hash, (const uint8 *) data, len));
}

static void
digest_string(pg_cryptohash_ctx *hash, const JsonbValue *string)
{
	char head[16];

	digest(hash, head, snprintf(head, sizeof(head), "s%d:", string->val.string.len));
	digest(hash, JV_BYTES(string));
}

/*
 * Frees the number's text at once, since that of 1e100000 is far larger than its
 * document.
 */
static void
digest_number(pg_cryptohash_ctx *hash, Numeric number)
{
	char *digits = numeric_normalize(number);

	digest(hash, "d", 1);
	digest(hash, digits, strlen(digits));
	digest(hash, ";", 1);
	pfree(digits);
}

/* Equal values give equal text, on any machine, and different values never do. */
static void
digest_canonical(pg_cryptohash_ctx *hash, const JsonbValue *value)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	if (value->type == jbvString)
		digest_string(hash, value);
	else if (value->type == jbvNumeric)
		digest_number(hash, value->val.numeric);
	else if (value->type == jbvBool)
		digest(hash, value->val.boolean ? "t" : "f", 1);
	else if (value->type == jbvNull)
		digest(hash, "n", 1);
	else
	{
		JvScan scan = jv_scan(value);
		JsonbValue key;
		JsonbValue member;

		digest(hash, jv_is_object(value) ? "{" : "[", 1);
		while (jv_next(&scan, &key, &member))
		{
			if (jv_is_object(value))
				digest_string(hash, &key);
			digest_canonical(hash, &member);
		}
		digest(hash, ".", 1);
	}
}

static JsonbValue
without_stock(const JsonbValue *product)
{
	JsonbValue stored_skus = product_skus(product);
	JsonbValue copy = jv_copy_level(product);
	JsonbValue *skus = jv_set(&copy, "skus", jv_copy_level(&stored_skus));

	for (int i = 0; i < jv_length(skus); i++)
	{
		JsonbValue *sku = jv_edit_element(skus, i);
		Sku fields = sku_read(sku);

		/*
		 * Selling out must not change the revision, so hash a tracked SKU as if it had
		 * stock.
		 */
		if (fields.stock != STOCK_UNTRACKED)
			fields.status = status_following(fields.status, 1);
		*sku = jv_copy_level(sku);
		jv_remove(sku, "stock");
		jv_remove(sku, STATE_FIELD);
		jv_set(sku, "status", jv_string(status_name(fields.status)));
	}
	return copy;
}

char *
product_revision(const JsonbValue *product)
{
	char *revision = palloc0(2 * REVISION_BYTES + 1);
	uint8 digest[PG_SHA256_DIGEST_LENGTH];
	JsonbValue edited = without_stock(product);
	pg_cryptohash_ctx *hash = pg_cryptohash_create(PG_SHA256);

	check_hashing(hash, pg_cryptohash_init(hash));
	digest_canonical(hash, &edited);
	check_hashing(hash, pg_cryptohash_final(hash, digest, sizeof(digest)));
	pg_cryptohash_free(hash);

	hex_encode((char *) digest, REVISION_BYTES, revision);
	return revision;
}
