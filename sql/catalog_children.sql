\i test/fixtures/reset.sql
SET search_path = public, sku_store;
CREATE ROLE regress_owner;
CREATE ROLE regress_app;
GRANT CREATE ON SCHEMA public TO regress_owner;
\set skus '"skus": [{"sku_id": "a", "attrs": {}, "price": 1, "stock": 5}]'
CREATE VIEW partitions AS
SELECT relname, pg_get_userbyid(relowner) = 'regress_owner' AS new_owner, relrowsecurity,
       relforcerowsecurity
FROM pg_class WHERE relispartition AND relkind IN ('r', 'p') ORDER BY 1;

-- A partition is no way around the catalog's policies.
SELECT create_catalog('parts', partitions => 1);
SELECT outcome FROM put_product('parts', ('{"_id": "hidden", ' || :'skus' || '}')::jsonb);
ALTER TABLE parts ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
GRANT SELECT, UPDATE ON ALL TABLES IN SCHEMA public TO regress_app;
SET ROLE regress_app;
SELECT count_products('parts_p0'), (SELECT count(*) FROM parts_p0) AS plain,
       (decrement_stock('parts_p0', 'hidden', 'a')).outcome;
RESET ROLE;
CREATE POLICY everything ON parts USING (true);
SET ROLE regress_app;
SELECT outcome, stock FROM decrement_stock('parts', 'hidden', 'a');
RESET ROLE;

-- Partitions follow the owner, also those that come later.
ALTER TABLE parts OWNER TO regress_owner;
SET ROLE regress_owner;
SELECT alter_catalog('parts', max_skus => 50, filter_fields => '{maker}');
RESET ROLE;
ALTER TABLE parts DETACH PARTITION parts_p0;
CREATE TABLE parts_new PARTITION OF parts FOR VALUES WITH (MODULUS 1, REMAINDER 0)
    PARTITION BY HASH (id);
CREATE TABLE parts_leaf PARTITION OF parts_new FOR VALUES WITH (MODULUS 1, REMAINDER 0);
TABLE partitions;
CREATE POLICY its_own ON parts_leaf USING (false);
ALTER TABLE parts DISABLE ROW LEVEL SECURITY, NO FORCE ROW LEVEL SECURITY;
TABLE partitions;

-- check_catalog finds a partition that was opened by hand.
ALTER TABLE parts ENABLE ROW LEVEL SECURITY;
ALTER TABLE parts_leaf DISABLE ROW LEVEL SECURITY, OWNER TO CURRENT_USER;
GRANT SELECT, DELETE ON parts_leaf TO regress_app;
GRANT SELECT ON parts_leaf TO PUBLIC;
SELECT severity, problem FROM check_catalog('parts');
SELECT hint FROM check_catalog('parts') \gexec
SELECT * FROM check_catalog('parts');

-- A child cannot have other filter fields.  Which check refuses depends on the version.
CREATE FUNCTION attempt(command text) RETURNS void LANGUAGE plpgsql
SET client_min_messages = warning AS $$
BEGIN
    EXECUTE command;
EXCEPTION WHEN syntax_error_or_access_rule_violation THEN
END
$$;
SELECT create_catalog('shop'), create_catalog('archive'), create_catalog('other', 100, '{}');
SELECT put_product(c, ('{"_id": "p", "maker": "acme", "brand": "b", ' || :'skus' || '}')::jsonb)
FROM unnest('{archive,other}'::regclass[]) AS c;
ALTER TABLE archive INHERIT shop;
SELECT attempt($$SELECT alter_catalog('shop', filter_fields => '{maker}')$$),
       attempt($$SELECT alter_catalog('archive', filter_fields => '{}')$$),
       attempt($$ALTER TABLE other INHERIT shop$$);
SELECT count_products('shop', filter), (SELECT count(*) FROM shop WHERE matches(doc, filter))
FROM (VALUES ('{"maker": "acme"}'::jsonb), ('{"brand": "b"}')) AS filters (filter);

-- Nor can a partition that was away while they changed.
SELECT create_catalog('split', filter_fields => '{brand}', partitions => 1);
ALTER TABLE split DETACH PARTITION split_p0;
SELECT alter_catalog('split', filter_fields => '{maker}');
SELECT attempt('ALTER TABLE split ATTACH PARTITION split_p0 FOR VALUES WITH (MODULUS 1, REMAINDER 0)');
SELECT relispartition FROM pg_class WHERE relname = 'split_p0';

-- A partition that is made within CREATE SCHEMA follows its catalog like any other.
ALTER TABLE split ENABLE ROW LEVEL SECURITY;
CREATE SCHEMA regress_nested
    CREATE TABLE part PARTITION OF public.split FOR VALUES WITH (MODULUS 1, REMAINDER 0);
SELECT relrowsecurity FROM pg_class WHERE oid = 'regress_nested.part'::regclass;
DROP TABLE regress_nested.part;
DROP SCHEMA regress_nested;

-- A restore may bring such a child, and check_catalog finds it.
SET check_function_bodies = off;
SET client_min_messages = warning;
ALTER TABLE shop DROP search_keys;
ALTER TABLE shop ADD search_keys search_keys
    GENERATED ALWAYS AS (make_search_keys(doc, '{origin}')) STORED;
RESET check_function_bodies;
SELECT problem FROM check_catalog('shop') WHERE severity = 'error';
ALTER TABLE shop ADD note text;
ALTER TABLE archive NO INHERIT shop;
SELECT problem FROM check_catalog('shop') WHERE severity = 'error';

DROP VIEW partitions;
DROP OWNED BY regress_owner, regress_app;
DROP ROLE regress_owner, regress_app;
