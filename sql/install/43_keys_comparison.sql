/*
 * Search keys compare as their bytes do, so that whole rows of a catalog can be
 * compared: by DISTINCT, UNION, a trigger's WHEN, or a logical subscriber.
 */

CREATE FUNCTION sku_store.keys_cmp(sku_store.search_keys, sku_store.search_keys) RETURNS int
    AS 'byteacmp' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_cmp IS 'Internal: the order of search keys';

CREATE FUNCTION sku_store.keys_eq(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteaeq' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_eq IS 'Internal: the function of =';
CREATE OPERATOR sku_store.= (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_eq, COMMUTATOR = OPERATOR(sku_store.=), MERGES
);
COMMENT ON OPERATOR sku_store.= (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_ne(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteane' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_ne IS 'Internal: the function of <>';
CREATE OPERATOR sku_store.<> (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_ne
);
COMMENT ON OPERATOR sku_store.<> (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_lt(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'bytealt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_lt IS 'Internal: the function of <';
CREATE OPERATOR sku_store.< (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_lt
);
COMMENT ON OPERATOR sku_store.< (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_le(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteale' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_le IS 'Internal: the function of <=';
CREATE OPERATOR sku_store.<= (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_le
);
COMMENT ON OPERATOR sku_store.<= (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_gt(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteagt' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_gt IS 'Internal: the function of >';
CREATE OPERATOR sku_store.> (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_gt
);
COMMENT ON OPERATOR sku_store.> (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE FUNCTION sku_store.keys_ge(sku_store.search_keys, sku_store.search_keys) RETURNS boolean
    AS 'byteage' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.keys_ge IS 'Internal: the function of >=';
CREATE OPERATOR sku_store.>= (
    LEFTARG = sku_store.search_keys, RIGHTARG = sku_store.search_keys,
    FUNCTION = sku_store.keys_ge
);
COMMENT ON OPERATOR sku_store.>= (sku_store.search_keys, sku_store.search_keys) IS
    'Internal: compares the bytes of search keys';

CREATE OPERATOR CLASS sku_store.keys_order_ops DEFAULT FOR TYPE sku_store.search_keys
USING btree AS
    OPERATOR 1 sku_store.<, OPERATOR 2 sku_store.<=, OPERATOR 3 sku_store.=,
    OPERATOR 4 sku_store.>=, OPERATOR 5 sku_store.>,
    FUNCTION 1 sku_store.keys_cmp;
COMMENT ON OPERATOR CLASS sku_store.keys_order_ops USING btree IS
    'Internal: sorts search keys by their bytes';
