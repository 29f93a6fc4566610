\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
-- Long lists within the limits get the right answer, by means that are not quadratic.
INSERT INTO products (doc)
SELECT document('p' || n, variant(CASE WHEN n % 2 = 0 THEN 'red/m' ELSE 'blue/m' END, n))
       || jsonb_build_object('brand', n)
FROM generate_series(1, 300) n;
CREATE FUNCTION thirds(count int) RETURNS jsonb
RETURN (SELECT jsonb_agg(3 * n) FROM generate_series(1, count) n);
CREATE FUNCTION among(path text, list jsonb, operator text = '$in') RETURNS jsonb
RETURN jsonb_build_object(path, jsonb_build_object(operator, list));
CREATE FUNCTION rows_from_index(filter jsonb) RETURNS int LANGUAGE plpgsql
SET enable_seqscan = off SET enable_indexscan = off AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (ANALYZE, FORMAT JSON) SELECT id FROM products WHERE matches(doc, $1)'
    INTO plan USING filter;
    RETURN jsonb_path_query_first(
        plan, 'strict $.** ? (@."Index Name" == "products_terms_idx")."Actual Rows"')::int;
END
$$;

-- GIN leaves a long list to the recheck, and still narrows by the rest of the filter.
SELECT length, count_products('products', filter), rows_from_index(filter),
       count_products('products', filter || red) AS red,
       rows_from_index(filter || red) AS red_from_index
FROM unnest('{200,5000}'::int[]) length, among('brand', thirds(length)) filter,
     CAST('{"skus.attrs.color": "red"}' AS jsonb) red;

SELECT length, operator,
       count_products('products', among('skus.price', thirds(length), operator))
FROM unnest('{256,257,50000}'::int[]) length, unnest('{$in,$nin}'::text[]) operator;

-- Enormous numbers are not spelled out for the search keys.
UPDATE products SET doc = doc || '{"brand": 7e131000}' WHERE id = 'p1';
SELECT count_products('products', among('brand', list)),
       pg_column_size(make_key_filter(among('brand', list), '{brand}')) < 10000 AS is_small
FROM (SELECT jsonb_agg(n * 1e131000) AS list FROM generate_series(1, 100) n) lists;

-- A filter is taken to stay the same only where it must.
CREATE TABLE saved AS SELECT length, among('brand', thirds(length)) AS filter
FROM unnest('{2,50,49,20000}'::int[]) length;
UPDATE saved SET filter = among('brand', thirds(length), '$nin') WHERE length = 49;
SELECT length, (SELECT count(*) FROM products WHERE matches(doc, filter)) FROM saved ORDER BY 1;
CREATE FUNCTION is_fixed(query text) RETURNS boolean LANGUAGE plpgsql AS $$
DECLARE
    plan jsonb;
BEGIN
    EXECUTE 'EXPLAIN (FORMAT JSON) ' || query INTO plan;
    RETURN plan::text LIKE '%fixed_filter%';
END
$$;
SELECT is_fixed('SELECT FROM saved s, products WHERE matches(doc, (' || subquery || '))'), subquery
FROM unnest(ARRAY['SELECT filter FROM saved WHERE length = 50', 'SELECT s.filter']) AS subquery;
SELECT count(*) FROM products WHERE matches(doc, (SELECT among('brand', thirds(20000))));
SELECT length, (SELECT count(*) FROM products WHERE matches(doc, (SELECT filter))) AS correlated,
       (WITH chosen AS MATERIALIZED (SELECT filter)
        SELECT count(*) FROM products WHERE matches(doc, (TABLE chosen))) AS through_cte
FROM saved ORDER BY 1;
CREATE FUNCTION brands_of(doc jsonb, OUT alone int[], OUT in_query bigint[]) LANGUAGE plpgsql
SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    filter jsonb;
BEGIN
    FOR brand IN 1..4 LOOP
        filter := jsonb_build_object('brand', brand);
        alone := alone || matches(doc, filter)::int;
        in_query := in_query || (SELECT count(*) FROM products p WHERE matches(p.doc, filter));
    END LOOP;
END
$$;
SELECT * FROM brands_of('{"brand": 3}');

-- More patterns than PostgreSQL keeps compiled, in one statement and the next.
CREATE FUNCTION patterns(first int, count int) RETURNS jsonb
RETURN (SELECT jsonb_build_object('$or', jsonb_agg(among('_id', to_jsonb('^p' || n || '$'), '$regex')))
        FROM generate_series(first, first + count - 1) n);
SELECT count_products('products', patterns(1, 33)), count_products('products', patterns(101, 400));
SELECT count_products('products', patterns(0, 400));

-- Thousands of fields move from the SKUs to the product, and back when one SKU differs.
CREATE FUNCTION numbered(prefix text, step int) RETURNS jsonb
RETURN (SELECT jsonb_object_agg(prefix || n, n) FROM generate_series(step, 6000, step) n);
CREATE FUNCTION import_wide(mode text, own jsonb, shared jsonb, VARIADIC skus text[]) RETURNS jsonb
RETURN import('products', (own || jsonb_build_object('id', 'wide', 'variants', (
    SELECT jsonb_agg(shared || jsonb_build_object('sku', sku, 'size', sku, 'price', 1, 'stock', 1))
    FROM unnest(skus) sku)))::text, jsonb_build_object('mode', mode)) -> 'skus';
SELECT import_wide('replace', numbered('f', 2), numbered('f', 3), 's', 'm', 'l');
SELECT import_wide('merge', numbered('f', 5), numbered('g', 1), 's', 'm');
SELECT doc - '{_id,skus}'::text[] = numbered('f', 2) || numbered('f', 3) || numbered('f', 5) AS product,
       sku ->> 'sku_id' AS sku, sku @> numbered('g', 1) AS has_fields
FROM products, jsonb_array_elements(doc -> 'skus') sku WHERE id = 'wide';

-- The codes of a new attribute keep their order, each once.
SELECT define_attr('Shade', 'Z'::text || ARRAY(SELECT 'c' || generate_series(2000, 1, -1)) || '{z,C7}');
SELECT count(*), (array_agg(code ORDER BY sort_order))[:3] AS first FROM attr_options WHERE attr = 'shade';
