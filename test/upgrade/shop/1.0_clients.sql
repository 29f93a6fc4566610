-- What clients keep between calls.
CREATE TABLE cursors AS
SELECT catalog, sort, (SELECT cursor FROM find(catalog, '{}', sort, 2) OFFSET 1)
FROM unnest('{products,parted}'::regclass[]) AS catalog,
     unnest(ARRAY['{"skus.price": -1}', '{"name": 1}']::jsonb[]) AS sort;
CREATE TABLE revisions AS SELECT id, revision(doc) FROM products;
