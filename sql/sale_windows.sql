\i test/fixtures/reset.sql
\i test/fixtures/stock.sql

-- sale(15, '-1 h', '1 h') is a window from an hour ago until an hour from now.
CREATE FUNCTION sale(price numeric, starts interval, ends interval) RETURNS jsonb
RETURN jsonb_strip_nulls(jsonb_build_object('price', price, 'from', clock_timestamp() + starts,
                                            'until', clock_timestamp() + ends));
CREATE FUNCTION prices(sku jsonb) RETURNS text
RETURN concat_ws(' ', sku -> 'price', 'was ' || (sku ->> 'compare_at_price'),
                 (sku -> 'sale_window') - 'from' - 'until');
CREATE FUNCTION first_sku(id text) RETURNS jsonb RETURN (SELECT doc #> '{skus,0}' FROM products WHERE id = $1);
CREATE FUNCTION save(id text, sku jsonb) RETURNS text LANGUAGE sql AS $$
    SELECT put_product('products', jsonb_build_object('_id', id, 'skus', jsonb_build_array(
        '{"sku_id": "a", "attrs": {}, "price": 20, "stock": 9}' || sku)));
    SELECT prices(first_sku(id))
$$;
CREATE FUNCTION save(id text, sku jsonb, sale jsonb) RETURNS text
RETURN save(id, sku || jsonb_build_object('sale_window', sale));
CREATE FUNCTION edit(id text, update jsonb) RETURNS text
RETURN (SELECT prices(doc #> '{skus,0}') FROM update_one('products', jsonb_build_object('_id', id), update));

-- Before, within and after.  Either end may be missing.
SELECT save(n::text, sku, sale(15, starts, ends))
FROM (VALUES ('{}'::jsonb), ('{"compare_at_price": 30}')) AS s (sku),
     (VALUES (1, interval '1 h', interval '2 h'), (2, '-1 h', '1 h'), (3, '-2 h', '-1 h'),
             (4, NULL, '1 h'), (5, '-1 h', NULL)) AS w (n, starts, ends)
ORDER BY sku, n;

-- Searches see the price that is in force.
SELECT id FROM find('products', '{"skus.price": 15}');

-- Edits before the window.
SELECT save('p', '{}', sale(15, '1 h', '2 h'));
SELECT edit('p', '{"$set": {"skus.0.price": 18, "skus.0.compare_at_price": 20}}');
SELECT edit('p', '{"$set": {"skus.0.price": 15}}');
SELECT edit('p', '{"$set": {"skus.0.price": 20}}');
SELECT edit('p', '{"$unset": {"skus.0.sale_window.from": 1}}');
SELECT edit('p', '{"$unset": {"skus.0.sale_window": 1}}');

-- Within it, a new price is the regular one, and no other edit loses that.
SELECT save('p', '{"compare_at_price": 30}', sale(15, NULL, '1 h'));
SELECT edit('p', '{"$set": {"name": "Polo", "skus.0.sku_id": "b"}}');
SELECT edit('p', '{"$set": {"skus.0.price": 18}}');
SELECT edit('p', '{"$set": {"skus.0.sale_window.regular_price": 22}}');
SELECT edit('p', '{"$set": {"skus.0.compare_at_price": 35}}');
SELECT edit('p', '{"$set": {"skus.0.sale_window": {"price": 12}}}');
SELECT edit('p', '{"$set": {"skus.0.sale_window.from": "2999-01-01T00:00:00Z"}}');
SELECT edit('p', '{"$unset": {"skus.0.sale_window.from": 1}}');
SELECT edit('p', '{"$set": {"skus.0.sale_window": null}}');

-- A price that is computed from the old one is computed from the regular one.
SELECT save('p', '{"compare_at_price": 30}', sale(15, NULL, '1 h'));
SELECT edit('p', '{"$mul": {"skus.$[].price": 1.1, "skus.$[].compare_at_price": 1.1}}');
SELECT edit('p', '{"$max": {"skus.0.price": 18}}');
SELECT edit('p', '{"$min": {"skus.0.price": 18}}');
SELECT edit('p', '{"$inc": {"skus.0.price": -3, "skus.0.sale_window.price": -3}}');
SELECT edit('p', '{"$unset": {"skus.0.sale_window": 1}}');

-- A price that an update names is never dropped as a stale copy's.
SELECT save('p', '{}', sale(15, NULL, '1 h'));
SELECT edit('p', '{"$set": {"skus.0.sale_window.price": 12}}');
SELECT edit('p', '{"$set": {"skus.0.price": 15}}');
SELECT edit('p', '{"$set": {"skus.0.price": 12}}');
SELECT save('p', '{}', sale(15, '1 h', '2 h'));
SELECT edit('p', '{"$set": {"skus.$[].sale_window.regular_price": 30}}');

-- A product that states its own prices, and no window, has those.
SELECT save('p', '{}', sale(15, NULL, NULL)), save('p', '{"price": 15}');
SELECT save('p', '{}', sale(15, NULL, NULL)), save('p', '{"price": 18, "compare_at_price": 20}');

-- A copy from within the window: saved as it is, with another sale price twice, and afterwards.
SELECT save('p', '{}', sale(15, NULL, '1 h'));
SELECT first_sku('p') AS copy \gset
SELECT outcome FROM products, put_product('products', doc) WHERE products.id = 'p';
SELECT save('p', jsonb_set(:'copy', '{sale_window,price}', '12')) FROM generate_series(1, 2);
SELECT save('p', :'copy'), save('p', :'copy'::jsonb - 'sale_window');
SELECT jsonb_set(:'copy', '{sale_window,until}', '"2020-01-01T00:00:00Z"') AS copy \gset
SELECT save('p', :'copy'), save('p', :'copy'::jsonb - 'compare_at_price');
SELECT save('p', :'copy'::jsonb || '{"price": 25}');
SELECT save('p', jsonb_set(:'copy', '{sale_window,price}', '12'));

-- Times as programs write them.
SELECT save('p', '{}', '{"price": 15, "from": {"$date": {"$numberLong": "32503680000000"}}}');
SELECT first_sku('p') #> '{sale_window,from}';
CREATE FUNCTION read_as(written text) RETURNS timestamptz LANGUAGE sql AS $$
    SELECT save('p', '{}', jsonb_build_object('price', 15, 'from', written));
    SELECT keys_next_turn(search_keys) FROM products WHERE id = 'p'
$$;
SELECT read_as(written) = written::timestamptz
FROM unnest('{2996-02-29T23:59:59Z, 2999-01-01T08:00+08:00, 2999-01-01 00:00:00.25-0330,
              2999-12-31T23:00:00.1234561-11}'::text[]) AS written;

-- A window that could be misread is refused.
SELECT save('p', '{}', '{"price": 15, "until": "2999-01-01"}');
\set VERBOSITY terse
SELECT save('p', '{}', '{"price": 15, "until": "2999-01-01T00:00:00"}');
SELECT save('p', '{}', '{"price": 15, "until": "2999-02-29T00:00:00Z"}');
SELECT save('p', '{}', '{"price": 15, "to": "2999-01-01T00:00:00Z"}');
SELECT save('p', '{}', '{"price": -1}');
SELECT save('p', '{}', '{"until": "2999-01-01T00:00:00Z"}');
SELECT save('p', '{}', '15');
SELECT save('p', '{}', sale(15, '2 h', '1 h'));

-- A product too large for complete keys is still found when its turn comes.
SELECT save('p', '{}', sale(15, '1 h', NULL));
SELECT keys_next_turn(make_search_keys(
           (doc || jsonb_build_object('tags', repeat('x', 300)))::product, '{tags}'))
       = (first_sku('p') #>> '{sale_window,from}')::timestamptz
FROM products WHERE id = 'p';

-- Plain SQL follows the same rules.
\set VERBOSITY default
INSERT INTO products (doc) VALUES (jsonb_build_object('_id', 'plain', 'skus', jsonb_build_array(
    '{"sku_id": "a", "attrs": {}, "price": 20, "stock": 9, "status": "in_stock"}'
    || jsonb_build_object('sale_window', sale(15, NULL, '1 h'))))) RETURNING prices(doc #> '{skus,0}');
CALL set_field('plain', 0, 'price', '25');
SELECT prices(first_sku('plain'));
CALL set_field('plain', 0, 'sale_window', '{"price": 15, "until": "soon"}');
UPDATE products SET doc = doc #- '{skus,0,sale_window}' WHERE id = 'plain' RETURNING prices(doc #> '{skus,0}');

-- A feed's price is the regular one, even if it is the sale price too.
CREATE FUNCTION feed(fields jsonb) RETURNS text LANGUAGE sql AS $$
    SELECT outcome FROM update_skus('products',
        jsonb_build_array('{"product_id": "plain", "sku_id": "a"}' || fields));
    SELECT prices(first_sku('plain'))
$$;
SELECT feed('{"price": 20, "set": {"sale_window": {"price": 15}}}');
SELECT outcome, price FROM update_skus('products', '[{"product_id": "plain", "sku_id": "a", "price": 20}]');
SELECT feed('{"price": 15}');
SELECT feed('{"price": 22, "set": {"compare_at_price": 30}}');
SELECT feed('{"set": {"sale_window": null}}');
SELECT feed('{"set": {"sale_window": {"cost": 15}}}');

-- Checkout is exact, though the clock is off: here one window has started, and one ended.
TRUNCATE products;
CREATE FUNCTION outdate(id text, sale jsonb, which text) RETURNS void LANGUAGE sql
SET session_replication_role = replica AS $$
    SELECT save(id, '{}', sale);
    UPDATE products SET doc = jsonb_set(doc, ARRAY['skus', '0', 'sale_window', which],
                                        '"2020-01-01T00:00:00Z"') WHERE id = $1
$$;
SELECT outdate('started', sale(15, '1 h', NULL), 'from'), outdate('ended', sale(15, NULL, '1 h'), 'until');
SELECT id, prices(first_sku(id)) FROM products ORDER BY id;
BEGIN;
SELECT id, price FROM products, decrement_stock('products', id, 'a') ORDER BY id;
ROLLBACK;
SELECT outcome, lines -> 0 -> 'price' FROM place_order('products', 'o',
    '[{"product_id": "ended", "sku_id": "a", "quantity": 1, "expected_price": 15}]');
SELECT outcome, jsonb_path_query_array(lines, '$.price')
FROM place_order('products', 'o', cart('ended.a*1 started.a*1'));
SELECT * FROM check_catalog('products');
SELECT hint FROM check_catalog('products') \gexec
SELECT id, prices(first_sku(id)) FROM products ORDER BY id;
