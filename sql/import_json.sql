\i test/fixtures/reset.sql
\i test/fixtures/transfer.sql
-- JSON Lines, an array, one object and an envelope give the same product.
\set mug '{"_id": "mug", "name": "Mug \\u00e9", "skus": [{"sku_id": "m", "attrs": {"color": "Red"}, "price": 4.50, "stock": 3}]}'
SELECT fresh(:'mug');
TABLE listing;
SELECT report(sku_store.import('products', data))
FROM unnest(ARRAY['[' || :'mug' || ']', E'\uFEFF\r\n' || :'mug' || E'\r\n\r\n',
                  jsonb_pretty(:'mug'), '{"page": 1, "products": [' || :'mug' || ']}']) data;
SELECT fresh('[]');

-- Extended JSON, relaxed and canonical; other names; key/value arrays; numbers in strings.
SELECT fresh($${"_id": {"$oid": "65a000000000000000000001"},
  "made": {"$date": "2024-01-02T03:04:05.5Z"}, "seen": {"$date": {"$numberLong": "1704164645500"}},
  "rating": {"$numberDouble": "4.5"}, "odd": {"$numberDouble": "NaN"}, "price": 7,
  "variants": [
    {"sku": 17, "price": {"$numberDecimal": "1.99E+3"}, "quantity": {"$numberInt": "2"},
     "attributes": [{"key": "Colour", "value": "Red"}, {"k": "尺码", "v": 42}]},
    {"sku": "b", "price": "1,299.50", "quantity": "-4", "attributes": [{"name": "Colour", "value": "Blue"}]},
    {"sku": "c", "price": 0.30000000000000004, "attributes": {"Colour": "Green", "Size": ""}},
    {"sku": "d", "quantity": {"$numberLong": "5"}, "attributes": []}]}$$);
TABLE listing;

SELECT fresh($$[{"no": 7, "_id": "x", "label": "Tea", "items": [
    {"ref": 1, "shade": "Red", "fit": "slim", "retail": "3", "left": 1},
    {"ref": 2, "shade": "Blue", "fit": null, "retail": "4", "left": 0}]}]$$,
  '{"fields": {"_id": "no", "name": "label", "skus": "items", "sku_id": "ref",
               "attrs": ["shade", "fit"], "price": "retail", "stock": "left"}}');
TABLE listing;

-- Attributes as fields of the SKU, and a weight that all share.
SELECT fresh($${"slug": "cap", "variants": [{"sku": "a", "colour": "Red", "weight": 2, "price": 1, "qty": 1},
                                            {"sku": "b", "colour": "Blue", "weight": 2, "price": 1, "qty": 1}]}$$);
TABLE listing;

-- A product without SKUs, an unpublished one, and blank and repeated codes.
SELECT fresh($${"id": 1, "sku": "solo", "price": 2, "countInStock": 9, "isActive": false}
{"id": 2, "name": "a", "name": "b", "skus": [{"sku_id": "x", "attrs": {"color": "Red"}, "price": 1, "stock": 1}, {"sku_id": "x", "attrs": {"color": "Blue"}, "price": 1, "stock": 1, "status": "Draft"}, {"sku_id": "", "attrs": {"size": "S/M", "color": "Red"}, "price": 1, "stock": null}]}$$);
TABLE listing;

-- Shopify's products.json: the storefront's, then the Admin API's.
SELECT fresh($${"products": [
  {"id": 11, "title": "Sock", "handle": "sock", "body_html": "<p>Warm</p>", "vendor": "Knit",
   "product_type": "Socks", "published_at": "2024-01-01", "tags": ["wool"],
   "options": [{"name": "Size", "values": ["S", "M"]}], "images": [{"id": 5, "src": "s.jpg"}],
   "variants": [
     {"id": 21, "title": "S", "option1": "S", "option2": null, "sku": "", "available": true,
      "price": "9.00", "compare_at_price": "12.00", "grams": 50, "featured_image": {"src": "v.jpg"}},
     {"id": 22, "title": "M", "option1": "M", "option2": null, "sku": null, "available": false,
      "price": "9.00", "compare_at_price": null, "grams": 50}]},
  {"id": 12, "title": "Card", "handle": "card", "status": "draft", "tags": "gift, paper",
   "options": [{"name": "Title"}],
   "variants": [{"id": 23, "option1": "Default Title", "sku": "C", "price": "5", "barcode": "0012",
                 "inventory_management": "shopify", "inventory_quantity": 4}]}]}$$);
TABLE listing;

-- An object with many fields, in no order and with one repeated.
SELECT fresh('{' || string_agg(format('"%s": %s, ', md5((n % 500)::text), n), '') || substr(:'mug', 2))
FROM generate_series(1, 501) n;
SELECT count(*), max(doc->>md5('1')) FROM products, jsonb_object_keys(doc);

-- A damaged line of JSON Lines spoils only itself.
SELECT fresh(:'mug' || E'\n{"_id": "cut", "skus": [\n{"_id": oops}\n42\n'
             || replace(:'mug', 'mug', 'jug') || E'\n{"_id": "a\\u0000"}', '{"on_error": "skip"}');
SELECT id FROM products ORDER BY id;

-- Elsewhere nothing after the damage can be trusted.
SELECT fresh('[' || :'mug' || E',\n]', '{"on_error": "skip"}');
SELECT fresh('[' || :'mug');
SELECT fresh('[' || :'mug' || ',');
SELECT fresh('', '{"format": "json"}');
SELECT fresh('{"_id": "big", "text": "' || repeat('x', 17 * 1024 * 1024) || '"}');
\set VERBOSITY sqlstate
SELECT fresh(repeat('[', 1000000));
SELECT fresh('{"_id": "a", "n": 1e9999999}');
