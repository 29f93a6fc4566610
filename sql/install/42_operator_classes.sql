/*
 * The operator classes of search keys.
 *
 * By convention, a support function declares its query as of the indexed type.
 */

CREATE FUNCTION sku_store.gin_compare(bytea, bytea) RETURNS int
    AS 'MODULE_PATHNAME', 'sku_gin_compare' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_compare IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_extract_value(sku_store.search_keys, internal, internal)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gin_extract_value' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_extract_value IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_extract_query(sku_store.search_keys, internal, int2,
                                            internal, internal, internal, internal)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gin_extract_query' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_extract_query IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_compare_partial(bytea, bytea, int2, internal) RETURNS int
    AS 'MODULE_PATHNAME', 'sku_gin_compare_partial'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_compare_partial IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_triconsistent(internal, int2, sku_store.search_keys, int,
                                            internal, internal, internal) RETURNS "char"
    AS 'MODULE_PATHNAME', 'sku_gin_triconsistent' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_triconsistent IS 'Internal: GIN support';

CREATE OPERATOR CLASS sku_store.terms_ops DEFAULT FOR TYPE sku_store.search_keys USING gin AS
    OPERATOR 1 sku_store.@@ (sku_store.search_keys, sku_store.key_filter),
    FUNCTION 1 sku_store.gin_compare,
    FUNCTION 2 sku_store.gin_extract_value,
    FUNCTION 3 sku_store.gin_extract_query,
    FUNCTION 5 sku_store.gin_compare_partial,
    FUNCTION 6 sku_store.gin_triconsistent,
    STORAGE bytea;
COMMENT ON OPERATOR CLASS sku_store.terms_ops USING gin IS
    'Finds products by attributes, status, ids, filter fields and price buckets';

CREATE FUNCTION sku_store.gist_consistent(internal, sku_store.search_keys, int2, oid,
                                          internal) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_gist_consistent' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_consistent IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_union(internal, internal) RETURNS sku_store.search_keys
    AS 'MODULE_PATHNAME', 'sku_gist_union' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_union IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_penalty(internal, internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gist_penalty' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_penalty IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_picksplit(internal, internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gist_picksplit' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_picksplit IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_same(sku_store.search_keys, sku_store.search_keys,
                                    internal) RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gist_same' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_same IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_distance(internal, sku_store.search_keys, int2, oid,
                                        internal) RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_gist_distance' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_distance IS 'Internal: GiST support';

CREATE FUNCTION sku_store.gist_sortsupport(internal) RETURNS void
    AS 'MODULE_PATHNAME', 'sku_gist_sortsupport' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gist_sortsupport IS 'Internal: GiST support';

CREATE OPERATOR CLASS sku_store.prices_ops DEFAULT FOR TYPE sku_store.search_keys USING gist AS
    OPERATOR 1 sku_store.&& (sku_store.search_keys, sku_store.key_filter),
    OPERATOR 2 sku_store.<-> (sku_store.search_keys, sku_store.key_filter)
        FOR ORDER BY pg_catalog.float_ops,
    FUNCTION 1 sku_store.gist_consistent,
    FUNCTION 2 sku_store.gist_union,
    FUNCTION 5 sku_store.gist_penalty,
    FUNCTION 6 sku_store.gist_picksplit,
    FUNCTION 7 sku_store.gist_same,
    FUNCTION 8 sku_store.gist_distance,
    FUNCTION 11 sku_store.gist_sortsupport;
COMMENT ON OPERATOR CLASS sku_store.prices_ops USING gist IS
    'Finds products by price range, and returns them in price order';

