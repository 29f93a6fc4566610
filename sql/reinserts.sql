-- Within one transaction, DELETE and INSERT save a product as an UPDATE does.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\i test/fixtures/units.sql
SELECT choose('{"shipping": "at_sale", "ledger": true}') -> 'shipping';
CREATE PROCEDURE resave(doc jsonb) LANGUAGE sql AS $$
    DELETE FROM products WHERE id = $1 ->> '_id';
    INSERT INTO products (doc) VALUES ($1)
$$;

-- Neither a copy from before the first sale brings units back, nor a later one.
CALL stock_up('tee', '{8,8}');
SELECT doc AS unsold FROM products \gset
SELECT outcome FROM decrement_stock('products', 'tee', 'a', 1);
SELECT doc AS older FROM products \gset
SELECT outcome FROM place_order('products', 'o1', cart('tee.a*3'));
CALL resave(:'unsold');
\set VERBOSITY sqlstate
CALL resave(:'older');
CALL resave(jsonb_set(:'older', '{skus,0,sku_id}', '"x"'));
WITH gone AS (DELETE FROM products RETURNING id) INSERT INTO products SELECT id, :'older' FROM gone;
BEGIN;
DELETE FROM products;
COPY products (doc) FROM STDIN;
{"_id": "tee", "skus": [{"sku_id": "a", "attrs": {}, "price": 1, "stock": 8, "status": "in_stock"}]}
\.
ROLLBACK;

-- The last version counts, after a sale in the same transaction too.
SELECT doc AS fresh FROM products \gset
BEGIN;
CALL resave(:'fresh');
SELECT outcome FROM decrement_stock('products', 'tee', 'a', 1);
CALL resave(:'fresh');
ROLLBACK;
\set VERBOSITY default

-- A fresh copy may change the stock.  An undone DELETE, or one before, is no obstacle to an upsert.
BEGIN;
SAVEPOINT before;
DELETE FROM products;
ROLLBACK TO before;
CALL resave(jsonb_set(:'fresh', '{skus,0,stock}', '6'));
INSERT INTO products (doc) VALUES (:'older') ON CONFLICT DO NOTHING;
COMMIT;
TABLE units;

-- A copy with the right stock brings back no hold that has ended, and keeps the SKU's orders.
SELECT outcome FROM place_order('products', 'h1', cart('tee.b*2'), '1 hour');
SELECT doc AS held FROM products \gset
SELECT outcome FROM confirm_order('products', 'h1');
CALL resave(:'held');
TABLE units;
SELECT export('products') AS stateless \gset
CALL resave(:'stateless');
SELECT outcome, brief(lines) FROM cancel_order('products', 'o1');

-- Our calls make a new product, as does an INSERT in a later transaction.
BEGIN;
DELETE FROM products;
SELECT import('products', :'unsold') -> 'created';
SELECT outcome, stock FROM decrement_stock('products', 'tee', 'a', 1);
DELETE FROM products;
SELECT outcome FROM put_product('products', :'unsold');
SELECT outcome, stock FROM decrement_stock('products', 'tee', 'a', 1);
COMMIT;
DELETE FROM products;
BEGIN;
CALL stock_up('cap', '{1}');
INSERT INTO products (doc) VALUES (:'unsold');
COMMIT;
TABLE units;
SELECT * FROM check_catalog('products') WHERE severity = 'error';

-- A partitioned catalog, and a document that is stored out of line
SELECT create_catalog('parts', partitions => 2);
SELECT :'unsold'::jsonb || jsonb_build_object('text', string_agg(md5(n::text), '')) AS large
FROM generate_series(1, 500) AS n \gset
SELECT outcome FROM put_product('parts', :'large');
SELECT outcome FROM decrement_stock('parts', 'tee', 'b', 8);
WITH gone AS (DELETE FROM parts RETURNING id) INSERT INTO parts SELECT id, :'large' FROM gone;
