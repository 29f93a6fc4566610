\i test/fixtures/reset.sql
-- One session's cached statements must follow what DDL and SET ROLE do to a catalog.
CREATE FUNCTION use(catalog regclass) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    answer text;
BEGIN
    -- Often enough for PostgreSQL to settle on generic plans.
    FOR n IN 1 .. 7 LOOP
        answer := concat_ws(' ',
            (SELECT outcome FROM sku_store.put_product(catalog, '{"_id": "p", "skus": [
                 {"sku_id": "a", "attrs": {}, "price": 1, "stock": 1000}]}')),
            (SELECT modified_count FROM sku_store.update_one(catalog, '{"_id": "p"}',
                 '{"$inc": {"skus.0.stock": -1}}')),
            (SELECT outcome FROM sku_store.place_order(catalog, gen_random_uuid()::text,
                 '[{"product_id": "p", "sku_id": "a", "quantity": 1}]')),
            (SELECT stock FROM sku_store.decrement_stock(catalog, 'p', 'a')),
            (SELECT string_agg(id, ',') FROM sku_store.find(catalog, '{"skus.price": 1}')));
    END LOOP;
    RETURN answer;
END
$$;

SELECT use(sku_store.create_catalog('products'));

-- Each use takes 21 units, so the stock shows which table it reached.
ALTER TABLE products RENAME TO archive;
SELECT use('archive');
SELECT use(sku_store.create_catalog('products'));
SELECT use('archive');

ALTER TABLE products RENAME TO swap;
ALTER TABLE archive RENAME TO products;
SELECT use('products');

BEGIN;
ALTER TABLE products RENAME TO undone;
SELECT use('undone');
ROLLBACK;
SELECT use('products');

SELECT sku_store.drop_catalog('products');
SELECT use(sku_store.create_catalog('products'));

-- A user's columns may have any name.
ALTER TABLE products ADD price numeric DEFAULT 3, ADD stock text, ADD outcome int;
SELECT use('products');
ALTER TABLE products DROP price;
SELECT sku_store.alter_catalog('products', filter_fields => '{maker}');
SELECT use('products');

CREATE SCHEMA moved;
ALTER TABLE products SET SCHEMA moved;
SELECT use('moved.products');
ALTER SCHEMA moved RENAME TO moved_again;
SELECT use('moved_again.products');
ALTER TABLE moved_again.products SET SCHEMA public;
DROP SCHEMA moved_again;

-- A plan that was made for one role gives nothing to another.
CREATE ROLE regress_clerk;
SET ROLE regress_clerk;
SELECT outcome FROM sku_store.decrement_stock('products', 'p', 'a');
RESET ROLE;
GRANT SELECT, UPDATE ON products TO regress_clerk;
ALTER TABLE products ENABLE ROW LEVEL SECURITY;
SELECT use('products');
SET ROLE regress_clerk;
SELECT outcome FROM sku_store.decrement_stock('products', 'p', 'a');
SELECT count(*) FROM sku_store.find('products', '{"skus.price": 1}');
RESET ROLE;
SELECT use('products');
DROP OWNED BY regress_clerk;
DROP ROLE regress_clerk;

-- The extension's own objects get new oids too.
SELECT sku_store.drop_catalog('products'), sku_store.drop_catalog('swap');
DROP EXTENSION sku_store;
DROP SCHEMA sku_store;
CREATE EXTENSION sku_store;
SELECT use(sku_store.create_catalog('products'));
