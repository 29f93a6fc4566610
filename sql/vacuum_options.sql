-- A catalog is vacuumed sooner than other tables, unless its owner has said otherwise.
\i test/fixtures/reset.sql
SET search_path = public, sku_store;
\pset format unaligned
CREATE VIEW options AS
SELECT heap.relname, heap.reloptions, toast.reloptions AS toast
FROM pg_class heap LEFT JOIN pg_class toast ON toast.oid = heap.reltoastrelid
WHERE heap.relname ~ '^(plain|parts(_p\d)?)$' ORDER BY 1;

SELECT create_catalog('plain'), create_catalog('parts', partitions => 4);
TABLE options;

-- The step of upgrade_catalog.  The TOAST tables of p0 and p1 go on following their tables.
SELECT format('ALTER TABLE %s RESET (autovacuum_vacuum_scale_factor,'
              ' toast.autovacuum_vacuum_scale_factor)', relname)
FROM options WHERE toast IS NOT NULL \gexec
ALTER TABLE parts_p0 SET (autovacuum_vacuum_scale_factor = 0.5);
ALTER TABLE parts_p1 SET (autovacuum_enabled = off);
ALTER TABLE parts_p2 SET (toast.autovacuum_vacuum_scale_factor = 0.4);
ALTER TABLE parts_p3 SET (toast.autovacuum_vacuum_cost_delay = 1);
ALTER TABLE plain RESET (fillfactor);
SELECT FROM vacuum_sooner('plain') AS plain, vacuum_sooner('parts') AS parts;
TABLE options;
