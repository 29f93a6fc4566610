-- Locations, adjustments, backorders and safety stock.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\i test/fixtures/units.sql
\set answer 'SELECT outcome, replayed, brief(lines), jsonb_path_query_array(lines, ''$.from'') FROM'
-- changes('tee.a depot -2, tee.a store 2')
CREATE FUNCTION changes(text) RETURNS jsonb LANGUAGE sql AS $$
    SELECT jsonb_agg(jsonb_build_object('product_id', m[1], 'sku_id', m[2],
                                        'location', nullif(m[3], 'any'), 'change', m[4]::bigint))
    FROM regexp_matches($1, '(\w+)\.(\w+) (\w+) (-?\d+)', 'g') AS m
$$;

-- The units that a catalog had go to the first location.
CALL stock_up('tee', '{3}');
SELECT counted('tee.a', 1, NULL, 'depot');
SELECT choose('{"locations": ["depot", "store"], "ledger": true}') -> 'locations';
TABLE units;

-- Each location has its own count, and all feed one stock.
SELECT outcome, stock FROM update_skus('products', '[
    {"sku_id": "a", "location": "store", "on_hand": 1},
    {"sku_id": "a", "location": "depot", "on_hand": 4}]');
SELECT counted('tee.a', 1);
SELECT counted('tee.a', 1, NULL, 'stor');
SELECT update_skus('products', '[{"sku_id": "a", "location": "store", "stock": 1}]');
SELECT update_skus('products', '[{"sku_id": "a", "location": "store", "on_hand": 1},
                                 {"sku_id": "a", "location": "store", "on_hand": 2}]');
SELECT update_skus('products', '[{"sku_id": "a", "location": "store", "on_hand": 1},
                                 {"sku_id": "a", "stock": 2}]');

-- All but the count is the SKU's, so its rows must agree in that.
SELECT update_skus('products', '[{"sku_id": "a", "location": "store", "safety_stock": 1}]');
SELECT update_skus('products', '[
    {"sku_id": "a", "location": "store", "on_hand": 1, "safety_stock": 1},
    {"sku_id": "a", "location": "depot", "on_hand": 4, "safety_stock": 2}]');
SELECT update_skus('products', '[
    {"sku_id": "a", "location": "depot", "on_hand": 4, "price": 7},
    {"sku_id": "a", "location": "store", "on_hand": 1},
    {"product_id": "tee", "sku_id": "a", "price": 9}]');
BEGIN;
SELECT outcome, stock, price FROM update_skus('products', '[
    {"sku_id": "a", "location": "store", "on_hand": 1, "safety_stock": 1, "price": 7},
    {"sku_id": "a", "location": "depot", "on_hand": 4, "safety_stock": 1, "price": 7.0}]');
ROLLBACK;

-- Choosing "reported" puts an order's units back where they were taken.
:answer place_order('products', 'o1', cart('tee.a*5'));
TABLE units;
SELECT choose('{"shipping": "reported"}') -> 'shipping';
TABLE units;
:answer ship_order('products', 'o1', location => 'attic');
:answer ship_order('products', 'o1');
SELECT get_order('products', 'o1') #> '{lines,0,from}';
:answer cancel_order('products', 'o1', line_with('tee.a*2', '{"location": "store"}') || cart('tee.a*1'), 'c1');
TABLE units;

-- Shipping from a named location takes from no other.
:answer place_order('products', 'o2', cart('tee.a*3'));
:answer ship_order('products', 'o2', cart('tee.a*1'), 'store', 's1');
:answer ship_order('products', 'o2', cart('tee.a*1'), 'depot', 's1');
:answer ship_order('products', 'o2', location => 'depot');
TABLE units;

-- Adjustments are all or nothing, and safe to repeat.
CALL stock_up('tee', '{5,NULL}');
SELECT * FROM adjust_stock('products', changes('tee.a store 2, tee.a depot -2'), 't1');
SELECT * FROM adjust_stock('products', changes('tee.a depot -2, tee.a store 2'), 't1');
SELECT * FROM adjust_stock('products', changes('tee.a depot -1'), 't1');
SELECT * FROM adjust_stock('products', changes('tee.a depot 3, tee.a store -3'), 't2');
SELECT outcome FROM adjust_stock('products', changes('tee.a store -2, tee.a any -4'));
SELECT outcome FROM adjust_stock('products', changes('tee.a depot 1, tee.b depot 1'));
SELECT outcome FROM adjust_stock('products', changes('tee.a depot 1, tee.z depot 1'));
SELECT outcome FROM adjust_stock('products', changes('tee.a depot -1, tee.a attic 1'));
SELECT outcome FROM adjust_stock('products', changes('tee.a depot 0'));
SELECT outcome FROM adjust_stock('products',
    '[{"product_id": "tee", "sku_id": "a", "change": 2, "from": "depot", "to": "store"}]');
SELECT outcome FROM adjust_stock('products', changes('tee.a depot 2147483640, tee.a store 9'));
TABLE units;
SELECT outcome, lines #> '{0,from}' FROM adjust_stock('products', changes('tee.a any -4'));

-- All other calls add to the first, and take in the order of the list.
SELECT stock FROM increment_stock('products', 'tee', 'a', 2);
SELECT outcome FROM adjust_stock('products', changes('tee.a store 4'));
SELECT stock FROM decrement_stock('products', 'tee', 'a', 3);
SELECT stock FROM set_stock('products', 'tee', 'a', 6);
CALL set_field('tee', 0, 'stock', '3');
TABLE units;
SELECT change, stock, reason, key, location FROM stock_history('products', 'tee', 'a');

-- A late count has only its own location's movements added, and is stale by its own counts.
SELECT clock_timestamp() AS earlier \gset
SELECT clock_timestamp() AS counted \gset
SELECT outcome FROM adjust_stock('products', changes('tee.a store -2, tee.a depot 2'));
SELECT stock FROM decrement_stock('products', 'tee', 'a');
SELECT counted('tee.a', 10, :'counted', 'depot');
SELECT counted('tee.a', 20, :'earlier', 'depot');
SELECT counted('tee.a', 5, :'earlier', 'store');
TABLE units;
SELECT stock FROM set_stock('products', 'tee', 'a', 14);
SELECT counted('tee.a', 5, :'counted', 'store');

-- The list can grow and be sorted anew, and loses only empty locations.
SELECT choose('{"locations": ["attic", "store", "depot"]}') -> 'locations';
SELECT stock FROM decrement_stock('products', 'tee', 'a');
TABLE units;
SELECT choose('{"locations": ["depot"]}');
SELECT choose('{"locations": ["depot", "store"]}') -> 'locations';
TABLE units;
SELECT choose('{"locations": ["a", "a"]}');
SELECT choose(jsonb_build_object('locations', ARRAY(SELECT n::text FROM generate_series(0, 100) AS n)));
SELECT jsonb_array_length(choose(jsonb_build_object('locations',
    '{depot,store}' || ARRAY(SELECT n::text FROM generate_series(3, 100) AS n))) -> 'locations');
SELECT counted('tee.a', 7, NULL, '100');
SELECT counted('tee.a', 0, NULL, '100');
SELECT choose('{"locations": ["depot", "store"]}') -> 'locations';

-- Backorders: with nothing on the shelf and a limit of 10, 5 are ordered, and 20 arrive.
CALL stock_up('tee', '{0}');
SELECT outcome, stock FROM update_skus('products', '[{"sku_id": "a", "backorder_limit": 10}]');
SELECT outcome, stock FROM decrement_stock('products', 'tee', 'a');
SELECT outcome, lines #> '{0,backordered}', lines #> '{0,stock}'
FROM place_order('products', 'b1', cart('tee.a*5'), '1 hour');
SELECT outcome FROM confirm_order('products', 'b1');
SELECT outcome FROM set_stock('products', 'tee', 'a', 1, expected => 5);
SELECT counted('tee.a', 20, NULL, 'depot');
SELECT outcome, stock FROM decrement_stock('products', 'tee', 'a', 16);
SELECT outcome, lines #> '{0,backordered}' FROM place_order('products', 'b2', cart('tee.a*17'));
SELECT outcome FROM cancel_order('products', 'b2');

-- Safety stock is there, and not for sale.
SELECT outcome, stock FROM update_skus('products',
    '[{"sku_id": "a", "backorder_limit": 0, "safety_stock": 12}]');
SELECT outcome FROM place_order('products', 'b3', cart('tee.a*4'), '1 hour');
SELECT outcome FROM place_order('products', 'b3', cart('tee.a*3'), '1 hour');
SELECT outcome, stock, shortfall FROM update_skus('products', '[{"sku_id": "a", "safety_stock": 20}]');
SELECT outcome FROM confirm_order('products', 'b3');
TABLE units;
SELECT * FROM check_catalog('products');

-- An import that starts a SKU's tracking makes older counts of every location stale.
BEGIN;
CALL stock_up('pen', '{NULL}');
SELECT clock_timestamp() AS counted \gset
SELECT import('products', (SELECT jsonb_set(doc, '{skus,0,stock}', '3')::text
                           FROM products WHERE id = 'pen')) -> 'updated';
SELECT counted('pen.a', 2, :'counted', 'store');
ROLLBACK;

-- check_catalog finds numbers that do not add up.
SELECT choose('{"ledger": false}') -> 'ledger';
CALL stock_up('cap', '{1}');
SELECT counted('cap.a', 4, NULL, 'store');
SET session_replication_role = replica;
CALL set_field('cap', 0, 'stock', '2');
UPDATE products SET doc = jsonb_set(doc, '{skus,0,_sku_store,unshipped}', '1') WHERE id = 'tee';
RESET session_replication_role;
SELECT * FROM check_catalog('products');

-- Choosing "reported" puts no more of a line back than it has kept.
BEGIN;
SELECT configure_catalog(create_catalog('later'), '{"locations": ["depot", "store"]}') -> 'shipping';
SELECT outcome FROM put_product('later',
    '{"_id": "hat", "skus": [{"sku_id": "a", "attrs": {}, "price": 1, "stock": 1}]}');
SELECT outcome FROM adjust_stock('later', changes('hat.a store 1'));
SELECT outcome FROM place_order('later', 'from both', cart('hat.a*2'));
SELECT outcome FROM cancel_order('later', 'from both', line_with('hat.a*1', '{"restock": false}'), 'r');
UPDATE later SET doc = jsonb_set(doc, '{skus,0}', doc #> '{skus,0}' || '{"stock": null, "status": "in_stock"}');
SELECT outcome FROM place_order('later', 'from nowhere', cart('hat.a*1'));
SELECT outcome FROM set_stock('later', 'hat', 'a', 0);
SELECT configure_catalog('later', '{"shipping": "reported"}') -> 'shipping';
SELECT unshipped, locations FROM stock_levels('later');
ROLLBACK;

SELECT create_catalog('till');
SELECT outcome FROM put_product('till', (SELECT doc FROM products WHERE id = 'cap'));
SELECT outcome FROM update_skus('till', '[{"sku_id": "a", "backorder_limit": 1}]');
