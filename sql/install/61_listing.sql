/*
 * A whole listing page in one call.  Its settings are those of the other searches.
 */

CREATE FUNCTION sku_store.listing(catalog regclass, request jsonb = '{}') RETURNS jsonb
    AS 'MODULE_PATHNAME', 'sku_listing'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto;
COMMENT ON FUNCTION sku_store.listing IS
    'A page of products as a shopper sees them, with its total, facets and price buckets';

CREATE FUNCTION sku_store.listing_matches(doc jsonb, sku_store.key_filter, filter jsonb)
    RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_listing_matches' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION sku_store.listing_matches IS
    'Internal: whether one listed SKU of a product satisfies the filter and the search box';

CREATE FUNCTION sku_store.match_in_stock(sku_store.search_keys, sku_store.key_filter,
                                         doc jsonb, filter jsonb) RETURNS boolean
    AS 'MODULE_PATHNAME', 'sku_match_in_stock' LANGUAGE C STABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.match_in_stock IS
    'Internal: whether one of a product''s matching SKUs is in stock';

CREATE FUNCTION sku_store.score_key(sku_store.search_keys, sku_store.key_filter, doc jsonb,
                                    descending boolean) RETURNS bytea
    AS 'MODULE_PATHNAME', 'sku_score_key' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.score_key IS
    'Internal: bytes that sort products by how well they match the search box';

CREATE FUNCTION sku_store.near_words(sku_store.search_keys, doc jsonb, key_fields text[],
                                     word text) RETURNS text
    AS 'MODULE_PATHNAME', 'sku_near_words' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 20;
COMMENT ON FUNCTION sku_store.near_words IS
    'Internal: the words of a product that a mistyped one may have meant';
