\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
SELECT configure_catalog('products');

-- Only what is named changes, and a null names nothing.
SELECT configure_catalog('products', '{"max_skus": 20.0, "notify": true}') AS options \gset
SELECT configure_catalog('products', '{"filter_fields": ["specs.cpu"], "notify": null}')
       = :'options'::jsonb || '{"filter_fields": ["specs.cpu"]}' AS as_named;
SELECT catalog_max_skus('products'), catalog_filter_fields('products'),
       configure_catalog('products') -> 'notify' AS notify;
SELECT configure_catalog('products', '{"filter_fields": []}') -> 'filter_fields' AS fields;

-- Giving back what it returned takes no lock that would stop a sale.
BEGIN;
SELECT configure_catalog('products', configure_catalog('products')) IS NOT NULL AS done;
SELECT mode FROM pg_locks WHERE relation = 'products'::regclass AND pid = pg_backend_pid();
COMMIT;

SELECT configure_catalog('products', '{"max_sku": 5}');
SELECT options, error_of(format('SELECT configure_catalog(''products'', %L)', options))
FROM unnest(ARRAY[NULL, '[]', '{"partitions": 2}', '{"max_skus": "5"}', '{"max_skus": 1.5}',
                  '{"max_skus": 1e10}', '{"max_skus": 0}', '{"notify": 1}',
                  '{"filter_fields": "brand"}', '{"filter_fields": [1]}',
                  '{"filter_fields": ["_id"]}']) AS options;
SELECT configure_catalog('pg_class');

-- All calls read their options alike: a name is checked even if its value is null,
-- and a bound is within what is allowed.
SELECT configure_catalog('products', '{"notfy": null}');
SELECT import('products', '[]', '{"dry_rn": null}');
SELECT configure_catalog('products', '{"max_skus": 2048}') -> 'max_skus' AS most;
SELECT configure_catalog('products', '{"max_skus": 2049}');
SELECT n, error_of(format('SELECT listing(''products'', %L)', jsonb_build_object(
           'price_buckets', ARRAY(SELECT generate_series(1, n)))))
FROM generate_series(100, 101) AS n;
SELECT place_order('products', 'o', '[5]');
