/*
 * Search keys: the generated column that a catalog's indexes are built on.
 */

CREATE TYPE sku_store.search_keys;

CREATE FUNCTION sku_store.search_keys_in(cstring) RETURNS sku_store.search_keys
    AS 'MODULE_PATHNAME', 'sku_search_keys_in' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.search_keys_in IS 'Internal: input of type search_keys';

CREATE FUNCTION sku_store.search_keys_out(sku_store.search_keys) RETURNS cstring
    AS 'MODULE_PATHNAME', 'sku_search_keys_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.search_keys_out IS 'Internal: output of type search_keys';

-- Binary COPY needs these even if it leaves the column out.
CREATE FUNCTION sku_store.search_keys_recv(internal) RETURNS sku_store.search_keys
    AS 'MODULE_PATHNAME', 'sku_search_keys_recv' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.search_keys_recv IS 'Internal: binary input of type search_keys';

CREATE FUNCTION sku_store.search_keys_send(sku_store.search_keys) RETURNS bytea
    AS 'MODULE_PATHNAME', 'sku_search_keys_send' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.search_keys_send IS 'Internal: binary output of type search_keys';

CREATE FUNCTION sku_store.search_keys_analyze(internal) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_search_keys_analyze' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.search_keys_analyze IS
    'Internal: has ANALYZE keep a sample of keys';

-- HOT compares stored bytes with new ones, so keys must never be compressed.
CREATE TYPE sku_store.search_keys (
    INPUT = sku_store.search_keys_in,
    OUTPUT = sku_store.search_keys_out,
    RECEIVE = sku_store.search_keys_recv,
    SEND = sku_store.search_keys_send,
    ANALYZE = sku_store.search_keys_analyze,
    ALIGNMENT = double,
    STORAGE = plain
);
COMMENT ON TYPE sku_store.search_keys IS
    'A product''s attributes, statuses, prices, ids and filter fields, without its stock';

CREATE FUNCTION sku_store.make_search_keys(doc sku_store.product, filter_fields text[])
    RETURNS sku_store.search_keys
    AS 'MODULE_PATHNAME', 'sku_make_search_keys' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.make_search_keys IS 'Internal: the search keys of a product';

CREATE FUNCTION sku_store.keys_min_price(sku_store.search_keys) RETURNS numeric
    AS 'MODULE_PATHNAME', 'sku_keys_min_price' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.keys_min_price IS
    'min_price, from the search keys; the form to use in an index on a catalog';

CREATE FUNCTION sku_store.keys_max_price(sku_store.search_keys) RETURNS numeric
    AS 'MODULE_PATHNAME', 'sku_keys_max_price' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.keys_max_price IS
    'max_price, from the search keys; the form to use in an index on a catalog';


CREATE FUNCTION sku_store.keys_next_turn(sku_store.search_keys) RETURNS timestamptz
    AS 'MODULE_PATHNAME', 'sku_keys_next_turn' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.keys_next_turn IS
    'Internal: when one of a product''s sale windows next starts or ends, or NULL';
