/*
 * Storefront search.
 *
 * Compiling a plan takes longer than these searches do, so the JIT is off.  The
 * best plan depends on the filter, so a session must not force generic ones.
 */

CREATE FUNCTION sku_store.find(catalog regclass, filter jsonb = '{}', sort jsonb = NULL,
                               page_size int = 20, after text = NULL)
    RETURNS TABLE (id text, doc jsonb, matching_skus jsonb, price numeric,
                   version bigint, cursor text)
    AS 'MODULE_PATHNAME', 'sku_find'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto ROWS 20;
COMMENT ON FUNCTION sku_store.find IS
    'A page of the products that match a filter; after takes a row''s cursor';

CREATE FUNCTION sku_store.explain_find(catalog regclass, filter jsonb = '{}',
                                       sort jsonb = NULL, page_size int = 20,
                                       after text = NULL, run boolean = false)
    RETURNS SETOF text
    AS 'MODULE_PATHNAME', 'sku_explain_find' LANGUAGE C
    SET jit = off SET plan_cache_mode = auto ROWS 20;
COMMENT ON FUNCTION sku_store.explain_find IS
    'The plan that find uses; with run, as EXPLAIN ANALYZE shows it';

CREATE FUNCTION sku_store.count_products(catalog regclass, filter jsonb = '{}')
    RETURNS bigint
    AS 'MODULE_PATHNAME', 'sku_count_products'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto;
COMMENT ON FUNCTION sku_store.count_products IS
    'The number of products that match a filter';

CREATE FUNCTION sku_store.price_range(catalog regclass, filter jsonb = '{}')
    RETURNS TABLE (min_price numeric, max_price numeric)
    AS 'MODULE_PATHNAME', 'sku_price_range'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto ROWS 1;
COMMENT ON FUNCTION sku_store.price_range IS
    'The lowest and the highest price of the matching SKUs, for a price slider';

CREATE FUNCTION sku_store.facets(catalog regclass, filter jsonb = '{}',
                                 fields text[] = NULL)
    RETURNS TABLE (field text, value text, label text, products bigint)
    AS 'MODULE_PATHNAME', 'sku_facets'
    LANGUAGE C STABLE PARALLEL RESTRICTED
    SET jit = off SET plan_cache_mode = auto ROWS 50;
COMMENT ON FUNCTION sku_store.facets IS
    'For each value of each field, the number of products that choosing it would find';

CREATE FUNCTION sku_store.sku_options(doc jsonb, selected jsonb = '{}')
    RETURNS TABLE (attr text, code text, label text, availability text)
    AS 'MODULE_PATHNAME', 'sku_sku_options' LANGUAGE C STABLE PARALLEL SAFE ROWS 10;
COMMENT ON FUNCTION sku_store.sku_options IS
    'A product''s options, and whether each can be bought with the others selected';

CREATE FUNCTION sku_store.sort_key(doc jsonb, path text, descending boolean)
    RETURNS bytea
    AS 'MODULE_PATHNAME', 'sku_sort_key' LANGUAGE C IMMUTABLE STRICT PARALLEL SAFE COST 10;
COMMENT ON FUNCTION sku_store.sort_key IS
    'Internal: bytes that sort as MongoDB sorts a product''s field';

