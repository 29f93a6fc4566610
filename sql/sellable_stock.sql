-- Feeds, files and fields that speak of stock put no unit on sale that is not there.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\i test/fixtures/units.sql
SELECT choose('{"shipping": "reported", "ledger": true}') -> 'shipping';
CREATE FUNCTION fed(members jsonb, counted_at timestamptz = NULL) RETURNS text LANGUAGE sql AS $$
    SELECT format('%s: stock %s, held %s, price %s', outcome, stock, held, price)
    FROM update_skus('products', jsonb_build_array('{"product_id": "tee"}' || members), counted_at)
$$;
CREATE FUNCTION file(format text) RETURNS text
RETURN (SELECT string_agg(ltrim(line, E'\uFEFF'), E'\n') FROM export('products', format) AS line);

-- Beside promised units a stated stock may stay or fall, but not rise.
CALL stock_up('tee', '{6,6,6}');
SELECT clock_timestamp() AS unpromised \gset
SELECT outcome FROM place_order('products', 'h1', cart('tee.a*2 tee.c*2'), '1 hour');
SELECT outcome FROM place_order('products', 'o1', cart('tee.b*6'));
SELECT clock_timestamp() AS promised \gset
SELECT fed('{"sku_id": "a", "stock": 6, "price": 1, "safety_stock": 1}');
SELECT fed('{"sku_id": "b", "stock": 6}');
SELECT import('products', E'sku,stock\na,6\nb,6', '{"mode": "merge", "stock": "replace"}');
SELECT import('products', E'sku,stock\nb,6', jsonb_build_object('mode', 'merge', 'stock', 'replace',
              'counted_at', :'promised', 'on_error', 'skip')) -> 'skipped';
SELECT fed('{"sku_id": "a", "stock": 4}');
SELECT fed('{"sku_id": "a", "stock": 3}');
SELECT import('products', E'sku,stock\na,2\nb,0', '{"mode": "merge", "stock": "replace"}') -> 'updated';

-- A late one is judged by what was promised at its time.
SELECT fed('{"sku_id": "c", "stock": 7}', :'unpromised');
SELECT outcome FROM release_hold('products', 'h1');
SELECT fed('{"sku_id": "c", "stock": 7}', :'promised');
TABLE units;

-- An export gives the limits apart from the units, here with 3 of "b" on backorder.
SELECT fed('{"sku_id": "a", "safety_stock": 9}');
SELECT fed('{"sku_id": "b", "backorder_limit": 10}');
SELECT fed('{"sku_id": "c", "backorder_limit": 5, "safety_stock": 1}');
SELECT outcome FROM place_order('products', 'o2', cart('tee.b*3 tee.c*2'));
SELECT file('csv');
SELECT file('jsonl');
SELECT format, options, report -> 'unchanged', report -> 'warnings'
FROM unnest('{csv,jsonl}'::text[]) AS format,
     unnest(ARRAY['{}', '{"mode": "merge"}', '{"stock": "replace"}']::jsonb[]) AS options,
     import('products', file(format), options) AS report;
SELECT import('products', replace(file('csv'), '19.0,0,', '19.0,6,'), '{"stock": "replace"}');
SELECT create_catalog('from_csv'), create_catalog('from_jsonl');
SELECT import('from_csv', file('csv'));
SELECT configure_catalog(('from_' || format)::regclass, '{"shipping": "reported"}') -> 'shipping',
       import(('from_' || format)::regclass, file(format)) -> 'created'
FROM unnest('{csv,jsonl}'::text[]) AS format;
SELECT catalog, sku_id, on_hand, unshipped, backorder_limit, safety_stock, stock
FROM unnest('{products,from_csv,from_jsonl}'::regclass[]) AS catalog, stock_levels(catalog);
SELECT count(*) FROM (TABLE from_csv UNION ALL TABLE from_jsonl) AS copies
WHERE doc @? '$.safety_stock' OR doc @? '$.skus.safety_stock';

-- A file sets a limit, and a document cannot.
CALL stock_up('cap', '{5}');
SELECT import('products', E'product_id,Safety Stock\ncap,2', '{"mode": "merge"}') #>> '{changes,0,message}';
SELECT put_product('products', jsonb_set(doc, '{skus,0,safety_stock}', '1')) FROM products WHERE id = 'cap';
SELECT put_product('products', doc || '{"_id": "hat", "backorder_limit": 9}') FROM products WHERE id = 'cap';
\set VERBOSITY terse
SELECT update_one('products', '{"_id": "cap"}', '{"$set": {"skus.0.backorder_limit": 9}}');
SELECT update_many('products', '{}', '{"$inc": {"skus.$[].on_hand": 1}}');
SELECT update_one('products', '{"_id": "cap"}',
    '{"$push": {"skus": {"sku_id": "b", "attrs": {}, "price": 1, "stock": 5, "safety_stock": 1}}}');
\set VERBOSITY default

-- A product that has such a field of its own keeps it, as does a catalog that lists it.
CALL set_field('cap', 0, 'on_hand', '7');
SELECT fed('{"sku_id": "a", "set": {"locations": ["aisle 3"]}}');
SELECT choose('{"locations": ["depot"], "listing_fields": ["skus.safety_stock"]}') -> 'locations';
SELECT update_skus('products', '[{"product_id": "cap", "sku_id": "a", "set": {"locations": {"depot": 9}}}]');
SELECT modified_count FROM update_one('products', '{"_id": "cap"}',
    '{"$set": {"skus.0.on_hand": 8, "skus.0.safety_stock": 4}}');
SELECT outcome FROM products, put_product('products', doc || '{"name": "Own"}');
SELECT format, import('products', file(format)) -> 'unchanged' FROM unnest('{csv,jsonl}'::text[]) AS format;
SELECT * FROM check_catalog('products') WHERE severity = 'error';
