-- Each table of a catalog, and its TOAST table, is vacuumed sooner than the default.
SELECT bool_and('autovacuum_vacuum_scale_factor=0.02' = ANY (coalesce(part.reloptions, '{}')))
FROM table_tree(:'catalog')
JOIN pg_class heap ON heap.oid = relation AND heap.relkind = 'r'
JOIN pg_class part ON part.oid IN (heap.oid, heap.reltoastrelid);
