\i test/fixtures/reset.sql
-- What the recordings of MongoDB cannot show: our differences, messages and limits.
SET search_path = public, sku_store;
SELECT define_attr('color', '{black,white,red}', aliases => '{colour}'),
       create_catalog('products', max_skus => 3);
SELECT outcome FROM put_product('products', '{"_id": "prod_123", "name": "Phone", "skus": [
  {"sku_id": "sku_123-b", "attrs": {"color": "white"}, "price": 19.99, "stock": 5},
  {"sku_id": "sku_123-a", "attrs": {"color": "black"}, "price": 10, "stock": 2}]}');
CREATE VIEW skus AS
    SELECT version, sku.* FROM products, jsonb_to_recordset(doc -> 'skus')
        AS sku (sku_id text, attrs jsonb, price numeric, stock int, status text);
CREATE FUNCTION edit(update jsonb, array_filters jsonb = NULL, filter jsonb = '{}') RETURNS text
    RETURN (SELECT format('matched %s, modified %s', matched_count, modified_count)
            FROM update_one('products', filter, update, array_filters));

-- MongoDB's sale flips the status at zero, and cannot go below.
PREPARE sell AS SELECT matched_count, modified_count, (doc #> '{skus,1}') - '_sku_store' AS sku, version
    FROM update_one('products', '{"_id": "prod_123", "skus.sku_id": "sku_123-a"}',
                    '{"$inc": {"skus.$.stock": -1}}');
EXECUTE sell;
EXECUTE sell;
EXECUTE sell;

-- A dotted guard is about the SKU that the filter names.
SELECT * FROM update_one('products', '{"skus.sku_id": "sku_123-a", "skus.stock": {"$gte": 1}}',
                         '{"$inc": {"skus.$.stock": -1}}');
SELECT edit('{"$inc": {"skus.$[].stock": 3}}');
SELECT edit('{"$inc": {"skus.$.stock": -1}}',
            filter => '{"skus.sku_id": "sku_123-a", "skus.stock": {"$gte": 1}}');
TABLE skus;

-- Only a write of status enters or leaves off_shelf.  $mul rounds a price alone.
SELECT edit('{"$set": {"skus.0.status": "off_shelf", "weight": 0.12345}}');
SELECT edit('{"$mul": {"skus.$[].price": 0.33335, "weight": 0.5}, "$inc": {"skus.$[].stock": 1}}');
SELECT skus.*, doc -> 'weight' AS weight FROM skus, products;

-- Attributes are normalised in paths, values, array filters and conditions.
SELECT edit('{"$set": {"skus.$[s].attrs.Colour": "RED"}}', '[{"s.attrs.COLOUR": "White"}]');
SELECT edit('{"$push": {"skus": {"sku_id": "c", "attrs": {"Colour": "White"}, "price": 1, "stock": 0}}}');
SELECT edit('{"$pull": {"skus": {"attrs.Colour": "Black"}}}');
TABLE skus;

-- What changes nothing writes no row.
CREATE TABLE before AS SELECT ctid AS place FROM products;
SELECT edit('{"$set": {"skus.0.attrs.color": "Red", "skus.1.price": 1.00, "_id": "prod_123"}}');
SELECT edit('{"$addToSet": {"skus": {"sku_id": "c", "attrs": {"Colour": "White"}, "price": 1,
                                     "stock": 0, "status": "out_of_stock"}}}');
SELECT products.ctid = place AS same_row FROM products, before;

-- Errors name the fault.
SELECT edit('{"$set": {"a.b": 1}, "$unset": {"a": 1}}');
SELECT edit('{"$set": {"skus.$[x].price": 1, "skus.$[y].price": 2}}', '[{"x.price": 1}, {"y.stock": 0}]');
SELECT edit('{"$set": {"a": 1}}', '[{"s.price": 1}]');
SELECT edit('{"$set": {"skus.$[s].price": 1}}');
SELECT edit('{"$inc": {"name": 1}}');
SELECT edit('{"$inc": {"weight": "1"}}');
SELECT edit('{"$set": {"_id": "other"}}');
SELECT edit('{"$set": {"skus.price": 1}}');
SELECT edit('{"$set": {"skus.$.price": 1}}', filter => '{"name": "Phone"}');
SELECT edit('{"$set": {"skus.$s.price": 1}}');
SELECT edit('{"$set": {"skus.0.attrs.colr": "red"}}');
SELECT edit('{"$set": {"skus.0.attrs.color": "blak"}}');
SELECT edit('{"$push": {"skus": {"$each": [], "$sort": {"price": 1, "stock": 1}}}}');
SELECT edit('{"$bit": {"name": {"or": 1}}}');
SELECT edit('{"name": "Tablet"}');
SELECT edit('{}');
SELECT edit(NULL);

-- Limits.
SELECT edit('{"$set": {"skus.99999999999": 1}}');
SELECT edit(jsonb_build_object('$set', jsonb_object_agg('f' || n, 1))) FROM generate_series(1, 5001) AS n;
SELECT edit('{"$set": {"a": 1}}', jsonb_agg(jsonb_build_object('f' || n, 1))) FROM generate_series(1, 1001) AS n;
SELECT edit(jsonb_build_object('$set', jsonb_build_object('a', jsonb_agg(0)))) FROM generate_series(1, 100001);
SELECT edit('{"$inc": {"a.$[]": 1}}');

-- More products than a batch of candidates holds: each is changed once, or none is.
DELETE FROM products;
INSERT INTO products (doc)
    SELECT jsonb_build_object('_id', to_char(n, 'FM00000'), 'n', n, 'skus',
               '[{"sku_id": "a", "attrs": {}, "price": 1, "stock": 1, "status": "in_stock"},
                 {"sku_id": "b", "attrs": {"color": "red"}, "price": 2, "stock": 1, "status": "in_stock"}]'::jsonb)
    FROM generate_series(10050, 1, -1) AS n;
SELECT * FROM update_many('products', '{"n": {"$gt": 10}}', '{"$max": {"n": 30}}');
SELECT edit('{"$set": {"n": "many"}}', filter => '{"_id": "00020"}');
\set SHOW_CONTEXT errors
SELECT * FROM update_many('products', '{}', '{"$inc": {"n": 1}}');
SELECT version, count(*) FROM products GROUP BY 1 ORDER BY 1;

-- update_one takes the lowest id that it can change, and sees its own statement's writes.
SELECT edit('{"$set": {"skus.1.price": 1}}', filter => '{"_id": "00500"}');
SELECT doc -> '_id' AS id
FROM update_one('products', '{"skus.sku_id": "b", "skus.price": 1}', '{"$set": {"skus.$.seen": 1}}');
SELECT edit(jsonb_build_object('$set', jsonb_build_object('step', n)),
            filter => jsonb_build_object('step', nullif(n - 1, 0)))
FROM generate_series(1, 2) AS n;
