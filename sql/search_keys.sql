\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
SELECT define_attr('serial', ARRAY(SELECT n::text FROM generate_series(1, 200) n));
SELECT alter_catalog('products', max_skus => 200);

-- Keys are stored, so their format must not change.  This is its little-endian form.
\set keys 01010203a086010000000000400d0300000000000000000186a0
SELECT starts_with(keys::text, :'keys') AS header_and_prices, substr(keys::text, 53) AS ids_and_terms,
       keys::text::search_keys::text = keys::text AS reads_back
FROM make_search_keys(document('p', variant('red/s'), variant('red/m', 20)) || '{"tags": [5, "5"]}',
                      '{tags}') keys;

-- Stock is no part of them.
SELECT make_search_keys(document('p', variant('red/s', 10, 5)), '{}')::text =
       make_search_keys(document('p', variant('red/s', 10, 4)), '{}')::text AS same;

-- Cut short anywhere but between groups, they are refused.
SELECT error_of(format('SELECT %L::search_keys', left(keys::text, cut))), count(*)
FROM make_search_keys(document('p', variant('red/s')), '{}') keys,
     generate_series(0, length(keys::text) - 1) cut
GROUP BY 1 ORDER BY 2;

-- A product too large for complete keys has a summary, and is found all the same.
INSERT INTO products (doc) VALUES
    (large_document('small', 80)), (large_document('large', 200)),
    (large_document('long', 1) || jsonb_build_object('brand', repeat('x', 300)));
SELECT id, keys_decide(search_keys, make_key_filter('{}', '{}')) AS complete FROM products ORDER BY id;
SET enable_seqscan = off;
SELECT left(filter::text, 80) AS filter, count_products('products', filter),
       ARRAY(SELECT id || ' ' || price FROM find('products', filter, '{"skus.price": -1}'))
FROM (VALUES ('{"skus.attrs.serial": "150"}'::jsonb), ('{"skus.attrs.serial": {"$ne": "150"}}'),
             ('{"skus.sku_id": "large-7"}'), (jsonb_build_object('brand', repeat('x', 300))),
             ('{"skus": {"$elemMatch": {"attrs.serial": "7", "price": 8}}}'),
             ('{"skus.price": 10.5}')) v(filter);
SELECT * FROM facets('products', '{"skus.price": {"$in": [1, 80, 81]}}');

-- A key_filter is written as what it was made from.
SELECT make_key_filter('{"brand": "acme"}', '{brand}');
SELECT '{"match": {}, "fields": [], "descending": true, "to_rank": -5}'::key_filter;
SELECT error_of($$SELECT '{"match": {}}'::key_filter$$);

SELECT opcname, amvalidate(oid) FROM pg_opclass
WHERE opcnamespace = 'sku_store'::regnamespace ORDER BY 1;
