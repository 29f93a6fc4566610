-- The option shipping, ship_order and release_hold.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\i test/fixtures/units.sql
\set answer 'SELECT outcome, replayed, brief(lines) FROM'

-- A sold-out SKU that is no longer tracked has the status that it is given.
CALL stock_up('cap', '{0}');
SELECT doc #>> '{skus,0,status}' AS status FROM update_one('products', '{"_id": "cap"}',
    '{"$set": {"skus.0.stock": null, "skus.0.status": "in_stock"}}');
DELETE FROM products;

-- Until shipping is chosen, a count that an order could make wrong is refused.
SELECT choose('{"ledger": true}') -> 'shipping';
CALL stock_up('tee', '{5,5,5}');
SELECT clock_timestamp() AS early \gset
:answer place_order('products', 'o1', cart('tee.a*5'));
:answer place_order('products', 'o2', cart('tee.c*2'));
:answer place_order('products', 'h1', cart('tee.b*2'), '1 hour');
SELECT clock_timestamp() AS counted \gset
TABLE units;
SELECT counted('tee.a', 5);
:answer ship_order('products', 'o1');
-- A hold, a till's sale and an order made after the count leave no doubt.
SELECT outcome FROM decrement_stock('products', 'tee', 'b');
SELECT counted('tee.b', 4);
SELECT counted('tee.c', 6, :'early');
-- An order that was open at the count does, though it has been cancelled since.
:answer cancel_order('products', 'o2');
\set VERBOSITY sqlstate
SELECT counted('tee.c', 6, :'counted');
SELECT import('products', E'sku,stock\na,5', '{"mode": "merge", "stock": "on_hand"}');
SELECT counted('tee.c', 6);
:answer confirm_order('products', 'h1');
SELECT counted('tee.b', 4);
-- A later order that is written off does not hide an earlier one.
BEGIN;
SELECT outcome FROM increment_stock('products', 'tee', 'a', 5);
SELECT outcome FROM place_order('products', 'o9', cart('tee.a*5'));
SELECT outcome FROM cancel_order('products', 'o9',
    '[{"product_id": "tee", "sku_id": "a", "quantity": 5, "restock": false}]', 'broken');
SELECT counted('tee.a', 5, :'counted');
ROLLBACK;
-- Nor does a hold that is.
BEGIN;
SELECT outcome FROM increment_stock('products', 'tee', 'a', 5);
SELECT outcome FROM place_order('products', 'h9', cart('tee.a*5'), '1 hour');
SELECT outcome FROM cancel_order('products', 'h9',
    '[{"product_id": "tee", "sku_id": "a", "quantity": 5, "restock": false}]', 'broken');
SELECT counted('tee.a', 5, :'counted');
ROLLBACK;
\set VERBOSITY default

-- Choosing "reported" takes those orders for unshipped, for a late count too.
SELECT choose('{"shipping": "reported"}') -> 'shipping';
TABLE units;
SELECT counted('tee.a', 5, :'early');
SELECT counted('tee.a', 5, :'counted');
SELECT outcome FROM decrement_stock('products', 'tee', 'a');
:answer cancel_order('products', 'o1');
:answer ship_order('products', 'h1');
TABLE units;

-- Shipping all, or named lines
CALL stock_up('tee', '{9,9}');
:answer place_order('products', 'o3', cart('tee.a*4 tee.b*2'));
:answer place_order('products', 'h2', cart('tee.a*1'), '1 hour');
:answer ship_order('products', 'h2');
:answer ship_order('products', 'nope');
:answer ship_order('products', 'o1');
:answer ship_order('products', 'o3', cart('tee.a*1'));
:answer ship_order('products', 'o3', cart('tee.a*5 tee.b*1'), request_id => 's1');
:answer ship_order('products', 'o3', cart('tee.c*1'), request_id => 's1');
SELECT * FROM ship_order('products', 'o3', cart('tee.a*3'), request_id => 's1');
SELECT * FROM ship_order('products', 'o3', cart('tee.a*3'), request_id => 's1');
SELECT progress('o3');
TABLE units;

-- An amendment keeps what was shipped, and a cancellation takes unshipped units first.
:answer amend_order('products', 'o3', cart('tee.a*2 tee.b*2'), request_id => 'a1');
:answer amend_order('products', 'o3', cart('tee.b*2'), request_id => 'a1');
:answer amend_order('products', 'o3', cart('tee.a*6 tee.b*2'), request_id => 'a1');
:answer cancel_order('products', 'o3', cart('tee.a*1'), 'c1');
:answer cancel_order('products', 'o3', line_with('tee.a*1', '{"shipped": true}'), 'c2');
:answer cancel_order('products', 'o3', line_with('tee.a*3', '{"shipped": true}'), 'c3');
:answer cancel_order('products', 'o3', line_with('tee.b*1', '{"restock": false}'), 'c3');
SELECT progress('o3');
TABLE units;

-- A purge keeps the orders that have promised units.
SELECT purge_history('products', '0') > 0;
SELECT order_id FROM products_orders ORDER BY 1;
SELECT choose('{"shipping": "at_sale"}');
:answer ship_order('products', 'o3');
:answer ship_order('products', 'o3');
SELECT progress('o3');
SELECT change, stock, reason, key FROM stock_history('products', 'tee', 'a');
-- An order's own lines can be sent back.
:answer cancel_order('products', 'o3', jsonb_build_array(
    get_order('products', 'o3') -> 'lines' -> 1 || '{"quantity": 1}'), 'c4');

-- release_hold gives back nothing that was paid for.
:answer release_hold('products', 'o3');
:answer release_hold('products', 'h2');
:answer release_hold('products', 'h2');
:answer release_hold('products', 'nope');
:answer place_order('products', 'h3', cart('tee.b*1'), '1 hour');
:answer confirm_order('products', 'h3');
:answer release_hold('products', 'h3');
:answer ship_order('products', 'h3');

-- A shelf that seems to have too few still ships, and a late count knows how many left.
CALL stock_up('cap', '{5}');
:answer place_order('products', 'o4', cart('cap.a*5'));
SELECT counted('cap.a', 2);
SELECT clock_timestamp() AS counted \gset
:answer ship_order('products', 'o4');
SELECT * FROM units WHERE format LIKE 'cap%';
SELECT counted('cap.a', 7, :'counted');

-- The first to confirm gets what a count has found.
CALL stock_up('cap', '{5}');
:answer place_order('products', 'h4', cart('cap.a*3'), '1 hour');
:answer place_order('products', 'h5', cart('cap.a*2'), '1 hour');
SELECT counted('cap.a', 0);
:answer confirm_order('products', 'h4');
SELECT counted('cap.a', 4);
:answer confirm_order('products', 'h5');
:answer confirm_order('products', 'h4');
SELECT progress('h4');
:answer ship_order('products', 'h5');

-- Under "at_sale" the warehouse has subtracted an order's units.
SELECT choose('{"shipping": "at_sale"}') -> 'shipping';
CALL stock_up('cap', '{5}');
:answer place_order('products', 'o5', cart('cap.a*2'));
SELECT counted('cap.a', 3);
SELECT progress('o5');
SELECT choose('{"shipping": null}') -> 'shipping';
SELECT choose('{"shipping": "later"}');

-- An order is promised from all locations, and cannot name one.
SELECT choose('{"locations": ["depot"]}') -> 'locations';
:answer place_order('products', 'o6', line_with('cap.a*1', '{"location": "depot"}'));
SELECT * FROM check_catalog('products');
