\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
-- Few enough rows for ANALYZE to read them all, so that the plans are stable.
INSERT INTO products (doc)
SELECT document('p' || n,
                variant(CASE WHEN n % 499 = 0 THEN 'green/m' ELSE 'black/m' END, n),
                variant('white/s', n + 0.5))
       || jsonb_build_object('brand', 'b' || n % 997, 'shop', n % 2, 'text', repeat('x', 500))
FROM generate_series(1, 20000) n;
VACUUM (ANALYZE, FREEZE) products;
SET max_parallel_workers_per_gather = 0;

CREATE FUNCTION scans_in(plan text[]) RETURNS text LANGUAGE sql
RETURN array_to_string(ARRAY(
    SELECT substring(line FROM '((?:Parallel )?(?:Bitmap Index|Seq|Index|Index Only|Custom) Scan[\w() ]*? (?:on|using) \w+) ')
    FROM unnest(plan) line), ', ');
CREATE FUNCTION scans(query text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
    plan text[];
    line text;
BEGIN
    FOR line IN EXECUTE 'EXPLAIN ' || query LOOP
        plan := plan || line;
    END LOOP;
    RETURN scans_in(plan);
END
$$;
CREATE TABLE searches (name text, filter jsonb);
INSERT INTO searches VALUES
    ('colour', '{"skus.attrs.color": "green"}'),
    ('price', '{"skus": {"$elemMatch": {"price": {"$gte": 500, "$lte": 520}}}}'),
    ('dotted price', '{"skus.price": {"$gte": 500, "$lte": 520}}'),
    ('colour, size, status',
     '{"skus": {"$elemMatch": {"attrs.color": "green", "attrs.size": "m", "status": "in_stock"}}}'),
    ('status', '{"skus.status": "off_shelf"}'),
    ('filter field', '{"brand": "b7"}'),
    ('_id', '{"_id": "p7"}'),
    ('sku_id', '{"skus.sku_id": "green/m"}'),
    ('$or', '{"$or": [{"brand": "b7"}, {"skus.price": 9}]}'),
    ('other field', '{"shop": 1, "brand": "b7"}'),
    ('common', '{"skus.attrs.color": "white"}');

-- A literal filter, also through a view.
CREATE VIEW listing AS SELECT id, doc FROM products;
SELECT name, count_products('products', filter),
       scans(format('SELECT id FROM listing WHERE matches(doc, %L)', filter))
FROM searches;

-- A bound filter in a generic plan, which must see later vocabulary too.
SET plan_cache_mode = force_generic_plan;
PREPARE bound(jsonb) AS SELECT count(id) FROM products WHERE matches(doc, $1);
SELECT scans($$EXECUTE bound('{}')$$);
SELECT format('EXECUTE bound(%L)', filter) FROM searches WHERE name ~ 'colour|price' \gexec
PREPARE literal AS SELECT count(id) FROM products WHERE matches(doc, '{"skus.attrs.color": "vert"}');
EXECUTE literal;
SELECT define_value('color', 'green', aliases => '{vert}');
EXECUTE literal;
RESET plan_cache_mode;

-- The search functions plan for their arguments whatever the session forces.
SET plan_cache_mode = force_generic_plan;
BEGIN;
SELECT pg_stat_get_xact_numscans('products_pkey'::regclass) AS scans_before \gset
SELECT id FROM find('products', '{"brand": "b7"}', page_size => 1);
SELECT pg_stat_get_xact_numscans('products_pkey'::regclass) - :scans_before AS scans_in_id_order;
SELECT pg_stat_get_xact_numscans('products_pkey'::regclass) AS scans_before \gset
SELECT id FROM find('products', '{"skus.attrs.color": "white"}', page_size => 1);
SELECT pg_stat_get_xact_numscans('products_pkey'::regclass) - :scans_before AS scans_in_id_order;
COMMIT;
RESET plan_cache_mode;

-- The rewrite keeps SQL's meaning: under NOT, in an outer join, in a grouping set.
SELECT count(*) FROM products WHERE NOT matches(doc, '{"skus.attrs.color": "black"}');
SELECT matches(doc, '{}') FROM (VALUES ('none')) v(id) LEFT JOIN products USING (id);
SELECT matches(doc, '{}') FROM products WHERE id = 'p1' GROUP BY ROLLUP (doc) ORDER BY 1;

-- The price accessors have indexes.
SELECT scans('SELECT id FROM products WHERE min_price(doc) < 5');
SELECT scans('SELECT id FROM products ORDER BY max_price(doc) DESC LIMIT 1');
SELECT id, max_price(doc) FROM products ORDER BY 2 DESC LIMIT 1;

-- An index of one's own serves them, whether on the keys or on the document.
BEGIN;
CREATE INDEX by_brand ON products ((doc ->> 'brand'), keys_min_price(search_keys));
SELECT scans($$SELECT id FROM products WHERE doc ->> 'brand' = 'b7' ORDER BY min_price(doc) LIMIT 1$$);
DROP INDEX by_brand;
CREATE INDEX by_doc ON products ((doc ->> 'brand'), min_price(doc));
SELECT scans($$SELECT id FROM products WHERE doc ->> 'brand' = 'b7' ORDER BY min_price(doc) LIMIT 1$$);
ROLLBACK;

-- In price order a common filter reads the first few rows, and a rare one sorts.
SELECT name, scans_in(ARRAY(SELECT explain_find('products', filter, '{"skus.price": 1}')))
FROM searches WHERE name IN ('common', 'filter field');
SELECT substring(line FROM 'actual.* rows=(\d+)') AS rows_read
FROM explain_find('products', '{"skus.attrs.color": "white"}', '{"skus.price": -1}', run => true) line
WHERE line ~ 'Index Scan';

-- A count fetches only the rows of pages that have changed since the last VACUUM.
SELECT make_key_filter('{"skus.attrs.color": "green"}', '{}') AS green \gset
CREATE FUNCTION count_by_keys(filter key_filter, OUT count bigint, OUT heap_fetches int)
LANGUAGE plpgsql AS $$
DECLARE
    query text := format('SELECT count(*) FROM products WHERE search_keys @@ %L', filter);
    plan jsonb;
BEGIN
    EXECUTE query INTO count;
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) ' || query INTO plan;
    heap_fetches := jsonb_path_query_first(plan, '$.**."Heap Fetches"');
END
$$;
SELECT * FROM count_by_keys(:'green');
BEGIN;
DELETE FROM products WHERE id = 'p499';
INSERT INTO products (doc) VALUES (document('q1', variant('green/m'))), (document('q2', variant('green/s')));
SELECT * FROM count_by_keys(:'green');
ROLLBACK;
SELECT count FROM count_by_keys(:'green');
-- With so little memory the bitmap keeps only page numbers.
SET work_mem = 64;
SELECT count_products('products', '{"skus.attrs.color": "black"}');
RESET work_mem;

-- Parallel plans
SET max_parallel_workers_per_gather = 2;
SET parallel_setup_cost = 0;
SET parallel_tuple_cost = 0;
SELECT scans($$SELECT count(*) FROM products WHERE matches(doc, '{"shop": 1, "skus.attrs.colour": "black"}')$$);
SELECT count_products('products', '{"shop": 1, "skus.attrs.colour": "black"}');
SELECT * FROM facets('products', '{"shop": 1}');
SELECT id FROM find('products', '{"shop": 0}', '{"brand": -1}', 2);
SET max_parallel_workers_per_gather = 0;

-- Row-level security applies, and the indexes still serve.
CREATE ROLE regress_reader;
GRANT SELECT ON products, searches TO regress_reader;
ALTER TABLE products ENABLE ROW LEVEL SECURITY;
CREATE POLICY one_shop ON products USING (doc ->> 'shop' <> '0');
SET ROLE regress_reader;
SELECT name, count_products('products', filter),
       scans(format('SELECT id FROM products WHERE matches(doc, %L)', filter))
FROM searches WHERE name ~ 'colour|price';
SELECT * FROM facets('products', '{"skus.attrs.color": "green"}');
SELECT id FROM find('products', '{}', '{"skus.price": 1}', 3);
RESET ROLE;
DROP OWNED BY regress_reader;
DROP ROLE regress_reader;

-- A word and its plural are in the same products, and are not counted twice.
SELECT create_catalog('coats');
INSERT INTO coats (doc)
SELECT document('c' || n, variant('black/m', 1))
       || CASE WHEN n % 4 = 0 THEN '{"name": "Coat", "category": "coats"}' ELSE '{}'::jsonb END
FROM generate_series(1, 400) n;
ANALYZE coats;
CREATE FUNCTION plan_of(query text, OUT plan jsonb) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
END
$$;
SELECT plan_of($$SELECT FROM coats WHERE search_keys @> 'coat | coats'::tsquery$$)
       #> '{0,Plan,Plan Rows}' AS rows;
