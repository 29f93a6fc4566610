\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
SELECT ltrim(line, E'\uFEFF'), left(line, 1) = E'\uFEFF' FROM sku_store.export('products', 'csv') line;
SELECT sku_store.define_attr('size', '{s,7.5,3-4,08}');
INSERT INTO products (doc) VALUES ($${"_id": "b", "name": "=1+1", "brand": 7, "price": 5,
  "tags": ["x", "y"], "description": "two\nlines, \"quoted\" \\", "skus": [
    {"sku_id": "007", "attrs": {"size": "7.5"}, "price": 1.234, "stock": 1000, "status": "in_stock", "weight": 1.50},
    {"sku_id": "-x", "attrs": {"size": "3-4"}, "price": 2, "stock": null, "status": "out_of_stock", "weight": 1.50}]}$$),
  ($${"_id": "B", "name": "Plain", "skus": [
    {"sku_id": "s", "attrs": {}, "price": 99999999999999.9999, "stock": 0, "status": "off_shelf", "barcode": "4006381333931"}]}$$);
SELECT sku_store.export('products');
SELECT ltrim(line, E'\uFEFF') FROM sku_store.export('products', 'csv') line;
SELECT line::jsonb->>'_id' FROM sku_store.export('products', filter => '{"skus.attrs.size": "7.5"}') line;
SELECT sku_store.export('products', 'xml');
SELECT sku_store.export('products', 'csv', '{"name": {"$like": "x"}}');

-- Awkward values come back as they were, as ids, names and fields of any name.
INSERT INTO products (doc)
SELECT jsonb_build_object('_id', n::text, 'name', value, 'Odd, "name"', value, 'stock', value, 'skus',
           jsonb_build_array(jsonb_build_object(
               'sku_id', coalesce(nullif(left(value #>> '{}', 200), ''), 's'), 'attrs', '{"size": "08"}'::jsonb,
               'price', 1, 'stock', 1, 'status', 'in_stock', 'note', value, 'name', value)))
FROM jsonb_array_elements($$["", " ", " x ", "x\u00a0", "'", "''", "'x", "'=x", "'1", "'90s", "+1", "@a", "\tx", "a\r\nb",
    "a\rb", "a;b", "\"", "true", "TRUE", "null", "[1]", "{", "1", "1.0", "1e5", "1,5", "1 000", "50%", "Total",
    "Default Title", "😀", 0, -1.5, 1.000, 123456789012345678901234567890, true, null, [], {}, {"a": [1, "x"]},
    {"$oid": "65b0"}, [{"$date": {"$numberLong": "1"}}, {"$numberInt": 2}], "{\"$oid\": \"65b0\"}", {"{": "$", "$": "{"}]$$::jsonb
    || to_jsonb(repeat('long ', 200))) WITH ORDINALITY AS v (value, n);
SELECT sku_store.create_catalog('from_jsonl'), sku_store.create_catalog('from_csv');
SELECT format, sku_store.import(('from_' || format)::regclass, string_agg(line, E'\n'))->'created'
FROM unnest('{jsonl,csv}'::text[]) format, sku_store.export('products', format) line
GROUP BY format ORDER BY format;
SELECT count(*), count(*) FILTER (WHERE p.doc::text = j.doc::text), count(*) FILTER (WHERE p.doc::text = c.doc::text)
FROM products p LEFT JOIN from_jsonl j USING (id) LEFT JOIN from_csv c USING (id);
SELECT line FROM sku_store.export('products', filter => '{"_id": "41"}') line;
