-- The words, the sort keys and the merged value.
SET enable_seqscan = off;
SELECT jsonb_path_query_array(page, '$.products.id'), page -> 'total', page -> 'facets'
FROM unnest('{shirt,衬衫,"shirt 3"}'::text[]) AS words,
     listing(:'catalog', jsonb_build_object('text', words) ||
             '{"sort": {"name": -1}, "locale": "zh", "facets": ["skus.attrs.color"]}') AS page;
SELECT count_products(:'catalog', '{"skus.attrs.color": "gray"}');
