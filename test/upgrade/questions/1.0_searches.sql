-- The indexes and the aliases find products, and cursors go on.
SET enable_seqscan = off;
SELECT id, price FROM find(:'catalog', '{"brand": "b1", "skus.attrs.颜色": "Gray"}',
                           '{"skus.price": -1}', 3);
SELECT count_products(:'catalog', '{"skus.price": {"$lt": 5}}');
SELECT * FROM facets(:'catalog', '{}', '{skus.attrs.size,brand}');
SELECT sort, id FROM cursors c, find(catalog, '{}', sort, 2, c.cursor)
WHERE catalog = :'catalog'::regclass ORDER BY 1, 2;
