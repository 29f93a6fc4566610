\i test/fixtures/reset.sql
\i test/fixtures/stock.sql

SELECT configure_catalog('products', '{"shipping": "reported", "ledger": true}') IS NOT NULL;
CREATE FUNCTION hold(id text, lines text, hold interval = '0') RETURNS text
RETURN (SELECT outcome FROM place_order('products', id, cart(lines), hold));
CREATE FUNCTION revive(id text, hold interval = NULL) RETURNS text
RETURN (SELECT concat_ws(' | ', outcome, replayed, brief(lines)) FROM revive_order('products', id, hold));
CREATE VIEW states AS SELECT string_agg(order_id || ' ' || state, ', ' ORDER BY order_id) FROM products_orders;
CREATE VIEW levels AS
SELECT product_id, sku_id, stock, held, unshipped FROM stock_levels('products') ORDER BY 1, 2;
CALL stock_up('p', '{3,1}');
CALL stock_up('q', '{2}');
CALL stock_up('r', '{1}');

-- A sale that has its units gives nothing back.  One that lacks them gives back whole
-- orders, but only those that are overdue and have its product.
SELECT hold('a', 'p.a*1 q.a*1'), hold('b', 'p.a*1', '1 h'), hold('c', 'r.a*1');
SELECT outcome, stock FROM decrement_stock('products', 'p', 'a');
TABLE states;
SELECT outcome, stock FROM decrement_stock('products', 'p', 'a');
SELECT outcome, stock FROM decrement_stock('products', 'p', 'a');
TABLE states;
TABLE levels;
SELECT reason, key, change FROM products_ledger WHERE product_id = 'p' AND sku_id = 'a' ORDER BY at;

-- A retry does not give back its own hold; any other call does.
SELECT outcome, replayed FROM place_order('products', 'c', cart('r.a*1'), '0');
SELECT hold('d', 'r.a*1');
CALL flash_decrement('products', 'r', 'a');
SELECT hold('e', 'q.a*1'), hold('f', 'q.a*1');
SELECT outcome, brief(lines) FROM amend_order('products', 'e', cart('q.a*2'), request_id => '1');
SELECT outcome, brief(lines) FROM amend_order('products', 'e', cart('q.a*3'), request_id => '2');
TABLE states;

-- More overdue holds than a sale gives back at once.
CALL stock_up('many', '{150}');
SELECT count(*) FROM generate_series(1, 150) AS n WHERE hold('many' || n, 'many.a*1') = 'ok';
SELECT outcome, stock FROM decrement_stock('products', 'many', 'a', 149);
DELETE FROM products_orders WHERE order_id LIKE 'many%';

-- A late payment: all or none, at the order's prices.
SELECT revive('a');
TABLE levels;
SELECT outcome FROM increment_stock('products', 'p', 'a');
SELECT outcome FROM update_skus('products', '[{"product_id": "p", "sku_id": "a", "price": 26}]');
SELECT hold('g', 'q.a*2');
SELECT outcome, lines -> 0 -> 'price', lines -> 0 -> 'returned' FROM revive_order('products', 'a');
SELECT revive('a'), revive('a', '1 h');
TABLE levels;
SELECT outcome FROM ship_order('products', 'a');
SELECT outcome, brief(lines) FROM cancel_order('products', 'a');
SELECT revive('a'), revive('a', '1 h'), revive('none');

-- What was cancelled before the hold lapsed stays cancelled.  It can be held anew.
SELECT hold('h', 'q.a*2 p.b*1');
SELECT outcome FROM cancel_order('products', 'h', cart('q.a*1 p.b*1'), '3');
SELECT expire_holds('products');
SELECT outcome FROM cancel_order('products', 'h');
SELECT revive('h', '0');
SELECT revive('h', '1 h');
SELECT revive('h', '9 h');
SELECT expires_at BETWEEN now() AND now() + '1 h' FROM products_orders WHERE order_id = 'h';
SELECT revive('h');
TABLE levels;
SELECT hold('i', 'p.b*1', NULL), revive('i', '1 h');
SELECT revive('i', '-1 h');

-- Another product with the same id gives it nothing.
CALL stock_up('r', '{5}');
SELECT revive('c');
SELECT * FROM check_catalog('products');
