-- Counts and feeds: update_skus, stock_levels and shortfalls.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\i test/fixtures/counts.sql

-- A count of the shelf includes the held units.
CALL stock_up('tee', '{5,7}');
SELECT outcome FROM place_order('products', 'h1', cart('tee.a*5'), '1 hour');
SELECT * FROM update_skus('products', '[{"sku_id": "a", "on_hand": 5}]');
SELECT outcome FROM decrement_stock('products', 'tee', 'a');
SELECT * FROM stock_levels('products');
SELECT brief(lines) FROM cancel_order('products', 'h1');

-- One below them leaves a shortfall, which what comes back pays off.
SELECT outcome FROM place_order('products', 'h2', cart('tee.a*5'), '1 hour');
SELECT revision(doc) AS revision, doc AS stale FROM products \gset
SELECT tally('tee.a', 3);
SELECT tally('tee.a', 3);
SELECT * FROM stock_levels('products', '{"skus.sku_id": "a"}');
SELECT brief(lines) FROM cancel_order('products', 'h2', cart('tee.a*1'), 'r1');
SELECT * FROM levels;
SELECT tally('tee.a', 2);

-- It is no edit, is not exported, and outlives documents that do not know of it.
SELECT revision(doc) = :'revision' FROM products;
SELECT outcome FROM put_product('products', :'stale', :'revision');
SELECT outcome FROM put_product('products', :'stale'::jsonb || '{"name": "Tee"}');
SELECT modified_count FROM update_one('products', '{"_id": "tee"}',
    jsonb_build_object('$set', jsonb_build_object('skus', :'stale'::jsonb -> 'skus')));
SELECT import('products', :'stale', '{"mode": "replace", "stock": "replace"}') -> 'updated';
SELECT outcome FROM set_stock('products', 'tee', 'a', 0, expected => 0);
SELECT count(*) FROM (SELECT export('products', 'csv') UNION SELECT export('products', 'jsonl'))
    AS e (line) WHERE line LIKE '%shortfall%';
SELECT * FROM levels;
SELECT doc AS short FROM products \gset
SELECT brief(lines) FROM cancel_order('products', 'h2');
-- Nor does a document that knew of it bring it back.
SELECT outcome FROM decrement_stock('products', 'tee', 'a', 2);
SELECT outcome FROM put_product('products', :'short');
SELECT * FROM levels;

-- Restocks and $inc pay it off; a stock that is set replaces it.
CALL stock_up('tee', '{9}');
SELECT outcome FROM place_order('products', 'h3', cart('tee.a*9'), '1 hour');
SELECT tally('tee.a', 1);
SELECT stock, status FROM increment_stock('products', 'tee', 'a', 2);
SELECT modified_count FROM update_one('products', '{}', '{"$inc": {"skus.$[].stock": 3}}');
SELECT * FROM levels;
SELECT modified_count FROM update_one('products', '{}', '{"$inc": {"skus.0.stock": 4}}');
SELECT * FROM levels;
SELECT tally('tee.a', 1);
SELECT stock FROM set_stock('products', 'tee', 'a', 4, expected => 0);
SELECT tally('tee.a', 1);
CALL set_field('tee', 0, 'status', '"off_shelf"');
CALL set_field('tee', 0, 'stock', '6');
SELECT * FROM levels;

-- A hold cannot be confirmed until its units are there.
SELECT tally('tee.a', 7);
SELECT outcome FROM confirm_order('products', 'h3');
SELECT * FROM levels;
SELECT stock FROM increment_stock('products', 'tee', 'a', 5);
SELECT outcome FROM confirm_order('products', 'h3');

-- A shop's own field "shortfall" is just a field.
CALL stock_up('tee', '{0}');
CALL set_field('tee', 0, 'shortfall', '4');
SELECT stock FROM increment_stock('products', 'tee', 'a', 5);
SELECT tally('tee.a', 2);
SELECT doc #> '{skus,0,shortfall}' FROM products;

-- A count starts the tracking, and sets aside holds that had taken no stock.
CALL stock_up('tee', '{NULL}');
SELECT outcome FROM place_order('products', 'u1', cart('tee.a*2'), '1 hour');
SELECT outcome FROM place_order('products', 'u2', cart('tee.a*1'), '1 hour');
SELECT outcome FROM place_order('products', 'u3', cart('tee.a*4'));
SELECT * FROM levels;
SELECT tally('tee.a', 10);
SELECT brief(lines) FROM cancel_order('products', 'u1');
SELECT outcome FROM confirm_order('products', 'u2');
SELECT brief(lines) FROM cancel_order('products', 'u3');
SELECT tally('tee.a', 9);

-- A row changes only what it names.  A product is written once, or not at all.
CALL stock_up('tee', '{5,7,1}');
CALL stock_up('cap', '{3}');
SELECT * FROM update_skus('products', '[
    {"sku_id": "c", "status": "off_shelf", "price": null},
    {"sku_id": "a", "stock": 1},
    {"sku_id": "b", "stock": 0, "price": 21, "set": {"barcode": "401"}},
    {"sku_id": "x", "on_hand": 1},
    {"product_id": "cap", "sku_id": "a", "on_hand": 3, "price": 9.50, "status": "in_stock"},
    {"product_id": "cap", "sku_id": "b", "on_hand": 3},
    {"product_id": "hat", "sku_id": "a", "on_hand": 3}]');
SELECT * FROM shelf;
SELECT (doc #> '{skus,1}') - '_sku_store' FROM products WHERE id = 'tee';
SELECT outcome FROM update_skus('products', '[{"sku_id": "c", "status": "in_stock"}]');
SELECT count(*) FROM update_skus('products', '[]');

-- A malformed row is named, and nothing is written.
SELECT update_skus('products', NULL);
SELECT update_skus('products', '{"sku_id": "b"}');
SELECT update_skus('products', '[{"sku_id": "b", "stock": 1}, 5]');
SELECT update_skus('products', '[{"on_hand": 1}]');
SELECT update_skus('products', '[{"sku_id": 7}]');
SELECT update_skus('products', '[{"sku_id": "b", "onhand": 1}]');
SELECT update_skus('products', '[{"sku_id": "b", "barcode": "401"}]');
SELECT update_skus('products', '[{"sku_id": "b", "on_hand": 1, "stock": 1}]');
SELECT update_skus('products', '[{"sku_id": "b", "set": {"price": 1}}]');
\set VERBOSITY terse
SELECT update_skus('products', '[{"sku_id": "b", "on_hand": -1}]');
SELECT update_skus('products', '[{"sku_id": "b", "on_hand": "1"}]');
SELECT update_skus('products', '[{"sku_id": "b", "on_hand": 1.5}]');
SELECT update_skus('products', '[{"sku_id": "b", "on_hand": 2147483648}]');
SELECT update_skus('products', '[{"sku_id": "b", "stock": null}]');
SELECT update_skus('products', '[{"sku_id": "b", "price": 1.00001}]');
SELECT update_skus('products', '[{"sku_id": "b", "status": "gone"}]');
SELECT update_skus('products', '[{"sku_id": "b", "set": []}]');
SELECT update_skus('products', '[{"sku_id": "b", "set": {"box.width": 1}}]');
SELECT update_skus('products', '[{"sku_id": "b", "set": {"_sku_store": {"shortfall": 1}}}]');
SELECT update_skus('products', '[{"sku_id": "b", "set": {"attrs": {"size": "huge"}}}]');
SELECT update_skus('products', '[{"sku_id": "b", "set": {"attrs": {"size": "a"}}}]');
SELECT update_skus('products', '[{"sku_id": "x"}, {"sku_id": "b"}, {"sku_id": "x"}]');
SELECT update_skus('products',
    '[{"sku_id": "b", "stock": 1}, {"product_id": "tee", "sku_id": "b", "price": 1}]');
SELECT update_skus('products', (SELECT jsonb_agg(1) FROM generate_series(0, 500000)));
\set VERBOSITY default
SELECT update_skus('products', '[]', now());
SELECT * FROM shelf;

-- Attributes are spelled as anywhere else.
SELECT outcome FROM update_skus('products', '[{"sku_id": "b", "set": {"attrs": {"Size": "D"}}}]');
SELECT outcome FROM update_skus('products', '[{"sku_id": "b", "set": {"attrs": {"Size": "D"}}}]');
SELECT sku_id, attrs FROM stock_levels('products', '{"skus.attrs.size": "d"}');

-- Only a SKU that has a retired value keeps it.
BEGIN;
SELECT retire_value('size', 'd'), define_attr('fit', '{slim}');
SELECT outcome FROM update_skus('products', '[{"sku_id": "b", "set": {"attrs": {"size": "d", "fit": "slim"}}}]');
SELECT outcome FROM update_skus('products',
    '[{"product_id": "tee", "sku_id": "a", "set": {"attrs": {"size": "d"}}}]');
ROLLBACK;

-- Codes are found in a product too large for search keys, too.
SELECT define_attr('number', ARRAY(SELECT generate_series(1, 300)::text));
SELECT alter_catalog('products', max_skus => 300);
SELECT outcome FROM put_product('products', (
    SELECT jsonb_build_object('_id', 'screws', 'skus', jsonb_agg(jsonb_build_object(
        'sku_id', 's' || n, 'attrs', jsonb_build_object('number', n), 'price', 1, 'stock', 0)))
    FROM generate_series(1, 300) AS n));
SELECT outcome, count(*), sum(stock) FROM update_skus('products', (
    SELECT jsonb_agg(jsonb_build_object('sku_id', 's' || n, 'on_hand', n))
    FROM generate_series(1, 301) AS n)) GROUP BY 1 ORDER BY 1;
SELECT version FROM products WHERE id = 'screws';
DELETE FROM products WHERE id = 'screws';
