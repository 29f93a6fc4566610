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
    unmarked text;
    marked text;
BEGIN
    -- Version 1.1's sort indexes lack the marks of the first filter field.
    FOR unmarked, marked IN
        SELECT old_definition, new_definition
        FROM sku_store.catalog_sort_fields(catalog) AS sorts, ROWS FROM (
            sku_store.listing_indexes('{}', sorts, '{}'),
            sku_store.listing_indexes(sku_store.catalog_filter_fields(catalog), sorts, '{}'))
            AS pairs (old_suffix, old_definition, new_suffix, new_definition)
        WHERE old_definition IS NOT NULL
    LOOP
        commands := ARRAY(SELECT replace(unnest(commands), unmarked, marked));
    END LOOP;

    PERFORM sku_store.drop_keys_indexes(catalog);
    EXECUTE format('UPDATE %s SET doc = doc WHERE sku_store.search_keys_send(search_keys)'
                   ' <> sku_store.search_keys_send(sku_store.make_search_keys(doc, %L))',
                   catalog, sku_store.catalog_key_fields(catalog));
    PERFORM sku_store.run_commands(commands);
    PERFORM set_config('default_tablespace', tablespace, true);
END
$$;
COMMENT ON FUNCTION sku_store.rebuild_search_keys IS
    'Internal: computes a catalog''s search keys anew, and builds their indexes again';

-- Any other index that is missing was dropped on purpose.
CREATE FUNCTION sku_store.add_new_indexes(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET standard_conforming_strings = on AS $$
DECLARE
    command text;
BEGIN
    FOR command IN
        SELECT format('CREATE INDEX %I ON %s USING %s',
                      sku_store.unused_name(catalog, suffix), catalog, definition)
        FROM sku_store.missing_search_indexes(catalog) WHERE suffix IN ('turns_idx', 'facets_idx')
    LOOP
        EXECUTE command;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.add_new_indexes IS
    'Internal: builds the indexes that earlier versions lack, for the clock and for facets';
