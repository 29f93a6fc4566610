\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
SELECT define_value('color', 'yellow'), define_value('color', 'navy-blue', 'Navy blue', '{marine}'),
       define_label('color', 'red', 'zh', '红色'), define_value('size', '2xl'), define_value('size', '7');

CREATE FUNCTION add(id text, name text, fields jsonb = '{}', VARIADIC skus jsonb[] = NULL)
RETURNS text LANGUAGE sql AS $$
    INSERT INTO products (doc)
    SELECT document(id, VARIADIC coalesce(skus, ARRAY[variant('') || '{"sku_id": "0"}']))
           || jsonb_build_object('name', name) || fields RETURNING id
$$;
CREATE FUNCTION coded(code text, options text, price numeric, status text = NULL) RETURNS jsonb
RETURN variant(options, price, status => status) || jsonb_build_object('sku_id', code);
CREATE FUNCTION search(typed text, more jsonb = '{}', OUT found text, OUT corrected text)
LANGUAGE sql AS $$
    SELECT (SELECT string_agg(format('%s@%s', p ->> 'id', p -> 'price'), ' ')
            FROM jsonb_array_elements(page -> 'products') AS p), page ->> 'corrected'
    FROM listing('products', jsonb_build_object('text', typed) || more) AS page
$$;

SELECT configure_catalog('products') -> 'text_fields' AS text_fields;
SELECT count(add(id, name)) FROM (VALUES
    ('descaler', 'Descaler for any kettle'), ('kettle', 'Kettle'), ('lid', 'Kettle lid'),
    ('hose', 'Garden hose'), ('drum', 'Drum DR-2400'), ('sony', 'Sony WH-1000XM5 headphones'),
    ('watch', 'Smart watch'), ('fit', 'Fit smartwatch'), ('cells', 'AA batteries'),
    ('knife', 'Bread knife'), ('lens', 'Zoom lens'), ('tv', 'Small TV'), ('plan', 'Floor plan'), ('news', 'News'),
    ('huawei', '华为Mate60 Pro手机'), ('xiaomi', '小米智能手表'), ('towel', 'タオル'),
    ('vacuum', '무선청소기'), ('samovar', 'Самовар')) AS named (id, name);
SELECT add('brand', 'Teapot', '{"brand": "Kettle"}'),
       add('pad', 'Brake pad', '{}', coded('BP.410-2', '/s', 5), coded('BP.410-22', '/m', 7) || '{"barcode": 4006381333931}',
           coded('BP.410-23', '/l', 9, 'off_shelf')),
       add('coat', 'Rain coat', '{}', coded('1', 'yellow/m', 60), coded('2', 'navy-blue/l', 40)),
       add('dress', '连衣裙', '{"tags": ["dress"]}', coded('1', 'red', 30), coded('2', 'blue', 20)),
       add('gown', 'Long dress', '{}', coded('1', 'red', 50, 'off_shelf'), coded('2', 'green', 55)),
       add('drill', 'Black Decker drill', '{}', coded('1', 'black', 80), coded('2', 'yellow', 70)),
       add('shoe', 'Shoe', '{}', coded('a', '/7.5', 1), coded('b', '/7', 2), coded('c', '/2xl', 3),
           coded('d', '/xl', 4));

-- The best match is first, and an earlier field weighs more.
SELECT sort, search.* FROM unnest('{null, "{\"_score\": -1}", "{\"_score\": 1}", "{\"_id\": 1}"}'::jsonb[]) AS sort,
     search('kettle', jsonb_build_object('sort', sort));
SELECT * FROM search('', '{"sort": {"_score": -1}, "page_size": 2}');

-- A blank box finds everything, and one of symbols alone nothing.
SELECT typed, page -> 'total' AS total, page -> 'facets' = '{"_id": [], "skus.attrs.size": []}' AS no_facets,
       page #> '{price,min}' AS cheapest, jsonb_array_length(page -> 'products') AS products
FROM unnest(ARRAY['', U&' \00A0', '?!', ' $ ']) AS typed,
     listing('products', jsonb_build_object('text', typed) || '{"sort": {"price": 1}, "page_size": 2,
             "facets": ["_id", "skus.attrs.size"], "price_buckets": []}') AS page;
SELECT count(*) AS pages, count(found) AS with_products
FROM unnest('{null, "{\"_id\": -1}", "{\"name\": 1}", "[{\"in_stock\": -1}, {\"price\": -1}]"}'::jsonb[]) AS sort,
     unnest('{"{}", "{\"brand\": \"Kettle\"}"}'::jsonb[]) AS filter,
     search('?', jsonb_build_object('sort', sort, 'filter', filter));

-- Plurals, joined words and codes.
SELECT typed, search.* FROM unnest(ARRAY[
    'garden hoses', 'battery aa', 'knives', 'lenses', 'tvs', 'new new', 'plans', 'smartwatch', 'smart watches', 'dr2400',
    'dr 24', 'wh1000xm5', 'WH-1000XM5', 'BP.410-22', '410-22', 'bp41022', 'BP.410-2', 'BP.410-23',
    '4006381333931']) AS typed, search(typed);

-- An attribute's value narrows the SKUs, by any spelling.
SELECT typed, search.* FROM unnest(ARRAY[
    'rain coat', 'yellow rain coat', 'coat yel', 'navy coat', 'marine coat', 'yellow coat l', 'red dress',
    'black drill', 'black decker yellow', 'shoe 7', 'shoe 7.5', 'shoe xl']) AS typed, search(typed);
SELECT listing('products', '{"text": "yellow coat", "fields": ["skus.sku_id"],
                             "facets": ["skus.attrs.size"], "price_buckets": []}');
SELECT * FROM search('yellow coat', '{"filter": {"skus.attrs.size": "l"}}');
SELECT define_value('color', 'yellow', 'Yellow', '{lemon}');
SELECT * FROM search('lemon coat');

-- Plain SQL can store a code that was merged; both spellings find it.
BEGIN;
SELECT define_value('color', 'gray'), define_value('color', 'grey');
SELECT add('scarf', 'Scarf', '{}', coded('1', 'gray', 8), coded('2', 'red', 6));
SELECT merge_value('color', 'gray', 'grey');
SELECT add('shawl', 'Wide scarf', '{}', coded('1', 'gray', 9), coded('2', 'red', 7));
SELECT id, doc #>> '{skus,0,attrs,color}' AS color FROM products WHERE id IN ('scarf', 'shawl') ORDER BY id;
SELECT typed, search.* FROM unnest('{grey scarf, gray scarf}'::text[]) AS typed, search(typed);
ROLLBACK;

-- Each code belongs to its own SKU, whatever it shares with the one before.
BEGIN;
SELECT add('bolt', 'Bolt', '{"tags": ["zinc", "zinc plated"]}',
           coded('M8-400', '/s', 1), coded('M8-40', '/m', 2) || '{"barcode": "771"}',
           coded('M8-hexagonal-head-with-a-flange-and-a-washer', '/l', 3), coded('M8-5', '/xl', 4),
           coded('M8-50', '/7', 5) || '{"barcode": "771"}', coded('---', '/2xl', 6) || '{"barcode": "772"}');
SELECT typed, search.*, listing('products', jsonb_build_object('text', typed, 'sort', '{"price": -1}'::jsonb))
                        #> '{products,0,price}' AS highest
FROM unnest('{m8-400, m8-40, washer, m8-5, m8-50, 771, 772, plated, zinczinc}'::text[]) AS typed,
     search(typed, '{"filter": {"_id": "bolt"}}');
ROLLBACK;

-- Unspaced text.
SELECT typed, search.* FROM unnest(ARRAY[
    '华为手机', '小米手表', '红色连衣裙', '表手', '表', 'たおる', '청소기', '무선 청소기']) AS typed, search(typed);

-- Typos: one from 5 letters, two from 9, and none beside digits.
SELECT typed, search.* FROM unnest(ARRAY[
    'gardem hose', 'jarden hose', 'Gadren hose', 'gardn hoses', 'kettels', 'hsoe', 'gxrdxn', 'haedphnoes',
    'hxadphxnxs', 'yelow rain coat', 'самвоар', 'dr2401', 'gardem-2400', 'gardem xyz']) AS typed, search(typed);

-- If no product has all the words, one may be left out; but not beside a colour.
SELECT typed, search.* FROM unnest(ARRAY[
    'garden kettle', 'lovely kettel lid', 'green kettle', 'drum 9999']) AS typed, search(typed);

-- A filter that leaves nothing is no reason to correct, and does not hinder it.
SELECT typed, search.* FROM unnest('{garden hose, gardem hose}'::text[]) AS typed,
     search(typed, '{"filter": {"brand": "none"}}');

-- A cursor goes on through a corrected search.
SELECT search.* FROM listing('products', '{"text": "ketle", "page_size": 2}') AS first,
     search('ketle', jsonb_build_object('after', first -> 'next'));

-- Among equal scores too, a page is the same whether or not a filter narrows the search.
BEGIN;
SELECT count(add('mug' || n * 37 % 101, (ARRAY['Mug', 'Travel mug', 'Mug lid', 'Muggy'])[1 + n % 4],
                 jsonb_build_object('note', n % 3),
                 coded('0', '', 1, CASE WHEN n % 7 = 0 THEN 'off_shelf' END)))
FROM generate_series(1, 100) AS n;
SELECT count(*) AS pages, sum(jsonb_array_length(alone -> 'products')) AS products,
       bool_and(alone = narrowed) AS same
FROM unnest('{-1,1}'::int[]) AS way, unnest('{0,5,80}'::int[]) AS skip,
     unnest('{"{}", "{\"note\": 1}"}'::jsonb[]) AS filter,
     jsonb_build_object('text', 'mug', 'sort', jsonb_build_object('_score', way), 'page_size', 3) AS first,
     jsonb_concat(first, jsonb_build_object('after', listing('products', first) -> 'next',
                                            'page_size', 9, 'skip', skip)) AS request,
     listing('products', request || jsonb_build_object('filter', filter)) AS alone,
     listing('products', request || jsonb_build_object('filter', filter || '{"skus.status": "in_stock"}')) AS narrowed;
ROLLBACK;

-- The answers are the same without the index, and for a product whose keys are a summary.
CREATE VIEW answers AS
SELECT typed, search.* FROM unnest('{kettel, yelow coat, bp41022, smartwatch}'::text[]) AS typed, search(typed);
CREATE TABLE usual AS TABLE answers;
BEGIN;
DROP INDEX products_words_idx;
SELECT count(*) AS same FROM (TABLE answers INTERSECT TABLE usual) AS both_ways;
ROLLBACK;
BEGIN;
UPDATE products SET doc = doc || jsonb_build_object('category', repeat('z', 300));
SELECT count(*) AS same FROM (TABLE answers INTERSECT TABLE usual) AS both_ways;
ROLLBACK;

-- The index and the keys agree on a formula of any shape.
BEGIN;
CREATE VIEW having_words AS
SELECT formula, (SELECT string_agg(id, ' ' ORDER BY id) FROM products WHERE search_keys @> formula) AS found
FROM unnest('{lid, lid & kettle, (lid | any) & kettle, drum | kettle & (lid | hose), (rain | long) & (coat | dress),
              lid & kettle | drum & dr | hose & lid, kettle & !lid}'::tsquery[]) AS formula;
SET LOCAL enable_bitmapscan = off;
CREATE TABLE by_keys AS TABLE having_words;
SET LOCAL enable_bitmapscan = on;
SET LOCAL enable_seqscan = off;
SELECT formula, by_index.found, by_index.found = by_keys.found AS same
FROM having_words AS by_index JOIN by_keys USING (formula) ORDER BY formula::text COLLATE "C";
ROLLBACK;

-- Hidden products change neither a correction nor the order.
CREATE OR REPLACE VIEW answers AS
SELECT typed, search.*
FROM unnest('{kettle, kettel, gardem, gardesn hose, secrat, secret hose, batteriez}'::text[]) AS typed, search(typed);
CREATE TABLE alone AS TABLE answers;
SELECT count(add('hidden' || n, name))
FROM unnest('{Kettel, Gardem, Gardens, Secret hose, Batterie, Lid kettle kettle}'::text[]) WITH ORDINALITY AS named (name, n);
CREATE ROLE regress_box_shopper;
GRANT SELECT ON products, answers, alone TO regress_box_shopper;
ALTER TABLE products ENABLE ROW LEVEL SECURITY;
CREATE POLICY shown ON products USING (id NOT LIKE 'hidden%');
TABLE answers;
SET ROLE regress_box_shopper;
TABLE answers;
TABLE answers EXCEPT TABLE alone;
RESET ROLE;
DROP OWNED BY regress_box_shopper;
DROP ROLE regress_box_shopper;

-- Only the first 32 words count.
SELECT n, search.* FROM unnest('{31,32}'::int[]) AS n, search(repeat('drum ', n) || 'hose');

-- A text field may be a SKU's own, or one attribute; but nothing that a sale changes.
DROP VIEW answers;
SELECT configure_catalog('products', '{"text_fields": ["name", "skus.attrs.Colour"]}') -> 'text_fields';
SELECT typed, search.* FROM unnest('{yellow coat, shoe xl, 410-22}'::text[]) AS typed, search(typed);
SELECT error_of(format('SELECT configure_catalog(''products'', ''{"text_fields": ["%s"]}'')', field))
FROM unnest('{skus.stock, skus._sku_store.x, skus.0.sku_id, skus, skus.attrs.a.b}'::text[]) AS field;
