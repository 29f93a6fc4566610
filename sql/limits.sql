\i test/fixtures/reset.sql
-- Each limit in docs/limits.md: input at the limit is taken, and one more is not.
SET search_path = public, sku_store;
SELECT define_attr(attr, ARRAY(SELECT generate_series(0, 49)::text))
FROM unnest('{size,length}'::text[]) AS attr;
SELECT create_catalog('products', max_skus => 2048);

CREATE FUNCTION product(skus int = 1, sku jsonb = '{}') RETURNS jsonb RETURN (
    SELECT jsonb_build_object('_id', 'p', 'list', '[]'::jsonb, 'skus', jsonb_agg(
        jsonb_build_object('sku_id', n::text,
                           'attrs', jsonb_build_object('size', n % 50, 'length', n / 50),
                           'price', 1, 'stock', 20000) || sku))
    FROM generate_series(1, skus) AS n);
CREATE FUNCTION names(n int) RETURNS text[]
    RETURN ARRAY(SELECT 'f' || generate_series(1, n));
CREATE FUNCTION fields(n int, value jsonb) RETURNS jsonb
    RETURN (SELECT jsonb_object_agg(name, value) FROM unnest(names(n)) AS name);
CREATE FUNCTION copies(n int, value jsonb) RETURNS jsonb
    RETURN (SELECT jsonb_agg(value) FROM generate_series(1, n));
CREATE FUNCTION one(name text, value anycompatible) RETURNS jsonb LANGUAGE sql
    AS 'SELECT jsonb_build_object(name, value)';
SELECT outcome FROM put_product('products', product());
SELECT configure_catalog('products', '{"text_fields": ["name"]}') -> 'text_fields' AS text_fields;

-- The SQLSTATE of a call with n as $1, which is undone.
CREATE FUNCTION attempt(call text, n int) RETURNS text LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE 'SELECT ' || call USING n;
    RAISE SQLSTATE 'UNDO1';
EXCEPTION
    WHEN SQLSTATE 'UNDO1' THEN RETURN 'ok';
    WHEN OTHERS THEN RETURN SQLSTATE;
END
$$;

SELECT what, n AS "limit", attempt(call, n) AS at_limit, attempt(call, n + 1) AS past_it
FROM (VALUES
    ('name', 48, $$define_attr(repeat('a', $1))$$),
    ('code', 63, $$define_value('size', repeat('a', $1))$$),
    ('label', 1000, $$define_value('size', 'a', repeat('a', $1))$$),
    ('aliases', 1000, $$define_value('size', 'a', NULL, names($1))$$),
    ('locale', 35, $$define_label('size', '1', 'aaaaaaaa-aaaaaaaa-aaaaaaaa-aaaa-' || repeat('a', $1 - 32), 'a')$$),
    ('locales', 100, $$define_label('size', '1', 'en-' || unnest(names($1)), 'a')$$),
    ('alias', 1000, $$define_value('size', 'a', NULL, ARRAY[repeat('a', $1)])$$),
    ('attributes', 1000, $$define_attr(unnest(names($1 - 2)))$$),
    ('values', 10000, $$define_attr('more', names($1))$$),
    ('ordered codes', 10000, $$order_values('size', array_fill('7'::text, ARRAY[$1]))$$),
    ('_id', 255, $$put_product('products', product() || one('_id', repeat('a', $1)))$$),
    ('sku_id', 255, $$put_product('products', product(1, one('sku_id', repeat('a', $1))))$$),
    ('SKUs', 2048, $$put_product('products', product($1))$$),
    ('price digits', 14, $$put_product('products', product(1, one('price', repeat('9', $1)::numeric)))$$),
    ('price decimals', 4, $$put_product('products', product(1, one('price', ('0.' || repeat('9', $1))::numeric)))$$),
    ('stock above 2^31-1', 0, $$set_stock('products', 'p', '1', 2147483647::bigint + $1)$$),
    ('catalog name', 63, $$create_catalog(repeat('a', $1))$$),
    ('max_skus', 2048, $$create_catalog('more', $1)$$),
    ('filter_fields', 32, $$create_catalog('more', filter_fields => names($1))$$),
    ('filter field', 255, $$create_catalog('more', filter_fields => ARRAY[repeat('a', $1)])$$),
    ('text_fields', 32, $$configure_catalog('products', one('text_fields', names($1)))$$),
    ('text field', 255, $$configure_catalog('products', one('text_fields', ARRAY[repeat('a', $1)]))$$),
    ('sort_fields', 8, $$configure_catalog('products', one('sort_fields', names($1)))$$),
    ('sort field', 63, $$configure_catalog('products', one('sort_fields', ARRAY[repeat('a', $1)]))$$),
    ('whole MB of filter', 3, $$count_products('products', one('a', repeat('a', $1 << 20)))$$),
    ('filter depth', 100, $$count_products('products', (repeat('{"a": ', $1) || 1 || repeat('}', $1))::jsonb)$$),
    ('conditions', 5000, $$count_products('products', fields($1, '1'))$$),
    ('path steps', 100, $$count_products('products', one(array_to_string(names($1), '.'), 1))$$),
    ('pattern', 16384, $$count_products('products', one('a', one('$regex', '[' || repeat('a', $1 - 2) || ']')))$$),
    ('sort keys', 5, $$listing('products', one('sort', (SELECT jsonb_agg(one(name, 1)) FROM unnest(names($1)) AS name)))$$),
    ('skip', 10000, $$listing('products', one('skip', $1))$$),
    ('text', 1000, $$listing('products', one('text', repeat('a', $1)))$$),
    ('listing fields', 100, $$listing('products', one('fields', names($1)))$$),
    ('listing facets', 100, $$listing('products', one('facets', names($1)))$$),
    ('price_buckets', 100, $$listing('products', one('price_buckets', ARRAY(SELECT generate_series(1, $1))))$$),
    ('page_size', 1000, $$find('products', page_size => $1)$$),
    ('facet fields', 100, $$facets('products', fields => names($1))$$),
    ('update paths', 5000, $$update_one('products', '{}', one('$set', fields($1, '1')))$$),
    ('array filters', 1000, $$update_one('products', '{}',
        one('$set', (SELECT jsonb_object_agg(format('list.$[%s].%1$s', name), 1) FROM unnest(names($1)) AS name)),
        (SELECT jsonb_agg(one(name || '.a', 1)) FROM unnest(names($1)) AS name))$$),
    ('whole MB written', 31, $$put_product('products', product() || one('list', copies($1, '0'))),
        update_one('products', '{}', one('$set', one('list.$[]', repeat('a', (1 << 20) + 1))))$$),
    ('created objects', 50000, $$put_product('products', product() || one('list', copies($1, '{}'))),
        update_one('products', '{}', '{"$set": {"list.$[].a.b.c": 1}}')$$),
    ('padding', 10000, $$update_one('products', '{}', one('$set', one('list.' || $1, 1)))$$),
    ('changed values', 100000, $$put_product('products', product() || one('list', copies($1, '0'))),
        update_one('products', '{}', '{"$inc": {"list.$[]": 1}}')$$),
    ('added values', 100000, $$update_one('products', '{}',
        one('$addToSet', one('list', one('$each', to_jsonb(names($1))))))$$),
    ('values added to each SKU', 50000, $$put_product('products', product(2)),
        update_one('products', '{}', one('$push', one('skus.$[].list', one('$each', copies($1, '0')))))$$),
    ('order lines', 10000, $$place_order('products', 'o',
        copies($1, '{"product_id": "p", "sku_id": "1", "quantity": 1}'))$$),
    ('quantity above 2^31-1', 0, $$place_order('products', 'o', jsonb_build_array(
        '{"product_id": "p", "sku_id": "1"}' || one('quantity', 2147483647::bigint + $1)))$$),
    ('order_id', 255, $$place_order('products', repeat('a', $1),
        '[{"product_id": "p", "sku_id": "1", "quantity": 1}]')$$),
    ('request_id', 255, $$decrement_stock('products', 'p', '1', 1, repeat('a', $1))$$),
    ('whole MB of product', 15, $$import('products', (product() || one('a', repeat('a', $1 << 20)))::text)$$),
    ('listed attributes', 10000, $$import('products', product(1, one('attrs',
        (SELECT jsonb_agg(one('name', name) || '{"value": ""}') FROM unnest(names($1)) AS name)))::text,
        '{"mode": "replace"}')$$),
    ('renamed fields', 1000, $$import('products', (product() || fields($1, '1'))::text,
        one('fields', (SELECT jsonb_object_agg('our_' || name, name) FROM unnest(names($1)) AS name)))$$),
    ('CSV rows of a product', 10000, $$import('products',
        'product_id,sku_id,price,stock' || repeat(E'\nq,a,1,1', $1), '{"on_error": "skip"}')$$),
    ('CSV columns', 16384, $$import('products', 'product_id,sku_id,price,stock' || repeat(',', $1 - 4) || E'\nq,a,1,1')$$)
) AS limits (what, n, call);

-- Reaching these would take long, so they are only passed.
SELECT what, n AS "limit", attempt(call, n + 1) AS past_it
FROM (VALUES
    ('partitions', 1024, $$create_catalog('more', partitions => $1)$$),
    ('feed rows', 500000, $$update_skus('products', copies($1, '{}'))$$),
    ('MB of file', 512, $$import('products', repeat(repeat(' ', 1 << 20), $1))$$)
) AS limits (what, n, call);
