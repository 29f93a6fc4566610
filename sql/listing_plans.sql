\i test/fixtures/reset.sql
\i test/fixtures/shop.sql
SELECT configure_catalog('products', '{"sort_fields": ["added"], "text_fields": ["name"]}') ? 'ledger';
INSERT INTO products (doc)
SELECT document('p' || n, variant('black/m', n, n % 3))
       || jsonb_build_object('category', 'c' || n % 5, 'added', n * 7 % 20000,
                             'name', format('Board %s 滑雪%s', md5((n % 997)::text), chr(20000 + n % 991)),
                             'text', repeat('x', 500))
FROM generate_series(1, 20000) n;
VACUUM (ANALYZE, FREEZE) products;
SET max_parallel_workers_per_gather = 0;

-- The indexes that a request reads, and whether it leaves most of the catalog unread.
CREATE FUNCTION reads(request jsonb, OUT products int, OUT indexes text, OUT stops_early boolean)
LANGUAGE plpgsql AS $$
DECLARE
    counter constant text := $q$
        SELECT jsonb_object_agg(relname, pg_stat_get_xact_tuples_returned(oid)) FROM pg_class
        WHERE oid = 'products'::regclass
           OR oid IN (SELECT indexrelid FROM pg_index WHERE indrelid = 'products'::regclass)$q$;
    before jsonb;
    after jsonb;
BEGIN
    EXECUTE counter INTO before;
    products := jsonb_array_length(listing('products', '{"total": false}' || request) -> 'products');
    EXECUTE counter INTO after;
    SELECT string_agg(key, ' '), sum(rows) < 300 INTO indexes, stops_early
    FROM jsonb_each(after), LATERAL (SELECT value::int - (before -> key)::int AS rows) AS read
    WHERE rows > 0;
END
$$;
SELECT request, reads.* FROM unnest(ARRAY[
    '{"sort": {"added": -1}}',
    '{"sort": {"added": 1}, "filter": {"category": "c1"}}',
    '{"sort": [{"in_stock": -1}, {"added": -1}]}',
    '{"text": "board c4ca4"}',
    '{"text": "雪严"}']::jsonb[]) AS request, reads(request);

-- A page of one category visits no other's rows.  A product may be in several or in none,
-- or be too large for its keys to tell.
INSERT INTO products (doc)
SELECT document(id, variant('black/m', 1, 1)) || more
FROM (VALUES
    ('several', '{"added": 20003, "category": ["a", "c1", "z"]}'::jsonb),
    ('none', '{"added": 20002}'),
    ('large', jsonb_build_object('added', 20001, 'category', 'c1', 'tags',
                                 ARRAY(SELECT md5(n::text) FROM generate_series(1, 200) n))))
    AS given (id, more);
UPDATE products SET doc = doc || '{"brand": "b1"}' WHERE doc -> 'added' IN ('19990', '19999');
CREATE FUNCTION newest(filter jsonb, OUT ids jsonb, OUT rows_visited bigint)
LANGUAGE plpgsql AS $$
DECLARE
    index regclass := 'products_added_desc_idx';
BEGIN
    rows_visited := -pg_stat_get_xact_tuples_fetched(index);
    ids := jsonb_path_query_array(
        listing('products', '{"sort": {"added": -1}, "page_size": 4, "total": false}'
                            || jsonb_build_object('filter', filter)), '$.products[*].id');
    rows_visited := rows_visited + pg_stat_get_xact_tuples_fetched(index);
END
$$;
SELECT * FROM newest('{"category": "c1"}');
SELECT ids FROM newest('{"category": {"$in": ["c1", "c2"]}}');
SELECT ids FROM newest('{"category": {"$ne": "c1"}}');
-- What is rare is looked up instead.
SELECT * FROM newest('{"brand": "b1"}');

-- A category's counts come from the facets' index, which has those products too.
CREATE FUNCTION counts(request jsonb, OUT answer jsonb, OUT from_index boolean)
LANGUAGE plpgsql AS $$
DECLARE
    before bigint := pg_stat_get_xact_numscans('products_facets_idx'::regclass);
BEGIN
    answer := listing('products', request) - '{products,next}'::text[];
    from_index := pg_stat_get_xact_numscans('products_facets_idx'::regclass) > before;
END
$$;
SELECT counts.* FROM unnest(ARRAY[
    '{"filter": {"category": "c1"}}',
    '{"filter": {"category": "c1", "skus.attrs.color": "black"}, "facets": ["skus.attrs.color"]}'
    ]::jsonb[]) AS request, counts(request);
SELECT answer FROM counts('{"filter": {"$or": [{"category": "c1"}, {"category": "c2"}]}}');

-- The indexes follow the first filter field.
DELETE FROM products WHERE (doc -> 'added')::int < 19900;
SELECT alter_catalog('products', filter_fields => '{brand,category}');
SELECT pg_get_indexdef('products_added_desc_idx'::regclass, 3, false),
       pg_get_indexdef('products_facets_idx'::regclass, 1, false);
SELECT ids FROM newest('{"category": "c1"}');
