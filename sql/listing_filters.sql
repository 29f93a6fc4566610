\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
\pset format unaligned
\pset tuples_only on
INSERT INTO products (doc) SELECT doc || more FROM (VALUES
    (document('coat', variant('red/s', 10, 0), variant('blue/s', 30) || '{"cost": 12}'),
     '{"name": "Coat", "brand": "Acme", "download": "https://example.com/a.zip"}'::jsonb),
    (document('hat', variant('red/m', 20), variant('blue/m', 5, 0)), '{"brand": "Zeta"}'),
    (document('sock', variant('red/s', 40, 0)), '{"brand": "Acme", "status": "draft"}')
) AS p (doc, more);
CREATE FUNCTION offers(request jsonb) RETURNS text
RETURN (SELECT string_agg(concat(id, ' ', price, CASE WHEN NOT in_stock THEN ' sold out' END), ', ')
        FROM jsonb_to_recordset(listing('products', request) -> 'products')
             AS p (id text, price numeric, in_stock boolean));

-- The SKU conditions hold on one SKU, whose price is shown.  find() keeps MongoDB's meaning.
SELECT filter, offers(jsonb_build_object('filter', filter)),
       (SELECT string_agg(id, ' ') FROM find('products', filter))
FROM unnest(ARRAY[
    '{"skus.attrs.color": "red", "skus.status": "in_stock"}',
    '{"skus.attrs.color": "red", "skus": {"$elemMatch": {"status": "in_stock"}}}',
    '{"skus.price": {"$gte": 15, "$lte": 25}}',
    '{"skus.attrs.color": "red", "skus.stock": {"$gt": 0}}',
    '{"$or": [{"brand": "Acme"}, {"skus.attrs.color": "red"}], "skus.price": {"$lt": 25}}',
    '{"$nor": [{"skus.attrs.color": "red", "skus.status": "in_stock"}]}']::jsonb[]) AS filter;

-- "price" and "in_stock" mean what they do in the answer.
SELECT filter, offers(jsonb_build_object('filter', filter)) FROM unnest(ARRAY[
    '{"in_stock": true}', '{"in_stock": false}', '{"in_stock": {"$in": [true, false]}}',
    '{"in_stock": {"$ne": true}, "skus.attrs.color": "red"}',
    '{"price": {"$numberDecimal": "20"}, "skus.stock": {"$ne": null}}',
    '{"price": {"$gte": 15}, "skus.price": {"$lt": 35}}',
    '{"$or": [{"price": 40}, {"in_stock": true, "brand": "Zeta"}]}']::jsonb[]) AS filter;
SELECT offers('{"sort": {"price": -1}}'), offers('{"sort": [{"in_stock": -1}, {"price": 1}]}');
SELECT sort, (SELECT string_agg(id, ' ') FROM find('products', '{}', sort))
FROM unnest(ARRAY['{"in_stock": 1}', '[{"in_stock": 1}]', '{"price": -1}']::jsonb[]) AS sort;

-- Each count is what choosing that value would find.
SELECT listing('products', '{"facets": ["skus.attrs.color"], "price_buckets": [0, 25]}'::jsonb
               || jsonb_build_object('filter', filter)) - 'products'
FROM unnest(ARRAY['{"skus.attrs.color": "red", "in_stock": true}',
                  '{"in_stock": false}']::jsonb[]) AS filter;

-- A name that misses its field is refused, unless the catalog has such a field.
SELECT listing('products', '{"filter": {"Colour": "red"}}');
SELECT request, error_of(format('SELECT listing(''products'', %L)', request)) FROM unnest(ARRAY[
    '{"filter": {"$or": [{"stock": {"$gt": 0}}]}}', '{"filter": {"status": "draft"}}',
    '{"filter": {"sku_id": "red/s"}}', '{"filter": {"id": "hat"}}', '{"filter": {"attrs.size": "s"}}',
    '{"filter": {"skus": {"$elemMatch": {"color": "red"}}}}', '{"filter": {"skus.in_stock": true}}',
    '{"filter": {"in_stock": "true"}}', '{"filter": {"$or": [{"in_stock": false}]}}',
    '{"sort": {"stock": 1}}', '{"sort": [{"price": 1}, {"skus.price": 1}]}', '{"facets": ["size"]}',
    '{"facets": ["price"]}', '{"fields": ["color"]}', '{"fields": ["skus.attrs.colr"]}',
    '{"filter": {"price": {"$lt": "25"}}}', '{"filter": {"skus.attrs.color": ["red", "blue"]}}',
    '{"filter": {"price": {"min": 10, "max": 25}}}', '{"filter": {"price": [10, 25]}}',
    '{"filter": {"skus.stock": {"$gt": "0"}}}',
    '{"filter": {"inStock": true}}', '{"sort": {"Price": -1}}',
    '{"filter": {"compare_at_price": {"$gt": 0}}}',
    '{"facets": ["skus._sku_store.shortfall"]}']) AS request;
SELECT * FROM facets('products', '{}', '{size}');
SELECT alter_catalog('products', filter_fields => '{status}');
SELECT offers('{"filter": {"status": "draft"}}');

-- A shopper sees only the listing_fields, unless the request names others.
CREATE FUNCTION coat(request jsonb = '{}') RETURNS jsonb
RETURN listing('products', request) #> '{products,0,doc}';
SELECT coat();
SELECT coat('{"fields": ["download", "price", "skus.attrs.Colour", "skus.1.cost"]}');
SELECT configure_catalog('products', '{"listing_fields": ["name", "skus.cost"]}') -> 'listing_fields';
SELECT coat();
SELECT error_of(format('SELECT configure_catalog(''products'', ''{"listing_fields": %s}'')', fields))
FROM unnest(ARRAY['"name"', '[""]', '["skus.attrs.colr"]']) AS fields;
