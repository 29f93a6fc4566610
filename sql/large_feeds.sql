-- A feed of many codes finds them in one pass over the table, with the index's answers.
\i test/fixtures/reset.sql
SET search_path = public, sku_store;
\pset format unaligned
SELECT FROM define_attr('number', ARRAY(SELECT generate_series(1, 300)::text));
SELECT create_catalog('plain', 300), create_catalog('parts', 300, partitions => 3);

-- Product 1 has only a summary for keys.  It shares a code with product 2, and 3 with 4.
INSERT INTO plain (doc)
SELECT jsonb_build_object('_id', 'p' || p, 'skus', jsonb_agg(jsonb_build_object(
           'sku_id', CASE WHEN p <= 4 AND s = 2 THEN 'shared' || (p + 1) / 2
                          ELSE p || '-' || s END,
           'attrs', jsonb_build_object('number', s::text), 'price', 1, 'stock', 5,
           'status', CASE s WHEN 3 THEN 'off_shelf' ELSE 'in_stock' END)))
FROM generate_series(1, 200) AS p, generate_series(1, CASE p WHEN 1 THEN 300 ELSE 3 END) AS s
GROUP BY p;
INSERT INTO parts (id, doc) SELECT id, doc FROM plain;

-- Each product is named by one SKU: its first, its last, or one in between.
CREATE TABLE feed AS
SELECT p || '-' || 1 + p % 3 AS sku_id, 'p' || p AS owner, 'ok' AS expected
FROM generate_series(5, 200) AS p
UNION ALL VALUES ('1-300', 'p1', 'ok'), ('shared1', NULL, 'ambiguous'),
                 ('shared2', NULL, 'ambiguous'), ('p7', NULL, 'no_such_sku')
UNION ALL SELECT 'none' || generate_series(1, 100), NULL, 'no_such_sku';

SELECT catalog, outcome, count(*),
       bool_and(outcome = expected AND product_id IS NOT DISTINCT FROM owner) AS as_expected
FROM unnest('{plain,parts}'::regclass[]) AS catalog,
     update_skus(catalog, (SELECT jsonb_agg(jsonb_build_object('sku_id', sku_id, 'stock', 9))
                           FROM feed))
JOIN feed USING (sku_id)
GROUP BY 1, 2 ORDER BY 1, 2;
SELECT count(*) FROM stock_levels('plain') WHERE stock = 9;
SELECT count(*) FROM stock_levels('parts') WHERE stock = 9;
