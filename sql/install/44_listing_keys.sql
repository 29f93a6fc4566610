/*
 * What search keys hold for listings: the keys of sort fields, and the words of text
 * fields with their operator class.
 */

CREATE FUNCTION sku_store.join_key_fields(filter_fields text[], sort_fields text[],
                                          text_fields text[]) RETURNS text[]
    AS 'MODULE_PATHNAME', 'sku_join_key_fields' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.join_key_fields IS
    'Internal: checks three options, and makes the argument of make_search_keys of them';

CREATE FUNCTION sku_store.stored_sort_key(sku_store.search_keys, path text,
                                          descending boolean) RETURNS bytea
    AS 'MODULE_PATHNAME', 'sku_stored_sort_key'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.stored_sort_key IS
    'Internal: the beginning of listing_sort_key for a sort field, which its indexes hold';

CREATE FUNCTION sku_store.field_mark(sku_store.search_keys, path text, highest boolean)
    RETURNS smallint
    AS 'MODULE_PATHNAME', 'sku_field_mark' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.field_mark IS
    'Internal: the lowest or highest hash of a filter field''s values, which sort indexes hold';

CREATE FUNCTION sku_store.sole_field_mark(sku_store.search_keys, path text) RETURNS smallint
    AS 'MODULE_PATHNAME', 'sku_sole_field_mark'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF;
COMMENT ON FUNCTION sku_store.sole_field_mark IS
    'Internal: the hash of a filter field''s only value, which the facets'' index is sorted by';

CREATE FUNCTION sku_store.listing_sort_key(sku_store.search_keys, doc jsonb, path text,
                                           descending boolean) RETURNS bytea
    AS 'MODULE_PATHNAME', 'sku_listing_sort_key'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.listing_sort_key IS
    'Internal: sort_key, but with text sorted without its case and accents';

CREATE FUNCTION sku_store.keys_have_words(sku_store.search_keys, tsquery) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_keys_have_words'
    LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE LEAKPROOF COST 20;
COMMENT ON FUNCTION sku_store.keys_have_words IS
    'Internal: whether the keys have these entries in the index of words';

CREATE FUNCTION sku_store.words_selectivity(internal, oid, internal, int) RETURNS float8
    AS 'MODULE_PATHNAME', 'sku_words_selectivity' LANGUAGE C STABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.words_selectivity IS 'Internal: the selectivity of @>';

CREATE OPERATOR sku_store.@> (
    LEFTARG = sku_store.search_keys, RIGHTARG = tsquery,
    FUNCTION = sku_store.keys_have_words,
    RESTRICT = sku_store.words_selectivity, JOIN = pg_catalog.contjoinsel
);
COMMENT ON OPERATOR sku_store.@> (sku_store.search_keys, tsquery) IS
    'Internal: keys_have_words, through the index of words';

CREATE FUNCTION sku_store.gin_compare_words(text, text) RETURNS int
    AS 'MODULE_PATHNAME', 'sku_gin_compare_words' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_compare_words IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_extract_words(sku_store.search_keys, internal, internal)
    RETURNS internal
    AS 'MODULE_PATHNAME', 'sku_gin_extract_words' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_extract_words IS 'Internal: GIN support';

-- A support function declares its query as of the indexed type, so this is tsvector's
-- under another name.
CREATE FUNCTION sku_store.gin_extract_tsquery(sku_store.search_keys, internal, int2, internal,
                                              internal, internal, internal) RETURNS internal
    AS 'gin_extract_tsquery' LANGUAGE internal IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_extract_tsquery IS 'Internal: GIN support';

CREATE FUNCTION sku_store.gin_tsquery_triconsistent(internal, int2, sku_store.search_keys, int,
                                                    internal, internal, internal) RETURNS "char"
    AS 'MODULE_PATHNAME', 'sku_gin_words_consistent' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE;
COMMENT ON FUNCTION sku_store.gin_tsquery_triconsistent IS 'Internal: GIN support';

CREATE OPERATOR CLASS sku_store.words_ops FOR TYPE sku_store.search_keys USING gin AS
    OPERATOR 1 sku_store.@> (sku_store.search_keys, tsquery),
    FUNCTION 1 sku_store.gin_compare_words,
    FUNCTION 2 sku_store.gin_extract_words,
    FUNCTION 3 sku_store.gin_extract_tsquery,
    FUNCTION 5 pg_catalog.gin_cmp_prefix,
    FUNCTION 6 sku_store.gin_tsquery_triconsistent,
    STORAGE text;
COMMENT ON OPERATOR CLASS sku_store.words_ops USING gin IS
    'Finds products by the words of their text fields';
