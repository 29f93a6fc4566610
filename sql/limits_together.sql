\i test/fixtures/reset.sql
-- Several limits reached at once.  The values are checked, since a sanitizer does not
-- see what is overwritten within one allocation.
SET search_path = public, sku_store;
CREATE FUNCTION long(letter text, n int, bytes int) RETURNS text RETURN lpad(n::text, bytes, letter);
CREATE FUNCTION longs(letter text, count int, bytes int) RETURNS text[]
    RETURN ARRAY(SELECT long(letter, generate_series(1, count), bytes));
CREATE FUNCTION one(name text, value anycompatible) RETURNS jsonb LANGUAGE sql
    AS 'SELECT jsonb_build_object(name, value)';
CREATE FUNCTION each_of(names text[], value jsonb) RETURNS jsonb
    RETURN (SELECT jsonb_object_agg(name, value) FROM unnest(names) AS name);
CREATE FUNCTION sorted_by(catalog regclass, field text, way int) RETURNS text
    RETURN (SELECT string_agg(ltrim(product ->> 'id', 'p'), ',')
            FROM jsonb_array_elements(listing(catalog, one('sort', one(field, way))) -> 'products') AS product);
CREATE FUNCTION plain(id text) RETURNS jsonb RETURN one('_id', id) ||
    '{"skus": [{"sku_id": "s", "attrs": {}, "price": 5, "stock": 1, "status": "in_stock"}]}';

-- Eight sort fields of every length of name, with two long keys each.
SELECT count(*) AS lengths,
       bool_and(keys_min_price(keys) = 5 AND keys_max_price(keys) = 5) AS prices,
       bool_and(keys::text::search_keys = keys) AS readable,
       bool_and(keys @@ make_key_filter('{"_id": "p", "skus.price": 5}', '{}')) AS found,
       bool_and(stored_sort_key(keys, names[8], false) = substr(sort_key(doc, names[8], false), 1, 100)
            AND stored_sort_key(keys, names[8], true) = substr(sort_key(doc, names[8], true), 1, 100)) AS sort_keys
FROM generate_series(1, 63) AS bytes, generate_series(96, 100) AS length, longs('s', 8, bytes) AS names,
     CAST(plain('p') || each_of(names, to_jsonb(ARRAY[repeat('a', length), repeat('z', length)])) AS jsonb) AS doc,
     make_search_keys(doc, join_key_fields('{}', names, '{}')) AS keys;

-- Keys of every size around the point where a summary takes their place.
SELECT count(*) FILTER (WHERE keys_decide(keys, filter)) BETWEEN 1 AND 399 AS both_forms,
       max(pg_column_size(keys)) AS largest,
       bool_and(keys_min_price(keys) = 5 AND keys @@ filter AND keys::text::search_keys = keys) AS sound
FROM generate_series(2100, 2499) AS bytes, make_key_filter('{"brand": "b"}', '{brand}') AS filter,
     make_search_keys(plain('p') || '{"brand": "b"}' || one('name', substr(repeat('abcdefg ', 999), 1, bytes)),
                      join_key_fields('{brand}', '{name}', '{name}')) AS keys;

-- A catalog with the most and the longest of everything.
SELECT define_attr(attr, longs('c', 46, 63)) FROM unnest(longs('a', 2, 48)) AS attr;
SELECT create_catalog(repeat('n', 63), 2048, longs('f', 32, 255), true, 2)::oid AS shop \gset
SELECT configure_catalog(:shop, one('sort_fields', longs('s', 8, 63)) || one('text_fields', longs('t', 32, 255))
                                || '{"ledger": true}') -> 'ledger' AS ledger;
CREATE FUNCTION largest(n int, skus int) RETURNS jsonb RETURN
    one('_id', long('p', n, 255))
    || each_of(longs('f', 32, 255), to_jsonb(ARRAY[long('v', n, 254), long('v', n, 255), long('v', n, 256)]))
    || each_of(longs('s', 8, 63), to_jsonb(ARRAY[long('a', n, 200), long('z', n % 3, 200)]))
    || each_of(longs('t', 32, 255), to_jsonb(long('w', n, 100) || ' ' || repeat('滑雪', 100)))
    || one('skus', (SELECT jsonb_agg(jsonb_build_object(
           'sku_id', long('k', i, 255), 'stock', 2147483647, 'price', 99999999999999.9999 - n * (i - 1),
           'attrs', one(long('a', 1, 48), long('c', i % 46 + 1, 63)) || one(long('a', 2, 48), long('c', i / 46 + 1, 63))))
        FROM generate_series(1, skus) AS i));
SELECT outcome FROM unnest('{2048,1,129}'::int[]) WITH ORDINALITY AS p (skus, n),
                    put_product(:shop, largest(n::int, skus));

SELECT ltrim(id, 'p') AS id, price, jsonb_array_length(matching_skus) AS skus
FROM find(:shop, sort => '{"skus.price": 1}', page_size => 1000);
SELECT sorted_by(:shop, long('s', 8, 63), 1) AS rising, sorted_by(:shop, long('s', 8, 63), -1) AS falling;
SELECT bytes, count_products(:shop, each_of(longs('f', 32, 255), to_jsonb(long('v', 2, bytes))))
FROM generate_series(253, 256) AS bytes;
SELECT page -> 'total' AS total, page #> '{price,min}' AS min, page #> '{price,max}' AS max,
       jsonb_array_length(page #> '{price,buckets}') AS buckets,
       jsonb_array_length(page #> ARRAY['facets', 'skus.attrs.' || long('a', 2, 48)]) AS facet_values
FROM listing(:shop, jsonb_build_object(
    'text', rpad(long('w', 1, 100), 1000), 'page_size', 1000, 'fields', longs('f', 100, 255),
    'sort', (SELECT jsonb_agg(one(name, -1)) FROM unnest(longs('s', 5, 63)) AS name),
    'facets', longs('f', 99, 255) || ('skus.attrs.' || long('a', 2, 48)),
    'price_buckets', ARRAY(SELECT generate_series(1, 100)))) AS page;

-- The deepest filter, with the most conditions and the longest paths.
SELECT count_products(:shop, (repeat('{"$nor": [', 48) || one('$or', jsonb_agg(
           one(CASE WHEN n = 1 THEN '_id' ELSE repeat('a.', 99) || n END, long('p', 3, 255)))) || repeat(']}', 48))::jsonb)
FROM generate_series(1, 4950) AS n;

-- The most lines, which add up to the most units, under the longest ids.
CREATE FUNCTION units(catalog regclass) RETURNS jsonb
    RETURN (SELECT doc #> '{skus,0,stock}' FROM find(catalog, one('_id', long('p', 2, 255))));
SELECT outcome FROM place_order(:shop, repeat('o', 255), (
    SELECT jsonb_agg(jsonb_build_object('product_id', long('p', 2, 255), 'sku_id', long('k', 1, 255),
                                        'quantity', CASE n WHEN 1 THEN 2147483647 - 9999 ELSE 1 END))
    FROM generate_series(1, 10000) AS n), '1 hour');
SELECT units(:shop);
SELECT outcome FROM cancel_order(:shop, repeat('o', 255), NULL, repeat('r', 255));
SELECT units(:shop), sum(change) FROM stock_history(:shop, long('p', 2, 255));

-- It all survives a file.
SELECT format, import(:shop, string_agg(line, E'\n')) -> 'unchanged' AS unchanged
FROM unnest('{jsonl,csv}'::text[]) AS format, export(:shop, format) AS line GROUP BY 1 ORDER BY 1;
SELECT count(*) AS problems FROM check_catalog(:shop) WHERE severity = 'error';
