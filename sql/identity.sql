-- A SKU stays the same SKU through renames, and a namesake is another.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\i test/fixtures/units.sql
\set answer 'SELECT outcome, brief(lines) FROM'
SELECT choose('{"shipping": "reported", "ledger": true}') -> 'shipping';

-- A copy that is saved with another code keeps the live stock.
CALL stock_up('tee', '{5,5}');
SELECT doc AS copy, revision(doc) FROM products \gset
SELECT outcome FROM decrement_stock('products', 'tee', 'a', 5);
SELECT outcome FROM put_product('products', jsonb_set(:'copy', '{skus,0,sku_id}', '"x"'), :'revision');
TABLE units;

-- So does one in which two codes are swapped.  With new attrs too, a stale one is refused.
SELECT outcome FROM put_product('products',
    jsonb_set(jsonb_set(:'copy', '{skus,0,sku_id}', '"b"'), '{skus,1,sku_id}', '"x"'));
TABLE units;
SELECT outcome FROM put_product('products', jsonb_set(:'copy', '{skus,0,sku_id}', '"x"'));
SELECT doc AS copy FROM products \gset
SELECT outcome FROM increment_stock('products', 'tee', 'x');
SELECT outcome FROM put_product('products', jsonb_set(:'copy', '{skus,0}',
    :'copy'::jsonb #> '{skus,0}' || '{"sku_id": "y", "attrs": {}}'));
SELECT outcome FROM decrement_stock('products', 'tee', 'x');

-- Promises and history follow each way of renaming, and the order takes either code.
:answer place_order('products', 'h1', cart('tee.b*4'), '1 hour');
CALL set_field('tee', 1, 'sku_id', '"b2"');
:answer cancel_order('products', 'h1', cart('tee.b2*1'), 'c1');
SELECT modified_count FROM update_one('products', '{}', '{"$set": {"skus.1.sku_id": "b3"}}');
:answer amend_order('products', 'h1', cart('tee.b*1 tee.b3*1'), request_id => 'a1');
SELECT import('products', E'product_id,sku_id,size,price,stock\ntee,x,A,9.5,5\ntee,b4,B,19,5',
              '{"mode": "replace"}') -> 'updated';
:answer confirm_order('products', 'h1');
:answer ship_order('products', 'h1', cart('tee.b4*1'), request_id => 's1');
:answer cancel_order('products', 'h1');
TABLE units;
SELECT sku_id, change, stock, reason FROM stock_history('products', 'tee', 'b4');

-- A new SKU with the old code has nothing of the renamed one.
SELECT modified_count FROM update_one('products', '{}',
    '{"$push": {"skus": {"sku_id": "b", "attrs": {"size": "c"}, "price": 1, "stock": 1}}}');
SELECT sku_id, change, stock, reason FROM stock_history('products', 'tee', 'b');

-- Codes that are swapped in place, or passed on in a document of the shop's own
CALL stock_up('tee', '{1,2}');
:answer place_order('products', 'h2', cart('tee.a*1'), '1 hour');
UPDATE products SET doc = jsonb_set(jsonb_set(doc, '{skus,0,sku_id}', '"b"'), '{skus,1,sku_id}', '"a"');
TABLE units;
SELECT outcome FROM put_product('products', '{"_id": "tee", "skus": [
    {"sku_id": "c", "attrs": {"Size": "B"}, "price": 1, "stock": 9},
    {"sku_id": "a", "attrs": {"Size": "A"}, "price": 1, "stock": 9}]}');
TABLE units;

-- A promised SKU cannot be removed.
DELETE FROM products;
\set VERBOSITY sqlstate
UPDATE products SET doc = doc #- '{skus,1}';
UPDATE products SET doc = jsonb_set(doc, '{skus,1}',
    doc #> '{skus,1}' || '{"sku_id": "z", "attrs": {"size": "d"}}');
MERGE INTO products USING (SELECT) AS anything ON true WHEN MATCHED THEN DELETE;
SELECT modified_count FROM update_one('products', '{}', '{"$pop": {"skus": 1}}');
SELECT outcome FROM put_product('products', (SELECT doc #- '{skus,1}' FROM products));
SELECT import('products', E'product_id,sku_id,size,price,stock\ntee,c,B,1,5\ncap,a,A,1,5',
              '{"mode": "replace"}') IS NULL;
-- Neither a namesake nor a copy from before the hold puts it back.
SELECT doc AS copy FROM products \gset
:answer place_order('products', 'h3', cart('tee.c*2'), '1 hour');
SELECT doc AS stored FROM products \gset
BEGIN;
DELETE FROM products;
SELECT outcome FROM put_product('products', :'stored');
COMMIT;
BEGIN;
DELETE FROM products;
INSERT INTO products (doc) VALUES (:'copy');
COMMIT;
\set VERBOSITY default
-- The stored document does, and the stored SKU.
BEGIN;
DELETE FROM products;
INSERT INTO products (doc) VALUES (:'stored');
UPDATE products SET doc = doc #- '{skus,1}';
UPDATE products SET doc = :'stored';
COMMIT;
TABLE units;
SELECT count(*) > 6 FROM stock_history('products', 'tee');

-- A copy under another id, or as another SKU, has no promises.
INSERT INTO products (doc) VALUES (:'stored'::jsonb || '{"_id": "top"}');
UPDATE products SET doc = jsonb_insert(doc, '{skus,2}',
    doc #> '{skus,0}' || '{"sku_id": "d", "attrs": {}}') WHERE id = 'tee';
TABLE units;

-- After TRUNCATE, old orders give a namesake nothing.
TRUNCATE products;
SELECT * FROM check_catalog('products');
:answer confirm_order('products', 'h2');
SELECT outcome FROM put_product('products', '{"_id": "tee", "skus": [
    {"sku_id": "a", "attrs": {}, "price": 1, "stock": 5}]}');
:answer confirm_order('products', 'h2');
SELECT outcome FROM amend_order('products', 'h2', hold => '0');
SELECT expire_holds('products');
:answer cancel_order('products', 'h3');
TABLE units;
SELECT sku_id, change, stock, reason FROM stock_history('products', 'tee');

-- If the stored document comes back after its orders have ended, check_catalog mends it.
DELETE FROM products;
INSERT INTO products (doc) VALUES (:'stored');
SELECT * FROM check_catalog('products');
SELECT DISTINCT hint FROM check_catalog('products') \gexec
TABLE units;

-- No call changes the SKU's own field, and it is shown to no shopper.
:answer place_order('products', 'h4', cart('tee.c*2'), '1 hour');
SELECT modified_count FROM update_one('products', '{}', '{"$unset": {"skus.0._sku_store": 1}}');
SELECT modified_count FROM update_one('products', '{}', '{"$set": {"skus.0._sku_store.held": 0}}');
SELECT outcome FROM put_product('products',
    (SELECT jsonb_set(doc, '{skus,0,_sku_store,held}', '1') FROM products));
CALL set_field('tee', 0, '_sku_store', '{}');
TABLE units;
SELECT count(*) FROM (SELECT export('products', 'csv') UNION ALL SELECT export('products', 'jsonl')
                      UNION ALL SELECT listing('products', '{"fields": ["skus"]}')::text) AS shown (t)
WHERE t LIKE '%\_sku\_store%';

-- Under row-level security, a tenant inherits nothing with a product's id.
CREATE ROLE regress_ann;
CREATE ROLE regress_bob;
GRANT ALL ON products TO regress_ann, regress_bob;
ALTER TABLE products ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON products USING (doc ->> 'tenant' = current_user);
CREATE FUNCTION mug() RETURNS jsonb RETURN jsonb_build_object('_id', 'mug', 'tenant', current_user,
    'skus', '[{"sku_id": "a", "attrs": {}, "price": 1, "stock": 5}]'::jsonb);
SET ROLE regress_ann;
SELECT outcome FROM put_product('products', mug());
SELECT outcome FROM decrement_stock('products', 'mug', 'a', 1, 'till');
:answer place_order('products', 'ann', cart('mug.a*2'));
:answer ship_order('products', 'ann');
-- Its own order outlives the SKU.
SELECT outcome FROM put_product('products', jsonb_set(mug(), '{skus,0}',
    '{"sku_id": "b", "attrs": {"size": "b"}, "price": 1, "stock": 1}'));
SELECT progress('ann');
DELETE FROM products;
SET ROLE regress_bob;
SELECT outcome FROM put_product('products', mug());
SELECT change, role FROM stock_history('products', 'mug');
SELECT progress('ann');
:answer cancel_order('products', 'ann');
:answer place_order('products', 'ann', cart('mug.a*2'));
SELECT * FROM decrement_stock('products', 'mug', 'a', 1, 'till');
SELECT stock FROM stock_levels('products');
RESET ROLE;
SELECT * FROM check_catalog('products') WHERE severity = 'error';
DROP OWNED BY regress_ann, regress_bob;
DROP ROLE regress_ann, regress_bob;
