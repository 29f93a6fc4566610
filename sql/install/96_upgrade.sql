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
    PERFORM sku_store.index_sale_windows(catalog);
END
$$;
COMMENT ON FUNCTION sku_store.upgrade_to_format_2 IS
    'Internal: the steps for a catalog that version 1.0 or 1.1 stored';

-- A partition's copy of a trigger follows its parent's, which must come first in "tables".
CREATE FUNCTION sku_store.upgrade_obstacles(tables regclass[])
RETURNS TABLE (suspend text, resume text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    (SELECT format('ALTER TABLE %s DISABLE %s %I', relation, kind, name),
            format('ALTER TABLE %s %s %s %I', relation,
                   CASE state WHEN 'O' THEN 'ENABLE' WHEN 'A' THEN 'ENABLE ALWAYS'
                              WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'DISABLE' END, kind, name)
     FROM (SELECT t.tgrelid::regclass, 'TRIGGER', t.tgname, t.tgenabled
           FROM pg_trigger t LEFT JOIN pg_trigger parent ON parent.oid = t.tgparentid
           WHERE NOT t.tgisinternal AND t.tgenabled <> coalesce(parent.tgenabled, 'D')
           UNION ALL
           SELECT ev_class, 'RULE', rulename, ev_enabled FROM pg_rewrite
          ) AS code (relation, kind, name, state)
     WHERE relation = ANY (tables) ORDER BY array_position(tables, relation))
    UNION ALL
    SELECT format('ALTER TABLE %s NO FORCE ROW LEVEL SECURITY', oid::regclass),
           format('ALTER TABLE %s FORCE ROW LEVEL SECURITY', oid::regclass)
    FROM pg_class WHERE oid = ANY (tables) AND relforcerowsecurity
$$;
COMMENT ON FUNCTION sku_store.upgrade_obstacles IS
    'Internal: the commands that put triggers, rules and forced policies aside, and back';

CREATE FUNCTION sku_store.run_upgrade(catalog regclass) RETURNS void
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp SET row_security = off AS $$
DECLARE
    tables regclass[];
    suspend text[];
    resume text[];
    command text;
BEGIN
    IF sku_store.catalog_format(catalog) >= sku_store.current_format()
       OR pg_partition_root(catalog) <> catalog THEN
        PERFORM sku_store.require_catalog(catalog);
        RETURN;
    ELSIF current_setting('transaction_isolation') IN ('repeatable read', 'serializable') THEN
        RAISE invalid_transaction_state USING
            MESSAGE = 'upgrade_catalog needs isolation level READ COMMITTED',
            DETAIL = 'It must see every product and order.',
            HINT = 'Run it after BEGIN ISOLATION LEVEL READ COMMITTED.';
    END IF;

    SELECT string_agg(format('ALTER TABLE %s %s;', relation, action), ' ') INTO command
    FROM sku_store.misalignments(catalog) WHERE aspect = 'owner';
    IF command IS NOT NULL THEN
        RAISE insufficient_privilege USING
            MESSAGE = format('a partition or companion of catalog %s has another owner', catalog),
            HINT = command;
    END IF;

    tables := ARRAY(SELECT relation FROM sku_store.table_tree(catalog) ORDER BY level, relation)
              || ARRAY(SELECT sku_store.companions(catalog));
    EXECUTE format('LOCK %s', array_to_string(tables, ', '));
    -- A table with checks pending cannot be altered.
    SET CONSTRAINTS ALL IMMEDIATE;
    IF sku_store.is_distributed(catalog) THEN
        SET LOCAL citus.enable_unsafe_triggers = on;
        SET LOCAL citus.multi_shard_modify_mode = sequential;
    END IF;

    SELECT coalesce(array_agg(o.suspend), '{}'), coalesce(array_agg(o.resume), '{}')
    INTO suspend, resume FROM sku_store.upgrade_obstacles(tables) o;
    FOREACH command IN ARRAY suspend LOOP
        EXECUTE command;
    END LOOP;

    IF sku_store.catalog_format(catalog) < 2 THEN
        PERFORM sku_store.store_settings(catalog, '{}');
        PERFORM sku_store.upgrade_to_format_2(catalog);
    END IF;

    FOREACH command IN ARRAY resume LOOP
        EXECUTE command;
    END LOOP;
    EXECUTE format('ANALYZE %s', catalog);
END
$$;
COMMENT ON FUNCTION sku_store.run_upgrade IS 'Internal: the work of upgrade_catalog';

CREATE FUNCTION sku_store.upgrade_catalog(catalog regclass) RETURNS void
    AS 'MODULE_PATHNAME', 'sku_upgrade_catalog' LANGUAGE C;
COMMENT ON FUNCTION sku_store.upgrade_catalog IS
    'Brings a catalog that an earlier version stored to the current format';
