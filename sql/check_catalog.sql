\i test/fixtures/reset.sql
\pset format unaligned
SELECT sku_store.define_attr('color', '{black}'), sku_store.create_catalog('products');
SELECT sku_store.put_product('products', jsonb_build_object('_id', id, 'skus',
    '[{"sku_id": "a", "attrs": {"color": "black"}, "price": 1, "stock": 5}]'::jsonb))
FROM unnest('{p,q,r}'::text[]) AS id;
CREATE VIEW findings AS SELECT * FROM sku_store.check_catalog('products')
WHERE problem NOT LIKE 'SKU codes%';
SELECT * FROM findings;

-- Each hint that is SQL mends its problem.
SELECT outcome FROM sku_store.place_order('products', 'o',
    '[{"product_id": "p", "sku_id": "a", "quantity": 1}]', hold => '1 microsecond');
CREATE INDEX by_name ON products ((doc ->> 'name'));
CREATE INDEX if_changed ON products (id) WHERE version > 1;
CREATE INDEX harmless ON products (lower(id));
UPDATE pg_index SET indisvalid = false WHERE indexrelid = 'harmless'::regclass;
DROP INDEX products_terms_idx;
ALTER TABLE products DISABLE TRIGGER zz_sku_store_version;
DROP TRIGGER _sku_store_id ON products;
ALTER TABLE products DROP CONSTRAINT sku_store_limits;
DROP TABLE products_requests;
SELECT * FROM findings;
\set ECHO none
\o /dev/null
SELECT hint FROM findings \gexec
\o
\set ECHO all
SELECT * FROM findings;

BEGIN;
ALTER TABLE products DROP CONSTRAINT products_pkey;
SELECT * FROM findings;
ROLLBACK;

-- Only tampering with the system catalogs leaves stale keys or invalid documents.
UPDATE pg_attribute SET attgenerated = ''
WHERE attrelid = 'products'::regclass AND attname = 'search_keys';
SET session_replication_role = replica;
UPDATE products SET doc = jsonb_set(doc, '{skus,0,price}', '2') WHERE id = 'q';
RESET session_replication_role;
UPDATE pg_attribute SET attgenerated = 's'
WHERE attrelid = 'products'::regclass AND attname = 'search_keys';
SELECT * FROM findings;
SELECT hint FROM findings \gexec
SELECT * FROM findings;

DELETE FROM pg_enum WHERE enumtypid = 'sku_store.enum_color'::regtype;
SELECT * FROM findings;
SELECT sku_store.define_value('color', 'black');
SELECT * FROM findings;

-- Large products, here in a partitioned catalog.
SELECT sku_store.define_attr('size', ARRAY(SELECT generate_series(1, 61)::text)),
       sku_store.create_catalog('parted', partitions => 2);
SELECT sku_store.put_product('parted', jsonb_build_object('_id', 'p' || skus, 'skus',
    (SELECT jsonb_agg(jsonb_build_object('sku_id', n::text, 'price', 1, 'stock', 1,
                                         'attrs', jsonb_build_object('size', n)))
     FROM generate_series(1, skus) AS n)))
FROM generate_series(60, 61) AS skus;
CREATE INDEX on_all ON parted (version);
CREATE INDEX on_one ON parted_p1 ((doc -> 'name'));
SELECT * FROM sku_store.check_catalog('parted');

SELECT * FROM sku_store.check_catalog('pg_class');
SELECT * FROM sku_store.check_catalog(NULL);
