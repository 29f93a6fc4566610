-- A step of upgrade_catalog.  The column stays, since users' views may name it.
CREATE FUNCTION sku_store.rebuild_search_keys(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    tablespace text := current_setting('default_tablespace');
    commands text[] := ARRAY(
        SELECT ddl
        FROM sku_store.table_tree(catalog)
        JOIN pg_attribute keys ON (attrelid, attname) = (relation, 'search_keys'),
        sku_store.keys_index_ddl(keys) WITH ORDINALITY AS d (ddl, n)
        WHERE ddl IS NOT NULL ORDER BY level DESC, relation, n);
    command text;
BEGIN
    PERFORM sku_store.drop_keys_indexes(catalog);
    EXECUTE format('UPDATE %s SET doc = doc WHERE sku_store.search_keys_send(search_keys)'
                   ' <> sku_store.search_keys_send(sku_store.make_search_keys(doc, %L))',
                   catalog, sku_store.catalog_key_fields(catalog));
    FOREACH command IN ARRAY commands LOOP
        EXECUTE command;
    END LOOP;
    PERFORM set_config('default_tablespace', tablespace, true);
END
$$;
COMMENT ON FUNCTION sku_store.rebuild_search_keys IS
    'Internal: computes a catalog''s search keys anew, and builds their indexes again';
