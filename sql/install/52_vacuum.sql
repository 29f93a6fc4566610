-- By default a table is vacuumed when a fifth of its rows are dead.  Until then, the room of
-- large documents' old versions is not used again, and counts fetch the rows of changed pages.
CREATE FUNCTION sku_store.vacuum_sooner(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM sku_store.run_commands(array_agg(
        format('ALTER TABLE %s SET (%sautovacuum_vacuum_scale_factor = 0.02)', relation, prefix)))
    FROM sku_store.table_tree(catalog)
    JOIN pg_class heap ON heap.oid = relation AND heap.relkind = 'r'
    LEFT JOIN pg_class toast ON toast.oid = heap.reltoastrelid,
    -- A TOAST table without options follows its table's, and would stop if it got one.
    LATERAL (VALUES ('', heap.reloptions, false),
                    ('toast.', toast.reloptions,
                     toast.reloptions IS NULL AND heap.reloptions::text ~ 'autovacuum_')
            ) AS part (prefix, options, follows_owners_options)
    WHERE follows_owners_options IS NOT TRUE
      AND coalesce(options::text, '') !~ 'autovacuum_vacuum_scale_factor=';
END
$$;
COMMENT ON FUNCTION sku_store.vacuum_sooner IS
    'Internal: sets autovacuum for a catalog''s tables, where their owner has not';
