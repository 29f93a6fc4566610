-- counted_at: a count that arrives after the stock has moved on.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\i test/fixtures/counts.sql
CALL stock_up('old', '{5}');
SELECT clock_timestamp() AS before_ledger \gset
SELECT configure_catalog('products', '{"ledger": true}') -> 'ledger';

-- What was sold since stays sold, however often the count comes.
CALL stock_up('tee', '{6}');
SELECT clock_timestamp() AS t1 \gset
SELECT outcome FROM decrement_stock('products', 'tee', 'a', 2);
SELECT tally('tee.a', 5, :'t1');
SELECT tally('tee.a', 5, :'t1');

-- So too in a transaction that began before the count.
BEGIN;
SELECT clock_timestamp() AS t2 \gset
SELECT outcome FROM decrement_stock('products', 'tee', 'a');
COMMIT;
SELECT clock_timestamp() AS t3 \gset

-- An older count that arrived meanwhile is no movement.
SELECT tally('tee.a', 30, :'t1');
SELECT tally('tee.a', 3, :'t2');

-- A count that changed nothing still makes older ones stale, price and all.
SELECT tally('tee.a', 2, :'t3');
SELECT * FROM update_skus('products',
    '[{"product_id": "tee", "sku_id": "a", "on_hand": 9, "price": 1}]', :'t2');
SELECT * FROM update_skus('products', '[{"product_id": "tee", "sku_id": "a", "price": 1}]', :'t2');

-- So do a count without a time, and set_stock.
SELECT tally('tee.a', 2);
SELECT tally('tee.a', 9, :'t3');
SELECT clock_timestamp() AS t \gset
SELECT outcome FROM set_stock('products', 'tee', 'a', 2);
SELECT tally('tee.a', 9, :'t');

-- The shelf had the holds that were open then: 1 + 2 + 4 + 8 + 16 of its 100 units.
CALL stock_up('tee', '{500}');
SELECT count(*) FROM unnest('{1,2,4,8,16,32}'::int[]) AS n,
    place_order('products', 'h' || n, cart('tee.a*' || n), CASE n WHEN 4 THEN '0' ELSE interval '1 hour' END);
SELECT outcome FROM confirm_order('products', 'h32');
SELECT clock_timestamp() AS t \gset
SELECT outcome FROM confirm_order('products', 'h1');
SELECT outcome FROM cancel_order('products', 'h2');
SELECT expire_holds('products');
SELECT outcome FROM cancel_order('products', 'h8',
    jsonb_set(cart('tee.a*8'), '{0,restock}', 'false'), 'damaged');
SELECT outcome FROM amend_order('products', 'h16', cart('tee.a*20'), request_id => 'more');
-- Gone since: 1 confirmed and 8 damaged.  Held: 20.
SELECT tally('tee.a', 100, :'t');

-- Returns, restocks and edits add; a damaged return does not.
SELECT outcome FROM cancel_order('products', 'h32', cart('tee.a*3'), 'good');
SELECT outcome FROM cancel_order('products', 'h32',
    jsonb_set(cart('tee.a*5'), '{0,restock}', 'false'), 'bad');
SELECT outcome FROM increment_stock('products', 'tee', 'a', 100);
SELECT modified_count FROM update_one('products', '{"_id": "tee"}', '{"$inc": {"skus.0.stock": 1000}}');
SELECT tally('tee.a', 100, :'t');
-- A count of the sellable units, which were 100 - 31, comes to the same.
SELECT tally('tee.a', 69, :'t', 'stock');
SELECT outcome FROM cancel_order('products', 'h16');

-- More was sold than the count found.  Units that paid off a shortfall count as added.
CALL stock_up('tee', '{5}');
SELECT clock_timestamp() AS t \gset
SELECT outcome FROM decrement_stock('products', 'tee', 'a', 4);
SELECT tally('tee.a', 1, :'t');
SELECT stock FROM increment_stock('products', 'tee', 'a', 2);
SELECT tally('tee.a', 5, :'t');

-- The stock that a SKU is stored with is a count too.
SELECT clock_timestamp() AS t \gset
CALL stock_up('new', '{5}');
SELECT outcome FROM decrement_stock('products', 'new', 'a');
SELECT tally('new.a', 5, :'t');

-- Nothing is known of the time before the ledger, or before a purge.
SELECT tally('old.a', 9, :'before_ledger');
SELECT clock_timestamp() AS t \gset
SELECT outcome FROM decrement_stock('products', 'new', 'a');
SELECT purge_history('products', '0') > 0;
SELECT tally('new.a', 4, :'t');
SELECT tally('old.a', 9, :'t');

-- A clock may be a moment ahead, which blocks no later count.
SELECT tally('old.a', 8, clock_timestamp() + '2 s');
SELECT tally('old.a', 7, clock_timestamp());
\set VERBOSITY terse
SELECT tally('old.a', 1, now() + '1 hour');
SELECT tally('old.a', 1, '-infinity');
SELECT * FROM check_catalog('products');
