\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
\pset format unaligned
\pset tuples_only on
INSERT INTO products (doc) SELECT doc || more FROM (VALUES
    (document('a', variant('black/s', 30), variant('white/s', 120), variant('red/s', 1, 5, 'off_shelf')),
     '{"name": "Zulu Gloves", "brand": "Burton", "added": 3, "images": ["a.jpg", "b.jpg"]}'::jsonb),
    (document('b', variant('black/m', 50, 0)),
     '{"name": "apple crêpe pan", "brand": "Éclair & Co", "added": 4, "tags": ["R&D"]}'),
    (document('c', variant('white/m', 70), variant('black/7.5', 99.5, 0)),
     '{"name": "iPad glove", "brand": "Burton", "added": 1}'),
    (document('d', variant('red/m', 5, 5, 'off_shelf')),
     '{"name": "Hidden glove", "brand": "Secret", "added": 9}'),
    (document('e', variant('blue/l', 200)), '{"name": "男士滑雪手套 Pro"}')) AS p (doc, more);
CREATE FUNCTION ids(request jsonb) RETURNS jsonb
RETURN jsonb_path_query_array(listing('products', request), '$.products[*].id');
CREATE FUNCTION found(typed text) RETURNS jsonb RETURN ids(jsonb_build_object('text', typed));

-- What is off the shelf sets no price, fills no facet, and is not in a document.
SELECT jsonb_pretty(listing('products', '{"filter": {"brand": {"$in": ["Burton", "Secret"]}},
    "sort": {"skus.price": 1}, "page_size": 1, "fields": ["name", "images.0", "skus.sku_id"],
    "facets": ["skus.attrs.Colour", "brand"], "price_buckets": [0, 50, 100]}'));
SELECT ids('{"filter": {"skus.attrs.color": "red"}}'),
       ids('{"filter": {"skus.attrs.color": {"$ne": "red"}}}'),
       ids('{"filter": {"skus": {"$size": 2}}}');

-- Only what is asked for is there.
SELECT listing('products', '{"filter": {"_id": "e"}}');
SELECT listing('products', '{"total": false, "page_size": 1, "fields": []}');
SELECT listing('products', '{"filter": {"brand": "none"}, "facets": ["skus.status"],
                             "price_buckets": []}');

-- The prices leave out the filter's own, and a facet keeps its values' types.
SELECT listing('products', '{"filter": {"skus.price": {"$lt": 60}, "skus.attrs.color": "black"},
                             "price_buckets": [50, 99.5], "facets": ["added"]}') - 'products';

-- Text sorts as people expect here, and as MongoDB's in find().
CREATE VIEW sorted AS
SELECT sort, ids(jsonb_build_object('sort', sort)) FROM unnest(ARRAY[
    '{"name": 1}', '{"name": -1}', '{"added": -1}', '{"_id": -1}', '{"skus.price": -1}',
    '[{"in_stock": -1}, {"added": -1}]', '[{"brand": 1}, {"skus.price": -1}]']::jsonb[]) AS sort;
CREATE TABLE unindexed AS TABLE sorted;
TABLE unindexed;
SELECT array_agg(id) FROM find('products', '{}', '{"name": 1}');
SELECT array_agg(id) FROM find('products', '{}', '[{"brand": -1}, {"added": 1}]');

-- The options add indexes, and change no answer.
SELECT configure_catalog('products', '{"text_fields": []}') -> 'text_fields';
SELECT found('glove');
SELECT configure_catalog('products', '{"sort_fields": ["added", "name"],
                                       "text_fields": ["name", "brand", "tags"]}');
TABLE sorted EXCEPT TABLE unindexed;
CREATE VIEW indexes AS
SELECT string_agg(indexname, ' ' ORDER BY indexname) FROM pg_indexes
WHERE tablename = 'products' AND indexname ~ 'sc_idx|words';
TABLE indexes;

-- Pages, by cursor and by number.
SELECT listing('products', '{"sort": {"name": 1}, "page_size": 3}') ->> 'next' AS next \gset
SELECT listing('products', jsonb_build_object('sort', '{"name": 1}'::jsonb, 'after', :'next',
                                              'fields', '[]'::jsonb));
SELECT ids('{"sort": {"name": 1}, "page_size": 2, "skip": 1}'),
       listing('products', '{"skip": 10000}');

-- Every word must occur, the last as a prefix, and nothing is syntax.
SELECT typed, found(typed) FROM unnest(ARRAY[
    'glove', 'GLOVE burt', 'burton glov', 'love', 'crepe ECLAIR', 'ＩＰＡＤ', '手套', '滑雪手 pro', '手雪',
    'r&d', '"glove"', 'glove | xyz', '!glove', 'glove:*', E'\\glove\\', '''', ' ']) AS typed;
SELECT listing('products', '{"text": "glove", "facets": ["skus.attrs.size"]}') - 'products';

-- An apostrophe may be typed or not, whichever way the product has it.
BEGIN;
UPDATE products SET doc = doc || '{"name": "Women’s mitt"}' WHERE id = 'a';
UPDATE products SET doc = doc || '{"name": "Womens mitt"}' WHERE id = 'b';
SELECT typed, found(typed)
FROM unnest(ARRAY['women''s mitt', 'womens mitt', 'women mitt', 'women''', 'men''s']) AS typed;
ROLLBACK;

-- A request's own locale wins over the setting.
SELECT define_label('color', 'black', 'zh', '黑色'), define_label('color', 'black', 'de', 'Schwarz');
SET sku_store.locale = 'de';
SELECT listing('products', '{"facets": ["skus.attrs.color"]}' || more)
       #>> '{facets,skus.attrs.color,0,label}'
FROM unnest('{"{}", "{\"locale\": \"zh-TW\"}"}'::jsonb[]) AS more;
RESET sku_store.locale;

-- The calls of 1.0 keep the new options, and the indexes follow them.
SELECT alter_catalog('products', filter_fields => '{brand}');
SELECT configure_catalog('products'), found('glove');
DROP INDEX products_words_idx;
SELECT * FROM check_catalog('products');
SELECT configure_catalog('products', '{"sort_fields": ["name"], "text_fields": []}') -> 'sort_fields';
TABLE indexes;
SELECT * FROM check_catalog('products');

SELECT listing('products', '{"facet": []}');
SELECT error_of(format('SELECT listing(''products'', %L)', request)) FROM unnest(ARRAY[
    NULL, '[]', '{"filter": 1}', '{"text": 1}', '{"total": 0}', '{"skip": -1}', '{"skip": 10001}',
    '{"page_size": 0}', '{"fields": "name"}', '{"facets": ["$x"]}', '{"price_buckets": [5, 5]}',
    '{"sort": {"a": 1, "b": 1}}', '{"sort": [{"a": 1}, {"a": -1}]}', '{"sort": {"skus.stock": 1}}',
    format('{"after": "%s"}', :'next'), format('{"text": "%s"}', repeat('a', 1001))]) AS request;
SELECT error_of(format('SELECT configure_catalog(''products'', %L)', options)) FROM unnest(ARRAY[
    '{"sort_fields": ["skus.price"]}', '{"text_fields": ["a", "a"]}', '{"filter_fields": ["$sort:a"]}',
    '{"sort_fields": ["a", "b", "c", "d", "e", "f", "g", "h", "i"]}']) AS options;
