\i test/fixtures/reset.sql
SET search_path = public, sku_store;
-- New filter fields keep all that users have hung on search_keys.
CREATE ROLE regress_reader;
SET allow_in_place_tablespaces = on;
CREATE TABLESPACE regress_fast LOCATION '';
SELECT create_catalog('products'), create_catalog('parts', partitions => 2);
SELECT put_product(c, '{"_id": "p", "maker": "acme",
                        "skus": [{"sku_id": "a", "attrs": {}, "price": 1, "stock": 9}]}')
FROM unnest('{products,parts}'::regclass[]) AS c;

ALTER TABLE products ADD CONSTRAINT not_free CHECK (keys_min_price(search_keys) > 0),
    ADD CONSTRAINT own_keys UNIQUE (search_keys),
    ALTER search_keys SET STATISTICS 500, ALTER search_keys SET NOT NULL,
    CLUSTER ON products_min_price_idx;
CREATE STATISTICS prices ON (keys_min_price(search_keys)) FROM products;
GRANT SELECT (id, search_keys) ON products, parts_p0 TO regress_reader WITH GRANT OPTION;
ALTER INDEX products_terms_idx SET TABLESPACE regress_fast;
COMMENT ON INDEX products_prices_idx IS 'mine';
COMMENT ON CONSTRAINT not_free ON products IS 'mine';
COMMENT ON COLUMN products.search_keys IS 'mine';
ALTER TABLE parts ADD CONSTRAINT not_free CHECK (keys_min_price(search_keys) > 0);
ALTER TABLE parts_p0 ADD CONSTRAINT cheap CHECK (keys_max_price(search_keys) < 100) NOT VALID;
CREATE INDEX one_part ON parts_p1 (keys_min_price(search_keys), id) TABLESPACE regress_fast;
ALTER INDEX parts_p0_search_keys_idx RENAME TO moved;
ALTER INDEX moved SET TABLESPACE regress_fast;

CREATE VIEW definitions AS
WITH tables AS (SELECT oid FROM pg_class WHERE relnamespace = 'public'::regnamespace)
SELECT concat_ws(' ', pg_get_indexdef(oid), reltablespace, relispartition, indisclustered,
                 indisvalid, obj_description(oid, 'pg_class')) AS definition
FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid IN (TABLE tables)
UNION ALL
SELECT concat_ws(' ', conrelid::regclass, conname, pg_get_constraintdef(oid), conislocal,
                 obj_description(oid, 'pg_constraint'))
FROM pg_constraint WHERE conrelid IN (TABLE tables)
UNION ALL
SELECT pg_get_statisticsobjdef(oid) FROM pg_statistic_ext
UNION ALL
SELECT concat_ws(' ', attrelid::regclass, attacl, attstattarget, attnotnull,
                 col_description(attrelid, attnum))
FROM pg_attribute WHERE attname = 'search_keys' AND attrelid::regclass::text ~ '^(products|parts(_p.)?)$';
CREATE TEMP TABLE before AS TABLE definitions;
SELECT alter_catalog(c, filter_fields => '{category,maker}') FROM unnest('{products,parts}'::regclass[]) c;
SELECT count_products(c, '{"maker": "acme"}') FROM unnest('{products,parts}'::regclass[]) c;
SELECT 'lost', * FROM (TABLE before EXCEPT ALL TABLE definitions) AS d
UNION ALL
SELECT 'new', * FROM (TABLE definitions EXCEPT ALL TABLE before) AS d;

-- Whole rows can be compared.
CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql
    AS $$BEGIN RAISE NOTICE 'changed'; RETURN NULL; END$$;
CREATE TRIGGER audit AFTER UPDATE ON products FOR EACH ROW
    WHEN (OLD.* IS DISTINCT FROM NEW.*) EXECUTE FUNCTION audit();
SELECT outcome FROM decrement_stock('products', 'p', 'a');
SELECT count(*) FROM (TABLE parts UNION TABLE parts UNION TABLE products) AS rows;
SELECT a.search_keys = b.search_keys AS same, a.search_keys <> make_search_keys(b.doc, '{}') AS other
FROM products a, parts b;

SELECT drop_catalog('products'), drop_catalog('parts');
DROP TABLESPACE regress_fast;
DROP ROLE regress_reader;
