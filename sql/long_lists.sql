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
