\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\set answer 'SELECT outcome, replayed, brief(lines) FROM'
CALL stock_up('p', '{4,2}');
CALL stock_up('q', '{9,NULL}');

-- Repeated lines are summed, and a refused order leaves nothing.
:answer place_order('products', 'o1', cart('p.a*3 q.a*1 p.a*2'));
:answer place_order('products', 'o1', cart('p.a*1 q.z*1 r.a*1'));
SELECT get_order('products', 'o1'), count(*) FROM products_orders;
TABLE shelf;
SELECT * FROM place_order('products', 'o1', cart('p.a*3 p.a*1'));

-- Each product is written once.
:answer place_order('products', 'o2', cart('q.b*7 p.b*2 q.a*2'));
TABLE shelf;

-- Replays, in any line order, also after the last unit
:answer place_order('products', 'o1', cart('p.a*4'));
:answer place_order('products', 'o2', cart('q.a*2 q.b*7 p.b*2'));
:answer place_order('products', 'o1', cart('p.a*3'));
:answer place_order('products', 'o1', cart('p.a*4'), '1 hour');
-- Request ids are apart from order ids.
SELECT * FROM decrement_stock('products', 'q', 'a', 1, 'o1');

-- Cancelling lists a SKU again, unless it was delisted.
CALL set_field('p', 1, 'status', '"off_shelf"');
:answer cancel_order('products', 'o1');
:answer cancel_order('products', 'o1');
-- An order took nothing from a SKU that was untracked then.
CALL set_field('q', 1, 'stock', '1');
:answer cancel_order('products', 'o2');
TABLE shelf;
:answer place_order('products', 'o3', cart('p.b*1'));

-- An order that was given back is never ok again.
:answer place_order('products', 'o1', cart('p.a*4'));
:answer confirm_order('products', 'o1');
:answer cancel_order('products', 'o1', cart('p.a*1'), 'late');
:answer confirm_order('products', 'nope');
:answer cancel_order('products', 'nope');

-- Returns
CALL stock_up('p', '{5,5}');
CALL stock_up('q', '{5}');
:answer place_order('products', 'o4', cart('p.a*3 p.b*1 q.a*2'));
:answer confirm_order('products', 'o4');
:answer confirm_order('products', 'o4');
:answer cancel_order('products', 'o4', cart('p.a*1'));
:answer cancel_order('products', 'o4', cart('p.a*2'), 'c1');
:answer cancel_order('products', 'o4', cart('p.a*2'), 'c1');
:answer cancel_order('products', 'o4', cart('p.a*1'), 'c1');
:answer cancel_order('products', 'o4', cart('p.a*2 p.b*1'), 'c2');
:answer cancel_order('products', 'o4', cart('p.c*1'), 'c2');
SELECT jsonb_pretty(get_order('products', 'o4') - '{placed_at,changed_at}'::text[]);
-- What is gone is reported and skipped.
UPDATE products SET doc = doc #- '{skus,1}' WHERE id = 'p';
DELETE FROM products WHERE id = 'q';
:answer cancel_order('products', 'o4', request_id => 'c2');
:answer cancel_order('products', 'o4', request_id => 'c2');
-- Returning the last unit cancels the order.
:answer place_order('products', 'o5', cart('p.a*1'));
:answer cancel_order('products', 'o5', cart('p.a*1'), 'c3');
:answer cancel_order('products', 'o5');
-- Giving back cannot fail on a full shelf.
:answer place_order('products', 'o6', cart('p.a*2'));
SELECT stock FROM set_stock('products', 'p', 'a', 2147483646);
:answer cancel_order('products', 'o6');
-- What the stock cannot show is kept, and sold first.
SELECT stock, on_hand FROM stock_levels('products') WHERE (product_id, sku_id) = ('p', 'a');
SELECT stock FROM increment_stock('products', 'p', 'a', 1);
SELECT modified_count FROM update_one('products', '{"_id": "p"}', '{"$inc": {"skus.0.stock": -3}}');
SELECT stock, on_hand FROM stock_levels('products') WHERE (product_id, sku_id) = ('p', 'a');
:answer place_order('products', 'o7', cart('p.a*5'));
SELECT stock FROM set_stock('products', 'p', 'a', 2147483647);
:answer cancel_order('products', 'o7');
SELECT stock FROM decrement_stock('products', 'p', 'a', 4);
SELECT stock FROM decrement_stock('products', 'p', 'a', 4);

-- Holds
CALL stock_up('p', '{9}');
SELECT outcome FROM unnest('{h1,h2,h3,h4}'::text[]) AS id,
                    place_order('products', id, cart('p.a*2'), '0');
:answer place_order('products', 'h5', cart('p.a*1'), '1 hour');
:answer place_order('products', 'h5', cart('p.a*1'), '60 minutes');
SELECT o->>'state', (o->>'expires_at')::timestamptz - (o->>'placed_at')::timestamptz
                    = '1 hour'
FROM get_order('products', 'h5') AS o;
:answer confirm_order('products', 'h1');
:answer cancel_order('products', 'h3', cart('p.a*1'), 'c4');
SELECT expire_holds('products', 1);
SELECT order_id, state FROM products_orders WHERE order_id LIKE 'h%' ORDER BY 1;
SELECT expire_holds('products');
SELECT expire_holds('products');
TABLE shelf;
:answer confirm_order('products', 'h2');
:answer place_order('products', 'h2', cart('p.a*2'), '0');
:answer cancel_order('products', 'h2');

-- Purging leaves open holds, and frees the other keys.
SELECT purge_history('products', '1 day');
SELECT purge_history('products', '0');
SELECT order_id, state, (SELECT count(*) FROM products_requests) FROM products_orders;
:answer place_order('products', 'o1', cart('p.a*1'));

-- Many holds in one transaction, and a run that reads several pages of them
CALL stock_up('p', '{500}');
SELECT count(*) FROM generate_series(1, 500) AS n,
                     place_order('products', 'many' || n, cart('p.a*1'), '0')
WHERE outcome = 'ok';
SELECT expire_holds('products');
TABLE shelf;

-- Bad arguments
:answer place_order('products', 'bad', cart('p.a*1 p.a*-2'));
:answer place_order('products', 'bad', '[{"product_id": "p", "quantity": 1}]');
:answer place_order('products', 'bad', '[]');
\set VERBOSITY sqlstate
:answer place_order('products', 'bad', cart('p.a*0'));
:answer place_order('products', 'bad', cart('p.a*1.5'));
:answer place_order('products', 'bad', cart('p.a*9223372036854775807'));
:answer place_order('products', 'bad', jsonb_set(cart('p.a*1'), '{0,quantity}', 'null'));
:answer place_order('products', 'bad', jsonb_set(cart('p.a*1'), '{0,quantity}', '"1"'));
:answer place_order('products', 'bad', cart('p.a*1')->0);
:answer place_order('products', 'bad', '[1]');
:answer place_order('products', 'bad', '1');
:answer place_order('products', 'bad', NULL);
:answer place_order('products', NULL, cart('p.a*1'));
:answer place_order('products', '', cart('p.a*1'));
:answer place_order('products', 'bad', cart('p.a*1'), '-1 second');
:answer place_order('products', 'bad', cart(repeat('p.a*1 ', 10001)));
:answer place_order('products', 'bad', cart(repeat('p.a*2147483647 ', 10000)));
:answer cancel_order('products', 'o1', '[]', 'bad');
SELECT expire_holds('products', 0);
SELECT purge_history('products', NULL);
SELECT purge_history('products', '-1 day');
TABLE shelf;
