\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\set answer 'SELECT outcome, replayed, priced(lines) FROM'
CREATE FUNCTION priced(lines jsonb) RETURNS text LANGUAGE sql AS $$
    SELECT string_agg(concat(brief(jsonb_build_array(l)), ' at ', l->'price',
                             ' less ' || (l->>'returned')), ', ')
    FROM jsonb_array_elements(lines) AS l
$$;
-- One line, with a field more
CREATE FUNCTION line(text, field text, value jsonb) RETURNS jsonb
RETURN jsonb_set(cart($1), ARRAY['0', field], value);
CREATE VIEW everything AS
SELECT (SELECT array_agg(p ORDER BY id)::text FROM products p) AS products,
       (SELECT array_agg(o ORDER BY order_id)::text FROM products_orders o) AS orders,
       (SELECT count(*) FROM products_requests) AS requests;
CALL stock_up('p', '{5,5,5}');
CALL stock_up('q', '{1}');

\set amended 'line(''p.a*3'', ''expected_price'', ''9.5'') || cart(''p.b*1 q.a*1'')'

-- More, fewer, dropped and added.  A SKU that the order has keeps its price, if that is named.
:answer place_order('products', 'o1', cart('p.a*1 p.b*3 p.c*1'), '1 hour');
CALL set_field('p', 0, 'price', '11');
:answer amend_order('products', 'o1', cart('q.a*1 p.b*1 p.a*1')
                                      || line('p.a*2', 'expected_price', '9.5'), request_id => 'a1');
TABLE shelf;
SELECT jsonb_pretty(get_order('products', 'o1')->'lines'->0), priced(o->'lines'),
       (o->>'expires_at')::timestamptz - (o->>'placed_at')::timestamptz = '1 hour'
FROM get_order('products', 'o1') AS o;

-- Refusals and replays change nothing.
CALL set_field('p', 2, 'status', '"off_shelf"');
CREATE TABLE before AS TABLE everything;
:answer amend_order('products', 'o1', cart('p.a*1 q.a*2'), '2 hours', 'a2');
:answer amend_order('products', 'o1', cart('p.a*3 p.c*1'), '2 hours', 'a2');
:answer amend_order('products', 'o1', cart('p.z*1 r.a*1'), '2 hours', request_id => 'r1');
:answer amend_order('products', 'o1', line('p.a*4', 'expected_price', '11'), '2 hours', request_id => 'r2');
:answer amend_order('products', 'o1', :amended, request_id => 'a1');
:answer amend_order('products', 'o1', :amended, '1 hour', 'a1');
:answer amend_order('products', 'o1', cart('p.a*3'), request_id => 'a1');
:answer place_order('products', 'o1', cart('p.a*1 p.b*3 p.c*1'), '1 hour');
:answer place_order('products', 'o1', cart('p.a*3 p.b*1 q.a*1'), '1 hour');
:answer amend_order('products', 'nope', cart('p.a*1'), request_id => 'r3');
SELECT before = everything FROM before, everything;

-- A late retry undoes no later amendment.  A SKU that comes back has today's price.
:answer amend_order('products', 'o1', cart('p.b*2'), request_id => 'a2');
:answer amend_order('products', 'o1', :amended, request_id => 'a1');
:answer amend_order('products', 'o1', cart('p.a*1 p.b*2'), request_id => 'r4');
:answer place_order('products', 'o1', cart('p.a*1 p.b*3 p.c*1'), '1 hour');
SELECT brief(lines) FROM products_orders;
TABLE shelf;

-- More time, from now, also for a hold that is overdue
:answer amend_order('products', 'o1', hold => '0');
:answer amend_order('products', 'o1', hold => '2 hours', request_id => 'a3');
SELECT expires_at AS extended FROM products_orders \gset
:answer amend_order('products', 'o1', hold => '120 minutes', request_id => 'a3');
:answer amend_order('products', 'o1');
SELECT expire_holds('products'), expires_at = :'extended',
       expires_at - placed_at > '2 hours', expires_at <= now() + '2 hours'
FROM products_orders;

-- Expiry gives back the amended basket, after which nothing is ok.
:answer amend_order('products', 'o1', hold => '0');
SELECT expire_holds('products');
TABLE shelf;
:answer amend_order('products', 'o1', cart('p.a*1'), request_id => 'r5');
:answer amend_order('products', 'o1', cart('p.b*2'), request_id => 'a2');

-- A placed order has no hold to restart.  Returns stay on the bill.
CALL stock_up('p', '{5,5}');
:answer place_order('products', 'o2', cart('p.a*3 p.b*1'));
:answer amend_order('products', 'o2', cart('p.a*1'), '1 hour', request_id => 'r6');
:answer cancel_order('products', 'o2', cart('p.a*1'), 'c1');
:answer amend_order('products', 'o2', cart('p.a*4'), request_id => 'a4');
:answer confirm_order('products', 'o2');
:answer amend_order('products', 'o2', cart('p.a*1'), request_id => 'r7');
:answer amend_order('products', 'o2', cart('p.a*4'), request_id => 'a4');
:answer cancel_order('products', 'o2', cart('p.b*1'), 'c2');
:answer cancel_order('products', 'o2');
:answer amend_order('products', 'o2', cart('p.a*1'), request_id => 'r8');
TABLE shelf;

-- A SKU that is off the shelf or gone stands in the way only of buying more.
:answer place_order('products', 'o3', cart('p.a*2 p.b*2 q.a*1'));
CALL set_field('p', 0, 'status', '"off_shelf"');
DELETE FROM products WHERE id = 'q';
:answer amend_order('products', 'o3', cart('p.a*2 p.b*3 q.a*2'), request_id => 'r9');
:answer amend_order('products', 'o3', cart('p.a*2 p.b*3 q.a*1'), request_id => 'r10');
:answer amend_order('products', 'o3', cart('p.a*1'), request_id => 'r11');
TABLE shelf;

-- Only units that came out of a tracked stock go back to it.
CALL stock_up('p', '{NULL}');
:answer place_order('products', 'o4', cart('p.a*2'));
CALL set_field('p', 0, 'stock', '5');
:answer amend_order('products', 'o4', cart('p.a*5'), request_id => 'r12');
:answer amend_order('products', 'o4', cart('p.a*4'), request_id => 'r13');
:answer cancel_order('products', 'o4');

-- expected_price
CALL stock_up('p', '{5,5}');
:answer place_order('products', 'o5', line('p.a*1', 'expected_price', '9') || cart('p.b*1'));
:answer place_order('products', 'o5', line('p.a*6', 'expected_price', '10'));
:answer place_order('products', 'o5', line('p.z*1', 'expected_price', '10'));
:answer place_order('products', 'o5', line('p.a*1', 'expected_price', '9.5')
                                      || line('p.a*1', 'expected_price', '9'));
:answer place_order('products', 'o5', cart('p.a*1') || line('p.a*1', 'expected_price', '9'));
TABLE shelf;
:answer place_order('products', 'o5', line('p.a*1', 'expected_price', '9.500'));
CALL set_field('p', 0, 'price', '12');
:answer place_order('products', 'o5', line('p.a*1', 'expected_price', '9.5'));
:answer place_order('products', 'o5', line('p.a*1', 'expected_price', '12'));
:answer amend_order('products', 'o5', cart('p.a*1') || line('p.b*1', 'expected_price', '0'), request_id => 'r14');
:answer amend_order('products', 'o5', line('p.a*4', 'expected_price', '9.5')
                                      || cart('p.b*2'), request_id => 'r0');

-- Damaged units count as returned, and stay off sale.
:answer cancel_order('products', 'o5', line('p.a*1', 'restock', 'false'), 'd1');
:answer cancel_order('products', 'o5', line('p.a*1', 'restock', 'false'), 'd1');
:answer cancel_order('products', 'o5', cart('p.a*1'), 'd1');
:answer cancel_order('products', 'o5', line('p.a*4', 'restock', 'false'), 'd2');
:answer cancel_order('products', 'o5', line('p.a*1', 'restock', 'true')
                                       || line('p.a*1', 'restock', 'false'), 'd2');
:answer confirm_order('products', 'o5');
:answer cancel_order('products', 'o5');

-- A key's record must be valid JSON, also for the endless hold of PostgreSQL 17.
BEGIN;
SELECT CASE WHEN current_setting('server_version_num')::int >= 170000 THEN 'infinity'
            ELSE '1000 years' END AS endless \gset
SELECT outcome FROM place_order('products', 'endless', cart('p.a*1'), '1 hour');
SELECT replayed FROM amend_order('products', 'endless', NULL, :'endless', 'e');
SELECT replayed FROM amend_order('products', 'endless', NULL, :'endless', 'e');
SELECT call::text::jsonb = call AS restorable FROM products_requests WHERE request_id = 'e';
ROLLBACK;

-- Bad arguments
:answer place_order('products', 'bad', line('p.a*1', 'expected_price', '"$12"'));
:answer cancel_order('products', 'o5', line('p.a*1', 'restock', '"no"'), 'bad');
\set VERBOSITY sqlstate
:answer place_order('products', 'bad', line('p.a*1', 'expected_price', '-1'));
:answer place_order('products', 'bad', line('p.a*1', 'expected_price', '12.00001'));
:answer amend_order('products', 'o3', '[]', request_id => 'r15');
:answer amend_order('products', 'o3', cart('p.a*0'), request_id => 'r16');
:answer amend_order('products', 'o3', cart(repeat('p.a*1 ', 10001)), request_id => 'r17');
:answer amend_order('products', 'o3', hold => '-1 second');
:answer amend_order('products', 'o3', request_id => '');
:answer amend_order('products', NULL);

-- Policies cover the order, and the products that it would gain.
CALL stock_up('q', '{5}');
:answer place_order('products', 'o6', cart('p.a*1'));
CREATE ROLE regress_buyer;
GRANT SELECT, UPDATE ON products TO regress_buyer;
ALTER TABLE products ENABLE ROW LEVEL SECURITY;
CREATE POLICY only_p ON products USING (id = 'p');
SET ROLE regress_buyer;
:answer amend_order('products', 'o6', cart('p.a*1 q.a*1'), request_id => 'r18');
:answer amend_order('products', 'o6', cart('p.a*2'), request_id => 'a5');
RESET ROLE;
:answer amend_order('products', 'o6', cart('p.a*2 q.a*1'), request_id => 'r19');
SET ROLE regress_buyer;
:answer amend_order('products', 'o6', cart('p.a*1'), request_id => 'r20');
:answer amend_order('products', 'o6', cart('p.a*2'), request_id => 'a5');
RESET ROLE;
DROP OWNED BY regress_buyer;
DROP ROLE regress_buyer;
