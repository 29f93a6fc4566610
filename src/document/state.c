/*
 * state.c
 *		Reading and writing a SKU's field "_sku_store".
 *
 *		{"id": "...", "moves": 12, "held": 2, "on_hand": 9, "elsewhere": [0, 3]}
 *
 * Numbers that are 0 are left out.  "elsewhere" has the locations after the first.  The
 * first has whatever makes the equation hold.  "on_hand" is only for check_catalog(),
 * which tells by it that a stock was changed while the triggers were off.  A stock lies
 * from 0 to MAX_STOCK, and "shortfall" or "surplus" has what goes beyond.
 */
#include "postgres.h"

#include "port/pg_crc32c.h"
#include "utils/builtins.h"

#include "document/state.h"

/* Of an identity's bytes: random ones, a hash of the product's id, and random ones. */
#define RANDOM_BYTES 6
#define HASH_BYTES 3
#define IDENTITY_BYTES (2 * RANDOM_BYTES + HASH_BYTES)

/* Sums of such numbers cannot overflow. */
#define MAX_TERM (INT64CONST(1) << 52)

PG_FUNCTION_INFO_V1(sku_hash_product_id);

static const struct
{
	const char *name;
	size_t offset;
} terms[] = {
	{"held", offsetof(Units, held)},
	{"unshipped", offsetof(Units, unshipped)},
	{"undecided", offsetof(Units, undecided)},
	{"backorder_limit", offsetof(Units, backorder_limit)},
	{"safety_stock", offsetof(Units, safety_stock)},
};

#define TERM(units, i) (*(int64 *) ((char *) (units) + terms[i].offset))

static int64
read_number(const JsonbValue *value)
{
	int64 number;

	if (value->type != jbvNumeric || !number_to_integer(value->val.numeric, &number))
		return 0;
	return Max(Min(number, MAX_TERM), 0);
}

static int64
read_member(const JsonbValue *state, const char *name)
{
	JsonbValue value;

	return jv_field(state, name, &value) ? read_number(&value) : 0;
}

static void
write_member(JsonbValue *state, const char *name, int64 number)
{
	if (number != 0)
		jv_set(state, name, jv_integer(number));
	else
		jv_remove(state, name);
}

void
sku_units(const Sku *sku, Units *units)
{
	JsonbValue elsewhere;
	JsonbValue value;

	*units = (Units){.tracked = sku->stock != STOCK_UNTRACKED, .locations = 1};
	for (size_t i = 0; i < lengthof(terms); i++)
		TERM(units, i) = read_member(&sku->state, terms[i].name);
	if (!units->tracked)
		return;

	if (jv_field(&sku->state, "elsewhere", &elsewhere) && jv_is_array(&elsewhere))
		for (JvScan scan = jv_scan(&elsewhere);
			 units->locations < MAX_LOCATIONS && jv_next(&scan, NULL, &value);)
			units->at[units->locations++] = read_number(&value);
	units->at[0] = sku->stock - units_balance(units);
	if (sku->stock == 0)
		units->at[0] -= read_member(&sku->state, "shortfall");
	if (sku->stock == MAX_STOCK)
		units->at[0] += read_member(&sku->state, "surplus");
}

static char *
identity_in(const JsonbValue *state)
{
	JsonbValue id;

	return jv_field(state, "id", &id) && id.type == jbvString &&
				   id.val.string.len == IDENTITY_LENGTH ?
			   jv_cstring(&id) :
			   NULL;
}

char *
sku_identity(const Sku *sku)
{
	return identity_in(&sku->state);
}

int64
sku_moves(const Sku *sku)
{
	return read_member(&sku->state, "moves");
}

JsonbValue
sku_lineage(const Sku *sku)
{
	JsonbValue lineage;

	return jv_field(&sku->state, "lineage", &lineage) && lineage.type == jbvString ?
			   lineage :
			   sku->sku_id;
}

static void
write_stock(JsonbValue *sku, SkuStatus before, int32 stock)
{
	SkuStatus status = status_following(before, stock);

	jv_set(sku, "stock", stock == STOCK_UNTRACKED ? jv_null() : jv_integer(stock));
	jv_set(sku, "status", jv_string(status_name(status)));
}

void
sku_write_stock(JsonbValue *sku, int32 stock)
{
	write_stock(sku, sku_read(sku).status, stock);
}

/* The index of the first SKU from "start" on that has a state, or -1. */
static int
next_state(const JsonbValue *product, int start, JsonbValue *state)
{
	JsonbValue skus = product_skus(product);

	for (int i = start; i < jv_length(&skus); i++)
	{
		JsonbValue sku = jv_element(&skus, i);

		if (jv_field(&sku, STATE_FIELD, state))
			return i;
	}
	return -1;
}

#define FOR_EACH_STATE(i, product, state)                                              \
	for (int i = -1; ((i) = next_state(product, (i) + 1, state)) >= 0;)

bool
product_has_state(const JsonbValue *product)
{
	JsonbValue state;

	return next_state(product, 0, &state) >= 0;
}

char *
product_identity(const JsonbValue *product)
{
	JsonbValue state;

	FOR_EACH_STATE(i, product, &state)
	{
		char *identity = identity_in(&state);

		if (identity != NULL)
			return pnstrdup(identity, PRODUCT_IDENTITY_LENGTH);
	}
	return NULL;
}

/* Drawn in batches: asking for each would add 4% to a SKU's first sale. */
static char *
draw_identity_bytes(void)
{
	static char batch[64][IDENTITY_BYTES];
	static int left = 0;

	if (left == 0)
	{
		if (!pg_strong_random(batch, sizeof(batch)))
			elog(ERROR, "could not generate random values");
		left = lengthof(batch);
	}
	return batch[--left];
}

static void
hash_product_id(const char *id, int len, char *bytes)
{
	pg_crc32c hash;

	INIT_CRC32C(hash);
	COMP_CRC32C(hash, id, len);
	FIN_CRC32C(hash);
	for (int i = 0; i < HASH_BYTES; i++)
		bytes[i] = (char) (hash >> (i * BITS_PER_BYTE));
}

Datum
sku_hash_product_id(PG_FUNCTION_ARGS)
{
	text *id = PG_GETARG_TEXT_PP(0);
	char bytes[HASH_BYTES];

	hash_product_id(VARDATA_ANY(id), (int) VARSIZE_ANY_EXHDR(id), bytes);
	PG_RETURN_BYTEA_P(cstring_to_text_with_len(bytes, HASH_BYTES));
}

/* "kin" is the product's identity, or NULL if it has none yet. */
static char *
make_identity(const JsonbValue *product, const char *kin)
{
	char *bytes = draw_identity_bytes();
	char *identity;

	if (kin == NULL)
	{
		JsonbValue id = product_id(product);

		hash_product_id(JV_BYTES(&id), bytes + RANDOM_BYTES);
	}
	identity = TextDatumGetCString(DirectFunctionCall2(
		binary_encode, PointerGetDatum(cstring_to_text_with_len(bytes, IDENTITY_BYTES)),
		CStringGetTextDatum("base64")));
	return kin ? memcpy(identity, kin, PRODUCT_IDENTITY_LENGTH) : identity;
}

/* The hash tells a stored document from its copy under another id. */
bool
identity_fits_id(const char *identity, const JsonbValue *product)
{
	int start = RANDOM_BYTES / 3 * 4;

	return strncmp(identity + start, make_identity(product, NULL) + start,
				   PRODUCT_IDENTITY_LENGTH - start) == 0;
}

bool
identity_is_of(const char *identity, const char *product_identity)
{
	return product_identity != NULL &&
		   strncmp(identity, product_identity, PRODUCT_IDENTITY_LENGTH) == 0;
}

static bool
has_identity(const JsonbValue *state, const char *identity)
{
	JsonbValue id;

	return jv_field(state, "id", &id) && jv_is_string(&id, identity);
}

int
product_find_identity(const JsonbValue *product, const char *identity,
					  const char *sku_id, Sku *sku)
{
	int index = product_find_sku(product, sku_id, strlen(sku_id), sku);
	JsonbValue state;

	if (identity == NULL || (index >= 0 && has_identity(&sku->state, identity)))
		return index;
	FOR_EACH_STATE(i, product, &state)
	{
		if (has_identity(&state, identity))
		{
			*sku = product_sku(product, i);
			return i;
		}
	}
	return -1;
}

JsonbValue *
product_edit_state(JsonbValue *product, int index, const char *kin)
{
	JsonbValue *sku = product_edit_sku(product, index);
	JsonbValue *state = jv_edit_field(sku, STATE_FIELD);

	if (state == NULL || !jv_is_object(state))
		state = jv_set(sku, STATE_FIELD, jv_object());
	else if (identity_in(state) != NULL)
		return state;

	jv_set(state, "id",
		   jv_string(make_identity(product, kin ? kin : product_identity(product))));
	return state;
}

void
product_set_lineage(JsonbValue *product, int index, JsonbValue lineage)
{
	jv_set(product_edit_state(product, index, NULL), "lineage", lineage);
}

void
product_set_units(JsonbValue *product, int index, const Units *units)
{
	Sku before = product_sku(product, index);
	int32 stock = units->tracked ? Min(units_stock(units), MAX_STOCK) : STOCK_UNTRACKED;
	int64 moves = sku_moves(&before) + (stock != before.stock);
	JsonbValue *state = product_edit_state(product, index, NULL);
	int used = units->tracked ? units->locations : 1;

	write_member(state, "moves", moves);
	write_member(state, "shortfall", units->tracked ? units_shortfall(units) : 0);
	write_member(state, "surplus", units->tracked ? units_stock(units) - stock : 0);
	for (size_t i = 0; i < lengthof(terms); i++)
		write_member(state, terms[i].name, TERM(units, i));

	while (used > 1 && units->at[used - 1] == 0)
		used--;
	jv_remove(state, "elsewhere");
	jv_remove(state, "on_hand");
	if (units->tracked && (used > 1 || units_on_hand(units) != stock))
		jv_set(state, "on_hand", jv_integer(units_on_hand(units)));
	if (used > 1)
	{
		JsonbValue *elsewhere = jv_set(state, "elsewhere", jv_array());

		for (int i = 1; i < used; i++)
			jv_append(elsewhere, jv_integer(units->at[i]));
	}
	write_stock(product_edit_sku(product, index), before.status, stock);
}

/* A copy from before the promise has fewer moves, and does not put the SKU back. */
const Sku *
product_drops_promise(const JsonbValue *before, const JsonbValue *after)
{
	Sku *sku = palloc(sizeof(Sku));
	JsonbValue state;
	Sku kept;

	FOR_EACH_STATE(i, before, &state)
	{
		if (read_member(&state, "held") + read_member(&state, "unshipped") == 0)
			continue;
		*sku = product_sku(before, i);
		if (after == NULL ||
			product_find_identity(after, sku_identity(sku), jv_cstring(&sku->sku_id),
								  &kept) < 0 ||
			sku_moves(&kept) < sku_moves(sku))
			return sku;
	}
	return NULL;
}

Jsonb *
product_seal(const Jsonb *doc, int64 version)
{
	JsonbValue product = jv_root(unconstify(Jsonb *, doc));
	JsonbValue state;
	int index = next_state(&product, 0, &state);

	if (index < 0 || !jv_is_object(&state))
		return unconstify(Jsonb *, doc);
	jv_set(jv_edit_field(product_edit_sku(&product, index), STATE_FIELD), "seal",
		   jv_integer(version));
	return jv_to_jsonb(&product);
}

bool
product_unseal(JsonbValue *product, int64 version)
{
	JsonbValue state;
	JsonbValue seal;

	FOR_EACH_STATE(i, product, &state)
	{
		if (!jv_field(&state, "seal", &seal))
			continue;
		jv_remove(jv_edit_field(product_edit_sku(product, i), STATE_FIELD), "seal");
		return read_number(&seal) == version;
	}
	return false;
}

static bool
next_but(JvScan *scan, const char *skipped, JsonbValue *key, JsonbValue *value)
{
	while (jv_next(scan, key, value))
		if (!jv_is_string(key, skipped) && !jv_is_string(key, STATE_FIELD))
			return true;
	return false;
}

static bool
same_but_for(const JsonbValue *a, const JsonbValue *b, const char *skipped)
{
	JvScan scans[] = {jv_scan(a), jv_scan(b)};
	JsonbValue keys[2];
	JsonbValue values[2];

	while (next_but(&scans[0], skipped, &keys[0], &values[0]))
		if (!next_but(&scans[1], skipped, &keys[1], &values[1]) ||
			!jv_same_bytes(&keys[0], &keys[1]) ||
			!jv_same_bytes(&values[0], &values[1]))
			return false;
	return !next_but(&scans[1], skipped, &keys[1], &values[1]);
}

bool
product_differs_only_in_units(const Jsonb *before, const Jsonb *after)
{
	JsonbValue products[] = {jv_root(unconstify(Jsonb *, before)),
							 jv_root(unconstify(Jsonb *, after))};
	JsonbValue skus[] = {product_skus(&products[0]), product_skus(&products[1])};
	JvScan scans[] = {jv_scan(&skus[0]), jv_scan(&skus[1])};
	JsonbValue a;
	JsonbValue b;

	if (scans[0].length != scans[1].length ||
		!same_but_for(&products[0], &products[1], "skus"))
		return false;
	while (jv_next(&scans[0], NULL, &a) && jv_next(&scans[1], NULL, &b))
		if (!jv_same_bytes(&a, &b) && !same_but_for(&a, &b, "stock"))
			return false;
	return true;
}

Jsonb *
product_without_state(Jsonb *doc)
{
	JsonbValue product = jv_root(doc);
	JsonbValue state;

	FOR_EACH_STATE(i, &product, &state)
	jv_remove(product_edit_sku(&product, i), STATE_FIELD);
	return product.type == jbvBinary ? doc : jv_to_jsonb(&product);
}
