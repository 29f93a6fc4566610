\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
SELECT indexdef FROM pg_indexes WHERE tablename = 'products' ORDER BY indexname COLLATE "C";
SELECT catalog_max_skus('products'), catalog_filter_fields('products');

-- Plain SQL works, fills the id, and raises the version only for a change.
INSERT INTO products (doc) VALUES (document('a', variant('red/s'))) RETURNING id, version;
COPY products (doc) FROM stdin;
{"_id": "b", "skus": [{"sku_id": "x", "attrs": {}, "price": 1, "stock": 1, "status": "in_stock"}]}
\.
INSERT INTO products (doc) VALUES (document('a', variant('red/s'), variant('red/m')))
ON CONFLICT (id) DO UPDATE SET doc = excluded.doc RETURNING id, version;
UPDATE products SET doc = doc WHERE id = 'a' RETURNING id, version;
UPDATE products SET version = 0 WHERE id = 'a' RETURNING id, version;
ALTER TABLE products ADD COLUMN note text;
UPDATE products SET note = 'mine' WHERE id = 'a' RETURNING id, version;

-- The id equals _id, and never changes.
INSERT INTO products (id, doc) VALUES ('c', document('d', variant('red/s')));
UPDATE products SET doc = doc || '{"_id": "c"}' WHERE id = 'a';
UPDATE products SET id = 'c', doc = doc || '{"_id": "c"}' WHERE id = 'a';
SELECT error_of($$INSERT INTO products (id) VALUES ('c')$$);

-- A user's trigger sees the id, and what it changes is versioned and indexed.
CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.doc := NEW.doc || jsonb_build_object('brand', 'of ' || NEW.id);
    RETURN NEW;
END
$$;
CREATE TRIGGER stamp BEFORE INSERT OR UPDATE ON products FOR EACH ROW EXECUTE FUNCTION stamp();
INSERT INTO products (doc) VALUES (document('c', variant('red/s')));
UPDATE products SET doc = doc WHERE id = 'b' RETURNING id, version;
SELECT id FROM find('products', '{"brand": {"$in": ["of b", "of c"]}}');
DROP TRIGGER stamp ON products;

-- max_skus
SELECT alter_catalog('products', max_skus => 1);
SELECT alter_catalog('products', max_skus => 2);
SELECT put_product('products', document('a', variant('red/s'), variant('red/m'), variant('red/l')));
SELECT alter_catalog('products', max_skus => 2049);

-- New filter_fields leave the rows, the other options and users' indexes as they were.
CREATE INDEX mine ON products (note, keys_min_price(search_keys));
SELECT alter_catalog('products', filter_fields => '{brand,specs.cpu}');
SELECT catalog_max_skus('products'), catalog_filter_fields('products');
SELECT indexname FROM pg_indexes WHERE tablename = 'products' ORDER BY indexname COLLATE "C";
SELECT id, version FROM find('products', '{"brand": "of b"}');
SELECT fields, error_of(format('SELECT alter_catalog(''products'', filter_fields => %L)', fields))
FROM unnest('{"{skus.barcode}", "{_id}", "{a,a}", "{NULL}", "{$a}"}'::text[]) fields;

-- A missing index can be made again.
DROP INDEX products_prices_idx;
SELECT create_search_indexes('products');
SELECT indexname FROM pg_indexes WHERE tablename = 'products' ORDER BY indexname COLLATE "C";

-- Names are read as in SQL; what SQL could not read is taken as it is.
CREATE SCHEMA regress_shop;
SELECT create_catalog(name)
FROM unnest(ARRAY['Shoes', '"Hats"', 'regress_shop.bags', 'a; DROP TABLE products']) name;
SELECT error_of(format('SELECT create_catalog(%L)', name))
FROM unnest(ARRAY['products', '', 'a.b.c', 'nowhere.a', repeat('x', 64), NULL]) name;

SELECT drop_catalog('regress_shop.bags');
DROP SCHEMA regress_shop;
CREATE TABLE plain (id text, doc jsonb);
SELECT drop_catalog('plain');

-- A partition has no options of its own, and holds some of its catalog's products.
SELECT create_catalog('parts', partitions => 2);
SELECT alter_catalog('parts_p0', filter_fields => '{maker}');
SELECT drop_catalog('parts_p0');
