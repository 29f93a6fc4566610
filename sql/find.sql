\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
CREATE FUNCTION ids(filter jsonb, sort jsonb = NULL) RETURNS text[] LANGUAGE sql
RETURN ARRAY(SELECT id FROM find('products', filter, sort));

-- Conditions in one $elemMatch hold on one SKU.  Dotted ones need not.
INSERT INTO products (doc) VALUES
    (document('P', variant('red/s'), variant('blue/m'))), (document('Q', variant('red/m')));
SELECT ids('{"skus": {"$elemMatch": {"attrs.color": "red", "attrs.size": "m"}}}') AS one_sku,
       ids('{"skus.attrs.color": "red", "skus.attrs.size": "m"}') AS dotted;

-- A price range is about a SKU's price, not the product's span.
TRUNCATE products;
INSERT INTO products (doc) VALUES (document('P', variant('white', 30), variant('green', 70)));
SELECT ids('{"skus": {"$elemMatch": {"attrs.color": "green", "price": {"$gte": 20, "$lte": 40}}}}') AS green,
       ids('{"skus": {"$elemMatch": {"price": {"$gte": 40, "$lte": 60}}}}') AS between;

TRUNCATE products;
INSERT INTO products (doc) VALUES
    (document('a', variant('black/m', 60.50), variant('white/m', 5), variant('black/l', 90)) || '{"rating": 4.5}'),
    (document('b', variant('black/m', 50), variant('black/s', 20, 0)) || '{"rating": [10, -3]}'),
    (document('c', variant('black/l', 50), variant('red/m', 1)) || '{"rating": "good"}'),
    (document('d', variant('white/s', 99)) || '{"rating": []}'),
    (document('e', variant('black/s', 50, 1)));

-- Price order goes by the matching SKUs, and ties by id.
\set black '{"skus": {"$elemMatch": {"attrs.Colour": "Black", "status": "in_stock"}}}'
SELECT id, price, jsonb_path_query_array(matching_skus, '$.sku_id') AS matching, version
FROM find('products', :'black', '{"skus.price": 1}');
SELECT id, price FROM find('products', :'black', '{"skus.price": -1}');
SELECT * FROM price_range('products', :'black');
SELECT * FROM price_range('products', '{"skus.attrs.color": "no such colour"}');
SELECT count_products('products', :'black'), count_products('products');

-- Stock is not in the keys, so this order comes from the documents.
SELECT id, price FROM find('products', '{"skus": {"$elemMatch": {"stock": {"$gt": 1}, "attrs.color": "black"}}}',
                           '{"skus.price": 1}', 2);

-- Where no SKU satisfies all conditions, those that satisfy any are matching.
SELECT id, price, jsonb_path_query_array(matching_skus, '$.sku_id') AS matching
FROM find('products', '{"skus.attrs.color": "black", "skus.attrs.size": "m"}');

-- Fields sort as in MongoDB: by type first, and an array by its foremost element.
SELECT ids('{}', '{"rating": 1}') AS up, ids('{}', '{"rating": -1}') AS down,
       ids('{}', '{"_id": -1}') AS by_id;
SELECT ids('{"_id": {"$in": ["e", "a", 1]}}') AS listed, ids('{"_id": {"$gt": "a", "$lte": "c"}}') AS ranged,
       ids('{"skus.sku_id": "red/m"}') AS by_sku;

-- Pages of one row give the same rows as one page does, in every order.
SELECT sort, ids('{}', sort) = ARRAY(
    WITH RECURSIVE pages AS (
        SELECT id, cursor FROM find('products', '{}', sort, 1)
        UNION ALL
        SELECT next.id, next.cursor FROM pages, find('products', '{}', sort, 1, pages.cursor) next)
    SELECT id FROM pages) AS same
FROM unnest('{"{\"_id\": 1}", "{\"_id\": -1}", "{\"skus.price\": 1}", "{\"skus.price\": -1}",
              "{\"rating\": 1}", "{\"rating\": -1}"}'::jsonb[]) sort;

-- A cursor outlives its product.
SELECT cursor FROM find('products', :'black', '{"skus.price": 1}') WHERE id = 'c' \gset
DELETE FROM products WHERE id = 'c';
SELECT id FROM find('products', :'black', '{"skus.price": 1}', after => :'cursor');

-- Mistakes
SELECT find('products', :'black', '{"skus.price": -1}', after => :'cursor');
SELECT error_of(format($$SELECT find('products', '{}', '{"skus.price": 1}', 1, %L)$$, damaged))
FROM unnest(ARRAY['', 'zz', left(:'cursor', -2), overlay(:'cursor' PLACING '7a' FROM 9)]) damaged;
SELECT sort, error_of(format($$SELECT find('products', '{}', %L)$$, sort))
FROM unnest(ARRAY['{}', '"name"', '{"a": 1, "b": 1}', '{"a": 0}', '{"skus.stock": 1}', '{"$natural": 1}',
                  '{"stock": -1}', '[{"name": 1}, {"color": 1}]', '{"id": -1}']) sort;
SELECT find('products', page_size => 0);
SELECT find('products', page_size => 1001);
SELECT find('products', NULL);
SELECT count_products('products', '{"skus.attrs.flavour": "mint"}');
