\i test/fixtures/reset.sql
\pset format unaligned
\pset tuples_only on
SELECT sku_store.create_catalog('products');
CREATE FUNCTION part(first int, last int) RETURNS text LANGUAGE sql RETURN (
    SELECT string_agg(format('{"_id": "p%s", "skus": [{"sku_id": "s%s", "attrs": {}, '
                             '"price": 1, "stock": 1}]}', lpad(n::text, 4, '0'), n % 4990), E'\n')
    FROM generate_series(first, last) AS n);
DROP INDEX products_terms_idx;
SELECT sku_store.import('products', part(1, 1000)) -> 'created';

-- Without the index, a later part finds the stored codes, and not by a scan for each batch.
BEGIN;
SET LOCAL enable_seqscan = off;
SELECT seq_scan AS scans FROM pg_stat_xact_user_tables WHERE relname = 'products' \gset
SELECT jsonb_array_elements(sku_store.import('products', part(1001, 4992)) -> 'warnings') ->> 'message';
SELECT seq_scan - :scans <= 3 FROM pg_stat_xact_user_tables WHERE relname = 'products';
COMMIT;
SELECT count(*) FROM products;
