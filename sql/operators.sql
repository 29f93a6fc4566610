\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
-- What MongoDB's recorded answers cannot show: our refusals, wrappers and attributes.
\pset tuples_only on
\pset format unaligned

-- A pattern that the engine would read otherwise is refused, even without a row.
SELECT error_of(format('SELECT count_products(''products'', %L)',
                       jsonb_build_object('a', jsonb_build_object('$regex', pattern))))
FROM unnest(ARRAY['\p{L}', '\y', '\v', '\0', '(*UCP)a', '(?>a)', 'a++', 'a{,2}', 'a{256}',
                  '(a(b))\2', '(?i)(a)\1', '***=a', '\x{0}',
                  repeat('a', 16385)]) AS pattern;

-- What a shopper may type into a search that does not escape it.
SELECT matches('{"a": "be"}', jsonb_build_object('a', jsonb_build_object('$regex', 'e' || repeat('$', 60))));

SELECT number, type FROM unnest('{1, 1.0, 3000000000}'::jsonb[]) AS number,
                         unnest('{int,long,double}'::text[]) AS type
WHERE matches(jsonb_build_object('a', number),
              jsonb_build_object('a', jsonb_build_object('$type', type)))
ORDER BY number::text;
SELECT matches('{}', '{"a": {"$type": "date"}}');

-- A wrapper matches what import makes of it, and a stored wrapper.
SELECT import('products', '{"_id": {"$oid": "65a000000000000000000001"}, "price": 1, "stock": null,
    "brand": {"$oid": "65b0"}, "at": {"$date": {"$numberLong": "1704067200000"}},
    "refs": [{"$oid": "aa"}, {"$oid": "bb"}]}') -> 'created';
SELECT outcome FROM put_product('products', document('wrapped', variant('red/s'))
    || '{"brand": {"$oid": "65b0"}, "at": {"$date": "2024-06-01T00:00:00Z"}}');
SELECT filter, ARRAY(SELECT left(id, 7) FROM find('products', filter))
FROM unnest(ARRAY[
    '{"_id": {"$oid": "65a000000000000000000001"}}', '{"_id": {"$lt": {"$oid": "65b"}}}',
    '{"brand": {"$oid": "65b0"}}', '{"brand": {"$nin": [{"$oid": "65b0"}]}}',
    '{"refs": [{"$oid": "aa"}, {"$oid": "bb"}]}', '{"refs": {"$all": [{"$oid": "bb"}]}}',
    '{"at": {"$date": 1704067200000}}',
    '{"at": {"$gte": {"$date": "2024-01-01T00:00:00Z"}}}',
    '{"at": {"$gt": {"$date": "2024-01-01T00:00:00Z"}}}']::jsonb[]) AS filter;
SELECT doc -> 'refs' FROM update_one('products', '{"refs": "aa"}',
                                     '{"$pull": {"refs": {"$oid": "aa"}}}');

-- A numeric bound compares the number that a code starts with, from the keys alone.
DELETE FROM products;
SELECT FROM define_attr('size', '{7,9,10,150cm,50-cm}');
SELECT count(*) FROM unnest('{s,7,7.5,9,10,150cm,50-cm}'::text[]) AS size,
                     put_product('products', document(size, variant('red/' || size)));
SELECT bounds, ARRAY(SELECT id FROM find('products', filter)),
       (SELECT bool_and(keys_decide(search_keys, make_key_filter(filter, '{}'))) FROM products)
FROM unnest(ARRAY['{"$gte": 7, "$lte": 9}', '{"$gt": 7, "$lt": 10}', '{"$gt": 10}',
                  '{"$not": {"$gt": 7}}']::jsonb[]) AS bounds,
     jsonb_build_object('skus.attrs.size', bounds) AS filter;
SELECT FROM define_attr('capacity', '{512gb,1tb,none}');
SELECT count_products('products', '{"skus.attrs.capacity": {"$gte": 512}}');

-- $currentDate is the statement's time in UTC, whatever the session's zone.
SET timezone = 'Asia/Tokyo';
SELECT doc ->> 'at' ~ '^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$', doc -> 'at' = doc #> '{b,at}',
       (doc ->> 'at')::timestamptz = date_trunc('milliseconds', statement_timestamp())
FROM update_one('products', '{"_id": "s"}',
                '{"$currentDate": {"at": true, "b.at": {"$type": "date"}}}');
SELECT update_one('products', '{}', '{"$currentDate": {"at": {"$type": "timestamp"}}}');

-- $pullAll reads a SKU's attributes in any spelling, and offsets have 64 bits.
SELECT outcome FROM put_product('products', document('two', variant('black/s'), variant('red/s')));
SELECT doc #>> '{skus,0,sku_id}', jsonb_array_length(doc -> 'skus')
FROM update_one('products', '{"_id": "two"}', jsonb_build_object('$pullAll', jsonb_build_object(
    'skus', ARRAY[variant('black/s') || '{"attrs": {"Colour": "黑色", "size": "S"}}'])));
SELECT doc -> 'list' FROM update_one('products', '{"_id": "s"}', '{"$push": {"list":
    {"$each": [1, 2], "$position": 9223372036854775807, "$slice": -9223372036854775808}}}');
SELECT update_one('products', '{}', '{"$rename": {"skus.0.price": "price"}}');
