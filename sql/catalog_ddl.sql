\i test/fixtures/reset.sql
SET search_path = public, sku_store;
CREATE ROLE regress_app;
SELECT create_catalog('parts', partitions => 2);
CREATE TABLE other (id int) PARTITION BY HASH (id);
CREATE TABLE other_p0 PARTITION OF other FOR VALUES WITH (MODULUS 1, REMAINDER 0);
CREATE VIEW rights AS
SELECT name, has_table_privilege('regress_app', name, 'SELECT') AS reads,
       has_any_column_privilege('regress_app', name, 'UPDATE') AS updates
FROM unnest('{parts,parts_p0,parts_p1,other_p0}'::text[]) AS name;

-- A REVOKE reaches a catalog's partitions, and those of no other table.
GRANT SELECT, UPDATE ON ALL TABLES IN SCHEMA public TO regress_app;
REVOKE UPDATE ON parts, other FROM regress_app;
TABLE rights;
GRANT UPDATE (doc) ON parts, parts_p0 TO regress_app;
REVOKE SELECT ON parts_p1 FROM regress_app;
TABLE rights;
REVOKE ALL ON parts FROM regress_app;
TABLE rights;

-- No trigger may change a row after ours has settled it.
CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
CREATE TRIGGER zzz BEFORE UPDATE ON parts FOR EACH ROW EXECUTE FUNCTION touch();
\echo :LAST_ERROR_SQLSTATE
\set VERBOSITY terse
CREATE TRIGGER "ändern" BEFORE INSERT OR UPDATE ON parts_p1 FOR EACH ROW EXECUTE FUNCTION touch();
CREATE TRIGGER touch BEFORE UPDATE ON parts FOR EACH ROW EXECUTE FUNCTION touch();
ALTER TRIGGER touch ON parts RENAME TO zzz;

-- These cannot, or are on another table.
CREATE TRIGGER zzz_after AFTER UPDATE ON parts FOR EACH ROW EXECUTE FUNCTION touch();
CREATE TRIGGER zzz_once BEFORE UPDATE ON parts EXECUTE FUNCTION touch();
CREATE TRIGGER zzz BEFORE UPDATE ON other FOR EACH ROW EXECUTE FUNCTION touch();

-- One from a dump is loaded and reported, and the hint mends it.
SET check_function_bodies = off;
CREATE TRIGGER zzz BEFORE UPDATE ON parts FOR EACH ROW EXECUTE FUNCTION touch();
RESET check_function_bodies;
SELECT problem FROM check_catalog('parts') WHERE severity = 'error';
SELECT hint FROM check_catalog('parts') WHERE severity = 'error' \gexec
SELECT problem FROM check_catalog('parts') WHERE severity = 'error';

-- A rewrite runs the catalog's pending checks, and leaves deferred what was deferred.
SELECT configure_catalog('parts', '{"locations": ["a", "b"]}') -> 'locations' AS locations;
SELECT outcome FROM put_product('parts',
    '{"_id": "cap", "skus": [{"sku_id": "C", "attrs": {}, "price": 1, "stock": 4}]}');
CREATE TABLE notes (id int PRIMARY KEY, answers int REFERENCES notes INITIALLY DEFERRED);
CREATE TABLE reviews (product text REFERENCES parts INITIALLY DEFERRED);
SELECT outcome FROM place_order('parts', 'o', '[{"product_id": "cap", "sku_id": "C", "quantity": 1}]', '1 hour');
BEGIN;
INSERT INTO notes VALUES (1, 2);
WITH gone AS (DELETE FROM parts RETURNING id, doc) INSERT INTO parts TABLE gone;
SELECT configure_catalog('parts', '{"locations": ["b", "a"]}') -> 'locations' AS locations;
INSERT INTO notes VALUES (2, 3);
INSERT INTO notes VALUES (3, NULL);
INSERT INTO reviews VALUES ('cap');
DELETE FROM parts RETURNING doc \gset
INSERT INTO parts VALUES ('cap', :'doc');
COMMIT;
SELECT stock, held, locations FROM stock_levels('parts');

DROP OWNED BY regress_app;
DROP ROLE regress_app;
