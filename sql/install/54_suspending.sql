-- Rewriting a catalog and its companions as they are stored, for their owner.

CREATE FUNCTION sku_store.run_commands(commands text[]) RETURNS void
LANGUAGE plpgsql STRICT SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    command text;
BEGIN
    FOREACH command IN ARRAY commands LOOP
        EXECUTE command;
    END LOOP;
END
$$;
COMMENT ON FUNCTION sku_store.run_commands IS 'Internal: runs SQL commands in turn';

-- A table with checks pending cannot be altered.  To SET CONSTRAINTS, a name means all
-- constraints of the schema that have it.
-- A partition's copy of a trigger follows its parent's, which must come first in "tables".
CREATE FUNCTION sku_store.catalog_obstacles(tables regclass[])
RETURNS TABLE (suspend text, resume text)
LANGUAGE sql STABLE SET search_path = pg_catalog, pg_temp AS $$
    SELECT command || 'IMMEDIATE',
           command || CASE WHEN bool_and(condeferred) THEN 'DEFERRED' ELSE 'IMMEDIATE' END
    FROM pg_constraint,
         format('SET CONSTRAINTS %s.%I ', connamespace::regnamespace, conname) AS command
    WHERE has_schema_privilege(connamespace, 'USAGE') AND (connamespace, conname) IN (
        SELECT connamespace, conname FROM pg_constraint c JOIN pg_trigger ON tgconstraint = c.oid
        WHERE tgrelid = ANY (tables) AND tgdeferrable)
    GROUP BY command
    UNION ALL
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
COMMENT ON FUNCTION sku_store.catalog_obstacles IS
    'Internal: the commands that put deferral, triggers, rules and forced policies aside, and back';

CREATE FUNCTION sku_store.suspend_catalog(catalog regclass) RETURNS text[]
LANGUAGE plpgsql SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    tables regclass[] :=
        ARRAY(SELECT relation FROM sku_store.table_tree(catalog) ORDER BY level, relation)
        || ARRAY(SELECT sku_store.companions(catalog));
    suspend text[];
    resume text[];
BEGIN
    EXECUTE format('LOCK %s', array_to_string(tables, ', '));
    IF current_setting('transaction_isolation') IN ('repeatable read', 'serializable')
       AND (SELECT sum(pg_relation_size(t)) FROM unnest(tables) AS t) > 0 THEN
        RAISE invalid_transaction_state USING
            MESSAGE = format('this change of catalog %s needs isolation level READ COMMITTED',
                             catalog),
            DETAIL = 'It must see every product and order.',
            HINT = 'Run it after BEGIN ISOLATION LEVEL READ COMMITTED.';
    END IF;
    IF sku_store.is_distributed(catalog) THEN
        PERFORM set_config('citus.enable_unsafe_triggers', 'on', true),
                set_config('citus.multi_shard_modify_mode', 'sequential', true);
    END IF;

    SELECT array_agg(o.suspend), array_agg(o.resume)
    INTO suspend, resume FROM sku_store.catalog_obstacles(tables) o;
    PERFORM sku_store.run_commands(suspend);
    RETURN resume;
END
$$;
COMMENT ON FUNCTION sku_store.suspend_catalog IS
    'Internal: locks a catalog and puts its obstacles aside; returns the commands that undo that';
