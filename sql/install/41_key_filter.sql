/*
 * Key filters, the operators that apply them to search keys, and planner support.
 */

CREATE TYPE sku_store.key_filter;

CREATE FUNCTION sku_store.key_filter_in(cstring) RETURNS sku_store.key_filter
    AS 'MODULE_PATHNAME', 'sku_key_filter_in' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.key_filter_in IS 'Internal: input of type key_filter';

CREATE FUNCTION sku_store.key_filter_out(sku_store.key_filter) RETURNS cstring
    AS 'MODULE_PATHNAME', 'sku_key_filter_out' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.key_filter_out IS 'Internal: output of type key_filter';

CREATE TYPE sku_store.key_filter (
    INPUT = sku_store.key_filter_in,
    OUTPUT = sku_store.key_filter_out,
    ALIGNMENT = double,
    STORAGE = plain
);
COMMENT ON TYPE sku_store.key_filter IS 'Internal: a filter, compiled for search keys';

CREATE FUNCTION sku_store.make_key_filter(filter jsonb, filter_fields text[])
    RETURNS sku_store.key_filter
    AS 'MODULE_PATHNAME', 'sku_make_key_filter' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.make_key_filter IS
    'Internal: compiles a filter for keys that hold these fields';

CREATE FUNCTION sku_store.keys_admit(sku_store.search_keys, sku_store.key_filter)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_keys_admit'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF COST 10;
COMMENT ON FUNCTION sku_store.keys_admit IS
    'Internal: false if the keys show that the product does not match';

CREATE FUNCTION sku_store.keys_decide_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_keys_decide_support' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.keys_decide_support IS
    'Internal: the selectivity of keys_decide';

CREATE FUNCTION sku_store.keys_decide(sku_store.search_keys, sku_store.key_filter)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_keys_decide'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE SUPPORT sku_store.keys_decide_support;
COMMENT ON FUNCTION sku_store.keys_decide IS
    'Internal: true if the document can add nothing to the answer of keys_admit';

CREATE FUNCTION sku_store.rank_bound(sku_store.search_keys, sku_store.key_filter)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_rank_bound'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.rank_bound IS
    'Internal: at most the product''s rank in price order';

CREATE FUNCTION sku_store.price_rank(sku_store.search_keys, sku_store.key_filter,
                                     doc jsonb, filter jsonb) RETURNS bigint
    AS 'MODULE_PATHNAME', 'sku_price_rank' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.price_rank IS
    'Internal: the product''s rank in price order';

CREATE FUNCTION sku_store.terms_selectivity(internal, oid, internal, int) RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_terms_selectivity' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.terms_selectivity IS 'Internal: the selectivity of @@';

CREATE FUNCTION sku_store.prices_selectivity(internal, oid, internal, int)
    RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_prices_selectivity' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.prices_selectivity IS 'Internal: the selectivity of &&';

CREATE OPERATOR sku_store.@@ (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.key_filter,
    FUNCTION = sku_store.keys_admit,
    RESTRICT = sku_store.terms_selectivity, JOIN = pg_catalog.contjoinsel
);
COMMENT ON OPERATOR sku_store.@@ (sku_store.search_keys, sku_store.key_filter) IS
    'Internal: keys_admit, through the GIN index';

CREATE OPERATOR sku_store.&& (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.key_filter,
    FUNCTION = sku_store.keys_admit,
    RESTRICT = sku_store.prices_selectivity, JOIN = pg_catalog.contjoinsel
);
COMMENT ON OPERATOR sku_store.&& (sku_store.search_keys, sku_store.key_filter) IS
    'Internal: keys_admit, through the GiST index';

CREATE OPERATOR sku_store.<-> (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.key_filter,
    FUNCTION = sku_store.rank_bound
);
COMMENT ON OPERATOR sku_store.<-> (sku_store.search_keys, sku_store.key_filter) IS
    'Internal: rank_bound, in whose order the GiST index can be read';

CREATE FUNCTION sku_store.matches_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_matches_support' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.matches_support IS
    'Internal: plans matches on a catalog''s indexes';

ALTER FUNCTION sku_store.matches SUPPORT sku_store.matches_support;

CREATE FUNCTION sku_store.price_support(internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_price_support' LANGUAGE C STRICT;
COMMENT ON FUNCTION sku_store.price_support IS
    'Internal: plans min_price and max_price on a catalog''s indexes';

ALTER FUNCTION sku_store.min_price SUPPORT sku_store.price_support;
ALTER FUNCTION sku_store.max_price SUPPORT sku_store.price_support;

