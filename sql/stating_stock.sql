-- Stale copies, and the calls that state a stock or a price.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\i test/fixtures/units.sql
\set answer 'SELECT outcome, lines -> 0 -> ''price'' FROM'
SELECT choose('{"shipping": "at_sale", "ledger": true}') -> 'shipping';

-- A catalog that has sold nothing has plain documents, and takes any copy.
CALL stock_up('tee', '{5,5}');
SELECT doc AS copy FROM products \gset
UPDATE products SET doc = :'copy'::jsonb || '{"name": "Tee"}' RETURNING doc;
SELECT outcome FROM decrement_stock('products', 'tee', 'a', 5);

-- No way of saving the copy brings back what was sold.
UPDATE products SET doc = :'copy'::jsonb || '{"name": "Shirt"}';
\set VERBOSITY sqlstate
INSERT INTO products (doc) VALUES (:'copy') ON CONFLICT (id) DO UPDATE SET doc = excluded.doc;
MERGE INTO products USING (SELECT) AS anything ON true WHEN MATCHED THEN UPDATE SET doc = :'copy';
UPDATE products SET doc = jsonb_set(:'copy', '{skus,0,sku_id}', '"x"');
SELECT update_one('products', '{}', jsonb_build_object('$set', :'copy'::jsonb - '_id'));
SELECT update_one('products', '{}',
    jsonb_build_object('$set', jsonb_build_object('skus.0', :'copy'::jsonb #> '{skus,0}')));
\set VERBOSITY default

-- A copy may change a stock that has not moved since, and only once.
SELECT doc AS copy FROM products \gset
UPDATE products SET doc = jsonb_set(:'copy', '{skus,1,stock}', '7');
UPDATE products SET doc = jsonb_set(:'copy', '{skus,1,stock}', '7') || '{"name": "Top"}';
\set VERBOSITY sqlstate
UPDATE products SET doc = :'copy';
\set VERBOSITY default
-- An edit of the live row always may.
CALL set_field('tee', 1, 'stock', '8');
SELECT modified_count FROM update_one('products', '{}', '{"$set": {"skus.0.stock": 2}}');
TABLE units;

-- A stale copy with the same stock leaves the promises as they are.
SELECT doc AS copy FROM products \gset
SELECT outcome FROM place_order('products', 'h1', cart('tee.a*2'), '1 hour');
SELECT outcome FROM increment_stock('products', 'tee', 'a', 2);
UPDATE products SET doc = :'copy'::jsonb || '{"name": "Tee"}';
TABLE units;

-- set_stock must know of promised units.
SELECT outcome, stock FROM set_stock('products', 'tee', 'a', 4);
SELECT outcome, stock FROM set_stock('products', 'tee', 'a', 3, expected => 2);
TABLE units;

-- A number starts the tracking, unless it is a stale copy's.
CALL stock_up('cap', '{NULL,NULL,NULL,4}');
SELECT outcome FROM decrement_stock('products', 'cap', 'd');
SELECT doc AS copy FROM products WHERE id = 'cap' \gset
CALL set_field('cap', 3, 'stock', 'null');
SELECT outcome FROM put_product('products', jsonb_set(:'copy', '{skus,0,stock}', '0'));
SELECT outcome FROM set_stock('products', 'cap', 'b', 0);
SELECT sku, outcome FROM unnest('{a,b,c,d}'::text[]) AS sku, decrement_stock('products', 'cap', sku, 1000);

-- A late first count knows what was sold since.
SELECT clock_timestamp() AS counted \gset
SELECT outcome FROM place_order('products', 'o1', cart('cap.c*4 cap.d*1'));
SELECT outcome FROM place_order('products', 'h2', cart('cap.c*1 cap.d*2'), '1 hour');
SELECT outcome FROM decrement_stock('products', 'cap', 'c', 3);
SELECT counted('cap.c', 10, :'counted');
SELECT outcome, stock FROM update_skus('products', '[{"sku_id": "d", "stock": 10}]', :'counted');
SELECT outcome FROM release_hold('products', 'h2');
SELECT * FROM units WHERE format LIKE 'cap%';

-- Each way of stating a stock makes older counts stale, even if it changes nothing.
CALL stock_up('mug', '{2,2,2,2}');
CALL stock_up('pot', '{2,2}');
SELECT clock_timestamp() AS counted \gset
SELECT modified_count FROM update_one('products', '{"_id": "mug"}',
    '{"$set": {"skus.0.stock": 9, "skus.1.stock": 2}}');
CALL set_field('mug', 2, 'stock', '9');
SELECT modified_count FROM update_one('products', '{"_id": "pot"}',
    '{"$inc": {"skus.0.stock": 1}, "$set": {"skus.1.stock": 3}}');
CALL stock_up('new', '{2}');
SELECT sku, counted(sku, 5, :'counted') FROM unnest('{mug.a,mug.b,mug.c,mug.d,pot.a,pot.b,new.a}'::text[]) AS sku;

-- An $inc pays off a shortfall first, and a $set beside it must not.
BEGIN;
CALL stock_up('jar', '{5,5}');
SELECT outcome FROM place_order('products', 'jar', cart('jar.b*4'), '1 hour');
SELECT counted('jar.b', 2);
SELECT update_one('products', '{"_id": "jar"}', '{"$inc": {"skus.0.stock": 1}, "$set": {"skus.1.stock": 5}}');
ROLLBACK;

-- A feed cannot call a SKU sold out that keeps units.
SELECT outcome FROM update_skus('products', '[{"product_id": "pot", "sku_id": "b", "status": "out_of_stock"}]');
SELECT outcome FROM update_skus('products',
    '[{"product_id": "pot", "sku_id": "b", "status": "out_of_stock", "stock": 0}]');

-- Prices: an order keeps the one that was paid, and a condition is never lost.
CALL stock_up('tee', '{9}');
:answer place_order('products', 'o2', line_with('tee.a*3', '{"expected_price": "9.50", "note": 1, "price": 2}'));
CALL set_field('tee', 0, 'price', '35');
:answer amend_order('products', 'o2', cart('tee.a*4'), request_id => 'a1');
:answer amend_order('products', 'o2', line_with('tee.a*4', '{"expected_price": 35}'), request_id => 'a1');
:answer amend_order('products', 'o2', line_with('tee.a*4', '{"expected_price": 9.5}'), request_id => 'a1');
:answer amend_order('products', 'o2', cart('tee.a*2'), request_id => 'a2');
:answer amend_order('products', 'o2', cart('tee.a*1'));
:answer cancel_order('products', 'o2', line_with('tee.a*1', '{"re_stock": false}'), 'c1');
:answer cancel_order('products', 'o2');
:answer place_order('products', 'o3', line_with('tee.a*1', '{"expectedPrice": 20}'));
:answer place_order('products', 'o3', line_with('tee.a*1', '{"expected_price": null}'));
\set VERBOSITY sqlstate
:answer place_order('products', 'o3', line_with('tee.a*1', '{"expceted-price": 20}'));
:answer place_order('products', 'o3', line_with('tee.a*1', '{"expected_price": "35,00"}'));
:answer place_order('products', 'o3', line_with('tee.a*1', '{"expected_price": ""}'));
SELECT * FROM check_catalog('products');
