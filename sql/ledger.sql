-- The ledger: what it records, and how it follows its catalog.
\i test/fixtures/reset.sql
\i test/fixtures/stock.sql
\i test/fixtures/counts.sql

CALL stock_up('tee', '{5,0,NULL}');
SELECT story('tee');
SELECT configure_catalog('products', '{"ledger": true}') -> 'ledger';
SELECT companion('products', 'ledger');

-- Each way to change a stock has its reason, and refusals and replays leave no trace.
SELECT outcome FROM decrement_stock('products', 'tee', 'a', 1, 'k1');
SELECT replayed FROM decrement_stock('products', 'tee', 'a', 1, 'k1');
SELECT outcome FROM decrement_stock('products', 'tee', 'a', 9);
SELECT outcome FROM decrement_stock('products', 'tee', 'c');
CALL flash_decrement('products', 'tee', 'a');
SELECT outcome FROM increment_stock('products', 'tee', 'a', 7, 'k2');
SELECT outcome FROM place_order('products', 'o1', cart('tee.a*2'));
SELECT outcome FROM amend_order('products', 'o1', cart('tee.a*4'), request_id => 'a1');
SELECT outcome FROM amend_order('products', 'o1', cart('tee.a*3'), request_id => 'a2');
SELECT outcome FROM cancel_order('products', 'o1', cart('tee.a*1'), 'k3');
SELECT outcome FROM cancel_order('products', 'o1',
    jsonb_set(cart('tee.a*1'), '{0,restock}', 'false'), 'k4');
SELECT outcome FROM place_order('products', 'no',
    jsonb_set(cart('tee.a*1'), '{0,expected_price}', '1'));
SELECT outcome FROM place_order('products', 'h1', cart('tee.a*1'), '0');
SELECT outcome FROM place_order('products', 'h2', cart('tee.a*2'), '0');
SELECT outcome FROM place_order('products', 'h3', cart('tee.a*1'), '0');
SELECT outcome FROM confirm_order('products', 'h3');
SELECT expire_holds('products');
SELECT outcome FROM set_stock('products', 'tee', 'a', 20);
SELECT tally('tee.a', 18);
SELECT tally('tee.a', 18);
SELECT tally('tee.c', 4);
SELECT modified_count FROM update_one('products', '{}', '{"$inc": {"skus.1.stock": 2}}');
CALL set_field('tee', 0, 'price', '3');
CALL set_field('tee', 0, 'stock', '17');
CALL set_field('tee', 1, 'sku_id', '"d"');
CALL set_field('tee', 2, 'stock', 'null');
DELETE FROM products;
SELECT story('tee');
SELECT story('tee', 'b');
SELECT DISTINCT role = current_user FROM stock_history('products', 'tee');

-- A call that failed lends its reason to nothing, nor does one to a user's trigger.
CALL stock_up('cap', '{5,5}');
DO $$ BEGIN
    PERFORM increment_stock('products', 'cap', 'a', 2147483647);
EXCEPTION WHEN numeric_value_out_of_range THEN
    CALL set_field('cap', 0, 'stock', '6');
END $$;
CREATE FUNCTION add_gift() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    CALL set_field('cap', 1, 'stock', '4');
    PERFORM increment_stock('products', 'cap', 'b', 2, 'inner');
    RETURN NULL;
END $$;
CREATE TRIGGER gift AFTER UPDATE ON products FOR EACH ROW WHEN (pg_trigger_depth() = 0)
    EXECUTE FUNCTION add_gift();
SELECT outcome FROM decrement_stock('products', 'cap', 'a', 1, 'outer');
DROP TRIGGER gift ON products;
SELECT story('cap');

-- A purge folds each SKU's past into an opening, and forgets those that are gone.
SELECT purge_history('products', '1 day');
SELECT count(*) FROM story('cap');
SELECT purge_history('products', '0') > 0;
SELECT outcome FROM decrement_stock('products', 'cap', 'a');
SELECT story('cap');
SELECT count(*) FROM products_ledger;
SELECT * FROM check_catalog('products');

-- check_catalog finds a change that got past the trigger, and its hint mends that.
ALTER TABLE products DISABLE TRIGGER _sku_store_ledger;
CALL set_field('cap', 0, 'stock', '9');
ALTER TABLE products ENABLE TRIGGER _sku_store_ledger;
SELECT * FROM check_catalog('products');
SELECT hint FROM check_catalog('products') \gexec
SELECT story('cap', 'a');

-- Turned off, it keeps its entries; turned on again, it catches up.
SELECT configure_catalog('products', '{"ledger": false}') -> 'ledger';
SELECT outcome FROM decrement_stock('products', 'cap', 'a', 2);
SELECT * FROM check_catalog('products');
SELECT configure_catalog('products', '{"ledger": true}') -> 'ledger';
TRUNCATE products;
SELECT story('cap', 'a');

-- No stock changes while its table is missing.
CALL stock_up('cap', '{5}');
DROP TABLE products_ledger;
SELECT outcome FROM decrement_stock('products', 'cap', 'a');
SELECT * FROM check_catalog('products');
SELECT open_ledger('products');
SELECT story('cap');

-- Partitions share their catalog's ledger, also when they are written by name.
SELECT create_catalog('parts', partitions => 2);
SELECT configure_catalog('parts', '{"ledger": true}') -> 'ledger';
INSERT INTO parts SELECT 'p' || n, doc || jsonb_build_object('_id', 'p' || n)
FROM products, generate_series(1, 6) AS n;
SELECT outcome FROM decrement_stock('parts', 'p1', 'a');
SELECT outcome FROM update_skus('parts', '[{"product_id": "p1", "sku_id": "a", "on_hand": 8}]');
UPDATE parts_p0 SET doc = jsonb_set(doc, '{skus,0,stock}', '2');
TRUNCATE parts_p1;
SELECT change, reason FROM stock_history('parts', 'p1');
SELECT * FROM check_catalog('parts');
ALTER TABLE parts DETACH PARTITION parts_p1;
TRUNCATE parts_p1;
CREATE TABLE parts_new PARTITION OF parts FOR VALUES WITH (MODULUS 2, REMAINDER 1);
SELECT * FROM check_catalog('parts');
TRUNCATE parts;
SELECT sum(change) FROM parts_ledger;
SELECT drop_catalog('parts');
SELECT to_regclass('parts_ledger');

-- It follows the owner and the policies, and needs no grant.
CREATE ROLE regress_keeper;
CREATE ROLE regress_clerk;
GRANT CREATE ON SCHEMA public TO regress_keeper;
CALL stock_up('tee', '{3}');
SELECT outcome FROM place_order('products', 'h4', cart('cap.a*1 tee.a*2'), '1 hour');
ALTER TABLE products OWNER TO regress_keeper, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY only_tee ON products USING (id = 'tee');
GRANT SELECT, UPDATE, DELETE ON products TO regress_clerk;
SELECT relowner::regrole, relrowsecurity FROM pg_class WHERE relname = 'products_ledger';
SET ROLE regress_clerk;
SELECT * FROM update_skus('products', '[{"sku_id": "a", "on_hand": 9},
    {"product_id": "cap", "sku_id": "a", "on_hand": 9}]', clock_timestamp());
SELECT product_id, held, on_hand FROM stock_levels('products');
SELECT change, role FROM stock_history('products', 'tee') WHERE reason = 'count';
SELECT story('cap');
SELECT count(*) FROM products_ledger;
SELECT count(*) FROM latest_balances('products');
SELECT configure_catalog('products', '{"ledger": false}');
SELECT purge_history('products', '0');
SET ROLE regress_keeper;
SELECT * FROM check_catalog('products');
SELECT open_ledger('products');
RESET ROLE;
SELECT story('cap') UNION ALL SELECT story('tee');
REVOKE SELECT, UPDATE ON products FROM regress_clerk;
SET ROLE regress_clerk;
SELECT story('tee');
SELECT count(*) FROM stock_levels('products');
SELECT tally('tee.a', 1);
RESET ROLE;
REASSIGN OWNED BY regress_keeper TO CURRENT_USER;
DROP OWNED BY regress_keeper, regress_clerk;
DROP ROLE regress_keeper, regress_clerk;
