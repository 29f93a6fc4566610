/*
 * Bringing a catalog to the current format.  Each step is in a file 96_upgrade_*.sql.
 */

-- A step runs as the owner, alone on the catalog and its companions, and with their
-- triggers, rules and policies out of the way.  The catalog already bears the new format,
-- so all our functions take it.  A step leaves alone what is already as it should be.
CREATE FUNCTION sku_store.upgrade_to_format_2(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    -- This is first, since any other write would add to the old indexes.
    PERFORM sku_store.rebuild_search_keys(catalog);
    PERFORM sku_store.vacuum_sooner(catalog);
    PERFORM sku_store.add_new_indexes(catalog);
    PERFORM sku_store.note_lapsed_lines(catalog);
    PERFORM sku_store.upgrade_stock(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.upgrade_to_format_2 IS
    'Internal: the steps for a catalog that version 1.0 or 1.1 stored';

CREATE FUNCTION sku_store.run_upgrade(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
    resume text[];
    command text;
BEGIN
    IF sku_store.catalog_format(catalog) >= sku_store.current_format()
       OR pg_partition_root(catalog) <> catalog THEN
        PERFORM sku_store.require_catalog(catalog);
        IF NOT sku_store.has_old_orders(catalog) THEN
            RETURN;
        END IF;
    END IF;

    SELECT string_agg(format('ALTER TABLE %s %s;', relation, action), ' ') INTO command
    FROM sku_store.misalignments(catalog) WHERE aspect = 'owner';
    IF command IS NOT NULL THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('a partition or companion of catalog %s has another owner', catalog),
            HINT = command;
    END IF;

    resume := sku_store.suspend_catalog(catalog);
    IF sku_store.catalog_format(catalog) < 2 THEN
        PERFORM sku_store.store_settings(catalog, '{}');
        PERFORM sku_store.upgrade_to_format_2(catalog);
    ELSIF sku_store.has_old_orders(catalog) THEN
        PERFORM sku_store.upgrade_restored_data(catalog);
    END IF;
    PERFORM sku_store.run_commands(resume);
    EXECUTE format('ANALYZE %s', catalog);
END
$$;
COMMENT ON FUNCTION sku_store.run_upgrade IS 'Internal: the work of upgrade_catalog';

CREATE FUNCTION sku_store.upgrade_catalog(catalog regclass) RETURNS void
    AS 'MODULE_PATHNAME', 'sku_upgrade_catalog' LANGUAGE C;
COMMENT ON FUNCTION sku_store.upgrade_catalog IS
    'Brings a catalog that an earlier version stored to the current format';
