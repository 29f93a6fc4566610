\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
\pset format unaligned
\pset tuples_only on

-- Every rule is refused alike by put_product, INSERT and UPDATE.
INSERT INTO products (doc) VALUES (document('stored', variant('red/s')));
CREATE TABLE bad (rule text, doc jsonb);
INSERT INTO bad VALUES
    ('not an object', '[]'),
    ('no _id', document('p', variant('red/s')) - '_id'),
    ('empty _id', document('', variant('red/s'))),
    ('numeric _id', document('p', variant('red/s')) || '{"_id": 1}'),
    ('long _id', document(repeat('é', 128), variant('red/s'))),
    ('no skus', '{"_id": "p"}'),
    ('empty skus', '{"_id": "p", "skus": []}'),
    ('skus not an array', '{"_id": "p", "skus": {}}'),
    ('2049 skus', large_document('p', 2049)),
    ('SKU not an object', document('p', '7')),
    ('repeated sku_id', document('p', variant('red/s'), variant('red/m') || '{"sku_id": "red/s"}')),
    ('repeated attrs', document('p', variant('red/s'), variant('red/s') || '{"sku_id": "b"}')),
    ('repeated empty attrs', document('p', variant('/'), variant('/') || '{"sku_id": "b"}'));
INSERT INTO bad
SELECT 'no ' || field, document('p', variant('red/s') - field)
FROM unnest('{sku_id,attrs,price,stock}'::text[]) field;
INSERT INTO bad
SELECT 'SKU with', document('p', variant('red/s') || change::jsonb)
FROM unnest(ARRAY[
    '{"sku_id": ""}', '{"sku_id": 1}', format('{"sku_id": "%s"}', repeat('x', 256)),
    '{"attrs": [{"key": "color", "value": "red"}]}', '{"attrs": null}',
    '{"attrs": {"color": {"code": "red"}}}', '{"attrs": {"color": ["red"]}}',
    '{"attrs": {"color": null}}', '{"attrs": {"color": "blak"}}', '{"attrs": {"colr": "red"}}',
    '{"price": "10"}', '{"price": null}', '{"price": -0.0001}', '{"price": 1e14}',
    '{"price": 0.00001}', '{"price": 1e400}',
    '{"stock": -1}', '{"stock": 1.5}', '{"stock": 2147483648}', '{"stock": "5"}',
    '{"status": "sold"}', '{"status": null}']) change;

SELECT rule, left(by_function, 110),
       by_function = error_of(format('INSERT INTO products (doc) VALUES (%L)', doc))
       AND by_function = error_of(format('UPDATE products SET doc = %L', doc))
FROM bad, error_of(format('SELECT put_product(''products'', %L)', doc)) by_function;
SELECT id, version FROM products;

-- What the functions mend, the domain refuses.
SELECT error_of(format('INSERT INTO products (doc) VALUES (%L)', doc)),
       (put_product('products', doc)).outcome
FROM (VALUES (document('a', variant('red/s') - 'status')),
             (document('b', variant('red/s', stock => 0, status => 'in_stock'))),
             (document('c', variant('red/s', stock => 3, status => 'out_of_stock'))),
             (document('d', variant('Black/S'))),
             (document('e', variant('/') || '{"attrs": {"颜色": "黑色", "size": 7.50}}'))) v(doc);
SELECT doc FROM products WHERE id <> 'stored' ORDER BY id;

-- The limits themselves are valid.
SELECT error_of(format('SELECT %L::sku', variant('red/s') || change::jsonb))
FROM unnest(ARRAY[
    '{"price": 0}', '{"price": 99999999999999.9999}', '{"price": 1.500000}',
    '{"stock": 2147483647}', '{"stock": 5.0}', '{"stock": null, "status": "out_of_stock"}',
    '{"stock": 0, "status": "off_shelf"}', '{"attrs": {}, "barcode": [1]}',
    format('{"sku_id": "%s"}', repeat('x', 255))]) change;
SELECT define_attr('serial', ARRAY(SELECT n::text FROM generate_series(1, 2048) n));
SELECT jsonb_array_length(large_document('p', 2048)::product -> 'skus');

-- An error says where, and what is allowed.
SELECT document('p', variant('red/s'), variant('blak/m'))::product;
SELECT document('p', variant('red/s'), variant('red/m') - 'sku_id')::product;
SELECT (variant('red/s') || '{"price": 1.23456}')::sku;
SELECT '{"size": "enormous"}'::attrs;
SELECT put_product('products', document('p', variant('black/s'), variant('BLACK/S')));
COPY products (doc) FROM stdin;
{"_id": "p", "skus": [{"sku_id": "a", "attrs": {}, "price": 1, "stock": 0, "status": "in_stock"}]}
\.

SELECT normalize_attrs('{"Colour": " Black ", "ＳＩＺＥ": "M"}');
SELECT normalize_attrs('{"color": "red", "colour": "blue"}');
SELECT normalize_attrs('"red"');

-- Accessors
SELECT attr_values(doc, 'color'), attr_values(doc, 'fit'), statuses(doc),
       min_price(doc), max_price(doc)
FROM document('p', variant('red/s', 19.90), variant('blue/s', 100, 0), variant('red/m', 0.0001)) doc;
SELECT min_price('{"skus": []}');
