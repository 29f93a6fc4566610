\i test/fixtures/reset.sql
SET search_path = public, sku_store;
SELECT create_catalog('products', partitions => 2);
SELECT catalog_format('products'), catalog_settings('products');

-- Settings are overlaid, and reach present and later partitions, through a rename.
SELECT store_settings('products', '{"a": ["it''s", "\\"], "b": 1}');
SELECT store_settings('products', '{"b": null}');
ALTER TABLE products RENAME TO goods;
DROP TABLE products_p1;
CREATE TABLE later PARTITION OF goods FOR VALUES WITH (MODULUS 2, REMAINDER 1);
SELECT relid, catalog_settings(relid) FROM pg_partition_tree('goods');

-- A change is seen at once, and forgotten with its transaction.
BEGIN;
SELECT store_settings('goods', '{"b": 2}');
SELECT catalog_settings('later') -> 'b';
ROLLBACK;
SELECT catalog_settings('later') -> 'b';

-- A table without them is of the first format, and its keys are not believed.
SELECT id FROM put_product('goods', '{"_id": "mug", "brand": "acme",
    "skus": [{"sku_id": "m", "attrs": {}, "price": 5, "stock": 1}]}');
ALTER TABLE goods DROP CONSTRAINT sku_store_settings;
UPDATE pg_attribute SET attgenerated = '' WHERE attname = 'search_keys';
SET session_replication_role = replica;
UPDATE goods SET search_keys = make_search_keys(doc || '{"brand": "other"}', '{brand}');
RESET session_replication_role;
UPDATE pg_attribute SET attgenerated = 's' WHERE attname = 'search_keys' AND atthasdef;
SELECT id FROM goods WHERE matches(doc, '{"brand": "acme"}');
SELECT count_products('later', '{}');
SELECT upgrade_catalog('later');
SELECT upgrade_catalog(NULL);
SELECT upgrade_catalog('products_orders');
BEGIN ISOLATION LEVEL REPEATABLE READ;
SELECT upgrade_catalog('goods');
ROLLBACK;
SELECT upgrade_catalog('goods');
SELECT id, version FROM find('goods', '{"brand": "acme"}');

-- Nothing takes a later format back.
ALTER TABLE goods DROP CONSTRAINT sku_store_settings,
    ADD CONSTRAINT sku_store_settings CHECK (has_settings(99, '{}'));
SELECT upgrade_catalog('goods');
